package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// sprung slides what is drawn on it by the metres that the level is above 1.
func sprung(b pen, p *piece, up vec) pen {
	const most = 2 // m
	return b.On(mesh.Bone{Op: mesh.Slide, Axis: up.Unit().Scale(most), Drive: ramp(p.level, 1, 1+most, 0, 1)})
}

func wheel(b pen, p *piece) {
	if p.Moves != ig.Folding {
		body(b, p)
		return
	}
	top, hub, r, axle := p.Center, p.Pivot, p.Radius, p.Axis.Unit()
	fairing := b.Along(top, p.local(ahead))
	bubble(fairing.Coarse(10), -p.Size.X, 0.8*p.Size.X, min(p.Size.Y, p.Size.Z)/2, 1, light)
	strut := hub.Sub(top)
	b = stowing(b, top, strut.Cross(p.local(ahead).Neg()), math.Pi/2, 0, p.level)
	b.Rod(top, top.Along(strut, 0.55), r/4.5, white)
	b.Bar(top.Along(p.local(ahead), 0.4*strut.Len()), top.Along(strut, 0.5), r/10, light)
	b = sprung(b, p, strut.Neg())
	fork := hub.Along(strut.Unit(), -1.2*r)
	b.Rod(top.Along(strut, 0.45), fork, r/7, steel)
	b.Bar(fork.Along(axle, -0.45*r), fork.Along(axle, 0.45*r), r/8, light)
	for _, side := range [...]float64{-0.42 * r, 0.42 * r} {
		b.Bar(fork.Along(axle, side), hub.Along(axle, side), r/9, light)
	}
	tyre(b, hub, axle, r, 0.65*r)
}

// leg swings up to lie along the side of its vessel.
func leg(b pen, p *piece) {
	if body(b, p); p.Moves != ig.Folding {
		return
	}
	up, top, foot := p.Axis.Unit(), p.Center, p.Pivot
	strut := foot.Sub(top)
	thick := 0.025 * strut.Len()
	b = b.On(mesh.Bone{Op: mesh.Turn, Pivot: top, Axis: strut.Cross(up), Drive: ramp(p.level, 0, 1, strut.Angle(up), 0)})
	b = b.On(mesh.Bone{Op: mesh.Stretch, Pivot: top, Axis: strut, Drive: ramp(p.level, 0, 1, 0.6, 1)})
	b.Rod(top, top.Along(strut, 0.55), 1.5*thick, foil)
	b = sprung(b, p, up)
	b.Rod(top.Along(strut, 0.3), foot, thick, steel)
	pad := max(2.2*p.Radius, 3*thick)
	b.Along(foot, up).Coarse(12).Lathe(at(-p.Radius, 0.8*pad, light), at(-0.6*p.Radius, pad, light), at(0.3*p.Radius, thick, light))
}

// parachute streams from its case, away from the way that the vessel moves.
func parachute(b pen, p *piece) {
	if body(b, p); p.Moves != ig.Opening || p.Radius == 0 {
		return
	}
	trailing := func(m *ig.Model) vec { return m.Rot.Unrotate(m.Vel).Neg().Add(v(0.5, 0, 0)) } // a little to the nose, for when it is still
	b.Frame = mesh.Affine{X: ahead, Y: right, Z: down, At: b.Frame.Point(p.Pivot)}
	b = b.On(mesh.Bone{Op: mesh.Turn, Axis: down, Drive: func(m *ig.Model) float64 { return math.Atan2(trailing(m).Y, trailing(m).X) }})
	b = b.On(mesh.Bone{Op: mesh.Turn, Axis: right, Drive: func(m *ig.Model) float64 { return -math.Asin(trailing(m).Unit().Z) }})
	b = b.On(mesh.Bone{Op: mesh.Grow, Drive: ramp(p.level, 0, 0.6, 0, 1)})
	b = b.On(mesh.Bone{Op: mesh.Spread, Axis: ahead, Drive: ramp(p.level, 1, 2, 0.14, 1)})
	r, gores := p.Radius, b.Sides/2
	hem := 2.3 * r
	loops := make([][]vec, 7)
	for k := range loops {
		sin, cos := math.Sincos(0.46 * math.Pi * float64(k) / float64(len(loops)-1))
		for i := range 2 * gores {
			y, z := math.Sincos(math.Pi * float64(i) / float64(gores))
			out := r * cos * (0.94 + 0.06*float64(i%2)) // each gore bulges between its lines
			loops[k] = append(loops[k], v(hem+0.7*r*sin+0.06*r*cos*float64(i%2), out*y, out*z))
		}
	}
	cloth := [2]mesh.Paint{mesh.RGB(0xF0621A, 0), mesh.RGB(0xF4F1E8, 0)}
	cloth[0].Shine, cloth[1].Shine = 12, 12 // the sun comes through
	b.Skin(loops, func(_, i int) mesh.Paint { return cloth[i/2%2] })
	for i := range gores {
		b.Bar(vec{}, loops[0][2*i], 0.004*r, light)
	}
}

