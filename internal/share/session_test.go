package share_test

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// squadron is aircraft in level flight, a little apart.
func squadron(ids ...string) string {
	text := "SCENARIO { "
	for _, id := range ids {
		text += "VESSEL { id = " + id + "; name = Gull " + id + "; craft = gull; latitude = 0." + string('0'+id[0]%10) +
			"; longitude = -74; altitude = 1500; speed = 80; heading = 90; pilot = hold; CONTROLS { gear = false; stage = true } } "
	}
	return text + "}"
}

var trio = squadron("a", "b", "c")

func (s *session) seatsAre(want ...wire.Seat) {
	s.Helper()
	if diff := cmp.Diff(want, s.server.Seats()); diff != "" {
		s.Errorf("the host's seats:\n%s", diff)
	}
	for _, g := range s.guests {
		if diff := cmp.Diff(want, g.Seats()); g.Joined() && g.down.closed == "" && diff != "" {
			s.Errorf("a peer's seats:\n%s", diff)
		}
	}
}

func seat(name, vehicle string) wire.Seat { return wire.Seat{Name: name, Vehicle: vehicle} }

func TestOneDriverForEachVehicle(t *testing.T) {
	s := newSession(t, 1, calm, load(t, trio), share.Any)
	ann, bob := s.join(load(t, trio), "Ann", share.Any), s.join(load(t, trio), "Ann", "b")
	s.seatsAre(seat("Hal", "a"), seat("Ann", "b"), seat("Ann 2", ""))
	if bob.logged("Ann drives b") != 1 || ann.Find(sim.Active).ID != "b" {
		t.Errorf("the second peer's log is %v, and the first shows %s", bob.Log(0), ann.Find(sim.Active).ID)
	}
	s.refused(bob.try("b:control.lights=true"), "Ann drives b")
	s.refused(s.host.try("b:control.lights=true"), "Ann drives b")
	s.refused(bob.try("c:control.lights=true"), "you do not drive c")
	s.refused(ann.try("part."+ann.Find("a").Parts[1].ID+".LiquidFuel.locked=true"), "Hal drives a") // through its own vessel
	for _, name := range []string{"sim.paused=true", "sim.warp=2", "sim.quickload=true", "sim.revert=true", "sim.quicksave=true", "wind.speed=9"} {
		s.refused(ann.try(name), "only the host")
	}
	s.refused(bob.Claim("a"), "Hal drives a")
	s.do(&s.host, "c:control.lights=true")

	// Both ask for the last one at once, and then the loser takes the seat that the winner has left.
	if err := errors.Join(ann.Claim("c"), bob.Claim("c")); err != nil {
		t.Fatal(err)
	}
	s.run(0.5)
	if err := bob.Claim(share.Any); err != nil {
		t.Fatal(err)
	}
	s.run(0.5)
	s.seatsAre(seat("Hal", "a"), seat("Ann", "c"), seat("Ann 2", "b"))
	s.do(&bob.node, "control.brakes=true")
	s.server.Left(ann.down)
	ann.Lost("it left")
	s.run(0.5)
	s.seatsAre(seat("Hal", "a"), seat("Ann 2", "b"))
	if !s.host.read("b", "control.brakes").True() || s.host.read("a", "control.brakes").True() {
		t.Error("a command for the peer's active vessel reached another")
	}
}

func TestCommandsActAtTheTickOfTheirStamp(t *testing.T) {
	s := newSession(t, 1, weather{150 * time.Millisecond, 30 * time.Millisecond, 0}, load(t, trio), share.Any)
	g := s.join(load(t, trio), "Ann", "b")
	s.run(3)
	for i := range 50 {
		on := i%2 == 0
		s.do(&g.node, map[bool]string{true: "control.lights=true", false: "control.lights=false"}[on])
		stamp := g.Tick
		s.until(1, "the host has the command", func() bool { return s.host.read("b", "control.lights").True() == on })
		if s.host.Tick != stamp {
			t.Fatalf("a command of tick %d acted at %d", stamp, s.host.Tick)
		}
	}
	if g.Counts != (share.Counts{}) {
		t.Errorf("the peer needed %+v", g.Counts)
	}
}

