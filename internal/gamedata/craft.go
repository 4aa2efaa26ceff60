package gamedata

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Craft reads a craft: a file in either format, or else the name of one in the catalogue.
func (c *Catalog) Craft(name string) (*part.Blueprint, error) {
	if n := c.named["CRAFT"][strings.ToLower(name)]; n != nil && name != "" && !isFile(name) {
		return c.shortCraft(n)
	}
	root, err := c.open(name, "CRAFT")
	if err != nil {
		return nil, err
	}
	// Its name stays out of the catalogue: an edited copy of a built-in craft must not hide the original.
	crafts := maps.Clone(c.named["CRAFT"])
	c.adopt(root)
	c.named["CRAFT"] = crafts
	return c.craftIn(root)
}

// open reads a file that the user named, in place of one of the catalogue's nodes of some kinds.
func (c *Catalog) open(path string, kinds ...string) (*cfg.Node, error) {
	if !exists(path) {
		var names, lists []string
		for _, kind := range kinds {
			names = append(names, c.Names(kind)...)
			lists = append(lists, fmt.Sprintf("the built-in %ss are %s", strings.ToLower(kind), strings.Join(c.Names(kind), ", ")))
		}
		return nil, fmt.Errorf("%q is neither a file nor a built-in name%s; %s", path, suggest.Hint(path, names), strings.Join(lists, "; "))
	}
	root, warnings, err := cfg.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c.Warnings = append(c.Warnings, warnings...)
	return root, nil
}

// adopt takes in the parts, resources and bodies that a craft's or scenario's file brings with it.
func (c *Catalog) adopt(root *cfg.Node) {
	if !isGameCraft(root) && flightState(root) == nil {
		c.Add(File{Path: root.Pos.File, Root: root})
		c.bring(root)
	}
}

// first returns the first of a file's nodes of a kind, or nil, and warns if there are more.
func (c *Catalog) first(root *cfg.Node, kind string) *cfg.Node {
	nodes := foldedChildren(root, kind)
	if nodes == nil {
		return nil
	}
	if len(nodes) > 1 {
		c.warn(nodes[1].Pos, "unused-node", "only the file's first %s is used", kind)
	}
	return nodes[0]
}

func isGameCraft(root *cfg.Node) bool { return root.Has("ship") || root.Child("PART").Has("part") }

func (c *Catalog) craftIn(root *cfg.Node) (*part.Blueprint, error) {
	if isGameCraft(root) {
		return c.gameCraft(root)
	}
	if n := c.first(root, "CRAFT"); n != nil {
		return c.shortCraft(n)
	}
	file := root.Pos.File
	switch {
	case root.Child("GAME") != nil || flightState(root) != nil:
		return nil, fmt.Errorf("%s: this is one of the game's saves, not a craft; one that has a FLIGHTSTATE opens with \"gantry fly\" or \"gantry serve\"", file)
	case root.Child("PART") != nil || bare(root):
		return nil, fmt.Errorf("%s: this defines parts, not a craft; load it with --gamedata", file)
	}
	return nil, fmt.Errorf("%s: expected a craft saved by the game, or a CRAFT node", file)
}

// mention is a craft's use of a part.
type mention struct {
	name string
	pos  cfg.Pos
}

// maxListed bounds the names in one error.
const maxListed = 200

// defsFor finds the parts that a craft uses, and names every missing or broken one in one error.
func (c *Catalog) defsFor(craft cfg.Pos, uses []mention) ([]*part.Def, error) {
	if len(uses) == 0 || len(uses) > part.MaxParts {
		return nil, cfg.Errorf(craft, "a craft needs from 1 to %d PART nodes; this has %d", part.MaxParts, len(uses))
	}
	defs, seen := make([]*part.Def, len(uses)), map[string]bool{}
	var missing []string
	var errs []error
	for i, u := range uses {
		fresh := !seen[u.name]
		if seen[u.name] = true; c.parts[craftName(u.name)] == nil {
			if fresh && len(missing) < maxListed {
				missing = append(missing, fmt.Sprintf("\n  %s (line %d)%s", u.name, u.pos.Line, c.nearPart(u.name, len(missing))))
			}
			continue
		}
		var err error
		if defs[i], err = c.Part(u.name); err != nil && fresh {
			errs = append(errs, fmt.Errorf("%w\n  in the part %q, used at %v", err, u.name, u.pos))
		}
	}
	if missing != nil {
		slices.Sort(missing)
		errs = append(errs, fmt.Errorf("%s: missing parts; load the mods that have them with --gamedata:%s", craft.File, strings.Join(missing, "")))
	}
	return defs, errors.Join(errs...)
}

// nearPart suggests names for the first few missing parts only, since each search is slow.
func (c *Catalog) nearPart(name string, already int) string {
	if already >= 10 {
		return ""
	}
	return c.hintPart(name)
}

// proven builds the blueprint once, so that every fault in it is found when it is read.
func proven(b *part.Blueprint) (*part.Blueprint, error) {
	if b.Name == "" {
		b.Name = strings.TrimSuffix(filepath.Base(b.Source.File), filepath.Ext(b.Source.File))
	}
	a, err := part.Build(b, part.Editor)
	if err != nil {
		return nil, err
	}
	a.Close()
	return b, nil
}

// Unsimulated lists, once each, the modules on these crafts' parts that do nothing in Gantry.
func Unsimulated(crafts ...*part.Blueprint) []string {
	var names []string
	seen := map[*part.Def]bool{}
	for _, b := range crafts {
		for i := range b.Parts {
			if def := b.Parts[i].Def; !seen[def] {
				seen[def], names = true, append(names, def.Unsimulated()...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LikelyAlias returns the module that one which is not simulated probably acts as, by its name, or "".
// Only decouplers are guessed at, since a craft cannot stage without them.
func LikelyAlias(name string) string {
	switch {
	case !strings.Contains(name, "Decoupl"):
		return ""
	case strings.Contains(name, "Anchored"):
		return "ModuleAnchoredDecoupler"
	}
	return "ModuleDecouple"
}
