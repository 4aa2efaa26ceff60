package main

import "github.com/gantry-sim/gantry/plugin"

// Rocket gives a fixed thrust for fixed rates of any propellants. It is the twin of the built-in
// ModuleEngineRocketLiquid.
type Rocket struct {
	plugin.Engine
	MaxThrust float64 `cfg:"thrustMax,kN" unit:"N" range:"0,1e12"`
	Transform string  `cfg:"thrustVectorTransformName"`
	Power     float64 `cfg:"currentPower" field:",persist" gui:"Power" format:"P0" category:"Engine"`

	activate plugin.Event
}

// OnAwake declares the event that lights it.
func (r *Rocket) OnAwake() {
	spec := plugin.EventSpec{Name: "Activate", Label: "Activate engine", Icon: "engine", Staged: true, Default: true, Actions: []string{"ActivateAction"}}
	r.activate = r.AddEvent(spec, func() {
		r.ActivatePart()
		r.SetLit(true)
		r.activate.SetActive(false)
	})
}

// OnLoad reads the PROPELLANT nodes.
func (r *Rocket) OnLoad(n *plugin.Node) error {
	r.SetNozzles(r.Transform)
	r.SetFullThrust(r.MaxThrust)
	for _, p := range n.Children("PROPELLANT") {
		rate, err := p.Float("requirementMax", 0)
		if err == nil {
			err = r.AddPropellant(p.Get("name"), rate)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Burn is as strong as the scarcest propellant allows.
func (r *Rocket) Burn(dt float64) {
	if r.Power = 0; r.Lit() {
		throttle := r.Flight().Throttle
		r.Power = throttle * r.Take(throttle*dt)
		r.Push(r.MaxThrust * r.Power)
	}
}
