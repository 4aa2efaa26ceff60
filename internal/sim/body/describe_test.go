package body_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func describe(t testing.TB, b *body.Body) string {
	t.Helper()
	text, err := b.Describe()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestDescriptionGivesTheSameBody(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, b := range slices.Concat(system(t, "kerbol").Bodies, system(t, "earth").Bodies) {
		again, err := body.FromDescription(describe(t, b), nil)
		if err != nil {
			t.Fatal(err)
		}
		if again.Turn(1e5) != b.Turn(1e5) || *again.Look != *b.Look || again.AirDepth() != b.AirDepth() || !slices.Equal(again.Sites, b.Sites) {
			t.Errorf("%s has changed", b.Name)
		}
		near(t, b.Name+"'s air", again.Air.Sample(0).Density, b.Air.Sample(0).Density, 0)
		for range 50 {
			up := geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Unit()
			if again.Place(up, again.Terrain.Height(up)) != b.Place(up, b.Terrain.Height(up)) {
				t.Fatalf("%s's ground has moved at %v", b.Name, up)
			}
		}
	}
}

func island(t testing.TB) *body.System {
	c, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	w, err := c.Open("../../../examples/terrain/island.cfg")
	if err != nil {
		t.Fatal(err)
	}
	return w.System
}

func TestDescriptionFindsItsHeightMap(t *testing.T) {
	host, peak := island(t).Home, body.Up(0.25*geom.Degree, -70.5*geom.Degree)
	text := describe(t, host)
	found, err := body.FromDescription(text, island(t).Bodies)
	if err != nil || found.Terrain.Height(peak) != host.Terrain.Height(peak) || host.Terrain.Height(peak) < 100 {
		t.Errorf("with the map at hand: %v", err)
	}
	bare, err := body.FromDescription(text, system(t, "kerbol").Bodies)
	if !errors.Is(err, body.ErrNoMap) || !strings.Contains(err.Error(), "island.png") || bare.Terrain.Height(peak) != 0 {
		t.Errorf("without it: %v", err)
	}
}

func TestBadDescriptions(t *testing.T) {
	good := describe(t, system(t, "kerbol").Home)
	for text, want := range map[string]string{
		"":                               "needs a BODY",
		good + strings.Repeat(" ", 8000): "the limit is 8000",
		strings.Replace(good, "radius=600000", "radius=NaN", 1): "radius",
		strings.Replace(good, "height=5000", "height=1e9", 1):   "height",
		strings.Replace(good, "land=0.27", "land=7", 1):         "land",
	} {
		if _, err := body.FromDescription(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v; want %q", err, want)
		}
	}
	crowded := *system(t, "kerbol").Home
	crowded.Sites = slices.Repeat(crowded.Sites, 50)
	if _, err := crowded.Describe(); err == nil || !strings.Contains(err.Error(), "fewer sites") {
		t.Errorf("100 sites: %v", err)
	}
}

func TestCornerWithoutAMap(t *testing.T) {
	latitude, longitude := system(t, "kerbol").Home.Corner()
	near(t, "latitude", latitude, -0.097208*geom.Degree-50.0/600, 1e-9)
	near(t, "longitude", longitude, -74.557675*geom.Degree-50.0/600, 1e-6)
}

func TestAmendingLookAndTerrain(t *testing.T) {
	kerbol := system(t, "kerbol")
	amend := func(text string) *body.Body {
		root, _, _ := cfg.Parse("", []byte("BODY { name = Kerbin\n"+text+"}"))
		s, err := kerbol.Amended(root.Nodes)
		if err != nil {
			t.Fatal(err)
		}
		return s.Home
	}
	if b := amend("terrain { Seed = 99 } look { snowLine = 5 }"); b.Relief.Seed != 99 || b.Relief.Plain != 15000 || b.Look.SnowLine != 5 || b.Look.Land != kerbol.Home.Look.Land {
		t.Errorf("keys were not laid over: %+v %+v", b.Relief, b.Look)
	}
	if b := amend("TERRAIN { kind = Craters }"); b.Relief.Plain != 0 || b.Relief.Sea != nil {
		t.Errorf("a kind did not start afresh: %+v", b.Relief)
	}
	if b := amend("TERRAIN { kind = flat }"); !b.Terrain.Flat() || b.Terrain.Top() != 72.4 {
		t.Errorf("not flat: %+v", b.Relief)
	}
}

func FuzzFromDescription(f *testing.F) {
	own := island(f)
	f.Add(describe(f, own.Home))
	f.Add("BODY{name=a\ngravParameter=1\nradius=9\nflattening=0.2\nSITE{name=b\naltitude=1e5}TERRAIN{kind=craters\nheight=2}}")
	f.Fuzz(func(t *testing.T, text string) {
		b, _ := body.FromDescription(text, own.Bodies)
		if b == nil {
			return
		}
		up := body.Up(b.Corner())
		coarse, _ := b.Terrain.Sample(up, 1000)
		_, _, hit := b.Cast(b.Place(up, b.Terrain.Top()+1), b.Place(up, -0.1))
		if height := b.Terrain.Height(up); !hit || !(max(height, coarse) <= b.Terrain.Top()+1e-6) {
			t.Errorf("height %g and %g under a top of %g; hit %t", height, coarse, b.Terrain.Top(), hit)
		}
	})
}
