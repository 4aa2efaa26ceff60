package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Light is a lamp. It draws its power while it is on; pictures do not show its beam.
type Light struct {
	part.Base
	Uses     bool    `cfg:"useResources"`
	Resource string  `cfg:"resourceName"`
	Rate     float64 `cfg:"resourceAmount" unit:"units/s" range:"0,1e12"`
	On       bool    `cfg:"isOn" field:",persist" gui:"On" category:"Light"`
	Red      float64 `cfg:"lightR" field:",persist,control" range:"0,1000"`
	Green    float64 `cfg:"lightG" field:",persist,control" range:"0,1000"`
	Blue     float64 `cfg:"lightB" field:",persist,control" range:"0,1000"`

	supply  Supply
	on, off *part.Event
}

func newLight() part.Module {
	return &Light{Resource: "ElectricCharge", Rate: 0.01, Red: 1, Green: 1, Blue: 1}
}

// OnAwake declares the events.
func (l *Light) OnAwake() {
	l.on = l.AddEvent("LightsOn", "Switch light on", func() { l.set(true) }, "LightOnAction")
	l.off = l.AddEvent("LightsOff", "Switch light off", func() { l.set(false) }, "LightOffAction")
	l.on.Category, l.off.Category = "Light", "Light"
	l.AddEvent("Toggle", "", func() { l.set(!l.On) }, "ToggleLightAction")
}

func (l *Light) set(on bool) { l.On, l.on.Active, l.off.Active = on, !on, on }

// OnLoad finds the resource.
func (l *Light) OnLoad(n *cfg.Node) error {
	l.set(l.On)
	if l.supply = nil; l.Uses {
		l.supply = Supply{{Pos: n.At("resourceName"), Name: l.Resource, Rate: l.Rate}}
	}
	return l.supply.resolve(l.Part)
}

// OnStart connects it.
func (l *Light) OnStart(part.StartState) { l.supply.connect(l.Part) }

// FixedUpdate draws the tick's power.
func (l *Light) FixedUpdate(dt float64) {
	if l.On {
		l.supply.take(dt, false)
	}
}
