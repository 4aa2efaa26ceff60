package terrain_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// Physics skips work on the strength of these bounds. Steps across seams would break them too.
func TestBoundsHold(t *testing.T) {
	list, c := areas()[:9], must(gamedata.Load())
	for _, system := range c.Names("SYSTEM") {
		for _, b := range must(c.System(system)).Bodies {
			list = append(list, area{b.Name, b, 0, 0, 360}, area{b.Name + " near 0, 0", b, 0, 0, 40})
		}
	}
	for _, a := range list {
		r, g, steepest := rand.New(rand.NewPCG(1, 1)), a.body.Terrain, 0.0
		var probe terrain.Probe
		for range 400 {
			up, reach := a.point(r), 0.01+30*r.Float64()*r.Float64()
			here, there := g.Height(up), g.Height(up.Along(toward(up, 7*r.Float64()), 0.99*reach/a.body.Radius).Unit())
			if within, top := g.Lowland(up); within > 0 && g.Height(up.Along(toward(up, 7*r.Float64()), within/a.body.Radius).Unit()) > top {
				t.Fatalf("%s at %v: there are hills within %g m", a.name, up, within)
			}
			steepest = max(steepest, math.Abs(there-here)/reach)
			if highest := probe.Highest(g, up, reach); here < 0 || here > g.Top() || there > highest+1e-9 || probe.Height(g, up) != here {
				t.Fatalf("%s at %v: %g m, and %g m nearby; the bounds are %g and %g", a.name, up, here, there, g.Top(), highest)
			}
		}
		if steepest > g.Steepest()/2 {
			t.Errorf("%s has a slope of %g, too near its bound of %g", a.name, steepest, g.Steepest())
		}
	}
}

func TestFacesMeet(t *testing.T) {
	g, r := builtIn("Mun").Terrain, rand.New(rand.NewPCG(2, 2))
	for n := range 600 {
		side := func(bit int) float64 { return float64(1 - n>>bit&1*2) }
		x, y, z := side(0), side(1), 2*r.Float64()-1
		a, b := geom.V(x*(1+1e-12), y, z), geom.V(x, y*(1+1e-12), z)
		for range n % 3 {
			a, b = geom.V(a.Y, a.Z, a.X), geom.V(b.Y, b.Z, b.X)
		}
		near(t, "height across an edge", g.Height(a.Unit()), g.Height(b.Unit()), 1e-5)
	}
}

// A save holds only the TERRAIN node, so these figures, taken when each kind was new, may never change.
func TestProceduralGroundIsFrozen(t *testing.T) {
	for text, want := range map[string]float64{
		"kind = continents; seed = 3; height = 5000; seaShare = 0.4; land = 0, 0, 20, 20, 9; range = 5, 5, 9, 9, 4; sea = -9, 0, -9, 9, 3": 144872.8726,
		"kind = craters; seed = -4; height = 4000; seaShare = 0.2":                                                                         893189.7275,
	} {
		a, r, sum := area{"", must(amended("Tylo", "TERRAIN {"+text+"}")), 0, 0, 60}, rand.New(rand.NewPCG(9, 9)), 0.0
		for range 500 {
			sum += a.body.Terrain.Height(a.point(r))
		}
		near(t, text, sum, want, 1e-3)
	}
}

func TestKerbinRoundItsSites(t *testing.T) {
	kerbin, old := builtIn("Kerbin"), must(amended("Kerbin", "TERRAIN { kind = flat }"))
	r, worst := rand.New(rand.NewPCG(3, 3)), 0.0
	for n := range 4000 {
		site, _ := kerbin.Sites[n%2].Axes()
		up := site.Along(toward(site, 7*r.Float64()), 15000*r.Float64()/kerbin.Radius).Unit()
		height, depth := kerbin.Terrain.Sample(up, 1)
		if worst = max(worst, math.Abs(height-old.Terrain.Height(up))); depth > 0 {
			t.Fatalf("sea at %v", up)
		}
	}
	near(t, "difference from the plains", worst, 0, 0.2) // on the bank between the runway and the pad
	for longitude := -72.0; longitude < 0; longitude += 0.5 {
		if height, depth := kerbin.Terrain.Sample(at(0, longitude), 1); height != 0 || depth <= 0 {
			t.Errorf("no sea at longitude %g", longitude)
		}
	}
	runway, _ := kerbin.Sites[1].Axes()
	eye := above(kerbin, runway, 2)
	if distance, _, hit := kerbin.Cast(eye, eye.Along(toward(runway, 265*geom.Degree).Along(runway, 0.01), 1e5)); !hit || distance < 20000 {
		t.Errorf("no distant mountains over the western horizon: hit %t at %.0f m", hit, distance)
	}
}

