package aero

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// powers is the number of exponents, from 1 to 3 in quarters, at which a hull is summed.
const powers = 9

// patch is drag area and its first moment about the vessel's origin.
type patch struct {
	area   float64
	moment geom.Vec
}

// Hull is the drag cubes of all of a vessel's parts, summed onto the vessel's own six faces. Its
// cost in flight does not grow with the number of parts.
type Hull struct {
	faces  [6][powers]patch
	spread [3]spread // both faces of each axis, at low speed, for damping
}

// Add includes a part's exposed faces, turned by rot, with their centre of pressure at at. A face
// that lies askew is shared out by its squared direction cosines.
func (h *Hull) Add(faces *[6]Face, rot geom.Quat, at geom.Vec) {
	normals := [3]geom.Vec{rot.Rotate(geom.V(1, 0, 0)), rot.Rotate(geom.V(0, 1, 0)), rot.Rotate(geom.V(0, 0, 1))}
	for i, f := range faces {
		area, quarter := f.effective(), math.Sqrt(math.Sqrt(bluntness.At(f.Cd)))
		for axis, c := range normals[i/2].Array() {
			side := i % 2
			if c < 0 {
				side = 1 - side
			}
			a := area * c * c
			h.spread[axis].add(a, at)
			for k := range powers {
				p := &h.faces[2*axis+side][k]
				p.area, p.moment = p.area+a, p.moment.Along(at, a)
				a *= quarter
			}
		}
	}
}

// face interpolates one face between two exponents, and moves its moment to the centre of mass.
func (h *Hull) face(i, k int, t float64, center geom.Vec) (area float64, moment geom.Vec) {
	lo, hi := &h.faces[i][k], &h.faces[i][k+1]
	area = geom.Lerp(lo.area, hi.area, t)
	return area, geom.V(
		geom.Lerp(lo.moment.X, hi.moment.X, t)-center.X*area,
		geom.Lerp(lo.moment.Y, hi.moment.Y, t)-center.Y*area,
		geom.Lerp(lo.moment.Z, hi.moment.Z, t)-center.Z*area)
}

// Load adds the hull's drag, lift and damping to f. Drag follows the game's formula. Lift is the
// share, across the flow, of the pressure on the windward faces.
func (h *Hull) Load(f *Flow) {
	var r regime
	r.set(f.Mach)
	x := (r.power - 1) * 4
	k := min(int(x), powers-2)
	t := x - float64(k)
	dir := f.Velocity.Scale(1 / f.Speed)

	var drag float64
	var dragMoment, push, pushTorque geom.Vec
	for axis, c := range dir.Array() {
		windward, sign := 2*axis, 1.0
		if c < 0 {
			windward, sign, c = windward+1, -1, -c
		}
		frontArea, front := h.face(windward, k, t, f.Center)
		backArea, back := h.face(windward^1, k, t, f.Center)
		tip, tail := geom.Lerp(r.side, r.tip, c), geom.Lerp(r.side, r.tail, c)
		drag += frontArea*tip + backArea*tail
		dragMoment = dragMoment.Along(front, tip).Along(back, tail)

		// The pressure's share along the flow is already in the drag, so it is taken back out.
		pressure := r.tip * c * c
		drag -= frontArea * pressure * c
		dragMoment = dragMoment.Along(front, -pressure*c)
		normal := axes[axis].Scale(sign * pressure)
		push, pushTorque = push.Along(normal, frontArea), pushTorque.Add(front.Cross(normal))
	}
	scale := dragScale * r.scale * viscosity.At(f.Density*f.Speed)
	q := -0.5 * f.Density * f.Speed * f.Speed * scale
	f.Force = f.Force.Along(push.Along(dir, drag), q)
	f.Torque = f.Torque.Along(pushTorque.Add(dragMoment.Cross(dir)), q)
	h.damp(f, scale)
}

var axes = [3]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}

// damp opposes spin: each face that turning sweeps through the air is pushed back.
func (h *Hull) damp(f *Flow, scale float64) {
	x, y, z := h.spread[0].about(f.Center), h.spread[1].about(f.Center), h.spread[2].about(f.Center)
	f.Area += (h.spread[0].area + h.spread[1].area + h.spread[2].area) * scale
	leverage := geom.V(y.Z+z.Y, x.Z+z.X, x.Y+y.X).Scale(scale / 2)
	f.Torque = f.Torque.Along(leverage.Mul(f.Spin), -0.5*f.Density*f.Speed)
	f.Leverage = f.Leverage.Add(leverage)
}
