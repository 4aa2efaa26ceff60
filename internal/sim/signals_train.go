package sim

import (
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/rail"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// fitting is something that only some vessels have.
type fitting struct {
	name string
	has  func(*rail.Car) bool
}

var (
	wheels      = fitting{"rail wheels", func(*rail.Car) bool { return true }}
	distributor = fitting{"air brake", func(c *rail.Car) bool { return c.Brake != nil }}
	brakeValve  = fitting{"driver's brake valve", func(c *rail.Car) bool { return c.Valve != nil }}
	motors      = fitting{"traction motors", func(c *rail.Car) bool { return c.Motors != nil }}
	cabin       = fitting{"driving cab", (*rail.Car).HasCab}
)

// only makes signals read None, and refuse commands, on a vessel that lacks the fitting.
func (f fitting) only(list ...*Signal) []*Signal {
	for _, s := range list {
		get, check := s.get, s.check
		s.fits = func(v *Vessel) bool { return v.car != nil && f.has(v.car) }
		if get != nil {
			s.get = func(v *Vessel) signal.Value {
				if !s.fits(v) {
					return signal.Value{}
				}
				return get(v)
			}
		}
		s.check = func(v *Vessel, value signal.Value) error {
			switch {
			case !s.fits(v):
				return fmt.Errorf("%s has no %s", v.ID, f.name)
			case check != nil:
				return check(v, value)
			}
			return nil
		}
	}
	return list
}

func reading(name, unit, help string, get func(*rail.Car) float64) *Signal {
	return number(name, unit, help, func(v *Vessel) float64 { return get(v.car) })
}

func lamp(name, help string, get func(*rail.Car) bool) *Signal {
	return flag(name, help, func(v *Vessel) bool { return get(v.car) })
}

// working makes a signal a control of a rail vehicle.
func (s *Signal) working(set func(*rail.Car, signal.Value)) *Signal {
	return s.settable(func(v *Vessel, value signal.Value) {
		set(v.car, value)
		v.touchCab()
	})
}

func toggle(name, help string, at func(*rail.Car) *bool) *Signal {
	return lamp(name, help, func(c *rail.Car) bool { return *at(c) }).working(func(c *rail.Car, value signal.Value) { *at(c) = value.True() })
}

// overSet sums something over the vehicles that are linked with one.
func overSet(name, unit, help string, each func(*rail.Car) float64) *Signal {
	return number(name, unit, help, func(v *Vessel) (sum float64) {
		for _, c := range v.world.railway.Set(v.car) {
			sum += each(c)
		}
		return sum
	})
}

func trainSignals() []*Signal {
	return slices.Concat(runningSignals(), brakeSignals(), tractionSignals(), cabSignals(), couplerSignals(rail.Front), couplerSignals(rail.Rear))
}

func runningSignals() []*Signal {
	return wheels.only(
		reading("train.speed", "m/s", "forward is positive", func(c *rail.Car) float64 { return c.Speed }),
		reading("train.wheelSpeed", "m/s", "at the rims, as a speedometer has it", func(c *rail.Car) float64 { return c.Speed + c.Drive.Slip }),
		reading("train.acceleration", "m/s²", "of this vehicle", func(c *rail.Car) float64 { return c.Accel }),
		reading("train.distance", "m", "run so far, either way", func(c *rail.Car) float64 { return c.Distance }),
		text("train.track", "that its middle is on", func(v *Vessel) string { return v.world.railway.Tracks[v.car.Track].ID }),
		reading("train.position", "m", "of its middle, from that track's start", func(c *rail.Car) float64 { return c.Offset }),
		number("train.grade", "", "rise over length, going forward", func(v *Vessel) float64 { grade, _ := v.world.railway.Slope(v.car.Place); return grade }),
		overSet("train.vehicles", "", "in its coupled set", func(*rail.Car) float64 { return 1 }),
		overSet("train.length", "m", "of that set", (*rail.Car).Length),
		overSet("train.mass", "kg", "of that set", (*rail.Car).Mass),
		number("train.couplerForce", "N", "the greatest in that set; a pull is positive", func(v *Vessel) (most float64) {
			for _, c := range v.world.railway.Set(v.car) {
				for _, force := range [2]float64{c.Front.Force, c.Rear.Force} {
					if math.Abs(force) > math.Abs(most) {
						most = force
					}
				}
			}
			return most
		}),
		toggle("train.handBrake", "", func(c *rail.Car) *bool { return &c.HandBrake }),
	)
}

func brakeSignals() []*Signal {
	release := event("train.releaseBrake", "pulls the cord that empties this vehicle's cylinder", func(v *Vessel) {
		v.car.Air.Release()
		v.touchCab()
	})
	return slices.Concat(
		wheels.only(
			reading("train.brakePipe", "Pa", "above the open air's, like all of a train's pressures", func(c *rail.Car) float64 { return max(0, c.Air.Pipe) }),
			reading("train.brakeCylinder", "Pa", "", func(c *rail.Car) float64 { return c.Air.Pressing() }),
			reading("train.mainReservoir", "Pa", "on a wagon, its main air pipe", func(c *rail.Car) float64 { return c.Air.Main }),
			lamp("train.emergencyBrake", "the brake pipe is being emptied", (*rail.Car).InEmergency),
			number("train.tailPipe", "Pa", "the brake pipe of the farthest vehicle in its set", func(v *Vessel) float64 {
				set := v.world.railway.Set(v.car)
				if slices.Index(set, v.car) < (len(set)+1)/2 {
					return max(0, set[len(set)-1].Air.Pipe)
				}
				return max(0, set[0].Air.Pipe)
			}),
		),
		distributor.only(
			reading("train.auxiliaryReservoir", "Pa", "", func(c *rail.Car) float64 { return c.Air.Auxiliary }),
			text("cab.brakeMode", "of this vehicle's distributor", func(v *Vessel) string { return rail.ModeNames[v.car.Air.Mode] }).oneOf(rail.ModeNames...).
				working(func(c *rail.Car, value signal.Value) {
					c.Air.Mode = rail.Mode(slices.Index(rail.ModeNames, value.Text))
				}),
			release,
		),
		brakeValve.only(lamp("train.compressor", "it is running", func(c *rail.Car) bool { return c.Air.Pumping })),
	)
}

// batteryVoltage and chargingVoltage are those of a locomotive's controls.
const batteryVoltage, chargingVoltage = 96, 110

func tractionSignals() []*Signal {
	return motors.only(
		reading("train.current", "A", "from the line", func(c *rail.Car) float64 { return c.Drive.Line }),
		reading("train.current1", "A", "in the first string of motors", func(c *rail.Car) float64 { return c.Drive.Current }),
		reading("train.current2", "A", "in the second; 0 while all are in series", func(c *rail.Car) float64 {
			if c.Drive.Notch > c.Motors.SeriesNotches {
				return c.Drive.Current
			}
			return 0
		}),
		reading("train.voltage", "V", "at the pantographs", func(c *rail.Car) float64 { return c.Drive.Voltage }),
		reading("train.lowVoltage", "V", "of the controls", func(c *rail.Car) float64 {
			switch {
			case c.Drive.Converter:
				return chargingVoltage
			case c.Cab.Battery:
				return batteryVoltage
			}
			return 0
		}),
		reading("train.tractiveEffort", "N", "of this locomotive; forward is positive", func(c *rail.Car) float64 { return c.Drive.Effort }),
		reading("train.pantographAir", "Pa", "", func(c *rail.Car) float64 { return c.Drive.PantographAir }),
		reading("train.notches", "", "of its controller", func(c *rail.Car) float64 { return float64(c.Motors.Notches) }),
		reading("train.seriesNotches", "", "the last with all motors in series", func(c *rail.Car) float64 { return float64(c.Motors.SeriesNotches) }),
		reading("train.shuntNotches", "", "of field weakening", func(c *rail.Car) float64 { return float64(c.Motors.ShuntNotches) }),
		lamp("train.lineBreaker", "it is closed", func(c *rail.Car) bool { return c.Drive.Breaker }),
		lamp("train.lineContactors", "they are closed, so the motors have power", func(c *rail.Car) bool { return c.Drive.Contactors }),
		lamp("train.converter", "it is running", func(c *rail.Car) bool { return c.Drive.Converter }),
		lamp("train.onResistors", "current flows in the starting resistors", (*rail.Car).OnResistors),
		lamp("train.motorOverload", "the relay has tripped", func(c *rail.Car) bool { return c.Drive.Overload }),
		lamp("train.wheelSlip", "", func(c *rail.Car) bool { return c.Drive.Slip != 0 }),
		lamp("train.alerterLamp", "", func(c *rail.Car) bool { return c.Drive.AlerterLamp() }),
		lamp("train.alerterBuzzer", "", func(c *rail.Car) bool { return c.Drive.AlerterBuzzer() }),
		flag("train.coupledPower", "another locomotive on the cable has its breaker closed", func(v *Vessel) (live bool) {
			v.world.railway.Cabled(v.car, func(c *rail.Car) { live = live || c != v.car && c.Drive.Breaker })
			return live
		}),
	)
}
