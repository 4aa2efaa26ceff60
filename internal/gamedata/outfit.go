package gamedata

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// A subtype is settled when a craft is read, into the extra mass and the RESOURCE and MODULE nodes that the game
// would have saved. So the core knows nothing of switches, and a snapshot holds their outcome.

// outfitDef reads a part's switches, and gives it the outfit of their usual subtypes.
func (c *Catalog) outfitDef(e *entry) {
	var err error
	if e.switches, err = c.readSwitches(e.def); err != nil {
		c.warn(cfg.Pos{}, "bad-switch", "%v; the part %q has only its file's own tanks and mass", err, e.def.Name)
	}
	if p := (part.Placement{Def: e.def}); e.switches != nil {
		e.fault = c.outfit(&p, false)
		e.def.Outfit = part.Outfit{Mass: p.ExtraMass, Cost: p.ExtraCost, Saved: p.Saved}
	}
}

// OutfitFault says why a part that has been compiled lacks its usual subtype's tanks, or returns nil.
func (c *Catalog) OutfitFault(name string) error { return c.parts[craftName(name)].fault }

// outfitAll settles the switches of a craft's parts. A fault is a warning: the craft flies with what it says itself.
func (c *Catalog) outfitAll(b *part.Blueprint, weighed func(i int) bool) {
	told := map[string]bool{}
	for i := range b.Parts {
		if err := c.outfit(&b.Parts[i], weighed != nil && weighed(i)); err != nil && !told[err.Error()] {
			told[err.Error()] = true
			c.warn(cfg.Pos{}, "bad-switch", "%v", err)
		}
	}
}

func (c *Catalog) switchesOf(def *part.Def) []tankSwitch {
	if e := c.parts[craftName(def.Name)]; e != nil && e.def == def {
		return e.switches
	}
	return nil
}

// savedSwitches finds each switch's node among a part's saved ones, by its moduleID or else by order.
func savedSwitches(switches []tankSwitch, saved *cfg.Node) []*cfg.Node {
	left := slices.DeleteFunc(saved.Children("MODULE"), func(m *cfg.Node) bool { return m.Get("name") != part.TankSwitch })
	found := make([]*cfg.Node, len(switches))
	for _, byID := range []bool{true, false} {
		for i := range switches {
			k := slices.IndexFunc(left, func(m *cfg.Node) bool {
				id := foldedValue(m, "moduleID")
				return id == switches[i].ID || !byID && id == "" && switches[i].named(foldedValue(m, "currentSubtype")) != nil
			})
			if found[i] == nil && k >= 0 {
				found[i] = left[k]
				left = slices.Delete(left, k, k+1)
			}
		}
	}
	return found
}

// outfit adds to a placement what its subtypes bring and it lacks. Its extra mass already has that of each
// switch that was saved with it, unless it is 0; weighed says that it has all.
func (c *Catalog) outfit(p *part.Placement, weighed bool) (fault error) {
	switches := c.switchesOf(p.Def)
	if switches == nil {
		return nil
	}
	saved := new(cfg.Node)
	if p.Saved != nil {
		*saved = *p.Saved
		saved.Nodes = slices.Clone(saved.Nodes)
	}
	states, chosen := savedSwitches(switches, saved), make([]*subtype, len(switches))
	for i := range switches {
		s, name := &switches[i], ""
		if states[i] != nil {
			name = foldedValue(states[i], "currentSubtype")
		}
		if chosen[i] = s.named(name); chosen[i] == nil {
			if name != "" && p.ExtraMass != 0 { // the part has changed since, so what was saved is all that is known
				return nil
			}
			if chosen[i] = s.usual(resourceNames(p.Def, saved)); name != "" {
				fault = cfg.Errorf(states[i].At("currentSubtype"), "%s has no subtype %q; %q is used", p.Def.Name, name, chosen[i].Name)
			}
		}
	}
	hasMass, hasCost := weighed || p.ExtraMass != 0, p.ExtraMass != 0 || p.ExtraCost != 0
	for i, sub := range chosen {
		s, wasSaved := &switches[i], states[i] != nil
		if sub.fault != nil {
			if !wasSaved || !hasMass {
				fault = sub.fault
			}
			continue
		}
		volume := s.Volume*sub.Multiplier + sub.Added
		for k := range switches {
			if s.ID != "" && switches[k].Parent == s.ID {
				volume += chosen[k].ToParent
			}
		}
		cost := c.fill(saved, p.Def, s, sub, max(0, volume))
		if !weighed && (!wasSaved || !hasMass) {
			p.ExtraMass += 1000 * (volume*sub.tank.Mass + sub.Mass)
		}
		if !wasSaved || !hasCost {
			p.ExtraCost += volume*sub.tank.Cost + sub.Cost + cost
		}
		if !wasSaved {
			saved.AddNode("MODULE").Values = []cfg.Value{{Key: "name", Text: part.TankSwitch}, {Key: "moduleID", Text: s.ID}, {Key: "currentSubtype", Text: sub.Name}}
		}
	}
	p.ExtraMass, p.Saved = max(p.ExtraMass, -p.Def.Mass), saved
	return fault
}

