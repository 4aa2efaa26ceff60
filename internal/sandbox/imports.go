package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gantry-sim/gantry/internal/sandbox/meter"
)

// hostFunction is something that a plug-in may import. Its types are i for i32, I for i64 and F for f64.
type hostFunction struct {
	params, results string
	run             func(g *guest, stack []uint64)
}

const (
	gantryModule = "gantry"
	wasiModule   = "wasi_snapshot_preview1"
	// callCost is what any host function costs, in steps.
	callCost = 40
)

func hostFunctions(module string) map[string]hostFunction {
	return map[string]map[string]hostFunction{gantryModule: gantryFunctions, wasiModule: wasiFunctions}[module]
}

func allowImport(i meter.Import) error {
	if _, ok := hostFunctions(i.Module)[i.Name]; ok && i.Function {
		return nil
	}
	why := "a plug-in may import only what docs/plugin-abi.md lists"
	switch {
	case i.Module == gantryModule:
		why = "this Gantry has no such function; get a newer one"
	case i.Module == wasiModule && strings.HasPrefix(i.Name, "sock_"):
		why = "a plug-in may not use the network"
	case i.Module == wasiModule && (strings.HasPrefix(i.Name, "path_") || strings.HasPrefix(i.Name, "fd_")):
		why = "a plug-in has only the files of its own folder, through plugin.ReadFile and plugin.WriteFile"
	}
	return fmt.Errorf("it imports %.100s, which is forbidden: %s", clean(i.Module+"."+i.Name), why)
}

func valueTypes(letters string) (types []api.ValueType) {
	for _, letter := range letters {
		types = append(types, map[rune]api.ValueType{'i': api.ValueTypeI32, 'I': api.ValueTypeI64, 'F': api.ValueTypeF64}[letter])
	}
	return types
}

// offerImports gives a runtime the host functions that its one module uses.
func offerImports(r wazero.Runtime, m wazero.CompiledModule) error {
	for _, module := range []string{gantryModule, wasiModule} {
		b := r.NewHostModuleBuilder(module)
		var names []string
		for _, imported := range m.ImportedFunctions() {
			from, name, _ := imported.Import()
			if from != module || slices.Contains(names, name) {
				continue
			}
			f := hostFunctions(module)[name]
			names = append(names, name)
			b.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
				g := ctx.(*guest)
				g.charge(callCost)
				f.run(g, stack)
			}), valueTypes(f.params), valueTypes(f.results)).Export(name)
		}
		if names == nil {
			continue
		}
		if _, err := b.Instantiate(context.Background()); err != nil {
			return err
		}
	}
	return nil
}