func TestTheClockRunsAheadAndIsSteeredGently(t *testing.T) {
	s := newSession(t, 1, rough, load(t, "probe"), share.Any)
	g := s.join(load(t, "probe"), "Ann", share.Any)
	g.crystal = 1.01
	for second := range 120 {
		if second == 60 {
			s.delay = 200 * time.Millisecond
		}
		before := g.Tick
		s.run(1)
		lead := time.Duration(g.Tick-s.host.Tick) * beat
		if ticks := g.Tick - before; second > 3 && (ticks < 47 || ticks > 54) {
			t.Errorf("second %d had %d ticks", second, ticks)
		}
		if second%60 > 10 && (lead < s.delay+s.jitter || lead > s.delay+200*time.Millisecond) {
			t.Errorf("second %d: it leads by %v", second, lead)
		}
	}
	if rtt := s.server.Sessions()[1].RoundTrip; math.Abs(rtt-0.42) > 0.03 { // each way waits half a beat
		t.Errorf("the panel shows a round trip of %g s", rtt)
	}
}

func TestPeersFollowPauseWarpWindAndQuickload(t *testing.T) {
	s := newSession(t, 1, rough, load(t, trio), share.Any)
	saved, err := s.host.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	g := s.join(load(t, trio), "Ann", "b")
	seen := s.gauge(g, "c")
	inStep := func(when string) {
		t.Helper()
		seen.ticks = 0
		s.run(4)
		if lead := float64(g.Tick-s.host.Tick) / 50 / s.host.Warp; lead < 0.15 || lead > 0.5 || seen.last != 0 || seen.ticks == 0 {
			t.Errorf("%s: it leads by %g s, and is out by %+v", when, lead, seen)
		}
	}
	s.do(&s.host, "sim.paused=true")
	s.run(1)
	stopped := g.Tick
	s.do(&g.node, "control.lights=true")
	if s.run(2 * share.Silence.Seconds()); g.Tick != stopped || !g.Paused || !g.Joined() {
		t.Errorf("in a pause it went from tick %d to %d", stopped, g.Tick)
	}
	s.do(&s.host, "sim.paused=false")
	if inStep("after a pause"); !s.host.read("b", "control.lights").True() {
		t.Error("the command that was given in the pause is lost")
	}
	s.refused(s.host.try("sim.warp=1000"), "100 times at most")
	s.do(&s.host, "sim.warp=4", "wind.speed=10", "wind.turbulence=1")
	inStep("at warp")
	s.do(&s.host, "sim.warp=1")
	inStep("after warp")
	restored, err := sim.Restore(saved, s.host.Library.Types)
	if err != nil {
		t.Fatal(err)
	}
	s.do(&g.node, "control.brakes=true") // for a world that is about to go
	s.host.Become(restored)
	s.server.Replaced()
	if inStep("after a quickload"); g.read("", "wind.speed").Num != 0 || s.host.read("b", "control.brakes").True() || g.Find(sim.Active).ID != "b" {
		t.Error("something outlived the quickload")
	}
	s.faultless()
}

