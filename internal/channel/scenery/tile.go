// Package scenery builds what stands still in a picture: tiles of ground, and props such as an
// airfield's lights or a stretch of railway. Its meshes are little-endian, as a page uploads them.
package scenery

import (
	"encoding/binary"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// A tile is a square of one face of a cube that is blown up onto the body. web/channel/tiles.js reads it.
const (
	Cells  = 32        // of its mesh, along a side
	Texels = 2 * Cells // cells of its map, along a side

	strides   = 3    // the page may draw every point, every second or every fourth
	woodSize  = 1500 // m: the first level with tiles no wider than this has the trees
	subLevels = 3    // finer than that, for wheels to meet the ground
)

// Key names a tile. X and Y count from 0 to 2^Level.
type Key struct{ Face, Level, X, Y int }

// faces are the cube's: outward, then along x and y, right-handed.
var faces = [6][3]geom.Vec{
	{{X: 1}, {Y: 1}, {Z: 1}}, {{Y: 1}, {X: -1}, {Z: 1}}, {{X: -1}, {Y: -1}, {Z: 1}},
	{{Y: -1}, {X: 1}, {Z: 1}}, {{Z: 1}, {X: 1}, {Y: 1}}, {{Z: -1}, {Y: 1}, {X: 1}},
}

// Has reports whether there is such a tile.
func (s *Scenery) Has(k Key) bool {
	return k.Face >= 0 && k.Face < 6 && k.Level >= 0 && k.Level <= s.woodLevel+subLevels &&
		k.X >= 0 && k.X < 1<<k.Level && k.Y >= 0 && k.Y < 1<<k.Level
}

// width is about that of a level's tiles, in m.
func (s *Scenery) width(level int) float64 { return math.Ldexp(s.body.Radius*math.Pi/2, -level) }

// slant is how far along a face's axis a fraction of a tile lies. The tangent evens out the tiles' sizes.
func slant(level, tile int, fraction float64) float64 {
	return math.Tan((math.Ldexp(float64(tile)+fraction, 1-level) - 1) * math.Pi / 4)
}

func (k Key) up(x, y float64) geom.Vec {
	f := &faces[k.Face]
	return f[0].Along(f[1], x).Along(f[2], y).Unit()
}

// grid is a tile's samples, with one more all round for the slopes at its edges.
type grid [Texels + 3][Texels + 3]sample

type sample struct {
	up, pos       geom.Vec
	height, depth float64
	wood          float64
}

func (g *grid) at(x, y int) *sample { return &g[y+1][x+1] }

// Builder builds one tile at a time, and keeps its memory between them.
type Builder struct{ grid grid }

// AppendTile appends the tile k, which s must have:
//
//	3 f64   centre, from which its points count
//	6 f32   radius; least and greatest height; how far off the mesh is at each stride, in m
//	2 u32   trees; 0
//	4 f32   for each point, then for each of the skirts' (bottom, top, left, right): x, y, z, dryness
//	4 f16   for each texel: slope to the east and to the north, height (under the sea, negative), wood
//	4 f32   for each tree: x, y, z, height (negative for a conifer)
func (b *Builder) AppendTile(dst []byte, s *Scenery, k Key) []byte {
	g, spacing := &b.grid, s.width(k.Level)/Texels
	g.fill(s, k, spacing)
	centre := g.at(Cells, Cells).pos
	radius, low, high := 0.0, math.Inf(1), 0.0
	for y := range Texels + 1 {
		for x := range Texels + 1 {
			p := g.at(x, y)
			radius, low, high = max(radius, p.pos.Sub(centre).Len()), min(low, p.height), max(high, p.height)
		}
	}
	dst = appendVec64(dst, centre)
	dst = appendFloats(dst, radius, low, high)
	var worst float64
	for i := range strides {
		worst = max(worst, g.deviation(2<<i))
		dst = appendFloats(dst, worst)
	}
	count := len(dst)
	dst = append(dst, make([]byte, 8)...)

	dst = g.appendMesh(dst, s, centre, 2*worst+spacing)
	dst = g.appendMap(dst)
	if k.Level == s.woodLevel && s.living {
		before := len(dst)
		dst = g.appendTrees(dst, s, k, centre)
		binary.LittleEndian.PutUint32(dst[count:], uint32(len(dst)-before)/16)
	}
	return dst
}

func (g *grid) fill(s *Scenery, k Key, spacing float64) {
	var across [Texels + 3]float64
	for i := range across {
		across[i] = slant(k.Level, k.X, float64(i-1)/Texels)
	}
	for j := range g {
		y := slant(k.Level, k.Y, float64(j-1)/Texels)
		for i, x := range across {
			p := &g[j][i]
			p.up = k.up(x, y)
			p.height, p.depth = s.body.Terrain.Sample(p.up, spacing)
			p.pos, p.wood = s.body.Place(p.up, p.height), -1
			if s.living && p.depth == 0 {
				p.wood = s.wood(p, spacing)
			}
		}
	}
}

// deviation is the farthest that a sample lies above or below a mesh through every step-th.
func (g *grid) deviation(step int) (worst float64) {
	half := step / 2
	for y := 0; y < Texels; y += step {
		for x := 0; x < Texels; x += step {
			corner := g.at(x, y).pos
			for _, d := range [3][2]int{{1, 0}, {0, 1}, {1, 1}} {
				middle := g.at(x+d[0]*half, y+d[1]*half)
				chord := corner.Add(g.at(x+d[0]*step, y+d[1]*step).pos).Scale(0.5)
				worst = max(worst, math.Abs(middle.pos.Sub(chord).Dot(middle.up)))
			}
		}
	}
	return worst
}

// appendMesh hangs a skirt from each edge, which hides the gap to a neighbour of another level.
func (g *grid) appendMesh(dst []byte, s *Scenery, centre geom.Vec, skirt float64) []byte {
	point := func(x, y int, drop float64) {
		p := g.at(2*x, 2*y)
		at := p.pos.Sub(centre).Along(p.up, -drop)
		dst = appendFloats(dst, at.X, at.Y, at.Z, s.dryness(p.up))
	}
	for y := range Cells + 1 {
		for x := range Cells + 1 {
			point(x, y, 0)
		}
	}
	for _, edge := range [4][4]int{{0, 0, 1, 0}, {0, Cells, 1, 0}, {0, 0, 0, 1}, {Cells, 0, 0, 1}} {
		for i := range Cells + 1 {
			point(edge[0]+i*edge[2], edge[1]+i*edge[3], skirt)
		}
	}
	return dst
}

func (g *grid) appendMap(dst []byte) []byte {
	for y := range Texels + 1 {
		for x := range Texels + 1 {
			p := g.at(x, y)
			east, north := g.slope(x, y)
			for _, v := range [4]float64{east, north, p.height - p.depth, p.wood} {
				dst = binary.LittleEndian.AppendUint16(dst, half(v))
			}
		}
	}
	return dst
}

// slope is the rise in a metre to the east and to the north.
func (g *grid) slope(x, y int) (toEast, toNorth float64) {
	up := g.at(x, y).up
	normal := g.at(x+1, y).pos.Sub(g.at(x-1, y).pos).Cross(g.at(x, y+1).pos.Sub(g.at(x, y-1).pos))
	east := geom.V(-up.Y, up.X, 0).Unit()
	scale := -1 / normal.Dot(up)
	return normal.Dot(east) * scale, normal.Dot(up.Cross(east)) * scale
}

// half is v as a 16-bit float, rounded towards zero, and no larger than the largest.
func half(v float64) uint16 {
	bits := math.Float32bits(float32(v))
	sign, size := uint16(bits>>16)&0x8000, int32(bits&0x7FFFFFFF)>>13-(127-15)<<10
	if size < 1<<10 {
		return sign
	}
	return sign | uint16(min(size, 0x7BFF))
}

func appendFloats(dst []byte, values ...float64) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v)))
	}
	return dst
}

func appendVec64(dst []byte, v geom.Vec) []byte {
	for _, x := range v.Array() {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(x))
	}
	return dst
}
