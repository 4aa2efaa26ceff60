package part

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

type tankSpec struct {
	Name    string  `cfg:"name,required"`
	Amount  float64 `cfg:"amount" range:"0,1e15"`
	Max     float64 `cfg:"maxAmount" range:"0,1e15"`
	Flowing bool    `cfg:"flowState"`
	Leak    float64 `cfg:"leak,omitempty" range:"0,1e9"`
}

// loadTanks returns a copy of tanks with n's RESOURCE nodes laid over it.
func loadTanks(tanks []resource.Tank, n *cfg.Node, lib *Library) ([]resource.Tank, error) {
	tanks = slices.Clone(tanks)
	for _, r := range n.Children("RESOURCE") {
		spec := tankSpec{Amount: -1, Max: -1, Flowing: true}
		if err := cfg.Unmarshal(r, &spec); err != nil {
			return nil, err
		}
		def, err := lib.Resource(spec.Name, r.At("name"))
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(tanks, func(t resource.Tank) bool { return t.Def == def })
		if i < 0 {
			if i = len(tanks); i == MaxEntries {
				return nil, cfg.Errorf(r.Pos, "a part may hold %d resources", MaxEntries)
			}
			tanks = append(tanks, resource.Tank{Def: def, Max: max(0, spec.Amount)})
		}
		t := &tanks[i]
		if spec.Max >= 0 {
			t.Max = spec.Max
		}
		if t.Max < resource.Trace { // too small to divide by
			t.Max = 0
		}
		if spec.Amount >= 0 {
			t.Amount = spec.Amount
		}
		t.Amount, t.Locked, t.Leak = min(t.Amount, t.Max), !spec.Flowing, spec.Leak
	}
	return tanks, nil
}

func saveTanks(tanks []resource.Tank, n *cfg.Node) error {
	for _, t := range tanks {
		if err := cfg.Marshal(n.AddNode("RESOURCE"), &tankSpec{t.Def.Name, t.Amount, t.Max, !t.Locked, t.Leak}); err != nil {
			return err
		}
	}
	return nil
}

func tankMass(tanks []resource.Tank) (kg float64) {
	for i := range tanks {
		kg += tanks[i].Amount * tanks[i].Def.Density
	}
	return kg
}

// Tap returns the part's connection to a resource, making it on first use. A module that names a
// flow mode other than resource.Usual must first do so in OnStart.
func (p *Part) Tap(def *resource.Def, mode resource.FlowMode) *resource.Tap {
	if mode == resource.Usual {
		mode = def.Flow
	}
	for _, t := range p.taps {
		if t.Def == def && t.Mode == mode {
			return t
		}
	}
	t := &resource.Tap{Def: def, Mode: mode}
	p.taps = append(p.taps, t)
	if a := p.Assembly; a.network != nil && mode == def.Flow {
		a.network.Connect(a.plumbing, int(p.index), t)
	} else {
		a.Replumb()
	}
	return t
}

// RequestResource draws demand units of a resource, or produces them if demand is negative. It
// returns what was moved, with the same sign. A module that asks every tick should keep a Tap.
func (p *Part) RequestResource(name string, demand float64) float64 {
	def := p.Def.Library.Resources[name]
	if def == nil {
		return 0
	}
	return p.Tap(def, resource.Usual).Request(demand)
}

// Tank returns the part's own tank of a resource, or nil. After changing it, call Assembly.Replumb.
func (p *Part) Tank(name string) *resource.Tank {
	for i := range p.Tanks {
		if p.Tanks[i].Def.Name == name {
			return &p.Tanks[i]
		}
	}
	return nil
}

// Holds totals a resource over the assembly, locked tanks included.
func (a *Assembly) Holds(def *resource.Def) (amount, capacity float64) {
	for _, t := range a.tanks {
		if t.Def == def {
			amount += t.Amount
			capacity += t.Max
		}
	}
	return amount, capacity
}

// leak drains one tank overboard.
type leak struct {
	tank *resource.Tank
	tap  *resource.Tap
}

// withLeaks returns the part's taps, and one more for each tank that leaks.
func (a *Assembly) withLeaks(p *Part) []*resource.Tap {
	taps := slices.Clip(p.taps)
	for i := range p.Tanks {
		if t := &p.Tanks[i]; t.Leak > 0 {
			tap := &resource.Tap{Def: t.Def, Mode: resource.Own}
			taps, a.leaks = append(taps, tap), append(a.leaks, leak{t, tap})
		}
	}
	return taps
}

// Leaking reports whether any tank has a leak.
func (a *Assembly) Leaking() bool { return len(a.leaks) > 0 }
