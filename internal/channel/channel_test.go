package channel

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var kerbin = sync.OnceValue(func() *ig.World {
	catalog, err := gamedata.Load()
	if err != nil {
		panic(err)
	}
	system, _ := catalog.System("kerbol")
	b, _ := system.Body("Kerbin")
	return &ig.World{Body: b}
})

func open(t testing.TB, o Options) *Channel {
	o.World = kerbin()
	c := New(o)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// over is level, facing along the runway, some way along it and above it.
func over(ahead, above float64) ig.Motion {
	b := kerbin().Body
	runway := b.Sites[1]
	up, way := runway.Axes()
	rot := body.Horizon(up).Mul(geom.Euler(runway.Heading, 0, 0))
	return ig.Motion{Pos: b.Place(up, runway.Altitude+above).Along(way, ahead), Rot: rot}
}

// cube is a model 4 m along a side.
func cube(id ig.ID, m ig.Motion) ig.Model { return ig.Model{ID: id, Figure: cubeFigure, Motion: m} }

var cubeFigure = &ig.Figure{Pieces: []ig.Piece{{Kind: "structure", Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Size: geom.V(4, 4, 4), Box: true}}}

func scene(models ...ig.Model) *ig.Scene {
	return &ig.Scene{Rate: 1, Sky: ig.NaturalSky(geom.V(0, -1, 0)), Eye: over(0, 50), Own: 1, Models: models}
}

// fixed is a source whose models stand still.
type fixed []ig.Model

func (f fixed) Supply(s *ig.Scene, _ time.Time) { s.Models = append(s.Models, f...) }

func TestWhoeverStartsItFirstKeepsIt(t *testing.T) {
	c := open(t, Options{})
	if c.Show(scene(cube(1, over(0, 50)))); c.Mode() != ig.Dashboard || c.Summary().Frames != 0 {
		t.Error("the dashboard took a frame")
	}
	if !c.Start() || c.Couple() || c.Mode() != ig.Stealth {
		t.Errorf("a host took it from a person: %s", c.Mode())
	}
	c.AddSource(fixed{cube(ig.RemoteIDs|1, over(100, 50))})
	c.Show(scene(cube(1, over(0, 50))))
	for c.Summary().ModelCount == 0 { // until its own next frame
		time.Sleep(time.Millisecond)
	}
	if s := c.Summary(); s.Frames != 0 || s.ModelCount != 1 || !s.Models[0].Remote {
		t.Errorf("a stealth viewer shows %+v", s)
	}
	c.Restart()
	if c.Couple(); c.Start() || !c.Couple() {
		t.Errorf("a person took it from a host: %s", c.Mode())
	}
	if c.Show(scene(cube(1, over(0, 50)))); c.Summary().ModelCount != 2 {
		t.Errorf("coupled, it shows %+v", c.Summary())
	}
	if c.Restart(); c.Summary().ModelCount != 1 || c.Summary().Frames != 0 {
		t.Errorf("after a restart it shows %+v", c.Summary())
	}
}

func TestShowKeepsNothingOfTheCallersAndAllocatesNothing(t *testing.T) {
	c := open(t, Options{Window: true})
	s := scene(ig.Model{ID: 2, Motion: over(9, 9), Joints: []ig.Joint{{Azimuth: 1}}, Levels: []float32{0.5}})
	c.Show(s)
	s.Models[0].Joints[0].Azimuth, s.Models[0].Levels[0], s.Models[0].ID = 2, 2, 3
	if m := c.host.Models[0]; m.ID != 2 || m.Joints[0].Azimuth != 1 || m.Levels[0] != 0.5 {
		t.Errorf("it kept %+v", m)
	}
	if n := testing.AllocsPerRun(10, func() { c.Show(s) }); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestRaysHitTheNearerOfModelsAndGround(t *testing.T) {
	c := open(t, Options{ID: 2, Window: true})
	s := scene(cube(1, over(0, 50)), cube(2, over(300, 50)), cube(3, over(100, 50)))
	s.Views = []ig.View{{Channel: 1, Yaw: 1}, {Channel: 2, Pitch: -30 * geom.Degree}}
	c.Show(s)
	ahead := s.Eye.Rot.Rotate(geom.V(1, 0, 0))
	for _, tc := range []struct {
		name  string
		got   ig.Hit
		model ig.ID
		reach float64
	}{
		{"the near cube", c.Laser(ig.Pixel{Elevation: 30 * geom.Degree}), 3, 98},
		{"the ground", c.Laser(ig.Pixel{}), ig.None, 100.0125}, // 50 m / sin 30°, and the curve of the ground
		{"past the near cube", c.Cast(ig.Ray{From: over(50, 50).Pos, To: over(400, 50).Pos, Ignore: 3}), 2, 248},
		{"from far away", c.Cast(ig.Ray{From: over(300, 1e7).Pos, To: over(300, 0).Pos}), 2, 1e7 - 52},
	} {
		if !tc.got.Hit || tc.got.Model != tc.model || math.Abs(tc.got.Range-tc.reach) > 0.01 {
			t.Errorf("%s: got %+v; want model %d at %g m", tc.name, tc.got, tc.model, tc.reach)
		}
	}
	if hit := c.Laser(ig.Pixel{Elevation: 30 * geom.Degree}); hit.Normal.Dot(ahead) > -0.999 {
		t.Errorf("the cube's face has the normal %v", hit.Normal)
	}
	for _, miss := range []ig.Hit{
		c.Laser(ig.Pixel{Elevation: 1.5}),
		c.Laser(ig.Pixel{Azimuth: math.NaN()}),
		c.Cast(ig.Ray{From: over(50, 50).Pos, To: over(97, 50).Pos}),
	} {
		if miss.Hit {
			t.Errorf("got %+v; want a miss", miss)
		}
	}
}

func TestNonsenseFromAHostSpoilsNothing(t *testing.T) {
	c := open(t, Options{Window: true})
	nan := math.NaN()
	s := scene(cube(1, over(0, 50)), cube(2, ig.Motion{Pos: geom.V(nan, 0, 0), Rot: geom.Identity()}), cube(3, ig.Motion{}))
	s.Time, s.Rate, s.Sky.Sun, s.Sky.Visibility = nan, math.Inf(1), geom.Vec{}, nan
	s.Effects = []ig.Effect{{Index: 1 << 20}, {At: geom.V(nan, 0, 0)}, {Index: ig.Smoke, At: s.Eye.Pos}}
	s.Views = []ig.View{{Yaw: nan, Left: 2, Right: -2, Overlay: &ig.Overlay{Marks: []ig.Mark{
		{Shape: ig.Circle}, {Shape: ig.Circle, Points: [][2]float32{{float32(nan), 0}}}, {Shape: ig.Text, Points: [][2]float32{{}}, Text: "\xff"},
	}}}}
	c.Show(s)
	s.Eye.Pos.X = nan
	c.Show(s)
	got := c.Summary()
	if _, err := json.Marshal(got); err != nil {
		t.Fatal(err)
	}
	if got.Frames != 1 || got.ModelCount != 1 || got.EffectCount != 1 || len(got.Marks) != 1 || math.Round(got.View.Right) != 30 {
		t.Errorf("got %+v", got)
	}
	if errors := c.Status().Errors; errors["badPose"] != 1 || errors["effect"] != 1 {
		t.Errorf("errors %v", errors)
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranges := rapid.SliceOfN(rapid.IntRange(1, 50), 0, 60).Draw(t, "ranges")
		limit, keep := rapid.IntRange(1, 20).Draw(t, "limit"), rapid.IntRange(0, len(ranges)).Draw(t, "keep")
		var models []*ig.Model
		var want, got []float64
		for i, r := range ranges {
			models = append(models, &ig.Model{ID: ig.ID(i + 1), Motion: ig.Motion{Pos: geom.V(float64(r), 0, 0)}})
			if want = append(want, float64(r*r)); i+1 == keep {
				want[i] = 0
			}
		}
		slices.Sort(want)
		var near nearest
		seen := near.choose(slices.Values(models), geom.Vec{}, limit, ig.ID(keep))
		near.sort()
		for _, n := range near {
			got = append(got, n.square)
		}
		if seen != len(ranges) || !slices.Equal(got, want[:min(limit, len(want))]) {
			t.Fatalf("got %v of %d; want the start of %v", got, seen, want)
		}
	})
}

func TestStampsAreEvenThoughFramesArriveUnevenly(t *testing.T) {
	for _, warp := range []float64{1, 1000} {
		var k clock
		jitter := rand.New(rand.NewPCG(1, 2))
		var last float64
		for tick := range 2000 {
			due := 5 + 0.02*float64(tick)*1.0001 // the host's clock runs a little slow
			k.follow(due+0.015*jitter.Float64(), 0.02*float64(tick)*warp, warp)
			if tick > 1 && (math.Abs(k.stamp-last-0.02) > 0.0004 || math.Abs(k.stamp-due) > 0.02 || k.scene != 0) {
				t.Fatalf("warp %g, tick %d: stamped %.4f after %.4f, in scene %d; it was due at %.4f", warp, tick, k.stamp, last, k.scene, due)
			}
			if last = k.stamp; tick%100 == 50 { // the same tick again
				k.follow(due+0.018, 0.02*float64(tick)*warp, warp)
			}
		}
	}
}

func TestClockThroughPauseQuickloadAndSilence(t *testing.T) {
	var k clock
	for _, step := range []struct {
		name            string
		now, time, rate float64
		wantTime        float64
		wantScene       uint32
	}{
		{"start", 1, 100, 1, 0, 1},
		{"run", 1.5, 100.5, 1, 0.5, 1},
		{"pause", 2, 100.5, 0, 0.5, 1},
		{"go on", 2.5, 101, 1, 1, 1},
		{"load an earlier save", 2.6, 7, 1, 1, 2},
		{"load a later save", 2.7, 900, 1, 1, 3},
		{"a host with no clock", 2.95, 900, 1, 1.25, 3},
	} {
		if k.follow(step.now, step.time, step.rate); math.Abs(k.time-step.wantTime) > 1e-9 || k.scene != step.wantScene {
			t.Errorf("%s: time %g in scene %d; want %g in %d", step.name, k.time, k.scene, step.wantTime, step.wantScene)
		}
	}
	if k.idle(3.1, true) || !k.idle(4, true) || k.stamp != 4 {
		t.Errorf("the channel did not wait for the host, and then go on alone: %+v", k)
	}
}

func TestAViewerStartsOverItsHeightMap(t *testing.T) {
	catalog, err := gamedata.Load()
	if err != nil {
		t.Fatal(err)
	}
	world, err := catalog.Open("../../examples/terrain/island.cfg")
	if err != nil {
		t.Fatal(err)
	}
	b := world.Vessels[0].Body
	south, west, _ := b.Terrain.Corner()
	_, up := b.Locate(opening(&ig.World{Body: b}).Eye.Pos)
	if far := up.Sub(body.Up(south, west)).Len() * b.Radius; far > 30e3 || !b.Terrain.Mapped(up) || b.Terrain.Mapped(up.Neg()) {
		t.Errorf("it starts %.0f m from the island's corner", far)
	}
}
