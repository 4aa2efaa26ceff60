package planar

import (
	"math"
	"math/bits"
)

// Index finds the discs that touch a disc. It is a stack of hashed grids, each with cells four times
// as wide as the last, and a disc lies in the finest whose cells it fits: so a sun and a shot both
// cost one entry. It is made anew whenever things have moved, and then allocates nothing.
// The order of what it finds depends only on what was added.
type Index[T any] struct {
	added   []entry[T]
	sorted  []entry[T] // by level, then bucket
	starts  []int32    // of each bucket in sorted
	buckets uint32     // in each level; a power of two
	widest  [levels]float64
	counts  [levels]int
}

type entry[T any] struct {
	at     Vec
	radius float64
	x, y   int32 // its cell
	bucket uint32
	level  uint8
	item   T
}

const (
	levels     = 6
	finestCell = 256 // m
)

func cellSize(level int) float64 { return float64(int(finestCell) << (2 * level)) }

func cell(x, perCell float64) int32 { return int32(math.Floor(x * perCell)) }

func (ix *Index[T]) bucket(level int, x, y int32) uint32 {
	// Cells of one row are neighbours in memory, since a search reads along rows.
	return uint32(level)*ix.buckets + (uint32(x)+uint32(y)*0x9E3779B1>>7)&(ix.buckets-1)
}

// Reset empties the index.
func (ix *Index[T]) Reset() {
	clear(ix.added)
	ix.added, ix.widest, ix.counts = ix.added[:0], [levels]float64{}, [levels]int{}
}

// Add enters a disc, which must lie within 1e11 m of the origin. Build must follow.
func (ix *Index[T]) Add(at Vec, radius float64, item T) {
	level := 0
	for level < levels-1 && 2*radius > cellSize(level) {
		level++
	}
	perCell := 1 / cellSize(level)
	ix.added = append(ix.added, entry[T]{at: at, radius: radius, x: cell(at.X, perCell), y: cell(at.Y, perCell), level: uint8(level), item: item})
	if ix.counts[level]++; radius > ix.widest[level] {
		ix.widest[level] = radius
	}
}

// Build sorts what was added into its cells.
func (ix *Index[T]) Build() {
	ix.buckets = 1 << bits.Len(uint(len(ix.added)))
	ix.starts = append(ix.starts[:0], make([]int32, levels*ix.buckets+2)...)
	for i := range ix.added {
		e := &ix.added[i]
		e.bucket = ix.bucket(int(e.level), e.x, e.y)
		ix.starts[e.bucket+2]++
	}
	for i := 2; i < len(ix.starts); i++ {
		ix.starts[i] += ix.starts[i-1]
	}
	clear(ix.sorted)
	ix.sorted = append(ix.sorted[:0], ix.added...)
	for i := range ix.added {
		next := &ix.starts[ix.added[i].bucket+1]
		ix.sorted[*next] = ix.added[i]
		*next++
	}
}

// Touching appends the items whose discs touch one.
func (ix *Index[T]) Touching(found []T, at Vec, radius float64) []T {
	touches := func(e *entry[T]) bool {
		apart, reach := e.at.Sub(at), radius+e.radius
		return apart.Dot(apart) <= reach*reach
	}
	for level, count := range ix.counts {
		if count == 0 {
			continue
		}
		reach, perCell := radius+ix.widest[level], 1/cellSize(level)
		if across := 2*reach*perCell + 1; across*across > float64(count) { // more cells than discs
			for i := ix.starts[uint32(level)*ix.buckets]; i < ix.starts[uint32(level+1)*ix.buckets]; i++ {
				if e := &ix.sorted[i]; touches(e) {
					found = append(found, e.item)
				}
			}
			continue
		}
		left, right := cell(at.X-reach, perCell), cell(at.X+reach, perCell)
		for y, last := cell(at.Y-reach, perCell), cell(at.Y+reach, perCell); y <= last; y++ {
			for x := left; x <= right; x++ {
				b := ix.bucket(level, x, y)
				for i := ix.starts[b]; i < ix.starts[b+1]; i++ {
					if e := &ix.sorted[i]; e.x == x && e.y == y && touches(e) {
						found = append(found, e.item)
					}
				}
			}
		}
	}
	return found
}
