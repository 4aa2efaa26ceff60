package module

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Rocket is ModuleEngineRocketLiquid: a fixed thrust for fixed rates of any propellants, in any air.
// It runs while its part is active.
type Rocket struct {
	part.Base
	nozzles
	MaxThrust   float64 `cfg:"thrustMax,kN" unit:"N" range:"0,1e12"`
	Transform   string  `cfg:"thrustVectorTransformName"`
	Propellants Supply  `cfg:"PROPELLANT"`
	Failed      bool    `cfg:"failed" field:",persist,control" gui:"Failed" category:"Faults"`
	Throttle    float64 `cfg:"currentThrottle" field:",persist" range:"0,1" gui:"Throttle" format:"P0" category:"Engine"`
	Thrust      float64 `cfg:"currentThrust" field:",persist" unit:"N" gui:"Thrust" format:"N0" category:"Engine"`
	Power       float64 `cfg:"currentPower" field:",persist" gui:"Power" format:"P0" category:"Engine"`

	taps []*resource.Tap
}

func newRocket() part.Module { return new(Rocket) }

// OnAwake declares the event that lights it.
func (r *Rocket) OnAwake() {
	e := r.AddEvent("Activate", "Activate engine", nil, "ActivateAction")
	e.Run = func() { r.Part.Activate(); e.Active = false }
	e.AutoStaging, e.IsDefault, e.GUIIcon, e.Category = true, true, "engine", "Engine"
}

// OnLoad finds the propellants.
func (r *Rocket) OnLoad(n *cfg.Node) error {
	if !slices.ContainsFunc(r.Propellants, func(f Feed) bool { return f.Rate > 0 }) {
		return cfg.Errorf(n.Pos, "%s needs a PROPELLANT with a requirementMax above zero", r.Name)
	}
	return r.Propellants.resolve(r.Part)
}

// OnStart connects them.
func (r *Rocket) OnStart(part.StartState) { r.taps = r.Propellants.connect(r.Part) }

// OnLayout finds the nozzles.
func (r *Rocket) OnLayout() { r.nozzles = findNozzles(r.Part, r.Transform) }

// OnFixedUpdate burns.
func (r *Rocket) OnFixedUpdate(dt float64) { r.Burn(dt) }

// Burn implements part.Propulsor.
func (r *Rocket) Burn(dt float64) {
	if r.Power, r.Thrust = 0, 0; !r.Part.Active || r.Failed {
		return
	}
	f := r.Part.Flight()
	r.Throttle = f.Input.Throttle
	r.Power = r.Throttle * r.Propellants.take(r.Throttle*dt, f.Estimating)
	if r.Thrust = r.MaxThrust * r.Power; r.Thrust > 0 {
		r.fire(r.Part, r.Thrust)
	}
}

// Burning implements part.Propulsor.
func (r *Rocket) Burning() bool {
	return r.Part.Active && !r.Failed && r.MaxThrust > 0 && r.Propellants.stocked(r.Power > 0 || r.Part.Flight().Estimating)
}

// FullThrust implements part.Propulsor.
func (r *Rocket) FullThrust() float64 { return r.MaxThrust }

// Taps implements part.Propulsor.
func (r *Rocket) Taps() []*resource.Tap { return r.taps }

// Arrows shows its thrust.
func (r *Rocket) Arrows() []part.Arrow { return r.arrows(r.Part, r.Thrust) }

// Fault implements part.Faulty.
func (r *Rocket) Fault() (kind string, failed *bool) { return "engine", &r.Failed }
