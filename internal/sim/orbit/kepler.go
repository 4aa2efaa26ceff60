// Package orbit solves two-body motion. Its frame is inertial, centred on the attracting body,
// with z to the north.
package orbit

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// State is a position in m and a velocity in m/s.
type State struct {
	Pos geom.Vec `cfg:"position"`
	Vel geom.Vec `cfg:"velocity"`
}

// After returns the state dt seconds on, round a body whose gravitational parameter is mu.
// It uses universal variables, so one path serves circles, hyperbolas and straight falls.
func (s State) After(mu, dt float64) State {
	r0 := s.Pos.Len()
	rootMu := math.Sqrt(mu)
	sigma := s.Pos.Dot(s.Vel) / rootMu
	alpha := 2/r0 - s.Vel.Dot(s.Vel)/mu // 1 / semi-major axis
	if alpha > 0 {
		if period := 2 * math.Pi / (rootMu * alpha * math.Sqrt(alpha)); math.Abs(dt) > period/2 {
			dt = math.Remainder(dt, period)
		}
	}
	if dt == 0 {
		return s
	}
	x, c2, c3, r := solveAnomaly(r0, sigma, alpha, rootMu*dt)
	f, g := 1-x*x*c2/r0, dt-x*x*x*c3/rootMu
	fDot, gDot := rootMu*x*(alpha*x*x*c3-1)/(r*r0), 1-x*x*c2/r
	return State{s.Pos.Scale(f).Along(s.Vel, g), s.Pos.Scale(fDot).Along(s.Vel, gDot)}
}

// solveAnomaly finds the universal anomaly x at which √μ·t equals goal. Time grows with x, so a
// bracket round the root rescues Newton's method wherever it would jump out or crawl.
func solveAnomaly(r0, sigma, alpha, goal float64) (x, c2, c3, r float64) {
	lo, hi := 0.0, math.Inf(1)
	if goal < 0 {
		lo, hi = math.Inf(-1), 0
	}
	x = goal / r0
	last := math.Inf(1)
	for range 300 {
		z := alpha * x * x
		c2, c3 = stumpff(z)
		miss := sigma*x*x*c2 + (1-alpha*r0)*x*x*x*c3 + r0*x - goal
		r = sigma*x*(1-z*c3) + (1-alpha*r0)*x*x*c2 + r0
		step := miss / r
		if math.Abs(step) <= 2e-15*math.Abs(x) || hi-lo <= 2e-15*math.Abs(x) {
			break
		}
		if miss*0 != 0 { // overflow, far out on a hyperbola
			miss = x
		}
		if miss > 0 {
			hi = x
		} else {
			lo = x
		}
		next := x - step
		if inside := next > lo && next < hi; !inside || math.Abs(step) > last/2 {
			if next = (lo + hi) / 2; math.IsInf(next, 0) {
				next = 2 * x
			}
		}
		last, x = math.Abs(next-x), next
	}
	return x, c2, c3, r
}

// stumpff returns the Stumpff functions C(z) and S(z). Near zero their closed forms cancel.
func stumpff(z float64) (c2, c3 float64) {
	switch {
	case z > 0.25:
		x := math.Sqrt(z)
		s, c := math.Sincos(x)
		return (1 - c) / z, (x - s) / (x * z)
	case z < -0.25:
		x := math.Sqrt(-z)
		return (1 - math.Cosh(x)) / z, (x - math.Sinh(x)) / (x * z)
	}
	c2 = 1.0/2 - z*(1.0/24-z*(1.0/720-z*(1.0/40320-z*(1.0/3628800-z*(1.0/479001600-z/87178291200)))))
	c3 = 1.0/6 - z*(1.0/120-z*(1.0/5040-z*(1.0/362880-z*(1.0/39916800-z*(1.0/6227020800-z/1307674368000)))))
	return c2, c3
}
