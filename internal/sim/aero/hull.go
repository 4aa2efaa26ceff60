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

// Faces is the drag cubes of all of a vessel's parts, summed onto the vessel's own six faces. Its
// cost in flight does not grow with the number of parts.
type Faces struct {
	faces  [6][powers]patch
	spread [3]spread // both faces of each axis, at low speed, for damping
}

// Hull is one vessel's use of its Faces, which it may share with others.
type Hull struct {
	*Faces

	// The damping about one centre of mass.
	center, leverage geom.Vec
	area             float64
	centred          bool
}

// Add includes a part's exposed faces, turned by rot, with their centre of pressure at at. A face
// that lies askew is shared out by its squared direction cosines.
func (h *Faces) Add(faces *[6]Face, rot geom.Quat, at geom.Vec) {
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

// Load adds the hull's drag, lift and damping to f. Drag follows the game's formula. Lift is the
// share, across the flow, of the pressure on the windward faces; their push along it is already in
// the drag, so it is taken back out.
func (h *Hull) Load(f *Flow) {
	var r regime
	r.set(f.Mach)
	x := (r.power - 1) * 4
	k := min(uint(int(x)), powers-2)
	t := x - float64(int(k))
	dir := f.Velocity.Scale(1 / f.Speed)

	var drag patch
	px := h.axis(&drag, 0, dir.X, k, t, &r)
	py := h.axis(&drag, 2, dir.Y, k, t, &r)
	pz := h.axis(&drag, 4, dir.Z, k, t, &r)
	force := geom.V(px.area, py.area, pz.area).Along(dir, drag.area)
	torque := geom.V(pz.moment.Y-py.moment.Z, px.moment.Z-pz.moment.X, py.moment.X-px.moment.Y).Add(drag.moment.Cross(dir))

	scale := dragScale * r.scale * thickness(f.Density*f.Speed)
	rate := -0.5 * f.Density * f.Speed * scale
	if f.Center != h.center || !h.centred {
		h.centre(f.Center)
	}
	f.Force = f.Force.Along(force, rate*f.Speed)
	f.Torque = f.Torque.Along(torque.Sub(f.Center.Cross(force)), rate*f.Speed).Along(h.leverage.Mul(f.Spin), rate)
	f.Area, f.Leverage = f.Area+h.area*scale, f.Leverage.Along(h.leverage, scale)
}

// axis adds to drag that of a pair of faces, which meet the flow at cosine c, and returns the
// windward one's push along the axis.
func (h *Faces) axis(drag *patch, face uint, c float64, k uint, t float64, r *regime) (push patch) {
	front, back, pressure := &h.faces[face], &h.faces[face+1], r.tip*c*c
	signed := pressure
	if c < 0 {
		front, back, c, signed = back, front, -c, -pressure
	}
	a, b := &front[k], &front[k+1]
	push = patch{geom.Lerp(a.area, b.area, t), a.moment.Scale(1-t).Along(b.moment, t)}
	tip, tail := geom.Lerp(r.side, r.tip, c)-pressure*c, geom.Lerp(r.side, r.tail, c)
	a, b = &back[k], &back[k+1]
	near, far := tail*(1-t), tail*t
	drag.area += push.area*tip + a.area*near + b.area*far
	drag.moment = drag.moment.Along(push.moment, tip).Along(a.moment, near).Along(b.moment, far)
	return patch{push.area * signed, push.moment.Scale(signed)}
}

// thickness is viscosity, looking first where nearly all flight is.
func thickness(flux float64) float64 {
	if flux >= 1 {
		return viscosity[4:].At(flux)
	}
	return viscosity.At(flux)
}

// centre works out the damping: each face that turning sweeps through the air is pushed back.
func (h *Hull) centre(center geom.Vec) {
	x, y, z := h.spread[0].about(center), h.spread[1].about(center), h.spread[2].about(center)
	h.center, h.centred = center, true
	h.area, h.leverage = h.spread[0].area+h.spread[1].area+h.spread[2].area, geom.V(y.Z+z.Y, x.Z+z.X, x.Y+y.X).Scale(0.5)
}
