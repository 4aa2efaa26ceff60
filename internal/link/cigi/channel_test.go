package cigi

import (
	"math"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// stranger is another's host, and the channel that it drives.
type stranger struct {
	*conn
	channel *Channel
	screen  *screen
	control wire.IGControl
}

func withStranger(t *testing.T, test func(t *testing.T, h *stranger), sets ...string) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		h := &stranger{conn: n.listen(hostAddr), screen: new(screen), control: wire.IGControl{Header: wire.Header{Minor: 3, Mode: wire.Operate}}}
		h.channel, _ = n.channel(t, channelAddr, h.screen, sets...)
		time.Sleep(frameTime / 2)
		test(t, h)
	})
}

// say sends a frame, and returns the channel's next.
func (h *stranger) say(packets ...packet) [][]byte {
	h.control.Frame++
	h.take(channelAddr)
	_ = h.SendTo(append(encode(h.control), encode(packets...)...), channelAddr)
	time.Sleep(frameTime)
	return h.take(channelAddr)
}

func (h *stranger) model(number uint16) *ig.Model {
	models := h.screen.shown().Models
	if i := slices.IndexFunc(models, func(m ig.Model) bool { return m.ID == ig.ID(number)+1 }); i >= 0 {
		return &models[i]
	}
	return nil
}

func active(number uint16, x, y, z float64, yaw float32) wire.EntityControl {
	return wire.EntityControl{Entity: number, State: wire.Active, Alpha: 255, At: wire.Point{x, y, z}, Yaw: yaw}
}

func child(number, parent uint16, x, y, z float64, yaw float32) wire.EntityControl {
	e := active(number, x, y, z, yaw)
	e.Attached, e.Parent, e.InheritAlpha = true, parent, true
	return e
}

func TestModesAndDatabases(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		for i, step := range []struct {
			mode, minor  uint8
			ask, answers int8
			screen       ig.Mode
		}{
			{wire.Standby, 3, 5, 0, ""}, {wire.Operate, 3, 5, -5, ig.Coupled}, {wire.Operate, 3, 5, 5, ig.Coupled},
			{wire.Debug, 0, 0, 5, ig.Coupled}, {wire.Standby, 2, 0, 5, ig.Dashboard},
		} {
			h.control.Mode, h.control.Minor, h.control.Database = step.mode, step.minor, step.ask
			starts := find[wire.StartOfFrame](h.say(active(0, 0, 0, 9, 0)))
			if len(starts) != 1 || starts[0].Mode != step.mode || starts[0].Database != step.answers || starts[0].Minor != step.minor || starts[0].Frame != uint32(i) ||
				h.screen.Mode() != step.screen || (h.model(0) != nil) != (step.screen == ig.Coupled) {
				t.Errorf("step %d: %+v on a screen that is %q", i, starts, h.screen.Mode())
			}
		}
	})
}

func TestChildrenFollowTheirParents(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		// At 0° N 0° E, x is up, y east and z north.
		parent := active(1, 0, 0, 100, 90)
		h.say(active(0, 0, 0, 9, 0), parent, child(2, 1, 10, 0, -1, 90), child(3, 2, 5, 0, 0, 0))
		near(t, "the grandchild's error", h.model(3).Pos.Sub(geom.V(6378137+101, 10, -5)).Len(), 0, 1e-6)
		for name, change := range map[string]func(*wire.EntityControl){
			"hidden": func(e *wire.EntityControl) { e.State = wire.Hidden }, "transparent": func(e *wire.EntityControl) { e.Alpha = 0 },
		} {
			changed := parent
			change(&changed)
			if h.say(changed); len(h.screen.shown().Models) != 1 {
				t.Errorf("a %s parent leaves %d models", name, len(h.screen.shown().Models))
			}
			if h.say(parent); h.model(3) == nil {
				t.Errorf("the grandchild did not come back from being %s", name)
			}
		}
		h.say(wire.EntityControl{Entity: 1, State: wire.Destroyed}, parent)
		if h.model(1) == nil || h.model(2) != nil || h.model(3) != nil {
			t.Errorf("children outlive their parent: %v", h.screen.shown().Models)
		}
		h.say(wire.EntityControl{Entity: 1, State: wire.Destroyed}, wire.EntityControl{State: wire.Destroyed})
		if models := h.screen.shown().Models; len(models) > 0 {
			t.Errorf("the last entities outlive their end: %v", models)
		}
	})
}

