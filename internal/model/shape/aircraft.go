package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// flapped is a length of wing whose last quarter follows a joint's elevation.
func flapped(b pen, root, tip rib, paint mesh.Paint, class uint32) {
	const fixed = 0.76
	b.Foil(root, tip, 0, fixed, paint)
	turning(b, root.Point(fixed), tip.Point(fixed).Sub(root.Point(fixed)), Joint(class, elevation)).Foil(root, tip, fixed, 1, paint)
}

// wings are a pair, with flaps inboard and ailerons outboard.
func wings(b pen, root, tip rib, paint mesh.Paint) {
	for i, side := range b.Both() {
		cut := root.Between(tip, 0.6)
		flapped(side, root, cut, paint, [2]uint32{ig.RightFlap, ig.LeftFlap}[i])
		flapped(side, cut, tip, paint, [2]uint32{ig.RightAileron, ig.LeftAileron}[i])
	}
}

// fin has its ribs' heights for y.
func fin(b pen, root, tip rib, paint mesh.Paint) {
	const fixed = 0.7
	b = upright(b)
	b.Foil(root, tip, 0, fixed, paint)
	turning(b, root.Point(fixed), root.Point(fixed).Sub(tip.Point(fixed)), Joint(ig.Rudder, azimuth)).Foil(root, tip, fixed, 1, paint)
}

func undercarriage(b pen, top vec, length, radius float64, pair bool) {
	b, hub := Gear(b, top).Coarse(10), top.Along(down, length)
	b.Bar(top, hub, radius/4, light)
	if !pair {
		tyre(b, hub, right, radius, 0.7*radius)
		return
	}
	spaced(2, 0.6*radius, func(y float64) { tyre(b, hub.Along(right, y), right, radius, 0.7*radius) })
}

func oval(x, radius, tall, z float64, paint mesh.Paint) ring {
	return ring{X: x, Radius: radius, Tall: tall, Z: z, Paint: paint}
}

func jet(b pen) {
	b.Lathe(oval(-6.2, 0.45, 1, 0, black), oval(-6.9, 0.48, 1, 0, bronze), oval(-6, 0.66, 1, 0, grey), oval(-4, 0.95, 0.8, 0, grey), oval(0, 1.1, 0.72, 0, grey),
		oval(2.5, 0.8, 0.92, -0.05, grey), oval(4.6, 0.6, 0.95, 0, grey), oval(5.8, 0.46, 0.95, 0.1, dark), oval(7, 0.22, 1, 0.2, dark), oval(7.7, 0, 1, 0.26, dark))
	bubble(b.At(0, 0, -0.55), 1.2, 5.3, 0.46, 1.35, glass)
	wings(b, rib{Lead: v(1.4, 0.8, 0), Chord: 5.2, Thick: 0.3}, rib{Lead: v(-2.2, 4.9, 0.05), Chord: 1.2, Thick: 0.07}, grey)
	for _, side := range b.Both() {
		side.At(0, 0.85, 0.25).Coarse(10).Lathe(oval(-2, 0.2, 1.2, 0, grey), oval(0.5, 0.42, 1.2, 0, grey), oval(2.7, 0.38, 1.2, 0, black), oval(2.4, 0.3, 1.2, 0, black))
		turning(side, v(-5.4, 0, 0), right, Joint(ig.Elevator, elevation)).
			Foil(rib{Lead: v(-4.2, 0.6, 0.05), Chord: 2.5, Thick: 0.14}, rib{Lead: v(-6.1, 2.9, 0.25), Chord: 0.9, Thick: 0.05}, 0, 1, grey)
		side.At(0, 4.95, 0.05).Coarse(6).Lathe(at(-3.6, 0.07, white), at(-1.1, 0.07, dark), at(-0.8, 0, dark))
		undercarriage(side, v(-1.2, 1.15, 0.3), 1.25, 0.35, false)
	}
	fin(b, rib{Lead: v(-2.6, 0.55, 0), Chord: 3.6, Thick: 0.2}, rib{Lead: v(-5.6, 3.4, 0), Chord: 1.2, Thick: 0.07}, mesh.RGB(0x6E767F, 0.3))
	undercarriage(b, v(3.6, 0, 0.5), 1.15, 0.25, false)
	b.Plume(v(-6.9, 0, 0), ahead.Neg(), 0.45, mesh.Jet, Shows(ig.Afterburner))
	AddLamps(b)
}

