package gamedata

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// maxPatchErrors is how many a load tells. A large install always has some.
const maxPatchErrors = 5

// Catalog makes a catalogue of the install.
func (in *Install) Catalog() *Catalog { return in.fill(newCatalog()) }

func (in *Install) fill(c *Catalog) *Catalog {
	c.Warnings = slices.Clone(in.Warnings)
	for _, f := range slices.Concat(in.builtin, in.Files) {
		c.noteFile(&f)
	}
	for _, n := range in.Nodes {
		if n.layer+1 != c.layer {
			c.layer, c.fresh = n.layer+1, map[[2]string]bool{}
		}
		c.addNode(n.Node)
	}
	in.keepUnpatched(c)
	told := 0
	for _, p := range in.Problems {
		if p.Error && !p.Dormant {
			if told++; told <= maxPatchErrors {
				c.Warnings = append(c.Warnings, p.Warning)
			}
		}
	}
	if told > maxPatchErrors {
		c.warn(cfg.Pos{}, "patch-errors", "patches have %d more errors; \"gantry cfg\" lists them all", told-maxPatchErrors)
	}
	return c
}

// keepUnpatched notes each part as its file has it, and brings back the resources that patches removed.
// Patches are written for the whole game, and must not ground a craft that flies without them.
func (in *Install) keepUnpatched(c *Catalog) {
	for _, n := range in.inputs {
		switch key := craftName(partName(n.Node)); {
		case n.Name == "RESOURCE_DEFINITION" && c.Library.Resources[n.Get("name")] == nil:
			_ = c.Library.Load(n.Node) // a bad one has had its warning
		case n.Name != "PART" || key == "":
		case c.parts[key] == nil:
			c.parts[key] = &entry{node: n.Node, removed: true}
		case c.parts[key].node != n.Node && c.parts[key].node.Pos == n.Pos:
			c.parts[key].unpatched = n.Node
		}
	}
}

// compile makes a part's definition: the patched one or, failing that, the one in its file.
func (c *Catalog) compile(e *entry) (*part.Def, error) {
	name := partName(e.node)
	if e.removed {
		c.warn(e.node.Pos, "removed-part", "a patch removes or renames the part %q, so it is used as this file has it", name)
	}
	def, err := c.loadDef(e.node)
	if err != nil && e.unpatched != nil {
		if plain, plainErr := c.loadDef(e.unpatched); plainErr == nil {
			c.warn(cfg.Pos{}, "patched-part", "%v; so the part %q is used without its patches (\"gantry cfg --why\" lists them)", err, name)
			return plain, nil
		}
	}
	return def, err
}

func (c *Catalog) loadDef(n *cfg.Node) (*part.Def, error) {
	n = n.Clone()
	c.localise(n)
	if cube := c.cubes[craftName(partName(n))]; cube != nil && n.Child("DRAG_CUBE") == nil {
		n.Nodes = append(n.Nodes, cube)
	}
	def, err := part.LoadDef(n, c.Library)
	if err == nil && len(c.Plugins) > 0 {
		c.warnOfSlips(n)
	}
	return def, err
}

// Reweighed names the first few of these crafts' parts whose mass is not their file's, and is not made up by a switch.
func (c *Catalog) Reweighed(crafts ...*part.Blueprint) (names []string) {
	const most = 5
	seen := map[*part.Def]bool{}
	for _, b := range crafts {
		for i := range b.Parts {
			def := b.Parts[i].Def
			if seen[def] {
				continue
			}
			seen[def] = true
			if e := c.parts[craftName(def.Name)]; e != nil && e.unpatched != nil && e.switches == nil && numberOr(e.unpatched, "mass", 0) != numberOr(def.Config, "mass", 0) {
				names = append(names, def.Name)
			}
		}
	}
	if slices.Sort(names); len(names) > most {
		return append(names[:most], "and others")
	}
	return names
}
