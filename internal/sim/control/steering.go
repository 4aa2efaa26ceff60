package control

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The gains leave room for a gimbal that lags by a third of a second.
const (
	angleGain = 1.0  // rad/s of turn for each radian of error
	rateGain  = 3.5  // 1/s
	trimGain  = 2.0  // 1/s²
	maxRate   = 0.35 // rad/s
	braking   = 0.4  // the share of the authority that a turn plans to stop with
)

// Plant is what the controller knows of the vessel, about each of its axes.
type Plant struct {
	Spin      geom.Vec // rad/s
	Inertia   geom.Vec // kg·m²
	Authority geom.Vec // N·m at full stick
	Upset     geom.Vec // N·m from the air
}

// Steering turns an attitude error into stick positions.
type Steering struct {
	Trim geom.Vec `cfg:"trim"` // learned, in rad/s²; it cancels thrust that is off centre
}

// Steer returns the stick that removes miss, the rotation from the present attitude to the wanted one.
func (s *Steering) Steer(miss geom.Vec, p *Plant, dt float64) geom.Vec {
	gentle := min(1, 0.1/dt) // a slow tick cannot carry the full gains
	axis := func(miss, spin, inertia, authority, upset float64, trim *float64) float64 {
		if authority <= 0 {
			*trim = 0
			return 0
		}
		reach, size := authority/inertia, math.Abs(miss)
		want := geom.Clamp(angleGain*gentle*size, 0, geom.Clamp(math.Sqrt(2*braking*reach*size), 0, maxRate))
		short := math.Copysign(want, miss) - spin
		stick := (rateGain*gentle*short + *trim - upset/inertia) / reach
		if math.Abs(stick) < 1 || stick*short < 0 {
			*trim = geom.Clamp(*trim+trimGain*gentle*gentle*short*dt, -reach, reach)
		}
		return geom.Clamp(stick, -1, 1)
	}
	return geom.V(
		axis(miss.X, p.Spin.X, p.Inertia.X, p.Authority.X, p.Upset.X, &s.Trim.X),
		axis(miss.Y, p.Spin.Y, p.Inertia.Y, p.Authority.Y, p.Upset.Y, &s.Trim.Y),
		axis(miss.Z, p.Spin.Z, p.Inertia.Z, p.Authority.Z, p.Upset.Z, &s.Trim.Z))
}

// Aim is the miss that brings the nose onto the unit vector dir without rolling.
func Aim(dir geom.Vec) geom.Vec { return geom.Between(geom.V(1, 0, 0), dir).RotationVector() }
