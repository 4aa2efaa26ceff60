package orbit

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const earth = 3.986004418e14

// keplerAt solves Kepler's equation in its classical form, for a conic in the plane with its periapsis along x.
func keplerAt(a, e, mean float64) geom.Vec {
	lo, hi := -50.0, 50.0
	for range 200 {
		x := (lo + hi) / 2
		if e < 1 && x-e*math.Sin(x) > mean || e > 1 && e*math.Sinh(x)-x > mean {
			hi = x
		} else {
			lo = x
		}
	}
	if e < 1 {
		return geom.V(a*(math.Cos(lo)-e), a*math.Sqrt(1-e*e)*math.Sin(lo), 0)
	}
	return geom.V(a*(math.Cosh(lo)-e), -a*math.Sqrt(e*e-1)*math.Sinh(lo), 0)
}

func TestAgainstKeplersEquation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.OneOf(rapid.Float64Range(0, 0.999), rapid.Float64Range(1.001, 20)).Draw(t, "e")
		a := rapid.Float64Range(7e6, 1e9).Draw(t, "periapsis") / (1 - e)
		from, to := rapid.Float64Range(-3, 3).Draw(t, "from"), rapid.Float64Range(-40, 40).Draw(t, "to")
		rate := math.Sqrt(earth / math.Abs(a*a*a))
		start := Elements{SemiMajorAxis: a, Eccentricity: e, MeanAnomaly: from}.At(earth, 0)
		got, want := start.After(earth, (to-from)/rate).Pos, keplerAt(a, e, to)
		if got.Sub(want).Len() > 1e-7*math.Abs(a)+1e-8*want.Len() {
			t.Fatalf("at %v; want %v", got, want)
		}
		if c := Through(start, earth); e > 1e-3 && from < -1e-3 && math.Abs(c.TimeToPeriapsis()*rate+from) > 1e-7 {
			t.Fatalf("%g s to periapsis; want %g", c.TimeToPeriapsis(), -from/rate)
		}
	})
}

func TestStraightFallAndParabola(t *testing.T) {
	// From rest, half the distance is fallen in √(r³ ÷ 2μ) × (½ + π/4).
	const r = 2e7
	fall := State{Pos: geom.V(r, 0, 0)}.After(earth, math.Sqrt(r*r*r/(2*earth))*(0.5+math.Pi/4))
	if math.Abs(fall.Pos.X-r/2) > 1e-4 {
		t.Errorf("fell to %v", fall.Pos)
	}
	// By Barker's equation, a parabola has turned by 90° after (4/3) × √(2q³ ÷ μ).
	quarter := 4.0 / 3 * math.Sqrt(2*r*r*r/earth)
	start := State{geom.V(r, 0, 0), geom.V(0, math.Sqrt(2*earth/r), 0)}
	if got := start.After(earth, quarter).Pos; got.Sub(geom.V(0, 2*r, 0)).Len() > 1e-4 {
		t.Errorf("the parabola is at %v", got)
	}
	if c := Through(start.After(earth, -quarter), earth); math.Abs(c.TimeToPeriapsis()-quarter) > 1e-5 {
		t.Errorf("%g s to periapsis; want %g", c.TimeToPeriapsis(), quarter)
	}
}

func TestElementsTurnTheOrbit(t *testing.T) {
	s := Elements{SemiMajorAxis: 1e7, Eccentricity: 0.2, Inclination: 30 * geom.Degree, Node: math.Pi / 2, Argument: math.Pi / 2}.At(earth, 0)
	if want := geom.V(-8e6*math.Sqrt(3)/2, 0, 4e6); s.Pos.Sub(want).Len() > 1e-6 {
		t.Errorf("periapsis at %v; want %v", s.Pos, want)
	}
	c := Through(s, earth)
	if got := geom.V(c.Apoapsis()/1.2e7, c.Inclination()/(30*geom.Degree), c.TimeToApoapsis()/(math.Pi*math.Sqrt(1e21/earth))); got.Sub(geom.V(1, 1, 1)).Len() > 1e-12 {
		t.Errorf("ratios %v", got)
	}
}

func TestArcStopsAtItsBounds(t *testing.T) {
	for _, c := range []struct{ speed, outer, want float64 }{{7000, 1e9, 6.4e6}, {12000, 1e9, 1e9}, {10500, 5e7, 5e7}, {8000, 1e9, 7e6}} {
		conic := Through(State{geom.V(7e6, 0, 0), geom.V(100, c.speed, 0)}, earth)
		if got := conic.Arc(6.4e6, c.outer)(1).Len(); math.Abs(got/c.want-1) > 1e-9 {
			t.Errorf("at %g m/s the arc ends %g m out; want %g", c.speed, got, c.want)
		}
	}
}
