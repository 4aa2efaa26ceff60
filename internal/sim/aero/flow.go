package aero

import "github.com/gantry-sim/gantry/internal/sim/geom"

// Flow is a vessel's motion through the air at one instant, and the loads found for it so far.
// Its vectors are in the vessel's frame.
type Flow struct {
	Velocity geom.Vec // of the centre of mass, m/s
	Spin     geom.Vec // rad/s
	Center   geom.Vec // of mass
	Speed    float64
	Density  float64
	Mach     float64

	Force  geom.Vec
	Torque geom.Vec // about the centre of mass
	// Area is the loads' steepest response, as force ÷ dynamic pressure per radian, in m². Leverage
	// is its second moment about each axis. The integrator picks its step by them.
	Area     float64
	Leverage geom.Vec
}

// VelocityAt is the motion through the air of a point on the vessel.
func (f *Flow) VelocityAt(at geom.Vec) geom.Vec {
	return f.Velocity.Add(f.Spin.Cross(at.Sub(f.Center)))
}

// Push adds a force at a point, from something whose steepest response is area.
func (f *Flow) Push(force, at geom.Vec, area float64) {
	r := at.Sub(f.Center)
	f.Force = f.Force.Add(force)
	f.Torque = f.Torque.Add(r.Cross(force))
	f.Area += area
	r = r.Mul(r)
	f.Leverage = f.Leverage.Along(geom.V(r.Y+r.Z, r.X+r.Z, r.X+r.Y), area)
}

// spread is areas at points: their sum, and its first and second moments about the origin.
type spread struct {
	area           float64
	moment, square geom.Vec
}

func (s *spread) add(area float64, at geom.Vec) {
	s.area, s.moment, s.square = s.area+area, s.moment.Along(at, area), s.square.Along(at.Mul(at), area)
}

// about is the second moment about another point, along each axis.
func (s *spread) about(center geom.Vec) geom.Vec {
	return s.square.Add(center.Mul(center.Scale(s.area).Along(s.moment, -2)))
}
