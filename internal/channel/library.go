package channel

import (
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Library knows what models and effects look like. Any goroutine may call it.
type Library interface {
	// Look returns the same value for as long as the model looks the same.
	Look(*ig.Model) Look
	// Effects is the table of effects, as JSON for the page.
	Effects() []byte
}

// Look is a model's shape, which many may share. It must be comparable.
type Look interface {
	// Radius bounds it about its origin, in m.
	Radius() float64
	// Bytes are its meshes, which a page is sent once.
	Bytes() []byte
	// Pose appends the model's moving state, which the page interpolates.
	Pose(dst []float32, m *ig.Model) []float32
	// Cast follows a ray that is given in the model's axes.
	Cast(m *ig.Model, from, to geom.Vec) (fraction float64, normal geom.Vec, ok bool)
}
