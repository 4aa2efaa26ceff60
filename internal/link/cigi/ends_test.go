package cigi

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// busyScene is frame n of a scene in which models come, move and go. It is paused, so that what
// is drawn does not depend on when.
func busyScene(world *ig.World, figure *ig.Figure, n int) *ig.Scene {
	b, k := world.Body, float64(n)
	s := &ig.Scene{Time: k / 60, World: world, Own: 1, Sky: ig.NaturalSky(body.Up(0.2, 1)), Views: []ig.View{
		{Channel: 0, Left: -0.5, Right: 0.5, Top: 0.3, Bottom: -0.3},
		{Channel: 2, Offset: geom.V(0, 1, 0), Yaw: -1, Pitch: 0.1, Left: -0.4, Right: 0.5, Top: 0.3, Bottom: -0.2},
	}}
	s.Sky.Visibility = 5000 + k
	own := ig.Model{ID: 1, Type: ig.SpacecraftType, Name: "Ślązak", Figure: figure, Motion: at(b, 10, 20, 9000+k, 30, 89.9, 40), Appearance: uint32(n)}
	for i := range figure.Pieces {
		own.Levels = append(own.Levels, float32(i+n)/512)
	}
	s.Eye, s.Models = own.Motion, []ig.Model{own}
	s.Eye.Pos = pose(own.Motion).Point(geom.V(3, 0, -1))
	for id := n/10 + 2; id < n/10+42; id++ {
		s.Models = append(s.Models, ig.Model{
			ID: ig.ID(id) | ig.RemoteIDs, Type: ig.Type{Kind: 1, Domain: 1, Country: 225, Category: 1}, Motion: at(b, 11, float64(id), 8000, k*float64(id%2), 0, 0),
			Joints: []ig.Joint{{Class: ig.Turret, Azimuth: -k / 100}, {Class: ig.LandingGear, Position: float64(n%5) / 4}, {Class: ig.Gun, Offset: geom.V(k, 1, k), Elevation: k / 200}},
		})
	}
	return s
}

func tower() *ig.Figure {
	f := new(ig.Figure)
	for i := range 150 {
		f.Pieces = append(f.Pieces, ig.Piece{Kind: "wing", Pos: geom.V(float64(i), 0, 0), Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Size: geom.V(1, 2, 3), Moves: ig.Hinged, Axis: geom.V(0, 1, 0)})
	}
	return f
}

func play(h *Host, frames int, scene func(n int) *ig.Scene) {
	for n := range frames {
		h.Show(scene(n))
		time.Sleep(frameTime)
	}
}

var roughly = cmp.Options{cmpopts.EquateApprox(1e-6, 1e-6), cmpopts.EquateEmpty()}

// sameScene compares what CIGI carries, and between Gantry's own ends, the rest too.
func sameScene(t *testing.T, s *screen, want *ig.Scene, foreign bool) {
	t.Helper()
	got := s.shown()
	if len(got.Models) != len(want.Models) || len(got.Views) != 1 {
		t.Fatalf("%d models and %d views; want %d and 1", len(got.Models), len(got.Views), len(want.Models))
	}
	for _, w := range want.Models {
		m := slices.MinFunc(got.Models, func(a, b ig.Model) int { return int(a.Pos.Sub(w.Pos).Len() - b.Pos.Sub(w.Pos).Len()) })
		samePose(t, fmt.Sprint("model ", w.ID), pose(m.Motion), pose(w.Motion))
		if w.Motion = m.Motion; foreign {
			w = ig.Model{ID: m.ID, Type: ig.Type{Kind: 255, Country: map[uint8]uint16{5: 9, 1: 4}[w.Type.Domain]}, Motion: m.Motion, Appearance: ig.PowerOn, Joints: w.Joints}
			slices.SortFunc(m.Joints, func(a, b ig.Joint) int {
				index := func(j ig.Joint) int {
					return slices.IndexFunc(w.Joints, func(o ig.Joint) bool { return o.Class == j.Class })
				}
				return index(a) - index(b)
			})
		}
		if diff := cmp.Diff(w, m, roughly); diff != "" {
			t.Fatalf("model %d (-want +got):\n%s", w.ID, diff)
		}
	}
	view := want.Views[s.id/2]
	samePose(t, "the view", pose(got.Eye).Mul(viewPose(&got.Views[0])), pose(want.Eye).Mul(viewPose(&view)))
	if diff := cmp.Diff(view, got.Views[0], roughly, cmpopts.IgnoreFields(view, "Offset")); diff != "" {
		t.Errorf("the view (-want +got):\n%s", diff)
	}
	near(t, "the sun's error", got.Sky.Sun.Angle(want.Sky.Sun), 0, 0.3*geom.Degree)
	if got.Sky.Visibility != want.Sky.Visibility || got.World.Body.Name != want.World.Body.Name || got.Own != 1 {
		t.Errorf("visibility %v on %s from model %d", got.Sky.Visibility, got.World.Body.Name, got.Own)
	}
	if !foreign && (got.Sky != want.Sky || got.Time != want.Time || !cmp.Equal(got.World.Tracks, want.World.Tracks, roughly)) {
		t.Errorf("the sky is %+v at %v s, with tracks %v", got.Sky, got.Time, got.World.Tracks)
	}
}

