package aero

import "github.com/gantry-sim/gantry/internal/sim/geom"

// Table is a function of one variable, straight between its points and level beyond them.
type Table []struct{ X, Y float64 }

// At evaluates the table.
func (t Table) At(x float64) float64 {
	if x <= t[0].X {
		return t[0].Y
	}
	for i := 1; i < len(t); i++ {
		if x < t[i].X {
			return geom.Lerp(t[i-1].Y, t[i].Y, (x-t[i-1].X)/(t[i].X-t[i-1].X))
		}
	}
	return t[len(t)-1].Y
}

// dragScale is the product of the game's two global drag multipliers.
const dragScale = 0.8

var (
	// bluntness maps a face's Cd to the share of its area that counts.
	bluntness = Table{{0.05, 0.0025}, {0.4, 0.15}, {0.7, 0.35}, {0.75, 0.45}, {0.8, 0.66}, {0.85, 0.8}, {0.9, 0.89}, {1, 1}}
	// viscosity scales drag by density × speed, a stand-in for the Reynolds number.
	viscosity = Table{{0, 4}, {0.0001, 3}, {0.01, 2}, {0.1, 1.2}, {1, 1}, {100, 1}, {200, 0.82}, {500, 0.86}, {1000, 0.9}, {10000, 0.95}}
)

// regime is the game's drag curves at one Mach number.
type regime struct {
	mach            float64
	tip, side, tail float64 // for a face that meets, grazes or trails the flow
	scale           float64
	power           float64 // the exponent on bluntness
}

// regimes holds the five curves on one set of Mach numbers, so that one search serves them all.
var regimes = func() []regime {
	tip := Table{{0, 1}, {0.85, 1.19}, {1.1, 2.83}, {5, 4}}
	side := Table{{0, 0.02}, {0.85, 0.02}, {1.1, 0.0025}, {2, 0.0021}, {5, 0.0033}}
	tail := Table{{0, 1}, {0.85, 1}, {1.1, 0.25}, {1.4, 0.22}, {5, 0.15}, {25, 0.14}}
	scale := Table{{0, 0.5}, {0.85, 0.5}, {1.1, 1.3}, {2, 0.7}, {5, 0.6}, {10, 0.85}, {25, 0.95}}
	power := Table{{0, 1}, {0.85, 1.25}, {1.1, 2.5}, {5, 3}}
	var rs []regime
	for _, m := range []float64{0, 0.85, 1.1, 1.4, 2, 5, 10, 25} {
		rs = append(rs, regime{m, tip.At(m), side.At(m), tail.At(m), scale.At(m), power.At(m)})
	}
	return rs
}()

func (r *regime) set(mach float64) {
	for i := 1; i < len(regimes); i++ {
		if a, b := &regimes[i-1], &regimes[i]; mach < b.mach {
			t := (mach - a.mach) / (b.mach - a.mach)
			r.tip, r.side, r.tail = geom.Lerp(a.tip, b.tip, t), geom.Lerp(a.side, b.side, t), geom.Lerp(a.tail, b.tail, t)
			r.scale, r.power = geom.Lerp(a.scale, b.scale, t), geom.Lerp(a.power, b.power, t)
			return
		}
	}
	*r = regimes[len(regimes)-1]
}