func airliner(b pen) {
	rings := []ring{oval(-19, 0.25, 1, -1.1, white), oval(-15, 1.1, 1, -0.7, white), oval(-11, 1.75, 1, -0.2, white), oval(-7, 1.95, 1, 0, white), oval(13, 1.95, 1, 0, white),
		oval(15, 1.75, 1, 0.1, white), oval(16.3, 1.38, 1, 0.25, white), oval(17.1, 1.02, 1, 0.47, white), oval(18.1, 0.55, 1, 0.6, white), oval(18.5, 0, 1, 0.65, white)}
	for i := range rings {
		rings[i].Trim = func(turn float64) mesh.Paint {
			if t := fromTop(turn); i == 6 && t < 0.2 {
				return glass
			} else if t > 0.31 {
				return navy
			}
			return white
		}
	}
	b.Lathe(rings...)
	wings(b, rib{Lead: v(4.2, 1.2, 1), Chord: 7, Thick: 0.95}, rib{Lead: v(-4.2, 17, -0.4), Chord: 1.5, Thick: 0.16}, light)
	for _, side := range b.Both() {
		spaced(26, 10, func(x float64) {
			side.Panel(glass, v(x+2.8, 1.97, -0.2), v(x+3.15, 1.97, -0.2), v(x+3.15, 1.88, -0.62), v(x+2.8, 1.88, -0.62))
		})
		flapped(side, rib{Lead: v(-14, 0.5, -0.8), Chord: 3.8, Thick: 0.35}, rib{Lead: v(-17.8, 6.3, -1.3), Chord: 1.3, Thick: 0.12}, light, ig.Elevator)
		upright(side.At(0, 17, -0.4)).Foil(rib{Lead: v(-4.2, 0, 0), Chord: 1.5, Thick: 0.14}, rib{Lead: v(-5.7, 1.8, 0.4), Chord: 0.5, Thick: 0.05}, 0, 1, orange)
		side.At(2, 5.7, 2).Coarse(12).Lathe(at(-1.3, 0.1, steel), at(-0.2, 0.55, steel), at(0, 0.85, navy), at(1.8, 1.08, navy), at(3.2, 1, light), at(3.4, 0.88, black), at(2.8, 0.8, black))
		side.Box(v(2, 5.7, 1), v(3, 0.25, 0.7), light)
		undercarriage(side, v(-1.5, 3.4, 1), 2.3, 0.58, true)
	}
	fin(b, rib{Lead: v(-11.5, 1.4, 0), Chord: 6, Thick: 0.5}, rib{Lead: v(-17, 7.8, 0), Chord: 2, Thick: 0.2}, orange)
	undercarriage(b, v(13.5, 0, 1.7), 1.8, 0.38, true)
	AddLamps(b)
}

func helicopter(b pen) {
	rings := []ring{oval(-8.6, 0.16, 1.3, -0.55, olive), oval(-3.6, 0.42, 1.2, -0.35, olive), oval(-1.8, 1.1, 0.95, 0, olive), oval(1.6, 1.15, 0.95, 0, olive),
		oval(2.4, 1.08, 0.95, 0.05, olive), oval(3.5, 0.78, 0.8, 0.35, olive), oval(4.2, 0.42, 0.8, 0.52, olive), oval(4.4, 0, 1, 0.55, olive)}
	rings[4].Trim = func(turn float64) mesh.Paint { return [2]mesh.Paint{glass, olive}[int(4*fromTop(turn))] }
	b.Lathe(rings...)
	bubble(b.At(0, 0, -1.05), -3, 1.8, 0.75, 0.7, olive)
	upright(b).Foil(rib{Lead: v(-7.6, 0.5, 0), Chord: 1.1, Thick: 0.2}, rib{Lead: v(-8.7, 2.3, 0), Chord: 0.7, Thick: 0.12}, 0, 1, olive)
	for _, side := range b.Both() {
		side.Foil(rib{Lead: v(-6.8, 0, -0.5), Chord: 0.8, Thick: 0.1}, rib{Lead: v(-6.9, 1.5, -0.5), Chord: 0.55, Thick: 0.06}, 0, 1, olive)
		spaced(2, 0.6, func(x float64) { pane(side, glass, 1.1, x-0.4, x+0.4, 0.05, 0.5) })
		side.Bar(v(-1.8, 1.2, 1.6), v(2.3, 1.2, 1.6), 0.06, dark)
		side.Bar(v(2.3, 1.2, 1.6), v(2.8, 1.2, 1.35), 0.06, dark)
		spaced(2, 1.3, func(x float64) { side.Bar(v(x, 0.7, 0.7), v(x, 1.2, 1.6), 0.06, dark) })
	}
	b.Rod(v(0, 0, -1.3), v(0, 0, -2.1), 0.16, dark)
	blades := func(b pen, class uint32, hub, axis vec, length float64, angle func(*ig.Joint) float64) {
		b = Rotor(turning(b, hub, axis, Joint(class, angle)), class, hub, axis)
		for i := range 4 {
			y := geom.AxisAngle(axis, float64(i)*math.Pi/2).Rotate(ahead)
			chord := 0.12 + length/18
			b.In(mesh.Affine{X: y.Cross(axis), Y: y, Z: axis, At: hub}).Box(v(0, length/2, 0), v(chord, length, chord/10), black)
		}
	}
	blades(b, ig.MainRotor, v(0, 0, -2.05), down, 7, func(j *ig.Joint) float64 { return j.Azimuth + j.Roll })
	blades(b, ig.TailRotor, v(-8.9, 0.25, -1.9), right, 1.4, func(j *ig.Joint) float64 { return j.Elevation + j.Roll })
	AddLamps(b)
}

func missile(b pen) {
	b = b.Coarse(10)
	b.Lathe(append([]ring{at(-1.8, 0.11, dark), at(-1.7, 0.13, white), at(0.6, 0.13, amber), at(0.75, 0.13, white)}, ogive(1.2, 1.9, 0.13, 0, light)...)...)
	for i := range 4 {
		fins := b.In(mesh.Placed(vec{}, geom.AxisAngle(ahead, (float64(i)+0.5)*math.Pi/2), v(1, 1, 1)))
		fins.Panel(grey, v(-1.75, 0.1, 0), v(-1.2, 0.1, 0), v(-1.55, 0.45, 0), v(-1.75, 0.45, 0))
		fins.Panel(grey, v(0, 0.1, 0), v(0.5, 0.1, 0), v(0.1, 0.33, 0), v(0, 0.33, 0))
	}
	b.Plume(v(-1.8, 0, 0), ahead.Neg(), 0.12, mesh.Solid, Shows(ig.PowerOn|ig.Afterburner|ig.Trailing))
}
