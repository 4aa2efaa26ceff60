package mesh

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Builder adds shapes to a mesh. It is a value, like a pen: In, On and Mirrored return another
// that draws on the same mesh.
type Builder struct {
	Mesh  *Mesh
	Frame Affine
	Bone  int
	Sides int // of a full circle
}

// New starts a mesh.
func New(sides int) Builder {
	return Builder{Mesh: &Mesh{Bones: []Bone{{Op: Still}}}, Frame: Identity(), Sides: sides}
}

// Done finishes the mesh.
func (b Builder) Done() *Mesh {
	m := b.Mesh
	if m.Groups == nil {
		m.Groups = []Group{{Count: len(m.Indices), Image: -1}}
	}
	m.measure()
	return m
}

// In draws in a frame within the present one.
func (b Builder) In(frame Affine) Builder {
	b.Frame = b.Frame.Mul(frame)
	return b
}

// At draws about another origin.
func (b Builder) At(x, y, z float64) Builder {
	b.Frame.At = b.Frame.Point(geom.V(x, y, z))
	return b
}

// Coarse draws circles with at most so many sides.
func (b Builder) Coarse(sides int) Builder {
	b.Sides = min(b.Sides, sides)
	return b
}

// Mirrored swaps left and right.
func (b Builder) Mirrored() Builder {
	b.Frame.Y = b.Frame.Y.Neg()
	return b
}

// Both is the builder and its mirror image, for what a vehicle has on each side.
func (b Builder) Both() [2]Builder { return [2]Builder{b, b.Mirrored()} }

// On draws on a new bone, given in the present frame, that hangs on the present one.
func (b Builder) On(bone Bone) Builder {
	if len(b.Mesh.Bones) == MaxBones {
		return b
	}
	length := bone.Axis.Len()
	bone.Parent, bone.Pivot, bone.Axis = b.Bone, b.Frame.Point(bone.Pivot), b.Frame.Direction(bone.Axis)
	if bone.Op != Slide {
		bone.Axis = bone.Axis.Unit()
	}
	if bone.Op == Spin {
		bone.Axis = bone.Axis.Scale(length)
	}
	if (bone.Op == Turn || bone.Op == Spin) && b.Frame.Det() < 0 { // a mirror reverses a turn
		bone.Axis = bone.Axis.Neg()
	}
	if bone.Axis.IsZero() && bone.Op != Grow && bone.Op != Glow {
		bone.Op = Still
	}
	b.Bone, b.Mesh.Bones = len(b.Mesh.Bones), append(b.Mesh.Bones, bone)
	return b
}

// Plume adds a nozzle's flame.
func (b Builder) Plume(at, way geom.Vec, radius float64, fuel Fuel, drive Drive) {
	if m := b.Mesh; len(m.Plumes) < MaxPlumes && len(m.Bones) < MaxBones && radius > 0 && !way.IsZero() {
		bone := b.On(Bone{Op: Still, Ease: 0.15, Drive: drive}).Bone
		m.Plumes = append(m.Plumes, Plume{bone, b.Frame.Point(at), b.Frame.Direction(way).Unit(), radius * b.Frame.X.Len(), fuel})
	}
}

// Lamp adds a light.
func (b Builder) Lamp(l Lamp) {
	l.At = b.Frame.Point(l.At)
	b.Mesh.Lamps = append(b.Mesh.Lamps, l)
}

// Vertex makes a vertex on the present bone, from a point and a unit normal in the mesh's own frame.
func (b Builder) Vertex(p, normal geom.Vec, paint Paint) Vertex {
	return Vertex{
		Pos:    [3]float32{float32(p.X), float32(p.Y), float32(p.Z)},
		Normal: [3]int8{int8(127 * normal.X), int8(127 * normal.Y), int8(127 * normal.Z)},
		Paint:  paint, Bone: uint16(b.Bone),
	}
}

// crease is the cosine of the sharpest bend that is shaded as a curve.
var crease = math.Cos(42 * geom.Degree)

// Skin stretches faces over loops of points, which must be equally long. paint is asked about the
// face that follows each point in its loop and in the list. Faces have no front and back.
func (b Builder) Skin(loops [][]geom.Vec, paint func(loop, point int) Paint) {
	rows, n := len(loops), len(loops[0])
	points, faces := make([]geom.Vec, rows*n), make([]geom.Vec, (rows-1)*n)
	for i := range points {
		points[i] = b.Frame.Point(loops[i/n][i%n])
	}
	next := func(i int) int { return i - i%n + (i+1)%n }
	for i := range faces {
		faces[i] = points[next(i)+n].Sub(points[i]).Cross(points[i+n].Sub(points[next(i)])).Unit()
	}
	m, made := b.Mesh, make([]int, len(points)) // the last vertex at each point, plus one
	for i, face := range faces {
		if face.IsZero() {
			continue
		}
		color := paint(i/n, i%n)
		var corners [4]uint32
		for k, at := range [4]int{i, next(i), next(i) + n, i + n} {
			var normal geom.Vec
			before := at - at%n + (at+n-1)%n
			for _, f := range [4]int{at, before, at - n, before - n} {
				if f >= 0 && f < len(faces) && faces[f].Dot(face) > crease {
					normal = normal.Add(faces[f])
				}
			}
			if v := b.Vertex(points[at], normal.Unit(), color); made[at] == 0 || m.Vertices[made[at]-1] != v {
				m.Vertices = append(m.Vertices, v)
				made[at] = len(m.Vertices)
			}
			corners[k] = uint32(made[at] - 1)
		}
		if points[i] != points[next(i)] {
			m.Indices = append(m.Indices, corners[0], corners[1], corners[2])
		}
		if points[i+n] != points[next(i)+n] {
			m.Indices = append(m.Indices, corners[0], corners[2], corners[3])
		}
	}
}

// Solid is Skin with both ends closed, in the paint of the faces next to them.
func (b Builder) Solid(loops [][]geom.Vec, paint func(loop, point int) Paint) {
	closed := append(append([][]geom.Vec{middle(loops[0])}, loops...), middle(loops[len(loops)-1]))
	b.Skin(closed, func(loop, point int) Paint { return paint(min(max(loop-1, 0), len(loops)-2), point) })
}

// middle is a loop drawn in to its centre.
func middle(loop []geom.Vec) []geom.Vec {
	var sum geom.Vec
	for _, p := range loop {
		sum = sum.Add(p.Sub(loop[0]))
	}
	out := make([]geom.Vec, len(loop))
	for i := range out {
		out[i] = loop[0].Along(sum, 1/float64(len(loop)))
	}
	return out
}

// Plain paints every face alike.
func Plain(p Paint) func(int, int) Paint { return func(int, int) Paint { return p } }
