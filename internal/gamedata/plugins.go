package gamedata

import (
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"slices"

	"github.com/gantry-sim/gantry/internal/sandbox"
	"github.com/gantry-sim/gantry/internal/sim/part"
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