// resourceNames lists those that a part has before its switches act.
func resourceNames(def *part.Def, saved *cfg.Node) (names []string) {
	for _, t := range def.Tanks {
		names = append(names, t.Def.Name)
	}
	for _, r := range saved.Children("RESOURCE") {
		names = append(names, r.Get("name"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fill completes a part's saved RESOURCE nodes from a subtype, and returns the cost of full tanks. What is saved stands.
func (c *Catalog) fill(saved *cfg.Node, def *part.Def, s *tankSwitch, sub *subtype, volume float64) (cost float64) {
	complete := func(name string, amount, capacity float64) {
		i := slices.IndexFunc(saved.Nodes, func(n *cfg.Node) bool { return n.Name == "RESOURCE" && n.Get("name") == name })
		if i < 0 {
			i = len(saved.Nodes)
			saved.AddNode("RESOURCE").Add("name", name)
		} else if foldedValue(saved.Nodes[i], "maxAmount") != "" || capacity == 0 {
			return
		}
		n := saved.Nodes[i].Clone()
		if saved.Nodes[i] = n; foldedValue(n, "amount") == "" {
			n.Add("amount", cfg.FormatFloat(amount))
		}
		n.Add("maxAmount", cfg.FormatFloat(capacity))
	}
	for _, r := range sub.holds {
		capacity, percent := min(neat(volume*r.Units), 1e15), *cmp.Or(r.Filled, sub.Filled, sub.tank.Filled, new(100.0))
		cost += capacity * c.Library.Resources[r.Name].UnitCost
		complete(r.Name, capacity*geom.Clamp(percent/100, 0, 1), capacity)
	}
	for _, t := range def.Tanks { // the part file's own, where the subtype has none, shrink to nothing
		if name := t.Def.Name; s.manages(name) && sub.find(name) < 0 {
			complete(name, 0, 0)
		}
	}
	return cost
}

// checkSubtypes refuses a choice, in a file written by hand, that none of the part's switches offers.
func (c *Catalog) checkSubtypes(def *part.Def, saved *cfg.Node) error {
	switches := c.switchesOf(def)
	states := savedSwitches(switches, saved)
	var offers []string
	for i := range switches {
		offers = append(offers, switches[i].names()...)
	}
	for _, m := range saved.Children("MODULE") {
		name := foldedValue(m, "currentSubtype")
		if i := slices.Index(states, m); m.Get("name") == part.TankSwitch && switches != nil && name != "" && (i < 0 || switches[i].named(name) == nil) {
			return cfg.Errorf(m.At("currentSubtype"), "%s has no such moduleID, or no subtype %q in it%s; it has: %s", def.Name, name, suggest.Hint(name, offers), strings.Join(offers, ", "))
		}
	}
	return nil
}
