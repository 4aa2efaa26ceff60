package body_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func system(t *testing.T, name string) *body.System {
	c, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	s, err := c.System(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.9g; want %.9g", what, got, want)
	}
}

// The rows are from the published tables, by geometric altitude.
func TestStandardAtmosphere(t *testing.T) {
	air := system(t, "earth").Home.Air
	for _, row := range [][4]float64{
		{0, 288.15, 101325, 1.2250}, {5000, 255.676, 54048, 0.73643}, {10000, 223.252, 26500, 0.41351}, {20000, 216.65, 5529.3, 0.088910},
		{30000, 226.509, 1197.0, 0.018410}, {50000, 270.65, 79.779, 1.0269e-3}, {70000, 219.585, 5.2209, 8.2829e-5},
	} {
		got := air.Sample(row[0])
		near(t, "temperature", got.Temperature, row[1], 1e-5)
		near(t, "pressure", got.Pressure, row[2], 1e-4)
		near(t, "density", got.Density, row[3], 1e-4)
	}
	if air.Sample(140000) != body.Vacuum() || air.Sample(math.NaN()) != body.Vacuum() || air.Sample(-1e9).Density > 2 {
		t.Error("the air outside its table is wrong")
	}
}

func TestEarthsShapeAndGravity(t *testing.T) {
	earth := system(t, "earth").Home
	pole, equator := earth.Place(geom.V(0, 0, 1), 0), earth.Place(geom.V(1, 0, 0), 0)
	near(t, "polar radius", pole.Z, 6356752.3142, 1e-11)
	near(t, "gravity at the pole", earth.Gravity(pole).Len(), 9.8321849, 2e-5)
	near(t, "gravity at the equator", earth.Gravity(equator).Len()-earth.Spin*earth.Spin*equator.X, 9.7803253, 2e-5)
	rapid.Check(t, func(t *rapid.T) {
		up := body.Up(rapid.Float64Range(-math.Pi/2, math.Pi/2).Draw(t, "latitude"), rapid.Float64Range(-4, 4).Draw(t, "longitude"))
		altitude := rapid.Float64Range(-1000, 1e6).Draw(t, "altitude")
		if gotAltitude, gotUp := earth.Locate(earth.Place(up, altitude)); math.Abs(gotAltitude-altitude) > 1e-6 || gotUp.Sub(up).Len() > 1e-8 {
			t.Fatalf("located at %g m, %v", gotAltitude, gotUp)
		}
	})
}

func TestRunwayIsLevel(t *testing.T) {
	kerbin := system(t, "kerbol").Home
	runway, err := kerbin.Site("Runway")
	if err != nil {
		t.Fatal(err)
	}
	up, ahead := runway.Axes()
	for metres := -100.0; metres < 2500; metres += 100 {
		near(t, "runway", kerbin.Terrain.Height(up.Along(ahead, metres/kerbin.Radius).Unit()), 69, 0)
	}
	near(t, "pad", kerbin.Terrain.Height(body.Up(-0.097208*geom.Degree, -74.557675*geom.Degree)), 72.4, 0)
	near(t, "far away", kerbin.Terrain.Height(geom.V(1, 0, 0)), 0, 0)
}

func TestKerbolMatchesTheGame(t *testing.T) {
	dir, s := outside.Path(t, "ksp", "bodies"), system(t, "kerbol")
	files, _ := os.ReadDir(dir)
	if len(files) != len(s.Bodies)+1 { // and a licence
		t.Errorf("%d bodies for %d files", len(s.Bodies), len(files))
	}
	for _, b := range s.Bodies {
		root, _, err := cfg.ReadFile(filepath.Join(dir, b.Name+".cfg"))
		if err != nil {
			t.Fatal(err)
		}
		dump := root.Nodes[0].Child("Body")
		number := func(node, key string) (x float64) {
			if err := cfg.UnmarshalText(dump.Child(node).Get(key), &x); err != nil {
				t.Fatalf("%s %s: %v", b.Name, key, err)
			}
			return x
		}
		near(t, b.Name+" μ", b.Mu, number("Properties", "gravParameter"), 1e-12)
		near(t, b.Name+" radius", b.Radius, number("Properties", "radius"), 0)
		near(t, b.Name+" day", b.Day, number("Properties", "rotationPeriod"), 1e-9)
		if o := b.Orbit; o != nil {
			near(t, b.Name+" a", o.SemiMajorAxis, number("Orbit", "semiMajorAxis"), 1e-12)
			near(t, b.Name+" e", o.Eccentricity, number("Orbit", "eccentricity"), 1e-6)
			near(t, b.Name+" i", o.Inclination/geom.Degree, number("Orbit", "inclination"), 1e-6)
			near(t, b.Name+" M", o.MeanAnomaly, number("Orbit", "meanAnomalyAtEpoch"), 1e-6)
			near(t, b.Name+" SOI", b.SOI, number("Properties", "sphereOfInfluence"), 1e-5)
		}
		air := dump.Child("Atmosphere")
		if (b.Air != nil) != strings.EqualFold(air.Get("enabled"), "true") {
			t.Errorf("%s has air: %v", b.Name, b.Air != nil)
		}
		if b.Air == nil || b.Parent == nil {
			continue
		}
		var pressure cfg.FloatCurve
		if err := pressure.Load(air.Child("pressureCurve")); err != nil {
			t.Fatal(err)
		}
		for h := 0.0; h < 0.95*b.Air.Depth; h += 700 {
			near(t, b.Name+" pressure", b.Air.Sample(h).Pressure, 1000*pressure.Evaluate(h), 0.01)
		}
	}
}
