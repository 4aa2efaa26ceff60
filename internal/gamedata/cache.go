package gamedata

import (
	"path/filepath"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// IsCacheName reports whether a file is named as ModuleManager's cache is.
func IsCacheName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ConfigCache") }

// isCache recognises ModuleManager's record of every node after its patches.
func isCache(root *cfg.Node) bool {
	return root.Child("UrlConfig").Has("parentUrl") || root.Has("patchedNodeCount")
}

// unpackCache makes one file of a cache's nodes. The folders that they came from count as mods.
func (s *source) unpackCache(f File) {
	root := &cfg.Node{Pos: f.Root.Pos}
	for _, entry := range f.Root.Children("UrlConfig") {
		if names := components(entry.Get("parentUrl")); len(names) > 1 {
			s.addFolder(names[:len(names)-1])
		}
		root.Nodes = append(root.Nodes, entry.Nodes...)
	}
	unescape(root)
	f.Root, f.Cached = root, true
	s.files = []File{f}
}

var unescaper = strings.NewReplacer(`\n`, "\n", `\t`, "\t")

// unescape restores line breaks and tabs. Part files have tabs in curves' keys.
func unescape(n *cfg.Node) {
	for i := range n.Values {
		if v := &n.Values[i]; strings.Contains(v.Text, `\`) {
			v.Text = unescaper.Replace(v.Text)
		}
	}
	for _, c := range n.Nodes {
		unescape(c)
	}
}
