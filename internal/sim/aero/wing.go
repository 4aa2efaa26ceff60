package aero

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The areas that one unit of the game's deflectionLiftCoeff stands for, in m².
const (
	LiftArea = 36
	DragArea = 15
)

const polarCells = 128

// cell is a polar's coefficients at one angle, and how much they rise by the next.
type cell struct{ lift, drag, liftRise, dragRise float64 }

// band is a range of Mach numbers over which both of a polar's Mach factors are straight lines.
type band struct{ from, to, lift, liftSlope, drag, dragSlope float64 }

// Polar is a wing's lift and drag, by the sine of its angle of attack and by Mach number.
type Polar struct {
	cells [polarCells + 1]cell
	bands []band  // by rising Mach number, covering them all
	Slope float64 // of lift at small angles, per radian
	Stall float64 // the sine at which lift peaks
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
	peak := 0.0
	for i := range p.cells {
		sine, next := float64(i)/polarCells, float64(i+1)/polarCells
		l, d := lift.At(sine), max(0, drag.At(sine))
		if p.cells[i] = (cell{l, d, lift.At(next) - l, max(0, drag.At(next)) - d}); l > peak {
			peak, p.Stall = l, sine
		}
	}
	p.Slope = max(0, p.cells[4].lift*polarCells/4)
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

	band *band // the last one used, which nearly always serves again
}

func (w *Wing) tune(mach float64) *band {
	if mach < w.band.from || mach >= w.band.to {
		w.search(mach)
	}
	return w.band
}

func (w *Wing) search(mach float64) {
	for i := range w.bands {
		if w.band = &w.bands[i]; mach < w.band.to {
			return
		}
	}
}

// Steepness is how fast the wing's lift grows with its angle, as an area per radian.
func (w *Wing) Steepness(mach float64) float64 {
	b := w.tune(mach)
	return w.Lift * w.Slope * (b.lift + b.liftSlope*(mach-b.from))
}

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
	w.search(0)
	ws.List = append(ws.List, w)
	ws.spread.add(w.Steepness(0), w.At)
	return len(ws.List) - 1
}

// Load adds the wings' lift and drag to f.
func (ws *Wings) Load(f *Flow) {
	// Summing about the origin, in plain numbers, keeps the loop in registers.
	spin, base := f.Spin, f.Velocity.Sub(f.Spin.Cross(f.Center))
	var force, torque geom.Vec
	for i := range ws.List {
		w := &ws.List[i]
		vx := base.X + spin.Y*w.At.Z - spin.Z*w.At.Y
		vy := base.Y + spin.Z*w.At.X - spin.X*w.At.Z
		vz := base.Z + spin.X*w.At.Y - spin.Y*w.At.X
		speed2 := vx*vx + vy*vy + vz*vz + 1e-30
		speed := math.Sqrt(speed2)
		sine := (vx*w.Normal.X + vy*w.Normal.Y + vz*w.Normal.Z) / speed
		x, sign := sine*polarCells, -1.0 // moving towards its normal, it is pushed back
		if x < 0 {
			x, sign = -x, 1
		}
		k := int(x)
		c, t, b := &w.cells[min(uint(k), polarCells)], x-float64(k), w.tune(f.Mach)
		lift := w.Lift * (b.lift + b.liftSlope*(f.Mach-b.from)) * (sign*(c.lift+c.liftRise*t) + w.Camber)
		drag := w.Drag * (b.drag + b.dragSlope*(f.Mach-b.from)) * (c.drag + c.dragRise*t + w.Spoil)
		along, across := (drag+lift*sine*w.Square)*speed, lift*speed2
		px, py, pz := w.Normal.X*across-vx*along, w.Normal.Y*across-vy*along, w.Normal.Z*across-vz*along
		force = geom.V(force.X+px, force.Y+py, force.Z+pz)
		torque = geom.V(torque.X+w.At.Y*pz-w.At.Z*py, torque.Y+w.At.Z*px-w.At.X*pz, torque.Z+w.At.X*py-w.At.Y*px)
	}
	f.Force, f.Torque = f.Force.Along(force, f.Density/2), f.Torque.Along(torque.Sub(f.Center.Cross(force)), f.Density/2)

	// Which axis a wing damps depends on its normal; counting all keeps the step on the safe side.
	s := ws.spread.about(f.Center)
	f.Area += ws.spread.area
	f.Leverage = f.Leverage.Add(geom.V(s.Y+s.Z, s.X+s.Z, s.X+s.Y))
}
