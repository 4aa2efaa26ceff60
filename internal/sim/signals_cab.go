package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/rail"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// touchCab follows a change to a rail vehicle's controls.
func (v *Vessel) touchCab() {
	v.world.railway.Wake(v.car)
	v.showCab()
}

// showCab has the throttle and brakes that every vessel has show the controller and the train
// brake, so that a gauge that knows no trains can drive one.
func (v *Vessel) showCab() {
	c := v.car
	if c.Motors != nil {
		v.Controls.Throttle = float64(min(c.Cab.Controller, c.Motors.Notches)) / float64(c.Motors.Notches)
	}
	if v.Controls.Groups &^= control.Brakes; c.Braking() {
		v.Controls.Groups |= control.Brakes
	}
}

// throttleCab is the other way: control.throttle has been set.
func (v *Vessel) throttleCab() {
	if c := v.car; c != nil && c.Motors != nil {
		c.Cab.Controller = int(math.Round(v.Controls.Throttle * float64(c.Motors.Notches)))
		if c.Cab.Reverser == 0 && c.Cab.Controller > 0 && c.Cab.TrainBrake != rail.CutOff {
			c.Cab.Reverser = 1
		}
		v.resetOverload() // such a gauge has no button for it
		v.world.railway.Wake(c)
	}
}

// resetOverload resets the relay of every locomotive on the cable, if the controller is at 0.
func (v *Vessel) resetOverload() {
	v.world.railway.Cabled(v.car, func(c *rail.Car) { c.Drive.Overload = c.Drive.Overload && v.car.Cab.Controller > 0 })
}

// brakeCab follows control.brakes: a full service, or on a wagon its hand brake.
func (v *Vessel) brakeCab(on bool) {
	switch c := v.car; {
	case c == nil || on == c.Braking():
		return
	case c.Valve == nil:
		c.HandBrake = on
	case on:
		c.Cab.TrainBrake = rail.FullService
	default:
		c.Cab.TrainBrake = rail.Running
	}
	v.takeOver()
	v.world.railway.Wake(v.car)
}

// driving makes a control take the train from its autopilot.
func (s *Signal) driving() *Signal {
	set := s.set
	return s.settable(func(v *Vessel, value signal.Value) {
		v.takeOver()
		set(v, value)
	})
}

func handle(name, help string, at func(*rail.Car) *float64) *Signal {
	return reading(name, "", help, func(c *rail.Car) float64 { return *at(c) }).within(0, 1).
		working(func(c *rail.Car, value signal.Value) { *at(c) = value.Num })
}

// notched is a control that goes to the nearest whole number.
func notched(name, help string, least, most float64, at func(*rail.Car) *int) *Signal {
	return reading(name, "", help, func(c *rail.Car) float64 { return float64(*at(c)) }).within(least, most).
		working(func(c *rail.Car, value signal.Value) { *at(c) = int(math.Round(value.Num)) })
}

func upTo(notches func(*rail.Traction) int) func(*Vessel, signal.Value) error {
	return func(v *Vessel, value signal.Value) error {
		if most := notches(v.car.Motors); int(math.Round(value.Num)) > most {
			return fmt.Errorf("it has notches 0 to %d on %s, not %v", most, v.ID, value)
		}
		return nil
	}
}

