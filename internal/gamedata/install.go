package gamedata

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata/patch"
)

// Options say how folders are loaded.
type Options struct {
	Mods      []string // to count as installed, beside those that are
	NoPatches bool     // every patch is skipped; :NEEDS in other nodes still counts
	// NoStandIns leaves out the stand-ins for the game's parts, which lack most of the keys that patches may ask for.
	NoStandIns bool
}

// Install is the built-in content and some folders, patched together as one copy of the game.
// Nothing in it may be changed.
type Install struct {
	Files    []File          // the user's, in the game's order within each folder
	Nodes    []Node          // the top nodes after all patches, the built-in ones first
	Patches  []patch.Outcome // in the order of their files
	Problems []patch.Problem // by file and line
	Mods     []string        // sorted, with those that only :FOR names
	Warnings []cfg.Warning   // about the folders; each file has its own
	Plugins  []string        // the paths of .wasm files

	builtin []File
	inputs  []Node // before the patches
	options patch.Options
}

// Node is a top node. One that a patch made by copying has the File of its original.
type Node struct {
	*cfg.Node
	File    *File
	Patched bool // it is not as its file has it
	layer   int  // 0 is built in; then one for each folder
}

// Builtin reports whether the node is Gantry's own, as it was.
func (n *Node) Builtin() bool { return n.layer == 0 && !n.Patched }

// ReadInstall reads each path and applies the patches. A path is a GameData folder, a mod's folder,
// a folder that holds a GameData, a config file or a ConfigCache.
func ReadInstall(paths []string, o Options) (*Install, error) {
	builtin, err := builtinFiles()
	if err != nil {
		return nil, err
	}
	if o.NoStandIns {
		builtin = slices.DeleteFunc(builtin, func(f File) bool { return f.playsGame() })
	}
	in, folders := &Install{builtin: builtin}, map[string]bool{}
	in.options.Mods = slices.Clone(o.Mods)
	layers, seen := []int{}, map[string]int{}
	for layer, path := range paths {
		s, err := readSource(path)
		if err != nil {
			return nil, err
		}
		in.noteSource(path, s)
		in.Plugins = append(in.Plugins, s.plugins...)
		for _, f := range s.files {
			whole := absolute(f.Path)
			if i, again := seen[whole]; again { // folders may overlap, and a patch must run once
				in.Files[i].Spare = in.Files[i].Spare && f.Spare
			} else {
				seen[whole], in.Files, layers = len(in.Files), append(in.Files, f), append(layers, layer+1)
			}
		}
		in.options.Mods = append(in.options.Mods, s.mods...)
		for _, folder := range s.folders {
			folders[folder] = true
		}
	}
	in.options.HasFolder = func(path []string) bool { return folders[strings.Join(path, "/")] }
	for i := range builtin {
		in.inputs = appendNodes(in.inputs, &builtin[i], 0)
	}
	for i := range in.Files {
		in.inputs = appendNodes(in.inputs, &in.Files[i], layers[i])
	}
	if len(in.Files) == 0 {
		in.Nodes = in.inputs
		return in, nil
	}
	in.dropReplaced()
	in.setRules(o)
	r := in.apply(in.options)
	in.Patches, in.Problems, in.Mods = r.Patches, r.Problems, r.Mods
	for _, n := range r.Nodes {
		from := in.inputs[n.Origin]
		in.Nodes = append(in.Nodes, Node{n.Node, from.File, n.Patched, from.layer})
	}
	return in, nil
}

func (in *Install) noteSource(path string, s *source) {
	warn := func(file, rule, msg string) {
		in.Warnings = append(in.Warnings, cfg.Warning{Pos: cfg.Pos{File: file}, Rule: rule, Msg: msg})
	}
	if len(s.files)+len(s.plugins) == 0 {
		warn(path, "empty-folder", "there is no .cfg file in this folder")
	}
	if s.cache != "" {
		warn(s.cache, "unused-cache", "the files beside it are read and patched instead, since it may be out of date; to use it, name it in place of its folder")
	}
	// The game writes its drag cubes beside GameData, not in it.
	if len(s.files) == 1 && s.files[0].Cached {
		path = filepath.Dir(s.files[0].Path)
	}
	if database := filepath.Join(path, "..", partDatabase); isFile(database) {
		s.files = append(s.files, readFiles([]string{database})...)
		s.files[len(s.files)-1].Spare = true
	}
}

const partDatabase = "PartDatabase.cfg"

func appendNodes(nodes []Node, f *File, layer int) []Node {
	if f.Err == nil {
		for _, n := range topNodes(f.Root) {
			nodes = append(nodes, Node{Node: n, File: f, layer: layer})
		}
	}
	return nodes
}

// dropReplaced leaves out each part and resource that a later folder defines again, so that patches find one.
func (in *Install) dropReplaced() {
	last := map[[2]string]int{}
	for _, n := range in.inputs {
		if (n.Name == "PART" || n.Name == "RESOURCE_DEFINITION") && n.Has("name") {
			last[[2]string{n.Name, n.Get("name")}] = n.layer
		}
	}
	in.inputs = slices.DeleteFunc(in.inputs, func(n Node) bool { return n.layer < last[[2]string{n.Name, n.Get("name")}] })
}

func (in *Install) setRules(o Options) {
	in.options.Texts = map[string]string{}
	for _, n := range in.inputs {
		addTexts(in.options.Texts, n.Node)
	}
	alone := !HasGameParts(in.inputs) // else the stand-ins that are left are parts that this game does not have
	in.options.Shielded = func(i int) bool {
		n := in.inputs[i]
		return n.layer == 0 && (!alone || !n.File.playsGame()) || filepath.Base(n.File.Path) == partDatabase
	}
	in.options.Skip = func(i int) string {
		switch f := in.inputs[i].File; {
		case o.NoPatches:
			return "patches are switched off"
		case f.Spare:
			return "it is outside GameData"
		case f.Cached:
			return "it is left over in a cache"
		}
		return ""
	}
}

// addTexts takes the English from a Localization node.
func addTexts(texts map[string]string, n *cfg.Node) {
	if n.Name == "Localization" {
		for _, language := range n.Children("en-us") {
			for _, v := range language.Values {
				texts[v.Key] = v.Text
			}
		}
	}
}

func (in *Install) apply(o patch.Options) *patch.Result {
	nodes := make([]*cfg.Node, len(in.inputs))
	for i, n := range in.inputs {
		nodes[i] = n.Node
	}
	return patch.Apply(nodes, o)
}
