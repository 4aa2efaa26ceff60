package mesh

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Cast finds where a segment first meets the mesh in a model's pose: the share of its length, and
// the normal of the side that it meets. Plumes are not solid. It allocates nothing after its first call.
func (m *Mesh) Cast(model *ig.Model, from, to geom.Vec) (share float64, normal geom.Vec, ok bool) {
	way := to.Sub(from)
	if way.IsZero() || !way.Finite() {
		return 0, normal, false
	}
	if nearest := from.Along(way, geom.Clamp(-from.Dot(way)/way.Dot(way), 0, 1)); nearest.Len() > m.Radius {
		return 0, normal, false
	}
	m.Prepare()
	share = 1
	for i := range m.trees {
		t := &m.trees[i]
		frame := m.frame(t.bone, model)
		if math.Abs(frame.Det()) < 1e-12 { // it is folded away to nothing
			continue
		}
		r := ray{from: frame.Into(from.Sub(frame.At)), way: frame.Into(way), share: share}
		r.inverse = geom.V(1/r.way.X, 1/r.way.Y, 1/r.way.Z)
		if t.cast(m, 0, &r); r.hit {
			share, normal, ok = r.share, frame.Normal(r.normal), true
		}
	}
	if !ok {
		return 0, normal, false
	}
	if normal.Dot(way) > 0 {
		normal = normal.Neg()
	}
	return share, normal, true
}

// frame takes a bone from its rest to its place in the model's pose.
func (m *Mesh) frame(bone int, model *ig.Model) Affine {
	frame := Identity()
	for ; bone != 0; bone = m.Bones[bone].Parent {
		b := &m.Bones[bone]
		frame = b.move(b.amount(model)).Mul(frame)
	}
	return frame
}

// ray is a segment, cut short at the nearest hit so far.
type ray struct {
	from, way, inverse geom.Vec
	share              float64
	normal             geom.Vec
	hit                bool
}

func (t *tree) cast(m *Mesh, at int32, r *ray) {
	n := &t.nodes[at]
	if !r.enters(&n.box) {
		return
	}
	if n.count == 0 {
		t.cast(m, at+1, r)
		t.cast(m, n.first, r)
		return
	}
	for _, i := range t.triangles[n.first : n.first+n.count] {
		r.pierce(m.corner(i, 0), m.corner(i, 1), m.corner(i, 2))
	}
}

func (m *Mesh) corner(triangle, k int32) geom.Vec {
	return vec(m.Vertices[m.Indices[3*triangle+k]].Pos)
}

func (r *ray) enters(b *box) bool {
	near, far := 0.0, r.share
	from, inverse := r.from.Array(), r.inverse.Array()
	for k := range 3 {
		const margin = 1e-6 // m, so that a flat box has an inside
		a, c := (float64(b.lo[k])-margin-from[k])*inverse[k], (float64(b.hi[k])+margin-from[k])*inverse[k]
		if a > c {
			a, c = c, a
		}
		if a > near {
			near = a
		}
		if c < far {
			far = c
		}
	}
	return near <= far
}

// pierce is Möller and Trumbore's test.
func (r *ray) pierce(a, b, c geom.Vec) {
	const slack = 1e-9 // so that nothing slips between two triangles
	ab, ac, from := b.Sub(a), c.Sub(a), r.from.Sub(a)
	p, q := r.way.Cross(ac), from.Cross(ab)
	k := 1 / ab.Dot(p)
	u, v, share := from.Dot(p)*k, r.way.Dot(q)*k, ac.Dot(q)*k
	if u >= -slack && v >= -slack && u+v <= 1+slack && share >= 0 && share <= r.share {
		r.share, r.normal, r.hit = share, ab.Cross(ac), true
	}
}
