package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// ejectionTime is how long the game applies ejectionForce, in s. It does not follow Gantry's tick.
const ejectionTime = 0.02

// Decoupler breaks the joint at one of its nodes, or all of them, and pushes the sides apart.
type Decoupler struct {
	part.Base
	Node    string  `cfg:"explosiveNodeID"`
	Omni    bool    `cfg:"isOmniDecoupler"`
	Force   float64 `cfg:"ejectionForce,kN" unit:"N" range:"-1e12,1e12"`
	Percent float64 `cfg:"ejectionForcePercent" field:",persist,control" unit:"%" range:"0,100" gui:"Force" format:"F0" category:"Decoupler"`
	Fired   bool    `cfg:"isDecoupled" field:",persist" gui:"Fired" category:"Decoupler"`

	fire *part.Event
}

func newDecoupler(node string) func() part.Module {
	return func() part.Module { return &Decoupler{Node: node, Force: 10000, Percent: 100} }
}

// OnAwake declares the event.
func (d *Decoupler) OnAwake() {
	d.fire = d.AddEvent("Decouple", "Decouple", d.decouple, "DecoupleAction")
	d.fire.AutoStaging, d.fire.GUIIcon, d.fire.Category = true, "decoupler", "Decoupler"
}

// OnLoad hides the event of a spent decoupler.
func (d *Decoupler) OnLoad(*cfg.Node) error {
	d.fire.Active = !d.Fired
	return nil
}

func (d *Decoupler) decouple() {
	for _, joint := range d.Joints() {
		d.Part.Assembly.Break(joint, d.Force*d.Percent/100*ejectionTime)
	}
	if !d.Omni && d.Node != "srf" && part.FindNode(d.Part.AttachNodes(), d.Node) == nil {
		d.Logf("%s parts nothing: its explosiveNodeID is %q, and it has no such node", d.Part.Def.Title, d.Node)
	}
	d.Fired, d.fire.Active = true, false
}

// Joints implements part.Separator.
func (d *Decoupler) Joints() []*part.Part {
	if d.Omni {
		return d.Part.Joints("*")
	}
	return d.Part.Joints(d.Node)
}

// Clamp holds the vessel to the ground until it lets go of its parent.
type Clamp struct{ part.Base }

func newClamp() part.Module { return new(Clamp) }

// OnAwake declares the event.
func (c *Clamp) OnAwake() {
	e := c.AddEvent("Release", "Release clamp", nil, "ReleaseClamp")
	e.AutoStaging, e.GUIIcon = true, "clamp"
	e.Run = func() {
		for _, joint := range c.Joints() {
			c.Part.Assembly.Break(joint, 0)
		}
		e.Active = false
	}
}

// Joints implements part.Separator.
func (c *Clamp) Joints() []*part.Part { return c.Part.Joints("*") }

// Anchored implements part.Anchor.
func (*Clamp) Anchored() {}

// CrossfeedSwitch decides whether resources flow through its part.
type CrossfeedSwitch struct {
	part.Base
	Open bool `cfg:"crossfeedStatus" field:",persist,control" gui:"Crossfeed"`

	toggle *part.Event
}

func newCrossfeedSwitch() part.Module { return new(CrossfeedSwitch) }

// OnAwake declares the events.
func (c *CrossfeedSwitch) OnAwake() {
	set := func(open bool) { c.Open = open; c.OnChange("") }
	c.toggle = c.AddEvent("Toggle", "Enable crossfeed", func() { set(!c.Open) }, "ToggleAction")
	c.AddEvent("Enable", "", func() { set(true) }, "EnableAction")
	c.AddEvent("Disable", "", func() { set(false) }, "DisableAction")
}

// OnLoad names the event for what it will do.
func (c *CrossfeedSwitch) OnLoad(*cfg.Node) error {
	if c.toggle.GUIName = "Enable crossfeed"; c.Open {
		c.toggle.GUIName = "Disable crossfeed"
	}
	return nil
}

// OnChange reroutes the flow.
func (c *CrossfeedSwitch) OnChange(string) {
	_ = c.OnLoad(nil)
	c.Part.Assembly.Replumb()
}

// Crossfeed implements part.Valve.
func (c *CrossfeedSwitch) Crossfeed() bool { return c.Open }

// FuelLine lets its target draw from its parent.
type FuelLine struct{ part.Base }

func newFuelLine() part.Module { return new(FuelLine) }

// Conducts implements part.Conduit.
func (*FuelLine) Conducts() {}

// Strut has nothing to do, since a vessel is already rigid.
type Strut struct{ part.Base }

func newStrut() part.Module { return new(Strut) }
