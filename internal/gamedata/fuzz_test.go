package gamedata

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/content"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// target is one kind of file: samples of it, and how to make a scenario of one.
type target struct {
	seeds []string
	open  func(c *Catalog, root *cfg.Node) (*Scenario, error)
}

func FuzzPart(f *testing.F)         { partTarget().fuzz(f) }
func FuzzSavedCraft(f *testing.F)   { savedCraftTarget().fuzz(f) }
func FuzzWrittenCraft(f *testing.F) { writtenCraftTarget().fuzz(f) }
func FuzzScenario(f *testing.F)     { scenarioTarget().fuzz(f) }
func FuzzSystem(f *testing.F)       { systemTarget().fuzz(f) }

func (g target) fuzz(f *testing.F) {
	for _, seed := range g.seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, fault := g.try(text); fault != nil {
			t.Fatal(fault)
		}
	})
}

// A fuzzer seldom hits on an extreme number, so each number of each seed takes each of these in turn.
func TestExtremeNumbers(t *testing.T) {
	number := regexp.MustCompile(`[ |,](-?[0-9][0-9.e]*)`)
	for _, g := range []target{partTarget(), savedCraftTarget(), writtenCraftTarget(), scenarioTarget(), systemTarget()} {
		for _, seed := range g.seeds {
			if flown, fault := g.try(seed); !flown || fault != nil {
				t.Errorf("a seed does not fly: %v\n%s", fault, seed)
			}
			for _, at := range number.FindAllStringSubmatchIndex(seed, -1) {
				line := seed[strings.LastIndex(seed[:at[2]], "\n")+1 : at[2]]
				for _, extreme := range []string{"0", "1e-320", "1e9", "-1e308", "1e308"} {
					text := seed[:at[2]] + extreme + seed[at[3]:]
					if _, fault := g.try(text); fault != nil {
						t.Errorf("%v, with %q", fault, line+extreme)
					}
				}
			}
		}
	}
}

// baseFiles are the built-in content and the samples, parsed once. The stand-ins would only repeat the same modules.
var baseFiles = sync.OnceValue(func() []File {
	return append(slices.DeleteFunc(must(builtinFiles()), func(f File) bool { return f.playsGame() }), must(ReadDir("testdata"))...)
})

// try reads a file and flies it. A file may be refused; a fault is what must never happen to one that is not.
func (g target) try(text string) (flown bool, fault error) {
	root, _, err := cfg.Parse("builtin:fuzz.cfg", []byte(text))
	if err != nil {
		return false, nil
	}
	c := newCatalog()
	c.Add(baseFiles()...)
	c.adopt(root)
	s, err := g.open(c, root)
	if err != nil {
		return false, nil
	}
	w, err := c.World(s)
	if err != nil {
		return false, nil
	}
	for _, burn := range burns(s.Vessels[0].Craft) {
		if sum := burn.DeltaV + burn.BurnTime + burn.Thrust + burn.StartMass; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return true, fmt.Errorf("a stage is not finite: %+v", burn)
		}
	}
	return true, flyBriefly(w)
}

func flyBriefly(w *sim.World) error {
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
				return fmt.Errorf("%s of %s is NaN", name, v.ID)
			}
		}
	}
	return nil
}

func builtIn(path string) string { return string(must(content.Files.ReadFile(path))) }

// partTarget puts the input's last part on a rocket in the air, or on a moving train. The seeds hold every built-in module.
func partTarget() target {
	seeds := []string{sample("part.cfg")}
	for _, n := range Merge(baseFiles()) {
		if n.Name == "PART" {
			var text strings.Builder
			must((&cfg.Node{Nodes: []*cfg.Node{n}}).WriteTo(&text))
			seeds = append(seeds, text.String())
		}
	}
	const rig = `SCENARIO { VESSEL { craft = rig; altitude = 900; speed = 150 } VESSEL { craft = rig } }
		CRAFT { name = rig; PART { part = gantry-pod } PART { part = gantry-tank-1 } PART { part = subject; at = surface; stage = 0 } }`
	const train = `SCENARIO { RAILWAY { TRACK { id = line; straight = 900 } } VESSEL { craft = rig; speed = 20 } VESSEL { craft = van } }
		CRAFT { name = rig; PART { id = b; part = gantry-locomotive } PART { part = gantry-bogie; at = frontBogie; by = pivot } PART { part = gantry-coupler; parent = b }
			PART { part = gantry-coupler; parent = b; at = top } PART { part = subject; parent = b; at = surface } }`
	return target{seeds, func(c *Catalog, root *cfg.Node) (*Scenario, error) {
		text := rig
		for _, n := range topNodes(root) {
			if c.parts["subject"] = (&entry{node: n}); n.Get("category") == "Rail" {
				text = train
			}
		}
		root, _, _ = cfg.Parse("builtin:rig.cfg", []byte(strings.ReplaceAll(text, ";", "\n")))
		c.adopt(root)
		return c.scenario(root.Child("SCENARIO"))
	}}
}

func craftOnPad(c *Catalog, root *cfg.Node) (*Scenario, error) { return around(c.craftIn(root)) }

func savedCraftTarget() target { return target{[]string{sample("saved.craft")}, craftOnPad} }

func writtenCraftTarget() target {
	return target{[]string{sample("written.craft"), builtIn("crafts/wren.craft")}, craftOnPad}
}

func scenarioTarget() target {
	text, _, _ := strings.Cut(sample("pebble.cfg"), "SYSTEM")
	return target{[]string{text, builtIn("scenarios/mun.cfg"), builtIn("scenarios/probe.cfg")}, func(c *Catalog, root *cfg.Node) (*Scenario, error) {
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
	}}
}

// systemTarget flies the sample scenario in whatever the input makes of its system.
func systemTarget() target {
	_, text, _ := strings.Cut(sample("pebble.cfg"), "SYSTEM")
	return target{[]string{"SYSTEM" + text}, func(c *Catalog, _ *cfg.Node) (*Scenario, error) {
		root, _, err := cfg.ReadFile("testdata/pebble.cfg")
		if err != nil {
			return nil, err
		}
		return c.scenario(root.Child("SCENARIO"))
	}}
}