func TestGroundClampOnAnAnnouncedBody(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		longitude, normal := 0.0, geom.Vec{}
		for ; longitude < 180; longitude += 0.37 { // find a slope
			top := at(hilly, 20, longitude, 20000, 0, 0, 0).Pos
			if _, normal, _ = hilly.Cast(top, top.Scale(0.9)); normal.Angle(top) > 0.05 {
				break
			}
		}
		upright, conformal := active(0, 20, longitude, 2, 0), active(1, 20, longitude, 0, 0)
		upright.Clamp, conformal.Clamp = wire.Upright, wire.Conformal
		start := find[wire.StartOfFrame](h.say(wire.EarthModel{Custom: true, Radius: 600000}, upright, conformal))[0]
		if !start.CustomEarth || h.screen.shown().World.Body != hilly || longitude >= 180 {
			t.Fatalf("%+v on %s", start, h.screen.shown().World.Body.Name)
		}
		ground := hilly.Terrain.Height(h.model(0).Pos.Unit())
		samePose(t, "the upright one", pose(h.model(0).Motion), pose(at(hilly, 20, longitude, ground+2, 0, 0, 0)))
		near(t, "the conformal one's lean", h.model(1).Rot.Rotate(geom.V(0, 0, -1)).Angle(normal), 0, 0.005)
		if h.say(wire.EarthModel{Custom: true, Radius: 1737400}); h.screen.shown().World.Body.Radius != 1737400 {
			t.Errorf("an unknown shape gives %+v", h.screen.shown().World.Body)
		}
	})
}

func TestExtrapolationGoesByTimestampsNotArrival(t *testing.T) {
	for _, synchronous := range []string{"off", "on"} {
		withStranger(t, func(t *testing.T, h *stranger) {
			h.control.TimestampValid, h.control.Extrapolate = true, true
			h.control.Timestamp = math.MaxUint32 - 25000 // it wraps on the way
			began := time.Now()
			for i := range 6 { // climbing at 100 m/s, told at 10 Hz, and every other datagram is late
				time.Sleep(time.Until(began.Add(time.Duration(100*i+i%2*30) * time.Millisecond)))
				e := active(0, 0, 0, 10*float64(i), 0)
				e.Extrapolate = true
				h.say(e)
				h.control.Timestamp += 10000
			}
			s, want := h.screen.shown(), 50.0
			if synchronous == "off" {
				want = 100 * (s.Time - began.Sub(h.channel.began).Seconds())
			}
			near(t, "the altitude", s.Eye.Pos.X-6378137, want, 0.06)
			near(t, "the speed", s.Eye.Vel.X, 100, 0.2)
			time.Sleep(time.Second)
			s = h.screen.shown()
			near(t, "the altitude once the host is silent", s.Eye.Pos.X-6378137+s.Eye.Vel.Len(), 50, 1e-6)
		}, "cigi.sync="+synchronous)
	}
}

func TestViewsGroupsAndSky(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		h.say(active(0, 0, 0, 9, 0), active(4, 0, 0, 500, 0),
			wire.ViewDefinition{Group: 2, Enabled: wire.All, Frustum: wire.Freedoms{1, 9e4, -30, 20, 10, -15}},
			wire.ViewControl{Group: 2, Entity: 4, Enabled: wire.All, Values: wire.Freedoms{wire.X: 2, wire.Yaw: 90}},
			wire.ViewControl{Enabled: 1<<wire.X | 1<<wire.Yaw, Values: wire.Freedoms{3, 99, 99, 99, 99, 300}},
			wire.Celestial{Hour: 20, Minute: 50, Running: true, DateValid: true, Date: 6202024}, wire.Atmosphere{Visibility: 800})
		s := h.screen.shown()
		samePose(t, "the view", viewPose(&s.Views[0]), geom.Pose{Pos: geom.V(2, 3, 0), Rot: geom.Euler(math.Pi/6, 0, 0)})
		near(t, "the left edge", s.Views[0].Left, -math.Pi/6, 1e-9)
		near(t, "the sun's error", s.Sky.Sun.Angle(body.Up(23.44*geom.Degree, -132.05*geom.Degree)), 0, 0.05*geom.Degree)
		if s.Own != 5 || s.Eye.Pos.X != 6378137+500 || s.Sky.Visibility != 800 || s.World.Body != earth {
			t.Errorf("got %+v", s)
		}
		time.Sleep(4 * time.Second)
		near(t, "the sun's way in 4 s", h.screen.shown().Sky.Sun.Angle(s.Sky.Sun)/geom.Degree, math.Cos(23.44*geom.Degree)/60, 1e-4)
	})
}

