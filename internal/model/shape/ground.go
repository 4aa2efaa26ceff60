package shape

import (
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
)

// level is a deck on the centre line, at a height.
func level(height, back, front, half float64) deck {
	return deck{Z: -height, Back: back, Front: front, Half: half}
}

// armed returns pens for a turret about a pivot and for its gun about a trunnion.
func armed(b pen, pivot, trunnion vec) (turret, gun pen) {
	turret = turning(b, pivot, down, Joint(ig.Turret, azimuth))
	return turret, turning(turret, trunnion, right, Joint(ig.Gun, elevation))
}

func tank(b pen) {
	b = b.Coarse(10)
	b.Block(olive, level(0.45, -3.2, 2.9, 1.15), level(1.05, -3.7, 3.7, 1.15))
	b.Block(olive, level(0.95, -3.7, 3.7, 1.8), level(1.2, -3.7, 3.6, 1.8), level(1.55, -3.6, 2, 1.7))
	b.Box(v(-2.8, 0, -1.56), v(1.2, 2.2, 0.04), dark)
	for _, side := range b.Both() {
		side.At(0, 1.45, 0).Block(rubber, level(0, -2.6, 2.6, 0.3), level(0.65, -3.55, 3.5, 0.3), level(0.95, -3.5, 3.45, 0.3))
		spaced(6, 2.35, func(x float64) { side.Rod(v(x, 1.6, -0.42), v(x, 1.79, -0.42), 0.36, olive) })
	}
	turret, gun := armed(b, vec{}, v(1.4, 0, -1.95))
	turret.Block(olive, level(1.55, -1.5, 1.3, 1.15), level(1.8, -2.3, 1.8, 1.45), level(2.35, -2.1, 1, 1.1))
	turret.Rod(v(-0.5, 0.5, -2.3), v(-0.5, 0.5, -2.55), 0.35, khaki)
	turret.Bar(v(-1.8, -0.8, -2.3), v(-1.9, -0.8, -4), 0.015, black)
	gun.At(0, 0, -1.95).Lathe(at(1.2, 0.3, olive), at(2, 0.24, olive), at(2, 0.11, olive), at(3.6, 0.1, khaki), at(3.7, 0.15, khaki), at(4.3, 0.15, olive), at(4.4, 0.09, olive), at(6.2, 0.08, black))
}

func truck(b pen) {
	b = b.Coarse(10)
	b.Box(v(0, 0, -0.85), v(7.4, 1, 0.3), black)
	b.Block(olive, level(0.9, 1.7, 3.7, 1.2), level(1.9, 1.7, 3.7, 1.2), level(2.75, 1.7, 3.4, 1.12))
	b.Panel(glass, v(3.7, -1, -1.97), v(3.7, 1, -1.97), v(3.46, 0.97, -2.64), v(3.46, -0.97, -2.64))
	b.Box(v(3.75, 0, -0.85), v(0.2, 2.4, 0.25), dark)
	b.Box(v(3.7, 0, -1.4), v(0.04, 1.3, 0.55), black)
	b.Box(v(-1.1, 0, -1.45), v(5.2, 2.45, 0.7), olive)
	b.Box(v(-1.1, 0, -2.3), v(5.1, 2.4, 1), khaki)
	roof(b.At(-1.1, 0, 0), 2.55, 1.2, 2.8, 3.2, khaki)
	for _, side := range b.Both() {
		pane(side, glass, 1.17, 2.3, 3.2, 2, 2.55)
		for _, x := range [...]float64{2.6, -1.2, -2.5} {
			tyre(side, v(x, 1.02, -0.55), right, 0.55, 0.45)
		}
	}
}

func ship(b pen) {
	b = b.Coarse(10)
	var loops [][]vec
	for _, s := range [...]struct{ x, half, sheer, rake float64 }{{-55, 5.5, 4.5, 0}, {-35, 7, 4.5, 0}, {5, 7.2, 4.8, 0}, {28, 5.6, 5.8, 1}, {44, 2.9, 6.8, 3}, {53, 0.05, 7.6, 6}} {
		side := []vec{v(s.x+s.rake, s.half, -s.sheer), v(s.x+0.2*s.rake, 0.86*s.half, -0.7), v(s.x, 0.82*s.half, 0.2), v(s.x-s.rake, 0.3*s.half, 4)}
		for i := 3; i >= 0; i-- {
			side = append(side, side[i].Mul(v(1, -1, 1)))
		}
		loops = append(loops, side)
	}
	b.Solid(loops, func(_, i int) mesh.Paint { return [8]mesh.Paint{grey, black, rust, rust, rust, black, grey, dark}[i] })
	b.Block(grey, level(4.5, -34, 22, 6), level(9, -33, 20, 5.3))
	b.Block(grey, level(9, 4, 19, 5), level(12.2, 5, 18, 4.6))
	b.Block(glass, level(12.2, 9, 18, 4.6), level(13.1, 9, 18.2, 4.6))
	b.Block(grey, level(13.1, 5, 18.4, 4.8), level(13.8, 5, 18, 4.6))
	b.Block(grey, level(13.8, 6, 11, 2), level(24, 7.6, 9, 0.6))
	b.Bar(v(8.3, 0, -24), v(8.3, 0, -31), 0.18, dark)
	b.Bar(v(8.3, -4.5, -22), v(8.3, 4.5, -22), 0.15, dark)
	b.Block(grey, level(9, -15, -5, 3), level(15, -14.5, -7.5, 2.2))
	b.Block(black, level(15, -14.3, -7.8, 2), level(16, -14.3, -8.3, 1.8))
	bubble(upright(b.At(-26, 0, -10.6)), -1.9, 1.9, 1.8, 1, white)
	b.Box(v(-45, 0, -4.55), v(10, 0.4, 0.05), white) // the flight deck's line
	turret, gun := armed(b, v(34, 0, 0), v(35, 0, -7.6))
	turret.Block(grey, level(5.8, 31.5, 36.5, 2), level(8.6, 32, 35, 1.3))
	gun.Rod(v(35, 0, -7.6), v(41.5, 0, -7.6), 0.18, dark)
}

func person(b pen) {
	b, skin := b.Coarse(8), mesh.RGB(0xB98A68, 0.1)
	standing := b.In(mesh.Affine{X: down.Neg(), Y: right, Z: ahead})
	standing.Lathe(oval(0.86, 0.17, 0.7, 0, olive), oval(1.08, 0.16, 0.7, 0, khaki), oval(1.42, 0.21, 0.65, 0, khaki), oval(1.51, 0.06, 1, 0, skin),
		oval(1.58, 0.085, 1.1, 0.01, skin), oval(1.67, 0.095, 1.1, 0.01, olive), oval(1.67, 0.125, 1.1, 0, olive), oval(1.76, 0.1, 1.1, 0, olive), oval(1.8, 0.03, 1, 0, olive))
	chamfered(b, v(-0.2, 0, -1.25), v(0.18, 0.3, 0.4), olive)
	for i, side := range b.Both() {
		step := 0.12 - 0.24*float64(i)
		side.Rod(v(0, 0.09, -0.9), v(step, 0.11, -0.08), 0.075, olive)
		side.Box(v(step+0.05, 0.11, -0.05), v(0.27, 0.11, 0.1), black)
		side.Rod(v(0, 0.23, -1.43), v(-step, 0.28, -0.9), 0.05, khaki)
		side.Rod(v(-step, 0.28, -0.9), v(-1.2*step, 0.28, -0.8), 0.04, skin)
	}
}
