package body

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Wind is the motion of the air over the ground, the same everywhere but for height.
type Wind struct {
	Speed      float64 `cfg:"speed" range:"0,500"`     // m/s at sea level
	Direction  float64 `cfg:"direction" range:"0,360"` // degrees: where it blows from
	Shear      float64 `cfg:"shear" range:"-1,1"`      // m/s gained with each metre of altitude
	Turbulence float64 `cfg:"turbulence" range:"0,50"` // m/s: the root mean square of each component
	Seed       int64   `cfg:"seed"`

	north, east float64 // the unit direction in which it blows
}

// Update must be called after Direction changes.
func (w *Wind) Update() {
	sin, cos := math.Sincos(w.Direction * geom.Degree)
	w.north, w.east = -cos, -sin
}

// Blows reports whether there is a steady wind at any height.
func (w *Wind) Blows() bool { return w.Speed != 0 || w.Shear != 0 }

// At is the steady wind's velocity where up points up.
func (w *Wind) At(up geom.Vec, altitude float64) geom.Vec {
	north, east := Compass(up)
	return north.Scale(w.north).Along(east, w.east).Scale(geom.Clamp(w.Speed+w.Shear*altitude, -500, 500))
}

// The size of the eddies, in m, and the least speed at which they pass, in m/s.
const (
	eddyLength = 200
	eddySpeed  = 5
)

// Stir advances a gust, given as north, east and down, by dt. Each component is a first-order
// Markov process along the flight path, as in Dryden's model. The noise depends only on the seed,
// the stream and the tick, so no vessel's air depends on another's.
func (w *Wind) Stir(gust geom.Vec, airspeed, dt float64, stream uint64, tick int64) geom.Vec {
	keep := math.Exp(-max(airspeed, eddySpeed) * dt / eddyLength)
	bits := mix(mix(uint64(w.Seed)^mix(stream)) + uint64(tick))
	noise := geom.V(bell(mix(bits+1)), bell(mix(bits+2)), bell(mix(bits+3)))
	return gust.Scale(keep).Along(noise, w.Turbulence*math.Sqrt(1-keep*keep))
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// bell sums four uniform draws into a nearly normal one, with variance 1.
func bell(bits uint64) float64 {
	sum := bits&0xffff + bits>>16&0xffff + bits>>32&0xffff + bits>>48
	return (float64(sum)/0xffff - 2) * math.Sqrt(3)
}
