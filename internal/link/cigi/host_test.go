package cigi

import (
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/capture"
	"github.com/gantry-sim/gantry/internal/ig"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

func startOfFrame(frame uint32, mode uint8, database int8) wire.StartOfFrame {
	return wire.StartOfFrame{Header: wire.Header{Minor: 3, Mode: mode, Frame: frame, Database: database}}
}

// tankScene has an aircraft for its platform, and a tank.
func tankScene() *ig.Scene {
	own := at(earth, 42.882481, 20.870044, 499.38, 90, 10, -20)
	// This is a captured DIS entity, which stands level and faces east at that same place.
	tank := ig.Motion{Pos: geom.V(4374082.80485589, 1667679.95730107, 4318284.36890269), Rot: geom.Euler(1.93505, 0, -2.31924)}
	eye := ig.Motion{Pos: pose(own).Point(geom.V(4, 0, -1)), Rot: own.Rot}
	return &ig.Scene{
		World: &ig.World{Body: earth}, Eye: eye, Own: 5, Sky: ig.Sky{Sun: body.Up(0, 0), Visibility: 3000},
		Views: []ig.View{{Channel: 1, Yaw: -math.Pi / 3, Left: -math.Pi / 6, Right: math.Pi / 6}},
		Models: []ig.Model{{ID: 5, Type: ig.AircraftType, Motion: own}, {
			ID: 1 << 30, Name: "Leo 1", Type: ig.Type{Kind: 1, Domain: 1, Country: 78, Category: 1}, Motion: tank,
			Joints: []ig.Joint{{Class: ig.Turret, Azimuth: -math.Pi / 4}},
		}},
		Effects: []ig.Effect{{Index: ig.Smoke, At: tank.Pos}},
	}
}

func TestTsharkReadsTheHostsFrameAsTheScene(t *testing.T) {
	var sent [][]byte
	for _, order := range []string{"big", "little"} {
		synctest.Test(t, func(t *testing.T) {
			n := newNetwork()
			h, _ := n.host(t, "cigi.sync=on", "cigi.order="+order, "cigi.entity=leo 1 77", "cigi.type=1:1:*:1 118", "cigi.part=4096 2", "cigi.effect=1 3001")
			generator := n.listen(channelAddr)
			_ = generator.SendTo(encode(startOfFrame(8, wire.Standby, 0)), hostAddr)
			n.take(hostAddr)
			h.Show(tankScene())
			_ = generator.SendTo(encode(startOfFrame(9, wire.Operate, 0)), hostAddr)
			sent = append(sent, n.take(hostAddr)...)
		})
	}
	want := map[string][]float64{
		"ig_control.ig_mode": {1}, "ig_control.last_ig_frame_number": {9}, "earth_ref_model_def.erm_enable": {0},
		"entity_control.entity_id": {0, 1, 77}, "entity_control.entity_type": {1, 3001, 118}, "entity_control.animation_state": {0, 2, 0},
		"entity_control.lat_xoff": {42.882481, 42.882481, 42.882481}, "entity_control.alt_zoff": {499.38, 499.38, 499.38},
		"entity_control.yaw": {90, 0, 90}, "entity_control.pitch": {10, 0, 0}, "entity_control.roll": {-20, 0, 0},
		"art_part_control.part_id": {2}, "art_part_control.yaw": {315}, "atmosphere_control.visibility_range": {3000},
		"view_control.view_id": {1}, "view_control.xoff": {4}, "view_control.zoff": {-1}, "view_control.yaw": {300},
		"view_def.left": {-30}, "view_def.top": {17.992},
		// The equinox, on which the sun crosses Greenwich's meridian at 12:07.
		"celestial_sphere_control.date": {3202001}, "celestial_sphere_control.hour": {12}, "celestial_sphere_control.minute": {7},
	}
	var fields []string
	for name := range want {
		fields = append(fields, "cigi."+name)
	}
	rows := capture.Tshark(t, "cigi", sent, fields...)
	if len(rows) != 2 {
		t.Fatalf("%d datagrams answer two frames", len(rows))
	}
	for _, row := range rows {
		for name, values := range want {
			got := strings.Split(row["cigi."+name], ",")
			if len(got) != len(values) {
				t.Fatalf("%s is %v; want %v", name, got, values)
			}
			for i, value := range values {
				near(t, name, capture.Fields{name: got[i]}.Number(t, name), value, 0.005)
			}
		}
	}
}

func TestASynchronousHostAnswersEachFrameAndWaitsForTheDatabase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		h, _ := n.host(t, "cigi.sync=on", "cigi.database=4")
		// Like many, this generator sends from another port than it listens on.
		generator, scene := n.listen(netip.MustParseAddrPort("127.0.0.1:40000")), tankScene()
		scene.Effects, scene.Rate, scene.Models[0].Vel = nil, 2, scene.Eye.Pos.Unit().Scale(100)
		for i, step := range []struct {
			start    wire.StartOfFrame
			mode     uint8
			database int8
			entities int
		}{
			{startOfFrame(500, wire.Operate, 1), wire.Standby, 0, 0},
			{startOfFrame(501, wire.Standby, 1), wire.Operate, 4, 0},
			{startOfFrame(502, wire.Operate, -4), wire.Operate, 0, 0},
			{startOfFrame(503, wire.Operate, 4), wire.Operate, 0, 2},
			{startOfFrame(504, wire.Operate, 4), wire.Operate, 0, 2},
			{startOfFrame(505, wire.Operate, 4), wire.Operate, 0, 2},
			{startOfFrame(506, wire.Operate, 4), wire.Operate, 0, 0},
			{startOfFrame(3, wire.Operate, 4), wire.Operate, 0, 2}, // it has restarted
		} {
			h.Show(scene)
			time.Sleep(10 * time.Millisecond)
			n.take(hostAddr)
			_ = generator.SendTo(encode(step.start), hostAddr)
			sent := n.take(hostAddr)
			controls, entities := find[wire.IGControl](sent), find[wire.EntityControl](sent)
			if len(controls) != 1 || controls[0].LastFrame != step.start.Frame || controls[0].Mode != step.mode || controls[0].Database != step.database || len(entities) != step.entities {
				t.Fatalf("step %d: %+v and %d entities", i, controls, len(entities))
			}
			if len(entities) > 0 { // 10 ms after the scene, at twice real time
				near(t, "the ownship's altitude", entities[0].At[2], 499.38+2, 1e-3)
			}
		}
		_ = n.listen(netip.MustParseAddrPort("127.0.0.2:8004")).SendTo(encode(startOfFrame(9, wire.Operate, 4)), hostAddr)
		if sent := n.take(hostAddr); len(sent) != 0 || h.Status().Errors[faultStranger] != 1 {
			t.Errorf("a stranger got %d datagrams; errors %v", len(sent), h.Status().Errors)
		}
	})
}

