package sim

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Command sets a control or fires an event.
type Command struct {
	Vessel string // an id; empty for the active vessel
	Name   string // of a signal
	Value  signal.Value
	Source string // who sent it, such as "gauge"
}

// Arbiter decides who holds the controls.
type Arbiter interface {
	// Admit returns why the command may not act on the vessel, or nil. It must change nothing.
	Admit(v *Vessel, c *Command) error
}

// FreeForAll lets anyone command any vessel. The last command wins.
type FreeForAll struct{}

// Admit implements Arbiter.
func (FreeForAll) Admit(*Vessel, *Command) error { return nil }

// Apply carries out commands at the present tick's edge: all of them in order, or none if it refuses one.
func (w *World) Apply(commands ...Command) error {
	if len(commands) == 0 {
		return nil
	}
	if len(commands) == 1 && commands[0].Name == Correct {
		return w.replayCorrection(commands[0].Value.Text)
	}
	type order struct {
		vessel *Vessel
		signal *Signal
		value  signal.Value
	}
	orders := make([]order, len(commands))
	for i, c := range commands {
		o := &orders[i]
		var err error
		if o.vessel, err = w.Vessel(c.Vessel); err != nil {
			return err
		}
		if o.signal, err = w.Resolve(c.Name); err != nil {
			return err
		}
		if o.value, err = o.signal.Accept(c.Value); err != nil {
			return err
		}
		if o.signal.owner != nil {
			o.vessel = w.carrier(o.signal.owner)
		}
		if err := w.admit(o.vessel, o.signal, o.value, c); err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	if w.Witness != nil {
		w.Witness.Applied(w.Tick, commands)
	}
	for _, o := range orders {
		if o.signal.Kind != signal.Event || o.value.True() {
			o.signal.set(o.vessel, o.value)
			o.vessel.Calm = false
			w.settleVessel(o.vessel)
		}
	}
	return nil
}

func (w *World) admit(v *Vessel, s *Signal, value signal.Value, c Command) error {
	if s.check != nil && (s.Kind != signal.Event || value.True()) {
		if err := s.check(v, value); err != nil {
			return err
		}
	}
	return w.Arbiter.Admit(v, &c)
}

// needsControl refuses a command to a vessel that could not hear it.
func needsControl(v *Vessel, _ signal.Value) error {
	switch {
	case v.Controllable():
		return nil
	case v.Destroyed():
		return fmt.Errorf("%s is destroyed", v.Name)
	case v.HasCommander():
		return fmt.Errorf("%s has no power for its command module", v.Name)
	}
	return fmt.Errorf("%s has no command module; add a pod or a probe core", v.Name)
}

// engage gives the vessel to an autopilot, or to people if name is empty or "none".
func (v *Vessel) engage(name string, settings *cfg.Node) error {
	if name == "" || name == noPilot {
		v.takeOver()
		return nil
	}
	p, err := pilot.New(name)
	if err != nil {
		return err
	}
	if err := checkPilot(v, signal.Str(name)); err != nil {
		return err
	}
	v.captureTargets()
	v.releaseHold()
	if settings != nil {
		if unknown := cfg.UnknownKeys(settings, p); len(unknown) > 0 {
			return cfg.Errorf(unknown[0].Pos, "%s", unknown[0].Msg)
		}
		if err := cfg.Unmarshal(settings, p); err != nil {
			return err
		}
		if c, ok := p.(pilot.Choosy); ok {
			if err := c.Suits(v.Body); err != nil {
				return cfg.Errorf(settings.Pos, "%v", err)
			}
		}
	}
	v.pilot, v.PilotName, v.Controls.Turn, v.Controls.Shift = p, name, geom.Vec{}, geom.Vec{}
	return nil
}

func (v *Vessel) captureTargets() {
	heading, _, _ := v.euler()
	v.Targets = pilot.Targets{Heading: heading / geom.Degree, Altitude: v.Altitude, Speed: v.indicated()}
	if v.car != nil {
		v.Targets.Speed = math.Abs(v.car.Speed)
	}
}

// takeOver dismisses the autopilot. The stick centres and the throttle stays where it is.
func (v *Vessel) takeOver() {
	if v.pilot != nil {
		if v.Aircraft { // as a real autopilot does, it leaves the aircraft in trim
			v.Controls.Trim = geom.Clamp(v.Controls.Trim+v.Controls.Turn.Y, -1, 1)
		}
		v.pilot, v.PilotName, v.Phase, v.Controls.Turn = nil, "", "", geom.Vec{}
		v.logf("Autopilot off")
	}
}

// switched fires the actions of the groups that have just changed.
func (v *Vessel) switched(changed control.Groups) {
	if changed == 0 || !v.Controllable() {
		return
	}
	v.Flight.Input.Groups = v.Controls.Groups
	v.FireGroup(changed)
	if changed.Has(control.Gear) {
		v.Reference.SendEvent(part.GearEvent)
	}
}
