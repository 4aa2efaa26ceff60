package sim

import "github.com/gantry-sim/gantry/internal/sim/signal"

// Describe gives one signal's type, unit and range, at far less cost than Catalog.
func (view View) Describe(name string) (signal.Info, error) {
	s, err := view.w.Resolve(name)
	if err != nil {
		return signal.Info{}, err
	}
	return s.Info, nil
}
