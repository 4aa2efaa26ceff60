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

	band band // the last one used, which nearly always serves again, from Mach 0 and times the areas
}

// tune makes sure that the wing's band covers a Mach number.
func (w *Wing) tune(mach float64) {
	if mach < w.band.from || mach >= w.band.to {
		w.search(mach)
	}
}

func (w *Wing) search(mach float64) {
	for _, b := range w.bands {
		w.band = band{b.from, b.to, (b.lift - b.liftSlope*b.from) * w.Lift, b.liftSlope * w.Lift, (b.drag - b.dragSlope*b.from) * w.Drag, b.dragSlope * w.Drag}
		if mach < b.to {
			return
		}
	}
}

// Steepness is how fast the wing's lift grows with its angle, as an area per radian.
func (w *Wing) Steepness(mach float64) float64 {
	w.tune(mach)
	return w.Slope * (w.band.lift + w.band.liftSlope*mach)
}

// Stalling reports whether the wing is near or past its greatest lift in a flow.
func (w *Wing) Stalling(velocity geom.Vec) bool {
	return math.Abs(velocity.Unit().Dot(w.Normal)) > 0.9*w.Stall
}

// Wings is all of a vessel's lifting surfaces in one flat list.
type Wings struct {
	List   []Wing
	spread spread
	sum    struct{ base, force, torque geom.Vec } // scratch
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
	for i := range ws.List {
		ws.List[i].tune(f.Mach)
	}
	// Sums about the origin, and a loop with no call in it, keep the work in registers.
	sum := &ws.sum
	sum.base, sum.force, sum.torque = f.Velocity.Sub(f.Spin.Cross(f.Center)), geom.Vec{}, geom.Vec{}
	for i := range ws.List {
		w := &ws.List[i]
		vx := sum.base.X + f.Spin.Y*w.At.Z - f.Spin.Z*w.At.Y
		vy := sum.base.Y + f.Spin.Z*w.At.X - f.Spin.X*w.At.Z
		vz := sum.base.Z + f.Spin.X*w.At.Y - f.Spin.Y*w.At.X
		speed := math.Sqrt(vx*vx + vy*vy + vz*vz + 1e-30)
		sine := (vx*w.Normal.X + vy*w.Normal.Y + vz*w.Normal.Z) / speed
		x := (sine + 1) * polarCells
		c := &w.cells[min(uint(int(x)), 2*polarCells)]
		across := (w.band.lift + w.band.liftSlope*f.Mach) * (c.lift + c.liftSlope*sine + w.Camber) * speed
		along := (w.band.drag+w.band.dragSlope*f.Mach)*(c.drag+c.dragSlope*sine+w.Spoil)*speed + across*sine*w.Square
		across *= speed
		vx, vy, vz = w.Normal.X*across-vx*along, w.Normal.Y*across-vy*along, w.Normal.Z*across-vz*along
		sum.force.X += vx
		sum.force.Y += vy
		sum.force.Z += vz
		sum.torque.X += w.At.Y*vz - w.At.Z*vy
		sum.torque.Y += w.At.Z*vx - w.At.X*vz
		sum.torque.Z += w.At.X*vy - w.At.Y*vx
	}
	force, torque := sum.force, sum.torque
	f.Force, f.Torque = f.Force.Along(force, f.Density/2), f.Torque.Along(torque.Sub(f.Center.Cross(force)), f.Density/2)

	// Which axis a wing damps depends on its normal; counting all keeps the step on the safe side.
	s := ws.spread.about(f.Center)
	f.Area += ws.spread.area
	f.Leverage = f.Leverage.Add(geom.V(s.Y+s.Z, s.X+s.Z, s.X+s.Y))
}
