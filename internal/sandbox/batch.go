package sandbox

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/part"
)

// batch is the modules of one assembly that have work in a tick.
type batch struct {
	runner  *runner
	modules []*Module
}

// Batch implements part.Runner.
func (r *runner) Batch(modules []part.Foreign) part.Stepper {
	b := &batch{runner: r}
	for _, f := range modules {
		if m := f.(interface{ plugged() *Module }).plugged(); m.kind.Ticks {
			b.modules = append(b.modules, m)
		}
	}
	if b.modules == nil {
		return nil
	}
	return b
}

// FixedUpdate runs a tick: in one call, unless there are more modules than the frame holds.
func (b *batch) FixedUpdate(dt float64) {
	if len(b.modules) <= maxSlots {
		b.runner.tick(b.modules, phaseUpdate|phaseFixed, dt)
		return
	}
	for _, phase := range []uint64{phaseUpdate, phaseFixed} {
		for some := range slices.Chunk(b.modules, maxSlots) {
			b.runner.tick(some, phase, dt)
		}
	}
}

func (r *runner) tick(modules []*Module, phases uint64, dt float64) {
	g := r.guest
	if g == nil {
		return
	}
	frame := r.begin(modules[0].Part.Assembly, flying, dt)
	work := workPerModule * len(modules)
	if r.ticked != r.now { // once for all vessels
		r.ticked, work = r.now, work+workPerTick
	}
	r.allow(work)
	le.PutUint32(frame[atCount:], uint32(len(modules)))
	le.PutUint32(frame[atCurrent:], modules[0].slot)
	for i, m := range modules {
		le.PutUint32(frame[atSlots+4*i:], m.slot)
		m.brief(g.memory)
	}
	g.stack[0], g.subject = phases, nil
	if _, err := g.run(g.tick); err != nil {
		current := le.Uint32(g.memory[r.plugin.program.frame+atCurrent:])
		r.stop(modules[max(0, slices.IndexFunc(modules, func(m *Module) bool { return m.slot == current }))], err)
	} else {
		if len(g.printed) > 0 {
			modules[0].echo(g.printed)
		}
		for _, m := range modules {
			if !r.collect(m, true) {
				break
			}
		}
	}
	r.finish()
}