func TestRequests(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		// The ground is at sea level. The ownship faces east, and entity 1 is 200 m ahead of it and faces south.
		h.say(active(0, 0, 0, 100, 90), child(1, 0, 200, 0, 0, 90))
		got := h.say(
			wire.HeightRequest{Request: 1, Kind: wire.HAT, InEntity: true, At: wire.Point{0, 0, 30}},
			wire.HeightRequest{Request: 2, Kind: wire.Extended, At: wire.Point{45, 45, 12}},
			wire.HeightRequest{Request: 3, Kind: wire.HOT, InEntity: true, Entity: 9, Period: 1},
			wire.VectorRequest{Request: 1, FromInEntity: true, MinRange: 50, MaxRange: 1000},
			wire.VectorRequest{Request: 2, FromInEntity: true, MaxRange: 190},
			wire.SegmentRequest{Request: 3, FromInEntity: true, ToInEntity: true, ToEntityValid: true, ToEntity: 1},
			wire.SegmentRequest{Request: 4, FromInEntity: true, ToInEntity: true, To: wire.Point{400, 0, 0}, Extended: true, AnswerInEntity: true},
			wire.VectorRequest{Request: 5, From: wire.Point{10, 20, 50}, Azimuth: 180, Elevation: -30, MaxRange: 1000, Extended: true})
		heights, both, sights, extended := find[wire.HeightResponse](got), find[wire.HeightExtended](got), find[wire.SightResponse](got), find[wire.SightExtended](got)
		if len(heights) != 2 || len(both) != 1 || len(sights) != 3 || len(extended) != 2 {
			t.Fatalf("got %v, %v, %v and %v", heights, both, sights, extended)
		}
		if !heights[0].Valid || heights[0].OfTerrain || heights[0].Frame != 2 || heights[1].Valid ||
			!sights[0].Valid || !sights[0].EntityValid || sights[0].Entity != 1 || sights[1].Valid || !sights[2].Visible ||
			extended[0].Visible || extended[0].Entity != 1 || extended[1].EntityValid || !extended[1].RangeValid {
			t.Errorf("got %+v, %+v and %+v", heights, sights, extended)
		}
		near(t, "HAT", heights[0].Height, 70, 1e-6)
		near(t, "the extended HAT", both[0].HAT, 12, 1e-6)
		near(t, "the ground's normal", float64(both[0].Elevation), 90, 1e-3)
		near(t, "the range to the entity", sights[0].Range, 195, 1e-4)
		near(t, "the error of the point on its right side", vec(extended[0].At).Sub(geom.V(0, 5, 0)).Len(), 0, 1e-4)
		near(t, "its normal's azimuth", float64(extended[0].Azimuth), -90, 1e-3)
		near(t, "the slant range", extended[1].Range, 100, 0.01)
		near(t, "its latitude", extended[1].At[0], 10-86.6/110608, 1e-6)

		periodic := wire.HeightRequest{Request: 7, InEntity: true, Period: 3}
		got = h.say(periodic)
		for i := range 7 {
			got = append(got, h.say(active(0, 0, 0, 101+float64(i), 0))...)
		}
		periodic.Period = 0
		got = slices.Concat(got, h.say(periodic), h.say(), h.say(), h.say(), h.say())
		var above []int
		for _, p := range find[wire.HeightResponse](got) {
			above = append(above, int(math.Round(p.Height)))
		}
		if !slices.Equal(above, []int{100, 103, 106, 107}) {
			t.Errorf("a periodic request got %v", above)
		}
	})
}

type raw []byte

func (r raw) Append(b []byte, _ wire.Order) []byte { return append(b, r...) }

