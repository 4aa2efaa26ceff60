package share_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func ids(w *sim.World) (list []string) {
	for _, v := range w.Vessels {
		list = append(list, v.ID)
	}
	slices.Sort(list)
	return list
}

func TestARocketStagesInStep(t *testing.T) {
	s := newSession(t, 1, rough, load(t, "orbit"), share.Any)
	early := s.join(load(t, "orbit"), "Ann", share.Any)
	first := s.gauge(early, "heron")
	s.until(200, "it has staged", func() bool { return len(s.host.Vessels) > 1 })
	s.run(5)
	late := s.join(load(t, "orbit"), "Bob", share.Any)
	second := s.gauge(late, "heron")
	s.run(60)
	for _, g := range s.guests {
		if !slices.Equal(ids(g.World), ids(s.host.World)) || g.Counts != (share.Counts{}) {
			t.Errorf("a peer has %v after %+v; the host has %v", ids(g.World), g.Counts, ids(s.host.World))
		}
	}
	if first.worst != 0 || second.worst != 0 || second.ticks < 2900 {
		t.Errorf("the peers were out by %+v and %+v", first, second)
	}
	s.faultless()
}

func TestARocketStagedByHandStaysInStep(t *testing.T) {
	s := newSession(t, 2, rough, load(t, "pad"), share.None)
	id := s.host.Vessels[0].ID
	driver, watcher := s.join(load(t, "pad"), "Ann", id), s.join(load(t, "pad"), "Bob", share.None)
	own, seen := s.gauge(driver, id), s.gauge(watcher, id)
	s.do(&driver.node, "control.throttle=1", "control.sas=true", "control.stage=true")
	if driver.Find(id).Stage == s.host.Find(id).Stage {
		t.Error("the driver's command did not act at once")
	}
	for len(driver.Vessels) == 1 {
		s.run(15)
		s.do(&driver.node, "control.stage=true")
	}
	s.run(15)
	t.Logf("driver %+v %+v; watcher %+v %+v", own, driver.Counts, seen, watcher.Counts)
	for _, g := range s.guests {
		if !slices.Equal(ids(g.World), ids(s.host.World)) {
			t.Errorf("a peer has %v; the host has %v", ids(g.World), ids(s.host.World))
		}
	}
	if own.worst > margins.Running || own.last != 0 || seen.last != 0 || s.host.Find(id).Altitude < 100 {
		t.Errorf("the driver was out by %+v and the watcher by %+v, at %.0f m", own, seen, s.host.Find(id).Altitude)
	}
	s.faultless()
}

func TestAnAircraftFlownByHandStaysInStep(t *testing.T) {
	s := newSession(t, 3, rough, load(t, "cruise"), share.None)
	driver, watcher := s.join(load(t, "cruise"), "Ann", "gull"), s.join(load(t, "cruise"), "Bob", share.None)
	own, seen := s.gauge(driver, "gull"), s.gauge(watcher, "gull")
	steepest := 0.0
	for i := range 300 { // half a minute of turns this way and that, with the stick moved ten times a second
		bank, want := driver.read("", "flight.roll").Num, 30*math.Sin(float64(i)/30)
		pitch := 0.03 * (3 - driver.read("", "flight.pitch").Num)
		s.do(&driver.node, fmt.Sprint("control.roll=", max(-1, min((want-bank)/50, 1))), fmt.Sprint("control.pitch=", max(-1, min(pitch, 1))))
		s.run(0.1)
		steepest = max(steepest, math.Abs(s.host.read("", "flight.roll").Num))
	}
	t.Logf("driver %+v %+v; watcher %+v %+v; %v", own, driver.Counts, seen, watcher.Counts, s.server.Sessions()[1].Details)
	if limit := margins.Running + 0.5; own.worst > limit || seen.worst > limit || steepest < 20 {
		t.Errorf("the driver was out by %+v and the watcher by %+v, in turns of %.0f degrees", own, seen, steepest)
	}
	s.do(&driver.node, "control.pilot=hold")
	if s.run(5); own.last != 0 || seen.last != 0 {
		t.Errorf("with the stick still, they are out by %g and %g m", own.last, seen.last)
	}
	s.faultless()
}

const dockers = `CRAFT { name = station; PART { id = hub; part = gantry-pod } PART { id = berth; part = gantry-port; parent = hub; at = top } }
	CRAFT { name = tug; PART { id = core; part = gantry-pod } PART { id = probe; part = gantry-port; parent = core; at = top } }
	SCENARIO { VESSEL { id = station; craft = station; ORBIT { semiMajorAxis = 800000 } } VESSEL { id = tug; craft = tug; ORBIT { semiMajorAxis = 900000 } } }`

// The host and the tug's driver have different active vessels, so they disagree on which absorbs which.
func TestDockingAndUndocking(t *testing.T) {
	w := load(t, dockers)
	station, tug := w.Find("station"), w.Find("tug")
	out := station.Attitude.Rotate(station.Ports[0].Dock().Out)
	tug.Attitude = geom.AxisAngle(out.Perpendicular().Unit(), math.Pi).Mul(station.Attitude)
	tug.Pos, tug.Vel = station.Pos.Along(out, 2*station.Ports[0].Dock().At.Sub(station.Mass.Center).Len()+2), station.Vel.Along(out, -0.3)
	tug.Sense()
	s := newSession(t, 4, rough, w, "station")
	g := s.join(load(t, dockers), "Ann", "tug")
	seen := s.gauge(g, "station")
	s.until(15, "they have docked", func() bool { return len(w.Vessels) == 1 })
	if s.run(3); !slices.Equal(ids(g.World), []string{"station"}) || seen.last != 0 {
		t.Fatalf("docked, the peer has %v, and is out by %g m", ids(g.World), seen.last)
	}
	s.refused(g.try("control.throttle=1"), "Hal drives station")
	s.do(&s.host, "part.berth.ModuleDockingNode.Undock=true")
	if s.run(3); !slices.Equal(ids(g.World), []string{"station", "tug"}) || g.Find(sim.Active).ID != "tug" || seen.last != 0 {
		t.Fatalf("undocked, the peer has %v, shows %s, and is out by %g m", ids(g.World), g.Find(sim.Active).ID, seen.last)
	}
	s.do(&g.node, "control.lights=true")
	s.faultless()
}
