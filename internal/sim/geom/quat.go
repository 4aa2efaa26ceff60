package geom

import "math"

// Quat is a rotation as a unit quaternion.
type Quat struct{ X, Y, Z, W float64 }

// Identity is no rotation.
func Identity() Quat { return Quat{W: 1} }

// AxisAngle turns by angle about the unit vector axis.
func AxisAngle(axis Vec, angle float64) Quat {
	s, c := math.Sincos(angle / 2)
	return Quat{axis.X * s, axis.Y * s, axis.Z * s, c}
}

// Between is the shortest rotation that takes the unit vector from onto to.
func Between(from, to Vec) Quat {
	w := 1 + from.Dot(to)
	if w < 1e-12 {
		return AxisAngle(from.Perpendicular(), math.Pi)
	}
	c := from.Cross(to)
	return Quat{c.X, c.Y, c.Z, w}.Unit()
}

// Euler turns a frame by heading about z, then pitch about the new y, then roll about the new x.
func Euler(heading, pitch, roll float64) Quat {
	return AxisAngle(V(0, 0, 1), heading).Mul(AxisAngle(V(0, 1, 0), pitch)).Mul(AxisAngle(V(1, 0, 0), roll))
}

// Euler is the inverse of the function Euler. Within half a degree of straight up or down, where
// heading and roll are one turn and would swing with every wobble, roll reads zero.
func (q Quat) Euler() (heading, pitch, roll float64) {
	m := q.Mat()
	level := math.Hypot(m.X.X, m.Y.X)
	pitch = math.Atan2(-m.Z.X, level)
	if level < 0.5*Degree {
		return Wrap(math.Atan2(-m.X.Y, m.Y.Y)), pitch, 0
	}
	return Wrap(math.Atan2(m.Y.X, m.X.X)), pitch, math.Atan2(m.Z.Y, m.Z.Z)
}

// FromAxes is the rotation that takes the x, y and z axes onto three orthonormal vectors.
func FromAxes(x, y, z Vec) Quat {
	switch {
	case x.X+y.Y+z.Z > 0:
		return Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}.Unit()
	case x.X > y.Y && x.X > z.Z:
		return Quat{1 + x.X - y.Y - z.Z, y.X + x.Y, z.X + x.Z, y.Z - z.Y}.Unit()
	case y.Y > z.Z:
		return Quat{y.X + x.Y, 1 + y.Y - x.X - z.Z, z.Y + y.Z, z.X - x.Z}.Unit()
	}
	return Quat{z.X + x.Z, z.Y + y.Z, 1 + z.Z - x.X - y.Y, x.Y - y.X}.Unit()
}

// Mul returns the rotation that does p, then q.
func (q Quat) Mul(p Quat) Quat {
	return Quat{
		q.W*p.X + q.X*p.W + q.Y*p.Z - q.Z*p.Y,
		q.W*p.Y - q.X*p.Z + q.Y*p.W + q.Z*p.X,
		q.W*p.Z + q.X*p.Y - q.Y*p.X + q.Z*p.W,
		q.W*p.W - q.X*p.X - q.Y*p.Y - q.Z*p.Z,
	}
}

// Inverse undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Unit rescales q to length 1. Zero becomes no rotation.
func (q Quat) Unit() Quat {
	l := q.X*q.X + q.Y*q.Y + q.Z*q.Z + q.W*q.W
	if l == 0 {
		return Identity()
	}
	k := 1 / math.Sqrt(l)
	return Quat{q.X * k, q.Y * k, q.Z * k, q.W * k}
}

// Along returns q + d × k, which is not a unit quaternion. It serves integrators.
func (q Quat) Along(d Quat, k float64) Quat {
	return Quat{q.X + d.X*k, q.Y + d.Y*k, q.Z + d.Z*k, q.W + d.W*k}
}

// Rate is the derivative of q while it turns at w, given in the turning frame.
func (q Quat) Rate(w Vec) Quat {
	x, y, z := w.X/2, w.Y/2, w.Z/2
	return Quat{q.W*x + q.Y*z - q.Z*y, q.W*y - q.X*z + q.Z*x, q.W*z + q.X*y - q.Y*x, -q.X*x - q.Y*y - q.Z*z}
}

// Rotate turns v.
func (q Quat) Rotate(v Vec) Vec {
	x, y, z := 2*(q.Y*v.Z-q.Z*v.Y), 2*(q.Z*v.X-q.X*v.Z), 2*(q.X*v.Y-q.Y*v.X)
	return Vec{v.X + q.W*x + q.Y*z - q.Z*y, v.Y + q.W*y + q.Z*x - q.X*z, v.Z + q.W*z + q.X*y - q.Y*x}
}

// Unrotate turns v back.
func (q Quat) Unrotate(v Vec) Vec {
	x, y, z := 2*(q.Y*v.Z-q.Z*v.Y), 2*(q.Z*v.X-q.X*v.Z), 2*(q.X*v.Y-q.Y*v.X)
	return Vec{v.X - q.W*x + q.Y*z - q.Z*y, v.Y - q.W*y + q.Z*x - q.X*z, v.Z - q.W*z + q.X*y - q.Y*x}
}

// RotationVector is the axis of q times its angle, the short way round.
func (q Quat) RotationVector() Vec {
	axis := V(q.X, q.Y, q.Z)
	return axis.Unit().Scale(math.Copysign(2*math.Atan2(axis.Len(), math.Abs(q.W)), q.W))
}

// Mat returns q as a matrix.
func (q Quat) Mat() Mat {
	x, y, z, w := q.X, q.Y, q.Z, q.W
	return Mat{
		Vec{1 - 2*(y*y+z*z), 2 * (x*y - z*w), 2 * (x*z + y*w)},
		Vec{2 * (x*y + z*w), 1 - 2*(x*x+z*z), 2 * (y*z - x*w)},
		Vec{2 * (x*z - y*w), 2 * (y*z + x*w), 1 - 2*(x*x+y*y)},
	}
}

// Pose places one frame in another.
type Pose struct {
	Pos Vec
	Rot Quat
}

// Point takes a point out of the placed frame.
func (p Pose) Point(v Vec) Vec { return p.Pos.Add(p.Rot.Rotate(v)) }

// Mul places a frame given in p's frame in the frame that p is given in.
func (p Pose) Mul(inner Pose) Pose { return Pose{p.Point(inner.Pos), p.Rot.Mul(inner.Rot).Unit()} }

// Inverse places the outer frame in the inner.
func (p Pose) Inverse() Pose { return Pose{p.Rot.Unrotate(p.Pos).Neg(), p.Rot.Inverse()} }

// IsUnit reports whether q is near enough to length 1 to be a rotation.
func (q Quat) IsUnit() bool { return math.Abs(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W-1) < 1e-6 }

// Step is the rotation by a small vector: its direction is the axis and its length the angle. The
// result is a unit quaternion at any size, and the angle is right to its fifth power.
func Step(v Vec) Quat {
	// Rodrigues' modified parameters need no sine and no square root.
	s := v.Dot(v)
	k := 0.25 + s*(1.0/192)
	s *= k * k
	scale := 1 / (1 + s)
	k *= 2 * scale
	return Quat{v.X * k, v.Y * k, v.Z * k, (1 - s) * scale}
}

// Renormalised is Unit for a quaternion that is off only by rounding, with no square root.
func (q Quat) Renormalised() Quat {
	k := 1.5 - 0.5*(q.X*q.X+q.Y*q.Y+q.Z*q.Z+q.W*q.W)
	return Quat{q.X * k, q.Y * k, q.Z * k, q.W * k}
}
