package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const probeSide = 4

// Probe keeps the last few posts of one neighbourhood, however busy the ground is elsewhere. It
// allocates nothing, and what it keeps changes no answer. The zero value is ready, for one goroutine.
type Probe struct {
	posts [probeSide * probeSide]struct {
		of     *lattice
		at     index
		height float64
	}
}

func (p *Probe) post(l *lattice, at index) float64 {
	if p == nil {
		return l.recall(at)
	}
	kept := &p.posts[at.j&(probeSide-1)*probeSide+at.i&(probeSide-1)]
	if kept.of != l || kept.at != at {
		kept.of, kept.at, kept.height = l, at, l.recall(at)
	}
	return kept.height
}

func (p *Probe) spot(l *lattice, face int, u, v float64) spot {
	west, south := math.Floor(u), math.Floor(v)
	i, j, s := int64(west), int64(south), spot{lattice: l, face: face}
	cell := patchOf(p.post(l, index{face, i, j}), p.post(l, index{face, i + 1, j}), p.post(l, index{face, i, j + 1}), p.post(l, index{face, i + 1, j + 1}))
	s.height, s.alongU, s.alongV = cell.at(u-west, v-south)
	return s
}

// Height is the ground's own Height.
func (p *Probe) Height(g *Ground, up geom.Vec) float64 {
	if g.Flat() {
		return g.Height(up)
	}
	return max(0, g.find(p, up).height)
}

// Surface returns the height and the unit normal. Where the ground counts as level, that is exactly up.
func (p *Probe) Surface(g *Ground, up geom.Vec) (height float64, normal geom.Vec) {
	if g.Flat() {
		return g.Height(up), up
	}
	s := g.find(p, up)
	if s.height <= 0 {
		return 0, up
	}
	return s.height, g.normal(s, up)
}

// Highest is a height that the ground does not exceed within reach metres of up.
func (p *Probe) Highest(g *Ground, up geom.Vec, reach float64) float64 {
	l, face := &g.cube, faceOf(up)
	u, v := l.project(face, up)
	near := max(math.Abs(u), math.Abs(v))+probeSide > g.half // to another face, or to the sheet's edge
	if g.sheet != nil {
		su, sv := g.sheet.project(0, up)
		if out := g.sheet.outside(su, sv); out < -2*g.sheet.hem-reach {
			l, face, u, v, near = &g.sheet.lattice, 0, su, sv, false
		} else {
			near = near || out < reach
		}
	}
	cells := reach / l.cell
	if near || cells > (probeSide-2)/2 {
		return min(g.top, p.Height(g, up)+reach*g.steepest)
	}
	highest := 0.0
	for j := math.Floor(v - cells); j < v+cells+1; j++ {
		for i := math.Floor(u - cells); i < u+cells+1; i++ {
			highest = max(highest, p.post(l, index{face, int64(i), int64(j)}))
		}
	}
	return highest
}
