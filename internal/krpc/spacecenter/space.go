package spacecenter

import (
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// kRPC's frames are left-handed, and the core's right-handed. This file is the only place where
// they meet: kRPC's x, y and z are the core's −z, x and y, which in a surface frame are up, north and east.
type (
	vector   = [3]float64
	rotation = [4]float64
)

func toVector(v geom.Vec) vector   { return vector{0 - v.Z, v.X + 0, v.Y + 0} }
func fromVector(v vector) geom.Vec { return geom.V(v[1], v[2], -v[0]) }

// A mirror reverses the sense of a turn.
func toSpin(v geom.Vec) vector   { return toVector(v.Neg()) }
func fromSpin(v vector) geom.Vec { return fromVector(v).Neg() }

func toRotation(q geom.Quat) rotation {
	if q.W < 0 {
		q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	axis := toSpin(geom.V(q.X, q.Y, q.Z))
	return rotation{axis[0], axis[1], axis[2], q.W}
}

func fromRotation(r rotation) geom.Quat {
	axis := fromSpin(vector(r[:3]))
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: r[3]}.Unit()
}

// onSide turns a vessel's or a part's own axes into those of its kRPC frame, whose x is to the right.
var onSide = geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2)

// placed is a frame as it is now. Its state is relative to a body, which keeps nearby things exact.
type placed struct {
	nav.Path
	nav.Axes
}

func at(b *body.Body, t float64, s orbit.State) nav.Path {
	return nav.Path{Body: b, Epoch: t, State: s}
}

// point is where something is, in the frame.
func (p *placed) point(thing nav.Path) vector {
	return p.direction(thing.Around(p.Body).Pos.Sub(p.Pos))
}

// velocity is how something moves, as seen from the frame.
func (p *placed) velocity(thing nav.Path) vector { return p.direction(p.motion(thing)) }

// motion is velocity in inertial axes.
func (p *placed) motion(thing nav.Path) geom.Vec {
	s := thing.Around(p.Body)
	return s.Vel.Sub(p.Vel).Sub(p.Spin.Cross(s.Pos.Sub(p.Pos)))
}

func (p *placed) direction(inertial geom.Vec) vector { return toVector(p.Rot.Unrotate(inertial)) }
func (p *placed) rotation(axes geom.Quat) rotation   { return toRotation(p.Rot.Inverse().Mul(axes)) }
func (p *placed) spin(inertial geom.Vec) vector      { return toSpin(p.Rot.Unrotate(inertial.Sub(p.Spin))) }
func (p *placed) inertial(direction vector) geom.Vec { return p.Rot.Rotate(fromVector(direction)) }

// thing is the inverse of point and velocity.
func (p *placed) thing(position, velocity vector) nav.Path {
	arm := p.inertial(position)
	return at(p.Body, p.Epoch, orbit.State{Pos: p.Pos.Add(arm), Vel: p.Vel.Add(p.inertial(velocity)).Add(p.Spin.Cross(arm))})
}

// aboard is a point that is fixed in a vessel's assembly.
func aboard(v *sim.Vessel, point geom.Vec) nav.Path {
	path, arm := v.Path(), point.Sub(v.Mass.Center)
	path.Pos, path.Vel = path.Pos.Add(v.Attitude.Rotate(arm)), path.Vel.Add(v.Attitude.Rotate(v.Spin.Cross(arm)))
	return path
}

// These four take what is given in a vessel's assembly.
func (p *placed) pointOn(v *sim.Vessel, point geom.Vec) vector { return p.point(aboard(v, point)) }
func (p *placed) velocityOn(v *sim.Vessel, point geom.Vec) vector {
	return p.velocity(aboard(v, point))
}
func (p *placed) directionOn(v *sim.Vessel, dir geom.Vec) vector {
	return p.direction(v.Attitude.Rotate(dir))
}
func (p *placed) rotationOn(v *sim.Vessel, q geom.Quat) rotation {
	return p.rotation(v.Attitude.Mul(q).Mul(onSide))
}

// boxOn is the least box along the frame's axes that holds the parts' own boxes.
func (p *placed) boxOn(v *sim.Vessel, parts ...*part.Part) [2]vector {
	far := math.Inf(1)
	box := [2]vector{{far, far, far}, {-far, -far, -far}}
	for _, q := range parts {
		for corner := range 8 {
			sign := geom.V(float64(corner&1)-0.5, float64(corner>>1&1)-0.5, float64(corner>>2)-0.5)
			for i, x := range p.pointOn(v, q.Point(q.Shape.Center.Add(q.Shape.Size.Mul(sign)))) {
				box[0][i], box[1][i] = min(box[0][i], x), max(box[1][i], x)
			}
		}
	}
	return box
}

// seen makes a method that takes a frame from a function of the frame as it is now.
func seen[T, R any](f func(*placed, T) R) func(*service.Call, T, frame) (R, error) {
	return func(c *service.Call, this T, from frame) (result R, err error) {
		p, err := from.place(c)
		if err != nil {
			return result, err
		}
		return f(&p, this), nil
	}
}
