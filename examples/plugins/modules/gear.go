package main

import "github.com/gantry-sim/gantry/plugin"

// gearOrder is all that the two modules know of each other.
const gearOrder = "ToggleGear"

// Command tells the whole vessel whenever the gear switch moves.
type Command struct {
	plugin.Base
	Down bool `field:"gearDown,persist"`
}

// OnUpdate watches the switch.
func (c *Command) OnUpdate(float64) {
	if down := c.Flight().Groups.Has(plugin.Gear); down != c.Down {
		c.Down = down
		c.SendEvent(gearOrder)
	}
}

// LandingGear answers that order, or its own button.
type LandingGear struct {
	plugin.Base
	Extension float64 `cfg:"gearExtension" field:",persist" range:"0,1" gui:"Extension" format:"P0"`

	toggle plugin.Event
}

// OnAwake declares the event.
func (g *LandingGear) OnAwake() {
	g.toggle = g.AddEvent(plugin.EventSpec{Name: gearOrder, Label: "Toggle gear", Icon: "gear"}, func() {
		g.Extension = 1 - g.Extension
		g.relabel()
	})
}

// OnLoad names the button for what it will do.
func (g *LandingGear) OnLoad(*plugin.Node) error {
	g.relabel()
	return nil
}

func (g *LandingGear) relabel() {
	if g.Extension < 0.5 {
		g.toggle.SetLabel("Extend gear")
	} else {
		g.toggle.SetLabel("Retract gear")
	}
}