func TestSampleLeavesOutFineDetail(t *testing.T) {
	for _, a := range areas()[:9] {
		last := 0.0
		for _, spacing := range []float64{1, 100, 2000} {
			r, sum := rand.New(rand.NewPCG(4, 4)), 0.0
			for range 300 {
				up := a.point(r)
				height, _ := a.body.Terrain.Sample(up, spacing)
				sum += math.Abs(height-a.body.Terrain.Height(up)) / 300
			}
			if spacing == 1 && sum != 0 || spacing > 1 && sum <= last || sum > spacing/5 {
				t.Errorf("%s: at a spacing of %g m the mean difference is %g m", a.name, spacing, sum)
			}
			last = sum
		}
	}
}

func TestSeaShare(t *testing.T) {
	for _, share := range []float64{0, 0.3, 0.7, 1} {
		r, wet := rand.New(rand.NewPCG(5, 5)), 0
		for seed := range 8 {
			g := must(amended("Tylo", fmt.Sprintf("TERRAIN { kind = continents; seed = %d; seaShare = %g }", seed, share))).Terrain
			for range 250 {
				_, depth := g.Sample(geom.V(r.NormFloat64(), r.NormFloat64(), r.NormFloat64()).Unit(), 1000)
				wet += count(depth > 0)
			}
		}
		near(t, "share of sea", float64(wet)/2000, share, 0.07)
	}
}

func TestHeightMapKeepsItsPostsAndBlendsOut(t *testing.T) {
	second := func(column, row int) float64 { return alps(3*column+360, 3*row) }
	earth, mapped := builtIn("Earth"), builtIn("Earth", grid(46, 7.1, 0.1, 121, second), grid(46, 7, 0.1, 361, alps))
	for row := 0; row <= 120; row += 8 {
		for column := 1; column <= 120; column += 7 {
			latitude := 46.1 - float64(row)/1200
			near(t, "fine post", mapped.Terrain.Height(at(latitude, 7+float64(column)/3600)), alps(column, 3*row), 1e-5)
			near(t, "coarse post", mapped.Terrain.Height(at(latitude, 7.1+float64(column)/1200)), second(column, row), 1e-5)
		}
	}
	near(t, "between posts", mapped.Terrain.Height(at(46.1-0.5/3600, 7+0.5/3600)), (alps(0, 0)+alps(1, 0)+alps(0, 1)+alps(1, 1))/4, 1e-5)
	last := mapped.Terrain.Height(at(46.1, 7.05))
	for metres := 1.0; metres < 8000; metres++ {
		up := at(46.1+metres/111200, 7.05)
		height := mapped.Terrain.Height(up)
		near(t, "a metre's step", height, last, 3)
		if last = height; metres > 6000 {
			near(t, "past the blend", height, earth.Terrain.Height(up), 0)
		}
	}
	latitude, longitude := mapped.Corner()
	near(t, "corner", math.Hypot(latitude/geom.Degree-46, longitude/geom.Degree-7), 0, 1e-12)
}

func TestSiteIsLevelOnAHeightMap(t *testing.T) {
	b := must(amended("Earth", "SITE { name = strip; latitude = 46.05; longitude = 7.04; altitude = 1234.5; heading = 70; length = 1500 }", grid(46, 7, 0.1, 13, alps)))
	up, ahead := b.Sites[0].Axes()
	for metres := 0.0; metres <= 1500; metres += 50 {
		near(t, "strip", b.Terrain.Height(up.Along(ahead, metres/b.Radius).Along(ahead.Cross(up), 40/b.Radius).Unit()), 1234.5, 0)
	}
}

