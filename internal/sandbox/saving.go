package sandbox

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/cfg"
)

// OnSave adds the module's version and what its own OnSave gives. If that fails, or the plug-in has
// stopped, the core keeps what the module was loaded with.
func (m *Module) OnSave(n *cfg.Node) {
	version := m.kind.Version
	if extra := m.saved(); extra != nil {
		n.Values, n.Nodes = append(n.Values, extra.Values...), append(n.Nodes, extra.Nodes...)
	} else if m.kind.Saves && m.loaded > 0 {
		version = m.loaded
	}
	n.Add(versionKey, strconv.Itoa(version))
}

// saved runs OnSave on a copy of the instance. A save may be taken at any time or never, so it must
// leave no mark on the real one, not even a byte on its heap.
func (m *Module) saved() *cfg.Node {
	r := m.runner
	if !m.kind.Saves || r.guest == nil {
		return nil
	}
	if m.extraOf != r.calls {
		var err error
		if m.extra, err = m.saveTwin(); err != nil && !r.warned && r.plugin.Warn != nil {
			r.warned = true
			r.plugin.Warn(fmt.Sprintf("the plug-in %s could not save %s: %v; only its fields are saved", r.plugin.Name, m.Name, err))
		}
		m.extraOf = r.calls
	}
	return m.extra
}

func (m *Module) saveTwin() (extra *cfg.Node, err error) {
	r, p := m.runner, m.runner.plugin.program
	if r.twin != nil && r.twinOf != r.calls {
		p.release(r.twin)
		r.twin = nil
	}
	if r.twin == nil {
		if r.twin, err = p.acquire(r.guest.image()); err != nil {
			return nil, err
		}
		r.twin.call, r.twinOf = call{runner: r, fuel: workReserve}, r.calls
		clear(r.twin.memory[p.frame:][:atSlots])
	}
	g := r.twin
	if g.fault != nil { // so that a loop in OnSave costs its time once, and not for every part
		return nil, g.fault
	}
	g.stack, g.subject, g.fuel = [3]uint64{hookSave, uint64(m.slot)}, m, min(workReserve, g.fuel+workPerTick)
	if _, g.fault = g.run(g.hook); g.fault != nil {
		return nil, g.fault
	}
	if extra, err = readNode(g.reply); err != nil {
		return nil, err
	}
	extra.Values = slices.DeleteFunc(extra.Values, func(v cfg.Value) bool { return m.kind.owns(v.Key) })
	extra.Nodes = slices.DeleteFunc(extra.Nodes, func(n *cfg.Node) bool { return m.kind.owns(n.Name) })
	return extra, nil
}
