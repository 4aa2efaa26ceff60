package editor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// stack is a pod, a 4 t tank and an engine.
func stack(tb testing.TB) *bench {
	return open(tb, Source{Part: "gantry-pod"}).do(
		`{"op": "add", "part": "gantry-tank-4", "parent": "pod", "at": "bottom"}`,
		`{"op": "add", "part": "gantry-engine-main", "parent": "tank-4", "at": "bottom"}`)
}

// boosted adds two boosters on side decouplers, each with three fins.
func boosted(tb testing.TB) *bench {
	return stack(tb).do(
		`{"op": "add", "part": "gantry-decoupler-radial", "parent": "tank-4", "symmetry": 2}`,
		`{"op": "add", "part": "gantry-booster", "parent": "decoupler-radial_1"}`,
		`{"op": "add", "part": "gantry-fin", "parent": "booster_1", "height": -1, "symmetry": 3}`)
}

func written(text string) *part.Blueprint {
	b, _, err := must(gamedata.Load()).ParseCraft("test", []byte("CRAFT {\n"+strings.ReplaceAll(text, ";", "\n")+"\n}"), MaxParts)
	return must(b, err)
}

func TestAddingMatchesAHandWrittenCraft(t *testing.T) {
	b := boosted(t).do(
		`{"op": "add", "part": "gantry-leg", "parent": "tank-4", "height": 1, "angle": 60, "twist": 20, "mirror": true}`,
		`{"op": "add", "part": "gantry-rcs", "parent": "leg_1", "angle": 30, "twist": 10}`)
	want := written(`PART { id = pod; part = gantry-pod } PART { id = tank-4; part = gantry-tank-4 }
		PART { id = engine-main; part = gantry-engine-main; stage = 0 }
		PART { id = decoupler-radial; part = gantry-decoupler-radial; parent = tank-4; symmetry = 2; stage = 1 }
		PART { id = booster; part = gantry-booster; at = surface; stage = 2 }
		PART { id = fin; part = gantry-fin; height = -1; symmetry = 3 }
		PART { id = leg; part = gantry-leg; parent = tank-4; height = 1; angle = 60; twist = 20; symmetry = mirror }
		PART { id = rcs; part = gantry-rcs; angle = 30; twist = 10 }`)
	for i := range want.Parts { // a hand-written fin's twins are only those on its own booster
		want.Parts[i].Symmetry = b.part(want.Parts[i].ID).Symmetry
	}
	samePlaces(t, b.now(), want)
	if !slices.Equal(b.Changed, []string{"rcs_1", "rcs_2"}) {
		t.Errorf("changed %v", b.Changed)
	}
}

func TestFiguresFollowTheRocketEquation(t *testing.T) {
	b := stack(t).do(`{"op": "set", "id": "tank-4", "values": {"LiquidFuel.amount": 90, "Oxidizer.amount": 110}}`,
		`{"op": "set", "id": "engine-main", "values": {"ModuleEngines.thrustPercentage": 50, "stage": 7}}`)
	engine := b.part("engine-main").Def
	start := b.part("pod").Def.FullMass() + b.part("tank-4").Def.Mass + engine.Mass + 1000 // 200 units of 5 kg
	var isp, thrust float64
	for _, m := range engine.Modules {
		if m.Get("name") == "ModuleEngines" {
			must(fmt.Sscanf(m.Child("atmosphereCurve").Get("key")+" "+m.Get("maxThrust"), "0 %g %g", &isp, &thrust))
		}
	}
	near(t, "the mass", b.Mass, start)
	if len(b.Stages) != 1 || b.Stages[0].Stage != 7 || !slices.Equal(b.Stages[0].Parts, []string{"engine-main"}) {
		t.Fatalf("stages %+v", b.Stages)
	}
	s := b.Stages[0]
	if want := isp * body.StandardGravity * math.Log(start/(start-1000)); math.Abs(b.DeltaV-want) > 0.01 {
		t.Errorf("delta-v is %g; want %g", b.DeltaV, want)
	}
	if want := thrust * 500 / start / 9.81; math.Abs(s.TWR/want-1) > 1e-3 || s.SeaLevelTWR >= s.TWR || s.SeaLevelTWR < s.TWR/2 {
		t.Errorf("TWR is %g, and %g at sea level; want %g", s.TWR, s.SeaLevelTWR, want)
	}
}

