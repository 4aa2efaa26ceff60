package mesh

import "github.com/gantry-sim/gantry/internal/sim/geom"

// Affine is a frame, which may be scaled or mirrored: where its axes point, and its origin.
type Affine struct{ X, Y, Z, At geom.Vec }

// Identity changes nothing.
func Identity() Affine { return Affine{X: geom.V(1, 0, 0), Y: geom.V(0, 1, 0), Z: geom.V(0, 0, 1)} }

// Placed scales along each axis, then turns, then moves.
func Placed(at geom.Vec, rot geom.Quat, scale geom.Vec) Affine {
	return Affine{rot.Rotate(geom.V(scale.X, 0, 0)), rot.Rotate(geom.V(0, scale.Y, 0)), rot.Rotate(geom.V(0, 0, scale.Z)), at}
}

// Direction takes a direction out of the frame.
func (a Affine) Direction(v geom.Vec) geom.Vec { return a.X.Scale(v.X).Along(a.Y, v.Y).Along(a.Z, v.Z) }

// Point takes a point out of the frame.
func (a Affine) Point(v geom.Vec) geom.Vec { return a.At.Add(a.Direction(v)) }

// Normal takes a surface's normal out of the frame, and makes it a unit.
func (a Affine) Normal(n geom.Vec) geom.Vec {
	out := a.Y.Cross(a.Z).Scale(n.X).Along(a.Z.Cross(a.X), n.Y).Along(a.X.Cross(a.Y), n.Z).Unit()
	if a.Det() < 0 {
		return out.Neg()
	}
	return out
}

// Det is the factor by which volumes grow. It is negative for a mirror.
func (a Affine) Det() float64 { return a.X.Dot(a.Y.Cross(a.Z)) }

// Mul applies inner first.
func (a Affine) Mul(inner Affine) Affine {
	return Affine{a.Direction(inner.X), a.Direction(inner.Y), a.Direction(inner.Z), a.Point(inner.At)}
}

// Into takes a direction into the frame, whose Det must not be 0.
func (a Affine) Into(v geom.Vec) geom.Vec {
	return geom.V(a.Y.Cross(a.Z).Dot(v), a.Z.Cross(a.X).Dot(v), a.X.Cross(a.Y).Dot(v)).Scale(1 / a.Det())
}

// move is the bone's own transform. web/channel/models/bones.js does the same for the picture.
func (b *Bone) move(amount float64) Affine {
	a := Identity()
	each := func(f func(geom.Vec) geom.Vec) { a.X, a.Y, a.Z = f(a.X), f(a.Y), f(a.Z) }
	switch b.Op {
	case Turn:
		each(geom.AxisAngle(b.Axis, amount).Rotate)
	case Grow:
		each(func(v geom.Vec) geom.Vec { return v.Scale(amount) })
	case Stretch:
		each(func(v geom.Vec) geom.Vec { return v.Along(b.Axis, (amount-1)*v.Dot(b.Axis)) })
	case Spread:
		each(func(v geom.Vec) geom.Vec { return v.Along(v.Across(b.Axis), amount-1) })
	case Slide:
		a.At = b.Axis.Scale(amount)
		return a
	}
	a.At = b.Pivot.Sub(a.Direction(b.Pivot))
	return a
}
