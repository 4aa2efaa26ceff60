package part

import (
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/control"
)

// loadModules makes the part's modules and lays a craft's or save's MODULE nodes over them,
// matching by name and then by order. A saved module that the part lacks is kept, inert.
func (p *Part) loadModules() error {
	for _, config := range p.Def.Modules {
		b := p.addModule(config.Get("name"), p.Def.Library.maker(config.Get("name")))
		if f, ok := b.self.(Foreign); ok {
			if err := f.Enter(p.rack); err != nil {
				return cfg.Errorf(config.Pos, "%v", err)
			}
		}
		if err := b.load(config); err != nil {
			return err
		}
	}
	for _, saved := range p.Saved.Children("MODULE") {
		name := saved.Get("name")
		i := slices.IndexFunc(p.Modules, func(m Module) bool { return m.Common().Name == name && m.Common().kept == nil })
		if i < 0 {
			if i = len(p.Modules); i >= 2*MaxEntries {
				return cfg.Errorf(saved.Pos, "a saved part may have %d modules", 2*MaxEntries)
			}
			p.addModule(name, nil)
		}
		b := p.Modules[i].Common()
		b.kept = saved
		if err := b.load(saved); err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) addModule(name string, maker func() Module) *Base {
	var m Module = new(Inert)
	if maker != nil {
		m = maker()
	}
	b := m.Common()
	b.Part, b.Name, b.Key, b.self, b.Enabled = p, name, name, m, true
	repeats := 1
	for _, other := range p.Modules {
		if other.Common().Name == name {
			repeats++
			b.Key = name + "_" + strconv.Itoa(repeats)
		}
	}
	p.Modules = append(p.Modules, m)
	if h, ok := m.(awaker); ok {
		h.OnAwake()
	}
	for _, e := range b.events {
		e.declared = p.Def.Library.shared.events.of(e.EventAttributes)
		b.Staged = b.Staged || e.AutoStaging
	}
	return b
}

// Simulated reports whether the module does anything.
func (b *Base) Simulated() bool {
	_, inert := b.self.(*Inert)
	return !inert
}

func (b *Base) load(n *cfg.Node) error {
	if !b.Simulated() {
		return nil
	}
	if err := cfg.Unmarshal(n, b.self); err != nil {
		return err
	}
	if f, ok := b.self.(Foreign); ok {
		if err := cfg.Unmarshal(n, f.Data()); err != nil {
			return err
		}
	}
	if h, ok := b.self.(loader); ok {
		if err := h.OnLoad(n); err != nil {
			return err
		}
	}
	if err := b.loadAttributes(n); err != nil {
		return err
	}
	return b.loadActions(n.Child("ACTIONS"))
}

// loadAttributes restores what the module changed about its events and fields.
func (b *Base) loadAttributes(n *cfg.Node) error {
	for _, c := range n.Nodes {
		var target any
		switch name := c.Get("name"); {
		case c.Name == "EVENT" && b.Event(name) != nil:
			target = &b.Event(name).EventAttributes
		case c.Name == "FIELD" && b.Field(name) != nil:
			target = &b.Field(name).FieldAttributes
		default:
			continue
		}
		if err := cfg.Unmarshal(c, target); err != nil {
			return err
		}
	}
	return nil
}

func (b *Base) loadActions(actions *cfg.Node) error {
	if actions == nil {
		return nil
	}
	if b.own != nil {
		b.own.actions = nil
	}
	for _, action := range actions.Nodes {
		i := slices.IndexFunc(b.events, func(e *Event) bool { return e.Name == action.Name || slices.Contains(e.Actions(), action.Name) })
		if i < 0 {
			continue
		}
		var spec struct {
			Groups control.Groups `cfg:"actionGroup"`
		}
		if err := cfg.Unmarshal(action, &spec); err != nil {
			return err
		}
		if spec.Groups != 0 {
			b.tables().actions = append(b.bindings(), binding{b.events[i], spec.Groups})
		}
	}
	return nil
}

// save writes the module's state into n, followed by whatever else it was loaded with.
func (b *Base) save(n *cfg.Node) error {
	n.Add("name", b.Name)
	if b.Simulated() {
		if err := b.saveState(n); err != nil {
			return err
		}
	}
	if b.kept == nil {
		return nil
	}
	state := *n
	for _, v := range b.kept.Values {
		if !state.Has(v.Key) {
			n.Add(v.Key, v.Text)
		}
	}
	for _, c := range b.kept.Nodes {
		if ours := b.Simulated() && (c.Name == "EVENT" || c.Name == "FIELD"); !ours && state.Child(c.Name) == nil {
			n.Nodes = append(n.Nodes, c.Clone())
		}
	}
	return nil
}

func (b *Base) saveState(n *cfg.Node) error {
	var all cfg.Node
	if err := Marshal(&all, b.self); err != nil {
		return err
	}
	declared := fieldsOf(b.self)
	for i, f := range b.Fields() {
		if f.Persistent {
			for _, text := range all.All(f.key) {
				n.Add(f.key, text)
			}
			n.Nodes = append(n.Nodes, all.Children(f.key)...)
		}
		if f.FieldAttributes != declared[i].FieldAttributes {
			if err := cfg.Marshal(n.AddNode("FIELD"), &f.FieldAttributes); err != nil {
				return err
			}
		}
	}
	for _, e := range b.events {
		if e.EventAttributes != *e.declared {
			if err := cfg.Marshal(n.AddNode("EVENT"), &e.EventAttributes); err != nil {
				return err
			}
		}
	}
	if h, ok := b.self.(saver); ok {
		h.OnSave(n)
	}
	return nil
}
