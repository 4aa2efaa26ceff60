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

// Normal is the way that a positive deflection lifts, in the assembly's frame.
func (c *ControlSurface) Normal() geom.Vec { return c.normal }

// Normal is the way that more camber lifts, in the assembly's frame.
func (l *LiftingSurface) Normal() geom.Vec { return l.wings()[0].Normal }

// OpenArea is the drag area of the full canopy, in m².
func (p *Parachute) OpenArea() float64 { return p.openArea }

// Extended reports whether the panel is out and whole.
func (s *SolarPanel) Extended() bool { return s.State == extended }
