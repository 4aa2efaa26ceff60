package module

import (
	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Feed is one resource that a module uses or makes: a RESOURCE, PROPELLANT or like node.
type Feed struct {
	Pos          cfg.Pos           `cfg:",pos"`
	Name         string            `cfg:"name|ResourceName,required"`
	Rate         float64           `cfg:"rate|ratio|requirementMax" range:"0,1e12"` // units/s, or a share of a mixture
	Mode         resource.FlowMode `cfg:"resourceFlowMode|FlowMode"`
	Dump         bool              `cfg:"DumpExcess"` // a converter goes on when there is no room for it
	IgnoreForIsp bool              `cfg:"ignoreForIsp"`

	def *resource.Def
	tap *resource.Tap
}

// carried reports whether the resource counts as propellant, unlike charge or the air from an intake.
func (f *Feed) carried() bool { return f.def.Density > 0 && !f.IgnoreForIsp }

// Supply is resources that are used together, in fixed proportion.
type Supply []Feed

// resolve finds the resources. Call it in OnLoad, so that a wrong name is an error in the file.
func (s Supply) resolve(p *part.Part) (err error) {
	if len(s) > part.MaxEntries {
		return cfg.Errorf(s[0].Pos, "a module may use %d resources", part.MaxEntries)
	}
	for i := range s {
		if s[i].def, err = p.Def.Library.Resource(s[i].Name, s[i].Pos); err != nil {
			return err
		}
	}
	return nil
}

// connect opens the taps. Call it in OnStart.
func (s Supply) connect(p *part.Part) (taps []*resource.Tap) {
	for i := range s {
		s[i].tap = p.Tap(s[i].def, s[i].Mode)
		taps = append(taps, s[i].tap)
	}
	return taps
}

// density is the mass of one of each rate, in kg.
func (s Supply) density() (kg float64) {
	for _, f := range s {
		if !f.IgnoreForIsp {
			kg += f.Rate * f.def.Density
		}
	}
	return kg
}

// take draws amount times each rate, or as much of that as the scarcest resource allows, and
// returns the share that it got. With free set, it needs neither charge nor air.
func (s Supply) take(amount float64, free bool) float64 {
	share := 1.0
	for i := range s {
		if f := &s[i]; !free || f.carried() {
			if k := f.tap.Share(f.Rate * amount); k < share {
				share = k
			}
		}
	}
	for i := range s {
		if f := &s[i]; !free || f.carried() {
			f.tap.Request(f.Rate * amount * share)
		}
	}
	return share
}

// give produces amount times each rate. Do it in Update, so that this tick's users can have what finds no room.
func (s Supply) give(amount float64) {
	for i := range s {
		s[i].tap.Offer(s[i].Rate * amount)
	}
}

// stocked reports whether some of every resource is within reach.
func (s Supply) stocked(free bool) bool {
	for i := range s {
		if f := &s[i]; f.Rate > 0 && (!free || f.carried()) && f.tap.Share(resource.Trace) < 1 {
			return false
		}
	}
	return true
}

// left is how full the emptiest propellant's tanks are, from 0 to 1.
func (s Supply) left() float64 {
	least := 1.0
	for i := range s {
		if f := &s[i]; f.carried() {
			least = min(least, f.tap.Available()/max(f.tap.Capacity(), resource.Trace))
		}
	}
	return least
}
