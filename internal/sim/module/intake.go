package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Intake turns the air that it meets, and that it sucks in, into a resource.
type Intake struct {
	part.Base
	Resource  string         `cfg:"resourceName"`
	Area      float64        `cfg:"area" range:"0,1e6"`
	Transform string         `cfg:"intakeTransformName"`
	Power     float64        `cfg:"intakePower" unit:"m/s" range:"0,1e5"` // the first form: suction at full throttle
	Suction   float64        `cfg:"intakeSpeed" unit:"m/s" range:"0,1e5"` // the modern form: always
	Scale     float64        `cfg:"unitScalar" range:"0,1e6"`
	MachCurve cfg.FloatCurve `cfg:"machCurve"`
	Oxygen    bool           `cfg:"checkForOxygen"`
	Open      bool           `cfg:"intakeEnabled" field:",persist" gui:"Open" category:"Intake"`
	Flow      float64        `cfg:"airFlow" field:",persist" unit:"units/s" gui:"Flow" format:"F2" category:"Intake"`

	output      Supply
	mouth       geom.Vec
	unitsPerKg  float64
	open, close *part.Event
}

func newIntake() part.Module { return &Intake{Transform: "Intake", Power: -1, Scale: 0.2, Open: true} }

// OnAwake declares the events.
func (in *Intake) OnAwake() {
	in.open = in.AddEvent("Activate", "Open intake", func() { in.set(true) })
	in.close = in.AddEvent("Deactivate", "Close intake", func() { in.set(false) })
	in.open.Category, in.close.Category = "Intake", "Intake"
	in.AddEvent("Toggle", "", func() { in.set(!in.Open) }, "ToggleAction")
}

func (in *Intake) set(open bool) { in.Open, in.open.Active, in.close.Active = open, !open, open }

// OnLoad tells the two forms apart. The first makes a unit from each kilogram of AtmosphereKerbin,
// and is known by that resource or by intakePower. The modern one goes by its resource's density.
func (in *Intake) OnLoad(n *cfg.Node) error {
	in.set(in.Open)
	if in.Resource == "" {
		in.Resource = "AtmosphereKerbin"
	}
	if in.Power < 0 && in.Resource == "AtmosphereKerbin" {
		in.Power = 75
	}
	in.output = Supply{{Pos: n.At("resourceName"), Name: in.Resource, Rate: 1}}
	if err := in.output.resolve(in.Part); err != nil {
		return err
	}
	if in.unitsPerKg = 1; in.Power < 0 {
		in.unitsPerKg = in.Scale * 1000 / max(in.output[0].def.Density, 1e-3)
	}
	return nil
}

// OnStart connects the resource.
func (in *Intake) OnStart(part.StartState) { in.output.connect(in.Part) }

// OnLayout finds the mouth. By default it faces the part's nose.
func (in *Intake) OnLayout() {
	in.mouth = in.Part.Transforms(in.Transform, part.Transform{Forward: geom.V(1, 0, 0)})[0].Forward
}

// Update takes in the tick's air, before the engines ask for it.
func (in *Intake) Update(dt float64) {
	if in.Flow = in.Rate(); in.Flow != 0 {
		in.output.give(in.Flow * dt)
	}
}

// Rate is what it takes in from the present air, in units/s.
func (in *Intake) Rate() float64 {
	f := in.Part.Flight()
	if !in.Open || f.Air.Density == 0 || in.Oxygen && !f.Oxygen {
		return 0
	}
	rate := f.Air.Density * in.Area * in.speed(f) * in.unitsPerKg
	if in.MachCurve.Len() > 0 {
		rate *= geom.Clamp(in.MachCurve.Evaluate(f.Mach), 0, 1e3)
	}
	return rate
}

func (in *Intake) speed(f *part.Flight) float64 {
	suction := in.Suction
	if in.Power >= 0 {
		suction = in.Power * f.Input.Throttle
	}
	return geom.Clamp(f.Airspeed.Dot(in.mouth)+suction, 0, 1e9)
}