func TestAStalledPeerIsMadeSafeAndWinsItsSeatBack(t *testing.T) {
	s := newSession(t, 1, rough, load(t, trio), share.Any)
	ann := s.join(load(t, trio), "Ann", "b")
	s.do(&ann.node, "control.roll=0.02")
	s.run(1)
	ann.up.cut, ann.down.cut = true, true
	s.until(share.Silence.Seconds()+1, "both have given up", func() bool { return ann.down.closed != "" && !ann.Joined() })
	if !strings.Contains(ann.down.closed, "nothing was heard") || s.host.Find("b").PilotName != "hold" {
		t.Errorf("it was dropped with %q, and the pilot is %q", ann.down.closed, s.host.Find("b").PilotName)
	}
	s.refused(ann.try("control.roll=0"), "no connection")
	bob := s.join(load(t, trio), "Ann", "b") // a name wins nothing
	s.seatsAre(seat("Hal", "a"), wire.Seat{Name: "Ann", Vehicle: "b", Away: true}, seat("Ann 2", ""))
	s.refused(bob.Claim("b"), "being kept for Ann")

	s.connect(ann)
	s.run(3)
	s.seatsAre(seat("Hal", "a"), seat("Ann", "b"), seat("Ann 2", ""))
	s.do(&ann.node, "control.lights=true")

	// The program starts again before the host has missed it.
	again := s.add(load(t, trio), share.PeerOptions{Name: "Other", Drive: share.Any, Token: ann.Token()})
	s.run(3)
	s.seatsAre(seat("Hal", "a"), seat("Ann", "b"), seat("Ann 2", ""))
	if !strings.Contains(ann.down.closed, "joined again") || again.Find(sim.Active).ID != "b" {
		t.Errorf("the old connection ended with %q", ann.down.closed)
	}
	again.up.cut = true
	s.run((share.Silence + share.SeatKept).Seconds() + 2)
	s.seatsAre(seat("Hal", "a"), seat("Ann 2", ""))
}

func TestVesselsThatOneSideLacks(t *testing.T) {
	s := newSession(t, 1, rough, load(t, trio), share.Any)
	g := s.join(load(t, squadron("a", "b", "z")), "Ann", "b")
	s.run(5)
	s.connect(g)
	s.run(5)
	if !slices.Equal(ids(g.World), []string{"a", "b"}) || g.logged("Gull c (c), which your scenario lacks") != 1 || g.logged("Gull z (z) is not in the host's") != 1 {
		t.Errorf("it has %v, and its log is %v", ids(g.World), g.Log(0))
	}
	before := g.down.bytes
	if s.run(5); g.down.bytes-before > 50*3*200 {
		t.Errorf("it goes on asking: %d bytes came", g.down.bytes-before)
	}
}

func TestAnotherWorldIsRefusedInWords(t *testing.T) {
	s := newSession(t, 1, calm, load(t, trio), share.Any)
	slow := s.add(load(t, strings.Replace(trio, "{", "{ tickRate = 25;", 1)), share.PeerOptions{Name: "Ann"})
	s.run(0.1)
	if why := slow.down.closed; !strings.Contains(why, "50 ticks") || !strings.Contains(why, "25 ticks") {
		t.Errorf("it was told %q", why)
	}
}

func encode(m wire.Message) []byte { return new(wire.Codec).Append(nil, m) }

