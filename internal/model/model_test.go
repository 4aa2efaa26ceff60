package model

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/gltf"
)

const example = "../../examples/models"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// open returns a library and its faults so far. Use it in a synctest bubble.
func open(t *testing.T, dir string) (*Library, *[]string) {
	faults := new([]string)
	l := Open(dir, func(cause, detail string) { *faults = append(*faults, cause+": "+detail) })
	t.Cleanup(l.Close)
	return l, faults
}

func loaded(l *Library, m *ig.Model) *Look {
	l.Look(m)
	synctest.Wait()
	return l.Look(m)
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		must(0, os.MkdirAll(filepath.Dir(name), 0o755))
		must(0, os.WriteFile(name, []byte(text), 0o644))
	}
	return dir
}

func land(category uint8) *ig.Model {
	return &ig.Model{Type: ig.Type{Kind: 1, Domain: 1, Category: category}}
}

func TestTheMostSpecificLineWins(t *testing.T) {
	rules, problems := readModelMap("m", []byte("1:2:225:1 = tank\r\n1.2.*.1 JET ; note\r1:2:225 ship\n1:2:*:21 person\n1:2:*:20-25 helicopter\n"+
		"* marker\n1 debris\n1 truck\nCIGI 7-9 \"a b\\c.GLB\" Scale = 2\n"))
	builtIn, more := readModelMap("built-in", builtInModels)
	if _, rest := readClientMap("built-in", builtInEffects); problems != nil || more != nil || rest != nil {
		t.Fatal(problems, more, rest)
	}
	air := func(country uint16, category uint8) ig.Type {
		return ig.Type{Kind: 1, Domain: 2, Country: country, Category: category}
	}
	for _, tc := range []struct {
		rules []rule
		of    ig.Type
		want  string
	}{
		{rules, air(225, 1), "tank"}, {rules, air(222, 1), "jet"}, {rules, air(225, 21), "ship"}, {rules, air(0, 21), "person"},
		{rules, air(0, 25), "helicopter"}, {rules, air(0, 26), "truck"}, {rules, ig.Type{Kind: 9}, "marker"},
		{rules, ig.Type{Kind: cigiKind, Country: 8}, "a b/c.GLB"},
		{builtIn, ig.AircraftType, "jet"}, {builtIn, ig.SpacecraftType, "spacecraft"}, {builtIn, ig.DebrisType, "debris"},
		{builtIn, ig.LocomotiveType, "locomotive"}, {builtIn, ig.WagonType, "wagon"}, {builtIn, air(225, 20), "helicopter"},
	} {
		if got := match(tc.rules, tc.of).name; got != tc.want {
			t.Errorf("%v is a %s; want a %s", tc.of, got, tc.want)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"1:2":                         "expected a type and a model",
		"1:256 jet":                   `"256" in the type is not a number up to 255`,
		"1:2:3:4:5:6:7:8 jet":         "over seven fields",
		"1:9-2 jet":                   `"9-2" in the type`,
		"1 helicoter":                 `did you mean "helicopter"`,
		"1 my model.glb":              "needs quotes",
		"1 ../a.glb":                  "outside the map's folder",
		`1 C:\a.glb`:                  "outside the map's folder",
		`1 "a.glb`:                    "not closed",
		"1 jet scael=2":               `did you mean "scale"`,
		"1 jet scale=NaN":             "not a number from",
		"1 jet scale":                 "needs a value",
		strings.Repeat("1 ", maxLine): "over 1024 bytes",
	} {
		rules, problems := readModelMap("ModelMap.ini", []byte("2 missile\n"+line+"\n3 person"))
		if len(rules) != 2 || len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "ModelMap.ini:2: ") || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%.30s: %d rules and %v; want %q", line, len(rules), problems, want)
		}
	}
}

