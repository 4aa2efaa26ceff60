package lint

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func FuzzCheck(f *testing.F) {
	for _, tc := range cases {
		if !strings.Contains(tc.text, "LOOP") { // slow to stop, and the patch package fuzzes it
			f.Add(strings.ReplaceAll(tc.text, "¶", "\n"))
		}
	}
	path := filepath.Join(f.TempDir(), "a.cfg")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Check([]string{write(t, path, text)}, Options{})
		if err != nil {
			return
		}
		last := len(lines(path))
		for _, p := range r.Problems {
			i := ruleIndex(p.Rule)
			if i < 0 || p.Severity == Error && Rules[i].Severity != Error || p.Line < 1 || p.Line > last || p.File != path || p.Message == "" {
				t.Errorf("%+v", p)
			}
		}
	})
}

// A rule that is off must not let a vaguer one speak in its place.
func TestDisablingARuleLeavesTheOthers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.cfg")
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.SampledFrom(cases).Draw(rt, "first").text + "¶" + rapid.SampledFrom(cases).Draw(rt, "second").text
		all := check(t, Options{}, write(t, path, strings.ReplaceAll(text, "MM_PATCH_LOOP", "X"))).Problems
		if len(all) == 0 {
			return
		}
		off := rapid.SampledFrom(all).Draw(rt, "problem").Rule
		want := slices.DeleteFunc(all, func(p Problem) bool { return p.Rule == off })
		if diff := cmp.Diff(want, check(t, Options{Disabled: []string{off}}, path).Problems, cmp.AllowUnexported(Problem{})); diff != "" {
			rt.Error(diff)
		}
	})
}
