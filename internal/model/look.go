package model

import (
	"sync"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Look is a shape that many models may share. It never changes.
type Look struct {
	mesh  *mesh.Mesh
	bytes func() []byte
}

func newLook(m *mesh.Mesh) *Look { return &Look{m, sync.OnceValue(m.Bytes)} }

// Radius bounds it about its origin in any pose, with its plumes and canopies, in m.
func (l *Look) Radius() float64 { return l.mesh.Radius }

// Size is the radius of its hull alone, by which a camera can frame it.
func (l *Look) Size() float64 { return l.mesh.Size }

// Middle is the centre of its hull, which may be far from its origin, and the hull's radius about that.
func (l *Look) Middle() (at geom.Vec, radius float64) { return l.mesh.Middle, l.mesh.Reach }

// Bytes are what a page is sent once. They are shared.
func (l *Look) Bytes() []byte { return l.bytes() }

// Pose appends the model's moving state: always as many numbers, each within ±π.
func (l *Look) Pose(dst []float32, m *ig.Model) []float32 { return l.mesh.Pose(dst, m) }

// Cast follows a segment, given in the model's axes, and returns the share of it that is clear.
func (l *Look) Cast(m *ig.Model, from, to geom.Vec) (fraction float64, normal geom.Vec, ok bool) {
	return l.mesh.Cast(m, from, to)
}

// weight is near enough to the length of its bytes.
func (l *Look) weight() int {
	n := 1024 + 32*len(l.mesh.Vertices) + 4*len(l.mesh.Indices)
	for _, i := range l.mesh.Images {
		n += len(i.Data)
	}
	return n
}
