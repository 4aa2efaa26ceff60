package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

var plainPaints = map[string]mesh.Paint{
	"battery": dark, "command": white, "decoupler": dark, "engine": steel, "jet": steel, "parachute": orange, "port": steel,
	"shield": bronze, "solar": cell, "switch": dark, "tank": white, "valve": steel, "wing": white, "control": white,
}

// body draws a piece that has no moving parts.
func body(b pen, p *piece) {
	paint, ok := plainPaints[p.Kind]
	if !ok {
		paint = light
	}
	if p.Box {
		chamfered(b, p.Center, p.Size, paint)
		return
	}
	b, length := p.axial(b), p.Size.X
	r := func(x float64) float64 { return max(0.01, geom.Lerp(p.Bottom, p.Top, x/max(length, 1e-9))) }
	on := func(share float64, paint mesh.Paint) ring { return at(share*length, r(share*length), paint) }
	band := min(0.12*length, 0.1*r(0))
	switch fuselage := p.whole.aircraft && math.Abs(p.local(ahead).X) > 0.9; {
	case p.Kind == "command" && length > 4*p.Bottom && p.Top < p.Bottom/3:
		cockpit(b, length, p.Bottom)
	case p.Kind == "command" && p.Top < 0.8*p.Bottom:
		capsule(b, on)
	case p.Kind == "command" && !fuselage:
		b.Coarse(8).Lathe(on(0, dark), on(0.15, foil), on(0.85, dark), on(1, dark))
	case p.Top < p.Bottom/10:
		rings := ogive(0, length, p.Bottom, p.Top, white)
		rings[4].Paint, rings[5].Paint, rings[6].Paint = orange, orange, orange
		b.Lathe(rings...)
	case p.Kind == "jet":
		jetPipe(b, length, p.Top, p.Bottom)
	case p.Kind == "intake":
		b.Lathe(on(0, white), on(0.85, steel), at(length, 0.88*p.Top, black), at(0.8*length, 0.8*p.Top, black),
			at(0.8*length, 0.4*p.Top, steel), at(1.1*length, 0, steel))
	case p.Kind == "booster":
		booster(b, length, p.Top, p.Bottom)
	case fuselage && (p.Kind == "tank" || p.Kind == "structure" || p.Kind == "command"):
		b.Lathe(ring{Radius: r(0), Trim: livery}, ring{X: length, Radius: r(length)})
	case p.Kind == "tank":
		rings := []ring{at(0, r(0), steel), at(band/2, r(band/2), white)}
		if top := length - band/2; length > 2.5*r(0) {
			pattern := min(0.3*length, 1.3*r(0))
			rings = append(rings, at(top-1.3*pattern, r(top-1.3*pattern), orange), at(top-1.15*pattern, r(top-1.15*pattern), white),
				ring{X: top - pattern, Radius: r(top - pattern), Trim: quartered})
			b.Bar(v(band, 0, r(band)), v(length-band, 0, r(length-band)), 0.07*r(0), light) // the cable duct
		}
		b.Lathe(append(rings, at(length-band/2, r(length-band/2), steel), on(1, steel))...)
	case p.Kind == "decoupler":
		b.Lathe(on(0, dark), ring{X: 0.3 * length, Radius: r(0.3 * length), Trim: warning}, on(0.7, dark), on(1, dark))
	case p.Kind == "shield":
		b.Lathe(at(-0.15*length, 0, bronze), at(0, 0.5*r(0), bronze), at(0.45*length, 0.92*r(0), bronze), on(0.7, dark), on(1, dark))
	case p.Kind == "port":
		b.Lathe(on(0, white), on(0.45, steel), at(0.6*length, 0.75*r(length), steel), at(length, 0.75*r(length), amber),
			at(length, 0.6*r(length), black), at(0.7*length, 0.5*r(length), black))
	default:
		b.Lathe(on(0, paint), on(1, paint))
	}
}

// chamfered is a box with its edges taken off, which catch the light.
func chamfered(b pen, center, size vec, paint mesh.Paint) {
	h := size.Scale(0.5)
	c := 0.25 * min(h.X, h.Y, h.Z)
	b.At(center.X, center.Y, center.Z).Block(paint,
		deck{Z: -h.Z, Back: c - h.X, Front: h.X - c, Half: h.Y - c}, deck{Z: c - h.Z, Back: -h.X, Front: h.X, Half: h.Y},
		deck{Z: h.Z - c, Back: -h.X, Front: h.X, Half: h.Y}, deck{Z: h.Z, Back: c - h.X, Front: h.X - c, Half: h.Y - c})
}

// livery is an aircraft's: white above, a line along each side, and a blue belly.
func livery(turn float64) mesh.Paint {
	switch t := fromTop(turn); {
	case t < 0.25:
		return white
	case t < 0.29:
		return orange
	}
	return navy
}

