package director

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// screen keeps every effect, and the newest frame until it is taken.
type screen struct {
	ig.Generator
	frames  chan ig.Scene
	effects chan ig.Effect
	pixels  []ig.Pixel
}

func (*screen) Watching() bool { return true }

func (s *screen) Show(scene *ig.Scene) {
	for _, e := range scene.Effects {
		s.effects <- e
	}
	kept := *scene
	kept.Models, kept.Views = slices.Clone(scene.Models), slices.Clone(scene.Views)
	select {
	case <-s.frames:
	default:
	}
	s.frames <- kept
}

func (s *screen) Laser(_ context.Context, pixels []ig.Pixel) ([]ig.Hit, error) {
	s.pixels = pixels
	return []ig.Hit{{Hit: true, Range: 12, At: geom.V(600010, 0, 0), Model: 7}}, nil
}

func (s *screen) await(done func(*ig.Scene) bool) ig.Scene {
	for {
		if scene := <-s.frames; done(&scene) {
			return scene
		}
	}
}

func (s *screen) next() ig.Scene { return s.await(func(*ig.Scene) bool { return true }) }

func configured(t testing.TB, sets ...string) (*Director, error) {
	s, err := settings.Load(Keys, "", sets)
	if err != nil {
		t.Fatal(err)
	}
	return New(s)
}

type stage struct {
	*screen
	host *host.Host
	mux  *http.ServeMux
}

func start(t testing.TB, scenario string, sets ...string) stage {
	d, err := configured(t, sets...)
	if err != nil {
		t.Fatal(err)
	}
	s := stage{screen: &screen{frames: make(chan ig.Scene, 1), effects: make(chan ig.Effect, 1000)}, mux: http.NewServeMux()}
	d.Drive("test", s.screen)
	for pattern, handler := range d.Routes() {
		s.mux.Handle(pattern, handler)
	}
	s.host = hosttest.Start(t, scenario, d)
	s.next()
	return s
}

func (s stage) post(path, body string) (int, string) {
	w := httptest.NewRecorder()
	s.mux.ServeHTTP(w, httptest.NewRequest("POST", "/api/v1/visual"+path, strings.NewReader(body)))
	return w.Code, w.Body.String()
}

// A model's rates must be those of its positions over the turning ground, or channels would jump.
func TestRatesAgreeWithPositions(t *testing.T) {
	for _, scenario := range []string{"probe", "cruise", "freight"} {
		s := start(t, scenario)
		a := s.await(func(s *ig.Scene) bool { return s.Time > 0 })
		b := s.await(func(s *ig.Scene) bool { return s.Time > a.Time })
		dt := b.Time - a.Time
		for _, pair := range [][2]ig.Motion{{a.Eye, b.Eye}, {a.Models[0].Motion, b.Models[0].Motion}} {
			from, to := pair[0], pair[1]
			if miss := from.Pos.Along(from.Vel.Add(to.Vel), dt/2).Sub(to.Pos).Len(); miss > 0.002+dt*dt*dt {
				t.Errorf("%s: its velocity misses by %g m over %g s", scenario, miss, dt)
			}
			if miss := from.Vel.Along(from.Acc, dt).Sub(to.Vel).Len(); scenario == "probe" && miss > 0.01*dt*(1+dt) {
				t.Errorf("in orbit, its acceleration misses by %g m/s over %g s", miss, dt)
			}
		}
		if a.Own != a.Models[0].ID || a.Models[0].Figure != b.Models[0].Figure || a.World != b.World || (scenario == "freight") != (len(a.World.Tracks) > 0) {
			t.Errorf("%s: the own model, its figure or the world is wrong", scenario)
		}
	}
}

func TestEveryScenarioStartsInDaylight(t *testing.T) {
	for _, scenario := range []string{"orbit", "circuit", "cruise", "mun", "freight", "shunting"} {
		scene := start(t, scenario).next()
		if elevation := math.Asin(scene.Sky.Sun.Dot(scene.Eye.Pos.Unit())) / geom.Degree; elevation < 15 {
			t.Errorf("%s: the sun is %.0f° above the horizon", scenario, elevation)
		}
	}
}

