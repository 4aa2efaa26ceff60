package gamedata

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestSavedCraftJoints(t *testing.T) {
	b := must(kit(t).Craft("testdata/saved.craft"))
	for id, want := range map[string][3]string{"10": {}, "20": {"10", "top", "bottom"}, "30": {"20", "top", "bottom"}, "41": {"20"}, "42": {"20"}} {
		if p := placed(t, b, id); [3]string{p.ParentID, p.Node, p.ParentNode} != want {
			t.Errorf("%s joins %q by %q at %q; want %q", id, p.ParentID, p.Node, p.ParentNode, want)
		}
	}
	twin := placed(t, b, "42")
	if b.Name != "Saved Sample" || !slices.Equal(twin.Symmetry, []string{"41"}) || placed(t, b, "30").Stage != 2 || placed(t, b, "20").Priority != 2 {
		t.Errorf("the name, twin, stage or priority is wrong: %+v", b)
	}
	nearVec(t, "position", twin.Pos, geom.V(8.5, -0.6, 0))
	nearVec(t, "its right, half a turn round", twin.Rot.Rotate(geom.V(0, 1, 0)), geom.V(0, -1, 0))
	nearVec(t, "mirror", twin.Mirror, geom.V(1, 1, -1))
}

func TestSavedCraftOverrides(t *testing.T) {
	b := must(kit(t).Craft("testdata/saved.craft"))
	// Parts 420 kg, modMass 50, fuel 150 × 5, and locked ore 3 × 10.
	burn := burns(b)[0]
	near(t, "start mass", burn.StartMass, 1250, 1e-9)
	near(t, "end mass", burn.EndMass, 500, 1e-6)
	near(t, "limited thrust", burn.Thrust, 20000, 1e-6)
	a := built(b)
	if !a.Parts[0].Tank("Ore").Locked || burn.Stage != 2 {
		t.Errorf("the ore is not locked, or stage %d burns", burn.Stage)
	}
	if modules := a.Parts[1].Modules; len(modules) != 2 || modules[1].Common().Name != "ModuleFlagPole" {
		t.Error("the module that the part lacks was not kept")
	}
}

func TestSavedActionGroup(t *testing.T) {
	w := must(kit(t).Open("testdata/saved.craft"))
	for _, step := range []struct {
		name   string
		value  string
		pushes bool
	}{{"throttle", "1", false}, {"stage", "true", true}, {"gear", "true", true}, {"abort", "true", false}} {
		if err := w.Step(sim.Command{Name: "control." + step.name, Value: signal.Str(step.value)}); err != nil {
			t.Fatal(err)
		}
		if thrust := read(w, "", "vessel.thrust").Num; (thrust > 0) != step.pushes {
			t.Errorf("after %s the thrust is %g", step.name, thrust)
		}
	}
}

func TestHangarCraftLiesOnTheRunway(t *testing.T) {
	const text = `ship = Level; type = SPH
		PART { part = core_1; pos = 0,5,0; rot = 0.7071068,0,0,0.7071068; link = long.tank_2; link = box_3; attN = bottom,long.tank_2 }
		PART { part = long.tank_2; pos = 0,5,-1.5; rot = 0.7071068,0,0,0.7071068; attN = top,core_1 }
		PART { part = box_3; pos = 0.25,6,0; rot = 0,0,0,1 }`
	w := must(kit(t).Open(save(t, t.TempDir(), "x.craft", text)))
	parts := w.Find("").Parts
	nearVec(t, "the tank, behind", parts[1].Pos, geom.V(-1.5, 0, 0))
	nearVec(t, "the box, above and to the right", parts[2].Pos, geom.V(0, 0.25, -1))
	near(t, "pitch", read(w, "", "flight.pitch").Num, 0, 0.01)
	near(t, "roll", read(w, "", "flight.roll").Num, 0, 0.01)
}

