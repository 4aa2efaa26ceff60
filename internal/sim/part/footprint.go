package part

import "github.com/gantry-sim/gantry/internal/sim/prefetch"

// Footprint adds the memory that the assembly uses in every tick.
func (a *Assembly) Footprint(l *prefetch.List) {
	prefetch.Value(l, a)
	prefetch.Slice(l, a.commanders)
	prefetch.Slice(l, a.updaters)
	prefetch.Slice(l, a.steppers)
	for _, p := range a.Parts {
		busy := false
		for _, m := range p.Modules {
			switch m.(type) {
			case updater, stepper, activeUpdater, activeStepper:
				l.Struct(m)
				busy = true
			}
		}
		if busy {
			prefetch.Span(l, &p.Active, &p.swing)
			prefetch.Value(l, p.swing)
		}
		for _, t := range p.taps {
			t.Footprint(l)
		}
		prefetch.Slice(l, p.Tanks)
	}
	if a.network != nil {
		a.network.Footprint(l)
	}
	prefetch.Slice(l, a.loads)
	prefetch.Slice(l, a.Wings.List)
	prefetch.Slice(l, a.Drags)
	for _, d := range a.Drags {
		prefetch.Value(l, d)
	}
}
