package share_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

const express = `SCENARIO { railway = coast
	VESSEL { id = stork; craft = stork; track = main; position = 500; speed = 33.33; pilot = driver; PILOT { speed = 33.33 } }
	VESSEL { id = coach; craft = coach; count = 5 } }`

func TestATrainAt120NeedsNoCorrection(t *testing.T) {
	s := newSession(t, 1, rough, load(t, express), share.None)
	s.run(7)
	driver, watcher := s.join(load(t, express), "Ann", "stork"), s.join(load(t, express), "Bob", share.None)
	own, seen := s.gauge(driver, "coach5"), s.gauge(watcher, "coach5")
	s.run(120)
	for range 120 { // and two minutes by hand
		notch := driver.read("", "cab.controller").Num + driver.read("", "cab.shunt").Num + math.Copysign(1, 33.33-driver.read("", "train.speed").Num)
		s.do(&driver.node, fmt.Sprint("cab.controller=", max(0, min(notch, 43))), fmt.Sprint("cab.shunt=", max(0, min(notch-43, 6))))
		s.run(1)
	}
	km := s.host.read("stork", "train.distance").Num / 1000
	t.Logf("%.1f km: the driver was %.3f m out at worst, with %+v; the watcher %.3f m, with %+v", km, own.worst, driver.Counts, seen.worst, watcher.Counts)
	if speed := km / s.host.Time() * 3600; math.Abs(speed-120) > 2 || driver.Corrections+watcher.Corrections > 0 || own.worst > 0.2 || seen.worst > 0.2 {
		t.Errorf("at %.0f km/h it should need no correction", speed)
	}
	s.faultless()
}

// rake is a locomotive with its brake on, and three wagons behind it.
const rake = `SCENARIO { railway = coast
	VESSEL { id = stork; craft = stork; track = station; position = 500; CONTROLS { cab.localBrake = 1 } }
	VESSEL { id = van; craft = van; count = 3 } }`

// shove moves some of a world's vehicles forward, unknown to anyone.
func shove(t *testing.T, n *node, metres float64, ids ...string) {
	var c sim.Correction
	for _, id := range ids {
		s := n.state(id)
		n.Move(&s.Motion, metres)
		c.States = append(c.States, s)
	}
	if err := n.Correct(&c); err != nil {
		t.Fatal(err)
	}
}

func TestMarginsAndTheSettledMark(t *testing.T) {
	s := newSession(t, 1, rough, load(t, rake), "stork")
	g := s.join(load(t, rake), "Ann", share.None)
	all, seen := g.Find("stork").Coupled(), s.gauge(g, "van3")
	expect := func(when string, out float64, corrections uint64) {
		t.Helper()
		if s.run(3); math.Abs(seen.last-out) > 0.08 || g.Corrections != corrections {
			t.Errorf("%s: it is %.3f m out after %d corrections; want %g after %d", when, seen.last, g.Corrections, out, corrections)
		}
	}
	roll := func() {
		s.do(&s.host, "cab.localBrake=0", "cab.reverser=1", "cab.controller=3")
		s.run(8)
		s.do(&s.host, "cab.controller=0")
	}
	stop := func() {
		s.do(&s.host, "cab.localBrake=1")
		s.until(60, "it stands", s.host.Railway().Idle)
	}
	roll()
	shove(t, &g.node, 1.2, all...)
	expect("rolling, within the margin", 1.2, 0)
	shove(t, &g.node, 0.6, all...)
	expect("rolling, past it", 0, 1)
	shove(t, &g.node, -0.5, all...)
	expect("rolling, within it again", 0.5, 1)
	stop()
	expect("standing", 0, 2)
	shove(t, &g.node, 0.4, all...)
	expect("settled", 0.4, 2)
	roll()
	stop()
	expect("standing once more", 0, 3)
	roll()
	shove(t, &g.node, 0.12, all...)
	stop()
	expect("standing within the margin", 0.12, 3)
	if len(g.Find("stork").Coupled()) != 4 || g.logged("broke") > 0 {
		t.Errorf("corrections broke the train: %v", g.Log(0))
	}
}

