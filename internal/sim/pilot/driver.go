package pilot

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// DriverName is the one autopilot that drives trains, and nothing else.
const DriverName = "driver"

// Driver holds a train at the target speed, the way that the reverser is set. It knows no signals,
// and does not look where it is going.
type Driver struct {
	Speed *float64 `cfg:"speed" range:"0,150"` // sets the target at the start

	Wait    float64 `cfg:"wait"`  // s until it moves the controller again
	Trend   float64 `cfg:"trend"` // m/s², with the couplings' surges smoothed out
	Braking bool    `cfg:"braking"`
}

func newDriver() Pilot { return new(Driver) }

const (
	notchTime     = 0.7  // s between notches
	foresight     = 10   // s: it acts on the speed that it will have by then
	trendTime     = 2    // s
	brakeMargin   = 1.5  // m/s over the target
	currentMargin = 0.85 // of the overload relay's setting
	brakesOff     = 4.8e5
)

// Fly implements Pilot.
func (d *Driver) Fly(s *Sense, _ *control.Controls, dt float64) Outcome {
	car, cab := s.Car, &s.Car.Cab
	if d.Speed != nil {
		s.Targets.Speed, d.Speed = *d.Speed, nil
	}
	if cab.Reverser == 0 {
		cab.Reverser = int(math.Copysign(1, car.Speed))
	}
	way := float64(cab.Reverser)
	d.Trend += (way*car.Accel - d.Trend) * dt / (trendTime + dt)
	short := s.Targets.Speed - way*car.Speed
	soon := short - foresight*d.Trend
	car.Drive.Unheeded, cab.Sander, cab.LocalBrake = 0, car.Drive.Slip != 0, 0

	if d.Braking = s.Targets.Speed == 0 || short < -brakeMargin || d.Braking && soon < 0; d.Braking {
		cab.Controller, cab.Shunt, car.Drive.Overload = 0, 0, false
		if cab.TrainBrake = geom.Clamp(rail.FirstStep-math.Floor(short/2+1)/8, rail.FirstStep, rail.FullService); car.Speed == 0 {
			return Outcome{Phase: "standing"}
		}
		return Outcome{Phase: "braking"}
	}
	cab.TrainBrake = rail.Running
	if d.Wait -= dt; d.Wait <= 0 {
		d.Wait = notchTime
		d.notch(s, soon)
	}
	if !car.Drive.Breaker {
		return Outcome{Phase: "waiting for power"}
	}
	return Outcome{Phase: "running"}
}

// notch moves the controller, or past its last notch the shunt, by one.
func (d *Driver) notch(s *Sense, short float64) {
	car, cab, t := s.Car, &s.Car.Cab, s.Car.Motors
	held := false
	for _, c := range s.Railway.Set(car) {
		held = held || c.Air.Applied && c.Air.Pipe < brakesOff
	}
	switch {
	case car.Drive.Overload || held:
		cab.Controller, cab.Shunt, car.Drive.Overload = 0, 0, false
	case short < -0.3 || car.Drive.Slip != 0:
		if cab.Shunt > 0 {
			cab.Shunt--
		} else {
			cab.Controller = max(0, cab.Controller-1)
		}
	case short > 0.1:
		notch, shunt := cab.Controller+1, 0
		if notch > t.Notches {
			notch, shunt = t.Notches, min(cab.Shunt+1, t.ShuntNotches)
		}
		if t.Steady(notch, shunt, s.Railway.Voltage, float64(cab.Reverser)*car.Speed) < currentMargin*t.Trip {
			cab.Controller, cab.Shunt = notch, shunt
		}
	}
}
