package aero

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const polarCells = 64

// cell is a polar's coefficients as straight lines in the sine, over one stretch of it. A wing that
// moves towards its normal has a positive sine, and is pushed back.
type cell struct{ lift, liftSlope, drag, dragSlope float64 }

// band is a range of Mach numbers over which both of a polar's Mach factors are straight lines.
type band struct{ from, to, lift, liftSlope, drag, dragSlope float64 }

// Polar is a wing's lift and drag, by the sine of its angle of attack and by Mach number.
type Polar struct {
	cells [2*polarCells + 1]cell // for sines from −1 to 1
	bands []band                 // by rising Mach number, covering them all
	Slope float64                // of lift at small angles, per radian
	Stall float64                // the sine at which lift peaks
}

// Curves are a part file's own curves for a wing. Any that it leaves out are the game's.
type Curves struct {
	Lift     cfg.FloatCurve `cfg:"liftCurve"`
	LiftMach cfg.FloatCurve `cfg:"liftMachCurve"`
	Drag     cfg.FloatCurve `cfg:"dragCurve"`
	DragMach cfg.FloatCurve `cfg:"dragMachCurve"`
}

var gamePolar = new(Curves).tabulate()

// Polar tabulates the curves.
func (c *Curves) Polar() *Polar {
	if c.Lift.Len()+c.LiftMach.Len()+c.Drag.Len()+c.DragMach.Len() == 0 {
		return gamePolar
	}
	return c.tabulate()
}

func (c *Curves) tabulate() *Polar {
	lift := sample(&c.Lift, Table{{0, 0}, {0.259, 0.511}, {0.5, 0.903}, {0.707, 0.593}, {1, 0}})
	drag := sample(&c.Drag, Table{{0, 0.01}, {0.342, 0.06}, {0.5, 0.24}, {0.707, 1.7}, {1, 2.4}})
	p := &Polar{bands: bands(
		sample(&c.LiftMach, Table{{0, 1}, {0.3, 0.5}, {1, 0.125}, {5, 0.0625}, {25, 0.05}}),
		sample(&c.DragMach, Table{{0, 0.35}, {0.15, 0.125}, {0.9, 0.275}, {1.1, 0.75}, {1.4, 0.4}, {2, 0.3}, {5, 0.22}}))}
	signed := func(sine float64) float64 { return -math.Copysign(lift.At(math.Abs(sine)), sine) }
	peak := 0.0
	for i := range p.cells {
		sine := float64(i)/polarCells - 1
		next := sine + 1.0/polarCells
		l, d := signed(sine), max(0, drag.At(math.Abs(sine)))
		liftSlope, dragSlope := (signed(next)-l)*polarCells, (max(0, drag.At(math.Abs(next)))-d)*polarCells
		if p.cells[i] = (cell{l - liftSlope*sine, liftSlope, d - dragSlope*sine, dragSlope}); -l > peak {
			peak, p.Stall = -l, sine
		}
	}
	p.Slope = max(0, lift.At(1.0/32)*32)
	return p
}

func bands(lift, drag Table) (list []band) {
	edges := []float64{0}
	for _, point := range slices.Concat(lift, drag) {
		edges = append(edges, geom.Clamp(point.X, 0, 1e6))
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, from := range edges {
		b := band{from: from, to: math.Inf(1), lift: lift.At(from), drag: drag.At(from)}
		if i+1 < len(edges) {
			b.to = edges[i+1]
			width := max(b.to-from, 1e-9)
			b.liftSlope, b.dragSlope = (lift.At(b.to)-b.lift)/width, (drag.At(b.to)-b.drag)/width
		}
		list = append(list, b)
	}
	return list
}

// sample turns a curve into a table, with several points wherever it is not level.
func sample(c *cfg.FloatCurve, otherwise Table) (t Table) {
	const steps, huge = 16, 1e6
	keys := c.Keys()
	for i, k := range keys {
		t = append(t, Table{{k.X, geom.Clamp(k.Y, -huge, huge)}}...)
		for s := 1.0; i+1 < len(keys) && (keys[i+1].Y != k.Y || k.Out != 0 || keys[i+1].In != 0) && s < steps; s++ {
			x := geom.Lerp(k.X, keys[i+1].X, s/steps)
			t = append(t, Table{{x, geom.Clamp(c.Evaluate(x), -huge, huge)}}...)
		}
	}
	if t == nil {
		return otherwise
	}
	return t
}