func TestALostUpdateLeavesNothingWrong(t *testing.T) {
	for name, wholeMove := range map[string]bool{"the last ones": false, "every one of a move": true} {
		s := newSession(t, 1, rough, load(t, rake), "stork")
		g := s.join(load(t, rake), "Ann", share.None)
		s.run(2)
		if wholeMove {
			g.down.deaf = true
			shove(t, &s.host, 0.5, g.Find("stork").Coupled()...)
		} else {
			s.do(&s.host, "cab.localBrake=0", "cab.reverser=1", "cab.controller=3")
			s.run(2)
			g.down.deaf = true
			s.do(&s.host, "cab.localBrake=1", "cab.controller=0")
		}
		s.do(&s.host, "switch.y1.diverging=true")
		s.run(4)
		if a, b := s.host.state("van3"), g.state("van3"); math.Abs(g.Between(&a.Motion, &b.Motion)) <= margins.Stop {
			t.Errorf("%s: losing them made no difference", name)
		}
		g.down.deaf = false
		s.run(10)
		s.agree(margins.Stop)
		s.faultless()
	}
}

func TestCompositionIsForcedBeforePlaces(t *testing.T) {
	// The peer's own copy has the train in one piece, moving, with its couplings taut.
	own := load(t, rake)
	if err := own.Apply(parse("cab.localBrake=0", "cab.reverser=1", "cab.controller=5")...); err != nil {
		t.Fatal(err)
	}
	for range 300 {
		own.Advance(1)
	}
	if own.Apply(parse("van1:coupler.rear.uncouple=true")...) == nil {
		t.Fatal("an ordinary uncoupling would have done")
	}
	s := newSession(t, 1, rough, load(t, `SCENARIO { railway = coast
		VESSEL { id = van3; craft = van; track = loop; position = 300; reversed = true } VESSEL { id = stork; craft = stork } VESSEL { id = van1; craft = van }
		VESSEL { id = van2; craft = van; track = siding1; position = 100 } }`), share.None)
	g := s.join(own, "Ann", share.Any)
	if s.agree(0); g.logged("broke")+g.logged("Torn") > 0 || g.Find(sim.Active).ID != "stork" {
		t.Errorf("the peer's log is %v", g.Log(0))
	}
	s.faultless()
}

func TestAPeersOwnCouplingIsNeverUndone(t *testing.T) {
	s := newSession(t, 1, rough, load(t, rake), share.None)
	g := s.join(load(t, rake), "Ann", "stork")
	before := g.Recouplings
	for i := range 40 {
		on := i%2 == 1
		s.do(&s.host, fmt.Sprint("switch.y1.diverging=", !on)) // so that snapshots which have not heard of it keep coming, and disagree
		s.do(&g.node, fmt.Sprint("van2:coupler.rear.hose=", on), fmt.Sprint("switch.y2.diverging=", on))
		for range 10 + s.random.IntN(30) {
			if s.step(); g.read("van3", "coupler.front.hose").True() != on || g.read("", "switch.y2.diverging").True() != on {
				t.Fatalf("change %d was undone", i)
			}
		}
	}
	if s.run(3); g.Recouplings != before {
		t.Errorf("%d ends were forced", g.Recouplings-before)
	}
	s.agree(0.01)
}

func TestWhatTheHostRefusesIsUndone(t *testing.T) {
	s := newSession(t, 1, rough, load(t, rake), share.None)
	g := s.join(load(t, rake), "Ann", share.None)
	if err := s.server.Claim("stork"); err != nil { // which the peer has yet to hear
		t.Fatal(err)
	}
	s.do(&g.node, "van2:coupler.rear.hose=false", "van1:train.handBrake=true")
	if s.run(3); g.read("van1", "train.handBrake").True() || g.logged("Hal drives stork") == 0 {
		t.Errorf("the peer's log is %v", g.Log(0))
	}
	s.agree(0.01)
}

func TestAMissingWagonIsNamedOnce(t *testing.T) {
	s := newSession(t, 1, rough, load(t, rake), "stork")
	g := s.join(load(t, `SCENARIO { railway = coast
		VESSEL { id = stork; craft = stork; track = loop; position = 500 } VESSEL { id = van1; craft = van } VESSEL { id = van3; craft = van }
		VESSEL { id = van2; craft = stork } VESSEL { id = spare; craft = flat; track = station; position = 530 } }`), "Ann", share.None)
	s.do(&s.host, "cab.localBrake=0", "cab.reverser=1", "cab.controller=3")
	s.run(15)
	s.connect(g)
	s.do(&s.host, "cab.localBrake=1", "cab.controller=0")
	s.run(30)
	if !slices.Equal(ids(g.World), []string{"stork", "van1", "van3"}) || g.logged("(van2), which your scenario lacks") != 1 || g.logged("(spare) is not in the host's") != 1 {
		t.Errorf("it has %v, and its log is %v", ids(g.World), g.Log(0))
	}
	for _, id := range ids(g.World) {
		if a, b := s.host.state(id), g.state(id); math.Abs(g.Between(&a.Motion, &b.Motion)) > margins.Stop {
			t.Errorf("%s is at %+v; the host's at %+v", id, b.Motion, a.Motion)
		}
	}
	s.faultless("missing")
}

