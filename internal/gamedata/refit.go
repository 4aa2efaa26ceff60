package gamedata

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	savefile "github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Refit restores a snapshot with this catalogue's parts, resources and plug-ins in place of its own,
// and names those that differ. What a craft or scenario brought to the catalogue first stays as it is.
func (c *Catalog) Refit(snapshot *cfg.Node, first *Catalog) (w *sim.World, changed []string, err error) {
	n := *snapshot
	n.Nodes = slices.Clone(n.Nodes)
	var definitions cfg.Node
	if err := c.Library.Save(&definitions); err != nil {
		return nil, nil, err
	}
	find := func(list []*cfg.Node, like *cfg.Node) int {
		return slices.IndexFunc(list, func(o *cfg.Node) bool { return o.Name == like.Name && partName(o) == partName(like) })
	}
	for _, old := range snapshot.Children("PART") {
		if c.parts[craftName(partName(old))] != nil && find(first.brought, old) < 0 {
			def, err := c.Part(partName(old))
			if err != nil {
				return nil, nil, err
			}
			definitions.Nodes = append(definitions.Nodes, def.Config)
		}
	}
	for _, next := range definitions.Nodes {
		switch i := find(n.Nodes, next); {
		case i < 0 && next.Name != "PART":
			n.Nodes = append(n.Nodes, next)
		case i >= 0 && find(first.brought, next) < 0 && savefile.Digest(next) != savefile.Digest(n.Nodes[i]):
			resize(&n, n.Nodes[i], next)
			n.Nodes[i], changed = next, append(changed, partName(next))
		}
	}
	for _, old := range snapshot.Children("PLUGIN") {
		for _, p := range c.Plugins {
			if p.Name == old.Get("name") && p.Digest() != old.Child("CODE").Get("digest") {
				changed = append(changed, "the plug-in "+p.Name)
			}
		}
	}
	w, err = sim.RestoreWith(&n, c.Library)
	if err == nil && w.PluginFailure() != nil && !slices.ContainsFunc(snapshot.Children("PLUGIN"), func(n *cfg.Node) bool { return n.Has("stopped") }) {
		err = w.PluginFailure() // as it started
	}
	return w, changed, err
}

// resize gives the tanks of a changed part their new sizes, as full as they were. A snapshot's tanks
// override the part file's, so they would not change otherwise. One that a craft has resized stays.
func resize(world, old, next *cfg.Node) {
	number := func(n *cfg.Node, key string) (f float64) {
		_ = cfg.UnmarshalText(n.Get(key), &f) // both have loaded, so only a missing key gives 0
		return f
	}
	size := func(def *cfg.Node, name string) float64 {
		for _, tank := range def.Children("RESOURCE") {
			if tank.Get("name") == name {
				return number(tank, "maxAmount")
			}
		}
		return 0
	}
	for i, v := range world.Nodes {
		ours := func(p *cfg.Node) bool { return p.Get("part") == partName(old) }
		if v.Name != "VESSEL" || !slices.ContainsFunc(v.Child("ASSEMBLY").Children("PART"), ours) {
			continue
		}
		world.Nodes[i] = v.Clone()
		for _, p := range world.Nodes[i].Child("ASSEMBLY").Children("PART") {
			for _, tank := range p.Children("RESOURCE") {
				if was, is := size(old, tank.Get("name")), size(next, tank.Get("name")); ours(p) && was > 0 && is != was && number(tank, "maxAmount") == was {
					tank.Set("amount", cfg.FormatFloat(number(tank, "amount")*is/was))
					tank.Set("maxAmount", cfg.FormatFloat(is))
				}
			}
		}
	}
}