func cabSignals() []*Signal {
	reset := event("cab.resetOverload", "of every locomotive on the cable; the controller must be at 0", func(v *Vessel) {
		v.resetOverload()
		v.touchCab()
	})
	acknowledge := event("cab.acknowledge", "answers the alerter", func(v *Vessel) {
		v.car.Drive.Unheeded = 0
		v.touchCab()
	})
	return slices.Concat(
		motors.only(
			notched("cab.controller", "the master controller's notch, up to train.notches", 0, 250, func(c *rail.Car) *int { return &c.Cab.Controller }).
				guarded(upTo(func(t *rail.Traction) int { return t.Notches })).driving(),
			notched("cab.shunt", "field weakening, up to train.shuntNotches", 0, 100, func(c *rail.Car) *int { return &c.Cab.Shunt }).
				guarded(upTo(func(t *rail.Traction) int { return t.ShuntNotches })).driving(),
			notched("cab.reverser", "1 is forward", -1, 1, func(c *rail.Car) *int { return &c.Cab.Reverser }).driving(),
			toggle("cab.battery", "", func(c *rail.Car) *bool { return &c.Cab.Battery }),
			toggle("cab.pantographFront", "", func(c *rail.Car) *bool { return &c.Cab.PantographFront }),
			toggle("cab.pantographRear", "", func(c *rail.Car) *bool { return &c.Cab.PantographRear }),
			toggle("cab.lineBreaker", "it closes when there is voltage", func(c *rail.Car) *bool { return &c.Cab.LineBreaker }),
			toggle("cab.converter", "", func(c *rail.Car) *bool { return &c.Cab.Converter }),
			toggle("cab.sander", "", func(c *rail.Car) *bool { return &c.Cab.Sander }),
			toggle("cab.motorsOff", "holds the line contactors open", func(c *rail.Car) *bool { return &c.Cab.MotorsOff }),
			toggle("cab.highCurrent", "raises the overload relay's setting", func(c *rail.Car) *bool { return &c.Cab.HighCurrent }),
			toggle("cab.heating", "", func(c *rail.Car) *bool { return &c.Cab.Heating }),
			toggle("cab.alerter", "turns the vigilance device on", func(c *rail.Car) *bool { return &c.Cab.Alerter }),
			reset, acknowledge,
		),
		brakeValve.only(
			handle("cab.trainBrake", "0 cut off, 0.125 filling, 0.25 running, 0.375 to 0.875 service, 1 emergency", func(c *rail.Car) *float64 { return &c.Cab.TrainBrake }).driving(),
			handle("cab.localBrake", "the locomotive's own", func(c *rail.Car) *float64 { return &c.Cab.LocalBrake }).driving(),
			toggle("cab.bailOff", "lets the train brake off this vehicle alone", func(c *rail.Car) *bool { return &c.Cab.BailOff }),
			toggle("cab.antiSlip", "a light application of its own brake", func(c *rail.Car) *bool { return &c.Cab.AntiSlip }),
			toggle("cab.compressor", "", func(c *rail.Car) *bool { return &c.Cab.Compressor }),
		),
		cabin.only(
			toggle("cab.hornLow", "", func(c *rail.Car) *bool { return &c.Cab.HornLow }),
			toggle("cab.hornHigh", "", func(c *rail.Car) *bool { return &c.Cab.HornHigh }),
			notched("cab.radioChannel", "", 0, 15, func(c *rail.Car) *int { return &c.Cab.RadioChannel }),
			handle("cab.radioVolume", "", func(c *rail.Car) *float64 { return &c.Cab.RadioVolume }),
		),
	)
}

// couplerSignals are what someone on the ground can do at one end of a vehicle.
func couplerSignals(end int) []*Signal {
	prefix := "coupler." + rail.EndNames[end] + "."
	// linking makes a control that leaves the end with the links that want gives.
	linking := func(s *Signal, want func(v *Vessel, on bool) rail.Links) *Signal {
		return s.settable(func(v *Vessel, value signal.Value) {
			// An earlier command of the batch may have changed what is allowed.
			if r, links := v.world.railway, want(v, value.True()); r.CanLink(v.car, end, links) == nil {
				r.Link(v.car, end, links)
				r.tell(v.world)
			}
		}).guarded(func(v *Vessel, value signal.Value) error {
			return v.world.railway.CanLink(v.car, end, want(v, value.True()))
		})
	}
	list := []*Signal{
		text(prefix+"vehicle", "the id of the vehicle at that end, if it is linked or near", func(v *Vessel) string {
			if other, _, _ := v.world.railway.Gap(v.car, end); other != nil {
				return other.ID
			}
			return ""
		}),
		number(prefix+"gap", "m", "to its buffers, or to a buffer stop; negative while they are pressed", func(v *Vessel) float64 {
			_, _, gap := v.world.railway.Gap(v.car, end)
			return gap
		}),
		reading(prefix+"force", "N", "a pull is positive", func(c *rail.Car) float64 { return c.End(end).Force }),
		toggle(prefix+"venting", "its brake hose is loose with the cock open", func(c *rail.Car) *bool { return &c.End(end).Venting }).
			guarded(func(v *Vessel, value signal.Value) error {
				if value.True() && v.car.End(end).Links&rail.Hose != 0 {
					return errors.New("that hose is connected")
				}
				return nil
			}),
		linking(event(prefix+"couple", "makes every link that both vehicles have", nil), func(v *Vessel, _ bool) rail.Links { return v.world.railway.Offered(v.car, end) }),
		linking(event(prefix+"uncouple", "undoes them all; the buffers must be pressed", nil), func(*Vessel, bool) rail.Links { return 0 }),
	}
	for i, link := range rail.EachLink {
		s := lamp(prefix+rail.LinkNames[i], "it is connected", func(c *rail.Car) bool { return c.End(end).Links&link != 0 })
		list = append(list, linking(s, func(v *Vessel, on bool) rail.Links {
			if on {
				return v.car.End(end).Links | link
			}
			return v.car.End(end).Links &^ link
		}))
	}
	return wheels.only(list...)
}

// switchSignals belong to the world, so any vessel has them.
func (r *railway) switchSignals(junction int) []*Signal {
	prefix := "switch." + r.Switches[junction].ID
	return []*Signal{
		flag(prefix+".diverging", "false is the route that is listed first", func(*Vessel) bool { return r.Diverging[junction] }).
			guarded(func(_ *Vessel, value signal.Value) error { return r.CanThrow(junction, value.True()) }).
			settable(func(_ *Vessel, value signal.Value) { r.Diverging[junction] = value.True() }),
		flag(prefix+".occupied", "a vehicle stands on it, so it cannot be thrown", func(*Vessel) bool { return r.Occupant(junction) != nil }),
	}
}
