package plot

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// axis maps samples to a share of a panel's width or height.
type axis struct {
	unit     string  // as shown
	scale    float64 // the samples' units in one shown unit
	min, max float64 // in shown units, as are the ticks
	ticks    []tick
}

type tick struct {
	at    float64
	label string
}

// largerUnits take over from a magnitude on, in the samples' unit.
var largerUnits = []struct {
	from, to     string
	scale, start float64
}{
	{"m", "km", 1e3, 1e4},
	{"m/s", "km/s", 1e3, 1e4},
	{"kg", "t", 1e3, 1e4},
	{"N", "kN", 1e3, 1e4},
	{"Pa", "kPa", 1e3, 1e4},
	{"W", "kW", 1e3, 1e4},
	{"s", "h", 3600, 3 * 3600},
}

// newAxis covers lo to hi, and a margin (a share of the span) each side, with about count ticks.
func newAxis(lo, hi float64, unit string, margin float64, count int) axis {
	a := axis{unit: unit, scale: 1}
	size := max(math.Abs(lo), math.Abs(hi))
	for _, u := range largerUnits {
		if unit == u.from && size >= u.start {
			a.unit, a.scale = u.to, u.scale
		}
	}
	if shown := size / a.scale; shown >= 1e7 || shown < 1e-4 && shown > 1e-300 {
		power := 3 * int(math.Floor(math.Log10(shown)/3))
		a.scale *= math.Pow10(power)
		a.unit = strings.TrimSpace(fmt.Sprintf("×1e%d %s", power, a.unit))
	}
	lo, hi, size = lo/a.scale, hi/a.scale, size/a.scale
	pad := (hi - lo) * margin
	switch {
	case size <= 1e-300:
		pad = 1
	case hi-lo < size*1e-9: // constant, but for rounding
		pad = size / 10
	}
	a.min, a.max = lo-pad, hi+pad
	a.ticks = ticks(a.min, a.max, count)
	return a
}

// ticks returns the multiples of 1, 2 or 5 times a power of ten that lie from lo to hi.
func ticks(lo, hi float64, count int) []tick {
	rough := (hi - lo) / float64(count)
	power := int(math.Floor(math.Log10(rough)))
	step := math.Pow10(power)
	switch ratio := rough / step; {
	case ratio > 7:
		step, power = step*10, power+1
	case ratio > 3.2:
		step *= 5
	case ratio > 1.4:
		step *= 2
	}
	var found []tick
	const slack = 1e-9 // steps; keeps a tick that rounding puts just outside
	for i := int64(math.Ceil(lo/step - slack)); float64(i) <= hi/step+slack; i++ {
		at := float64(i) * step
		found = append(found, tick{at, strconv.FormatFloat(at, 'f', max(0, -power), 64)})
	}
	return found
}

// share gives 0 at the axis's start and 1 at its end, for a number in shown units.
func (a *axis) share(shown float64) float64 { return (shown - a.min) / (a.max - a.min) }

// place is share for a sample.
func (a *axis) place(sample float64) float64 { return a.share(sample / a.scale) }

func (a *axis) heading(name string) string {
	if a.unit == "" {
		return name
	}
	return name + " (" + a.unit + ")"
}

// extent returns the least and greatest finite values, or zeros if there is none.
func extent(values []float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if finite(v) {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	if lo > hi {
		return 0, 0
	}
	return lo, hi
}
