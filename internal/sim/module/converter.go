package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// process is what a converter and a generator share: resources in and out, and the events that
// start and stop it.
type process struct {
	Inputs  Supply `cfg:"INPUT_RESOURCE"`
	Outputs Supply `cfg:"OUTPUT_RESOURCE"`

	start, stop *part.Event
}

// offer shows the event that would change it, and returns whether it runs.
func (p *process) offer(on, always bool) bool {
	on = on || always
	p.start.Active, p.stop.Active = !on, on && !always
	return on
}

func (p *process) resolve(owner *part.Part) error {
	if err := p.Inputs.resolve(owner); err != nil {
		return err
	}
	return p.Outputs.resolve(owner)
}

func (p *process) connect(owner *part.Part) {
	p.Inputs.connect(owner)
	p.Outputs.connect(owner)
}

// Converter turns resources into others, as a fuel cell or a refinery does. It slows down when an
// input is short or an output has no room, so that it wastes nothing.
type Converter struct {
	part.Base
	Title     string `cfg:"ConverterName"`
	StartName string `cfg:"StartActionName"`
	StopName  string `cfg:"StopActionName"`
	process
	Fill   float64 `cfg:"FillAmount" range:"0,1"` // it stops when the outputs' tanks are this full
	Always bool    `cfg:"AlwaysActive"`
	On     bool    `cfg:"IsActivated" field:",persist" gui:"Running" category:"Converter"`
	Load   float64 `cfg:"load" field:",persist" gui:"Load" format:"P0" category:"Converter"`
}

func newConverter() part.Module {
	return &Converter{StartName: "Start converter", StopName: "Stop converter", Fill: 1}
}

// OnAwake declares the events.
func (c *Converter) OnAwake() {
	c.start = c.AddEvent("StartResourceConverter", c.StartName, func() { c.run(true) }, "StartResourceConverterAction")
	c.stop = c.AddEvent("StopResourceConverter", c.StopName, func() { c.run(false) }, "StopResourceConverterAction")
	c.start.Category, c.stop.Category, c.start.IsDefault, c.stop.IsDefault = "Converter", "Converter", true, true
	c.AddEvent("Toggle", "", func() { c.run(!c.On) }, "ToggleResourceConverterAction")
}

func (c *Converter) run(on bool) { c.On = c.offer(on, c.Always) }

// OnLoad finds the resources.
func (c *Converter) OnLoad(*cfg.Node) error {
	c.run(c.On)
	c.start.GUIName, c.stop.GUIName = c.StartName, c.StopName
	return c.resolve(c.Part)
}

// OnStart connects them.
func (c *Converter) OnStart(part.StartState) { c.connect(c.Part) }

// FixedUpdate converts.
func (c *Converter) FixedUpdate(dt float64) {
	if c.Load = 0; !c.On {
		return
	}
	c.Part.Flight().Busy = true
	load := 1.0
	for i := range c.Outputs {
		if out := &c.Outputs[i]; !out.Dump && out.Rate > 0 {
			load = min(load, out.tap.Room(c.Fill)/(out.Rate*dt))
		}
	}
	c.Load = load * c.Inputs.take(load*dt, false)
	c.Outputs.give(c.Load * dt)
}
