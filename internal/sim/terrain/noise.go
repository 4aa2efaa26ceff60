package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Odd constants that spread a cell's coordinates over 64 bits.
const (
	spreadX = 0x9e3779b97f4a7c15
	spreadY = 0xc2b2ae3d27d4eb4f
	spreadZ = 0x165667b19e3779f9
)

func scramble(h uint64) uint64 { return (h ^ h>>32) * 0xd6e8feb86659fd93 }

// cellOf returns the key of the unit cube that holds p, and p's place in it.
func cellOf(p geom.Vec, seed uint64) (key uint64, x, y, z float64) {
	i, j, k := math.Floor(p.X), math.Floor(p.Y), math.Floor(p.Z)
	return seed + uint64(int64(i))*spreadX + uint64(int64(j))*spreadY + uint64(int64(k))*spreadZ, p.X - i, p.Y - j, p.Z - k
}

// ramp is a corner's random linear function, 128 times too large.
func ramp(key uint64, x, y, z float64) float64 {
	h := scramble(key)
	return float64(int8(h>>56))*x + float64(int8(h>>48))*y + float64(int8(h>>40))*z
}

// noise is gradient noise of wavelength about 1. Its standard deviation is about 0.27, and its slope
// is under noiseSlope.
func noise(p geom.Vec, seed uint64) float64 {
	key, x, y, z := cellOf(p, seed)
	sx, sy, sz := x*x*(3-2*x), y*y*(3-2*y), z*z*(3-2*z)
	near := geom.Lerp(
		geom.Lerp(ramp(key, x, y, z), ramp(key+spreadX, x-1, y, z), sx),
		geom.Lerp(ramp(key+spreadY, x, y-1, z), ramp(key+spreadY+spreadX, x-1, y-1, z), sx), sy)
	key, z = key+spreadZ, z-1
	far := geom.Lerp(
		geom.Lerp(ramp(key, x, y, z), ramp(key+spreadX, x-1, y, z), sx),
		geom.Lerp(ramp(key+spreadY, x, y-1, z), ramp(key+spreadY+spreadX, x-1, y-1, z), sx), sy)
	return geom.Lerp(near, far, sz) * (1.5 / 128)
}

const noiseSlope = 3

// octave is a point in a series of noises, each twice as fine as the last.
type octave struct {
	p      geom.Vec // in wavelengths
	length float64  // the wavelength, in m
	seed   uint64
}

// next also turns the axes, so that no two grids line up.
func (o *octave) next() {
	p := o.p
	o.p = geom.V(1.6*p.Y+1.2*p.Z+0.31, -1.6*p.X+0.72*p.Y-0.96*p.Z+0.57, -1.2*p.X-0.96*p.Y+1.28*p.Z+0.83)
	o.length /= 2
	o.seed++
}

// share is how much of the octave shows between samples that are spacing apart.
func (o *octave) share(spacing float64) float64 {
	if o.length >= 3*spacing {
		return 1
	}
	return max(0, o.length/(1.5*spacing)-1)
}

// sum adds the octaves down to a wavelength of finest, each gain times as strong as the last, and moves o past them.
func (o *octave) sum(finest, gain, spacing float64) (sum float64) {
	for strength := 1.0; o.length >= finest && o.length > 1.5*spacing; strength *= gain {
		sum += strength * o.share(spacing) * noise(o.p, o.seed)
		o.next()
	}
	return sum
}

// smooth rises from 0 to 1 as x does, with a slope of at most 1.5, and is level outside.
func smooth(x float64) float64 {
	if x <= 0 {
		return 0
	}
	if x >= 1 {
		return 1
	}
	return x * x * (3 - 2*x)
}

// upAt is the direction of up at a latitude and longitude in degrees.
func upAt(latitude, longitude float64) geom.Vec {
	sinLat, cosLat := math.Sincos(latitude * geom.Degree)
	sinLon, cosLon := math.Sincos(longitude * geom.Degree)
	return geom.V(cosLat*cosLon, cosLat*sinLon, sinLat)
}
