package kit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// placesOf lists the keys of a struct, with its present values as their usual ones. Nodes are left out, but for curves.
func placesOf(prefix string, keys []string, usual *cfg.Node, node func(*draft) *cfg.Node) (list []place) {
	for _, key := range keys {
		if key != strings.ToUpper(key) && key != "name" && key != "id" {
			list = append(list, place{prefix + key, usual, key, node})
		}
	}
	return list
}

func placesIn(prefix string, v any, node func(*draft) *cfg.Node) []place {
	usual := new(cfg.Node)
	_ = cfg.Marshal(usual, v) // it was read from such a node
	return placesOf(prefix, cfg.Keys(v), usual, node)
}

// inner returns a node's child, which it adds if need be.
func inner(parent func(*draft) *cfg.Node, name string) func(*draft) *cfg.Node {
	return func(d *draft) *cfg.Node {
		n := parent(d)
		for _, c := range slices.Backward(n.Nodes) {
			if strings.EqualFold(c.Name, name) {
				return c
			}
		}
		return n.AddNode(name)
	}
}

// item is the second word of a name, or the known one that is nearest to it.
func item(name string, known []string) string {
	if words := strings.Split(name, "."); len(words) > 2 {
		return suggest.Nearest(words[1], known)
	}
	return ""
}

// scenarioPlaces lists the scenario's values, as far as a name could mean them.
func (k *Kit) scenarioPlaces(name string) []place {
	if k.start == nil {
		return nil
	}
	root, wind := func(d *draft) *cfg.Node { return d.start }, k.start.Child("WIND")
	list := slices.Concat(
		placesOf("", []string{"tickRate"}, k.start, root),
		placesOf("wind.", cfg.Keys(new(startHead).Wind), wind, inner(root, "WIND")),
		k.vesselPlaces("vessel.", 0),
	)
	for _, p := range list { // orbit.KEY and pilot.KEY are short for the first vessel's
		if short := strings.TrimPrefix(p.name, "vessel."); strings.HasPrefix(short, "orbit.") || strings.HasPrefix(short, "pilot.") {
			p.name = short
			list = append(list, p)
		}
	}
	var ids, bodies []string
	for _, n := range k.start.Children("VESSEL") {
		ids = append(ids, n.Get("id"))
	}
	if id := item(name, ids); id != "" {
		list = append(list, k.vesselPlaces("vessel."+id+".", slices.Index(ids, id))...)
	}
	for _, b := range k.usual.System.Bodies {
		bodies = append(bodies, b.Name)
	}
	return append(list, k.bodyPlaces(slices.Index(bodies, cmp.Or(item(name, bodies), k.usual.Vessels[0].Body.Name)))...)
}

func (k *Kit) vesselPlaces(prefix string, i int) []place {
	n, node := k.start.Children("VESSEL")[i], func(d *draft) *cfg.Node { return d.vessels[i] }
	list := placesOf(prefix, append(cfg.Keys(new(sim.Start)), "craft"), n, node)
	for j := range list {
		switch list[j].key {
		case "latitude", "longitude", "altitude":
			list[j].node = func(d *draft) *cfg.Node { return d.leaveSite(i) }
		}
	}
	if elements := n.Child("ORBIT"); elements != nil {
		list = append(list, placesOf(prefix+"orbit.", cfg.Keys(new(orbit.Elements)), elements, inner(node, "ORBIT"))...)
	}
	if p, err := pilot.New(n.Get("pilot")); err == nil && cfg.Unmarshal(cmp.Or(n.Child("PILOT"), new(cfg.Node)), p) == nil {
		list = append(list, placesIn(prefix+"pilot.", p, inner(node, "PILOT"))...)
	}
	return list
}

