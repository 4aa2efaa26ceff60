package lint

import (
	"errors"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
)

// partName is a PART's last name, since the game assigns its keys in order.
func partName(n *cfg.Node) string {
	for _, v := range slices.Backward(n.Values) {
		if v.Key == "name" && n.Name == "PART" {
			return v.Text
		}
	}
	return ""
}

// craftName is the name by which the game knows a part.
func craftName(name string) string { return strings.ReplaceAll(name, "_", ".") }

// parts checks them as the patches leave them.
func (c *checker) parts(files []target) {
	standing, kept := map[string]gamedata.Node{}, map[cfg.Pos]bool{}
	private := map[*gamedata.File]bool{} // a scenario's or craft's parts are its own
	for _, n := range c.install.Nodes {
		private[n.File] = private[n.File] || n.Name == "SCENARIO" || n.Name == "CRAFT"
	}
	for _, n := range c.install.Nodes {
		kept[n.Pos] = true
		name := partName(n.Node)
		if name == "" || n.File.Spare || strings.HasPrefix(n.File.Path, "builtin:") {
			continue
		}
		if first, again := standing[craftName(name)]; again {
			if n.File == first.File || !private[n.File] || !private[first.File] {
				c.repeated(n.Node, first.Node)
			}
			continue
		}
		standing[craftName(name)] = n
		if _, checked := c.found[n.File.Path]; checked {
			c.decouplers(n.Node)
			c.loads(name)
		}
	}
	// Loading lets a later path replace an earlier one's part. The game would have both.
	under := map[*gamedata.File]string{}
	for _, f := range files {
		under[f.File] = f.under
	}
	for _, f := range files {
		if f.Err != nil || f.Spare {
			continue
		}
		for _, n := range f.Root.Nodes {
			later := standing[craftName(partName(n))]
			if other := under[later.File]; other != "" && other != f.under && !kept[n.Pos] && !private[later.File] {
				c.repeated(later.Node, n)
			}
		}
	}
}

func (c *checker) repeated(n, first *cfg.Node) {
	if _, checked := c.found[n.Pos.File]; !checked {
		n, first = first, n
	}
	if n.Pos == first.Pos {
		c.add(n.At("name"), Error, ruleTwoParts, "patches make two copies of this part that are both called %.100q", partName(n))
	} else {
		c.add(n.At("name"), Error, ruleTwoParts, "the part %.100q is also defined at %v; the game uses only one", partName(n), first.At("name"))
	}
}

// decouplers checks that each names an attach node that the part has.
func (c *checker) decouplers(n *cfg.Node) {
	if len(n.Values)+len(n.Nodes) > maxSearched {
		return
	}
	for _, m := range n.Nodes {
		id := m.Get("explosiveNodeID")
		if m.Name != "MODULE" || m.Get("name") != "ModuleDecouple" || id == "" || id == "srf" || strings.EqualFold(m.Get("isOmniDecoupler"), "true") {
			continue
		}
		if !n.Has("node_stack_"+id) && !slices.ContainsFunc(n.Children("NODE"), func(a *cfg.Node) bool { return a.Get("name") == id }) {
			c.add(m.Pos, Warning, ruleAttach, "this decoupler's explosiveNodeID is %.40q, and the part has no such attach node", id)
		}
	}
}

// loads reports why Gantry cannot use a part, unless another rule has said so or a mod is missing.
func (c *checker) loads(name string) {
	if slices.Contains(c.disabled, ruleUnloadable) {
		return
	}
	_, err := c.catalog.Part(name)
	if e := (*cfg.Error)(nil); errors.As(err, &e) && !c.has(e.Pos) && !strings.Contains(e.Msg, "unknown resource") {
		c.add(e.Pos, Warning, ruleUnloadable, "Gantry cannot load the part %.100q: %s", name, e.Msg)
	}
}
