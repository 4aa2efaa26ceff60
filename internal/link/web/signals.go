package web

import (
	"math"
	"net/http"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func (s *server) signals(w http.ResponseWriter, r *http.Request) {
	names, err := decodeNames(r.URL.RawQuery)
	if err != nil {
		s.refuse(w, err)
		return
	}
	s.view(func(v sim.View, id string) (any, error) {
		if names == nil {
			return v.Signals(id)
		}
		values := make(map[string]signal.Value, len(names))
		for _, name := range names {
			if values[name], err = v.Read(id, name); err != nil {
				return nil, err
			}
		}
		return values, nil
	})(w, r)
}

type catalogEntry struct {
	Name    string   `json:"name"`
	Kind    string   `json:"kind"`
	Control bool     `json:"control"`
	Unit    string   `json:"unit,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Help    string   `json:"help,omitempty"`
}

func catalog(v sim.View, id string) (any, error) {
	infos, err := v.Catalog(id)
	entries := make([]catalogEntry, len(infos))
	for i, in := range infos {
		entries[i] = catalogEntry{
			Name: in.Name, Kind: in.Kind.String(), Control: in.Control, Unit: in.Unit, Choices: in.Choices, Help: in.Help,
		}
		if in.Min < in.Max {
			entries[i].Min, entries[i].Max = bound(in.Min), bound(in.Max)
		}
	}
	return entries, err
}

// bound leaves out the open end of a range.
func bound(f float64) *float64 {
	if math.IsInf(f, 0) {
		return nil
	}
	return &f
}
