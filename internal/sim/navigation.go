package sim

import (
	"errors"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// MaxNodes bounds a vessel's planned burns.
const MaxNodes = 32

// Navigation is what a vessel steers by. Most vessels have none.
type Navigation struct {
	Target    string       `cfg:"target,omitempty"` // a vessel's or a part's id, or a body's name
	SpeedMode string       `cfg:"speedMode,omitempty"`
	Nodes     []nav.Node   `cfg:"NODE"` // in order of time
	LastNode  int          `cfg:"lastNode"`
	Hold      AttitudeHold `cfg:"HOLD"`

	// These depend on other vessels, so they are worked out before any vessel moves.
	aim  geom.Vec // of SAS
	axes nav.Axes // of the attitude hold
}

// Plan returns the vessel's navigation, to read.
func (v *Vessel) Plan() *Navigation {
	if v.Nav == nil {
		return &Navigation{}
	}
	return v.Nav
}

// navigate returns the vessel's navigation, to change.
func (v *Vessel) navigate() *Navigation {
	if v.Nav == nil {
		v.Nav, v.world.navigating = new(Navigation), true
	}
	return v.Nav
}

// guide tells the vessels that steer by something else where that is.
func (w *World) guide() {
	for _, v := range w.Vessels {
		switch n := v.Nav; {
		case n == nil || v.Destroyed() || v.car != nil:
		case n.Hold.Engaged:
			var err error
			if n.axes, err = v.Axes(n.Hold.Frame); err != nil {
				n.Hold.Engaged = false
				v.logf("Attitude hold off: %v", err)
			}
		default:
			n.aim = v.Aim(v.Controls.Hold)
		}
	}
}

// Path is the vessel's present orbit.
func (v *Vessel) Path() nav.Path {
	return nav.Path{Body: v.Body, Epoch: v.world.Time(), State: v.State}
}

// Goal is something that can be a target. Part and Vessel are both set for a part.
type Goal struct {
	Body   *body.Body
	Vessel *Vessel
	Part   *part.Part
}

// Goal finds a vessel or a part by id, or a body by name.
func (w *World) Goal(name string) (Goal, error) {
	if v := w.byID[name]; v != nil && !v.Destroyed() {
		v.locate()
		return Goal{Vessel: v}, nil
	}
	if p, v := w.Part(name); p != nil {
		return Goal{Vessel: v, Part: p}, nil
	}
	if b := w.System.Find(name); b != nil {
		return Goal{Body: b}, nil
	}
	return Goal{}, errNoGoal
}

var errNoGoal = errors.New("no vessel, part or body is called that")

func (w *World) goalHint(name string) string {
	var names []string
	for _, b := range w.System.Bodies {
		names = append(names, b.Name)
	}
	for _, v := range w.Vessels[:min(len(w.Vessels), 1000)] {
		names = append(names, v.ID)
	}
	return suggest.Hint(name, names)
}

// Target returns the vessel's target, and its state relative to the vessel.
func (v *Vessel) Target() (g Goal, relative orbit.State, ok bool) {
	if v.Nav == nil || v.Nav.Target == "" {
		return g, relative, false
	}
	g, err := v.world.Goal(v.Nav.Target)
	if err != nil || g.Vessel == v {
		return Goal{}, relative, false
	}
	path := nav.Path{Body: g.Body, Epoch: v.world.Time()}
	if g.Vessel != nil {
		path = g.Vessel.Path()
	}
	if g.Part != nil {
		path.Pos = path.Pos.Add(g.Vessel.Attitude.Rotate(g.Part.Pos.Sub(g.Vessel.Mass.Center)))
	}
	s := path.Around(v.Body)
	return g, orbit.State{Pos: s.Pos.Sub(v.Pos), Vel: s.Vel.Sub(v.Vel)}, true
}

// The speeds that the navball and SAS may go by.
const (
	autoSpeed    = "auto"
	SurfaceSpeed = "surface"
	OrbitSpeed   = "orbit"
	TargetSpeed  = "target"
)

// SpeedMode is the speed that the navball and SAS go by.
func (v *Vessel) SpeedMode() string {
	if n := v.Nav; n != nil && n.SpeedMode != "" {
		if _, _, ok := v.Target(); ok || n.SpeedMode != TargetSpeed {
			return n.SpeedMode
		}
	}
	if v.nearGround() {
		return SurfaceSpeed
	}
	return OrbitSpeed
}

func (v *Vessel) nearGround() bool {
	if depth := v.Body.AirDepth(); depth > 0 {
		return v.Altitude < depth/2
	}
	return v.Altitude < 0.06*v.Body.Radius
}

func (v *Vessel) navVelocity() geom.Vec {
	switch v.SpeedMode() {
	case SurfaceSpeed:
		return v.GroundSpeed()
	case TargetSpeed:
		_, relative, _ := v.Target()
		return relative.Vel.Neg()
	}
	return v.Vel
}

// Aim is the inertial direction in which a mode of SAS points, or zero where it has none.
func (v *Vessel) Aim(mode control.Hold) geom.Vec {
	switch mode {
	case control.Stability:
		return geom.Vec{}
	case control.Target, control.Antitarget:
		_, relative, _ := v.Target()
		if mode == control.Antitarget {
			return relative.Pos.Unit().Neg()
		}
		return relative.Pos.Unit()
	case control.Maneuver:
		if v.Nav == nil || len(v.Nav.Nodes) == 0 {
			return geom.Vec{}
		}
		return v.Nav.Nodes[0].Aim(v.BurnLeft(0))
	default:
		return mode.Direction(v.navVelocity(), v.Up)
	}
}