func TestEffectsKeepTheirIndices(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, faults := open(t, folder(t, map[string]string{"effects/clientmap.ini": "# mine\nfirre\n\nsmoke size=2 color=0xFF0000\n"}))
		var got []effect
		must(0, json.Unmarshal(l.Effects(), &got))
		if len(got) != 5 || got[0].Style != "none" || got[1] != (effect{"smoke", 2, 20, 0xFF0000}) || got[ig.Fire].Style != "fire" {
			t.Errorf("the effects are %+v", got)
		}
		if !l.HasEffect(4) || l.HasEffect(5) || len(*faults) != 2 || !strings.Contains((*faults)[0], `ClientMap.ini:2: "firre"`) || !strings.Contains((*faults)[1], "no effect 5") {
			t.Errorf("the faults are %q", *faults)
		}
	})
}

// The crane's boom is a bar 0.25 m square, from 1 m to 5 m ahead of the turret's axis and 2 m up.
func TestRaysMeetAFilesArticulatedNodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, faults := open(t, example)
		if l.Look(land(3)) != l.Look(land(6)) {
			t.Error("a model that is loading is not its stand-in")
		}
		v, crane, twice := geom.V, land(3).Type, ig.Type{Kind: 1, Domain: 1, Country: 225, Category: 3, Subcategory: 9}
		for _, tc := range []struct {
			of       ig.Type
			joints   []ig.Joint
			from, at geom.Vec
		}{
			{crane, nil, v(9, 0, -2), v(5, 0, -2)},
			{twice, nil, v(19, 0, -4), v(10, 0, -4)},
			{crane, []ig.Joint{{Class: ig.Turret, Azimuth: math.Pi / 2}}, v(0, 9, -2), v(0, 5, -2)},
			{crane, []ig.Joint{{Class: ig.Turret, Offset: v(1, 0, -2)}}, v(9, 0, -4), v(6, 0, -4)},
			{crane, []ig.Joint{{Class: ig.Gun, Elevation: math.Pi / 6}, {Class: ig.Turret, Azimuth: -math.Pi / 2}}, v(0, -1-4*math.Sqrt(3), -6), v(0, -1-2*math.Sqrt(3), -4)},
		} {
			m, way := &ig.Model{Type: tc.of, Joints: tc.joints}, tc.at.Sub(tc.from)
			share, normal, _ := loaded(l, m).Cast(m, tc.from, tc.from.Along(way, 2))
			if math.Abs(share-0.5) > 1e-6 || normal.Add(way.Unit()).Len() > 1e-6 {
				t.Errorf("with %+v the boom ends at %v, facing %v; want %v", tc.joints, tc.from.Along(way, 2*share), normal, tc.at)
			}
		}
		if *faults != nil {
			t.Errorf("the example has faults: %q", *faults)
		}
	})
}

func TestBrokenModelsAreNamedOnceAndStoodInFor(t *testing.T) {
	crane := string(must(os.ReadFile(example + "/crane.gltf")))
	dir := folder(t, map[string]string{
		"modelmap.ini": "1:1:*:11 missing.glb\n1:1:*:12 text.glb\n1:1:*:13 sub/linked.gltf\n1:1:*:14 image.gltf\n1:1:*:15 huge.gltf\n1:1:*:16 SUB\\Fine.gltf\n",
		"text.glb":     "version https", "outside.png": "", "sub/fine.gltf": crane,
		"sub/linked.gltf": strings.Replace(crane, `"uri": "data:image`, `"uri": "link.png", "was": "`, 1),
		"image.gltf":      strings.Replace(crane, "base64,iVBOR", "base64,AAAAA", 1),
		"huge.gltf":       strings.Replace(crane, "[2, 1, 6]", "[2, 1, 1e308]", 1),
	})
	if err := os.Symlink("../outside.png", filepath.Join(dir, "sub", "link.png")); err != nil {
		t.Skipf("SKIPPED: no symbolic links here: %v", err)
	}
	synctest.Test(t, func(t *testing.T) {
		l, faults := open(t, dir)
		for range 2 {
			for category := uint8(11); category <= 16; category++ {
				if standIn := loaded(l, land(category)) == l.Look(land(6)); standIn == (category == 16) {
					t.Errorf("category %d: a stand-in is %v", category, standIn)
				}
			}
			l.Look(&ig.Model{Type: ig.Type{Kind: cigiKind, Country: 999}})
		}
		want := []string{"map: ModelMap.ini:1: missing.glb", "model: missing.glb", "text.glb: it is neither", "escapes", "not a PNG", "over 100 km", "type: ModelMap.ini has no model for cigi 999"}
		if !slices.EqualFunc(*faults, want, strings.Contains) {
			t.Errorf("the faults are %q", *faults)
		}
	})
}

