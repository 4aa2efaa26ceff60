package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Command makes its assembly controllable for as long as it has its resources. Every seat counts as crewed.
type Command struct {
	part.Base
	Needs   Supply `cfg:"RESOURCE"`
	Working bool   `cfg:"hasControl" field:",persist" gui:"In control" category:"Command"`
}

func newCommand() part.Module { return &Command{Working: true} }

// OnLoad finds the resources.
func (c *Command) OnLoad(*cfg.Node) error { return c.Needs.resolve(c.Part) }

// OnStart connects them.
func (c *Command) OnStart(part.StartState) { c.Needs.connect(c.Part) }

// FixedUpdate draws the tick's power.
func (c *Command) FixedUpdate(dt float64) {
	if working := c.Needs.take(dt, false) > 0.99; working != c.Working {
		if c.Working = working; working {
			c.Logf("%s has power again", c.Part.Def.Title)
		} else {
			c.Logf("%s has run out of power", c.Part.Def.Title)
		}
	}
}

// InCommand implements part.Commander.
func (c *Command) InCommand() bool { return c.Working }

// SAS lets the vessel hold its attitude. Level 1 adds prograde and retrograde; 2 normal and radial.
type SAS struct {
	part.Base
	Level int `cfg:"SASServiceLevel" range:"0,100" gui:"SAS level" category:"Command"`
}

func newSAS() part.Module { return new(SAS) }

// SASLevel implements part.Stabilizer.
func (s *SAS) SASLevel() int { return s.Level }