func TestNearSnaps(t *testing.T) {
	b := stack(t)
	tank := b.part("tank-4").Pos
	b.do(fmt.Sprintf(`{"op": "add", "part": "gantry-fin", "parent": "tank-4", "near": [%g, 0.03, 0.6]}`, tank.X-1.01))
	// The tank's radius is 0.625 m, and the fin's root is 0.35 m from its origin.
	nearVec(t, "the fin", b.part("fin").Pos, tank.Add(geom.V(-1, 0, 0.975)))
}

func TestMoveCarriesTwinsAndBranches(t *testing.T) {
	b := boosted(t)
	was := newTree(b.now())
	b.do(`{"op": "move", "id": "booster_1", "offset": [0.5, 0.25, 0]}`)
	for id, shift := range map[string]geom.Vec{
		"booster_1": geom.V(0.5, 0.25, 0), "fin_2": geom.V(0.5, 0.25, 0), "booster_2": geom.V(0.5, -0.25, 0), "fin_6": geom.V(0.5, -0.25, 0),
		"decoupler-radial_1": {}, "engine-main": {},
	} {
		nearVec(t, id, b.part(id).Pos, was.part(id).Pos.Add(shift))
	}

	b = stack(t).do(`{"op": "add", "part": "gantry-fin", "parent": "tank-4", "mirror": true}`,
		`{"op": "move", "id": "fin_1", "turn": [90, 0, 0]}`)
	// The right fin swings about its root to the belly, and so does its mirror image.
	x := b.part("tank-4").Pos.X
	nearVec(t, "the right fin", b.part("fin_1").Pos, geom.V(x, 0.625, 0.35))
	nearVec(t, "the left fin", b.part("fin_2").Pos, geom.V(x, -0.625, 0.35))
}

func TestAttachRepeatsTheBranch(t *testing.T) {
	b := boosted(t).do(`{"op": "set", "id": "booster_2", "values": {"SolidFuel.amount": 10}}`,
		`{"op": "attach", "id": "decoupler-radial_2", "parent": "tank-4", "height": 0.5, "symmetry": 4}`)
	want := written(`PART { part = gantry-pod } PART { id = tank; part = gantry-tank-4 } PART { part = gantry-engine-main; stage = 0 }
		PART { part = gantry-decoupler-radial; parent = tank; height = 0.5; symmetry = 4; stage = 1 }
		PART { part = gantry-booster; at = surface; stage = 2; RESOURCE { name = SolidFuel; amount = 10 } }
		PART { part = gantry-fin; height = -1; symmetry = 3 }`)
	near(t, "the mass", b.Mass, must(part.Build(want, part.Editor)).Mass.Total)
	for _, w := range want.Parts {
		if !slices.ContainsFunc(b.now().Parts, func(p part.Placement) bool { return p.Def.Name == w.Def.Name && frameOf(&p).like(frameOf(&w)) }) {
			t.Errorf("no %s at %v", w.Def.Name, w.Pos)
		}
	}
	if b.do(`{"op": "remove", "id": "fin_4"}`); len(b.now().Parts) != 3+4+4 {
		t.Errorf("%d parts are left without the fins", len(b.now().Parts))
	}
}

