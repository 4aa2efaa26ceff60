package editor

import (
	"slices"
	"testing"
)

func TestUnsimulatedDecouplersComeFirst(t *testing.T) {
	text := "PART {\nname = odd\nmass = 1\n"
	for _, name := range []string{"A", "B", "C", "D", "E", "F", "YAnchoredDecoupler", "ZDecoupler"} {
		text += "MODULE { name = " + name + " }\n"
	}
	b := open(t, Source{File: []byte(text + "}\nCRAFT { PART { part = odd } }")})
	for _, want := range []string{
		"Kept but not simulated: YAnchoredDecoupler, ZDecoupler, A, B, C, D and 2 more.",
		`If YAnchoredDecoupler is a decoupler, start Gantry with --set "module.alias=YAnchoredDecoupler ModuleAnchoredDecoupler".`,
		`If ZDecoupler is a decoupler, start Gantry with --set "module.alias=ZDecoupler ModuleDecouple".`,
	} {
		if !slices.Contains(b.Notes, want) {
			t.Errorf("%q lacks %q", b.Notes, want)
		}
	}
}

func TestNoNotesIsAnEmptyList(t *testing.T) {
	if notes := stack(t).Notes; notes == nil || len(notes) > 0 { // nil would be null in JSON
		t.Errorf("notes %#v", notes)
	}
}

func TestAJetHasFiguresAtSeaLevel(t *testing.T) {
	b := open(t, Source{Craft: "gull"})
	if s := b.Stages[0]; b.DeltaV != 0 || b.SeaLevelDeltaV <= 0 || b.SeaLevelDeltaV != s.SeaLevelDeltaV || s.SeaLevelBurnTime <= 0 {
		t.Errorf("%g m/s, and %g at sea level, from %+v", b.DeltaV, b.SeaLevelDeltaV, s)
	}
}

func TestRevisionGrowsWithEveryChange(t *testing.T) {
	b := stack(t)
	for _, edit := range []string{`{"op": "craft", "name": "A"}`, `{"op": "undo"}`, `{"op": "redo"}`} {
		was := b.Revision
		if listed := must(b.do(edit).Drafts(ctx))[0].Revision; b.Revision <= was || listed != b.Revision {
			t.Errorf("%s: from %d to %d, listed as %d", edit, was, b.Revision, listed)
		}
	}
	if was := b.Revision; b.try(`{"op": "redo"}`) == nil || b.Revision != was {
		t.Error("a refused edit counted")
	}
}