// quartered is the pattern by which a rocket's roll is seen from the ground.
func quartered(turn float64) mesh.Paint { return [2]mesh.Paint{black, white}[int(4*turn)%2] }

func warning(turn float64) mesh.Paint { return [2]mesh.Paint{black, amber}[int(24*turn)%2] }

func cockpit(b pen, length, radius float64) {
	rings := ogive(0, length, radius, 0, dark)
	for i := range 5 {
		rings[i].Trim = livery
	}
	b.Lathe(rings...)
	// The canopy follows the fall of the nose.
	hood := b.In(mesh.Placed(v(0, 0, -0.72*radius), geom.AxisAngle(right, -0.42*radius/length), v(1, 1, 1)))
	bubble(hood, -0.08*length, 0.62*length, 0.6*radius, 1.3, glass)
	hood.Shell(ring{X: 0.4 * length, Radius: 0.59 * radius, Tall: 1.3, Paint: white}, ring{X: 0.415 * length, Radius: 0.575 * radius, Tall: 1.3})
}

func capsule(b pen, on func(float64, mesh.Paint) ring) {
	windows := on(0.5, white)
	windows.Trim = func(turn float64) mesh.Paint {
		if t := fromTop(turn); t > 0.04 && t < 0.125 || t > 0.46 {
			return glass
		}
		return white
	}
	b.Lathe(on(0, bronze), on(0.07, white), on(0.16, navy), on(0.24, white), windows, on(0.68, white), on(0.9, steel), on(1, steel))
}

func jetPipe(b pen, length, front, back float64) {
	b.Lathe(at(0.25*length, 0.3*back, black), at(0.25*length, 0.8*back, black), at(0, 0.85*back, dark), at(0, back, bronze),
		at(0.3*length, geom.Lerp(back, front, 0.6), steel), at(0.6*length, geom.Lerp(back, front, 0.85), light), at(length, front, light))
}

func booster(b pen, length, top, bottom float64) {
	skirt := min(0.15*length, 0.8*bottom)
	bell(b, 0.78*bottom, skirt)
	rings := []ring{at(0.7*skirt, 1.05*bottom, dark), at(1.3*skirt, bottom, white)}
	for _, t := range [...]float64{0.4, 0.64, 0.88} { // the joints of its segments
		r := geom.Lerp(bottom, top, t)
		rings = append(rings, at(t*length, r, dark), at((t+0.015)*length, r, white))
	}
	rings[len(rings)-1].Paint = orange
	b.Lathe(append(rings, at(length, top, orange))...)
}

// bell is a nozzle with its mouth at the origin and its throat along x.
func bell(b pen, mouth, length float64) {
	b.Shell(at(0, mouth, steel), at(0.05*length, 0.99*mouth, dark), at(0.3*length, 0.88*mouth, dark), at(0.55*length, 0.72*mouth, bronze),
		at(0.8*length, 0.48*mouth, bronze), at(length, 0.24*mouth, black), at(length, 0, black))
}

// engine has a bell for each plume. While it stands on another part, it is inside an interstage.
func engine(b pen, p *piece) {
	if p.Box {
		chamfered(b, p.Center.Along(ahead, p.Size.X/4), v(p.Size.X/2, p.Size.Y, p.Size.Z), steel)
	}
	axial, length, r := p.axial(b), p.Size.X, max(p.Top, 0.01)
	if below, ok := p.whole.tops[p.end(-1)]; ok && !p.Box {
		ribs := func(turn float64) mesh.Paint { return [2]mesh.Paint{dark, black}[int(24*turn)%2] }
		axial.Lathe(at(0, below, white), ring{X: 0.15 * length, Radius: geom.Lerp(below, r, 0.15), Trim: ribs},
			at(0.85*length, geom.Lerp(below, r, 0.85), white), at(length, r, white))
		return
	}
	for _, n := range p.plumes {
		bell(b.Along(n.Pivot, n.Axis.Neg()), n.Radius, 0.6*length)
	}
	if p.Box {
		return
	}
	axial.Lathe(at(0.56*length, 0.2*r, steel), at(0.64*length, 0.32*r, steel), at(0.8*length, 0.34*r, dark), at(0.92*length, 0.94*r, light), at(length, r, light))
	for i := range 4 {
		y, z := math.Sincos((float64(i) + 0.5) * math.Pi / 2)
		axial.Bar(v(0.9*length, 0.8*r*y, 0.8*r*z), v(0.45*length, 0.42*r*y, 0.42*r*z), 0.04*r, light)
	}
	axial.Rod(v(0.55*length, 0.5*r, 0), v(0.86*length, 0.5*r, 0), 0.15*r, steel) // the turbopump
}