func TestARocketSeesItsOwnTail(t *testing.T) {
	scene := start(t, "pad").next()
	own := scene.Models[0]
	tail := slices.MinFunc(own.Figure.Pieces, func(a, b ig.Piece) int { return cmp.Compare(a.Pos.X, b.Pos.X) })
	seen := scene.Eye.Rot.Unrotate(own.Pos.Add(own.Rot.Rotate(tail.Pos)).Sub(scene.Eye.Pos))
	// The cockpit's window is 60° wide, and half as high.
	if right, down := math.Atan2(seen.Y, seen.X)/geom.Degree, math.Atan2(seen.Z, seen.X)/geom.Degree; math.Abs(right) > 30 || math.Abs(down) > 15 {
		t.Errorf("the tail is %.0f° to the right and %.0f° down", right, down)
	}
}

func TestStagingMakesAModelAndACrashAnExplosion(t *testing.T) {
	s := start(t, "orbit")
	before := s.next()
	if err := s.host.Do(t.Context(), sim.Command{Name: "sim.warp", Value: signal.Num(100)}); err != nil {
		t.Fatal(err)
	}
	after := s.await(func(s *ig.Scene) bool { return len(s.Models) > 1 })
	if after.Own != before.Own || after.Models[0].Figure == before.Models[0].Figure || after.Models[1].Type != ig.DebrisType || after.Rate != 100 {
		t.Errorf("after staging: %+v", after)
	}

	s = start(t, "cruise")
	if err := s.host.Do(t.Context(), sim.Command{Name: "sim.warp", Value: signal.Num(100)}, sim.Command{Name: "control.pitch", Value: signal.Num(-0.3)}); err != nil {
		t.Fatal(err)
	}
	e, body := <-s.effects, s.next().World.Body
	if altitude, up := body.Locate(e.At); e.Index != ig.Explosion || math.Abs(altitude-body.Terrain.Height(up)) > 10 {
		t.Errorf("%+v, at %g m", e, altitude)
	}
}

func TestViewsSkyAndOverlay(t *testing.T) {
	s := start(t, "runway", "visual.view=2 -45 5 0 40", "visual.hour=12", "visual.eye=0 0 -10")
	scene := s.next()
	if v := scene.Views[0]; v.Channel != 2 || v.Yaw != -45*geom.Degree || v.Right != 20*geom.Degree || v.Left != -v.Right || v.Top != 0 {
		t.Errorf("view %+v", v)
	}
	if up := scene.Eye.Pos.Unit(); scene.Sky.Sun.Dot(up) < 0.9999 || math.Abs(scene.Eye.Pos.Sub(scene.Models[0].Pos).Dot(up)-10) > 0.1 {
		t.Errorf("at noon on the equator, the sun is %v and the eye %v", scene.Sky.Sun, scene.Eye.Pos)
	}
	s.post("/sky", `{"hour": 18, "fog": "#102030"}`)
	s.post("/channels/2/overlay", `{"marks": [{"shape": "text", "text": "<b>", "points": [[0, 0.5]]}]}`)
	scene = s.await(func(s *ig.Scene) bool { return s.Views[0].Overlay != nil })
	west := scene.Eye.Pos.Cross(geom.V(0, 0, 1)).Unit()
	if scene.Sky.Sun.Dot(west) < 0.9999 || scene.Sky.Fog != 0x102030 || scene.Sky.Ambient != ig.Natural || scene.Views[0].Overlay.Marks[0].Text != "<b>" || scene.Views[0].Yaw == 0 {
		t.Errorf("sky %+v, view %+v", scene.Sky, scene.Views[0])
	}
}

