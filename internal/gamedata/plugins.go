package gamedata

import (
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// maxPlugins bounds the .wasm files of one catalogue, each of which is compiled.
const maxPlugins = 64

// AddPlugins loads .wasm files, and offers their modules to parts. One that does not load is an
// error, since its parts would fly as dead weight.
func (c *Catalog) AddPlugins(paths ...string) error {
	if len(c.Plugins)+len(paths) > maxPlugins {
		return fmt.Errorf("there are %d .wasm files, such as %s; the limit is %d plug-ins", len(paths), paths[0], maxPlugins)
	}
	for _, path := range paths {
		p, err := sandbox.Load(path)
		if err == nil {
			err = c.addPlugin(p)
		}
		if err != nil {
			return err
		}
	}
	c.Library.Open = sandbox.Opener(c.Plugins...)
	return nil
}

func (c *Catalog) addPlugin(p *sandbox.Plugin) error {
	for _, other := range c.Plugins {
		if other.Name == p.Name && other.Digest() == p.Digest() {
			return nil // one folder was named twice, or lies within another
		} else if other.Name == p.Name {
			return fmt.Errorf("%s: there is another plug-in of this name, %s; remove one", p.Path, other.Path)
		}
	}
	types := p.Types()
	for _, name := range slices.Sorted(maps.Keys(types)) {
		maker := c.Library.Types[name]
		if maker == nil {
			continue
		}
		if f, ok := maker().(part.Foreign); ok {
			return fmt.Errorf("%s: the plug-in %s has a module %s too; rename or remove one", p.Path, f.Plugin(), name)
		}
		return fmt.Errorf("%s: %s is a built-in module; rename yours, and to use it in that one's place add --set \"module.alias=%[2]s YOURS\"", p.Path, name)
	}
	maps.Copy(c.Library.Types, types)
	c.Plugins = append(c.Plugins, p)
	return nil
}

// warnOfSlips warns of a key in a plug-in's MODULE that is nearly one of its fields, which would
// silently keep its default. Other keys may be for its load hook.
func (c *Catalog) warnOfSlips(n *cfg.Node) {
	for _, m := range foldedChildren(n, "MODULE") {
		name := foldedValue(m, "name")
		maker := c.Library.Types[name]
		if maker == nil {
			continue
		}
		module, ok := maker().(part.Foreign)
		if !ok {
			continue
		}
		keys := append(part.Keys(module), "name")
		for _, v := range m.Values {
			known := slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, v.Key) })
			if hint := suggest.Hint(v.Key, keys); !known && hint != "" && len(v.Key) > 3 { // any two short keys are near
				c.warn(m.At(v.Key), "unknown-key", "%s has no field %q%s", name, v.Key, hint)
			}
		}
	}
}

// Stamp returns a number that changes when a part file or plug-in under the folders does.
func Stamp(dirs []string) uint64 {
	hash := fnv.New64a()
	for _, dir := range dirs {
		w, err := list(dir)
		if err != nil {
			fmt.Fprintln(hash, err)
			continue
		}
		for _, path := range append(w.paths, w.plugins...) {
			if info, err := os.Stat(path); err == nil {
				fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return hash.Sum64()
}
