package orbit

import (
	"errors"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Elements are an orbit as files give it.
type Elements struct {
	SemiMajorAxis float64 `cfg:"semiMajorAxis,required" range:"-1e15,1e15"` // m; negative on a hyperbola
	Eccentricity  float64 `cfg:"eccentricity" range:"0,1000"`
	Inclination   float64 `cfg:"inclination,deg"`
	Node          float64 `cfg:"longitudeOfAscendingNode,deg"`
	Argument      float64 `cfg:"argumentOfPeriapsis,deg"`
	MeanAnomaly   float64 `cfg:"meanAnomalyAtEpoch" range:"-1e6,1e6"` // rad at time 0, as the game writes it
}

// Check refuses elements that describe no conic.
func (e Elements) Check() error {
	if e.SemiMajorAxis*(1-e.Eccentricity) < 1 {
		return errors.New("semiMajorAxis must be positive with an eccentricity below 1, and negative above 1")
	}
	return nil
}

// At returns the state at time t.
func (e Elements) At(mu, t float64) State {
	q := e.SemiMajorAxis * (1 - e.Eccentricity)
	z := geom.V(0, 0, 1)
	turn := geom.AxisAngle(z, e.Node).Mul(geom.AxisAngle(geom.V(1, 0, 0), e.Inclination)).Mul(geom.AxisAngle(z, e.Argument))
	periapsis := State{turn.Rotate(geom.V(q, 0, 0)), turn.Rotate(geom.V(0, math.Sqrt(mu*(1+e.Eccentricity)/q), 0))}
	a := math.Abs(e.SemiMajorAxis)
	return periapsis.After(mu, t+e.MeanAnomaly*math.Sqrt(a*a*a/mu))
}

// Conic is the path through a state.
type Conic struct {
	State
	Mu           float64
	Alpha        float64  // 1 / semi-major axis, in 1/m
	Momentum     geom.Vec // r × v
	Eccentricity float64
	Apse         geom.Vec // towards periapsis, as long as the eccentricity
}

// Through returns the conic that s lies on.
func Through(s State, mu float64) Conic {
	r, h := s.Pos.Len(), s.Pos.Cross(s.Vel)
	apse := s.Vel.Cross(h).Scale(1/mu).Along(s.Pos, -1/r)
	return Conic{s, mu, 2/r - s.Vel.Dot(s.Vel)/mu, h, apse.Len(), apse}
}

// Periapsis is the least distance from the centre.
func (c *Conic) Periapsis() float64 {
	return c.Momentum.Dot(c.Momentum) / (c.Mu * (1 + c.Eccentricity))
}

// Apoapsis is the greatest distance from the centre: +Inf on an open path.
func (c *Conic) Apoapsis() float64 {
	if c.Alpha <= 0 {
		return math.Inf(1)
	}
	return (1 + c.Eccentricity) / c.Alpha
}

// Period is the time of one lap: +Inf on an open path.
func (c *Conic) Period() float64 {
	if c.Alpha <= 0 {
		return math.Inf(1)
	}
	return 2 * math.Pi / c.MeanMotion()
}

// Inclination is the tilt from the equator.
func (c *Conic) Inclination() float64 { return c.Momentum.Angle(geom.V(0, 0, 1)) }

// MeanMotion is the rate of the mean anomaly, in rad/s.
func (c *Conic) MeanMotion() float64 {
	a := math.Abs(c.Alpha)
	return math.Sqrt(c.Mu * a * a * a)
}

// sincePeriapsis is negative on the way in.
func (c *Conic) sincePeriapsis() float64 {
	r, sigma := c.Pos.Len(), c.Pos.Dot(c.Vel)/math.Sqrt(c.Mu)
	eSin := sigma * math.Sqrt(math.Abs(c.Alpha))
	switch {
	case math.Abs(c.Alpha*r) < 1e-9: // a parabola, by Barker's equation
		return sigma * (c.Periapsis() + sigma*sigma/6) / math.Sqrt(c.Mu)
	case c.Alpha > 0:
		return (math.Atan2(eSin, 1-r*c.Alpha) - eSin) / c.MeanMotion()
	}
	return (eSin - math.Asinh(eSin/c.Eccentricity)) / c.MeanMotion()
}

// TimeToApoapsis is +Inf on an open path.
func (c *Conic) TimeToApoapsis() float64 { return c.Period()/2 - c.sincePeriapsis() }

// TimeToPeriapsis is +Inf on the way out of an open path.
func (c *Conic) TimeToPeriapsis() float64 {
	t := c.sincePeriapsis()
	if t > 0 {
		return c.Period() - t
	}
	return -t
}
