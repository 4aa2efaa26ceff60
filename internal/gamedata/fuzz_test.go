package gamedata

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/content"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// fuzz lays each input over the sample parts, and flies the scenario that open makes of it.
func fuzz(f *testing.F, seeds []string, open func(c *Catalog, root *cfg.Node) (*Scenario, error)) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	parts := must(ReadDir("testdata"))
	f.Fuzz(func(t *testing.T, text string) {
		root, _, err := cfg.Parse("builtin:fuzz.cfg", []byte(text))
		if err != nil {
			return
		}
		c := must(Load())
		c.Add(parts...)
		c.adopt(root)
		s, err := open(c, root)
		if err != nil {
			return
		}
		if w, err := c.World(s); err == nil {
			for _, b := range s.Crafts() {
				for _, burn := range burns(b) {
					if sum := burn.DeltaV + burn.BurnTime + burn.Thrust + burn.StartMass; math.IsNaN(sum) || math.IsInf(sum, 0) {
						t.Fatalf("%+v", burn)
					}
				}
			}
			flyBriefly(t, w)
		}
	})
}

func flyBriefly(t *testing.T, w *sim.World) {
	// A vessel that cannot be controlled refuses these, and must fly on all the same.
	for _, name := range []string{"throttle", "stage", "pitch", "rcs", "sas", "stage", "lights", "stage"} {
		_ = w.Step(sim.Command{Name: "control." + name, Value: signal.Num(1)})
		for range 4 {
			w.Advance(1)
		}
	}
	for _, v := range w.Vessels {
		for name, value := range must(w.View().Signals(v.ID)) {
			if math.IsNaN(value.Num) {
				t.Fatalf("%s of %s is NaN", name, v.ID)
			}
		}
	}
}

func builtIn(path string) string { return string(must(content.Files.ReadFile(path))) }

// FuzzPart puts the input's last part on a rocket in the air. The seeds hold every built-in module.
func FuzzPart(f *testing.F) {
	seeds := []string{sample("part.cfg")}
	for _, n := range Merge(append(must(builtinFiles()), must(ReadDir("testdata"))...)) {
		if n.Name == "PART" {
			var text strings.Builder
			must((&cfg.Node{Nodes: []*cfg.Node{n}}).WriteTo(&text))
			seeds = append(seeds, text.String())
		}
	}
	const rig = `SCENARIO { VESSEL { craft = rig; altitude = 900; speed = 150 } VESSEL { craft = rig } }
		CRAFT { name = rig; PART { part = gantry-pod } PART { part = gantry-tank-1 } PART { part = subject; at = surface; stage = 0 } }`
	fuzz(f, seeds, func(c *Catalog, root *cfg.Node) (*Scenario, error) {
		for _, n := range topNodes(root) {
			c.parts["subject"] = &entry{node: n}
		}
		root, _, _ = cfg.Parse("builtin:rig.cfg", []byte(strings.ReplaceAll(rig, ";", "\n")))
		c.adopt(root)
		return c.scenario(root.Child("SCENARIO"))
	})
}

func craftOnPad(c *Catalog, root *cfg.Node) (*Scenario, error) { return around(c.craftIn(root)) }

func FuzzSavedCraft(f *testing.F) { fuzz(f, []string{sample("saved.craft")}, craftOnPad) }

func FuzzWrittenCraft(f *testing.F) {
	fuzz(f, []string{sample("written.craft"), builtIn("crafts/wren.craft"), builtIn("crafts/plover.craft")}, craftOnPad)
}

func FuzzScenario(f *testing.F) {
	text, _, _ := strings.Cut(sample("pebble.cfg"), "SYSTEM")
	fuzz(f, []string{text, builtIn("scenarios/mun.cfg"), builtIn("scenarios/probe.cfg")}, func(c *Catalog, root *cfg.Node) (*Scenario, error) {
		n := root.Child("SCENARIO")
		if n == nil {
			return nil, cfg.Errorf(root.Pos, "no SCENARIO")
		}
		for _, v := range n.Nodes { // an input must not lead to other files
			if !slices.Contains(c.Names("CRAFT"), foldedValue(v, "craft")) {
				return nil, cfg.Errorf(v.Pos, "not a built-in craft")
			}
		}
		return c.scenario(n)
	})
}

// FuzzSystem flies the sample scenario in whatever the input makes of its system.
func FuzzSystem(f *testing.F) {
	_, text, _ := strings.Cut(sample("pebble.cfg"), "SYSTEM")
	fuzz(f, []string{"SYSTEM" + text}, func(c *Catalog, _ *cfg.Node) (*Scenario, error) {
		root, _, err := cfg.ReadFile("testdata/pebble.cfg")
		if err != nil {
			return nil, err
		}
		return c.scenario(root.Child("SCENARIO"))
	})
}