func many(count int, one func(i int) packet) (packets []packet) {
	for i := range count {
		packets = append(packets, one(i))
	}
	return packets
}

func TestBadInputIsCountedAndThePictureGoesOn(t *testing.T) {
	for _, tc := range []struct {
		cause   string
		packets []packet
	}{
		{faultDatagram, []packet{raw{2, 48, 0}}},
		{faultUnknown, []packet{raw{33, 8, 0, 0, 0, 0, 0, 0}}},
		{faultUnknown, []packet{wire.Scene{}}},
		{faultPacket, []packet{active(0, math.NaN(), 0, 0, 0)}},
		{faultValue, []packet{active(0, 91, 0, 0, 0)}},
		{faultValue, []packet{child(1, 0, 0, 0, 0, 0), child(0, 1, 0, 0, 0, 0)}},
		{faultValue, many(maxDepth+1, func(i int) packet { return child(uint16(i+1), uint16(i), 0, 0, 0, 0) })},
		{faultValue, []packet{wire.EarthModel{Custom: true}}},
		{faultValue, []packet{wire.Celestial{DateValid: true, Date: 2302001}}},
		{faultValue, []packet{wire.ViewDefinition{Enabled: wire.All, Frustum: wire.Freedoms{wire.Right: 90}}}},
		{faultValue, []packet{wire.VectorRequest{MinRange: 2, MaxRange: 1}}},
		{faultEntity, []packet{child(1, 9, 0, 0, 0, 0)}},
		{faultEntity, []packet{wire.Part{Entity: 9}}},
		{faultFull, many(maxEntities, func(i int) packet { return active(uint16(i+1), 0, 0, 0, 0) })},
		{faultFull, many(maxParts+1, func(i int) packet { return wire.Part{Part: uint8(i)} })},
		{faultFull, many(ig.MaxViews+1, func(i int) packet { return wire.ViewControl{View: uint16(i)} })},
		{faultFull, many(maxRequests+1, func(i int) packet { return wire.HeightRequest{Request: uint16(i), Period: 9} })},
		{faultBlob, []packet{wire.Hello{}, wire.Scene{World: 5, EyeRot: [4]float64{3: 1}}, wire.Chunk{Blob: 5, Length: 1, Total: 1}}},
	} {
		withStranger(t, func(t *testing.T, h *stranger) {
			h.say(active(0, 0, 0, 9, 0))
			h.say(tc.packets...)
			h.say(active(0, 0, 0, 10, 0))
			status := h.channel.Status()
			if len(status.Errors) != 1 || status.Errors[tc.cause] != 1 || status.Latest[tc.cause] == "" || h.screen.shown().Eye.Pos.X != 6378147 {
				t.Errorf("%+v: errors %v, %v; want one %s", tc.packets[0], status.Errors, status.Latest, tc.cause)
			}
		})
	}
}

func TestThereIsOneHostAtATime(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		h.say(active(0, 0, 0, 9, 0), active(1, 0, 0, 9, 0))
		h.conn = h.listen(netip.MustParseAddrPort("127.0.0.1:9"))
		if h.say(active(2, 0, 0, 9, 0)); h.model(2) != nil || h.channel.Status().Errors[faultStranger] != 1 {
			t.Error("a second host was heard")
		}
		time.Sleep(silence)
		if h.say(active(0, 0, 0, 9, 0)); len(h.screen.shown().Models) != 1 {
			t.Error("the next host has the last one's entities")
		}
	})
}

func TestAStrangerIsNotGreetedForEver(t *testing.T) {
	withStranger(t, func(t *testing.T, h *stranger) {
		greeted := func() bool { return len(find[wire.Hello](h.say())) > 0 }
		first := greeted()
		time.Sleep(silence)
		later := greeted()
		if h.control.Mode = wire.Standby; !first || later || !greeted() {
			t.Errorf("greeted at first: %v; later: %v; or not after a reset", first, later)
		}
	})
}

