package sandbox

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sandbox/folder"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Any arguments to any host function, at any stage, may only stop the plug-in, and never by a bug of the host's.
func FuzzHostFunctions(f *testing.F) {
	all := maps.Clone(gantryFunctions)
	maps.Copy(all, wasiFunctions)
	names := slices.Sorted(maps.Keys(all))
	for i := range names {
		for _, arg := range []byte{0, 2, 255} {
			f.Add(uint8(i), uint8(flying), slices.Repeat([]byte{arg}, 9), "Air")
			f.Add(uint8(i), uint8(looking), []byte{0, 0, 3, arg, arg}, "Air")
		}
	}
	code, err := os.ReadFile("testdata/drogue-abi1.wasm")
	if err != nil {
		f.Fatal(err)
	}
	program, err := programOf([]byte(strings.Replace(string(code), " ticks", "engine", 1)), false)
	if err != nil {
		f.Fatal(err)
	}
	lib := part.NewLibrary((&Plugin{Name: "p", program: program, carried: new(folder.Files)}).Types())
	lib.Resources["Air"] = &resource.Def{Name: "Air", Flow: resource.All}
	root, _, _ := cfg.Parse("", []byte("name = p\nmass = 1\nMODULE {\nname = ExampleDrogue\n}"))
	def, err := part.LoadDef(root, lib)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, which, at uint8, args []byte, memory string) {
		a, err := part.Build(&part.Blueprint{Parts: []part.Placement{{ID: "p", Def: def, Rot: geom.Identity(), Mirror: geom.V(1, 1, 1)}}}, part.Editor)
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		m := a.Parts[0].Modules[0].(*Engine)
		g := m.runner.guest
		g.stage, g.subject, g.assembly = stage(at%4), &m.Module, a
		copy(g.memory[:512], memory)
		stack := make([]uint64, 9)
		for i := range min(len(args), len(stack)) {
			stack[i] = uint64(int8(args[i])) // small, or with every high bit set
		}
		defer func() {
			if r := recover(); r != nil && (g.fault == nil || !errors.Is(r.(error), g.fault)) {
				panic(r)
			}
		}()
		all[names[int(which)%len(names)]].run(g, stack)
	})
}
