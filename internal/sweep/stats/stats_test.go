package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.15g; want %.15g", what, got, want)
	}
}

func TestSampleOfWholeNumbers(t *testing.T) {
	values := []float64{math.NaN(), math.Inf(1)}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(11) {
		values = append(values, 1e12+float64(i)) // far from 0, where a sum of squares would lose the spread
	}
	s := Of(values)
	near(t, "the mean", Mean(s), 1e12+5, 0)
	near(t, "the deviation", s.Deviation(), math.Sqrt(11), 1e-15) // n(n+1)/12
	for percent, want := range map[float64]float64{0: 0, 25: 2.5, 50: 5, 95: 9.5, 100: 10} {
		near(t, "a percentile", s.Percentile(percent), 1e12+want, 0)
	}
	one := Of([]float64{3})
	near(t, "the percentile of one value", one.Percentile(99)+one.Deviation(), 3, 0)
}

// The ends of Wilson's interval are the shares p from which the one seen lies 1.96 standard errors away.
func TestWilson(t *testing.T) {
	for _, c := range [][2]int{{81, 263}, {1, 29}, {0, 20}, {1000, 1000}} {
		lo, hi := Wilson(c[0], c[1])
		seen, n := float64(c[0])/float64(c[1]), float64(c[1])
		near(t, "the low end", lo+1.959964*math.Sqrt(lo*(1-lo)/n), seen, 1e-7)
		near(t, "the high end", hi-1.959964*math.Sqrt(hi*(1-hi)/n), seen, 1e-7)
		if !(lo < hi) {
			t.Errorf("%v: %g to %g", c, lo, hi)
		}
	}
}

func TestEllipseHoldsItsShareOfANormalScatter(t *testing.T) {
	const count = 40000
	for _, bearing := range []float64{0.1, 1, 2.5} {
		random, east, north := rand.New(rand.NewPCG(2, 2)), make([]float64, count), make([]float64, count)
		sin, cos := math.Sincos(bearing)
		for i := range east {
			along, across := 300*random.NormFloat64(), 40*random.NormFloat64()
			east[i], north[i] = along*sin+across*cos, along*cos-across*sin
		}
		e := EllipseOf(east, north, 0.95)
		near(t, "the bearing", e.Bearing, bearing, 0.003)
		near(t, "the major axis", e.Major, 300*math.Sqrt(5.991), 10) // χ² from tables
		near(t, "the minor axis", e.Minor, 40*math.Sqrt(5.991), 1.5)
		majorEast, majorNorth := e.Edge(0)
		minorEast, minorNorth := e.Edge(math.Pi / 2)
		inside := 0.0
		for i := range east {
			if math.Hypot((east[i]*majorEast+north[i]*majorNorth)/e.Major/e.Major, (east[i]*minorEast+north[i]*minorNorth)/e.Minor/e.Minor) < 1 {
				inside++
			}
		}
		near(t, "the share inside", inside/count, 0.95, 0.004)
	}
}
