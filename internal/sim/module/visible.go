package module

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// What a picture needs to know of modules. Nothing here changes them.

// Nozzles are in the assembly's frame. An engine that is at rest in another mode has them too.
func (e *Engine) Nozzles() []part.Transform { return findNozzles(e.Part, e.Transform).each }

// Flame is its share of full flow.
func (e *Engine) Flame() float64 {
	if e.Thrust <= 0 {
		return 0
	}
	return geom.Clamp(e.Flow*e.perFlow, 0, 1)
}

// Nozzles are in the assembly's frame.
func (r *Rocket) Nozzles() []part.Transform { return findNozzles(r.Part, r.Transform).each }

// Flame is its share of full thrust.
func (r *Rocket) Flame() float64 { return geom.Clamp(r.Power, 0, 1) }

// Thrusters are in the assembly's frame, and must not be changed.
func (r *RCS) Thrusters() []part.Transform { return r.nozzles }

// Valve is how far one of its thrusters is open. It follows the rule of FixedUpdate, which keeps only the sum.
func (r *RCS) Valve(i int) float64 {
	if r.Thrust <= 0 {
		return 0
	}
	in, push := &r.Part.Flight().Input, r.nozzles[i].Forward.Neg()
	want := in.Shift.Mul(mask(r.Forward, r.Sideways, r.Vertical)).Dot(push)
	if r.UseThrottle {
		want += in.Throttle * push.X
	}
	if arm := r.nozzles[i].Pos.Sub(r.Part.Assembly.Mass.Center).Cross(push); arm.Len() > leastArm {
		want += in.Turn.Mul(mask(r.Roll, r.Pitch, r.Yaw)).Dot(arm.Unit())
	}
	return geom.Clamp(want, 0, 1)
}

// Normal is the way that a positive deflection lifts, in the assembly's frame.
func (c *ControlSurface) Normal() geom.Vec { return c.normal }

// Normal is the way that more camber lifts, in the assembly's frame.
func (l *LiftingSurface) Normal() geom.Vec { return l.wings()[0].Normal }

// OpenArea is the drag area of the full canopy, in m².
func (p *Parachute) OpenArea() float64 { return p.openArea }

// Extended reports whether the panel is out and whole.
func (s *SolarPanel) Extended() bool { return s.State == extended }
