package channel

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// nearest is the models nearest to a point. Once it is full, it is a heap with the farthest on top.
type nearest []neighbour

type neighbour struct {
	model  *ig.Model
	square float64 // of its distance
}

// choose keeps at most limit models, always with the one called keep, and returns how many it saw.
func (n *nearest) choose(models iter.Seq[*ig.Model], from geom.Vec, limit int, keep ig.ID) (seen int) {
	heap := (*n)[:0]
	for m := range models {
		seen++
		offset := m.Pos.Sub(from)
		next := neighbour{m, offset.Dot(offset)}
		if m.ID == keep {
			next.square = 0
		}
		if len(heap) < limit {
			if heap = append(heap, next); len(heap) == limit {
				for i := limit / 2; i >= 0; i-- {
					heap.sink(i)
				}
			}
		} else if next.square < heap[0].square {
			heap[0] = next
			heap.sink(0)
		}
	}
	*n = heap
	return seen
}

func (n nearest) sink(i int) {
	for child := 2*i + 1; child < len(n); i, child = child, 2*child+1 {
		if child+1 < len(n) && n[child+1].square > n[child].square {
			child++
		}
		if n[child].square <= n[i].square {
			return
		}
		n[i], n[child] = n[child], n[i]
	}
}

func (n nearest) sort() {
	slices.SortFunc(n, func(a, b neighbour) int {
		return cmp.Or(cmp.Compare(a.square, b.square), cmp.Compare(a.model.ID, b.model.ID))
	})
}
