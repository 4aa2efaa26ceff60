// Package gamedata turns folders of config files into a catalogue of parts, and craft and scenario
// files into what the core can build.
package gamedata

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
	"github.com/gantry-sim/gantry/internal/sandbox"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Catalog is the built-in content with folders of the user's laid over it. It is for one goroutine at a time.
type Catalog struct {
	Library *part.Library
	// Warnings are faults that loading went on past.
	Warnings []cfg.Warning
	Plugins  []*sandbox.Plugin

	parts     map[string]*entry
	named     map[string]map[string]*cfg.Node // CRAFT, RAILWAY, SCENARIO and SYSTEM nodes, by kind and lower-case name
	cubes     map[string]*cfg.Node            // DRAG_CUBE nodes from PartDatabase.cfg, by part
	tankTypes map[string]*cfg.Node            // B9PartSwitch's
	texts     map[string]string               // English, by localisation tag
	layer     int
	fresh     map[[2]string]bool // the definitions of this layer, by kind and name

	brought []*cfg.Node // the definitions in crafts' and scenarios' files
}

// entry is a part that is compiled when first used, so that a broken one stops only its own crafts.
type entry struct {
	node  *cfg.Node
	layer int
	def   *part.Def
	err   error

	unpatched *cfg.Node // if patches changed it
	switches  []tankSwitch
	fault     error // in its usual subtypes
	removed   bool  // by a patch, so it is not listed
}

// Load reads the built-in content and then each folder, and applies their patches. A later definition
// replaces an earlier one of the same name; within one folder the first stands, as in the game.
func Load(dirs ...string) (*Catalog, error) { return LoadWith(dirs, Options{}) }

// LoadWith is Load with options.
func LoadWith(dirs []string, o Options) (*Catalog, error) {
	in, err := ReadInstall(dirs, o)
	if err != nil {
		return nil, err
	}
	c := newCatalog()
	if err := c.AddPlugins(in.Plugins...); err != nil { // first, since an alias may name their modules
		return nil, err
	}
	return in.fill(c), nil
}

