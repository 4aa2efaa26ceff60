package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// halfGauge is from the track's centre line to the middle of a rail, in m.
const halfGauge = 0.7525

// stock draws a piece of rolling stock up from the middle of its underside, given half its length,
// half its width and its height.
type stock func(b pen, l, w, h float64)

func onRails(draw stock) func(pen, *piece) {
	return func(b pen, p *piece) {
		draw(b.At(p.Center.X, p.Center.Y, p.Center.Z+p.Size.Z/2), p.Size.X/2, p.Size.Y/2, p.Size.Z)
	}
}

// spaced calls f for n places, evenly spread between −reach and reach.
func spaced(n int, reach float64, f func(x float64)) {
	for i := range n {
		f(reach * (2*float64(i)/float64(n-1) - 1))
	}
}

// pane is a rectangle on the right side, between two places along it and two heights.
func pane(b pen, paint mesh.Paint, y, back, front, low, high float64) {
	b.Box(v((back+front)/2, y, -(low+high)/2), v(front-back, 0.04, high-low), paint)
}

// ends is the pen and its mirror image from end to end.
func ends(b pen) [2]pen { return [2]pen{b, b.In(mesh.Affine{X: ahead.Neg(), Y: right, Z: down})} }

// underframe returns its height.
func underframe(b pen, l, w float64) float64 {
	b.Box(v(0, 0, -0.12), v(2*l, 1.94*w, 0.24), black)
	b.Rod(v(-0.12*l, 0.4*w, 0.2), v(0.12*l, 0.4*w, 0.2), 0.2, dark) // the air reservoir
	return 0.24
}

// roof is an arch over a body, from its eaves to its height.
func roof(b pen, l, w, eaves, h float64, paint mesh.Paint) {
	var loops [2][]vec
	for i := range 9 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 8)
		for k, x := range [2]float64{-l, l} {
			loops[k] = append(loops[k], v(x, w*cos, -eaves-(h-eaves)*sin))
		}
	}
	b.Solid(loops[:], mesh.Plain(paint))
}

func locomotive(b pen, l, w, h float64) {
	red, rake := mesh.RGB(0xB5231C, 0.6), min(0.25*h, 0.2*l)
	level := func(z, in, half float64) deck { return deck{Z: -z * h, Back: in - l, Front: l - in, Half: half * w} }
	b.Block(dark, level(0, 0.05, 0.98), level(0.14, 0, 1))
	b.Block(red, level(0.14, 0, 1), level(0.36, 0, 1))
	b.Block(white, level(0.36, 0, 1), level(0.43, 0, 1))
	b.Block(red, level(0.43, 0, 1), level(0.5, 0, 1), level(0.88, rake, 0.97))
	b.Block(grey, level(0.88, rake, 0.97), level(0.97, 1.6*rake, 0.72), level(1, 2.4*rake, 0.5))
	b.Box(v(0, 0, 0.3), v(0.42*l, 1.7*w, 0.6), dark) // the transformer
	for _, side := range b.Both() {
		side.Lamp(mesh.Lamp{At: v(l+0.15, 0.62*w, -0.26*h), Color: 0xFFF2D8, Bits: ig.LandingLights})
	}
	for _, end := range ends(b) {
		end.Block(black, deck{Z: 0, Back: l - 0.6, Front: l - 0.2, Half: 0.9 * w}, deck{Z: 0.7, Back: l - 0.4, Front: l - 0.05, Half: 0.7 * w}) // the plough
		end.Box(v(0.15*l, 0, -h-0.08), v(0.16*l, 0.8*w, 0.16), dark)
		for _, side := range end.Both() {
			screen := func(y, z float64) vec { return v(l+0.02-rake*(z-0.5)/0.38, y*w, -z*h) }
			side.Panel(glass, screen(0.04, 0.56), screen(0.86, 0.56), screen(0.84, 0.83), screen(0.04, 0.83))
			side.Rod(v(l-0.05, 0.62*w, -0.26*h), v(l+0.04, 0.62*w, -0.26*h), 0.12, mesh.Paint{R: 255, G: 244, B: 214, Alpha: 255, Shine: 60})
			pane(side, glass, 0.99*w, l-rake-1.1, l-rake-0.15, 0.57*h, 0.8*h)
			pane(side, dark, 0.99*w, l-rake-1.95, l-rake-1.35, 0.16*h, 0.82*h)
			for _, x := range [...]float64{0.03, 0.2, 0.37} {
				pane(side, dark, 0.985*w, x*l, (x+0.13)*l, 0.6*h, 0.8*h)
			}
		}
	}
}

