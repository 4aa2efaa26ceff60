package sandbox

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// tap returns the index of a resource among the module's, or a status.
func (g *guest) tap(m *Module, address, size uint64) uint64 {
	name, known := g.text(address, size), m.Part.Def.Library.Resources
	def := known[name]
	if def == nil {
		hint := ""
		if g.stage == loading {
			g.charge(100_000)
			hint = suggest.Hint(name, slices.Sorted(maps.Keys(known)))
		}
		return g.status(fmt.Errorf("unknown resource %.64q%s", name, hint))
	}
	g.charge(len(m.taps))
	i := slices.IndexFunc(m.taps, func(t tap) bool { return t.def == def })
	if i < 0 {
		if i, m.taps = len(m.taps), append(m.taps, tap{def: def}); g.stage > loading {
			m.taps[i].Tap = m.Part.Tap(def, resource.Usual)
		}
	}
	return uint64(i)
}

func flow(g *guest, s []uint64) {
	const request, offer, available, capacity, density = 0, 1, 2, 3, 4
	what, needs := uint32(s[2]), flying
	if what == density {
		needs = looking
	}
	m := g.actor(s[0], needs, "use a resource")
	if uint32(s[1]) >= uint32(len(m.taps)) {
		g.failf("it used a resource that it has not connected")
	}
	t, f := &m.taps[uint32(s[1])], 0.0
	switch what {
	case request:
		f = t.Request(g.amount(s[3]))
	case offer:
		t.Offer(max(0, g.amount(s[3])))
	case available:
		f = t.Available()
	case capacity:
		f = t.Capacity()
	case density:
		f = t.def.Density
	default:
		g.failf("it asked for the flow %d, which this Gantry does not have", what)
	}
	s[0] = math.Float64bits(f)
}

func propellant(g *guest, s []uint64) {
	e, rate := g.engine(s[0], loading, "add a propellant"), math.Float64frombits(s[3])
	switch {
	case g.stage != loading:
		g.failf("it added a propellant outside OnLoad")
	case !(rate >= 0 && rate <= 1e12):
		s[0] = g.status(fmt.Errorf("a propellant's rate must be from 0 to 1e12, not %v", rate))
	default:
		if s[0] = g.tap(&e.Module, s[1], s[2]); int32(s[0]) >= 0 {
			e.taps[s[0]].rate = rate
		}
	}
}

func take(g *guest, s []uint64) {
	s[0] = math.Float64bits(g.engine(s[0], flying, "take propellant").take(max(0, g.amount(s[1]))))
}