func TestRemoveFreesTheNodeAndForgetsTargets(t *testing.T) {
	b := boosted(t).do(`{"op": "add", "part": "strutConnector", "parent": "tank-4", "height": 1, "symmetry": 2}`,
		`{"op": "set", "id": "strutConnector_1", "values": {"target": "booster_1"}}`)
	if got := b.part("strutConnector_2").TargetID; got != "booster_2" {
		t.Errorf("the twin strut goes to %q", got)
	}
	b.do(`{"op": "remove", "id": "decoupler-radial_2"}`, `{"op": "remove", "id": "engine-main"}`)
	if len(b.now().Parts) != 4 || b.part("strutConnector_1").TargetID != "" || len(b.Stages) != 0 ||
		!slices.ContainsFunc(b.Nodes, func(n Node) bool { return n.Part == "tank-4" && n.ID == "bottom" }) {
		t.Errorf("%s\nnodes %v", b.text(), b.Nodes)
	}
}

func TestUndoAndRedo(t *testing.T) {
	b := boosted(t)
	texts := []string{b.text()}
	for _, edit := range []string{
		`{"op": "set", "id": "tank-4", "values": {"Oxidizer.amount": 1}}`, `{"op": "set", "id": "tank-4", "values": {"Oxidizer.locked": true}}`,
		`{"op": "move", "id": "fin_1", "turn": [0, 5, 0]}`, `{"op": "remove", "id": "booster_1"}`, `{"op": "craft", "name": "Été", "type": "aircraft"}`,
	} {
		texts = append(texts, b.do(edit).text())
	}
	for i := len(texts) - 2; i >= 0; i-- {
		if got := b.do(`{"op": "undo"}`).text(); got != texts[i] || got == texts[i+1] {
			t.Fatalf("undoing edit %d gives\n%s", i, got)
		}
	}
	if b.do(`{"op": "redo"}`).text() != texts[1] || b.Redo != 4 {
		t.Errorf("after one redo, %d are left", b.Redo)
	}
	for i := range maxUndo + 5 {
		b.do(fmt.Sprintf(`{"op": "craft", "name": "Mark %d"}`, i))
	}
	if b.Undo != maxUndo || b.Redo != 0 {
		t.Errorf("%d to undo and %d to redo", b.Undo, b.Redo)
	}
}

func TestRefusedEditsChangeNothing(t *testing.T) {
	b := boosted(t)
	before, undo := b.text(), b.Undo
	for edit, want := range map[string]string{
		`{"op": "paint"}`: "op is add,",
		`{"op": "redo"}`:  "nothing to redo",
		`{"op": "add", "part": "gantry-finn", "parent": "pod"}`:                                    `did you mean "gantry-fin"`,
		`{"op": "add", "part": "gantry-fin", "parent": "pot"}`:                                     `no part "pot"`,
		`{"op": "add", "part": "gantry-nose", "parent": "pod", "at": "bottom"}`:                    `taken by "tank-4"`,
		`{"op": "add", "part": "gantry-nose", "parent": "tank-4", "at": "top"}`:                    `taken by "pod"`,
		`{"op": "add", "part": "gantry-nose", "parent": "pod", "at": "side"}`:                      "it has: surface, ",
		`{"op": "add", "part": "gantry-fin", "parent": "pod", "at": "top"}`:                        "no free node",
		`{"op": "add", "part": "gantry-nose", "parent": "pod", "at": "top", "mirror": true}`:       "a node holds one part",
		`{"op": "add", "part": "gantry-fin", "parent": "pod", "symmetry": 65}`:                     "from 1 to 64",
		`{"op": "add", "part": "gantry-fin", "parent": "pod", "symmetry": 2, "mirror": true}`:      "not both",
		`{"op": "add", "part": "gantry-fin", "parent": "pod", "height": 1e9}`:                      "height is within",
		`{"op": "add", "part": "gantry-fin", "parent": "pod", "near": [1]}`:                        "three numbers",
		`{"op": "attach", "id": "booster_1", "parent": "fin_6"}`:                                   "moves with it",
		`{"op": "attach", "id": "tank-4", "parent": "pod", "at": "top", "by": "bottom"}`:           `"bottom" of "tank-4" is taken`,
		`{"op": "attach", "id": "pod", "parent": "tank-4"}`:                                        "is the root",
		`{"op": "remove", "id": "pod"}`:                                                            "is the root",
		`{"op": "move", "id": "pod", "offset": [1e300, 0, 0]}`:                                     "within ±1000",
		`{"op": "set", "id": "pod"}`:                                                               "values is empty",
		`{"op": "set", "id": "pod", "values": {"stage": 1.5}}`:                                     "whole number",
		`{"op": "set", "id": "pod", "values": {"stage": [1]}}`:                                     "needs a number",
		`{"op": "set", "id": "pod", "values": {"target": "moon"}}`:                                 `no part "moon"`,
		`{"op": "set", "id": "tank-4", "values": {"LiquidFuel.amount": 1, "Oxidizer.amount": -1}}`: "takes 0 to",
		`{"op": "set", "id": "tank-4", "values": {"Oxidiser.amount": 1}}`:                          `did you mean "Oxidizer.amount"`,
		`{"op": "set", "id": "engine-main", "values": {"ModuleEngines.thrustPercentage": 101}}`:    "takes 0 to 100",
		`{"op": "set", "id": "engine-main", "values": {"ModuleEngines.maxThrust": 1}}`:             "read but not set",
		`{"op": "craft", "name": "a\nb"}`:                                                          "one line",
		`{"op": "craft", "name": "a}"}`:                                                            "without braces",
		`{"op": "craft", "type": "boat"}`:                                                          "type is rocket",
	} {
		if err := b.try(edit); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", edit, err, want)
		}
	}
	if b.text() != before || b.Undo != undo {
		t.Error("the draft changed")
	}
}

