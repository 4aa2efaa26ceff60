package gamedata

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// must is for steps that are not under test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// save writes a file, in which ; stands for a line break.
func save(tb testing.TB, dir, name, text string) string {
	tb.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, ";", "\n")), 0o644); err != nil {
		tb.Fatal(err)
	}
	return path
}

func sample(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

// kit is the catalogue with the sample parts, and then a folder for each text.
func kit(tb testing.TB, texts ...string) *Catalog {
	tb.Helper()
	dirs := []string{"testdata"}
	for _, text := range texts {
		dirs = append(dirs, filepath.Dir(save(tb, tb.TempDir(), "mod.cfg", text)))
	}
	return must(Load(dirs...))
}

func craft(tb testing.TB, c *Catalog, text string) (*part.Blueprint, error) {
	tb.Helper()
	return c.Craft(save(tb, tb.TempDir(), "x.craft", text))
}

func placed(tb testing.TB, b *part.Blueprint, id string) *part.Placement {
	tb.Helper()
	for i := range b.Parts {
		if b.Parts[i].ID == id {
			return &b.Parts[i]
		}
	}
	tb.Fatalf("no part %q", id)
	return nil
}

func built(b *part.Blueprint) *part.Assembly { return must(part.Build(b, part.Editor)) }

func burns(b *part.Blueprint) []part.StageBurn { return must(built(b).DeltaV(body.Vacuum())) }

func read(w *sim.World, vessel, name string) signal.Value {
	return must(w.Resolve(name)).Read(w.Find(vessel))
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s = %.9g; want %.9g ± %g", what, got, want, tolerance)
	}
}

func nearVec(tb testing.TB, what string, got, want geom.Vec) {
	tb.Helper()
	if !(got.Sub(want).Len() < 1e-6) {
		tb.Errorf("%s = %.6f; want %v", what, got, want)
	}
}

// mentions checks that an error, or a list of warnings, has every piece of text.
func mentions(tb testing.TB, got any, pieces ...string) {
	tb.Helper()
	text := fmt.Sprint(got)
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			tb.Errorf("want %q in: %.600s", piece, text)
		}
	}
}
