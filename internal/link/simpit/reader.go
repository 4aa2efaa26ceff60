package simpit

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// reader reads the active vessel's signals from frames, so that pins show. It subscribes to each
// when it is first read, and so costs a tick only what its panel displays.
type reader struct {
	world *host.Host
	sub   *host.Subscription
	frame host.Frame
	names []string
	index map[string]int // −1 for a signal that this world lacks, such as a mod's resource
}

func newReader(h *host.Host) reader {
	r := reader{world: h, index: map[string]int{}}
	r.forgetSignals()
	return r
}

func (r *reader) forgetSignals() {
	clear(r.index)
	r.follow(nil)
}

func (r *reader) follow(names []string) bool {
	sub, err := r.world.Subscribe("", names...)
	if err != nil {
		return false
	}
	r.stopReading()
	r.sub, r.names = sub, names
	r.refresh()
	return true
}

func (r *reader) stopReading() {
	if r.sub != nil {
		r.sub.Close()
	}
}

func (r *reader) refresh() {
	if r.sub != nil {
		r.sub.Latest(&r.frame)
	}
}

func (r *reader) value(name string) signal.Value {
	i, known := r.index[name]
	if !known {
		if i = len(r.names); !r.follow(append(r.names, name)) {
			i = -1
		}
		r.index[name] = i
	}
	if i < 0 {
		return signal.Value{}
	}
	return r.frame.Values[i]
}

func (r *reader) num(name string) float64 { return r.value(name).Num }
func (r *reader) flag(name string) bool   { return r.value(name).True() }
func (r *reader) text(name string) string { return r.value(name).Text }
func (r *reader) has(name string) bool    { return r.value(name).Kind != signal.None }
func (r *reader) pinned(name string) bool { return slices.Contains(r.frame.Pinned, name) }

// inspect lends the active vessel, for what no signal says. The world waits meanwhile.
func (r *reader) inspect(look func(*sim.Vessel)) {
	r.world.View(func(view sim.View) {
		if v := view.Borrow().Find(""); v != nil {
			look(v)
		}
	})
}

// truth reads a signal past any pin, as a command must.
func (r *reader) truth(name string) (value signal.Value) {
	r.world.View(func(view sim.View) { value, _ = view.Read("", name) })
	return value
}