func TestLimits(t *testing.T) {
	b := stack(t).do(`{"op": "add", "part": "gantry-fin", "parent": "pod", "symmetry": 64}`)
	if err := b.try(`{"op": "add", "part": "gantry-fin", "parent": "fin_1", "symmetry": 64}`); !errors.Is(err, errTooMany) {
		t.Errorf("4,096 fins: %v", err)
	}
	if _, err := b.Open(ctx, Source{File: []byte("CRAFT {\n" + strings.Repeat("PART { part = gantry-tank-1 }\n", MaxParts+1) + "}")}); err == nil || !strings.Contains(err.Error(), "2001 parts") {
		t.Errorf("a long upload: %v", err)
	}
	for range MaxDrafts - 1 {
		must(b.Open(ctx, Source{Craft: "wren"}))
	}
	if _, err := b.Open(ctx, Source{Craft: "wren"}); !errors.Is(err, ErrFull) {
		t.Errorf("one draft too many: %v", err)
	}
	if err := b.Discard(ctx, "2"); err != nil || must(b.Open(ctx, Source{Craft: "wren"})).ID != "17" || !errors.Is(b.Discard(ctx, "2"), ErrNotFound) {
		t.Errorf("after discarding one: %v", err)
	}

	b.turn <- struct{}{}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := b.Drafts(ended); !errors.Is(err, context.Canceled) {
		t.Errorf("waiting for a busy editor: %v", err)
	}
}

// large is a rocket of 1,003 parts, with 50 boosters.
func large(tb testing.TB) *bench {
	b := stack(tb).do(`{"op": "add", "part": "gantry-decoupler-radial", "parent": "tank-4", "symmetry": 50}`,
		`{"op": "add", "part": "gantry-booster", "parent": "decoupler-radial_1"}`,
		`{"op": "add", "part": "gantry-fin", "parent": "booster_1", "symmetry": 18}`)
	if len(b.now().Parts) != 1003 {
		tb.Fatalf("%d parts", len(b.now().Parts))
	}
	return b
}

func TestFamilyReachesPastTheListedTwins(t *testing.T) {
	if b := large(t).do(`{"op": "remove", "id": "fin_500"}`); len(b.now().Parts) != 103 {
		t.Errorf("%d parts are left", len(b.now().Parts))
	}
}

func BenchmarkEdit1000(b *testing.B) {
	d := large(b)
	for b.Loop() {
		d.do(`{"op": "move", "id": "booster_1", "offset": [0.001, 0, 0]}`)
	}
}