func TestWhoMayWorkOnWhichTrain(t *testing.T) {
	const doubled = `SCENARIO { railway = coast
		VESSEL { id = stork; craft = stork; track = station; position = 500; CONTROLS { cab.localBrake = 1 } } VESSEL { id = second; craft = stork } VESSEL { id = van; craft = van }
		VESSEL { id = flat; craft = flat; count = 2; track = siding1; position = 100 } }`
	s := newSession(t, 1, calm, load(t, doubled), share.None)
	ann, bob := s.join(load(t, doubled), "Ann", share.Any), s.join(load(t, doubled), "Bob", share.Any)
	s.seatsAre(seat("Hal", ""), seat("Ann", "stork"), seat("Bob", ""))
	s.refused(bob.Claim("second"), "second is cabled to it")
	s.refused(bob.Claim("van"), "nothing to drive it from")
	s.refused(bob.try("second:cab.controller=1"), "Ann drives stork")
	s.refused(s.host.try("second:cab.controller=1"), "Ann drives stork")
	s.refused(bob.try("van:coupler.front.hose=false"), "not yours to work on")
	s.refused(bob.try("van:train.handBrake=true"), "not yours to work on")
	s.do(&bob.node, "flat1:coupler.rear.hose=false", "flat1:train.handBrake=true", "switch.y2.diverging=true")
	s.do(&ann.node, "second:cab.sander=true", "coupler.rear.cable=false")
	s.run(0.5)
	if err := bob.Claim("second"); err != nil {
		t.Fatal(err)
	}
	s.run(0.5)
	s.refused(ann.try("second:cab.sander=false"), "Bob drives second")
	s.refused(ann.try("coupler.rear.cable=true"), "each other's locomotives")
	s.refused(bob.try("coupler.front.couple=true"), "each other's locomotives")
	s.do(&bob.node, "van:train.handBrake=true")
	s.run(1)
	s.agree(0.01)
	s.faultless()
}

func TestADroppedDriversTrainStops(t *testing.T) {
	s := newSession(t, 1, rough, load(t, express), share.None)
	g := s.join(load(t, express), "Ann", "stork")
	s.do(&g.node, "cab.controller=43")
	s.run(1)
	g.up.cut = true
	s.until(60, "the train stands", func() bool { return s.host.read("coach5", "train.speed").Num == 0 })
	if c := s.host.Find("stork").Car(); c.Cab.Controller != 0 || c.Cab.TrainBrake != rail.FullService || len(s.host.Find("stork").Coupled()) != 6 {
		t.Errorf("its cab is left as %+v", c.Cab)
	}
}

func TestARailwayReplaysExactly(t *testing.T) {
	s := newSession(t, 1, rough, load(t, rake), "stork")
	replayHost := s.host.record(t)
	s.run(1)
	g := s.add(load(t, "shunting"), share.PeerOptions{Name: "Ann"})
	replayPeer := g.record(t)
	s.run(2)
	s.do(&s.host, "control.lights=true", "van1:coupler.rear.hose=false", "switch.y1.diverging=true")
	s.do(&s.host, "control.pilot=driver", "pilot.speed=3")
	s.run(5)
	shove(t, &g.node, 3, "stork", "van1", "van2")
	if s.run(5); g.Corrections == 0 || g.Overwrites == 0 || g.Find("stork").PilotName != "driver" || !g.read("stork", "control.lights").True() {
		t.Errorf("too little happened: %+v", g.Counts)
	}
	replayHost()
	replayPeer()
}

// A long train's state takes several datagrams, and a longer one's the stream.
func TestLongTrains(t *testing.T) {
	for _, wagons := range []int{60, 400} {
		scenario := fmt.Sprintf(`SCENARIO { railway = coast
			VESSEL { id = stork; craft = stork; track = main; position = 12000; speed = 10 } VESSEL { id = flat; craft = flat; count = %d } }`, wagons)
		s := newSession(t, 1, rough, load(t, scenario), "stork")
		g := s.add(load(t, scenario), share.PeerOptions{Name: "Ann"})
		s.until(20, "it has joined", g.Joined)
		seen := s.gauge(g, "flat30")
		s.do(&s.host, "cab.trainBrake=1")
		if s.run(6); seen.worst > margins.Running || g.read("stork", "cab.trainBrake").Num != 1 {
			t.Errorf("%d wagons: it is out by %+v", wagons, seen)
		}
		s.faultless()
	}
}