// eachWay runs a test between Gantry's ends and as if between strangers, synchronous and not.
func eachWay(t *testing.T, test func(t *testing.T, n *network, sets ...string)) {
	for _, foreign := range []bool{false, true} {
		for _, sets := range [][]string{{"cigi.sync=off", "cigi.order=big"}, {"cigi.sync=on"}} {
			t.Run(fmt.Sprintf("foreign=%v,%s", foreign, sets[0]), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					n := newNetwork()
					n.foreign = foreign
					test(t, n, sets...)
				})
			})
		}
	}
}

func TestLossLeavesNoGhostAndNothingStale(t *testing.T) {
	eachWay(t, func(t *testing.T, n *network, sets ...string) {
		world, figure := &ig.World{Body: hilly, Tracks: [][]geom.Vec{{geom.V(600000, 0, 0), geom.V(600000, 8, 0)}}}, tower()
		second := netip.MustParseAddrPort("127.0.0.1:8006")
		screens := []*screen{{id: 0}, {id: 2}}
		h, _ := n.host(t, append(sets, "cigi.send="+second.String())...)
		n.channel(t, channelAddr, screens[0], sets...)
		n.channel(t, second, screens[1], sets...)
		n.lose(0.3)
		play(h, 150, func(i int) *ig.Scene { return busyScene(world, figure, i) })
		n.lose(1) // the last changes, and all their repeats
		last := busyScene(world, figure, 190)
		play(h, 30, func(int) *ig.Scene { return last })
		n.lose(0)
		time.Sleep(1500 * time.Millisecond)
		for _, s := range screens {
			sameScene(t, s, last, n.foreign)
		}
		sent := n.take(hostAddr)
		if largest := slices.MaxFunc(sent, func(a, b []byte) int { return len(a) - len(b) }); len(largest) > 1472 {
			t.Errorf("a datagram has %d bytes", len(largest))
		}
		if own, short := len(find[wire.Model](sent)), len(find[wire.ShortPart](sent)); n.foreign && (own > 0 || short == 0) {
			t.Errorf("a stranger was sent %d of Gantry's packets and %d short parts", own, short)
		}
	})
}