func newCatalog() *Catalog {
	return &Catalog{
		Library: part.NewLibrary(module.Types()), parts: map[string]*entry{}, cubes: map[string]*cfg.Node{}, texts: map[string]string{},
		tankTypes: map[string]*cfg.Node{},
		named:     map[string]map[string]*cfg.Node{"CRAFT": {}, "RAILWAY": {}, "SCENARIO": {}, "SYSTEM": {}},
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Add lays files over the catalogue, as one layer. It applies no patch.
func (c *Catalog) Add(files ...File) {
	c.layer, c.fresh = c.layer+1, map[[2]string]bool{}
	for _, f := range files {
		if c.noteFile(&f); f.Err == nil {
			for _, n := range topNodes(f.Root) {
				c.addNode(n)
			}
		}
	}
}

// noteFile passes on those of a file's faults that matter to someone who only uses it.
func (c *Catalog) noteFile(f *File) {
	if f.Err != nil {
		c.warn(cfg.Pos{}, "unreadable", "%v; the file is left out", f.Err)
		return
	}
	// Published part files are full of stray lines; in Gantry's own formats one is a slip.
	own := slices.ContainsFunc(f.Root.Nodes, func(n *cfg.Node) bool { return c.named[strings.ToUpper(n.Name)] != nil })
	for _, w := range f.Warnings {
		if own || strings.HasSuffix(w.Rule, "-brace") {
			c.Warnings = append(c.Warnings, w)
		}
	}
}

// isFirst reports whether this layer has no such definition yet.
func (c *Catalog) isFirst(n *cfg.Node) bool {
	key := [2]string{n.Name, n.Get("name")}
	first := !c.fresh[key]
	c.fresh[key] = true
	return first
}

// IsDragCube reports whether a top node is an entry of the game's PartDatabase.cfg.
func IsDragCube(n *cfg.Node) bool { return n.Name == "PART" && n.Has("url") && !n.Has("name") }

// Merge lists the top nodes of files that were read, in order.
func Merge(files []File) (nodes []*cfg.Node) {
	for _, f := range files {
		nodes = append(nodes, topNodes(f.Root)...)
	}
	return nodes
}

func topNodes(root *cfg.Node) []*cfg.Node {
	if !bare(root) {
		return root.Nodes
	}
	n := *root
	n.Name, n.Pos = "PART", root.At("name")
	return []*cfg.Node{&n}
}

// bare recognises the oldest form of part file, which has no PART round its contents.
func bare(root *cfg.Node) bool {
	return partName(root) != "" && root.Child("PART") == nil &&
		(foldedValue(root, "module")+foldedValue(root, "mass") != "" || strings.EqualFold(filepath.Base(root.Pos.File), "part.cfg"))
}

func (c *Catalog) addNode(n *cfg.Node) {
	switch kind := strings.ToUpper(n.Name); {
	case IsDragCube(n):
		url := n.Get("url")
		c.cubes[craftName(url[strings.LastIndex(url, "/")+1:])] = n.Child("DRAG_CUBE")
	case n.Name == "PART":
		c.addPart(n)
	case n.Name == "Localization":
		addTexts(c.texts, n)
	case (n.Name == "RESOURCE_DEFINITION" || n.Name == tankTypeNode) && !c.isFirst(n):
	case n.Name == tankTypeNode:
		c.tankTypes[n.Get("name")] = n
	case c.named[kind] != nil:
		c.named[kind][strings.ToLower(foldedValue(n, "name"))] = n
	case patch.Is(n):
		c.warn(n.Pos, "unused-patch", "a patch has no effect in a craft or scenario; put it in a --gamedata folder")
	default:
		c.checkCase(n, "PART", "RESOURCE_DEFINITION", "MODULE_ALIAS")
		c.define(n)
	}
}

// define takes in a resource or an alias.
func (c *Catalog) define(n *cfg.Node) {
	old := c.Library.Resources[foldedValue(n, "name")]
	if err := c.Library.Load(n); err != nil {
		c.warn(cfg.Pos{}, "bad-definition", "%v; this %s is left out", err, n.Name)
	} else if old != nil { // parts that are already compiled point to it
		*old = *c.Library.Resources[old.Name]
		c.Library.Resources[old.Name] = old
	}
}

// checkCase warns of a node that would be one of these, were it in capitals.
func (c *Catalog) checkCase(n *cfg.Node, names ...string) {
	for _, name := range names {
		if n.Name != name && strings.EqualFold(n.Name, name) {
			c.warn(n.Pos, "letter-case", "%s is ignored, as in the game; write %s", n.Name, name)
		}
	}
}

func (c *Catalog) addPart(n *cfg.Node) {
	name := partName(n)
	if name == "" {
		c.warn(n.Pos, "unnamed-part", "this PART has no name, and is left out")
		return
	}
	for _, child := range n.Nodes {
		c.checkCase(child, "MODULE", "RESOURCE")
	}
	key := craftName(name)
	if old := c.parts[key]; old != nil && old.layer == c.layer {
		if !strings.Contains(n.Pos.File, "zDeprecated") { // where the game keeps some thirty of its own
			c.warn(n.Pos, "repeated-part", "the part %q is already defined at %v, which stands", name, old.node.Pos)
		}
		return
	}
	c.parts[key] = &entry{node: n, layer: c.layer}
}

func (c *Catalog) warn(pos cfg.Pos, rule, format string, args ...any) {
	c.Warnings = append(c.Warnings, cfg.Warning{Pos: pos, Rule: rule, Msg: fmt.Sprintf(format, args...)})
}

// partName is a PART's last name, since the game assigns a part's keys in order.
func partName(n *cfg.Node) string {
	if names := n.All("name"); names != nil {
		return names[len(names)-1]
	}
	return foldedValue(n, "name")
}

// craftName is a part's name as craft files write it.
func craftName(name string) string { return strings.ReplaceAll(name, "_", ".") }

// PartNames lists the parts as their files name them, sorted.
func (c *Catalog) PartNames() []string {
	var names []string
	for _, e := range c.parts {
		if !e.removed {
			names = append(names, partName(e.node))
		}
	}
	slices.Sort(names)
	return names
}

// Part returns a part's definition, by its name in either spelling.
func (c *Catalog) Part(name string) (*part.Def, error) {
	e := c.parts[craftName(name)]
	if e == nil {
		return nil, fmt.Errorf("no part %q%s; load the mod that has it with --gamedata", name, c.hintPart(name))
	}
	if e.def == nil && e.err == nil {
		if e.def, e.err = c.compile(e); e.err == nil {
			c.outfitDef(e)
		}
	}
	return e.def, e.err
}

// hintPart suggests a part. One whose name runs on, as into a "# comment", is likelier than a near miss.
func (c *Catalog) hintPart(name string) string {
	names := c.PartNames()
	for _, known := range names {
		if rest, ok := strings.CutPrefix(known, name); ok && strings.IndexAny(strings.TrimSpace(rest), "#;") == 0 {
			return fmt.Sprintf(" (%v names it %q: only // starts a comment)", c.parts[craftName(known)].node.At("name"), known)
		}
	}
	return suggest.Hint(name, names)
}

// localise replaces each value that is a known tag by its English text.
func (c *Catalog) localise(n *cfg.Node) {
	for i := range n.Values {
		n.Values[i].Text = c.text(n.Values[i].Text)
	}
	for _, child := range n.Nodes {
		c.localise(child)
	}
}

func (c *Catalog) text(s string) string {
	if strings.HasPrefix(s, "#") {
		if text, ok := c.texts[s]; ok {
			return text
		}
	}
	return s
}

// Names lists the catalogue's nodes of one kind: "CRAFT", "RAILWAY", "SCENARIO" or "SYSTEM".
func (c *Catalog) Names(kind string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.named[kind])), func(name string) bool { return name == "" })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !os.IsNotExist(err)
}