// outward is the way from the surface that a piece is fixed to.
func (p *piece) outward() vec {
	if out := p.Center.Sub(p.Root).Across(ahead).Unit(); !out.IsZero() {
		return out
	}
	return right
}

// solar unfolds a row of panels from its case.
func solar(b pen, p *piece) {
	if p.Moves != ig.Folding {
		body(b, p)
		return
	}
	chamfered(b, p.Center, p.Size, light)
	out, w := p.outward(), max(p.Size.X, 0.3)
	b = b.In(mesh.Affine{X: out, Y: ahead, Z: out.Cross(ahead), At: p.Center})
	b = b.On(mesh.Bone{Op: mesh.Grow, Ease: 3, Drive: p.level})
	b.Bar(vec{}, v(7.2*w, 0, 0), 0.03*w, steel)
	for i := range 5 {
		for _, side := range b.Both() {
			side.Box(v((1.4+1.3*float64(i))*w, 0.45*w, 0), v(1.22*w, 0.8*w, 0.02*w), cell)
		}
	}
}

// intake is a scoop that opens forward.
func intake(b pen, p *piece) {
	if !p.Box {
		body(b, p)
		return
	}
	// It is sunk to its middle in the skin, so that its back fairs into it.
	centre, wide, tall := p.Center.Along(p.outward(), -0.3*min(p.Size.Y, p.Size.Z)), 0.75*p.Size.Y, p.Size.Z/max(1.5*p.Size.Y, 1e-9)
	rings := []ring{at(-0.9, 0.1, white), at(-0.4, 0.75, white), at(0.1, 1, white), at(0.4, 1, steel), at(0.5, 0.9, black), at(0.4, 0.8, black)}
	for i := range rings {
		rings[i].X, rings[i].Radius, rings[i].Tall = rings[i].X*p.Size.X, rings[i].Radius*wide, min(tall, 100)
	}
	b.At(centre.X, centre.Y, centre.Z).Coarse(16).Lathe(rings...)
}

func thrusters(b pen, p *piece) {
	chamfered(b, p.Center, p.Size.Mul(v(0.5, 0.9, 0.5)), white)
	for _, n := range p.plumes {
		b.Along(n.Pivot, n.Axis).Coarse(8).Lathe(at(-4*n.Radius, 0.3*n.Radius, dark), at(0, n.Radius, black))
	}
}

// line is a strut or a fuel line, which runs to its pivot.
func line(b pen, p *piece) {
	if body(b, p); !p.Pivot.IsZero() {
		b.Rod(p.Center, p.Pivot, 0.03, steel)
	}
}

// clamp is an arm on a lattice mast, which is as tall as the piece's radius.
func clamp(b pen, p *piece) {
	chamfered(b, p.Center, p.Size.Mul(v(0.5, 1, 0.6)), amber)
	w, tall := max(p.Size.Z, 0.2)/2, min(p.Radius, 200)
	head := p.Center.Along(p.outward(), p.Size.Y/2+w)
	b = b.Along(head, p.local(ahead).Neg())
	b.Box(vec{}, v(p.Size.X, 2.2*w, 2.2*w), rust)
	corners, bays := [...]vec{v(0, w, w), v(0, w, -w), v(0, -w, -w), v(0, -w, w)}, geom.Clamp(math.Round(tall/w/3), 1, 12)
	for i, c := range corners {
		b.Bar(c, c.Along(ahead, tall), w/6, rust)
		for k := range int(bays) {
			b.Bar(c.Along(ahead, tall*float64(k)/bays), corners[(i+1)%4].Along(ahead, tall*float64(k+1)/bays), w/10, rust)
		}
	}
}
