package editor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestBuiltInCraftsReadBack(t *testing.T) {
	c := must(gamedata.Load())
	for _, name := range c.Names("CRAFT") {
		t.Run(name, func(t *testing.T) {
			sameCraft(t, openIn(t, c, Source{Craft: name}).reread(must(gamedata.Load())), must(c.Craft(name)))
		})
	}
}

func TestPublishedCraftsReadBack(t *testing.T) {
	c, read := must(gamedata.Load(outside.Path(t, "ksp", "GameData"))), 0
	for _, path := range must(filepath.Glob(filepath.Join(outside.Path(t, "ksp", "crafts"), "*", "*.craft"))) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := must(os.ReadFile(path))
			want, err := c.Craft(path)
			if err != nil {
				if _, err := New(c).Open(ctx, Source{File: text}); err == nil || !strings.Contains(err.Error(), "missing parts") {
					t.Fatalf("upload: %v", err)
				}
				return
			}
			read++
			b := openIn(t, c, Source{File: text})
			sameCraft(t, b.reread(c), want)
			again := openIn(t, c, Source{File: []byte(b.text())})
			near(t, "delta-v after a second upload", again.DeltaV, b.DeltaV)
			// Parts that only a craft can place still take edits.
			last := b.now().Parts[len(want.Parts)-1].ID
			b.do(fmt.Sprintf(`{"op": "add", "part": "gantry-fin", "parent": %q, "symmetry": 2}`, last), fmt.Sprintf(`{"op": "move", "id": %q, "turn": [5, 0, 0]}`, last))
			sameCraft(t, b.reread(c), b.now())
		})
	}
	if read < 10 {
		t.Errorf("only %d crafts have all their parts", read)
	}
}

func TestSavedCraftFliesLikeItsOriginal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved.craft")
	if err := os.WriteFile(path, []byte(open(t, Source{Craft: "albatross"}).text()), 0o600); err != nil {
		t.Fatal(err)
	}
	fly := func(name string) float64 {
		w := must(must(gamedata.Load()).Open(name))
		if err := w.Apply(sim.Command{Name: "control.pilot", Value: signal.Str("ascent")}); err != nil {
			t.Fatal(err)
		}
		for range 3000 {
			w.Advance(1)
		}
		return must(w.View().Read(sim.Active, "flight.altitude")).Num
	}
	if got, want := fly(path), fly("albatross"); want < 5000 || got < want-0.001 || got > want+0.001 {
		t.Errorf("after a minute it is at %v m; the original is at %v m", got, want)
	}
}

func TestCopyOfAFlyingVessel(t *testing.T) {
	c := must(gamedata.Load())
	flown := must(c.Open("orbit"))
	for range 1000 {
		flown.Advance(1)
	}
	if err := flown.Apply(sim.Command{Name: "part.upperEngine.ModuleEngines.thrustPercentage", Value: signal.Num(40)}); err != nil {
		t.Fatal(err)
	}
	for name, w := range map[string]*sim.World{"flown": flown, "restored": must(sim.Restore(must(flown.Snapshot()), module.Types()))} {
		t.Run(name, func(t *testing.T) {
			before := must(w.Snapshot()).Append(nil)
			b := openIn(t, c, Source{Vessel: must(w.View().Copy(sim.Active))})
			near(t, "the mass", b.Mass, must(w.View().Read(sim.Active, "vessel.mass")).Num)
			if text := b.text(); !strings.Contains(text, "thrustPercentage = 40") || strings.Contains(text, "EngineIgnited") || strings.Contains(text, "clamp") {
				t.Errorf("the copy is\n%s", text)
			}
			b.do(`{"op": "add", "part": "gantry-tank-1", "parent": "aftTank", "symmetry": 2}`, `{"op": "set", "id": "foreTank", "values": {"Oxidizer.amount": 1}}`,
				`{"op": "set", "id": "upperEngine", "values": {"ModuleEngines.thrustPercentage": 10}}`, `{"op": "move", "id": "fin_1", "offset": [1, 0, 0]}`)
			sameCraft(t, b.reread(must(gamedata.Load())), b.now())
			if !slices.Equal(before, must(w.Snapshot()).Append(nil)) {
				t.Error("editing changed the world")
			}
		})
	}
}

const bringing = `RESOURCE_DEFINITION { name = Water; density = 0.001 } RESOURCE_DEFINITION { name = Oxidizer; density = 1 }
	PART { name = bucket; mass = 0.002; RESOURCE { name = Water; amount = 10; maxAmount = 10 } MODULE { name = ModuleSlosh } }
	PART { name = unused; mass = 1 }
	CRAFT { name = heron; PART { part = bucket; MODULE { name = ModuleSlosh; waves = 3 } } }`

func TestUploadKeepsItsOwnPartsToItself(t *testing.T) {
	c := must(gamedata.Load())
	b := openIn(t, c, Source{File: []byte(strings.ReplaceAll(bringing, ";", "\n"))})
	near(t, "the mass", b.Mass, 12)
	if _, err := c.Part("bucket"); err == nil || c.Library.Resources["Water"] != nil || c.Library.Resources["Oxidizer"].Density != 5 || len(must(c.Craft("heron")).Parts) == 1 {
		t.Error("the upload changed the catalogue")
	}
	sameCraft(t, b.reread(must(gamedata.Load())), b.now())
	if text := b.text(); !strings.Contains(text, "waves = 3") || strings.Contains(text, "unused") {
		t.Errorf("saved as\n%s", text)
	}
}

func TestCopyCarriesPartsThatCameWithItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bucket.craft")
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(bringing, ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	served := must(gamedata.Load())
	w := must(served.Open(path))
	for _, c := range []*gamedata.Catalog{served, must(gamedata.Load())} { // the second has only a save of it
		craft := openIn(t, c, Source{Vessel: must(w.View().Copy(sim.Active))}).reread(must(gamedata.Load()))
		near(t, "the mass", must(part.Build(craft, part.Editor)).Mass.Total, 12)
	}
}

func TestNamesAreNeverPaths(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.craft")
	if err := os.WriteFile(path, []byte(stack(t).text()), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := New(must(gamedata.Load())).Open(ctx, Source{Craft: path}); err == nil || !strings.Contains(err.Error(), "no craft") {
		t.Errorf("opening a path: %v", err)
	}
}

func TestUploadsAsPeopleSaveThem(t *testing.T) {
	b := boosted(t)
	windows, wide := strings.ReplaceAll(b.text(), "\n", "\r\n"), []byte{0xff, 0xfe}
	for _, c := range []byte(windows) {
		wide = append(wide, c, 0)
	}
	for _, text := range [][]byte{[]byte("\xef\xbb\xbf" + windows), wide} {
		sameCraft(t, open(t, Source{File: text}).now(), b.now())
	}
	cut := open(t, Source{File: []byte(strings.TrimSuffix(strings.TrimSpace(b.text()), "}"))})
	if !slices.ContainsFunc(cut.Notes, func(note string) bool { return strings.HasPrefix(note, "upload:") }) {
		t.Errorf("a file that is cut short gets the notes %q", cut.Notes)
	}
	for _, text := range []string{"", "\x00\x01\x02\x00\x00", "GAME {\n}", "CRAFT {\n}"} {
		if _, err := b.Open(ctx, Source{File: []byte(text)}); err == nil || !strings.HasPrefix(err.Error(), "upload") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnyEditsReadBack(t *testing.T) {
	c := must(gamedata.Load())
	names := c.PartNames()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, b := rand.New(rand.NewPCG(seed, 1)), openIn(t, c, Source{Craft: "albatross"})
			id := func() string { return b.now().Parts[random.IntN(len(b.now().Parts))].ID }
			three := func(size float64) []float64 {
				return []float64{size * random.NormFloat64(), size * random.NormFloat64(), size * random.NormFloat64()}
			}
			for done := 0; done < 15; {
				e := Edit{
					Op: []string{"add", "add", "add", "attach", "move", "remove", "set", "undo"}[random.IntN(8)],
					ID: id(), Part: names[random.IntN(len(names))], Offset: three(0.3), Turn: three(30), Values: map[string]any{"stage": float64(random.IntN(5))},
					Joint: Joint{Parent: id(), At: []string{"", "", "top", "bottom"}[random.IntN(4)], Angle: 360 * random.Float64(), Symmetry: random.IntN(4), Mirror: random.IntN(4) == 0},
				}
				if _, err := b.Apply(ctx, b.ID, &e); err == nil {
					done++
				}
			}
			sameCraft(t, b.reread(c), b.now())
		})
	}
}

// readsBack checks that a draft can be saved, and uploaded again.
func readsBack(t *testing.T, b *bench) {
	again, err := b.Open(ctx, Source{File: []byte(b.text())})
	if err != nil {
		t.Fatalf("%v\n%s", err, b.text())
	}
	near(t, "the mass", again.Mass, b.view().Mass)
}

func FuzzEdit(f *testing.F) {
	c := must(gamedata.Load())
	for _, seed := range []string{
		`{"op": "add", "part": "gantry-fin", "parent": "fin_1", "near": [1, 2, 3], "symmetry": 3}`,
		`{"op": "attach", "id": "fin_1", "parent": "pod", "at": "surface", "mirror": true, "height": 1, "angle": 3, "twist": 9}`,
		`{"op": "attach", "id": "chute", "parent": "mainEngine", "at": "bottom", "by": "bottom"}`,
		`{"op": "move", "id": "mono", "offset": [1, 2, 3], "turn": [4, 5, 6]}`, `{"op": "remove", "id": "aftTank"}`,
		`{"op": "set", "id": "chute", "values": {"stage": 2, "target": "fin_2", "ModuleParachute.deployAltitude": 5}}`,
		`{"op": "craft", "name": "x", "type": "aircraft"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var e Edit
		if json.Unmarshal(data, &e) != nil {
			return
		}
		b := openIn(t, c, Source{Craft: "heron"})
		if _, err := b.Apply(ctx, b.ID, &e); err == nil {
			readsBack(t, b)
		}
	})
}

func FuzzUpload(f *testing.F) {
	c := must(gamedata.Load())
	f.Add([]byte(strings.ReplaceAll(bringing, ";", "\n")))
	f.Add([]byte(stack(f).do(`{"op": "add", "part": "gantry-fin", "parent": "pod", "mirror": true}`).text()))
	f.Add([]byte("ship = x\nPART {\npart = gantry-tank-1_2\npos = 0,1,0\nattN = top,gantry-pod_1_0|2|0\n}\nPART {\npart = gantry-pod_1\npos = 0,3,0\nlink = gantry-tank-1_2\nmodMass = 1\n}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		e := New(c)
		if sheet, err := e.Open(ctx, Source{File: data}); err == nil {
			readsBack(t, &bench{e, sheet, t})
		}
	})
}
