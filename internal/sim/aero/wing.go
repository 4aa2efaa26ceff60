package aero

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The areas that one unit of the game's deflectionLiftCoeff stands for, in m².
const (
	LiftArea = 36
	DragArea = 15
)

const polarCells = 128

// Polar is a wing's lift and drag, by the sine of its angle of attack and by Mach number.
type Polar struct {
	cells              [polarCells + 2]struct{ lift, drag float64 }
	liftMach, dragMach Table
	Slope              float64 // of lift at small angles, per radian
	Stall              float64 // the sine at which lift peaks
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
	p := &Polar{
		liftMach: sample(&c.LiftMach, Table{{0, 1}, {0.3, 0.5}, {1, 0.125}, {5, 0.0625}, {25, 0.05}}),
		dragMach: sample(&c.DragMach, Table{{0, 0.35}, {0.15, 0.125}, {0.9, 0.275}, {1.1, 0.75}, {1.4, 0.4}, {2, 0.3}, {5, 0.22}}),
	}
	peak := 0.0
	for i := range p.cells {
		sine, cell := float64(i)/polarCells, &p.cells[i]
		if cell.lift, cell.drag = lift.At(sine), max(0, drag.At(sine)); cell.lift > peak {
			peak, p.Stall = cell.lift, sine
		}
	}
	p.Slope = max(0, p.cells[4].lift*polarCells/4)
	return p
}

// sample turns a curve into a table, with several points between keys that differ.
func sample(c *cfg.FloatCurve, otherwise Table) (t Table) {
	const steps, huge = 8, 1e6
	keys := c.Keys()
	for i, k := range keys {
		t = append(t, Table{{k.X, geom.Clamp(k.Y, -huge, huge)}}...)
		for s := 1.0; i+1 < len(keys) && keys[i+1].Y != k.Y && s < steps; s++ {
			x := geom.Lerp(k.X, keys[i+1].X, s/steps)
			t = append(t, Table{{x, geom.Clamp(c.Evaluate(x), -huge, huge)}}...)
		}
	}
	if t == nil {
		return otherwise
	}
	return t
}

// Wing is a flat lifting surface, in the vessel's frame.
type Wing struct {
	*Polar
	At, Normal geom.Vec
	Lift, Drag float64 // the areas that the polar's coefficients apply to, m²
	// Square is 1 if lift is square to the flow, and 0 if it is along the normal.
	Square float64
	// Camber and Spoil add to the coefficients of lift and drag, as a flap does.
	Camber, Spoil float64
}

// Steepness is how fast the wing's lift grows with its angle, as an area per radian.
func (w *Wing) Steepness(mach float64) float64 { return w.Lift * w.Slope * w.liftMach.At(mach) }

// Stalling reports whether the wing is near or past its greatest lift in a flow.
func (w *Wing) Stalling(velocity geom.Vec) bool {
	return math.Abs(velocity.Unit().Dot(w.Normal)) > 0.9*w.Stall
}

// Wings is all of a vessel's lifting surfaces in one flat list.
type Wings struct {
	List   []Wing
	spread spread
}

// Add includes a wing, and returns its index. Its Normal, Camber and Spoil may change later.
func (ws *Wings) Add(w Wing) int {
	ws.List = append(ws.List, w)
	ws.spread.add(w.Steepness(0), w.At)
	return len(ws.List) - 1
}

// Load adds the wings' lift and drag to f.
func (ws *Wings) Load(f *Flow) {
	var force, torque geom.Vec
	half := f.Density / 2
	for i := range ws.List {
		w := &ws.List[i]
		r := w.At.Sub(f.Center)
		v := f.Velocity.Add(f.Spin.Cross(r))
		speed2 := v.Dot(v) + 1e-30
		perSpeed := 1 / math.Sqrt(speed2)
		sine := v.Dot(w.Normal) * perSpeed
		x := math.Abs(sine) * polarCells
		cell := min(uint(int(x)), polarCells)
		lo, hi, t := &w.cells[cell], &w.cells[cell+1], x-float64(int(cell))
		lift := geom.Lerp(lo.lift, hi.lift, t)
		if sine > 0 { // it moves towards its normal, so the air pushes it back
			lift = -lift
		}
		q := half * speed2
		lift = q * w.Lift * w.liftMach.At(f.Mach) * (lift + w.Camber)
		drag := q * w.Drag * w.dragMach.At(f.Mach) * (geom.Lerp(lo.drag, hi.drag, t) + w.Spoil)
		push := w.Normal.Scale(lift).Along(v, -(drag+lift*sine*w.Square)*perSpeed)
		force, torque = force.Add(push), torque.Add(r.Cross(push))
	}
	f.Force, f.Torque = f.Force.Add(force), f.Torque.Add(torque)
	if f.Probing {
		// Which axis a wing damps depends on its normal; counting all keeps the step on the safe side.
		s := ws.spread.about(f.Center)
		f.Area += ws.spread.area
		f.Leverage = f.Leverage.Add(geom.V(s.Y+s.Z, s.X+s.Z, s.X+s.Y))
	}
}

// Load adds the loads of this wing alone.
func (w *Wing) Load(f *Flow) { (&Wings{List: []Wing{*w}}).Load(f) }
