package spacecenter

import (
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// moduleConfig is nil for a module that only a craft or save names.
func moduleConfig(b *part.Base) *cfg.Node {
	if i := slices.Index(modulesOf(b.Part), b); i < len(b.Part.Def.Modules) {
		return b.Part.Def.Modules[i]
	}
	return nil
}

func (t *partTables) addConfig() {
	m := service.NewValueClass[*cfg.Node](t.Service, "ConfigNode", "A node of a part file, after patches.")
	t.part.Get("Config?", "Its PART node.", func(p *part.Part) *cfg.Node { return p.Def.Config })
	m.Get("Name", "Such as PART or MODULE.", func(n *cfg.Node) string { return n.Name })
	m.Get("Values", "The first value of each key.", func(n *cfg.Node) map[string]string {
		values := map[string]string{}
		for _, v := range slices.Backward(n.Values) {
			values[v.Key] = v.Text
		}
		return values
	})
	m.Method("HasValue(name)", "Whether it has a key.", (*cfg.Node).Has)
	m.Method("GetValue(name)", "A key's first value.", func(n *cfg.Node, key string) (string, error) {
		if !n.Has(key) {
			return "", service.InvalidOperation("this %s has no key %q", n.Name, key)
		}
		return n.Get(key), nil
	})
	m.Method("GetValues(name)", "All of a key's values.", (*cfg.Node).All)
	m.Get("Nodes", "The nodes inside it.", func(n *cfg.Node) []*cfg.Node { return n.Nodes })
	m.Method("HasNode(name)", "Whether it holds a node of that name.", func(n *cfg.Node, name string) bool { return n.Child(name) != nil })
	m.Method("GetNode(name)", "The first node of that name.", func(n *cfg.Node, name string) (*cfg.Node, error) {
		if child := n.Child(name); child != nil {
			return child, nil
		}
		return nil, service.InvalidOperation("this %s has no node %q", n.Name, name)
	})
	m.Method("GetNodes(name)", "Every node of that name.", (*cfg.Node).Children)
}
