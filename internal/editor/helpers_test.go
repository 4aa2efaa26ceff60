package editor

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

var ctx = context.Background()

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// bench is one draft in an editor of its own.
type bench struct {
	*Editor
	*Sheet
	tb testing.TB
}

func open(tb testing.TB, from Source) *bench { return openIn(tb, nil, from) }

func openIn(tb testing.TB, c *gamedata.Catalog, from Source) *bench {
	tb.Helper()
	e := New(c)
	sheet, err := e.Open(ctx, from)
	if err != nil {
		tb.Fatal(err)
	}
	return &bench{e, sheet, tb}
}

// view resolves the clash between the Sheet field and the Editor's method.
func (b *bench) view() *Sheet { return must(b.Editor.Sheet(ctx, b.ID)) }

func (b *bench) try(text string) error {
	var e Edit
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		b.tb.Fatal(err)
	}
	_, err := b.Apply(ctx, b.ID, &e)
	b.Sheet = b.view()
	return err
}

func (b *bench) do(edits ...string) *bench {
	b.tb.Helper()
	for _, text := range edits {
		if err := b.try(text); err != nil {
			b.tb.Fatalf("%s: %v", text, err)
		}
	}
	return b
}

func (b *bench) now() *part.Blueprint { return b.drafts[0].blueprint() }

func (b *bench) part(id string) *part.Placement {
	b.tb.Helper()
	p, err := newTree(b.now()).find(id)
	if err != nil {
		b.tb.Fatal(err)
	}
	return p
}

func (b *bench) text() string { return string(must(b.Save(ctx, b.ID)).Text) }

// reread saves the draft, and reads it as `gantry craft` does.
func (b *bench) reread(c *gamedata.Catalog) *part.Blueprint {
	b.tb.Helper()
	path := filepath.Join(b.tb.TempDir(), "saved.craft")
	if err := os.WriteFile(path, []byte(b.text()), 0o600); err != nil {
		b.tb.Fatal(err)
	}
	warnings := len(c.Warnings)
	craft, err := c.Craft(path)
	if err != nil || len(c.Warnings) > warnings {
		b.tb.Fatalf("%v %v", err, c.Warnings[warnings:])
	}
	return craft
}

func near(tb testing.TB, what string, got, want float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		tb.Errorf("%s is %v; want %v", what, got, want)
	}
}

func nearVec(tb testing.TB, what string, got, want geom.Vec) {
	tb.Helper()
	if !(got.Sub(want).Len() < 1e-9) {
		tb.Errorf("%s is %v; want %v", what, got, want)
	}
}

// samePlaces checks that two crafts have the same parts, joints and poses.
func samePlaces(tb testing.TB, got, want *part.Blueprint) {
	tb.Helper()
	if len(got.Parts) != len(want.Parts) || got.Hangar != want.Hangar {
		tb.Fatalf("%d parts, hangar %v; want %d, %v", len(got.Parts), got.Hangar, len(want.Parts), want.Hangar)
	}
	index := newTree(got)
	for _, w := range gamedata.Tidy(want).Parts {
		g := index.part(w.ID)
		if g == nil {
			tb.Fatalf("%s is missing", w.ID)
		}
		facts := func(p *part.Placement) [7]any {
			return [7]any{p.Def.Name, p.ParentID, p.Node, p.ParentNode, p.TargetID, p.Stage, p.Priority}
		}
		if facts(g) != facts(&w) || !slices.Equal(g.Symmetry, w.Symmetry) {
			tb.Errorf("%s is %v, %v; want %v, %v", w.ID, facts(g), g.Symmetry, facts(&w), w.Symmetry)
		}
		for _, v := range []geom.Vec{{}, geom.V(1, 0, 0), geom.V(0, 1, 0), geom.V(0, 0, 1)} {
			nearVec(tb, "a point of "+w.ID, g.Point(v), w.Point(v))
		}
	}
}

// sameCraft also compares the figures of `gantry craft`, the shapes, and all that the modules would save.
func sameCraft(tb testing.TB, got, want *part.Blueprint) {
	tb.Helper()
	samePlaces(tb, got, want)
	home := must(must(gamedata.Load()).System("")).Home
	g, w := must(report.NewCraft(got, home)), must(report.NewCraft(want, home))
	near(tb, "the mass", g.Mass, w.Mass)
	near(tb, "the dry mass", g.DryMass, w.DryMass)
	near(tb, "the cost", g.Cost, w.Cost)
	if g.Name != w.Name || len(g.Stages) != len(w.Stages) {
		tb.Fatalf("%+v; want %+v", g, w)
	}
	for i := range g.Stages {
		near(tb, "a stage's delta-v", g.Stages[i].DeltaV, w.Stages[i].DeltaV)
		near(tb, "a stage's thrust", g.Stages[i].Thrust, w.Stages[i].Thrust)
	}
	state := func(b *part.Blueprint) (map[string]string, map[string]part.Shape) {
		a := must(part.Build(b, part.Editor))
		var n cfg.Node
		if err := a.Save(&n); err != nil {
			tb.Fatal(err)
		}
		texts, shapes := map[string]string{}, map[string]part.Shape{}
		for i, p := range n.Children("PART") {
			texts[p.Get("id")] = string((&cfg.Node{Nodes: append(p.Children("RESOURCE"), p.Children("MODULE")...)}).Append(nil))
			shapes[p.Get("id")] = *a.Parts[i].Shape
		}
		return texts, shapes
	}
	gotTexts, gotShapes := state(got)
	wantTexts, wantShapes := state(want)
	for id, text := range wantTexts {
		if gotTexts[id] != text {
			tb.Errorf("%s saves\n%s\nwant\n%s", id, gotTexts[id], text)
		}
		nearVec(tb, "the size of "+id, gotShapes[id].Size, wantShapes[id].Size)
	}
}
