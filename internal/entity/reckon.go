package entity

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// Track is a motion, and the model that carries it forward. A sender keeps one too, to know what
// its receivers believe.
type Track struct {
	model    dis.Model
	pos      geom.Vec
	rot      geom.Quat
	vel, acc geom.Vec // in the model's axes; in the body's, acc is the rate of vel's components
	spin     geom.Vec
}

// TrackOf keeps only the rates that the PDU's model uses. A frozen entity stays where it is.
func TrackOf(e *dis.EntityState) Track {
	k := Track{model: e.Model, pos: PointVec(e.Position), rot: geom.Euler(float64(e.Angles[0]), float64(e.Angles[1]), float64(e.Angles[2]))}
	if e.Appearance&ig.Frozen != 0 || !e.Model.Moves() {
		k.model = dis.Static
		return k
	}
	k.vel = vec(e.Velocity)
	if e.Model.Rotates() || e.Model.InBodyAxes() {
		k.spin = vec(e.Spin)
	}
	if e.Model.Accelerates() {
		if k.acc = vec(e.Acceleration); e.Model.InBodyAxes() {
			k.acc = k.acc.Sub(k.spin.Cross(k.vel))
		}
	}
	return k
}

// Still reports whether it stays as it is.
func (k *Track) Still() bool { return k.vel.IsZero() && k.acc.IsZero() && k.spin.IsZero() }

// At is the motion t seconds on.
func (k *Track) At(t float64) ig.Motion {
	m := ig.Motion{Pos: k.Position(t), Rot: k.rot, Vel: k.vel.Along(k.acc, t), Acc: k.acc}
	if k.spin.IsZero() && !k.model.InBodyAxes() {
		return m
	}
	turned := k.rot.Mul(rotation(k.spin.Scale(t)))
	if k.model.InBodyAxes() {
		m.Vel, m.Acc = turned.Rotate(m.Vel), turned.Rotate(k.acc.Add(k.spin.Cross(m.Vel)))
	}
	if k.model.Rotates() {
		m.Rot, m.Spin = turned, k.spin
	}
	return m
}

// Position is At's, for less work.
func (k *Track) Position(t float64) geom.Vec {
	if !k.model.InBodyAxes() {
		return k.pos.Along(k.vel, t).Along(k.acc, t*t/2)
	}
	// The integrals of a turning velocity and of a turning, growing one, by Rodrigues' formula:
	// v turned by a is v + (sin a)/a a×v + (1 − cos a)/a² a×(a×v).
	a := k.spin.Scale(t)
	c2, c3, c4 := rodrigues(a.Len())
	av, aa := a.Cross(k.vel), a.Cross(k.acc)
	first := k.vel.Along(av, c2).Along(a.Cross(av), c3)
	second := k.acc.Scale(0.5).Along(aa, c2-c3).Along(a.Cross(aa), c3-c4)
	return k.pos.Add(k.rot.Rotate(first.Scale(t).Along(second, t*t)))
}

// rodrigues returns (1 − cos a)/a², (a − sin a)/a³ and (cos a − 1 + a²/2)/a⁴: by their series
// where the subtractions would cancel.
func rodrigues(a float64) (c2, c3, c4 float64) {
	s := a * a
	if a < 0.1 {
		c3 = (1 - s/20*(1-s/42*(1-s/72))) / 6
		c4 = (1 - s/30*(1-s/56*(1-s/90))) / 24
		return 0.5 - s*c4, c3, c4
	}
	sin, cos := math.Sincos(a)
	c2 = (1 - cos) / s
	return c2, (a - sin) / (s * a), (0.5 - c2) / s
}

// rotation turns about v by its length.
func rotation(v geom.Vec) geom.Quat {
	angle := v.Len()
	if angle == 0 {
		return geom.Identity()
	}
	return geom.AxisAngle(v.Scale(1/angle), angle)
}

// SetMotion writes a motion into a PDU, in the axes of its model.
func SetMotion(e *dis.EntityState, m ig.Motion) {
	if e.Model.InBodyAxes() {
		m.Vel, m.Acc = m.Rot.Unrotate(m.Vel), m.Rot.Unrotate(m.Acc)
	}
	e.Position, e.Angles = m.Pos.Array(), angles(m.Rot)
	e.Velocity, e.Acceleration, e.Spin = vector(m.Vel), vector(m.Acc), vector(m.Spin)
}

// angles returns ψ, θ and φ. With the nose along the polar axis, as it is for anything that faces
// north on the equator, ψ is mere rounding; so φ is worked out from that ψ, and makes up for it.
func angles(q geom.Quat) dis.Vector {
	m := q.Mat()
	psi := math.Atan2(m.Y.X, m.X.X)
	sin, cos := math.Sincos(psi)
	theta := math.Atan2(-m.Z.X, math.Hypot(m.X.X, m.Y.X))
	return vector(geom.V(psi, theta, math.Atan2(sin*m.X.Z-cos*m.Y.Z, cos*m.Y.Y-sin*m.X.Y)))
}

// PointVec is a PDU's position as a vector.
func PointVec(p dis.Point) geom.Vec { return geom.V(p[0], p[1], p[2]) }

func vec(v dis.Vector) geom.Vec { return geom.V(float64(v[0]), float64(v[1]), float64(v[2])) }

func vector(v geom.Vec) dis.Vector { return dis.Vector{float32(v.X), float32(v.Y), float32(v.Z)} }
