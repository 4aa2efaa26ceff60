package main

import "github.com/gantry-sim/gantry/plugin"

// Intake makes a unit of a resource from each kilogram of air that it meets or sucks in.
type Intake struct {
	plugin.Base
	Resource  string  `cfg:"resourceName"`
	Area      float64 `cfg:"area" unit:"m²" range:"0,1e6"`
	Transform string  `cfg:"intakeTransformName"`
	Power     float64 `cfg:"intakePower" unit:"m/s" range:"0,1e5"`
	Open      bool    `cfg:"intakeEnabled" field:",persist" gui:"Open"`
	Flow      float64 `cfg:"airFlow" field:",persist" unit:"units/s" gui:"Flow" format:"F2"`

	air        plugin.Tap
	mouth      plugin.Vec
	open, shut plugin.Event
}

// OnAwake declares two events, of which one is active at a time.
func (in *Intake) OnAwake() {
	in.open = in.AddEvent(plugin.EventSpec{Name: "Activate", Label: "Open intake"}, func() { in.set(true) })
	in.shut = in.AddEvent(plugin.EventSpec{Name: "Deactivate", Label: "Close intake"}, func() { in.set(false) })
}

func (in *Intake) set(open bool) {
	in.Open = open
	in.open.SetActive(!open)
	in.shut.SetActive(open)
}

// OnLoad finds the resource.
func (in *Intake) OnLoad(*plugin.Node) (err error) {
	in.set(in.Open)
	in.air, err = in.Tap(in.Resource)
	return err
}

// OnLayout finds which way the mouth faces.
func (in *Intake) OnLayout() { in.mouth = in.Transforms(in.Transform)[0].Forward }

// Update takes in the tick's air, before the engines ask for it.
func (in *Intake) Update(dt float64) {
	f := in.Flight()
	if in.Flow = 0; in.Open {
		in.Flow = f.Density * in.Area * max(0, f.Airspeed.Dot(in.mouth)+in.Power*f.Throttle)
		in.air.Offer(in.Flow * dt)
	}
}
