package module

import "github.com/gantry-sim/gantry/internal/sim/part"

// Exhaust gives an engine of another package nozzles that a gimbal can turn. The engine embeds it.
type Exhaust struct{ nozzles }

// Aim finds the part's transforms of that name. Call it in OnLayout.
func (e *Exhaust) Aim(p *part.Part, transform string) { e.nozzles = findNozzles(p, transform) }

// Push applies a thrust in N.
func (e *Exhaust) Push(p *part.Part, thrust float64) { e.fire(p, thrust) }

// Nozzles are in the assembly's frame, and must not be changed.
func (e *Exhaust) Nozzles() []part.Transform { return e.each }

// ThrustArrows shows a thrust.
func (e *Exhaust) ThrustArrows(p *part.Part, thrust float64) []part.Arrow { return e.arrows(p, thrust) }