func TestEitherEndMayStartLateOrAgain(t *testing.T) {
	eachWay(t, func(t *testing.T, n *network, sets ...string) {
		scene := busyScene(&ig.World{Body: earth}, tower(), 0)
		h, stopHost := n.host(t, sets...)
		h.Show(scene)
		time.Sleep(2100 * time.Millisecond)
		var s *screen
		for i := range 2 {
			s = new(screen)
			_, stop := n.channel(t, channelAddr, s, sets...)
			time.Sleep(300 * time.Millisecond) // well short of a refresh
			if sameScene(t, s, scene, n.foreign); i == 0 {
				stop()
			}
		}
		n.lose(1) // the host dies, with no goodbye
		stopHost()
		h, stopHost = n.host(t, sets...)
		scene.Models = scene.Models[:3]
		h.Show(scene)
		time.Sleep(time.Second)
		n.lose(0)
		time.Sleep(300 * time.Millisecond)
		sameScene(t, s, scene, n.foreign)

		for _, step := range []struct {
			order ig.Order
			want  ig.Mode
		}{{ig.Restart, ig.Dashboard}, {ig.Start, ig.Coupled}} {
			err := h.Order(t.Context(), step.order)
			if time.Sleep(200 * time.Millisecond); err != nil || s.Mode() != step.want {
				t.Errorf("after %s: %v, %s", step.order, err, s.Mode())
			}
		}
		sameScene(t, s, scene, n.foreign)
		stopHost()
		if synctest.Wait(); s.Mode() != ig.Dashboard {
			t.Errorf("a host that ends leaves its channel %s", s.Mode())
		}
	})
}

func TestEffectsPlayOnceUnderLoss(t *testing.T) {
	eachWay(t, func(t *testing.T, n *network, sets ...string) {
		s, world := new(screen), &ig.World{Body: earth}
		h, _ := n.host(t, sets...)
		c, _ := n.channel(t, channelAddr, s, sets...)
		scene := &ig.Scene{World: world, Eye: at(earth, 1, 2, 3, 0, 0, 0), Sky: ig.NaturalSky(geom.V(1, 0, 0))}
		play(h, 20, func(int) *ig.Scene { return scene })
		n.lose(0.1)
		var want []ig.Effect
		for i := range 30 { // long enough for the numbers to be used again
			scene.Effects = []ig.Effect{{Index: i % 2, At: at(earth, 1, float64(i), 0, 0, 0, 0).Pos}}
			if !n.foreign {
				scene.Effects[0].Size, scene.Effects[0].Remote = 7, i%3 == 0
			}
			h.Show(scene)
			want = append(want, scene.Effects...)
			time.Sleep(time.Second / 2)
		}
		time.Sleep(effectLife + 2*refresh)
		if got := s.shown(); len(got.Models) != 0 || c.Status().Sessions[0].Details[3].Value != "1" {
			t.Errorf("models %v and %+v are left; want only the unseen ownship", got.Models, c.Status().Sessions)
		}
		s.Lock()
		defer s.Unlock()
		if diff := cmp.Diff(want, s.effects, roughly); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	})
}

