package sim

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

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
		text(prefix+"tag", "your own name for it, by which scripts find it", func(*Vessel) string { return p.Tag }).
			guarded(checkTag).settable(func(_ *Vessel, value signal.Value) { p.Tag = value.Text }),
		event(prefix+"takeControl", "makes its axes the vessel's", func(*Vessel) { p.TakeControl() }).
			guarded(func(v *Vessel, _ signal.Value) error { return v.checkReference(p) }),
	}
	if len(p.Tanks) > 0 {
		list = append(list, transferSignals(prefix, p)...)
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

// maxTag is the longest tag, in bytes.
const maxTag = 200

// checkTag refuses what a save could not give back.
func checkTag(_ *Vessel, value signal.Value) error {
	tag := value.Text
	unfit := func(r rune) bool { return r == '{' || r == '}' || r == unicode.ReplacementChar || !unicode.IsPrint(r) }
	if len(tag) > maxTag || tag != strings.TrimSpace(tag) || strings.Contains(tag, "//") || strings.ContainsFunc(tag, unfit) {
		return fmt.Errorf("a tag is one line of up to %d bytes, with no braces, no // and no space at either end", maxTag)
	}
	return nil
}

func (v *Vessel) checkReference(p *part.Part) error {
	if p != v.Reference && v.car != nil {
		return fmt.Errorf("%s is on rails, which set its axes", v.Name)
	}
	return nil
}

func transferSignals(prefix string, p *part.Part) []*Signal {
	running := func(*Vessel) string {
		var list []string
		for _, t := range p.Transfers {
			if !t.Ended() {
				list = append(list, fmt.Sprintf("%.6g %s from %s", t.Left, t.Resource, t.From))
			}
		}
		return strings.Join(list, ", ")
	}
	check := func(v *Vessel, value signal.Value) error {
		source, name, _, err := v.world.parseTransfer(value.Text)
		if err != nil {
			return err
		}
		return p.CanTransfer(source, name)
	}
	return []*Signal{
		text(prefix+"transfer", `what is still to be pumped in; set "UNITS RESOURCE from PART" to start more`, running).
			guarded(check).settable(func(v *Vessel, value signal.Value) {
			if source, name, units, err := v.world.parseTransfer(value.Text); err == nil {
				p.StartTransfer(source, name, units)
			}
		}),
		number(prefix+"stopTransfer", "", "stops a transfer by its number, or all with 0", func(*Vessel) float64 { return 0 }).
			within(0, math.MaxInt32).settable(func(_ *Vessel, value signal.Value) {
			for i := range p.Transfers {
				if t := &p.Transfers[i]; value.Num == 0 || value.Num == float64(t.Number) {
					t.Left = 0
				}
			}
			p.Assembly.Replumb()
		}),
	}
}

func (w *World) parseTransfer(order string) (source *part.Part, name string, units float64, err error) {
	amount, rest, _ := strings.Cut(order, " ")
	name, id, found := strings.Cut(rest, " from ")
	if units, err = strconv.ParseFloat(amount, 64); err != nil || !found || !(units >= 0 && units <= 1e15) {
		return nil, "", 0, errors.New(`expected units from 0 to 1e15, a resource and a part, as in "50 LiquidFuel from tank"`)
	}
	if source = w.parts[id]; source == nil {
		return nil, "", 0, fmt.Errorf("no part has the id %q", id)
	}
	return source, name, units, nil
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
