package sim

import (
	"cmp"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The events that a host carries out once the world has accepted them. The world only logs them.
const (
	Quicksave = "sim.quicksave"
	Quickload = "sim.quickload"
	Revert    = "sim.revert"
)

func hostSignals() []*Signal {
	logged := func(name, help, line string) *Signal {
		return event(name, help, func(v *Vessel) { v.logf("%s", line) })
	}
	return []*Signal{
		logged(Quicksave, "saves a served world, in memory and in the file that save.quick names", "Quicksave"),
		logged(Quickload, "takes a served world back to its last quicksave", "Back to the quicksave"),
		logged(Revert, "takes a served world back to its start", "Back to the start"),
	}
}

// ForHost reports whether the command fires Quicksave, Quickload or Revert.
func (c *Command) ForHost() bool {
	if c.Name != Quicksave && c.Name != Quickload && c.Name != Revert {
		return false
	}
	value, err := commonByName[c.Name].Accept(c.Value)
	return err == nil && value.True()
}

// ReplacementWitness is a Witness that also hears of Become.
type ReplacementWitness interface {
	Witness
	// Replaced is called once the world has become another, with the tick that it had reached.
	Replaced(tick int64)
}

// Become turns w into a restored world, which must not be used again. What belongs to whoever runs
// w stays: the warp, the pause, the flight log (so that its Seq keeps rising), the arbiter, the
// workers and the witness. Vessels, and signals from Resolve, are stale afterwards; see Follow.
func (w *World) Become(restored *World) {
	old := *w
	*w = *restored
	w.WarpEnd, w.WarpAfter = 0, 0 // a warp to a time ends with the time that it was set in
	w.Warp, w.Paused, w.journal, w.blasts = cmp.Or(old.WarpAfter, old.Warp), old.Paused, old.journal, old.blasts
	w.Arbiter, w.Workers, w.Witness = old.Arbiter, old.Workers, old.Witness
	if old.rack.Live {
		w.GoLive()
	}
	for _, v := range w.Vessels {
		v.world = w
	}
	if witness, ok := w.Witness.(ReplacementWitness); ok {
		witness.Replaced(old.Tick)
	}
}

// Follow is Resolve for a reader that outlasts Become. The signal reads None while the world lacks it.
func (w *World) Follow(name string) (*Signal, error) {
	s, err := w.Resolve(name)
	if err != nil || commonByName[name] != nil {
		return s, err
	}
	library := w.Library // every restored world has its own
	return &Signal{Info: s.Info, get: func(v *Vessel) signal.Value {
		if library != w.Library {
			library = w.Library
			s, _ = w.Resolve(name)
		}
		if s == nil {
			return signal.Value{}
		}
		return s.Read(v)
	}}, nil
}
