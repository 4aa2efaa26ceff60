package sim

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/sim/prefetch"
)

// A mark says what a vessel needs of the world once all have moved, so that in a large world the
// rest need not be fetched from memory again.
type mark uint8

const (
	unsettled mark = 1 << iota // staging, a split, a new layout or a line for the log
	hasPorts
)

const (
	// vesselsPerWorker is the least work that repays starting a goroutine.
	vesselsPerWorker = 16
	// turnsPerWorker is into how many blocks each one's share is cut, so that one that is held up
	// does not hold up the tick.
	turnsPerWorker = 16
	leastBlock     = 8 // vessels
)

// fly steps every free vessel, and returns all their marks together. Each touches only itself, so
// the order does not matter.
func (w *World) fly(t, dt float64) mark {
	w.marks = slices.Grow(w.marks[:0], len(w.Vessels))[:len(w.Vessels)]
	free := len(w.Vessels)
	if w.railway != nil {
		free -= len(w.railway.vessels)
	}
	workers := min(w.Workers, free/vesselsPerWorker)
	if workers <= 1 {
		return w.flyBlock(0, len(w.Vessels), t, dt, false)
	}
	return w.flyShared(workers, t, dt)
}

func (w *World) flyShared(workers int, t, dt float64) mark {
	plugged := w.Plugged()
	for i := 0; plugged && i < len(w.Vessels); i++ { // these go first, in order, since they share the plug-ins' memory
		if v := w.Vessels[i]; v.Plugged {
			v.step(t, dt, nil)
		}
	}
	var (
		group sync.WaitGroup
		all   atomic.Uint32
	)
	// Each worker begins with the same share in every tick, which its core's cache still holds, and
	// then helps with the others'.
	taken := make([]struct {
		atomic.Int64
		_ [56]byte // a cache line each
	}, workers)
	size := max(leastBlock, len(w.Vessels)/(workers*turnsPerWorker))
	work := func(own int) {
		for i := range workers {
			share := (own + i) % workers
			first, last := share*len(w.Vessels)/workers, (share+1)*len(w.Vessels)/workers
			for {
				from := first + int(taken[share].Add(int64(size))) - size
				if from >= last {
					break
				}
				all.Or(uint32(w.flyBlock(from, min(from+size, last), t, dt, plugged)))
			}
		}
	}
	for i := 1; i < workers; i++ {
		group.Go(func() { work(i) })
	}
	work(0)
	group.Wait()
	return mark(all.Load())
}

func (w *World) flyBlock(from, to int, t, dt float64, pluggedHaveFlown bool) (all mark) {
	for i := from; i < to; i++ {
		v, m := w.Vessels[i], mark(0)
		var next prefetch.List
		if len(w.Vessels) > cachedVessels {
			next = lookAhead(w.Vessels[i:to])
		}
		if v.car != nil { // it has yet to move
			w.marks[i], all = unsettled, all|unsettled
			continue
		}
		if !pluggedHaveFlown || !v.Plugged {
			v.step(t, dt, next)
		}
		if v.pressed || v.Unsettled() || v.Plugged || v.Debris && v.Destroyed() {
			m |= unsettled
		}
		if len(v.Ports) > 0 {
			m |= hasPorts
		}
		w.marks[i], all = m, all|m
	}
	return all
}
