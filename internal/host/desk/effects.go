package desk

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Action is what is done to a button.
type Action uint8

// The actions.
const (
	Press Action = iota
	Release
	Repeat
)

// effect is what a command does on one kind of vehicle.
type effect func(d *Driver, action Action, value float64) error

// pressed makes an effect that acts once for each press.
func pressed(do func(*Driver) error) effect {
	return func(d *Driver, action Action, _ float64) error {
		if action != Press {
			return nil
		}
		return do(d)
	}
}

// moved makes an effect that acts on each press and repeat.
func moved(do func(d *Driver, value float64) error) effect {
	return func(d *Driver, action Action, value float64) error {
		if action == Release {
			return nil
		}
		return do(d, value)
	}
}

func to(name string, value signal.Value) effect {
	p := watch(name)
	return pressed(func(d *Driver) error { return d.put(p, value) })
}

func turn(name string, on bool) effect { return to(name, signal.Flag(on)) }

func flip(name string) effect {
	p := watch(name)
	return pressed(func(d *Driver) error { return d.put(p, signal.Flag(!d.on(p))) })
}

func while(name string) effect {
	p := watch(name)
	return func(d *Driver, action Action, _ float64) error { return d.put(p, signal.Flag(action != Release)) }
}

func fire(name string) effect {
	return pressed(func(d *Driver) error { return d.Set(name, signal.Flag(true)) })
}

func both(a, b effect) effect {
	return func(d *Driver, action Action, value float64) error {
		if err := a(d, action, value); err != nil {
			return err
		}
		return b(d, action, value)
	}
}

// next moves a control that takes words along their list.
func next(name string, by int) effect {
	p := watch(name)
	return pressed(func(d *Driver) error {
		words := d.infos[p].Choices
		at := slices.Index(words, d.frame.Values[p].Text) + by
		return d.put(p, signal.Str(words[min(max(at, 0), len(words)-1)]))
	})
}

// lever is a control in the units of a desk's handle.
type lever struct {
	get func(*Driver) float64
	put func(*Driver, float64) error
}

func (l lever) set() effect { return moved(l.put) }

func (l lever) to(position float64) effect {
	return pressed(func(d *Driver) error { return l.put(d, position) })
}

func (l lever) by(step float64) effect {
	return moved(func(d *Driver, _ float64) error { return l.put(d, l.get(d)+step) })
}

// smooth is a lever with so many of the desk's units to one of the signal's.
func smooth(name string, units float64) lever {
	p := watch(name)
	return lever{
		func(d *Driver) float64 { return d.num(p) * units },
		func(d *Driver, v float64) error { return d.put(p, signal.Num(v/units)) },
	}
}

// notched is a lever that stops at whole numbers, up to the one that the vehicle gives.
func notched(name string, last point) lever {
	l := smooth(name, 1)
	return lever{l.get, func(d *Driver, v float64) error { return l.put(d, max(0, min(math.Floor(v), d.num(last)))) }}
}

// wheelBrake is one of the handles that work the brakes of a vessel that flies. They are on while any
// is at or past its threshold.
func wheelBrake(bit uint8, threshold float64) lever {
	return lever{
		func(*Driver) float64 { return threshold }, // so a step on applies them, and a step off releases them
		func(d *Driver, v float64) error {
			d.braking = withBit(d.braking, bit, v >= threshold)
			return d.put(brakes, signal.Flag(d.braking != 0))
		},
	}
}

var lights = watch("control.lights")

// headlight is one of the switches that work the lights. They are on while any is.
func headlight(bit uint8, on func(was bool) bool) effect {
	return pressed(func(d *Driver) error {
		if !d.on(lights) {
			d.headlights = 0
		}
		d.headlights = withBit(d.headlights, bit, on(d.headlights&bit != 0))
		return d.put(lights, signal.Flag(d.headlights != 0))
	})
}

func withBit(bits, bit uint8, on bool) uint8 {
	if on {
		return bits | bit
	}
	return bits &^ bit
}
