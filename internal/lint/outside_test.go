package lint

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/outside"
)

// Each of these errors was read in its file and judged to be a real fault.
func TestPublishedMods(t *testing.T) {
	mods, err := filepath.Glob(outside.Path(t, "ksp", "GameData") + "/*")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, mod := range mods {
		for _, p := range check(t, Options{}, mod).Problems {
			if p.Severity == Error {
				got[filepath.Base(mod)+" "+p.Rule]++
			}
		}
	}
	want := map[string]int{
		"CryoEngines dropped-line": 1, "NovaPunch dropped-line": 8, "NovaPunch letter-case": 1,
		"TundraExploration letter-case": 4, "TundraExploration surplus-brace": 1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkPublished(b *testing.B) {
	dir := outside.Path(b, "ksp", "GameData")
	for b.Loop() {
		check(b, Options{}, dir)
	}
}

// BenchmarkLarge has 5,000 parts and 20,000 patches, a quarter of them for parts that are not there.
func BenchmarkLarge(b *testing.B) {
	dir, parts := b.TempDir(), 5000
	if testing.Short() {
		parts = 100
	}
	for i := range parts {
		text := `PART { name = engineN¶title = #LOC_M_N¶mass = 1¶cost = 200¶node_stack_top = 0, 1, 0, 0, 1, 0, 1¶attachRules = 1,0,1,1,0
			RESOURCE { name = SolidFuel¶amount = 5¶maxAmount = 5 }
			MODULE { name = ModuleEngines¶maxThrust = 100¶PROPELLANT { name = SolidFuel¶ratio = 1 }¶atmosphereCurve { key = 0 300¶key = 1 250 } } }
			Localization { en-us { #LOC_M_N = Engine } }
			@PART[engineN]:NEEDS[!Other] { @mass *= 2 }
			@PART[engineN]:HAS[@MODULE[ModuleEngines]]:FINAL { @MODULE[ModuleEngines] { @maxThrust += 1 } }
			@PART[engineN]:FOR[M] { MODULE { name = Theirs¶x = #$../mass$ } }
			@PART[absentN] { %cost = 1 }`
		text = strings.NewReplacer("engineN", fmt.Sprint("engine", i), "M_N", fmt.Sprint("M_", i), "absentN", fmt.Sprint("absent", i)).Replace(text)
		write(b, filepath.Join(dir, fmt.Sprint(i/100), fmt.Sprint(i, ".cfg")), text)
	}
	for b.Loop() {
		if r := check(b, Options{}, dir); len(r.Problems) > 0 {
			b.Fatal(r.Problems[0])
		}
	}
}
