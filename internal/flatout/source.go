package flatout

import (
	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Reading is a signal of whichever vessel is active.
type Reading struct {
	*sim.Signal
	Value func() signal.Value
}

// Source finds signals by name.
type Source func(name string) (Reading, error)

// Flown reads a world's signals.
func Flown(w *sim.World) Source {
	return func(name string) (Reading, error) {
		s, err := w.Follow(name)
		return Reading{s, func() signal.Value { return s.Read(w.Find(sim.Active)) }}, err
	}
}

// Stored reads the signals that a recording holds.
func Stored(p *record.Player) Source {
	return func(name string) (Reading, error) {
		info, err := p.StoredInfo(name)
		if err != nil {
			return Reading{}, err
		}
		return Reading{&sim.Signal{Info: *info}, func() signal.Value { return p.StoredValue(name) }}, nil
	}
}

// Read gives a signal's present value, or None if there is no such signal.
func (from Source) Read(name string) signal.Value {
	r, err := from(name)
	if err != nil {
		return signal.Value{}
	}
	return r.Value()
}

// Condition compiles an expression on the signals.
func (from Source) Condition(text string) (*expression.Condition, error) {
	return expression.Compile(quoteExtremes(text), func(name string) (signal.Kind, func() signal.Value, error) {
		r, err := from(name)
		if err != nil {
			return signal.None, nil, err
		}
		return r.Kind, r.Value, nil
	})
}