func FuzzChannel(f *testing.F) {
	control := wire.IGControl{Header: wire.Header{Minor: 3, Mode: wire.Operate}, Extrapolate: true}
	var seed []packet
	for _, tc := range judged[1:12] {
		seed = append(seed, tc.packet)
	}
	f.Add(encode(control, active(0, 1, 2, 3, 4), child(1, 0, 1, 2, 3, 4), active(258, 0, 0, 0, 0), active(515, 0, 0, 0, 0), raw(encode(seed...))))
	f.Add(encode(control, wire.Hello{}, active(1, 1, 2, 3, 4), wire.Model{Entity: 1, Levels: 1, Joints: 1, Figure: 3}, wire.Values{Entity: 1, Count: 9},
		wire.Scene{World: 1, Serial: 1, EyeRot: [4]float64{3: 1}}, wire.Chunk{Blob: 3, Total: 1, Length: 1}, wire.Ignore{}, wire.SegmentRequest{}))
	config := configure(channelAddr, hostAddr)
	f.Fuzz(func(t *testing.T, b []byte) {
		s := new(screen)
		c := newChannel(config, sink{}, s, []*body.Body{earth})
		c.from, c.store.blobs = hostAddr, map[uint64]*download{1: {done: true, pass: true, world: &ig.World{Body: earth}}}
		for i := range 2 {
			now := c.began.Add(time.Duration(i) * 200 * time.Millisecond)
			c.receive(b, now)
			c.tick(now)
		}
		for _, m := range append(s.scene.Models, ig.Model{Motion: s.scene.Eye}) {
			if !m.Pos.Finite() || !m.Vel.Finite() || m.Rot.W*0 != 0 {
				t.Fatalf("shown %+v", m)
			}
		}
	})
}

// BenchmarkChannelFrame takes in and shows 1,000 moving entities from another's host.
func BenchmarkChannelFrame(b *testing.B) {
	c := newChannel(configure(channelAddr, hostAddr), sink{}, &blind{}, []*body.Body{earth})
	c.from = hostAddr
	control := wire.IGControl{Header: wire.Header{Minor: 3, Mode: wire.Operate}}
	frame := encode(control, raw(encode(many(1000, func(i int) packet { return active(uint16(i), 1, float64(i)/1000, 500, 0) })...)))
	now := c.began
	b.ReportAllocs()
	for b.Loop() {
		now, control.Frame = now.Add(frameTime), control.Frame+1
		control.Append(frame[:0], wire.BigEndian)
		c.receive(frame, now)
		c.tick(now)
	}
}

// blind is a screen that keeps nothing.
type blind struct{ screen }

func (*blind) Show(*ig.Scene) {}

// stuck is a screen whose rays end when they are told to.
type stuck struct {
	screen
	hits chan ig.Hit
}

func (s *stuck) Cast(ig.Ray) ig.Hit { return <-s.hits }

func TestFramesAndHeightsDoNotWaitForASlowRay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, s := newNetwork(), &stuck{hits: make(chan ig.Hit)}
		c := newChannel(configure(channelAddr, hostAddr), n.listen(channelAddr), s, []*body.Body{earth})
		c.from = hostAddr
		frame := func(packets ...packet) [][]byte {
			c.receive(encode(append([]packet{wire.IGControl{Header: wire.Header{Minor: 3, Mode: wire.Operate}}}, packets...)...), time.Now())
			c.tick(time.Now())
			return n.take(channelAddr)
		}
		frame(active(0, 1, 2, 3, 0), wire.VectorRequest{Request: 1, MaxRange: 1e5}, wire.VectorRequest{Request: 2, MinRange: 10, MaxRange: 1e5})
		sent := frame(active(0, 1, 2, 500, 0), wire.HeightRequest{Request: 3})
		if altitude, _ := earth.Locate(s.shown().Eye.Pos); math.Abs(altitude-500) > 1 || len(find[wire.HeightResponse](sent)) != 1 || len(find[wire.SightResponse](sent)) != 0 {
			t.Errorf("while a ray is being cast, the eye is at %g m and the heights are %+v", altitude, find[wire.HeightResponse](sent))
		}
		for i, want := range []float64{70, 80} {
			s.hits <- ig.Hit{Hit: true, Range: 70, At: geom.V(7e6, 0, 0), Normal: geom.V(1, 0, 0)}
			synctest.Wait()
			if got := find[wire.SightResponse](frame()); len(got) != 1 || int(got[0].Request) != i+1 || got[0].Range != want {
				t.Errorf("ray %d: %+v", i+1, got)
			}
		}
	})
}