func TestBadPeersAreDroppedAndNoOneElseNotices(t *testing.T) {
	commands := func(seq int, vessel, name, value string) []byte {
		return encode(&wire.Commands{Epoch: 1, Seq: uint64(seq), List: []wire.Command{{Vessel: vessel, Name: name, IsText: true, Text: value}}})
	}
	s := newSession(t, 1, calm, load(t, trio), share.Any)
	good := s.join(load(t, trio), "Ann", "b")
	for _, tc := range []struct {
		cause, reason string
		times         int
		message       func(i int) []byte
	}{
		{"rubbish", "unknown type", 1, func(int) []byte { return []byte("GET / HTTP/1.1") }},
		{"rubbish", "wrong length", 1, func(int) []byte { return commands(1, "c", "control.lights", "true")[:9] }},
		{"rubbish", "not a peer's", 1, func(int) []byte { return encode(&wire.Notice{}) }},
		{"rubbish", "never sent", 1, func(int) []byte { return encode(&wire.Ack{Seq: 1 << 40}) }},
		{"rubbish", "out of order", 1, func(int) []byte { return commands(7, "c", "control.lights", "true") }},
		{"flood", "too many commands", 2100, func(i int) []byte { return commands(i+1, "c", "control.lights", "true") }},
		{"flood", "too many claims", 30, func(int) []byte { return encode(&wire.Claim{Vehicle: "a"}) }},
		{"flood", "too many requests", 30, func(int) []byte { return encode(&wire.Want{IDs: []string{"a"}}) }},
		{"flood", "refused", 500, func(i int) []byte {
			switch i % 4 {
			case 0:
				return commands(i+1, "b", "control.brakes", "true")
			case 1:
				return commands(i+1, sim.Active, "control.brakes", "true")
			case 2:
				return commands(i+1, "c", sim.Correct, `{"Remove": ["b"]}`)
			}
			return commands(i+1, "c", "sim.paused", "true")
		}},
	} {
		bad := s.join(load(t, trio), "Eve", "c")
		before := s.host.monitor.Report("", "", "").Errors[tc.cause]
		for i := range tc.times {
			bad.up.Send(tc.message(i))
		}
		s.until(4, "it is dropped", func() bool { return bad.down.closed != "" })
		if after := s.host.monitor.Report("", "", "").Errors[tc.cause]; !strings.Contains(bad.down.closed, tc.reason) || after != before+1 {
			t.Errorf("%s: it was told %q, and %s rose by %d", tc.reason, bad.down.closed, tc.cause, after-before)
		}
		bad.Lost("dropped")
		if err := s.server.Act("Eve", "free"); err != nil {
			t.Fatal(err)
		}
	}
	if s.host.Paused || len(s.host.Vessels) != 3 || s.host.read("a", "control.brakes").True() || s.host.read("b", "control.brakes").True() {
		t.Error("a peer commanded what it does not hold")
	}
	if !good.Joined() || good.down.closed != "" {
		t.Error("the good peer was cut off")
	}
}

// record starts a recording, and returns a function that ends it and plays it again.
func (n *node) record(t *testing.T) (replay func()) {
	path := filepath.Join(t.TempDir(), "run.mcap")
	recorder, err := record.Create(path, n.World, record.Options{Every: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	n.watch = func() { _ = recorder.Observe() } // Close reports it
	digest := func(w *sim.World) string {
		snapshot, err := w.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		return save.Digest(snapshot)
	}
	return func() {
		t.Helper()
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}
		recording, err := record.Open(context.Background(), path, func(float64) {})
		if err != nil {
			t.Fatal(err)
		}
		defer recording.Close()
		if recording.Inexact != nil {
			t.Fatal(recording.Inexact)
		}
		player, err := recording.Play()
		for err == nil {
			_, err = player.Advance()
		}
		if !errors.Is(err, io.EOF) || digest(player.World) != digest(n.World) {
			t.Errorf("the replay ends elsewhere: %v", err)
		}
	}
}

func TestBothSidesReplayExactly(t *testing.T) {
	const pair = `SCENARIO { VESSEL { id = heron; craft = heron; site = launchpad }
		VESSEL { id = gull; craft = gull; latitude = 0; longitude = -74; altitude = 1500; speed = 80; CONTROLS { stage = true; throttle = 0.4 } } }`
	s := newSession(t, 1, rough, load(t, pair), "heron")
	replayHost := s.host.record(t)
	s.run(1)
	g := s.add(load(t, pair), share.PeerOptions{Name: "Ann", Drive: "heron"})
	replayPeer := g.record(t)
	s.run(2)
	s.do(&s.host, "control.throttle=1", "control.sas=true", "control.stage=true")
	for _, stick := range []string{"0.2", "-0.2", "0"} {
		s.do(&s.host, "gull:control.roll="+stick)
		s.run(1)
	}
	if err := g.Claim("gull"); err != nil {
		t.Fatal(err)
	}
	s.do(&s.host, "control.stage=true", "sim.warp=2")
	s.run(2)
	s.do(&g.node, "control.pitch=0.1")
	s.connect(g)
	if s.run(2); g.Corrections == 0 || g.Overwrites == 0 || len(g.Vessels) < 3 {
		t.Errorf("too little happened: %+v", g.Counts)
	}
	replayHost()
	replayPeer()
}
