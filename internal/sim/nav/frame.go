package nav

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Axes are a set of directions that turn. As with a vessel's, x is ahead, y right and z down, so
// that a heading, a pitch and a roll name an attitude in them.
type Axes struct {
	Rot  geom.Quat // from the axes to the inertial frame
	Spin geom.Vec  // inertial, rad/s
}

// Facing returns the axes with x along ahead and z as near to down as may be.
func Facing(ahead, down geom.Vec) geom.Quat {
	if ahead = ahead.Unit(); ahead.IsZero() {
		ahead = down.Unit().Perpendicular()
	}
	if down = down.Unit().Across(ahead); down.Len() < 1e-9 {
		down = ahead.Perpendicular()
	}
	down = down.Unit()
	return geom.FromAxes(ahead, down.Cross(ahead), down)
}

// Inertial axes have x to the north and z away from the inertial frame's x.
func Inertial() Axes { return Axes{Rot: Facing(geom.V(0, 0, 1), geom.V(-1, 0, 0))} }

// sweep is how fast the line from the centre turns.
func sweep(s orbit.State) geom.Vec { return s.Pos.Cross(s.Vel).Scale(1 / s.Pos.Dot(s.Pos)) }

// Surface axes are north, east and down.
func Surface(s orbit.State, up geom.Vec) Axes {
	a := Axes{Facing(geom.V(0, 0, 1).Across(up), up.Neg()), sweep(s)}
	if level := up.X*up.X + up.Y*up.Y; level > 1e-6 { // north swings too, towards the poles
		a.Spin = a.Spin.Along(up, a.Spin.Z*up.Z/level)
	}
	return a
}

// Orbital axes are prograde, normal and radial out.
func Orbital(s orbit.State) Axes { return Axes{Facing(s.Vel, s.Pos), sweep(s)} }

// Along returns axes with x along a velocity, which changes at accel, and y level.
func Along(velocity, accel, up geom.Vec) Axes {
	a := Axes{Rot: Facing(velocity, up.Neg())}
	if square := velocity.Dot(velocity); square > 0.01 {
		a.Spin = velocity.Cross(accel).Scale(1 / square)
	}
	return a
}

// Bearing is the heading, 0…2π, and the pitch of a direction given in some axes.
func Bearing(dir geom.Vec) (heading, pitch float64) {
	return geom.Wrap(math.Atan2(dir.Y, dir.X)), math.Atan2(-dir.Z, math.Hypot(dir.X, dir.Y))
}

// Angles is the inverse of geom.Euler. Unlike Quat.Euler it is exact however near the nose is to
// the vertical, where heading and roll swing together.
func Angles(q geom.Quat) (heading, pitch, roll float64) {
	heading, pitch = Bearing(q.Rotate(geom.V(1, 0, 0)))
	rest := geom.Euler(heading, pitch, 0).Inverse().Mul(q)
	return heading, pitch, math.Remainder(2*math.Atan2(rest.X, rest.W), 2*math.Pi)
}
