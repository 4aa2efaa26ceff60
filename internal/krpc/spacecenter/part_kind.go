package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// device is a pointer to a module that has a class of its own.
type device interface {
	comparable
	part.Module
}

// firstModule returns a part's first module of a type, or nil.
func firstModule[M any](p *part.Part) (none M) {
	for _, m := range p.Modules {
		if found, ok := m.(M); ok {
			return found
		}
	}
	return none
}

// devices lists a vessel's devices of one kind. of returns a part's, or nil.
func devices[D comparable](v *sim.Vessel, of func(*part.Part) D) (list []D) {
	var none D
	for _, p := range v.Parts {
		if d := of(p); d != none {
			list = append(list, d)
		}
	}
	return list
}

// addKind adds the class of a kind of part, of which a part has at most one.
func addKind[D device](t *partTables, name, plural, doc string, of func(*part.Part) D) *service.Members {
	m := service.NewClass(t.Service, name, doc,
		func(d D) string { return d.Common().Part.ID },
		func(c *service.Call, id string) (none D, _ error) {
			p, err := findPart(c, id)
			if err != nil {
				return none, err
			}
			if d := of(p); d != none {
				return d, nil
			}
			return none, service.InvalidOperation("part %s no longer has a %s", id, name)
		})
	listKind(t, m, plural, of)
	return m
}

// listKind ties a kind's class to Part and Parts.
func listKind[D device](t *partTables, m *service.Members, plural string, of func(*part.Part) D) {
	m.Get("Part", "The part that it is.", func(d D) *part.Part { return d.Common().Part })
	t.part.Get(m.Class+"?", "The part as a "+m.Class+", or null if it is not one.", of)
	t.parts.Get(plural, "Every "+m.Class+".", func(l partList) []D { return devices(l.Vessel, of) })
}

// toggle is a device's switch. order returns the commands that move it, if any are needed.
type toggle[D device] struct {
	on    func(D) bool
	order func(d D, on bool) []sim.Command
}

// fieldToggle is a switch that is a module's field.
func fieldToggle[D device](field string, on func(D) bool) toggle[D] {
	return toggle[D]{on, func(d D, on bool) []sim.Command { return setField(d, field, signal.Flag(on)) }}
}

// eventToggle is a switch that two events move.
func eventToggle[D device](start, stop string, on func(D) bool) toggle[D] {
	return toggle[D]{on, func(d D, on bool) []sim.Command {
		if on {
			return fireEvent(d, start)
		}
		return fireEvent(d, stop)
	}}
}

// add makes it a property of its device.
func (s toggle[D]) add(m *service.Members, name, doc string) {
	m.Prop(name, doc, s.on, func(c *service.Call, d D, on bool) error { return carryOut(c, s.order(d, on)) })
}

// addToControl makes it a property of Control, which is true if it is on in every device of the kind.
func (s toggle[D]) addToControl(t *partTables, name, doc string, of func(*part.Part) D) {
	t.control.Prop(name, doc,
		func(v controls) bool {
			for _, d := range devices(v.Vessel, of) {
				if !s.on(d) {
					return false
				}
			}
			return true
		},
		func(c *service.Call, v controls, on bool) error {
			var commands []sim.Command
			for _, d := range devices(v.Vessel, of) {
				commands = append(commands, s.order(d, on)...)
			}
			return carryOut(c, commands)
		})
}

// carryOut is Do for a list that may be empty.
func carryOut(c *service.Call, commands []sim.Command) error {
	if len(commands) == 0 && !c.Passive {
		return nil
	}
	return c.Do(commands...)
}

func partCommand(p *part.Part, name string, value signal.Value) sim.Command {
	return sim.Command{Name: "part." + p.ID + "." + name, Value: value}
}

func takeControl(p *part.Part) sim.Command { return partCommand(p, "takeControl", signal.Flag(true)) }

func setField(m part.Module, field string, value signal.Value) []sim.Command {
	b := m.Common()
	return []sim.Command{partCommand(b.Part, b.Key+"."+field, value)}
}

// fireEvent returns no command for an event that is not active, since the game ignores it too.
func fireEvent(m part.Module, name string) []sim.Command {
	if e := m.Common().Event(name); e == nil || !e.Active || !m.Common().Enabled {
		return nil
	}
	return setField(m, name, signal.Flag(true))
}

// firing makes a method of an event.
func firing[D device](event string) func(*service.Call, D) error {
	return func(c *service.Call, d D) error { return carryOut(c, fireEvent(d, event)) }
}

// settingNumber makes a setter of a field, which takes the value times scale, kept within its range.
func settingNumber[D part.Module](field string, scale float64) func(*service.Call, D, float32) error {
	return func(c *service.Call, d D, value float32) error {
		number := float64(value) * scale
		for _, f := range d.Common().Fields() {
			if f.Name == field && f.Info.Min < f.Info.Max {
				number = geom.Clamp(number, f.Info.Min, f.Info.Max)
			}
		}
		return c.Do(setField(d, field, signal.Num(number))...)
	}
}

// fitted makes properties of a module that a device may lack.
type fitted[D any, M device] struct {
	of      func(D) M
	lacking string // the error
}

func (f fitted[D, M]) has(d D) bool {
	var none M
	return f.of(d) != none
}

// getting makes a getter of the module's into one of the device's.
func getting[D any, M device, T any](f fitted[D, M], get func(M) T) func(D) (T, error) {
	return func(d D) (none T, _ error) {
		if !f.has(d) {
			return none, service.InvalidOperation("%s", f.lacking)
		}
		return get(f.of(d)), nil
	}
}

// changing does the same for a setter.
func changing[D any, M device, T any](f fitted[D, M], set func(*service.Call, M, T) error) func(*service.Call, D, T) error {
	return func(c *service.Call, d D, value T) error {
		if !f.has(d) {
			return service.InvalidOperation("%s", f.lacking)
		}
		return set(c, f.of(d), value)
	}
}

func settingFlag[M part.Module](field string) func(*service.Call, M, bool) error {
	return func(c *service.Call, m M, on bool) error { return c.Do(setField(m, field, signal.Flag(on))...) }
}
