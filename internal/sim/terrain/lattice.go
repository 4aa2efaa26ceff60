package terrain

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// chart flattens part of a body onto a grid of unit cells. The cube has six faces; a sheet has one.
type chart interface {
	// project gives the place of up on a face, in cells.
	project(face int, up geom.Vec) (u, v float64)
	// gradient turns a rise per cell along u and v into a rise per radian, as a level vector.
	gradient(face int, up geom.Vec, alongU, alongV float64) geom.Vec
	// post is the height at a corner of the grid.
	post(at index) float64
}

// index names a post, or the cell or tile that begins there.
type index struct {
	face int
	i, j int64
}

// A tile is 16 cells square, and a block 4.
const (
	tileShift  = 4
	blockShift = 2
	tileCells  = 1 << tileShift
	tileBlocks = tileCells >> blockShift
)

// cacheSide is the side of the square of tiles that a lattice keeps. A full one takes 21 MB.
const cacheSide = 128

// lattice is ground that is bilinear between the posts of a chart. For rays it keeps tiles of them,
// each in the one slot that it may have. A tile is never changed, and is the same whoever makes it,
// so goroutines need no lock and no result depends on what is kept.
type lattice struct {
	chart
	cell   float64 // m: no cell is narrower
	once   sync.Once
	recent [recentSide * recentSide]struct{ seal, height atomic.Uint64 }
	tiles  *[cacheSide * cacheSide]atomic.Pointer[tile]
}

// recentSide is the side of the square of single posts that a lattice keeps, for asking heights near the last.
const recentSide = 32

// recall is post, from memory if it can be. A slot's seal joins the post's name to its height, so one
// that two goroutines have written at once fits neither.
func (l *lattice) recall(at index) float64 {
	const mask = 1<<30 - 1
	name := scramble(1<<63 | uint64(at.face)<<60 | uint64(at.j)&mask<<30 | uint64(at.i)&mask)
	slot := &l.recent[at.j&(recentSide-1)*recentSide+at.i&(recentSide-1)]
	bits := slot.height.Load()
	if slot.seal.Load() != name^bits {
		bits = math.Float64bits(l.post(at))
		slot.height.Store(bits)
		slot.seal.Store(name ^ bits)
	}
	return math.Float64frombits(bits)
}

type tile struct {
	at     index
	top    float32
	rise   float32 // the most between neighbouring posts, here or one cell outside
	blocks [tileBlocks][tileBlocks]float32
	posts  [tileCells + 1][tileCells + 1]float32
}

func (l *lattice) tile(at index) *tile {
	l.once.Do(func() { l.tiles = new([cacheSide * cacheSide]atomic.Pointer[tile]) })
	slot := &l.tiles[(at.j+37*int64(at.face))&(cacheSide-1)*cacheSide+at.i&(cacheSide-1)]
	t := slot.Load()
	if t == nil || t.at != at {
		t = l.build(at)
		slot.Store(t)
	}
	return t
}

func (l *lattice) build(at index) *tile {
	t := &tile{at: at, top: -math.MaxFloat32}
	var wide [tileCells + 3][tileCells + 3]float32
	for j := range wide {
		for i := range wide[j] {
			h := float32(l.post(index{at.face, at.i<<tileShift + int64(i) - 1, at.j<<tileShift + int64(j) - 1}))
			wide[j][i] = h
			west, south := wide[j][max(i-1, 0)], wide[max(j-1, 0)][i]
			t.rise = max(t.rise, h-west, west-h, h-south, south-h)
		}
	}
	for j := range t.posts {
		copy(t.posts[j][:], wide[j+1][1:])
	}
	for j := range t.blocks {
		for i := range t.blocks[j] {
			top := float32(-math.MaxFloat32)
			for _, row := range t.posts[j<<blockShift:][:1<<blockShift+1] {
				for _, h := range row[i<<blockShift:][:1<<blockShift+1] {
					top = max(top, h)
				}
			}
			t.blocks[j][i], t.top = top, max(t.top, top)
		}
	}
	return t
}

// patch is the ground over one cell: base + x·alongU + y·alongV + x·y·twist. A level one is exactly level.
type patch struct{ base, alongU, alongV, twist float64 }

func patchOf(h00, h10, h01, h11 float64) patch {
	return patch{h00, h10 - h00, h01 - h00, h11 - h01 - (h10 - h00)}
}

func (p patch) at(x, y float64) (height, alongU, alongV float64) {
	alongU = p.alongU + y*p.twist
	return p.base + y*p.alongV + x*alongU, alongU, p.alongV + x*p.twist
}

// cube is six square grids seen from the body's centre, each from -half to half. Faces share the
// posts of their common edges, so the ground has no seams.
type cube struct {
	ground *Ground
	half   float64
}

// faceOf is twice the axis that up lies nearest, plus one if it points against it.
func faceOf(up geom.Vec) int {
	face, most := 0, up.X
	if math.Abs(up.Y) > math.Abs(most) {
		face, most = 2, up.Y
	}
	if math.Abs(up.Z) > math.Abs(most) {
		face, most = 4, up.Z
	}
	if most < 0 {
		face++
	}
	return face
}

// toFace gives a vector's parts along a face's u and v, and out of it.
func toFace(face int, p geom.Vec) (a, b, out float64) {
	sign := float64(1 - face&1*2)
	switch face >> 1 {
	case 0:
		return p.Y, p.Z, sign * p.X
	case 1:
		return p.Z, p.X, sign * p.Y
	}
	return p.X, p.Y, sign * p.Z
}

func fromFace(face int, a, b, out float64) geom.Vec {
	out *= float64(1 - face&1*2)
	switch face >> 1 {
	case 0:
		return geom.V(out, a, b)
	case 1:
		return geom.V(b, out, a)
	}
	return geom.V(a, b, out)
}

func (c *cube) project(face int, up geom.Vec) (u, v float64) {
	a, b, out := toFace(face, up)
	k := c.half / out
	return a * k, b * k
}

func (c *cube) gradient(face int, up geom.Vec, alongU, alongV float64) geom.Vec {
	a, b, out := toFace(face, up)
	return fromFace(face, alongU, alongV, -(a*alongU+b*alongV)/out).Scale(c.half / out)
}

func (c *cube) post(at index) float64 {
	up := fromFace(at.face, float64(at.i), float64(at.j), c.half).Unit()
	if s := c.ground.sheet; s != nil && s.covers(up) {
		return sunk
	}
	return c.ground.natural(up, 0)
}