func hopper(b pen, l, w, h float64) {
	floor, coal := underframe(b, l, w), mesh.RGB(0x17171A, 0.35)
	b.Block(rust, deck{Z: -floor, Back: -0.72 * l, Front: 0.72 * l, Half: 0.7 * w},
		deck{Z: -0.45 * h, Back: -0.96 * l, Front: 0.96 * l, Half: 0.95 * w}, deck{Z: -0.92 * h, Back: -0.96 * l, Front: 0.96 * l, Half: 0.95 * w})
	spaced(3, 0.6*l, func(x float64) {
		b.At(x, 0, 0).Block(coal, deck{Z: -0.92 * h, Back: -0.34 * l, Front: 0.34 * l, Half: 0.88 * w}, deck{Z: -1.04 * h, Back: -0.14 * l, Front: 0.14 * l, Half: 0.2 * w})
	})
	for _, side := range b.Both() {
		side.Box(v(0, 0.95*w, -0.92*h), v(1.94*l, 0.12, 0.14), rust)
		spaced(9, 0.95*l, func(x float64) { side.Box(v(x, 0.96*w, -0.46*h), v(0.12, 0.1, 0.92*h), rust) })
		pane(side, white, 0.95*w, -0.9*l, -0.76*l, 0.55*h, 0.7*h)
	}
}

func tanker(b pen, l, w, h float64) {
	floor := underframe(b, l, w)
	r := min(w, 0.46*(h-floor))
	for _, end := range ends(b.At(0, 0, -floor-r-0.05)) {
		head := l - 0.3 - 0.45*r
		end.Shell(at(0, r, light), at(0.55*l, r, dark), at(0.57*l, r, light), at(head, r, light), at(head+0.22*r, 0.85*r, light), at(head+0.38*r, 0.5*r, light), at(head+0.45*r, 0, light))
		end.Box(v(0.56*l, 0, 0.75*r), v(0.5, 1.5*r, 0.6*r), black)
	}
	b.Rod(v(0, 0, -floor-1.9*r), v(0, 0, -floor-2*r-0.3), 0.35, dark)
	for _, side := range b.Both() {
		pane(side, orange, r, -0.54*l, 0.54*l, floor+r-0.1, floor+r+0.2)
		for _, x := range [...]float64{-0.2, 0.2} {
			side.Bar(v(x, r+0.06, 0), v(x, r+0.06, -floor-2*r), 0.025, black)
		}
	}
}

func boxcar(b pen, l, w, h float64) {
	floor, green := underframe(b, l, w), mesh.RGB(0x35583F, 0.2)
	b.Box(v(0, 0, -(floor+0.85*h)/2), v(1.98*l, 1.92*w, 0.85*h-floor), green)
	roof(b, l, w, 0.85*h, h, grey)
	for _, side := range b.Both() {
		spaced(10, 0.98*l, func(x float64) { side.Box(v(x, 0.97*w, -0.45*h), v(0.1, 0.08, 0.8*h), green) })
		pane(side, mesh.RGB(0x6F8575, 0.2), w, -0.2*l, 0.2*l, floor, 0.8*h)
	}
}

// flatcar carries two containers if its shape has the height for them.
func flatcar(b pen, l, w, h float64) {
	floor := underframe(b, l, w)
	b.Box(v(0, 0, -floor-0.04), v(1.98*l, 2*w, 0.08), khaki)
	for i, end := range ends(b) {
		paint := [2]mesh.Paint{navy, orange}[i]
		if h > 1.8 {
			end.Box(v(0.49*l, 0, -(floor+h)/2), v(0.94*l, 1.7*w, h-floor), paint)
		}
		for _, side := range end.At(0.49*l, 0, 0).Both() {
			if h > 1.8 {
				spaced(8, 0.46*l, func(x float64) { side.Box(v(x, 0.86*w, -(floor+h)/2), v(0.15, 0.06, h-floor), paint) })
			} else {
				spaced(3, 0.33*l, func(x float64) { side.Bar(v(x, 0.95*w, 0), v(x, 0.95*w, -max(h, 1)), 0.06, black) })
			}
		}
	}
}

