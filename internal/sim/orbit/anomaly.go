package orbit

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// round is the eccentricity, or the sine of the inclination, below which it defines no direction.
const round = 1e-11

// Normal is the unit vector along the angular momentum. A straight fall is given one square to it.
func (c *Conic) Normal() geom.Vec {
	if c.Momentum.IsZero() {
		return c.Pos.Unit().Perpendicular()
	}
	return c.Momentum.Unit()
}

// ascending points to the ascending node, or along x for an orbit in the equator.
func (c *Conic) ascending() geom.Vec {
	n := c.Normal()
	if line := geom.V(-n.Y, n.X, 0); line.Len() > round {
		return line.Unit()
	}
	return geom.V(1, 0, 0)
}

// apse points to periapsis, or to the ascending node on a circle.
func (c *Conic) apse() geom.Vec {
	if c.Eccentricity > round {
		return c.Apse.Unit()
	}
	return c.ascending()
}

func (c *Conic) angle(from, to geom.Vec) float64 {
	return math.Atan2(from.Cross(to).Dot(c.Normal()), from.Dot(to))
}

// Node is the longitude of the ascending node, 0…2π.
func (c *Conic) Node() float64 {
	line := c.ascending()
	return geom.Wrap(math.Atan2(line.Y, line.X))
}

// Argument is the argument of periapsis, 0…2π.
func (c *Conic) Argument() float64 { return geom.Wrap(c.angle(c.ascending(), c.apse())) }

// AnomalyOf is the true anomaly, −π…π, of a direction in the orbit's plane.
func (c *Conic) AnomalyOf(dir geom.Vec) float64 { return c.angle(c.apse(), dir) }

// TrueAnomaly is −π…π.
func (c *Conic) TrueAnomaly() float64 { return c.AnomalyOf(c.Pos) }

// EccentricAnomaly is −π…π, or the hyperbolic anomaly on an open path.
func (c *Conic) EccentricAnomaly() float64 {
	if c.Eccentricity < 0.5 { // the form below has no meaning on a circle, and this one none in a straight fall
		return c.eccentric(c.TrueAnomaly())
	}
	eSin := c.Pos.Dot(c.Vel) * math.Sqrt(math.Abs(c.Alpha)/c.Mu)
	if c.Alpha > 0 {
		return math.Atan2(eSin, 1-c.Pos.Len()*c.Alpha)
	}
	return math.Asinh(eSin / c.Eccentricity)
}

// MeanAnomaly is −π…π on a closed path.
func (c *Conic) MeanAnomaly() float64 { return c.mean(c.EccentricAnomaly()) }

func (c *Conic) eccentric(trueAnomaly float64) float64 {
	e := c.Eccentricity
	sin, cos := math.Sincos(trueAnomaly)
	if sin *= math.Sqrt(math.Abs(1 - e*e)); c.Alpha > 0 {
		return math.Atan2(sin, e+cos)
	}
	return math.Asinh(sin / max(1+e*cos, 0))
}

func (c *Conic) mean(eccentric float64) float64 {
	if c.Alpha > 0 {
		return eccentric - c.Eccentricity*math.Sin(eccentric)
	}
	return c.Eccentricity*math.Sinh(eccentric) - eccentric
}

// TimeTo is the time until a true anomaly is next reached. On an open path it is negative if that is past.
func (c *Conic) TimeTo(trueAnomaly float64) float64 {
	ahead := c.mean(c.eccentric(trueAnomaly)) - c.MeanAnomaly()
	if c.Alpha > 0 {
		ahead = geom.Wrap(ahead)
	}
	return ahead / c.MeanMotion()
}

// RadiusAt is the distance from the centre at a true anomaly.
func (c *Conic) RadiusAt(trueAnomaly float64) float64 {
	return c.Momentum.Dot(c.Momentum) / c.Mu / (1 + c.Eccentricity*math.Cos(trueAnomaly))
}

// AnomalyAt is the true anomaly, 0…π, at a distance, or at the apsis that is nearest to it.
func (c *Conic) AnomalyAt(radius float64) float64 {
	return math.Acos(geom.Clamp((c.Momentum.Dot(c.Momentum)/c.Mu/radius-1)/max(c.Eccentricity, round), -1, 1))
}
