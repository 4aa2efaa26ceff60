package shape

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
)

// wing gives a box an aerofoil section and a taper. Its thinnest way is its thickness, and its chord
// is whichever other way lies nearer to the vessel's length.
func wing(b pen, p *piece) {
	if !p.Box {
		body(b, p)
		return
	}
	along, across, thin := ahead, right, down
	if p.Size.Y < p.Size.Z {
		across, thin = thin, across
	}
	if p.Size.X < p.Size.Dot(thin) {
		along, thin = thin, along
	}
	forward := p.local(ahead)
	if math.Abs(forward.Dot(across)) > math.Abs(forward.Dot(along)) {
		along, across = across, along
	}
	chord, span, thick := p.Size.Dot(along), p.Size.Dot(across), p.Size.Dot(thin)
	out := p.Center.Sub(p.Root).Dot(across)
	frame := mesh.Affine{X: along.Scale(math.Copysign(1, forward.Dot(along))), Y: across.Scale(math.Copysign(1, out)), Z: thin, At: p.Center}
	s := surface{piece: p, chord: chord, thick: min(max(thick, 0.06*chord), 0.2*chord)}
	if math.Abs(out) > span/4 {
		s.half(b, frame, -span/2, span/2)
		return
	}
	// It is fixed by its middle, as a tailplane is.
	s.half(b, frame, 0, span/2)
	frame.Y = frame.Y.Neg()
	s.half(b, frame, 0, span/2)
}

type surface struct {
	*piece
	chord, thick float64
}

// half draws from a root to a tip, in a frame with x to the leading edge and y outward.
func (s surface) half(b pen, frame mesh.Affine, from, to float64) {
	span := to - from
	fore, aft := min(0.45*s.chord, 0.6*span), 0.0
	if span > 1.5*s.chord {
		fore, aft = 0.2*s.chord, 0.2*s.chord
	}
	// The root reaches a little way in, to meet a round body.
	root := rib{Lead: v(s.chord/2, from-min(0.1, 0.05*span), 0), Chord: s.chord, Thick: s.thick}
	tip := rib{Lead: v(s.chord/2-fore, to, 0), Chord: s.chord - fore - aft, Thick: s.thick / 2}
	paint, trim := white, orange
	b = b.In(frame)
	hinged := func(inner, outer vec) pen {
		// The piece's axis says only which way is positive: the hinge follows the taper.
		axis := outer.Sub(inner)
		if frame.Direction(axis).Dot(s.Axis)*frame.Det() < 0 {
			axis = axis.Neg()
		}
		return b.On(mesh.Bone{Op: mesh.Turn, Pivot: inner, Axis: axis, Drive: s.level})
	}
	fixed := 1 - s.Radius/max(s.chord, 1e-9)
	switch cut := root.Between(tip, 0.8); {
	case s.Moves != ig.Hinged && s.Kind == "wing" && s.whole.aircraft:
		b.Foil(root, tip, 0, 1, paint)
	case s.Moves != ig.Hinged || fixed < 0.05:
		if s.Moves == ig.Hinged {
			b = hinged(root.Point(0.4), root.Point(0.4).Add(right))
		}
		if span < s.chord && s.whole.aircraft { // a wing's tip
			paint = trim
		}
		b.Foil(root, cut, 0, 1, paint)
		b.Foil(cut, tip, 0, 1, trim)
	case s.Kind == "wing": // the flap is inboard
		cut = root.Between(tip, 0.65)
		b.Foil(root, cut, 0, fixed, paint)
		b.Foil(cut, tip, 0, 1, paint)
		hinged(root.Point(fixed), cut.Point(fixed)).Foil(root, cut, fixed, 1, light)
	default:
		b.Foil(root, tip, 0, fixed, navy)
		hinged(root.Point(fixed), tip.Point(fixed)).Foil(root, tip, fixed, 1, trim)
	}
}
