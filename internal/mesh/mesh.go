// Package mesh is a model as triangles on a tree of bones: how one is built, posed, hit by a ray
// and sent to a page. Its axes are x forward, y right and z down, in metres.
package mesh

import (
	"math"
	"sync"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Limits of a mesh. A Builder leaves out what is past them.
const (
	MaxBones  = 1024
	MaxPlumes = 256
)

// Mesh never changes once it is built, and any goroutine may then use it.
type Mesh struct {
	Vertices []Vertex // at rest
	Indices  []uint32 // three for each triangle, whose corners share a bone
	Groups   []Group
	Bones    []Bone // the first is the hull, and a parent comes before its children
	Plumes   []Plume
	Lamps    []Lamp
	Images   []Image

	Size   float64  // m: the radius about the origin of what is solid, with canopies packed
	Radius float64  // m: the same in any pose, with the plumes
	Middle geom.Vec // of the box round what is solid
	Reach  float64  // m: from there to that box's corners

	once  sync.Once
	trees []tree
}

// Vertex is a corner of a triangle.
type Vertex struct {
	Pos    [3]float32
	UV     [2]float32
	Normal [3]int8
	Paint  Paint
	Bone   uint16
}

// Paint is a surface: a colour in sRGB, and how opaque, glossy and luminous it is.
type Paint struct{ R, G, B, Alpha, Gloss, Shine uint8 }

// RGB makes an opaque paint from 0xRRGGBB and a gloss of 0…1.
func RGB(color uint32, gloss float64) Paint {
	return Paint{uint8(color >> 16), uint8(color >> 8), uint8(color), 255, uint8(255 * gloss), 0}
}

// Group is a run of indices that are drawn alike.
type Group struct {
	First  int     `json:"first"`
	Count  int     `json:"count"`
	Image  int     `json:"image"`  // −1 for none
	Wrap   [2]int  `json:"wrap"`   // of the image, as OpenGL numbers the modes
	Cutoff float64 `json:"cutoff"` // alpha below which nothing is drawn
	Blend  bool    `json:"blend"`
}

// Image is a PNG or JPEG file.
type Image struct {
	Type string
	Data []byte
}

// Op is what a bone does with its amount.
type Op string

// The operations.
const (
	Still   Op = "still"   // nothing: it is the hull, or its amount is a plume's
	Turn    Op = "turn"    // rad about the axis
	Spin    Op = "spin"    // above ½, the page turns it at the axis's length in rad/s
	Slide   Op = "slide"   // times the axis
	Grow    Op = "grow"    // a scale of 0…1 about the pivot
	Stretch Op = "stretch" // the same, along the axis alone
	Spread  Op = "spread"  // the same, across the axis alone
	Glow    Op = "glow"    // 0…1 with heat
)

// Drive gives a bone's amount, which lies within ±π.
type Drive func(*ig.Model) float64

// Bone is one way in which a part of a mesh moves, relative to its parent.
type Bone struct {
	Parent      int
	Op          Op
	Pivot, Axis geom.Vec // at rest
	Ease        float64  // s in which the page covers an amount of 1, for what would otherwise jump
	Drive       Drive
}

// Plume is the flame of one nozzle. Its bone's amount is its share of full thrust.
type Plume struct {
	Bone    int
	At, Way geom.Vec
	Radius  float64
	Fuel    Fuel
}

// Fuel decides how a plume looks.
type Fuel string

// The fuels.
const (
	Liquid Fuel = "liquid"
	Solid  Fuel = "solid"
	Jet    Fuel = "jet"
	Gas    Fuel = "gas" // of a thruster
)

// plumeReach is the greatest length that the page gives a plume, in radii of its nozzle.
const plumeReach = 50

// Lamp is a point of light that shines while any of its bits is set in the appearance.
type Lamp struct {
	At      geom.Vec
	Color   uint32
	Bits    uint32
	Flashes bool
}

// Pose appends the amount of each bone but the hull.
func (m *Mesh) Pose(dst []float32, model *ig.Model) []float32 {
	for i := 1; i < len(m.Bones); i++ {
		dst = append(dst, float32(m.Bones[i].amount(model)))
	}
	return dst
}

// amount is safe from whatever came off the network.
func (b *Bone) amount(model *ig.Model) float64 {
	x := b.Drive(model)
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0
	case b.Op == Turn:
		return math.Remainder(x, 2*math.Pi)
	case b.Op == Slide:
		return geom.Clamp(x, -1, 1)
	}
	return geom.Clamp(x, 0, 1)
}

// measure finds the radii.
func (m *Mesh) measure() {
	beyond, packed := make([]float64, len(m.Bones)), make([]bool, len(m.Bones))
	for i := 1; i < len(m.Bones); i++ {
		b := &m.Bones[i]
		if b.Op == Still || b.Op == Glow {
			b.Pivot = m.Bones[b.Parent].Pivot
		}
		// However the chain turns, a pivot is no farther out than its links laid end to end.
		beyond[i] = beyond[b.Parent] + b.Pivot.Sub(m.Bones[b.Parent].Pivot).Len()
		if b.Op == Slide {
			beyond[i] += b.Axis.Len()
		}
		packed[i] = packed[b.Parent] || b.Op == Spread
	}
	hull := emptyBox()
	for i := range m.Vertices {
		v := &m.Vertices[i]
		p := vec(v.Pos)
		m.Radius = max(m.Radius, beyond[v.Bone]+p.Sub(m.Bones[v.Bone].Pivot).Len())
		if !packed[v.Bone] {
			m.Size = max(m.Size, p.Len())
			hull.add(v.Pos)
		}
	}
	if lo, hi := vec(hull.lo), vec(hull.hi); m.Size > 0 {
		m.Middle, m.Reach = lo.Add(hi).Scale(0.5), hi.Sub(lo).Len()/2
	}
	for _, p := range m.Plumes {
		m.Radius = max(m.Radius, p.At.Len()+plumeReach*p.Radius)
	}
}

func vec(p [3]float32) geom.Vec { return geom.V(float64(p[0]), float64(p[1]), float64(p[2])) }