// leaveSite has a vessel that starts at a site start at that latitude and longitude instead, so that one of them can change.
func (d *draft) leaveSite(i int) *cfg.Node {
	n := d.vessels[i]
	b, err := d.usual.System.Body(cmp.Or(n.Get("body"), d.usual.System.Home.Name))
	if err != nil || d.craft(i) == nil || n.Has("latitude") || n.Has("longitude") || n.Has("altitude") || n.Child("ORBIT") != nil {
		return n
	}
	if site, err := b.Site(cmp.Or(n.Get("site"), map[bool]string{false: "launchpad", true: "runway"}[d.craft(i).Hangar])); err == nil {
		n.Remove("site")
		n.Add("latitude", cfg.FormatFloat(site.Latitude/geom.Degree))
		n.Add("longitude", cfg.FormatFloat(site.Longitude/geom.Degree))
		n.Set("heading", cmp.Or(n.Get("heading"), cfg.FormatFloat(site.Heading/geom.Degree)))
	}
	return n
}

func (k *Kit) bodyPlaces(i int) []place {
	b, node := k.usual.System.Bodies[i], func(d *draft) *cfg.Node {
		if d.system == nil {
			d.system = d.usual.System.Config.Clone()
		}
		return d.system.Children("BODY")[i]
	}
	prefix := "body." + b.Name + "."
	list := placesIn(prefix, b, node)
	if b.Air != nil {
		list = append(list, placesIn(prefix+"atmosphere.", b.Air, inner(node, "ATMOSPHERE"))...)
	}
	if b.Orbit != nil {
		list = append(list, placesIn(prefix+"orbit.", b.Orbit, inner(node, "ORBIT"))...)
	}
	return list
}

// fitted is a part of the usual world, and where it came from.
type fitted struct {
	slot
	*part.Part
}

func (k *Kit) parts() (list []fitted) {
	taken := map[string]bool{}
	for i, n := range k.start.Children("VESSEL") {
		craft := k.crafts[n.Get("craft")]
		for slices.ContainsFunc(craft.Parts, func(p part.Placement) bool { return taken[p.ID] }) { // as World.Spawn does
			craft = craft.Prefixed(n.Get("id") + "_")
		}
		for j := range craft.Parts {
			taken[craft.Parts[j].ID] = true
			if p, _ := k.usual.Part(craft.Parts[j].ID); p != nil {
				list = append(list, fitted{slot{i, j}, p})
			}
		}
	}
	return list
}

// partPlaces lists the fields of the part whose id is in a name, or else of all the parts that a part file of that name makes.
func (k *Kit) partPlaces(name string) (list []place) {
	if !strings.HasPrefix(strings.ToLower(name), "part.") {
		return nil
	}
	parts, kinds := k.parts(), map[string]int{}
	var ids, names []string
	for _, p := range parts {
		if kinds[p.Def.Name]++; kinds[p.Def.Name] == 1 {
			names = append(names, p.Def.Name)
		}
		ids = append(ids, p.ID)
	}
	which := item(name, append(ids, names...))
	byID := slices.Contains(ids, which)
	for _, p := range parts {
		if byID && p.ID == which || !byID && p.Def.Name == which {
			list = append(list, p.places("part."+which+".", byID && kinds[p.Def.Name] > 1)...)
		}
	}
	return list
}

func (p fitted) places(prefix string, alone bool) []place {
	list := placesIn(prefix, p.Def, func(d *draft) *cfg.Node { return d.config(p.slot, alone) })
	for _, t := range p.Tanks {
		usual := new(cfg.Node)
		usual.Add("amount", cfg.FormatFloat(t.Amount))
		usual.Add("maxAmount", cfg.FormatFloat(t.Max))
		list = append(list, placesOf(prefix+t.Def.Name+".", []string{"amount", "maxAmount"}, usual, func(d *draft) *cfg.Node {
			return d.override(p.slot, "RESOURCE", t.Def.Name, 0)
		})...)
	}
	seen := map[string]int{}
	for _, m := range p.Modules {
		b, usual := m.Common(), new(cfg.Node)
		nth := seen[b.Name]
		if seen[b.Name]++; b.Simulated() && part.Marshal(usual, m) == nil {
			list = append(list, placesOf(prefix+b.Key+".", part.Keys(m), usual, func(d *draft) *cfg.Node {
				return d.override(p.slot, "MODULE", b.Name, nth)
			})...)
		}
	}
	return list
}