func TestAJointThatLeavesItsModelGoesBackToRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		h, _ := n.host(t, "cigi.sync=on")
		generator, scene := n.listen(channelAddr), tankScene()
		_ = generator.SendTo(encode(startOfFrame(1, wire.Standby, 0)), hostAddr)
		frame, parts := uint32(1), map[uint8]wire.Freedoms{} // as a generator keeps them
		show := func(joints ...ig.Joint) {
			n.take(hostAddr)
			scene.Models[1].Joints, frame = joints, frame+1
			h.Show(scene)
			_ = generator.SendTo(encode(startOfFrame(frame, wire.Operate, 0)), hostAddr)
			sent := n.take(hostAddr)
			for _, p := range find[wire.Part](sent) {
				parts[p.Part] = p.Values
			}
			for _, p := range find[wire.ShortPart](sent) {
				for i, part := range p.Part {
					if values, k := parts[part], wire.Selected(p.Select[i]); k >= 0 {
						values[k] = p.Value[i]
						parts[part] = values
					}
				}
			}
		}
		const turret, gun = ig.Turret / 32, ig.Gun / 32
		show(ig.Joint{Class: ig.Turret, Azimuth: math.Pi / 2})
		near(t, "the turret's yaw", float64(parts[turret][wire.Yaw]), 90, 1e-4)
		show(ig.Joint{Class: ig.Gun, Elevation: math.Pi / 6})
		near(t, "the turret's yaw without its joint", float64(parts[turret][wire.Yaw]), 0, 0)
		near(t, "the gun's pitch", float64(parts[gun][wire.Pitch]), 30, 1e-4)
		show()
		near(t, "the gun's pitch without its joint", float64(parts[gun][wire.Pitch]), 0, 0)
	})
}

func TestTheNearestOfSeveralResponsesIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		h, _ := n.host(t, "cigi.sync=on")
		generator := n.listen(channelAddr)
		h.Show(tankScene())
		_ = generator.SendTo(encode(startOfFrame(1, wire.Standby, 0)), hostAddr)
		_ = generator.SendTo(encode(startOfFrame(2, wire.Operate, 0)), hostAddr)
		synctest.Wait()
		hits := make(chan []ig.Hit)
		go func() {
			hits <- must(h.Cast(t.Context(), []ig.Ray{{From: geom.V(7e6, 0, 0), To: geom.V(7e6, 900, 0), Ignore: 5}}))
		}()
		synctest.Wait()
		_ = generator.SendTo(encode(startOfFrame(3, wire.Operate, 0)), hostAddr)
		id := find[wire.SegmentRequest](n.take(hostAddr))[0].Request
		_ = generator.SendTo(encode(startOfFrame(4, wire.Operate, 0),
			wire.HeightResponse{Request: id, Valid: true}, // of another kind
			wire.SightResponse{Request: id, Valid: true, Count: 3, Range: 800},
			wire.SightResponse{Request: id, Valid: true, Count: 3, Range: 2, EntityValid: true, Entity: 0},
			wire.SightResponse{Request: id, Valid: true, Count: 3, Range: 600, EntityValid: true, Entity: 2}), hostAddr)
		if hit := (<-hits)[0]; hit.Range != 600 || hit.Model != 1<<30 || hit.At != geom.V(7e6, 600, 0) {
			t.Errorf("got %+v", hit)
		}
	})
}

func TestTheSunAgreesWithTheAlmanac(t *testing.T) {
	// The June solstice, and the day on which the sun is earliest, by 16 min 26 s.
	latitude, _, _ := subsolar(time.Date(2024, 6, 20, 20, 51, 0, 0, time.UTC))
	_, longitude, _ := subsolar(time.Date(2024, 11, 2, 12, 0, 0, 0, time.UTC))
	near(t, "the solstice's latitude", latitude/geom.Degree, 23.44, 0.01)
	near(t, "the longitude at noon", longitude/geom.Degree, -16.44/4, 0.02)
	rapid.Check(t, func(t *rapid.T) {
		want := body.Up(rapid.Float64Range(-0.409, 0.409).Draw(t, "latitude"), rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "longitude"))
		p := celestial(want)
		date, ok := dateOf(&p)
		if got, _ := sunAt(date); !ok || got.Angle(want) > 0.45*geom.Degree {
			t.Fatalf("%+v puts the sun %v° out", p, got.Angle(want)/geom.Degree)
		}
	})
}

func TestPosesSurviveFromTheGroundToHighOrbit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, most float64) float64 { return rapid.Float64Range(-most, most).Draw(t, name) }
		want := at(earth, draw("latitude", 90), draw("longitude", 180), math.Abs(draw("altitude", 4e7)), draw("heading", 180), draw("pitch", 90), draw("roll", 180))
		point, up := geodetic(earth, want.Pos)
		roll, pitch, yaw := angles(body.Horizon(up).Inverse().Mul(want.Rot))
		c := Channel{scene: ig.Scene{World: &ig.World{Body: earth}}}
		got := c.poseOf(&wire.EntityControl{At: point, Roll: roll, Pitch: pitch, Yaw: yaw})
		if miss, turn := got.Pos.Sub(want.Pos).Len(), got.Rot.Inverse().Mul(want.Rot).RotationVector().Len(); miss > 1e-3 || turn > 1e-6 || yaw < 0 || yaw > 360 {
			t.Fatalf("out by %v m and %v rad, with yaw %v", miss, turn, yaw)
		}
	})
}