func TestQuestions(t *testing.T) {
	s := start(t, "runway")
	var got struct {
		Via       string
		Altitudes []float64
		Answers   []answer
	}
	ask := func(path, body string) {
		t.Helper()
		if status, text := s.post(path, body); status != http.StatusOK || json.Unmarshal([]byte(text), &got) != nil {
			t.Fatalf("%s: %d %s", path, status, text)
		}
	}
	const pad = `"latitude": -0.097208, "longitude": -74.557675`
	if ask("/ground?via=host", `{"points": [{`+pad+`}]}`); math.Abs(got.Altitudes[0]-72.4) > 0.02 {
		t.Errorf("the pad is at %v", got.Altitudes)
	}
	ask("/sight?via=host", `{"rays": [{"from": {`+pad+`, "height": 100}, "to": {`+pad+`, "altitude": 0}}, {"to": {`+pad+`, "height": 500}}]}`)
	if a := got.Answers; got.Via != "host" || math.Abs(*a[0].Range-100) > 0.02 || math.Abs(*a[0].At.Altitude-72.4) > 0.02 || a[1].Hit {
		t.Errorf("%+v", got)
	}
	ask("/laser", `{"pixels": [{"channel": 1, "azimuth": 90}]}`)
	if a := got.Answers[0]; got.Via != "test" || a.Model != 7 || *a.At.Altitude != 10 || s.pixels[0] != (ig.Pixel{Channel: 1, Azimuth: math.Pi / 2}) {
		t.Errorf("%+v for %+v", got, s.pixels)
	}
}

func TestRefusals(t *testing.T) {
	for set, want := range map[string]string{
		"visual.view=1": "write CHANNEL", "visual.view=64 0": "0 to 63", "visual.view=0 0 0 0 180": "width", "visual.view=0 4,5": "write CHANNEL",
		"visual.hour=25": "0 to 24", "visual.hour=NaN": "one number", "visual.visibility=5km": "metres", "visual.eye=0 0 1e9": "at most",
	} {
		if _, err := configured(t, set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", set, err, want)
		}
	}
	s := start(t, "pad")
	for _, c := range [][3]string{
		{"/sky", `{"fog": "grey"}`, "#RRGGBB"}, {"/sky", `{"hours": 3}`, "unknown field"}, {"/sky", `[]`, "JSON object"}, {"/sky", `{} {}`, "more after"},
		{"/sky", strings.Repeat(" ", 1<<19), "over"}, {"/effects", `{"at": {"latitude": 3}}`, "longitude"}, {"/order", `{"order": "go"}`, "start, restart or exit"},
		{"/channels/x/view", `{}`, "whole number"}, {"/channels/0/overlay", `{"marks": [{"shape": "line", "points": [[1, 2]]}]}`, "marks[0]: a line takes from 2"},
		{"/laser", `{}`, "from 1 to 256"}, {"/laser?via=host", `{"pixels": [{}]}`, "no channel"}, {"/ground?via=cigi", `{"points": [{}]}`, "test, host"},
	} {
		if status, text := s.post(c[0], c[1]); status < 400 || !strings.Contains(text, c[2]) {
			t.Errorf("%s %.40s: %d %s; want %q", c[0], c[1], status, text, c[2])
		}
	}
}

func FuzzRequests(f *testing.F) {
	paths := []string{"/sky", "/channels/0/view", "/channels/0/overlay", "/sight?via=host", "/ground?via=host"}
	for i, body := range []string{
		`{"hour": 3, "fog": "#ffffff"}`, `{"yaw": 3, "offset": [1, 2, 3]}`, `{"marks": [{"shape": "circle", "points": [[0, 0]]}]}`,
		`{"rays": [{"to": {"latitude": 0, "longitude": -74.5, "height": -5}}]}`, `{"points": [{"latitude": 90, "longitude": 0}]}`,
	} {
		f.Add(uint8(i), body)
	}
	s := start(f, "pad")
	f.Fuzz(func(t *testing.T, path uint8, body string) {
		if status, text := s.post(paths[int(path)%len(paths)], body); status >= 500 || !json.Valid([]byte(text)) {
			t.Errorf("%d %s", status, text)
		}
	})
}
