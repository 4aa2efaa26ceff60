// Package planar moves assemblies in a plane, and finds what is near a place there.
// Headings run from +x towards +y.
package planar

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Vec is a vector in the plane.
type Vec struct{ X, Y float64 }

// Towards is the unit vector of a heading.
func Towards(heading float64) Vec {
	sin, cos := math.Sincos(heading)
	return Vec{cos, sin}
}

// Sub returns a − b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y} }

// Scale returns a × k.
func (a Vec) Scale(k float64) Vec { return Vec{a.X * k, a.Y * k} }

// Along returns a + b × k.
func (a Vec) Along(b Vec, k float64) Vec { return Vec{a.X + b.X*k, a.Y + b.Y*k} }

// Dot is the scalar product.
func (a Vec) Dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y }

// Len is the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Heading is in 0…2π.
func (a Vec) Heading() float64 { return geom.Wrap(math.Atan2(a.Y, a.X)) }

// Unit returns a scaled to length 1, and the length that it had. Zero gives +x.
func (a Vec) Unit() (Vec, float64) {
	length := a.Len()
	if length == 0 {
		return Vec{X: 1}, 0
	}
	return a.Scale(1 / length), length
}

// Reach is how much of a step takes a point to within a radius of the origin: from 0 to 1, or +Inf if it misses.
func Reach(from, step Vec, radius float64) float64 {
	outside, closing := from.Dot(from)-radius*radius, -from.Dot(step)
	if outside <= 0 {
		return 0
	}
	if square := closing*closing - step.Dot(step)*outside; closing > 0 && square >= 0 {
		if share := outside / (closing + math.Sqrt(square)); share <= 1 {
			return share
		}
	}
	return math.Inf(1)
}

// Body is an assembly in the plane. Its x and y axes lie there, so its z is the one that it turns about.
type Body struct {
	*part.Assembly
	Pos, Vel      Vec     // m, m/s
	Heading, Spin float64 // rad, rad/s
	Thrust, Twist float64 // what its modules did in the last step: m/s² ahead, and rad/s²
}

// Step runs the modules for dt, and moves the body under them and a pull in m/s². It turns first,
// then gains speed along its new heading, then moves: the order that players' programs count on.
// mostSpin bounds its spin.
func (b *Body) Step(pull Vec, mostSpin, dt float64) {
	b.Update(dt)
	b.Settle(dt)
	f := &b.Flight
	b.Thrust, b.Twist = f.Force.X/b.Mass.Total, f.Torque.Z/b.Mass.Inertia.ZZ
	b.Spin = geom.Clamp(b.Spin+b.Twist*dt, -mostSpin, mostSpin)
	b.Heading = geom.Wrap(b.Heading + b.Spin*dt)
	ahead := Towards(b.Heading)
	b.Vel = b.Vel.Along(pull.Along(ahead, b.Thrust).Along(Vec{-ahead.Y, ahead.X}, f.Force.Y/b.Mass.Total), dt)
	b.Pos = b.Pos.Along(b.Vel, dt)
}
