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
	gain := angleGain * gentleness(dt)
	rate := func(miss, inertia, authority float64) float64 {
		size := math.Abs(miss)
		want := geom.Clamp(gain*size, 0, maxRate)
		if stoppable := 2 * braking * authority * size; want*want*inertia > stoppable {
			want = math.Sqrt(stoppable / inertia)
		}
		return math.Copysign(want, miss)
	}
	return s.Turn(geom.V(rate(miss.X, p.Inertia.X, p.Authority.X), rate(miss.Y, p.Inertia.Y, p.Authority.Y), rate(miss.Z, p.Inertia.Z, p.Authority.Z)), p, dt)
}

// gentleness lowers the gains for a tick too slow to carry them.
func gentleness(dt float64) float64 {
	if dt > 0.1 {
		return 0.1 / dt
	}
	return 1
}

// Turn returns the stick that brings the spin to want, in rad/s.
func (s *Steering) Turn(want geom.Vec, p *Plant, dt float64) geom.Vec {
	gentle, short := gentleness(dt), want.Sub(p.Spin)
	return geom.V(
		drive(short.X*gentle, p.Inertia.X, p.Authority.X, p.Upset.X, gentle*dt, &s.Trim.X),
		drive(short.Y*gentle, p.Inertia.Y, p.Authority.Y, p.Upset.Y, gentle*dt, &s.Trim.Y),
		drive(short.Z*gentle, p.Inertia.Z, p.Authority.Z, p.Upset.Z, gentle*dt, &s.Trim.Z))
}

// drive is the stick for one axis whose spin falls short. The trim stops learning at the stops.
func drive(short, inertia, authority, upset, dt float64, trim *float64) float64 {
	if authority <= 0 {
		*trim = 0
		return 0
	}
	stick := ((rateGain*short+*trim)*inertia - upset) / authority
	if math.Abs(stick) < 1 || stick*short < 0 {
		if *trim += trimGain * short * dt; math.Abs(*trim)*inertia > authority {
			*trim = math.Copysign(authority/inertia, *trim)
		}
	}
	return geom.Clamp(stick, -1, 1)
}

// Aim is the miss that brings the nose onto the unit vector dir without rolling.
func Aim(dir geom.Vec) geom.Vec {
	if dir.X > 0.99 { // the arcsine's series is good to a ten-thousandth here
		return geom.V(0, -dir.Z, dir.Y).Scale(1 + (dir.Y*dir.Y+dir.Z*dir.Z)/6)
	}
	return geom.Between(geom.V(1, 0, 0), dir).RotationVector()
}
