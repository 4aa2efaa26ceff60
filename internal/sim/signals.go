package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// ErrNoSignal is the error for a name that is not in the catalogue.
var ErrNoSignal = errors.New("unknown signal")

// Signal is a name resolved, so that reading it costs no look-up.
type Signal struct {
	signal.Info
	get   func(*Vessel) signal.Value
	set   func(*Vessel, signal.Value)
	check func(*Vessel, signal.Value) error // may refuse a value that Info accepts
	fits  func(*Vessel) bool                // nil if every vessel has it
	owner *part.Part                        // for a part's signal, which follows it from vessel to vessel
}

// Read returns the signal's value on a vessel: None for an event, a destroyed part or a nil vessel.
func (s *Signal) Read(v *Vessel) signal.Value {
	if v == nil || s.get == nil || s.owner != nil && s.owner.Assembly == nil {
		return signal.Value{}
	}
	v.locate()
	return s.get(v)
}

// OfPart reports whether the signal belongs to one part.
func (s *Signal) OfPart() bool { return s.owner != nil }

// common holds the signals that every vessel has.
var common, commonByName = func() ([]*Signal, map[string]*Signal) {
	list := slices.Concat(flightSignals(), orbitSignals(), vesselSignals(), controlSignals(), aircraftSignals(), faultSignals(), hostSignals(), navigationSignals(), trainSignals())
	byName := map[string]*Signal{}
	for _, s := range list {
		byName[s.Name] = s
	}
	return list, byName
}()

func number(name, unit, help string, get func(*Vessel) float64) *Signal {
	return &Signal{
		Info: signal.Info{Name: name, Kind: signal.Number, Unit: unit, Help: help},
		get:  func(v *Vessel) signal.Value { return signal.Num(get(v) + 0) }, // + 0 turns −0 into 0
	}
}

func text(name, help string, get func(*Vessel) string) *Signal {
	return &Signal{Info: signal.Info{Name: name, Kind: signal.Text, Help: help}, get: func(v *Vessel) signal.Value { return signal.Str(get(v)) }}
}

func flag(name, help string, get func(*Vessel) bool) *Signal {
	return &Signal{Info: signal.Info{Name: name, Kind: signal.Bool, Help: help}, get: func(v *Vessel) signal.Value { return signal.Flag(get(v)) }}
}

func event(name, help string, fire func(*Vessel)) *Signal {
	s := &Signal{Info: signal.Info{Name: name, Kind: signal.Event, Help: help}}
	return s.settable(func(v *Vessel, _ signal.Value) { fire(v) })
}

func (s *Signal) within(lo, hi float64) *Signal {
	s.Min, s.Max = lo, hi
	return s
}

func (s *Signal) oneOf(choices ...string) *Signal {
	s.Choices = choices
	return s
}

func (s *Signal) settable(set func(*Vessel, signal.Value)) *Signal {
	s.Control, s.set = true, set
	return s
}

func (s *Signal) guarded(check func(*Vessel, signal.Value) error) *Signal {
	s.check = check
	return s
}

func resourceSignals(def *resource.Def) []*Signal {
	prefix := "resource." + def.Name
	return []*Signal{
		number(prefix+".amount", "units", "held by the vessel", func(v *Vessel) float64 { amount, _ := v.Holds(def); return amount }),
		number(prefix+".max", "units", "the most that it can hold", func(v *Vessel) float64 { _, most := v.Holds(def); return most }),
	}
}

// Resolve finds a signal by name. An unknown name gives an error that wraps ErrNoSignal.
func (w *World) Resolve(name string) (*Signal, error) {
	if s := commonByName[name]; s != nil {
		return s, nil
	}
	candidates := common
	group, rest, _ := strings.Cut(name, ".")
	item, _, _ := strings.Cut(rest, ".")
	switch group {
	case "resource":
		def := w.Library.Resources[item]
		if def == nil {
			return nil, fmt.Errorf("%w %q: no resource is called %q%s", ErrNoSignal, name, item, suggest.Hint(item, slices.Sorted(maps.Keys(w.Library.Resources))))
		}
		candidates = resourceSignals(def)
	case "switch":
		junction, err := w.railway.junction(item)
		if err != nil {
			return nil, fmt.Errorf("%w %q: %w", ErrNoSignal, name, err)
		}
		candidates = w.railway.switchSignals(junction)
	case "part":
		p := w.parts[item]
		if p == nil {
			return nil, fmt.Errorf("%w %q: no part has the id %q%s", ErrNoSignal, name, item, suggest.Hint(item, w.partIDs()))
		}
		candidates = partSignals(p)
	}
	names := make([]string, len(candidates))
	for i, s := range candidates {
		if names[i] = s.Name; s.Name == name {
			return s, nil
		}
	}
	return nil, fmt.Errorf("%w %q%s", ErrNoSignal, name, hint(name, names))
}

// hint also knows a name whose group was left out, such as "altitude".
func hint(name string, names []string) string {
	for _, n := range names {
		if strings.HasSuffix(strings.ToLower(n), "."+strings.ToLower(name)) || strings.HasPrefix(name, n+"_") { // as kRPC's periapsis_altitude
			return fmt.Sprintf(" (did you mean %q?)", n)
		}
	}
	return suggest.Hint(name, names)
}

func (w *World) partIDs() []string {
	var ids []string
	for _, p := range w.active.Parts[:min(len(w.active.Parts), 1000)] {
		ids = append(ids, p.ID)
	}
	return ids
}

// stockResources are listed for every vessel, so that a gauge finds them even when they read 0.
var stockResources = []string{"ElectricCharge", "LiquidFuel", "MonoPropellant", "Oxidizer", "SolidFuel"}

// Catalog lists a vessel's signals: those of every vessel or train, the switches', its resources', then its parts'.
func (w *World) Catalog(v *Vessel) []*Signal {
	list, held := slices.DeleteFunc(slices.Clone(common), func(s *Signal) bool { return s.fits != nil && !s.fits(v) }), slices.Clone(stockResources)
	for i := 0; v.car != nil && i < len(w.railway.Switches); i++ {
		list = append(list, w.railway.switchSignals(i)...)
	}
	var parts []*Signal
	for _, p := range v.Parts {
		parts = append(parts, partSignals(p)...)
		for _, t := range p.Tanks {
			held = append(held, t.Def.Name)
		}
	}
	slices.Sort(held)
	for _, name := range slices.Compact(held) {
		if def := w.Library.Resources[name]; def != nil {
			list = append(list, resourceSignals(def)...)
		}
	}
	return append(list, parts...)
}
