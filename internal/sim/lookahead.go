package sim

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/prefetch"
)

// cachedVessels is about how many vessels the processor's cache holds.
const cachedVessels = 500

// footprint is where a vessel's tick finds its data, as of one layout.
type footprint struct {
	runs   prefetch.List
	layout int
}

// lookAhead returns the memory for the first of the vessels to fetch as it flies: the second's.
// It also asks for the two links that lead to the lists of those after.
func lookAhead(queue []*Vessel) prefetch.List {
	if v := queue[0]; v.footprint.layout != v.Layouts {
		v.trace()
	}
	if len(queue) > 3 {
		prefetch.Start(queue[3])
	}
	if len(queue) > 2 {
		queue[2].footprint.runs.Self()
	}
	if len(queue) > 1 {
		return queue[1].footprint.runs
	}
	return nil
}

// usualRuns is room for the footprint of a small vessel.
const usualRuns = 64

func (v *Vessel) trace() {
	l := &v.footprint.runs
	*l, v.footprint.layout = slices.Grow((*l)[:0], usualRuns), v.Layouts
	prefetch.Value(l, v)
	l.Struct(v.motion)
	l.Struct(v.pilot)
	v.Footprint(l)
}
