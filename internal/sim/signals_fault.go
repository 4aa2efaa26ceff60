package sim

import (
	"errors"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const (
	leakTime = 300 // s in which fault.leak empties a full tank
	lowFuel  = 0.1
	tooHot   = 0.9 // of a part's limit
)

// switches calls visit with the failure switch of each module of a kind, until it returns false.
func (v *Vessel) switches(kind string, visit func(m part.Module, failed *bool) bool) {
	for _, p := range v.Parts {
		for _, m := range p.Modules {
			if f, ok := m.(part.Faulty); ok && m.Common().Enabled {
				if k, failed := f.Fault(); k == kind && !visit(m, failed) {
					return
				}
			}
		}
	}
}

func (v *Vessel) hasFault(kind string) (found bool) {
	v.switches(kind, func(_ part.Module, failed *bool) bool { found = *failed; return !found })
	return found
}

// victim picks the module that a vessel-wide fault strikes: the first, or the first engine that burns.
func (v *Vessel) victim(kind string) (chosen *bool) {
	v.switches(kind, func(m part.Module, failed *bool) bool {
		e, isEngine := m.(part.Propulsor)
		if chosen == nil || isEngine && e.Burning() {
			chosen = failed
		}
		return isEngine && !e.Burning()
	})
	return chosen
}

func fault(kind, help string) *Signal {
	s := flag("fault."+kind, help, func(v *Vessel) bool { return v.hasFault(kind) })
	return s.guarded(func(v *Vessel, value signal.Value) error {
		if value.True() && v.victim(kind) == nil {
			return errors.New("the vessel has no such part to fail")
		}
		return nil
	}).settable(func(v *Vessel, value signal.Value) {
		if !value.True() {
			v.switches(kind, func(_ part.Module, failed *bool) bool { *failed = false; return true })
		} else if chosen := v.victim(kind); chosen != nil && !v.hasFault(kind) {
			*chosen = true
		}
	})
}

// fullestTank is the open tank with the most mass in it, or nil.
func (v *Vessel) fullestTank() (fullest *resource.Tank) {
	most := 0.0
	for _, p := range v.Parts {
		for i := range p.Tanks {
			if t := &p.Tanks[i]; !t.Locked && t.Def.Flow != resource.Own && t.Amount*t.Def.Density > most {
				fullest, most = t, t.Amount*t.Def.Density
			}
		}
	}
	return fullest
}

func (v *Vessel) setLeak(on bool) {
	if !on {
		for _, p := range v.Parts {
			for i := range p.Tanks {
				p.Tanks[i].Leak = 0
			}
		}
	} else if t := v.fullestTank(); t != nil && !v.Leaking() {
		t.Leak = t.Max / leakTime
	}
	if !v.Destroyed() {
		v.Replumb()
	}
}

func (v *Vessel) engineOut() bool {
	return v.hasFault("engine") || slices.ContainsFunc(v.Propulsors, func(e part.Propulsor) bool {
		p := e.Common().Part
		return p.Stage >= v.Stage && p.Active && !e.Burning()
	})
}

func (v *Vessel) stalling() bool {
	if !v.Aircraft || v.Landed || v.Air.Density == 0 {
		return false
	}
	flow := v.incidence()
	// Only the wings count: a tailplane or a fin may be hard over.
	var widest *aero.Wing
	for i := range v.Wings.List {
		if w := &v.Wings.List[i]; math.Abs(w.Normal.Z) > 0.7 && (widest == nil || w.Lift > widest.Lift) {
			widest = w
		}
	}
	return widest != nil && widest.Stalling(flow)
}

func (v *Vessel) fuelLow() bool {
	amount, most := v.Holds(v.world.Library.Resources["LiquidFuel"])
	return amount < lowFuel*most
}

func faultSignals() []*Signal {
	leaking := func(v *Vessel) bool { return v.Leaking() }
	return []*Signal{
		fault("engine", "fails an engine; false mends them all"),
		fault("surface", "jams a control surface; false frees them all"),
		flag("fault.leak", "holes the fullest tank; false seals them all", leaking).guarded(func(v *Vessel, value signal.Value) error {
			if value.True() && v.fullestTank() == nil {
				return errors.New("the vessel has no tank with anything to leak")
			}
			return nil
		}).settable(func(v *Vessel, value signal.Value) { v.setLeak(value.True()) }),
		flag("warning.engine", "an engine has failed, or has been staged and is not burning", (*Vessel).engineOut),
		flag("warning.leak", "a tank leaks", leaking),
		flag("warning.surface", "a control surface is stuck", func(v *Vessel) bool { return v.hasFault("surface") }),
		flag("warning.stall", "an aircraft's wing is within a tenth of its stalling angle, or past it", (*Vessel).stalling),
		flag("warning.heat", "a part is within a tenth of burning up", func(v *Vessel) bool {
			return slices.ContainsFunc(v.Parts, func(p *part.Part) bool { return p.Strain() > tooHot })
		}),
		flag("warning.fuel", "less than a tenth of the liquid fuel is left", (*Vessel).fuelLow),
		flag("warning.gear", "the gear is on its way up or down", (*Vessel).gearMoving),
	}
}
