package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// A vessel on the ground is parked once it has been this still for restTime.
const (
	restSpeed = 0.005 // m/s
	restSpin  = 0.001 // rad/s
	restTime  = 1.0   // s
)

// Park fixes r to the ground where it is at time t.
func (f *Free) Park(r *Rigid, t float64) {
	turn := r.Body.Turn(t)
	f.Parked, f.Coasting, f.Still = true, false, 0
	f.Spot, f.Stance = turn.Unrotate(r.Pos.Sub(r.Attitude.Rotate(r.Mass.Center))), turn.Inverse().Mul(r.Attitude).Unit()
	f.stand(r, t)
}

// stand carries a parked vessel round with the ground.
func (f *Free) stand(r *Rigid, t float64) {
	turn := r.Body.Turn(t)
	r.Attitude = turn.Mul(f.Stance)
	r.Pos = turn.Rotate(f.Spot.Add(f.Stance.Rotate(r.Mass.Center)))
	r.Vel, r.Spin = r.Body.GroundVelocity(r.Pos), r.Attitude.Unrotate(geom.V(0, 0, r.Body.Spin))
	r.Landed, r.Upset = true, geom.Vec{}
	r.Felt = r.Attitude.Unrotate(r.Body.GroundVelocity(r.Vel).Sub(r.Body.Gravity(r.Pos)))
	r.Sense()
}

// pushed reports whether the modules push or twist hard enough that a vessel at rest might move.
func (r *Rigid) pushed() bool {
	if r.Flight.Stirred || r.Flight.Force.IsZero() && r.Flight.Torque.IsZero() {
		return r.Flight.Stirred
	}
	weight := r.Mass.Total * r.Body.Mu / r.Pos.Dot(r.Pos)
	return r.Flight.Force.Len() > 0.01*weight || r.Flight.Torque.Len() > 0.02*weight
}

// Depth is how far the assembly reaches below its centre of mass, when up in its frame is up.
func (r *Rigid) Depth(up geom.Vec) float64 {
	depth := math.Inf(-1)
	for _, p := range r.Parts {
		for _, c := range p.Shape.Corners() {
			depth = max(depth, r.Mass.Center.Sub(p.Point(c)).Dot(up))
		}
	}
	for _, w := range r.Wheels {
		if w.Down() {
			depth = max(depth, r.Mass.Center.Sub(w.Hub).Dot(up)+w.Radius-part.Sag*w.Travel)
		}
	}
	return depth
}
