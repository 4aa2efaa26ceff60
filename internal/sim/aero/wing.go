package aero

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The areas that one unit of the game's deflectionLiftCoeff stands for, in m².
const (
	LiftArea = 36
	DragArea = 15
)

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
