package save_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// flown is a built-in scenario after some seconds.
func flown(name string, seconds float64) *sim.World {
	return fly(must(must(gamedata.Load()).Open(name)), seconds)
}

func fly(w *sim.World, seconds float64) *sim.World {
	for range w.TickAt(seconds) {
		w.Advance(1)
	}
	return w
}

func take(w *sim.World) *save.Save {
	return must(save.Take(w, save.Scenario{Name: "test", Until: "time > 5"}))
}

var sameTree = cmp.Options{cmpopts.IgnoreTypes(cfg.Pos{}), cmpopts.IgnoreFields(cfg.Value{}, "Line"), cmpopts.EquateEmpty()}

func TestLayout(t *testing.T) {
	s := &save.Save{Scenario: save.Scenario{Name: "a // {b}\n", Until: `x == "y"`}, World: &cfg.Node{Name: "WORLD"}}
	// The digest is XXH64 of two zero bytes: no values and no nodes.
	const want = `GANTRY_SAVE
{
	version = 1
	name = "a \x2f\x2f \x7bb\x7d\n"
	until = x == "y"
}
WORLD
{
}
END
{
	digest = 9aaba41ffa2da101
}
`
	if got := string(s.Encode()); got != want {
		t.Error(cmp.Diff(want, got))
	}
}

func TestAnyTextSurvives(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"/", "//", "{", "}", "\n", "\r", "\x00", "\xff", " ", "\t", "\u00a0", "\u0085", "\uFEFF", `"`, `\`, `\x7b`, "=", "END"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "text"), "")
		s := &save.Save{Scenario: save.Scenario{Name: text, Description: text, Until: text}, World: &cfg.Node{Name: "WORLD"}}
		s.World.AddNode("INNER").Add("text", text)
		got, err := save.Decode("f", s.Encode())
		if err != nil || got.Edited || got.Scenario != s.Scenario || !cmp.Equal(got.World, s.World, sameTree) {
			t.Fatalf("%+v, %v", got, err)
		}
	})
}

// The name spreads to the debris and the flight log as the rocket stages.
func TestAwkwardNameGoesOnBitForBit(t *testing.T) {
	const name = " } END { // \"x\"\r\n\xff"
	kept := flown("orbit", 1)
	kept.Find(sim.Active).Name = name
	loaded := must(must(save.Decode("f", take(kept).Encode())).Restore())
	for range 4 {
		fly(kept, 60)
		loaded = must(must(save.Decode("f", take(fly(loaded, 60)).Encode())).Restore())
	}
	if got := loaded.Find(sim.Active).Name; got != name || loaded.Pieces == 0 {
		t.Errorf("%q has dropped %d pieces", got, loaded.Pieces)
	}
	if diff := cmp.Diff(take(kept).World, take(loaded).World, sameTree); diff != "" {
		t.Error(diff)
	}
}

func TestAsEditorsSaveIt(t *testing.T) {
	w := flown("probe", 1)
	w.Find(sim.Active).Name = "Zaunkönig {1}"
	want := take(w)
	text := string(want.Encode())
	for name, variant := range map[string]string{
		"CRLF and BOM": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":       must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"Windows-1252": strings.ReplaceAll(text, "ö", "\xf6"),
		"spaces":       strings.NewReplacer("\t", "  ", "\n", " \n\n").Replace(text),
		"comments":     "# mine\n" + strings.ReplaceAll(text, "\n", " // note\n") + "// the end",
		"no last line": strings.TrimSpace(text),
	} {
		got, err := save.Decode(name, []byte(variant))
		if err != nil || got.Edited || !bytes.Equal(got.Encode(), want.Encode()) {
			t.Errorf("%s does not read the same: %v", name, err)
		}
	}
}

func TestEditedByHand(t *testing.T) {
	text := strings.Replace(string(take(flown("probe", 1)).Encode()), "\ttick = 50\n", "\tTick=100\n", 1)
	s := must(save.Decode("f", []byte(text)))
	if w := must(s.Restore()); !s.Edited || w.Time() != 2 {
		t.Errorf("edited %v, at %g s", s.Edited, w.Time())
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	text := bytes.TrimSpace(take(flown("probe", 1)).Encode())
	for size := 0; size < len(text); size++ {
		if _, err := save.Decode("cut.cfg", text[:size]); err == nil || !strings.HasPrefix(err.Error(), "cut.cfg") {
			t.Fatalf("%d of %d bytes: %v", size, len(text), err)
		}
		if size > 200 && size < len(text)-200 {
			size += 100
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	good := string(take(flown("probe", 1)).Encode())
	for _, tc := range []struct{ old, now, want string }{
		{"version = 1", "version = 2\n}\n}", "f:3: this save has version 2, and this Gantry reads up to 1"},
		{"version = 1", "version = one", "f:3: version: expected a whole number"},
		{"version = 1", "", "needs a value for version"},
		{"GANTRY_SAVE", "GANTRY", "should have just the nodes"},
		{"\ttick = 50", "\ttick 50", `this save is damaged: "tick 50" is ignored`},
		{"\ttick = 50", "\ttick = -5", "tick: expected at least 0"},
		{"\ttick = 50", "}", "closes nothing"},
		{"\ttick = 50", "A {", `has lost a "}"`},
		{"\ttick = 50", "\x00\x00\x00", "f: this is not text"},
		{"\nEND", "\n" + good + "END", "should have just the nodes"},
		{good, "SCENARIO {}", "f: this is not a Gantry save"},
	} {
		s, err := save.Decode("f", []byte(strings.Replace(good, tc.old, tc.now, 1)))
		if err == nil {
			_, err = s.Restore()
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) || !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("%.20q: got %v; want %q", tc.now, err, tc.want)
		}
	}
}

// What loads must come back the same when it is saved again.
func FuzzDecode(f *testing.F) {
	f.Add([]byte("GANTRY_SAVE { version = 1\nname = \"\\x7b\" } WORLD { a = \"b\n B { c = \" \" } } END { }"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := save.Decode("f", data)
		if err != nil {
			return
		}
		again, err := save.Decode("f", s.Encode())
		if err != nil || again.Edited || again.Scenario != s.Scenario || !cmp.Equal(again.World, s.World, sameTree) {
			t.Errorf("%v, from:\n%s", err, s.Encode())
		}
	})
}

func BenchmarkTake(b *testing.B) {
	w := flown("orbit", 10)
	for b.Loop() {
		take(w)
	}
}

func BenchmarkLoad(b *testing.B) {
	text := take(flown("orbit", 10)).Encode()
	for b.Loop() {
		must(must(save.Decode("f", text)).Restore())
	}
}