func TestQuestionsAreAnsweredUnderLoss(t *testing.T) {
	eachWay(t, func(t *testing.T, n *network, sets ...string) {
		h, _ := n.host(t, sets...)
		if _, err := h.Cast(t.Context(), make([]ig.Ray, 1)); !errors.Is(err, ig.ErrNoChannel) {
			t.Errorf("with no channel: %v", err)
		}
		n.channel(t, channelAddr, new(screen), sets...)
		own := at(hilly, 5, 6, 20000, 70, 0, 0)
		point := func(x, y, z float64) geom.Vec { return pose(own).Point(geom.V(x, y, z)) }
		h.Show(&ig.Scene{
			World: &ig.World{Body: hilly}, Eye: own, Own: 7, Sky: ig.NaturalSky(geom.V(1, 0, 0)), Views: []ig.View{{Channel: 1, Yaw: math.Pi / 4}},
			Models: []ig.Model{{ID: 7, Motion: own}, {ID: 99999, Motion: ig.Motion{Pos: point(0, 300, 0), Rot: geom.Identity()}}},
		})
		time.Sleep(time.Second)
		n.lose(0.2)
		altitude := 20000 - hilly.Terrain.Height(own.Pos.Unit())
		hits := must(h.Cast(t.Context(), []ig.Ray{
			{From: point(0, -100, 0), To: point(0, 1000, 0)},
			{From: point(0, -100, 0), To: point(0, 1000, 0), Ignore: 7},
			{From: point(0, 0, 10), To: point(0, 0, 30000)},
			{From: point(10, 0, 0), To: point(500, 0, 0)},
		}))
		hits = append(hits, must(h.Laser(t.Context(), []ig.Pixel{{Channel: 1, Azimuth: math.Pi / 4}, {Elevation: -math.Pi / 2}, {Elevation: 1}}))...)
		for i, want := range []ig.Hit{
			{Hit: true, Range: 95, Model: 7, At: point(0, -5, 0)}, {Hit: true, Range: 395, Model: 99999, At: point(0, 295, 0)},
			{Hit: true, Range: altitude - 10, At: point(0, 0, altitude)}, {},
			{Hit: true, Range: 295, Model: 99999, At: point(0, 295, 0)}, {Hit: true, Range: altitude, At: point(0, 0, altitude)}, {},
		} {
			if got := hits[i]; got.Hit != want.Hit || got.Model != want.Model || math.Abs(got.Range-want.Range) > 0.01 || got.At.Sub(want.At).Len() > 0.01 {
				t.Errorf("question %d: got %+v; want %+v", i, got, want)
			}
		}
		near(t, "the normal's error", hits[0].Normal.Angle(own.Rot.Rotate(geom.V(0, -1, 0))), 0, 1e-5)
		var points []geom.Vec
		for i := range 600 { // more than a batch
			points = append(points, at(hilly, float64(i)/10, float64(i), 0, 0, 0, 0).Pos)
		}
		for i, height := range must(h.Ground(t.Context(), points)) {
			near(t, "the ground", height, hilly.Terrain.Height(points[i].Unit()), 1e-6)
		}
		n.lose(1)
		began := time.Now()
		if _, err := h.Ground(t.Context(), points); err == nil || time.Since(began) != patience || h.Status().Errors[faultTimeout] != 1 {
			t.Errorf("with no answers: %v after %v", err, time.Since(began))
		}
	})
}

func TestAChannelStartedByHandIgnoresTheHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, s := newNetwork(), &screen{mode: ig.Stealth}
		h, stop := n.host(t)
		n.channel(t, channelAddr, s)
		play(h, 60, func(i int) *ig.Scene { return busyScene(&ig.World{Body: earth}, tower(), i) })
		state := h.Status().Sessions[0].State
		if stop(); s.shown().World != nil || s.Mode() != ig.Stealth || state != "offline" {
			t.Errorf("the channel is %s, and %s to its host", s.Mode(), state)
		}
	})
}

func TestAFullSceneArrivesOverSeveralFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, s := newNetwork(), new(screen)
		h, _ := n.host(t, "cigi.rate=30")
		n.channel(t, channelAddr, s)
		h.Show(crowd(3000))
		time.Sleep(500 * time.Millisecond)
		if got := len(s.shown().Models); got != 3000 {
			t.Errorf("%d models", got)
		}
	})
}

func TestBothEndsTraceWhatTheySendAndHear(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		h, _ := n.host(t)
		c, _ := n.channel(t, channelAddr, new(screen))
		h.Trace().Messages.Store(true)
		c.Trace().Messages.Store(true)
		h.Show(tankScene())
		time.Sleep(10 * frameTime)
		for _, trace := range []*monitor.Trace{h.Trace(), c.Trace()} {
			for _, want := range []string{"StartOfFrame {Header:", "EntityControl {Entity:0 State:1", "Model of entity 0: id 5,", "Chunk "} {
				if !slices.ContainsFunc(trace.Lines(0), func(l monitor.Line) bool { return strings.HasPrefix(l.Text, want) }) {
					t.Errorf("no line starts with %q", want)
				}
			}
		}
	})
}

func crowd(count int) *ig.Scene {
	s := &ig.Scene{World: &ig.World{Body: earth}, Eye: at(earth, 0, 0, 100, 0, 0, 0), Sky: ig.NaturalSky(geom.V(1, 0, 0))}
	for i := range count {
		s.Models = append(s.Models, ig.Model{ID: ig.ID(i + 1), Type: ig.AircraftType, Motion: at(earth, 1, float64(i)/1000, 500, 0, 0, 0)})
	}
	return s
}
