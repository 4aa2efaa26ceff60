package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Generator makes resources at fixed rates, from others or from nothing.
type Generator struct {
	part.Base
	Always bool `cfg:"isAlwaysActive"`
	process
	Throttled  bool    `cfg:"isThrottleControlled"`
	On         bool    `cfg:"generatorIsActive" field:",persist" gui:"Running" category:"Generator"`
	Efficiency float64 `cfg:"efficiency" field:",persist" gui:"Output" format:"P0" category:"Generator"`
}

func newGenerator() part.Module { return new(Generator) }

// OnAwake declares the events.
func (g *Generator) OnAwake() {
	g.start = g.AddEvent("Activate", "Start generator", func() { g.run(true) }, "ActivateAction")
	g.stop = g.AddEvent("Shutdown", "Stop generator", func() { g.run(false) }, "ShutdownAction")
	g.AddEvent("Toggle", "", func() { g.run(!g.On) }, "ToggleAction")
}

func (g *Generator) run(on bool) { g.On = g.offer(on, g.Always) }

// OnLoad finds the resources.
func (g *Generator) OnLoad(*cfg.Node) error {
	g.run(g.On)
	return g.resolve(g.Part)
}

// OnStart connects them.
func (g *Generator) OnStart(part.StartState) { g.connect(g.Part) }

// Update makes as much as the inputs allow.
func (g *Generator) Update(dt float64) {
	if g.Efficiency = 0; !g.On {
		return
	}
	load := 1.0
	if g.Throttled {
		load = g.Part.Flight().Input.Throttle
	}
	g.Efficiency = load * g.Inputs.take(load*dt, false)
	g.Outputs.give(g.Efficiency * dt)
}

// Alternator makes resources in proportion to the flow through its part's engine.
type Alternator struct {
	part.Base
	Outputs Supply  `cfg:"RESOURCE"`
	Output  float64 `cfg:"output" field:",persist" gui:"Alternator" format:"P0" category:"Engine"`

	engines []worker
}

// worker is an engine that knows how hard it worked in the last tick, from 0 to 1.
type worker interface{ load() float64 }

func (e *Engine) load() float64 { return geom.Clamp(e.Flow*e.perFlow, 0, 1) }
func (r *Rocket) load() float64 { return r.Power }

func newAlternator() part.Module { return new(Alternator) }

// OnLoad finds the resources.
func (a *Alternator) OnLoad(*cfg.Node) error { return a.Outputs.resolve(a.Part) }

// OnStart connects them, and finds the engines.
func (a *Alternator) OnStart(part.StartState) {
	a.Outputs.connect(a.Part)
	for _, m := range a.Part.Modules {
		if e, ok := m.(worker); ok {
			a.engines = append(a.engines, e)
		}
	}
}

// FixedUpdate follows the hardest-working engine.
func (a *Alternator) FixedUpdate(dt float64) {
	a.Output = 0
	for _, e := range a.engines {
		if load := e.load(); load > a.Output {
			a.Output = load
		}
	}
	if a.Output > 0 {
		a.Outputs.give(a.Output * dt)
	}
}
