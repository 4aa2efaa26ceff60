package nav

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Node is a planned burn. Its outcome is fixed when it is planned, so what is left of it shrinks
// as the vessel's own path comes to match.
type Node struct {
	ID       int     `cfg:"id,required"`
	Time     float64 `cfg:"time"`
	Prograde float64 `cfg:"prograde"` // m/s
	Normal   float64 `cfg:"normal"`
	Radial   float64 `cfg:"radial"` // outwards

	Body string      `cfg:"body,required"`
	From orbit.State `cfg:"FROM"` // just before the burn
}

// Burn is the change of velocity as planned.
func (n *Node) Burn() geom.Vec {
	prograde, normal := n.From.Vel.Unit(), n.From.Pos.Cross(n.From.Vel).Unit()
	return prograde.Scale(n.Prograde).Along(normal, n.Normal).Along(prograde.Cross(normal), n.Radial)
}

// DeltaV is the size of the burn as planned, in m/s.
func (n *Node) DeltaV() float64 { return geom.V(n.Prograde, n.Normal, n.Radial).Len() }

// After is the state that the burn should leave.
func (n *Node) After() orbit.State {
	return orbit.State{Pos: n.From.Pos, Vel: n.From.Vel.Add(n.Burn())}
}

// steadying is how much of the planned burn is added to what is left when aiming, in m/s.
const steadying = 2

// Aim is where to point with a burn left. It follows that burn, but holds still through the last
// moments, when the burn itself would swing about; so a slight overshoot reads as negative along it.
func (n *Node) Aim(left geom.Vec) geom.Vec {
	if aim := left.Along(n.Burn().Unit(), steadying); !aim.IsZero() {
		return aim.Unit()
	}
	return n.From.Vel.Unit()
}
