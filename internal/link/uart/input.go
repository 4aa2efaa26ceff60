package uart

import (
	"math"

	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

// jitter is how far a lever may wander, as a share of its travel, without taking over from an autopilot.
const jitter = 0.02

var leverCommands = [len(leverNames)]string{
	"mastercontrollerset", "secondcontrollerset", "trainbrakeset", "independentbrakeset", "radiochannelset", "radiovolumeset",
}

// hands is what the desk has done so far. It outlasts a lost port, or replugging would work every switch again.
type hands struct {
	switches uint64
	levers   [len(leverNames)]float64 // where each last acted
	refusals [len(leverNames)]string  // why it was refused, while it still is
	letGo    bool                     // the buttons that it holds have been released for it
}

// workSwitches acts on the pins that have changed.
func (l *Link) workSwitches(d *desk.Driver, switches uint64) {
	h := &l.hands
	changed := switches ^ h.switches
	for _, b := range l.pins.bindings {
		set := switches&(1<<b.pin) != 0
		c, action := b.ifSet, desk.Press
		if !set {
			if c = b.ifClear; b.impulse {
				action = desk.Release
			}
		}
		if c == nil || changed&(1<<b.pin) == 0 && (!h.letGo || !set || !c.Held) {
			continue
		}
		if l.Decoding() {
			l.Message(monitor.In, l.line, "pin %d: %s %s", b.pin, [...]string{"press", "release"}[action], c.Name)
		}
		if err := d.Do(c, action, 0); err != nil {
			l.Fault("refused", c.Name+": "+err.Error())
		}
	}
	h.switches, h.letGo = switches, false
}

// workLevers acts on every frame, so the desk has the last word. Only an autopilot must be pushed aside.
func (l *Link) workLevers(d *desk.Driver, in wire.Input) {
	c, h := &l.config, &l.hands
	for i, value := range [len(leverNames)]float64{
		float64(in.Controller), float64(in.Shunt), c.tuning.trainBrake.fraction(in.TrainBrake), c.tuning.localBrake.fraction(in.LocalBrake),
		float64(in.RadioChannel), float64(in.RadioVolume) / 15,
	} {
		name := leverCommands[i]
		if i == mainLever && c.percent {
			name, value = "mastercontrollersetpercent", min(value/100, 1)
		}
		if !c.levers[i] || d.Piloted() && math.Abs(value-h.levers[i]) <= jitter {
			continue
		}
		h.levers[i] = value
		refusal := ""
		if err := d.Do(desk.Commands[name], desk.Press, value); err != nil {
			if refusal = err.Error(); refusal != h.refusals[i] {
				l.Fault("refused", name+": "+refusal)
			}
		}
		h.refusals[i] = refusal
	}
}