func TestSavedFuelLineCrossesALatch(t *testing.T) {
	const text = `ship = Piped
		PART { part = core_1; pos = 0,0,0; link = motor_2; link = latch_3; attN = bottom,motor_2; attN = top,motor_77 }
		PART { part = motor_2; pos = 0,-0.75,0; istg = 0; attN = top,core_1 }
		PART { part = latch_3; pos = 0.6,0,0; link = long.tank_4 }
		PART { part = long.tank_4; pos = 1.2,0,0; link = fuelLine_5 }
		PART { part = fuelLine_5; pos = 0.7,0,0; PARTDATA { tgt = %s } }`
	for target, want := range map[string]float64{"1": 1000, "0": 0} {
		burnt := 0.0
		for _, burn := range burns(must(craft(t, kit(t), fmt.Sprintf(text, target)))) {
			burnt += burn.StartMass - burn.EndMass
		}
		near(t, "kg burnt with tgt = "+target, burnt, want, 1e-6)
	}
}

func TestSavedCraftFaults(t *testing.T) {
	c := kit(t)
	for _, tc := range []struct{ old, replacement, line, cause string }{
		{"pos = 0,8.5,0", "pos = 0,high,0", "pos = 0,high", "high"},
		{"pos = 0,8.5,0", "pos = 0,NaN,0", "NaN", "NaN"},
		{"pos = 0,8.5,0", "pos = 0,1e300,0", "part = long.tank_20", "m away"},
		{"istg = 2", "istg = 1000", "istg = 1000", "istg"},
		{"modMass = 0.05", "modMass = -5", "part = long.tank_20", "dry mass"},
		{"name = Ore", "name = Oar", "Oar", "unknown resource"},
		{"link = box_41", "link = box_99", "box_99", "not in the craft"},
		{"link = box_41", "", "part = box_41", "one piece"},
		{"istg = 2", "link = core_10", "part = long.tank_20", "cycle"},
		{"istg = 2", "link = box_41 // again", "again", "cycle"},
		{"istg = 2", "link = motor_30 // itself", "itself", "cycle"},
		{"part = core_10", "part = core", "part = core", "_ and a number"},
		{"0|0.5|0", "0|NaN|0", "NaN", "attN"},
		{"top,long.tank_20", "top // alone", "alone", "attN"},
	} {
		text := strings.Replace(sample("saved.craft"), tc.old, tc.replacement, 1)
		before, _, _ := strings.Cut(text, tc.line)
		_, err := craft(t, c, text)
		mentions(t, err, fmt.Sprintf("x.craft:%d:", 1+strings.Count(before, "\n")), tc.cause)
	}
}

func TestEveryMissingPartIsNamedOnce(t *testing.T) {
	text := strings.NewReplacer("box_", "crate_", "motor_", "motar_").Replace(sample("saved.craft"))
	_, err := craft(t, kit(t), text)
	mentions(t, err, "missing parts", "--gamedata", "motar (line", `did you mean "motor"`)
	if n := strings.Count(fmt.Sprint(err), "crate (line"); n != 1 {
		t.Errorf("crate is named %d times: %v", n, err)
	}
}

func TestLongestChainLoadsAndALongerOneIsRefused(t *testing.T) {
	var text strings.Builder
	for i := range part.MaxParts - 1 {
		fmt.Fprintf(&text, "PART { part = box_%d; pos = 0,%[1]d,0; link = box_%d }\n", i, i+1)
	}
	last := fmt.Sprintf("PART { part = box_%d; pos = 0,0,0;", part.MaxParts-1)
	c := kit(t)
	near(t, "mass", built(must(craft(t, c, text.String()+last+"}"))).Mass.Total, 10*part.MaxParts, 1e-6)
	_, err := craft(t, c, text.String()+last+"link = box_0 }")
	mentions(t, err, "cycle")
	_, err = craft(t, c, text.String()+last+"} PART { part = box_x; pos = 0,0,0 }")
	mentions(t, err, "1 to 20000", "20001")
}

func TestFilesThatAreNotCrafts(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "expected a craft",
		"GAME { }":            "saves",
		"ship = Empty":        "from 1 to",
		sample("part.cfg"):    "--gamedata",
		"PART { name = pod }": "--gamedata",
	} {
		_, err := craft(t, kit(t), text)
		mentions(t, err, "x.craft", want)
	}
	_, err := kit(t).Craft("herron")
	mentions(t, err, `did you mean "heron"`)
}
