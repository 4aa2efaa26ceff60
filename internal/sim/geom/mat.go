package geom

// Mat is a 3 × 3 matrix, by rows.
type Mat struct{ X, Y, Z Vec }

// Apply returns m v.
func (m *Mat) Apply(v Vec) Vec { return Vec{m.X.Dot(v), m.Y.Dot(v), m.Z.Dot(v)} }

// Sym is a symmetric 3 × 3 matrix, such as an inertia tensor.
type Sym struct {
	XX float64 `cfg:"xx"`
	YY float64 `cfg:"yy"`
	ZZ float64 `cfg:"zz"`
	XY float64 `cfg:"xy"`
	XZ float64 `cfg:"xz"`
	YZ float64 `cfg:"yz"`
}

// Diagonal makes the matrix with d on its diagonal, in axes turned by q.
func Diagonal(d Vec, q Quat) Sym {
	m := q.Mat()
	x, y, z := m.X.Mul(d), m.Y.Mul(d), m.Z.Mul(d)
	return Sym{x.Dot(m.X), y.Dot(m.Y), z.Dot(m.Z), x.Dot(m.Y), x.Dot(m.Z), y.Dot(m.Z)}
}

// PointInertia is the inertia of a unit mass at r.
func PointInertia(r Vec) Sym {
	return Sym{r.Y*r.Y + r.Z*r.Z, r.X*r.X + r.Z*r.Z, r.X*r.X + r.Y*r.Y, -r.X * r.Y, -r.X * r.Z, -r.Y * r.Z}
}

// Accumulate adds b × k to s.
func (s *Sym) Accumulate(b *Sym, k float64) {
	s.XX += b.XX * k
	s.YY += b.YY * k
	s.ZZ += b.ZZ * k
	s.XY += b.XY * k
	s.XZ += b.XZ * k
	s.YZ += b.YZ * k
}

// Apply returns s v.
func (s *Sym) Apply(v Vec) Vec {
	return Vec{s.XX*v.X + s.XY*v.Y + s.XZ*v.Z, s.XY*v.X + s.YY*v.Y + s.YZ*v.Z, s.XZ*v.X + s.YZ*v.Y + s.ZZ*v.Z}
}

// Inverse returns s⁻¹. s must be positive definite.
func (s *Sym) Inverse() Sym {
	xx, xy, xz := s.YY*s.ZZ-s.YZ*s.YZ, s.XZ*s.YZ-s.XY*s.ZZ, s.XY*s.YZ-s.XZ*s.YY
	k := 1 / (s.XX*xx + s.XY*xy + s.XZ*xz)
	return Sym{
		xx * k, (s.XX*s.ZZ - s.XZ*s.XZ) * k, (s.XX*s.YY - s.XY*s.XY) * k,
		xy * k, xz * k, (s.XY*s.XZ - s.XX*s.YZ) * k,
	}
}

// Near reports whether two matrices differ by no more than a share of the trace.
func (s *Sym) Near(b *Sym, share float64) bool {
	d := *s
	d.Accumulate(b, -1)
	return V(d.XX, d.YY, d.ZZ).Len()+V(d.XY, d.XZ, d.YZ).Len() <= share*(b.XX+b.YY+b.ZZ)
}
