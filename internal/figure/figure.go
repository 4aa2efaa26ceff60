// Package figure describes an assembly for the visual channels: its pieces once, and then the
// levels and joints that move them. It changes nothing.
package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// maxGlowing is how many of a figure's parts show their heat: the largest. Each costs a level.
const maxGlowing = 48

// Rig ties a figure to the assembly that it was made from. Use it only while the world waits.
type Rig struct {
	Figure *ig.Figure

	assembly  *part.Assembly
	reference *part.Part
	parts     []*part.Part
	levels    []func() float64 // one for each piece that moves
	joints    []joint
}

// Of makes the rig of an assembly as it is now laid out.
func Of(a *part.Assembly) *Rig {
	r := &Rig{Figure: &ig.Figure{}, assembly: a, reference: a.Reference, parts: slices.Clone(a.Parts)}
	glows, kinds := largest(a.Parts, maxGlowing), map[*part.Def]string{}
	wheels := map[*part.Part]*part.Wheel{}
	for _, w := range a.Wheels {
		wheels[w.Part] = w
	}
	for _, p := range a.Parts {
		if kinds[p.Def] == "" {
			kinds[p.Def] = inspect.Kind(p.Def)
		}
		piece := ig.Piece{
			Kind: kinds[p.Def], Pos: p.Pos, Rot: p.Rot, Mirror: p.Mirror, Root: p.Def.Surface.Pos,
			Center: p.Shape.Center, Size: p.Shape.Size, Box: p.Shape.Box, Top: p.Shape.Top, Bottom: p.Shape.Bottom,
		}
		level := animate(&piece, p, wheels[p])
		if level == nil && glows[p] && p.Target == nil {
			// In steps, so that a part that is slowly cooling is not news in every frame.
			piece.Moves, level = ig.Glowing, func() float64 { return math.Round(64*p.Glow()) / 64 }
		}
		r.add(piece, level)
		r.addPlumes(p)
	}
	r.joints = jointsOf(a)
	return r
}

func (r *Rig) add(piece ig.Piece, level func() float64) {
	if len(r.Figure.Pieces) == ig.MaxPieces {
		return
	}
	r.Figure.Pieces = append(r.Figure.Pieces, piece)
	if level != nil {
		r.levels = append(r.levels, level)
	}
}

func largest(parts []*part.Part, n int) map[*part.Part]bool {
	sorted := slices.SortedStableFunc(slices.Values(parts), func(a, b *part.Part) int {
		return cmp.Compare(b.Shape.Size.Len(), a.Shape.Size.Len())
	})
	set := map[*part.Part]bool{}
	for _, p := range sorted[:min(n, len(sorted))] {
		set[p] = true
	}
	return set
}

// Fits reports whether the rig still shows a: the same assembly, with the same parts in the same frame.
func (r *Rig) Fits(a *part.Assembly) bool {
	return r != nil && a == r.assembly && a.Reference == r.reference && slices.Equal(a.Parts, r.parts)
}

// Levels appends the present level of each piece that moves.
func (r *Rig) Levels(dst []float32) []float32 {
	for _, level := range r.levels {
		dst = append(dst, float32(level()))
	}
	return dst
}
