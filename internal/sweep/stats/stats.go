// Package stats describes samples: their spread, a share's uncertainty, and the ellipse round a scatter.
package stats

import (
	"math"
	"slices"
)

// Sample is finite numbers in rising order.
type Sample []float64

// Of makes a sample of the values that are finite.
func Of(values []float64) Sample {
	s := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	slices.Sort(s)
	return s
}

// Percentile interpolates between ranks, as NumPy, R and a spreadsheet's PERCENTILE do. s must not be empty.
func (s Sample) Percentile(percent float64) float64 {
	rank, share := math.Modf(percent / 100 * float64(len(s)-1))
	below := s[int(rank)]
	if share == 0 {
		return below
	}
	return below + share*(s[int(rank)+1]-below)
}

// Mean sums the differences from the first value, which keeps the digits of a small spread far from 0.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, x := range values {
		sum += x - values[0]
	}
	return values[0] + sum/float64(len(values))
}

// Covariance is the unbiased estimate, and 0 for one pair.
func Covariance(x, y []float64) float64 {
	meanX, meanY, sum := Mean(x), Mean(y), 0.0
	for i := range x {
		sum += (x[i] - meanX) * (y[i] - meanY)
	}
	return sum / float64(max(1, len(x)-1))
}

// Deviation is the sample's standard deviation.
func (s Sample) Deviation() float64 { return math.Sqrt(Covariance(s, s)) }

// Wilson gives the 95 % confidence interval of a share, of which hits were seen in some trials.
func Wilson(hits, trials int) (lo, hi float64) {
	const z = 1.959963984540054
	k, n := float64(hits), float64(trials)
	middle, half := (k+z*z/2)/(n+z*z), z/(n+z*z)*math.Sqrt(k*(n-k)/n+z*z/4)
	lo, hi = middle-half, middle+half
	if hits == 0 { // exactly, in spite of rounding
		lo = 0
	}
	if hits == trials {
		hi = 1
	}
	return lo, hi
}

// Ellipse is centred on a scatter's mean.
type Ellipse struct {
	Major, Minor float64 // half of each axis
	Bearing      float64 // of the major axis, in radians from north towards east: 0 to π
}

// EllipseOf gives the ellipse that holds a share of a normal distribution with the points' covariance.
func EllipseOf(east, north []float64, share float64) Ellipse {
	ee, nn, en := Covariance(east, east), Covariance(north, north), Covariance(east, north)
	middle, half := (ee+nn)/2, math.Hypot((nn-ee)/2, en)
	scale := -2 * math.Log1p(-share) // χ² with two degrees of freedom
	return Ellipse{
		Major: math.Sqrt(scale * (middle + half)), Minor: math.Sqrt(scale * max(0, middle-half)),
		Bearing: math.Mod(math.Atan2(2*en, nn-ee)/2+math.Pi, math.Pi),
	}
}

// Edge is the point at an angle round the ellipse, as a parameter.
func (e Ellipse) Edge(angle float64) (east, north float64) {
	along, across := e.Major*math.Cos(angle), e.Minor*math.Sin(angle)
	sin, cos := math.Sincos(e.Bearing)
	return along*sin + across*cos, along*cos - across*sin
}