func tanks(n int) *ig.Model {
	f := &ig.Figure{}
	for i := range n {
		f.Pieces = append(f.Pieces, ig.Piece{Kind: "tank", Pos: geom.V(float64(2*i), 0, 0), Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Size: geom.V(2, 1, 1), Top: 0.5, Bottom: 0.5})
	}
	return &ig.Model{Type: ig.SpacecraftType, Figure: f}
}

func TestFiguresAreSharedLoadedAndForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, _ := open(t, "")
		standIn, kept, large := l.Look(&ig.Model{Type: ig.SpacecraftType}), tanks(3), tanks(piecesAtOnce+1)
		look := l.Look(kept)
		if look == standIn || look != l.Look(tanks(3)) || look == l.Look(tanks(4)) {
			t.Error("a small figure should be drawn at once, and shared only with its twin")
		}
		if l.Look(large) != standIn || loaded(l, large).Size() < 2*piecesAtOnce {
			t.Error("a large figure should be left to the loader")
		}
		for range 30 {
			if time.Sleep(time.Second); l.Look(kept) != look {
				t.Fatal("a figure in use was forgotten")
			}
		}
		if len(l.byPointer) != 1 || len(l.byContent) != 1 || l.memory != look.weight() {
			t.Errorf("%d figures, %d looks and %d bytes are left", len(l.byPointer), len(l.byContent), l.memory)
		}
	})
}

func TestNodeNames(t *testing.T) {
	got := map[string]uint32{}
	for _, name := range []string{"Turret", "left_aileron.001", "Landing Gear", "dis_4128", "dis_4107", "part_3", "disc", "particles", "gunner"} {
		if class, ok := classOf(name); ok {
			got[name] = class
		}
	}
	if diff := cmp.Diff(map[string]uint32{"Turret": 4096, "left_aileron.001": 1120, "Landing Gear": 3072, "dis_4128": 4128, "part_3": 96}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzMaps(f *testing.F) {
	f.Add(builtInModels)
	f.Add(must(os.ReadFile(example + "/Effects/ClientMap.ini")))
	f.Add([]byte("cigi 1-4 \"a b.glb\" yaw=90 x=1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rules, _ := readModelMap("", data)
		match(rules, ig.AircraftType)
		if effects, _ := readClientMap("", data); len(effects) > maxEntries || len(must(json.Marshal(effects))) == 0 {
			t.Fatal("the effects cannot be sent")
		}
	})
}

func FuzzConvert(f *testing.F) {
	f.Add(must(os.ReadFile(example + "/crane.gltf")))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := gltf.Read(data, nil)
		if err != nil {
			return
		}
		if m, err := convert(file, marker.frame()); err == nil {
			if m.Cast(land(3), geom.V(9, 0, -2), geom.Vec{}); len(m.Bytes()) < 32*len(m.Vertices) || !(m.Radius < 1e9) {
				t.Fatalf("a mesh of radius %g cannot be sent", m.Radius)
			}
		}
	})
}

func BenchmarkFigure(b *testing.B) {
	l := Open("", func(string, string) {})
	defer l.Close()
	for m := tanks(30); b.Loop(); l.figures, l.memory = newFigures(), 0 {
		l.Look(m)
	}
}

func BenchmarkLookAndPose(b *testing.B) {
	l := Open("", func(string, string) {})
	defer l.Close()
	m, pose := land(1), make([]float32, 0, 8)
	for b.Loop() {
		l.Look(m).Pose(pose, m)
	}
}
