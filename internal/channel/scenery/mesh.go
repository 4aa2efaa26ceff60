package scenery

import (
	"encoding/binary"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// paint is a colour as 0xRRGGBB, with a finish in the top byte. web/channel/props.js shades the finishes.
type paint uint32

const (
	ballast paint = 1 << 24 // with sleepers across its middle
	earth   paint = 2 << 24 // takes the land's colour
	shiny   paint = 3 << 24
	glazed  paint = 4 << 24 // lit from inside at night
)

// beam is which way a lamp shines.
type beam uint8

const (
	allRound beam = iota
	oneWay
	glideSlope // one way; white from above its aim, and red from below
)

const (
	vertexSize = 28
	lampSize   = 28
)

// mesh is a prop while it is being built. Its methods take points in the fixed frame.
type mesh struct {
	centre                  geom.Vec
	triangles, wires, lamps []byte
}

// append writes the prop:
//
//	3 f64   centre, from which its points count
//	4 u32   corners of triangles; ends of wires; lamps; 0
//	then for each corner or end: 3 f32 place, 4 i8 normal, 3 u8 colour, u8 finish, 2 f32 across and along the line
//	then for each lamp: 3 f32 place, 3 f32 aim, 3 u8 colour, u8 beam
func (m *mesh) append(dst []byte) []byte {
	dst = appendVec64(dst, m.centre)
	for _, n := range [4]int{len(m.triangles) / vertexSize, len(m.wires) / vertexSize, len(m.lamps) / lampSize} {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(n))
	}
	return append(append(append(dst, m.triangles...), m.wires...), m.lamps...)
}

// corner is a point with its place on a railway's bed, in m.
type corner struct {
	pos           geom.Vec
	across, along float64
}

func (m *mesh) vertex(dst []byte, c corner, normal geom.Vec, p paint) []byte {
	at, n := c.pos.Sub(m.centre), normal.Scale(127)
	dst = appendFloats(dst, at.X, at.Y, at.Z)
	dst = append(dst, byte(int8(n.X)), byte(int8(n.Y)), byte(int8(n.Z)), 0, byte(p>>16), byte(p>>8), byte(p), byte(p>>24))
	return appendFloats(dst, c.across, c.along)
}

// face adds a quadrilateral. Both of its sides are drawn.
func (m *mesh) face(p paint, c [4]corner) {
	normal := c[2].pos.Sub(c[0].pos).Cross(c[3].pos.Sub(c[1].pos)).Unit()
	for _, i := range [6]int{0, 1, 2, 0, 2, 3} {
		m.triangles = m.vertex(m.triangles, c[i], normal, p)
	}
}

func (m *mesh) quad(p paint, a, b, c, d geom.Vec) {
	m.face(p, [4]corner{{pos: a}, {pos: b}, {pos: c}, {pos: d}})
}

// box stands on foot. x and y are half its sides, and z is its height.
func (m *mesh) box(p paint, foot, x, y, z geom.Vec) {
	base := [4]geom.Vec{foot.Add(x).Add(y), foot.Sub(x).Add(y), foot.Sub(x).Sub(y), foot.Add(x).Sub(y)}
	for i, a := range base {
		b := base[(i+1)%4]
		m.quad(p, a, b, b.Add(z), a.Add(z))
	}
	m.quad(p, base[0].Add(z), base[1].Add(z), base[2].Add(z), base[3].Add(z))
}

// strut is a square bar between two points.
func (m *mesh) strut(p paint, from, to geom.Vec, width float64) {
	way := to.Sub(from).Unit()
	x := way.Perpendicular().Scale(width / 2)
	m.box(p, from, x, way.Cross(x), to.Sub(from))
}

// turned is a shape that is round about up. Its outline is pairs of a radius and a height.
func (m *mesh) turned(p paint, foot, up geom.Vec, outline ...[2]float64) {
	const sides = 14
	x := up.Perpendicular()
	at := func(side int, o [2]float64) geom.Vec {
		sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
		return foot.Along(x, o[0]*cos).Along(up.Cross(x), o[0]*sin).Along(up, o[1])
	}
	for i := 1; i < len(outline); i++ {
		for side := range sides {
			m.quad(p, at(side, outline[i-1]), at(side+1, outline[i-1]), at(side+1, outline[i]), at(side, outline[i]))
		}
	}
}

func (m *mesh) wire(p paint, from, to, up geom.Vec) {
	m.wires = m.vertex(m.vertex(m.wires, corner{pos: from}, up, p), corner{pos: to}, up, p)
}

func (m *mesh) lamp(p paint, pos, aim geom.Vec, b beam) {
	at := pos.Sub(m.centre)
	m.lamps = append(appendFloats(m.lamps, at.X, at.Y, at.Z, aim.X, aim.Y, aim.Z), byte(p>>16), byte(p>>8), byte(p), byte(b))
}
