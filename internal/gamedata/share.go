package gamedata

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Share returns a catalogue for NamedCraft and ParseCraft, which leave c as it is. The two compile
// parts for each other, so together they are for one goroutine at a time.
func (c *Catalog) Share() *Catalog {
	shared := *c
	shared.Warnings = nil
	return &shared
}

// NamedCraft returns one of the catalogue's crafts. Unlike Craft, it never takes the name for a file's.
func (c *Catalog) NamedCraft(name string) (*part.Blueprint, error) {
	n := c.named["CRAFT"][strings.ToLower(name)]
	if n == nil {
		return nil, fmt.Errorf("no craft %q%s; there are: %s", name, suggest.Hint(name, c.Names("CRAFT")), strings.Join(c.Names("CRAFT"), ", "))
	}
	return c.shortCraft(n)
}

// ParseCraft reads a craft in either format, with at most maxParts PART nodes. It opens no file: the name is for messages.
func (c *Catalog) ParseCraft(name string, text []byte, maxParts int) (*part.Blueprint, []cfg.Warning, error) {
	root, warnings, err := cfg.Parse(name, text)
	if err != nil {
		return nil, nil, err
	}
	for _, n := range append(foldedChildren(root, "CRAFT"), root) {
		if count := len(foldedChildren(n, "PART")); count > maxParts {
			return nil, nil, cfg.Errorf(n.Pos, "there are %d parts; the limit here is %d", count, maxParts)
		}
	}
	if !isGameCraft(root) && len(root.Nodes) > len(foldedChildren(root, "CRAFT")) {
		c.detach()
		c.adopt(root)
	}
	c.Warnings = warnings
	b, err := c.craftIn(root)
	return b, c.Warnings, err
}

// detach gives c its own copy of all that a file can change. A running world points to the resources.
func (c *Catalog) detach() {
	library := part.NewLibrary(c.Library.Types)
	library.Open = c.Library.Open
	maps.Copy(library.Aliases, c.Library.Aliases)
	for name, def := range c.Library.Resources {
		library.Resources[name] = new(*def)
	}
	parts, named := make(map[string]*entry, len(c.parts)), maps.Clone(c.named)
	for name, e := range c.parts {
		parts[name] = &entry{node: e.node, layer: e.layer, unpatched: e.unpatched, removed: e.removed}
	}
	for kind, nodes := range named {
		named[kind] = maps.Clone(nodes)
	}
	c.Library, c.parts, c.named, c.cubes, c.texts = library, parts, named, maps.Clone(c.cubes), maps.Clone(c.texts)
	c.tankTypes = maps.Clone(c.tankTypes)
}

// bring notes a file's definitions, for the crafts that WriteCraft saves. The newest go first, where they win.
func (c *Catalog) bring(root *cfg.Node) {
	c.brought = append(slices.DeleteFunc(slices.Clone(root.Nodes), func(n *cfg.Node) bool {
		return !slices.Contains([]string{"PART", "RESOURCE_DEFINITION", "MODULE_ALIAS", tankTypeNode}, n.Name)
	}), c.brought...)
}
