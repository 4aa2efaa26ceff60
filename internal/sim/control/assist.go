package control

import "github.com/gantry-sim/gantry/internal/sim/geom"

// settled is the spin below which SAS takes the attitude that it will hold, in rad/s.
const settled = 0.005

// Assist is SAS. The zero value has just been switched on.
type Assist struct {
	Holding bool      `cfg:"holding"`
	Held    geom.Quat `cfg:"held"`
	Steering
}

// Assist returns the stick with SAS flying every axis that is centred. It points the nose along
// aim, an inertial direction; if that is zero, it stops the turning and holds the attitude.
func (a *Assist) Assist(stick, aim geom.Vec, attitude geom.Quat, p *Plant, dt float64) geom.Vec {
	var miss geom.Vec
	switch {
	case !stick.IsZero():
		a.Holding = false
	case !aim.IsZero():
		a.Holding, miss = false, Aim(attitude.Unrotate(aim))
	case a.Holding:
		miss = attitude.Inverse().Mul(a.Held).RotationVector()
	case p.Spin.Len() < settled:
		a.Holding, a.Held = true, attitude
	}
	trim := a.Trim
	out := a.Steer(miss, p, dt)
	if stick.X != 0 {
		out.X, a.Trim.X = stick.X, trim.X
	}
	if stick.Y != 0 {
		out.Y, a.Trim.Y = stick.Y, trim.Y
	}
	if stick.Z != 0 {
		out.Z, a.Trim.Z = stick.Z, trim.Z
	}
	return out
}