func coach(b pen, l, w, h float64) {
	underframe(b, l, w)
	b.Box(v(0, 0, -0.2*h), v(1.97*l, 2*w, 0.36*h), navy)
	b.Box(v(0, 0, -0.59*h), v(1.97*l, 2*w, 0.42*h), white)
	b.Box(v(0, 0, -0.42*h), v(2*l+0.6, 0.8*w, 0.72*h), rubber) // the gangways
	roof(b, 0.985*l, w, 0.8*h, h, grey)
	for _, side := range b.Both() {
		spaced(10, 0.72*l, func(x float64) { pane(side, glass, w, x-0.055*l, x+0.055*l, 0.43*h, 0.7*h) })
		spaced(2, 0.89*l, func(x float64) { pane(side, orange, w, x-0.035*l, x+0.035*l, 0.05*h, 0.74*h) })
	}
}

func bogie(b pen, l, w, h float64) {
	r := geom.Clamp(h/2, 0.2, 0.62)
	base := max(l-r, r)
	b.Box(v(0, 0, -0.75*h), v(0.5, 2*halfGauge+0.4, 0.5*h), black)
	for _, side := range b.Both() {
		out := geom.Clamp(w-0.1, halfGauge+0.2, halfGauge+0.4)
		side.Box(v(0, out, -r-0.2), v(2*base+0.5, 0.12, 0.18), dark)
		side.Box(v(0, out, -r+0.02), v(base, 0.14, 0.3), dark)
		spaced(2, base, func(x float64) {
			side.Along(v(x, halfGauge, -r), right).Coarse(16).Lathe(at(-halfGauge, 0.08, black), at(-0.07, 0.08, black), at(-0.07, r+0.03, steel),
				at(-0.04, r, steel), at(0.07, r, light), at(0.07, 0.88*r, bronze), at(0.02, 0.3*r, bronze))
			side.Box(v(x, out, -r), v(0.3, 0.22, 0.28), black)
		})
	}
}

// coupler is a pair of buffers and a hook, which face away from the middle of the vehicle.
func coupler(b pen, p *piece) {
	way := math.Copysign(1, p.local(p.frame().Point(p.Center).Sub(p.whole.middle)).X)
	buffers(b.In(mesh.Affine{X: ahead.Scale(way), Y: right, Z: down, At: p.Center}), p.Size.X/2)
}

func buffers(b pen, l float64) {
	b.Box(v(-l, 0, 0), v(0.12, 2.4, 0.4), black)
	b.Bar(v(-l, 0, 0), v(l, 0, 0.05), 0.06, steel)
	b.Bar(v(-l, 0.35, 0.1), v(l, 0.1, 0.5), 0.03, rubber) // the brake hose
	for _, side := range b.Both() {
		side.At(0, 0.875, 0).Coarse(10).Lathe(at(-l, 0.12, black), at(0.2*l, 0.12, steel), at(0.2*l, 0.08, steel), at(0.85*l, 0.08, dark), at(0.85*l, 0.23, dark), at(l, 0.22, dark))
	}
}

func pantograph(b pen, p *piece) {
	raised := p.level
	if p.Moves != ig.Folding {
		raised = func(*ig.Model) float64 { return 0 }
	}
	collector(b.At(p.Center.X, p.Center.Y, p.Center.Z+p.Size.Z/2), raised)
}

// collector is a single-arm pantograph, drawn raised. It folds by its knee, and its head stays level.
func collector(b pen, raised mesh.Drive) {
	const arm, slope = 1.25, 0.56 // m and rad: from a locomotive's roof, it just meets the wire
	for _, side := range b.Both() {
		spaced(2, 0.45, func(x float64) { side.Rod(v(x, 0.4, 0.1), v(x, 0.4, -0.2), 0.06, bronze) })
	}
	b.Box(v(0, 0, -0.22), v(1.1, 0.9, 0.05), dark)
	foot, knee, head := v(0.4, 0, -0.25), v(0.4-arm*math.Cos(slope), 0, -0.25-arm*math.Sin(slope)), v(0.4, 0, -0.25-2*arm*math.Sin(slope))
	bend := func(b pen, pivot vec, angle float64) pen {
		return b.On(mesh.Bone{Op: mesh.Turn, Pivot: pivot, Axis: right, Drive: ramp(raised, 0, 1, angle*0.92*slope, 0)})
	}
	b = bend(b, foot, 1)
	b.Bar(foot, knee, 0.05, orange)
	b = bend(b, knee, -2)
	for _, side := range b.Both() {
		side.Bar(knee, head.Along(right, 0.3), 0.03, orange)
	}
	for _, side := range bend(b, head, 1).Both() {
		side.Box(head.Along(right, 0.3), v(0.3, 0.6, 0.04), black)
		side.Bar(head.Along(right, 0.6), head.Add(v(0, 0.95, 0.2)), 0.025, dark)
	}
}
