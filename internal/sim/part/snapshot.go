package part

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
)

// header is the assembly's own state in a snapshot.
type header struct {
	Name      string  `cfg:"name"`
	Stage     int     `cfg:"stage" range:"0,1000"`
	Reference string  `cfg:"reference,required"`
	Home      string  `cfg:"home,omitempty"`
	HeatOwed  float64 `cfg:"heatOwed" range:"0,100"`
	Unweighed float64 `cfg:"unweighed" range:"0,"`
	Mass      *Mass   `cfg:"MASS"` // only while it lags behind the tanks
}

// Save writes the assembly, exactly, into n. Parts refer to their definitions by name.
func (a *Assembly) Save(n *cfg.Node) error {
	h := header{a.Name, a.Stage, a.Reference.ID, "", a.heatOwed, a.unweighed, nil}
	if a.home != nil {
		h.Home = a.home.ID
	}
	if a.unweighed > 0 {
		h.Mass = &a.Mass
	}
	if err := cfg.Marshal(n, &h); err != nil {
		return err
	}
	for _, p := range a.Parts {
		node := n.AddNode("PART")
		node.Add("part", p.Def.Name)
		if err := cfg.Marshal(node, &p.Placement); err != nil {
			return err
		}
		if p.Former != nil {
			if err := cfg.Marshal(node, p.Former); err != nil {
				return err
			}
		}
		if err := saveTanks(p.Tanks, node); err != nil {
			return err
		}
		if err := p.saveTransfers(node); err != nil {
			return err
		}
		for _, m := range p.Modules {
			if err := m.Common().save(node.AddNode("MODULE")); err != nil {
				return err
			}
		}
	}
	return nil
}

// Restore rebuilds what Save wrote, from the definitions in defs.
func Restore(n *cfg.Node, defs map[string]*Def, state StartState) (*Assembly, error) {
	return RestoreIn(new(Rack), n, defs, state)
}

// RestoreIn is Restore with the rack that its plug-in modules run in.
func RestoreIn(rack *Rack, n *cfg.Node, defs map[string]*Def, state StartState) (*Assembly, error) {
	var h header
	if err := cfg.Unmarshal(n, &h); err != nil {
		return nil, err
	}
	b := &Blueprint{Name: h.Name, Source: n.Pos}
	for _, node := range n.Children("PART") {
		pl := Placement{Def: defs[node.Get("part")], Saved: node}
		if pl.Def == nil {
			return nil, cfg.Errorf(node.At("part"), "the part %q is not defined", node.Get("part"))
		}
		var former Former
		if err := cmp.Or(cfg.Unmarshal(node, &pl), cfg.Unmarshal(node, &former)); err != nil {
			return nil, err
		}
		if former.ID != "" {
			pl.Former = &former
		}
		b.Parts = append(b.Parts, pl)
	}
	a, err := assemble(b, rack)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(a.Parts, func(p *Part) bool { return p.ID == h.Reference })
	if i < 0 {
		return nil, cfg.Errorf(n.At("reference"), "there is no part %q", h.Reference)
	}
	a.Reference, a.Stage, a.heatOwed = a.Parts[i], h.Stage, h.HeatOwed
	if i = slices.IndexFunc(a.Parts, func(p *Part) bool { return p.ID == h.Home }); i >= 0 {
		a.home = a.Parts[i]
	}
	a.start(state)
	// If the lagging figures do not fit the parts, someone has edited the tanks, and they are dropped.
	if m := h.Mass; m != nil && m.Center.Sub(a.Mass.Center).Len() < 1e-3*a.Radius && m.Inertia.Near(&a.Mass.Inertia, 1e-2) {
		a.Mass.Center, a.Mass.Inertia, a.Mass.Inverse, a.unweighed = m.Center, m.Inertia, m.Inertia.Inverse(), h.Unweighed
	}
	return a, nil
}

// Clone returns an independent copy that is not a vessel.
func (a *Assembly) Clone() (*Assembly, error) {
	var n cfg.Node
	if err := a.Save(&n); err != nil {
		return nil, err
	}
	defs := map[string]*Def{}
	for _, p := range a.Parts {
		defs[p.Def.Name] = p.Def
	}
	return RestoreIn(a.forkRack(), &n, defs, Editor)
}
