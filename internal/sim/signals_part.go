package sim

import (
	"errors"

	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// carrier returns the vessel that a part is on.
func (w *World) carrier(p *part.Part) *Vessel { return p.Assembly.Flight.Place.(*Vessel) }

// partSignals lists a part's own signals, its tanks', and the fields and events of its modules.
func partSignals(p *part.Part) []*Signal {
	prefix := "part." + p.ID + "."
	list := []*Signal{
		number(prefix+"mass", "kg", "with its tanks' contents", func(*Vessel) float64 { return p.Mass() }),
		number(prefix+"temperature", "K", "inside", func(*Vessel) float64 { return p.Temperature }),
		number(prefix+"skinTemperature", "K", "", func(*Vessel) float64 { return p.Skin }),
		number(prefix+"glow", "", "0 at the Draper point, 1 at its limit", func(*Vessel) float64 { return p.Glow() }).within(0, 1),
		text(prefix+"vessel", "the id of the vessel that it is on", func(v *Vessel) string { return v.world.carrier(p).ID }),
	}
	for i := range p.Tanks {
		list = append(list, tankSignals(prefix, p, &p.Tanks[i])...)
	}
	for _, m := range p.Modules {
		if b := m.Common(); b.Simulated() {
			list = append(list, moduleSignals(prefix+b.Key+".", b)...)
		}
	}
	for _, s := range list {
		s.owner = p
	}
	return list
}

func tankSignals(prefix string, p *part.Part, t *resource.Tank) []*Signal {
	prefix += t.Def.Name
	return []*Signal{
		number(prefix+".amount", "units", "in this tank", func(*Vessel) float64 { return t.Amount }),
		number(prefix+".max", "units", "the most that it can hold", func(*Vessel) float64 { return t.Max }),
		number(prefix+".leak", "units/s", "a fault: lost overboard", func(*Vessel) float64 { return t.Leak }).within(0, 1e6).
			settable(func(_ *Vessel, value signal.Value) {
				t.Leak = value.Num
				p.Assembly.Replumb()
			}),
		flag(prefix+".locked", "nothing flows in or out", func(*Vessel) bool { return t.Locked }).
			settable(func(_ *Vessel, value signal.Value) {
				t.Locked = value.True()
				p.Assembly.Replumb()
			}),
	}
}

func moduleSignals(prefix string, b *part.Base) (list []*Signal) {
	fields := b.Fields()
	for i := range fields {
		if f := &fields[i]; f.Info.Kind != signal.None {
			s := &Signal{Info: f.Info, check: needsControl}
			s.Name = prefix + f.Name
			s.get = func(*Vessel) signal.Value { return b.Read(f) }
			s.set = func(_ *Vessel, value signal.Value) { b.Write(f, value) }
			list = append(list, s)
		}
	}
	for _, e := range b.Events() {
		s := event(prefix+e.Name, e.GUIName, func(*Vessel) { b.Fire(e) })
		list = append(list, s.guarded(func(v *Vessel, value signal.Value) error {
			if !e.Active || !b.Enabled {
				return errors.New("that event is not active now")
			}
			return needsControl(v, value)
		}))
	}
	return list
}
