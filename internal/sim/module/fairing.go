package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// jettisoned is the state of a fairing without its shell, by the game's name.
const jettisoned = "st_flight_deployed"

// Fairing drops its shell, which is the mass that a craft adds to its part. The shell shields nothing.
type Fairing struct {
	part.Base
	State string `cfg:"fsm" field:",persist"`

	deploy *part.Event
}

func newFairing() part.Module { return &Fairing{State: "st_idle"} }

// OnAwake declares the event.
func (f *Fairing) OnAwake() {
	f.deploy = f.AddEvent("DeployFairing", "Jettison fairing", func() {
		f.State, f.deploy.Active = jettisoned, false
		f.Part.Shed()
	}, "DeployFairingAction")
	f.deploy.AutoStaging, f.deploy.Category = true, "Fairing"
}

// OnLoad hides the event once the shell is gone.
func (f *Fairing) OnLoad(*cfg.Node) error {
	f.deploy.Active = !f.Jettisoned()
	return nil
}

// Jettisoned reports whether the shell is gone.
func (f *Fairing) Jettisoned() bool { return f.State == jettisoned }
