package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// ReactionWheel turns the vessel with no propellant. As in the game, it never saturates.
type ReactionWheel struct {
	part.Base
	Roll  float64 `cfg:"RollTorque,kN" unit:"N·m" range:"0,1e12"`
	Pitch float64 `cfg:"PitchTorque,kN" unit:"N·m" range:"0,1e12"`
	Yaw   float64 `cfg:"YawTorque,kN" unit:"N·m" range:"0,1e12"`
	Needs Supply  `cfg:"RESOURCE"`
	Limit float64 `cfg:"authorityLimiter" field:",persist,control" unit:"%" range:"0,100" gui:"Wheel authority" format:"F0" category:"Reaction wheel"`
	State string  `cfg:"WheelState" field:",persist" gui:"State" category:"Reaction wheel"`
}

const (
	wheelOn  = "Active"
	wheelOff = "Disabled"
)

func newReactionWheel() part.Module { return &ReactionWheel{Limit: 100, State: wheelOn} }

// OnAwake declares the events.
func (w *ReactionWheel) OnAwake() {
	w.AddEvent("Activate", "", func() { w.State = wheelOn })
	w.AddEvent("Deactivate", "", func() { w.State = wheelOff })
	w.AddEvent("Toggle", "Switch wheel on or off", func() {
		if w.State == wheelOn {
			w.State = wheelOff
		} else {
			w.State = wheelOn
		}
	}).Category = "Reaction wheel"
}

// OnLoad finds the resources.
func (w *ReactionWheel) OnLoad(*cfg.Node) error { return w.Needs.resolve(w.Part) }

// OnStart connects them.
func (w *ReactionWheel) OnStart(part.StartState) { w.Needs.connect(w.Part) }

// FixedUpdate follows the stick, as far as its power allows.
func (w *ReactionWheel) FixedUpdate(dt float64) {
	if w.State != wheelOn {
		return
	}
	f := w.Part.Flight()
	limit, effort := w.Limit*0.01, f.Input.Turn.Abs()
	share := w.Needs.take(geom.Clamp(effort.X+effort.Y+effort.Z, 0, 1)*limit*dt, false)
	full := geom.V(w.Roll, w.Pitch, w.Yaw).Scale(limit * share)
	f.Torque, f.Authority = f.Torque.Add(full.Mul(f.Input.Turn)), f.Authority.Add(full)
}
