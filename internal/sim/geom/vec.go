// Package geom has the vectors, rotations and matrices of the core. All frames are right-handed.
package geom

import "math"

// Degree is one degree in radians.
const Degree = math.Pi / 180

// Vec is a vector in three dimensions.
type Vec struct{ X, Y, Z float64 }

// V makes a Vec.
func V(x, y, z float64) Vec { return Vec{x, y, z} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a × k.
func (a Vec) Scale(k float64) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }

// Neg returns −a.
func (a Vec) Neg() Vec { return Vec{-a.X, -a.Y, -a.Z} }

// Along returns a + b × k.
func (a Vec) Along(b Vec, k float64) Vec { return Vec{a.X + b.X*k, a.Y + b.Y*k, a.Z + b.Z*k} }

// Mul multiplies component by component.
func (a Vec) Mul(b Vec) Vec { return Vec{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }

// Abs drops the sign of each component.
func (a Vec) Abs() Vec { return Vec{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Dot is the scalar product.
func (a Vec) Dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross is the vector product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Len is the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a scaled to length 1. Zero stays zero.
func (a Vec) Unit() Vec {
	if l := a.Len(); l > 0 {
		return a.Scale(1 / l)
	}
	return a
}

// Across returns the share of a that is square to the unit vector n.
func (a Vec) Across(n Vec) Vec { return a.Along(n, -a.Dot(n)) }

// Perpendicular returns some unit vector square to the unit vector a.
func (a Vec) Perpendicular() Vec {
	if math.Abs(a.Y) < 0.9 {
		return V(0, 1, 0).Across(a).Unit()
	}
	return V(1, 0, 0).Across(a).Unit()
}

// Angle is the angle between a and b, accurate near 0 and π too.
func (a Vec) Angle(b Vec) float64 { return math.Atan2(a.Cross(b).Len(), a.Dot(b)) }

// IsZero reports whether every component is zero.
func (a Vec) IsZero() bool { return a == Vec{} }

// Finite reports whether no component is NaN or infinite.
func (a Vec) Finite() bool { return (a.X+a.Y+a.Z)*0 == 0 }

// Array returns the components for code that loops over the axes.
func (a Vec) Array() [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

// Clamp limits x to lo…hi. It is cheaper than the built-in min and max, which order NaN and ±0.
func Clamp(x, lo, hi float64) float64 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Lerp returns a at t = 0 and b at t = 1.
func Lerp(a, b, t float64) float64 { return a + (b-a)*t }

// Wrap brings an angle into 0…2π.
func Wrap(angle float64) float64 {
	angle = math.Mod(angle, 2*math.Pi)
	if angle < 0 {
		angle += 2 * math.Pi
	}
	if angle >= 2*math.Pi { // a tiny negative angle rounds up to a whole turn
		return 0
	}
	return angle
}
