// Package shape draws Gantry's own models: vessels from their figures, and a stand-in for each
// broad type of entity. The trim is only for show: the physics uses each part's plain shape.
package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

type (
	pen  = mesh.Builder
	ring = mesh.Ring
	rib  = mesh.Rib
	deck = mesh.Deck
	vec  = geom.Vec
)

func v(x, y, z float64) vec { return geom.V(x, y, z) }

// The model's axes.
var ahead, right, down = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1)

var (
	white  = mesh.RGB(0xDAD9D4, 0.5)
	light  = mesh.RGB(0xA9AEB4, 0.5)
	steel  = mesh.RGB(0x858B93, 0.7)
	dark   = mesh.RGB(0x474A51, 0.5)
	black  = mesh.RGB(0x1E1F22, 0.3)
	rubber = mesh.RGB(0x1B1B1C, 0.05)
	navy   = mesh.RGB(0x1D3560, 0.6)
	orange = mesh.RGB(0xE2601C, 0.5)
	amber  = mesh.RGB(0xE8AE2A, 0.4)
	glass  = mesh.RGB(0x16293A, 1)
	cell   = mesh.RGB(0x18285C, 0.95)
	foil   = mesh.RGB(0xC79A36, 0.9)
	bronze = mesh.RGB(0x5E4B40, 0.6)
	rust   = mesh.RGB(0x7B3A28, 0.15)
	olive  = mesh.RGB(0x59603F, 0.1)
	khaki  = mesh.RGB(0x7F7957, 0.05)
	grey   = mesh.RGB(0x7C848C, 0.3)
)

func at(x, radius float64, paint mesh.Paint) ring { return ring{X: x, Radius: radius, Paint: paint} }

// ogive is a curve of rings from a wide end, where it is parallel to the axis, to a narrow one.
func ogive(from, to, wide, narrow float64, paint mesh.Paint) (rings []ring) {
	for _, t := range [...]float64{0, 0.2, 0.4, 0.6, 0.78, 0.91, 0.98, 1} {
		rings = append(rings, at(geom.Lerp(from, to, t), narrow+(wide-narrow)*math.Pow(1-t*t, 0.75), paint))
	}
	return rings
}

// bubble is a teardrop that lies along x, such as a canopy.
func bubble(b pen, back, front, radius, tall float64, paint mesh.Paint) {
	var rings []ring
	for _, t := range [...]float64{0, 0.1, 0.25, 0.42, 0.58, 0.72, 0.85, 0.95, 1} {
		rings = append(rings, ring{X: geom.Lerp(back, front, t), Radius: radius * math.Pow(max(0, math.Sin(math.Pi*math.Pow(t, 1.25))), 0.7), Tall: tall, Paint: paint})
	}
	b.Lathe(rings...)
}

// fromTop is the distance of a turn from the top, on either side: 0…½.
func fromTop(turn float64) float64 { return min(turn, 1-turn) }

// tyre is a wheel about an axle.
func tyre(b pen, hub, axle vec, radius, width float64) {
	r, w := radius, width/2
	b.Along(hub, axle).Coarse(16).Lathe(
		at(-0.7*w, 0.55*r, light), at(-0.7*w, 0.55*r, rubber), at(-w, 0.75*r, rubber), at(-0.6*w, r, rubber),
		at(0.6*w, r, rubber), at(w, 0.75*r, rubber), at(0.7*w, 0.55*r, light), at(0.7*w, 0.5*r, light))
}

// upright draws with z for y, so that a wing stands as a fin: its span then runs up along +y.
func upright(b pen) pen { return b.In(mesh.Affine{X: ahead, Y: down.Neg(), Z: right}) }

// ramp maps a drive from one range to another, and holds it at the ends.
func ramp(d mesh.Drive, lo, hi, from, to float64) mesh.Drive {
	return func(m *ig.Model) float64 { return geom.Lerp(from, to, geom.Clamp((d(m)-lo)/(hi-lo), 0, 1)) }
}

// stowing swings what is drawn on it by an angle as its drive falls from 1 to 0, and at the last
// draws it in to nothing, since no model has a bay for it.
func stowing(b pen, pivot, axis vec, angle, ease float64, out mesh.Drive) pen {
	b = b.On(mesh.Bone{Op: mesh.Turn, Pivot: pivot, Axis: axis, Ease: ease / math.Abs(angle), Drive: ramp(out, 0, 1, angle, 0)})
	return b.On(mesh.Bone{Op: mesh.Grow, Pivot: pivot, Ease: ease, Drive: ramp(out, 0, 0.25, 0, 1)})
}
