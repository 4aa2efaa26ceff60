package lint

import (
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// world is what exists: in the install, or in any of its files under some :NEEDS.
type world struct {
	install *gamedata.Install
	catalog *gamedata.Catalog
	whole   bool // the game's own files are there, so what is absent is absent for good

	scopes    map[string]*scope // the fields of each node and module, the game's and Gantry's
	modules   *scope
	types     *scope            // of top nodes
	named     map[string]*scope // the names of top nodes, by type
	texts     *scope            // localisation tags that have English
	textOwner map[string]bool   // their prefixes
}

func newWorld(in *gamedata.Install) (*world, error) {
	w := &world{
		install: in, catalog: in.Catalog(), whole: hasGame(in),
		scopes: map[string]*scope{}, modules: newScope(), types: newScope(), named: map[string]*scope{}, texts: newScope(), textOwner: map[string]bool{},
	}
	if err := w.catalog.AddPlugins(in.Plugins...); err != nil {
		return nil, err
	}
	w.learnFields()
	w.types.allow("PART", "RESOURCE_DEFINITION", "Localization", "INTERNAL", "PROP", "PARTUPGRADE", "EXPERIMENT_DEFINITION", "TechTree", "AGENT")
	w.names("RESOURCE_DEFINITION").allow("EVA Propellant") // the game's, and not among Gantry's
	for _, n := range in.Nodes {
		w.learn(n.Node)
	}
	for _, f := range in.Files {
		if f.Err == nil {
			for _, n := range f.Root.Nodes {
				w.learn(n)
			}
		}
	}
	return w, nil
}

// hasGame looks for the game's own parts. The mod's name is not enough, since some patches say :FOR[Squad].
func hasGame(in *gamedata.Install) bool {
	return slices.Contains(in.Mods, "squad") && gamedata.HasGameParts(in.Nodes)
}

func (w *world) learnFields() {
	for name, s := range game().scopes {
		w.scopes[name] = &scope{kinds: maps.Clone(s.kinds)}
		if name != strings.ToUpper(name) {
			w.modules.allow(name)
		}
	}
	for name, maker := range w.catalog.Library.Types {
		if w.modules.allow(name); w.scopes[name] == nil {
			w.scopes[name] = newScope()
		}
		w.scopes[name].allow(part.Keys(maker())...)
	}
	for name := range w.modules.kinds {
		maps.Copy(w.scopes[name].kinds, game().scopes["MODULE"].kinds)
	}
	w.scopes["PART"].allow(cfg.Keys(new(part.Def))...)
}

func (w *world) names(nodeType string) *scope {
	if w.named[nodeType] == nil {
		w.named[nodeType] = newScope()
	}
	return w.named[nodeType]
}

// learn notes what a top node defines, or would if it were applied.
func (w *world) learn(n *cfg.Node) {
	l := readLabel(n.Name)
	for _, v := range n.Values {
		if strings.Contains(v.Key, "name") && readLabel(v.Key).name == "name" {
			w.names(l.name).allow(v.Text)
		}
	}
	if l.name != "Localization" {
		return
	}
	for _, language := range n.Nodes {
		if readLabel(language.Name).name == "en-us" {
			for _, v := range language.Values {
				tag, _, _ := strings.Cut(strings.TrimLeft(v.Key, "%&"), ":")
				w.texts.allow(tag)
				w.textOwner[tagOwner(tag)] = true
			}
		}
	}
}

// tagOwner is the start of a tag, which names its mod: #LOC_Mod of #LOC_Mod_tank_title.
func tagOwner(tag string) string {
	from := 0
	if strings.HasPrefix(strings.ToUpper(tag), "#LOC_") {
		from = len("#LOC_")
	}
	if end := strings.IndexAny(tag[from:], "_.-"); end >= 0 {
		return tag[:from+end]
	}
	return tag[:from]
}
