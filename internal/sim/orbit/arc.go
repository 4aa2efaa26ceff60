package orbit

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Arc returns the conic ahead as a function from 0…1 to position. It ends where the distance from
// the centre leaves inner…outer, or after one lap. Its points are even in eccentric anomaly, which
// draws a needle-thin hop as well as it does a circle. outer must be finite on an open path.
func (c *Conic) Arc(inner, outer float64) func(share float64) geom.Vec {
	alpha := c.Alpha
	if least := 1e-9 / c.Pos.Len(); math.Abs(alpha) < least { // draw a parabola as its neighbour
		alpha = -least
	}
	r0, root := c.Pos.Len(), math.Sqrt(math.Abs(alpha))
	sigma := c.Pos.Dot(c.Vel) / math.Sqrt(c.Mu)
	// anomaly is the eccentric or hyperbolic anomaly, on the way out, at a distance.
	anomaly := func(r float64) float64 {
		x := (1 - r*alpha) / c.Eccentricity
		if alpha > 0 {
			return math.Acos(geom.Clamp(x, -1, 1))
		}
		return math.Acosh(max(1, x))
	}
	span := 2 * math.Pi
	if hits, leaves := c.Periapsis() < inner, c.Apoapsis() > outer; (hits || leaves) && c.Eccentricity > 0 {
		now := math.Copysign(anomaly(r0), sigma)
		switch {
		case hits && sigma < 0:
			span = -anomaly(inner) - now
		case leaves:
			span = anomaly(outer) - now
		default:
			span = 2*math.Pi - anomaly(inner) - now
		}
	}
	return func(share float64) geom.Vec {
		x := max(0, span) * share / root
		c2, c3 := stumpff(alpha * x * x)
		g := (sigma*x*x*c2 + r0*x*(1-alpha*x*x*c3)) / math.Sqrt(c.Mu)
		return c.Pos.Scale(1-x*x*c2/r0).Along(c.Vel, g)
	}
}
