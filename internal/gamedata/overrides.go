package gamedata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// overrides is a CRAFT part's RESOURCE and MODULE nodes, as the game would have saved them.
func (s *partSpec) overrides() *cfg.Node {
	n := &cfg.Node{}
	for kind, nodes := range [][]*cfg.Node{s.Resources, s.Modules} {
		for _, c := range nodes {
			c = c.Clone()
			c.Name = []string{"RESOURCE", "MODULE"}[kind]
			c.Set("name", foldedValue(c, "name"))
			n.Nodes = append(n.Nodes, c)
		}
	}
	return n
}

// checkOverrides finds what the game would pass over, but is a slip in a file written by hand.
func (c *Catalog) checkOverrides(s *partSpec) error {
	if s.def.Stages && foldedValue(s.node, "stage") == "" {
		c.warn(s.node.Pos, "no-stage", "%s has no stage, so staging will not fire it; give it one, or stage = -1", s.def.Name)
	}
	fitted := part.Placement{Def: s.def, Saved: s.overrides()}
	if err := c.checkSubtypes(s.def, fitted.Saved); err != nil {
		return err
	}
	_ = c.outfit(&fitted, false) // a fault is told when the craft is outfitted
	for _, r := range s.Resources {
		if err := s.checkTank(r, fitted.Saved); err != nil {
			return err
		}
	}
	var left []string
	for _, m := range s.def.Modules {
		left = append(left, m.Get("name"))
	}
	for _, m := range s.Modules {
		name := foldedValue(m, "name")
		i := slices.Index(left, name)
		if i < 0 {
			return cfg.Errorf(m.Pos, "%s has no module %q left to change%s", s.def.Name, name, suggest.Hint(name, left))
		}
		left = slices.Delete(left, i, i+1)
		c.checkModule(m, name)
	}
	return nil
}

func (s *partSpec) checkTank(n, fitted *cfg.Node) error {
	tank := struct {
		Name    string  `cfg:"name,required"`
		Amount  float64 `cfg:"amount"`
		Max     float64 `cfg:"maxAmount" range:"0,"`
		Flowing bool    `cfg:"flowState"`
	}{Max: -1}
	if err := strict(n, &tank); err != nil {
		return err
	}
	for _, r := range fitted.Children("RESOURCE") {
		if r.Get("name") == tank.Name && tank.Max < 0 {
			tank.Max = numberOr(r, "maxAmount", -1)
		}
	}
	for _, t := range s.def.Tanks {
		if t.Def.Name == tank.Name && tank.Max < 0 {
			tank.Max = t.Max
		}
	}
	if tank.Max >= 0 && tank.Amount > tank.Max {
		return cfg.Errorf(n.At("amount"), "amount is %g, but this tank holds %g; raise maxAmount too", tank.Amount, tank.Max)
	}
	return nil
}

// checkModule only warns, since the game's modules have many keys that Gantry does not use.
func (c *Catalog) checkModule(n *cfg.Node, name string) {
	maker := c.Library.Types[cmp.Or(c.Library.Aliases[name], name)]
	if maker == nil {
		return
	}
	values := slices.DeleteFunc(slices.Clone(n.Values), func(v cfg.Value) bool { return strings.EqualFold(v.Key, "name") })
	for _, w := range part.UnknownKeys(&cfg.Node{Values: values, Pos: n.Pos}, maker()) {
		c.warn(w.Pos, w.Rule, "%s; %s ignores it", w.Msg, name)
	}
}