func TestAnyPostsSurvivePacking(t *testing.T) {
	mun := builtIn("Mun")
	rapid.Check(t, func(t *rapid.T) {
		columns, rows := rapid.IntRange(2, 6).Draw(t, "columns"), rapid.IntRange(2, 6).Draw(t, "rows")
		posts := rapid.SliceOfN(rapid.Uint16(), columns*rows, columns*rows).Draw(t, "posts")
		m := terrain.Map{North: float64(rows - 1), East: float64(columns - 1), Columns: columns, Rows: rows, Scale: 1}
		m.Pack(posts)
		g := must(terrain.New(&terrain.Spec{Kind: "flat", Blend: 100, Maps: []terrain.Map{m}}, terrain.Globe{Radius: mun.Radius, Locate: mun.Locate}, nil))
		for i, post := range posts {
			if got := g.Height(at(float64(rows-1-i/columns), float64(i%columns))); math.Abs(got-float64(post)) > 1e-5 {
				t.Fatalf("post %d is %g; want %d", i, got, post)
			}
		}
	})
}

// The data is Python's zlib and hashlib at work on c8 01 02 04 01 00 90 03: the varints of 100, 1, 2, -1, 0, 200.
const frozenMap = `MAP { south = 10; west = 20; north = 11; east = 22; columns = 3; rows = 2; offset = 5; scale = 2;
	digest = fa0895c42e3b394085ce520a69e48788; data = O8HIxMLIMIEZAA }`

func TestStoredMapFormat(t *testing.T) {
	g := must(amended("Mun", "TERRAIN {"+frozenMap+"}")).Terrain
	for i, post := range []float64{100, 101, 103, 99, 100, 302} {
		near(t, "post", g.Height(at(float64(11-i/3), float64(20+i%3))), 5+2*post, 1e-6)
	}
}

func TestBadTerrain(t *testing.T) {
	change := func(from, to string) string { return strings.Replace(frozenMap, from, to, 1) }
	for text, want := range map[string]string{
		"kind = hills":                                `not "hills"`,
		"kind = craters; height = 4000":               "a quarter of the body's radius",
		"land = 95, 0, 0, 0, 1":                       "is not `latitude",
		"sea = 0, 0, 0, 170, 1":                       "split it in two",
		strings.Repeat("range = 0, 0, 0, 0, 1;", 101): "100 land, sea and range lines",
		strings.Repeat(frozenMap, 37):                 "36 height maps",
		change("digest = ", "digest = 0"):             "does not match its digest",
		change("data = ", "data = *"):                 "is damaged: its data",
		change("rows = 2", "rows = 3"):                "fewer posts",
		change("columns = 3", "columns = 2"):          "more posts",
		change("rows = 2", "rows = 60000"):            "cut short",
		change("3; rows = 2", "60000; rows = 60000"):  "posts in all",
		change("north = 11", "north = 10"):            "north must be greater",
		change("north = 11", "north = 88"):            "within 85 degrees",
		change("east = 22", "east = 220"):             "at most 180 degrees",
		change("east = 22", "east = 20.0001"):         "check its bounds",
		change("offset = 5", "offset = 100000"):       "the limit is 100000 m",
	} {
		if _, err := amended("Gilly", "TERRAIN { blend = 100;"+text+"}"); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "test.cfg:") {
			t.Errorf("%.80s: %v; want %q", text, err, want)
		}
	}
}

func FuzzMap(f *testing.F) {
	mun, good := builtIn("Mun"), grid(0, 0, 1, 4, alps)
	f.Add(good.Data[0], good.Digest, uint8(2), uint8(2))
	f.Fuzz(func(t *testing.T, data, digest string, columns, rows uint8) {
		m := terrain.Map{North: 1, East: 1, Columns: 2 + int(columns), Rows: 2 + int(rows), Scale: 1, Digest: digest, Data: []string{data}}
		g, err := terrain.New(&terrain.Spec{Kind: "flat", Blend: 100, Maps: []terrain.Map{m}}, terrain.Globe{Radius: mun.Radius, Locate: mun.Locate}, nil)
		if err == nil && !(g.Height(at(0.5, 0.5)) <= g.Top()) {
			t.Error("the ground is over its top")
		}
	})
}
