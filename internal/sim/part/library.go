package part

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Types maps the name that part files give a module to a function that makes one with its defaults.
type Types map[string]func() Module

// Library is what part definitions refer to by name. It does not change once parts are loaded from it.
type Library struct {
	Resources map[string]*resource.Def
	Types     Types
	Aliases   map[string]string // a module that is not simulated, and the one that it acts as
	Open      Opener            // starts the plug-ins that a snapshot carries; nil refuses them

	shared *tables
}

// NewLibrary returns a library that has only the given module types.
func NewLibrary(types Types) *Library {
	return &Library{Resources: map[string]*resource.Def{}, Types: types, Aliases: map[string]string{}, shared: new(tables)}
}

// Resource finds a resource. An error cites pos.
func (l *Library) Resource(name string, pos cfg.Pos) (*resource.Def, error) {
	if d := l.Resources[name]; d != nil {
		return d, nil
	}
	return nil, cfg.Errorf(pos, "unknown resource %q%s; load the mod that has its RESOURCE_DEFINITION with --gamedata",
		name, suggest.Hint(name, slices.Sorted(maps.Keys(l.Resources))))
}

// Alias declares that the module called name acts as one that Gantry simulates.
func (l *Library) Alias(name, actsAs string) error {
	if l.Types[actsAs] == nil {
		return fmt.Errorf("%s cannot act as %q, which Gantry does not simulate%s",
			name, actsAs, suggest.Hint(actsAs, slices.Sorted(maps.Keys(l.Types))))
	}
	l.Aliases[name] = actsAs
	return nil
}

// maker returns nil for a module that is not simulated.
func (l *Library) maker(name string) func() Module {
	if actsAs, ok := l.Aliases[name]; ok {
		name = actsAs
	}
	return l.Types[name]
}

// Simulates reports whether a module of this name does anything.
func (l *Library) Simulates(name string) bool { return l.maker(name) != nil }

// Save writes the resources and aliases as the nodes that Load reads.
func (l *Library) Save(n *cfg.Node) error {
	for _, name := range slices.Sorted(maps.Keys(l.Resources)) {
		if err := cfg.Marshal(n.AddNode("RESOURCE_DEFINITION"), l.Resources[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Aliases)) {
		alias := n.AddNode("MODULE_ALIAS")
		alias.Add("name", name)
		alias.Add("actsAs", l.Aliases[name])
	}
	return nil
}

// Load takes in a RESOURCE_DEFINITION or MODULE_ALIAS node, and ignores any other.
func (l *Library) Load(n *cfg.Node) error {
	switch n.Name {
	case "RESOURCE_DEFINITION":
		d, err := resource.LoadDef(n)
		if err != nil {
			return err
		}
		l.Resources[d.Name] = d
	case "MODULE_ALIAS":
		var alias struct {
			Name   string `cfg:"name,required"`
			ActsAs string `cfg:"actsAs,required"`
		}
		if err := cfg.Unmarshal(n, &alias); err != nil {
			return err
		}
		if err := l.Alias(alias.Name, alias.ActsAs); err != nil {
			return cfg.Errorf(n.At("actsAs"), "%v", err)
		}
	}
	return nil
}
