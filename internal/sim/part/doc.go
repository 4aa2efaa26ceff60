// Package part defines parts, the modules that give them behaviour, and the assemblies that they form.
//
// Part and craft files use the game's left-handed axes: y to the nose, x right, z to the belly.
// The core's are right-handed: x to the nose, y right, z to the belly. FromGame converts, once, at load.
package part

import "github.com/gantry-sim/gantry/internal/sim/geom"

// FromGame converts a point or direction from the game's axes. It is its own inverse.
func FromGame(v geom.Vec) geom.Vec { return geom.V(v.Y, v.X, v.Z) }

// RotationFromGame converts a rotation from the game's axes. It is its own inverse.
func RotationFromGame(q geom.Quat) geom.Quat {
	return geom.Quat{X: -q.Y, Y: -q.X, Z: -q.Z, W: q.W}.Unit()
}

// Limits on what files may ask for.
const (
	MaxParts   = 20000 // in one assembly
	MaxEntries = 256   // modules, resources, attach nodes or transforms in one part
	MaxStage   = 999
	MaxSize    = 1e5 // m, for any length or offset
)
