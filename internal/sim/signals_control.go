package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// noPilot is the value of control.pilot while people fly.
const noPilot = "none"

// lever is a control that takes the vessel from the autopilot. sign flips it against the core's axis.
func lever(name, help string, sign float64, at func(*control.Controls) *float64) *Signal {
	s := number(name, "", help, func(v *Vessel) float64 { return sign * *at(&v.Controls) })
	return s.within(-1, 1).settable(func(v *Vessel, value signal.Value) {
		v.takeOver()
		*at(&v.Controls) = sign * value.Num
	})
}

func group(name, help string, g control.Groups) *Signal {
	s := flag(name, help, func(v *Vessel) bool { return v.Controls.Groups.Has(g) })
	return s.settable(func(v *Vessel, value signal.Value) {
		switch g {
		case control.SAS:
			if v.takeOver(); value.True() {
				v.releaseHold()
			}
		case control.Brakes:
			v.brakeCab(value.True())
		default:
		}
		if value.True() != v.Controls.Groups.Has(g) {
			v.Controls.Groups ^= g
			v.switched(g)
		}
	})
}

func holdNamed(name string) control.Hold { return control.Hold(slices.Index(control.HoldNames, name)) }

func controlSignals() []*Signal {
	list := []*Signal{
		number("control.throttle", "", "on a locomotive, its controller", func(v *Vessel) float64 { return v.Controls.Throttle }).
			within(0, 1).settable(func(v *Vessel, value signal.Value) {
			v.takeOver()
			v.Controls.Throttle = value.Num
			v.throttleCab()
		}),
		lever("control.pitch", "nose up is positive", 1, func(c *control.Controls) *float64 { return &c.Turn.Y }),
		lever("control.roll", "right wing down is positive", 1, func(c *control.Controls) *float64 { return &c.Turn.X }),
		lever("control.yaw", "nose right is positive", 1, func(c *control.Controls) *float64 { return &c.Turn.Z }),
		lever("control.forward", "translation by RCS", 1, func(c *control.Controls) *float64 { return &c.Shift.X }),
		lever("control.right", "translation by RCS", 1, func(c *control.Controls) *float64 { return &c.Shift.Y }),
		lever("control.up", "translation by RCS", -1, func(c *control.Controls) *float64 { return &c.Shift.Z }),
		group("control.sas", "holds the attitude, on a vessel with a ModuleSAS", control.SAS),
		text("control.sasMode", "what SAS points at", func(v *Vessel) string { return v.Controls.Hold.String() }).
			oneOf(control.HoldNames...).guarded(checkHold).
			settable(func(v *Vessel, value signal.Value) {
				v.takeOver()
				v.Controls.Hold = holdNamed(value.Text)
			}),
		number("control.trim", "", "added to pitch by control surfaces", func(v *Vessel) float64 { return v.Controls.Trim }).
			within(-1, 1).settable(func(v *Vessel, value signal.Value) { v.Controls.Trim = value.Num }),
		number("control.flaps", "", "", func(v *Vessel) float64 { return v.Controls.Flaps }).
			within(0, 1).settable(func(v *Vessel, value signal.Value) { v.Controls.Flaps = value.Num }),
		group("control.rcs", "", control.RCS),
		group("control.gear", "true is down", control.Gear),
		group("control.brakes", "", control.Brakes),
		group("control.lights", "", control.Light),
		group("control.abort", "", control.Abort),
		event("control.stage", "fires the next stage", (*Vessel).stage).guarded(checkStage),
		flag("control.stageLock", "refuses control.stage", func(v *Vessel) bool { return v.StageLock }).
			settable(func(v *Vessel, value signal.Value) { v.StageLock = value.True() }),
		text("control.pilot", "the autopilot that has the controls", func(v *Vessel) string { return cmp.Or(v.PilotName, noPilot) }).
			oneOf(append(pilot.Names(), noPilot)...).guarded(checkPilot).
			settable(func(v *Vessel, value signal.Value) {
				if value.Text != v.PilotName {
					_ = v.engage(value.Text, nil) // checkPilot has passed
				}
			}),
		text("pilot.phase", "what the autopilot is doing, or how it ended", func(v *Vessel) string { return v.Phase }),
		number("sim.warp", "", "simulated seconds per real second", func(v *Vessel) float64 { return v.world.Warp }).
			within(1, MaxWarp).settable(func(v *Vessel, value signal.Value) {
			v.world.Warp, v.world.WarpEnd, v.world.WarpAfter = value.Num, 0, 0
		}),
		number("sim.warpTo", "s", "warps until this time, then goes on as before; 0 for no such warp", func(v *Vessel) float64 { return float64(v.world.WarpEnd) / v.world.Rate }).
			within(0, latestNode).settable(func(v *Vessel, value signal.Value) { v.world.warpTo(value.Num) }),
		flag("sim.paused", "stops the clock of a served world", func(v *Vessel) bool { return v.world.Paused }).
			settable(func(v *Vessel, value signal.Value) { v.world.Paused = value.True() }),
	}
	for i := range control.Customs {
		list = append(list, group(fmt.Sprintf("control.custom%02d", i+1), "an action group; each change fires it", control.Custom01<<i))
	}
	return list
}

func checkStage(v *Vessel, value signal.Value) error {
	if v.StageLock {
		return errors.New("staging is locked; clear control.stageLock")
	}
	return needsControl(v, value)
}

func checkHold(v *Vessel, value signal.Value) error {
	if need := holdNamed(value.Text).Level(); need > max(0, v.SASLevel) {
		return fmt.Errorf("%s needs a ModuleSAS with SASServiceLevel %d, which %s lacks", value.Text, need, v.Name)
	}
	return nil
}

func checkPilot(v *Vessel, value signal.Value) error {
	if value.Text == noPilot {
		return nil
	}
	return cmp.Or(v.suits(value.Text), needsControl(v, value))
}

// suits keeps the driver to locomotives, and the other autopilots off the railway.
func (v *Vessel) suits(name string) error {
	switch drives := name == pilot.DriverName; {
	case drives && (v.car == nil || v.car.Motors == nil || v.car.Valve == nil):
		return fmt.Errorf("the autopilot %q needs a locomotive, which %s is not", name, v.Name)
	case !drives && v.car != nil:
		return fmt.Errorf("the autopilot %q cannot drive a train; use %q", name, pilot.DriverName)
	}
	return nil
}
