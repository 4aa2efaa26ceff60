package rail

import (
	"errors"
	"fmt"
	"math"
)

// Lists are a vehicle's state as plain numbers, less its place, speed and links, for another copy of
// the world to take on. Handles change by command or latch; Levels drift, and 0.01 of one is negligible.
type Lists struct{ Handles, Levels []float64 }

// exchange copies each number one way or the other, so that one list of fields serves both.
type exchange struct {
	Lists
	taking bool
	bad    bool
}

// pass moves one number of a list, which counts in units of a size.
func (x *exchange) pass(list *[]float64, at *float64, unit, least, most float64) {
	if !x.taking {
		*list = append(*list, *at/unit)
		return
	}
	if len(*list) == 0 || !((*list)[0]*unit >= least && (*list)[0]*unit <= most) {
		x.bad = true
		return
	}
	if given := (*list)[0]; given != *at/unit { // or rounding would stir what is the same
		*at = given * unit
	}
	*list = (*list)[1:]
}

func (x *exchange) flags(list ...*bool) {
	bits := 0
	for i, b := range list {
		if *b {
			bits |= 1 << i
		}
	}
	x.whole(&bits, 0, 1<<len(list)-1)
	for i, b := range list {
		*b = bits&(1<<i) != 0
	}
}

func (x *exchange) whole(at *int, least, most int) {
	f := float64(*at)
	x.pass(&x.Handles, &f, 1, float64(least), float64(most))
	*at = int(math.Round(f))
}

func (x *exchange) share(at *float64)                       { x.pass(&x.Handles, at, 1, 0, 1) }
func (x *exchange) level(at *float64, unit, lo, hi float64) { x.pass(&x.Levels, at, unit, lo, hi) }

func (x *exchange) state(s *State, cab bool) {
	a := &s.Air
	x.flags(&s.HandBrake, &s.Front.Venting, &s.Rear.Venting, &a.Applied)
	x.whole((*int)(&a.Mode), 0, len(ModeNames)-1)
	for _, p := range [...]*float64{&a.Pipe, &a.Recent, &a.Control, &a.Auxiliary} {
		x.level(p, bar, -10*bar, 100*bar)
	}
	for _, p := range [...]*float64{&a.Cylinder, &a.Chamber, &a.Main} {
		x.level(p, bar, 0, 100*bar)
	}
	x.level(&a.Dumping, 1, 0, dumpTime+1)
	for _, e := range [...]*End{&s.Front, &s.Rear} {
		x.level(&e.Flow, 0.1, -1000, 1000)
		x.level(&e.Slack, 0.1, 0, 1)
	}
	if !cab {
		return
	}
	c, d := &s.Cab, &s.Drive
	x.whole(&c.Controller, 0, 250)
	x.whole(&c.Shunt, 0, 100)
	x.whole(&c.Reverser, -1, 1)
	x.whole(&c.RadioChannel, 0, 15)
	x.whole(&d.Notch, 0, 250)
	x.share(&c.TrainBrake)
	x.share(&c.LocalBrake)
	x.share(&c.RadioVolume)
	x.flags(&c.PantographFront, &c.PantographRear, &c.LineBreaker, &c.Converter, &c.Compressor, &c.Sander, &c.HighCurrent, &c.MotorsOff,
		&c.Battery, &c.BailOff, &c.AntiSlip, &c.Heating, &c.HornLow, &c.HornHigh, &c.Alerter)
	x.flags(&a.Locked, &a.Pumping, &d.Breaker, &d.Converter, &d.Compressor, &d.Contactors, &d.Overload, &d.Sanding)
	x.level(&a.Pilot, bar, -10*bar, 100*bar)
	x.level(&a.Local, bar, 0, 100*bar)
	x.level(&d.PantographAir, bar, 0, 100*bar)
	x.level(&d.Front, 1, 0, 1)
	x.level(&d.Rear, 1, 0, 1)
	x.level(&d.Current, 100, 0, 1e7)
	x.level(&d.Line, 100, 0, 1e8)
	x.level(&d.Slip, 1, -1000, 1000)
	x.level(&d.Unheeded, 10, 0, 1e6)
	x.level(&s.Distance, 1000, 0, 1e15)
}

// Give fills in lists, and reuses their room.
func (c *Car) Give(l *Lists) {
	x := exchange{Lists: Lists{l.Handles[:0], l.Levels[:0]}}
	x.state(&c.State, c.HasCab())
	*l = x.Lists
}

// Impose gives a car another's place, speed and lists, or changes nothing and says why.
func (r *Railway) Impose(c *Car, at Place, speed float64, l Lists) error {
	if err := r.CheckPlace(at); err != nil {
		return err
	}
	if !(math.Abs(speed) <= 1000) {
		return fmt.Errorf("%g m/s is no speed for a train", speed)
	}
	s, x := c.State, exchange{Lists: l, taking: true}
	if x.state(&s, c.HasCab()); x.bad || len(x.Handles)+len(x.Levels) > 0 {
		return errors.New("its handles or pressures are out of range, or it is another kind of vehicle")
	}
	if s.Place, s.Speed = at, speed; s == c.State {
		return nil
	}
	if r.Changes++; at != c.Place {
		r.Rearrange()
	}
	c.State = s
	r.Wake(c)
	return nil
}
