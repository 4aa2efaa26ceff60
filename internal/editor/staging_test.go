package editor

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	addChute = `{"op": "add", "part": "gantry-parachute", "parent": "pod"}`
	addClamp = `{"op": "add", "part": "launchClamp1", "parent": "tank-4"}`
)

func setStage(id string, stage int) string {
	return fmt.Sprintf(`{"op": "set", "id": %q, "values": {"stage": %d}}`, id, stage)
}

func (b *bench) order() string {
	var stages []string
	for _, s := range b.Stages {
		stages = append(stages, fmt.Sprint(s.Stage, s.Parts))
	}
	return strings.Join(stages, " ")
}

func TestNewPartsFindTheirStage(t *testing.T) {
	const decoupler = `{"op": "add", "part": "gantry-decoupler-radial", "parent": "tank-4"}`
	for _, tc := range []struct {
		edits []string
		want  string
	}{
		{[]string{addChute}, "1 [engine-main] 0 [parachute]"},
		{[]string{addChute, `{"op": "undo"}`}, "0 [engine-main]"},
		{[]string{addChute, addChute}, "1 [engine-main] 0 [parachute parachute_1]"},
		{[]string{setStage("engine-main", 5), addChute}, "5 [engine-main] 4 [parachute]"},
		{[]string{decoupler, addChute}, "2 [decoupler-radial] 1 [engine-main] 0 [parachute]"},
		{[]string{decoupler, setStage("decoupler-radial", 7), addChute}, "7 [decoupler-radial] 1 [engine-main] 0 [parachute]"},
		{[]string{addChute, decoupler, addClamp}, "2 [decoupler-radial] 1 [engine-main launchClamp1] 0 [parachute]"},
	} {
		if b := stack(t).do(tc.edits...); b.order() != tc.want || len(b.Notes) > 0 {
			t.Errorf("%s\ngives %s, %q; want %s", tc.edits, b.order(), b.Notes, tc.want)
		}
	}
	if b := boosted(t).do(addClamp); b.part("launchClamp1").Stage != b.part("booster_1").Stage {
		t.Errorf("with boosters: %s", b.order())
	}
}

func TestNotesTellOfABadOrder(t *testing.T) {
	b := stack(t).do(addChute, addClamp, setStage("parachute", 2), setStage("launchClamp1", 3))
	want := []string{"A parachute fires before an engine: parachute.", "A clamp lets go before any engine is lit: launchClamp1."}
	if !slices.Equal(b.Notes, want) {
		t.Errorf("notes %q", b.Notes)
	}
	for _, name := range must(b.Crafts(ctx)) {
		if notes := orderNotes(must(b.catalog.NamedCraft(name))); notes != nil {
			t.Errorf("%s: %q", name, notes)
		}
	}
}