func TestBadSettingsAreExplained(t *testing.T) {
	for set, want := range map[string]string{
		"cigi.send=broadcast":         "one machine at a time",
		"cigi.send=127.0.0.1:8005":    "are both 127.0.0.1:8005",
		"cigi.order=network":          `--set: cigi.order is little or big, not "network"`,
		"cigi.sync=maybe":             "is on or off",
		"cigi.rate=0":                 "from 1 to 1000",
		"cigi.datagram=100":           "from 512 to 65504",
		"cigi.database=128":           "from 0 to 127",
		"cigi.entity=probe 0":         "always the ownship",
		"cigi.type=1:2":               "must end in a number",
		"cigi.type=1:256 3":           "only the third may pass 255",
		"cigi.type=1:1:1:1:1:1:1:1 3": "up to seven",
		"cigi.part=4097 1":            "multiple of 32",
		"cigi.part=4096 256":          "from 0 to 255",
		"cigi.effect=smoke 3":         "whole number",
	} {
		if h, err := OpenHost(must(settings.Load(Keys, "", []string{set})), false); h != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", set, err, want)
		}
	}
	for _, sets := range [][]string{nil, {"cigi.send=127.0.0.1", "cigi.listen=OFF"}} {
		if h, err := OpenHost(must(settings.Load(Keys, "", sets)), true); h != nil || err != nil {
			t.Errorf("%v: got %v, %v; want the link off", sets, h, err)
		}
	}
}

func TestShowKeepsNothingOfTheCallers(t *testing.T) {
	h, scene := newHost(configure(hostAddr, channelAddr), sink{}), busyScene(&ig.World{Body: earth}, tower(), 1)
	h.Show(scene)
	scene.Models[0].Levels[0], scene.Models[1].Joints[0].Class, scene.Views[0].Channel = 9, 9, 9
	if kept := h.newest; kept.Models[0].Levels[0] == 9 || kept.Models[1].Joints[0].Class == 9 || kept.Views[0].Channel == 9 {
		t.Error("the host shares a slice with its caller")
	}
}

// sink is a network that goes nowhere.
type sink struct{ *conn }

func (sink) SendTo([]byte, netip.AddrPort) error { return nil }

func FuzzHost(f *testing.F) {
	f.Add(encode(startOfFrame(1, wire.Operate, 0), wire.Hello{}, wire.Want{Offset: 5}, wire.SightExtended{Request: 1, Valid: true}, wire.HeightResponse{Request: 2}))
	config := configure(hostAddr, channelAddr, "cigi.sync=on")
	f.Fuzz(func(t *testing.T, b []byte) {
		h := newHost(config, sink{})
		h.from = channelAddr
		h.Show(tankScene())
		h.receive(encode(startOfFrame(1, wire.Standby, 0)), time.Now())
		h.receive(encode(startOfFrame(2, wire.Operate, 0)), time.Now())
		questions := []question{{ray: ig.Ray{To: geom.V(7e6, 0, 0)}}, {kind: groundQuestion}, {kind: laserQuestion}}
		if err := h.enqueue(questions, make(chan struct{}, 3)); err != nil {
			t.Fatal(err)
		}
		h.receive(encode(startOfFrame(3, wire.Operate, 0)), time.Now())
		h.receive(b, time.Now())
		if slices.ContainsFunc(questions, func(q question) bool { return !q.hit.At.Finite() }) {
			t.Fatalf("%+v", questions)
		}
	})
}

// BenchmarkHostFrame sends 1,000 moving entities to another's image generator.
func BenchmarkHostFrame(b *testing.B) {
	h, scene := newHost(configure(hostAddr, channelAddr), sink{}), crowd(1000)
	h.generators[0].resetting = false
	b.ReportAllocs()
	for b.Loop() {
		for i := range scene.Models {
			scene.Models[i].Pos.Z++
		}
		h.Show(scene)
		h.tick(time.Now())
	}
}
