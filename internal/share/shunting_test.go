package share_test

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// shunter drives as a person would, by what its own world shows: it buffers up to whatever stands at
// one end of its train, couples, draws away, stops, sets back, and leaves some wagons behind.
type shunter struct {
	*session
	node *node
	loco string
	end  int // of the locomotive, at which the wagons are

	couplings, uncouplings int
}

func (d *shunter) set(name string, value any) {
	if text := fmt.Sprint(value); d.node.read(d.loco, name).String() != text {
		d.do(d.node, d.loco+":"+name+"="+text)
	}
}

// tip is the last vehicle of its train, and that vehicle's free end, and how many are behind the locomotive.
func (d *shunter) tip() (last *rail.Car, free int, count int) {
	last, free = d.node.Find(d.loco).Car(), d.end
	for ; last.End(free).Other() != nil; count++ {
		last, free = last.End(free).Other(), 1-last.End(free).OtherEnd
	}
	return last, free, count
}

func (d *shunter) gap() float64 {
	last, free, _ := d.tip()
	_, _, gap := d.node.Railway().Gap(last, free)
	return gap
}

// drive aims for a speed towards the wagons, or away from them if it is negative.
func (d *shunter) drive(want float64) {
	way := math.Copysign(1, want) * float64(1-2*d.end)
	speed := way * d.node.read(d.loco, "train.speed").Num
	notch, brake := 0, 0.0
	switch {
	case want == 0 || speed > math.Abs(want)+0.2 || speed < -0.05:
		brake = 1
	case speed < math.Abs(want)-0.1:
		d.set("cab.reverser", way)
		notch = 3
	}
	d.set("cab.controller", notch)
	d.set("cab.localBrake", brake)
}

// work is the shunter's day. It yields between looks at the world.
func (d *shunter) work(look func(struct{}) bool) {
	going := true
	while := func(so func() bool, act func()) {
		for going && so() {
			act()
			going = look(struct{}{})
		}
	}
	lasting := func(seconds float64) func() bool {
		end := d.node.Time() + seconds
		return func() bool { return d.node.Time() < end }
	}
	stop := func() {
		while(func() bool { return d.node.read(d.loco, "train.speed").Num != 0 }, func() { d.drive(0) })
		while(lasting(4+6*d.random.Float64()), func() { d.drive(0) })
	}
	coupler := func(c *rail.Car, end int, action string) bool {
		return going && d.node.try(c.ID+":coupler."+rail.EndNames[end]+"."+action+"=true") == nil
	}
	for going {
		last, free, _ := d.tip()
		if other, _, _ := d.node.Railway().Gap(last, free); other != nil {
			while(func() bool { return !coupler(last, free, "couple") }, func() { d.drive(min(2.5, 0.5+d.gap()/20)) })
			d.couplings++
		}
		stop()
		for _, id := range d.node.Find(d.loco).Coupled() {
			d.do(d.node, id+":train.handBrake=false")
		}
		while(lasting(8+4*d.random.Float64()), func() { d.drive(-1.5) })
		stop()

		// It leaves the last one or two, and has to press the buffers against a hand brake to do so.
		cut, end, count := d.tip()
		if count == 0 {
			continue
		}
		d.do(d.node, cut.ID+":train.handBrake=true")
		if end = 1 - end; count > 1 && d.random.IntN(2) == 0 {
			cut, end = cut.End(end).Other(), 1-cut.End(end).OtherEnd
		}
		while(func() bool { return !coupler(cut, end, "uncouple") }, func() { d.drive(0.4) })
		d.uncouplings++
		while(func() bool { return d.gap() < 6 }, func() { d.drive(-1) })
		stop()
	}
}

// twitches watches what corrections do to a peer's standing vehicles. Once a vehicle stands on both
// sides it may be moved once, with its set; and it may be set rolling if the host's set rolls at that
// same tick, or did within the two seconds that news can take. Anything more is a twitch.
type twitches struct {
	count, precise int
	first          string
}

func (s *session) watchTwitches(g *guest) *twitches {
	result := new(twitches)
	type stand struct {
		hostTick int64 // since which the host's has stood
		started  int64 // the tick at which a correction set it rolling, until the host gets there
		at       sim.SharedMotion
		moved    bool // by a correction, since it last rolled
	}
	stands := map[*rail.Car]*stand{}
	twitch := func(format string, args ...any) {
		result.count++
		result.first = cmp.Or(result.first, fmt.Sprintf("at %.2f s ", g.Time())+fmt.Sprintf(format, args...))
	}
	truth := map[string]*rail.Car{}
	for _, c := range s.host.Railway().Cars {
		truth[c.ID] = c
	}
	motion := func(c *rail.Car) sim.SharedMotion {
		return sim.SharedMotion{Frame: c.Track, Offset: c.Offset, Reversed: c.Reversed, Speed: c.Speed}
	}
	g.corrected = func(correct func()) {
		cars := g.Railway().Cars
		for _, c := range cars {
			if stands[c] == nil {
				stands[c] = new(stand)
			}
			st := stands[c]
			st.at, st.moved = motion(c), st.moved && c.Speed == 0
		}
		before := g.Corrections
		correct()
		for _, c := range cars {
			st, now := stands[c], motion(c)
			rolling := false
			for _, member := range s.host.Railway().Set(truth[c.ID]) {
				rolling = rolling || member.Speed != 0
			}
			if rolling {
				st.hostTick = s.host.Tick
			}
			if st.started > 0 && s.host.Tick >= st.started {
				if st.started-st.hostTick > 100 {
					twitch("%s was set rolling at tick %d", c.ID, st.started)
				}
				st.started = 0
			}
			switch jump := math.Abs(g.Between(&st.at, &now)); {
			case st.at.Speed != 0 || now == st.at:
			case now.Speed != 0:
				st.started = cmp.Or(st.started, g.Tick)
			case st.moved || g.Corrections == before:
				twitch("%s was moved by %g m", c.ID, jump)
			default:
				st.moved = true
				result.precise++
			}
		}
	}
	return result
}

// yard loads the shunting scenario, and then makes other trains of it.
func yard(tb testing.TB, edits ...sim.Recoupling) *sim.World {
	w := load(tb, "shunting")
	if err := w.Correct(&sim.Correction{Couplings: edits}); err != nil {
		tb.Fatal(err)
	}
	return w
}

// agree fails unless every peer has the host's composition and switches, and every vehicle within a margin.
func (s *session) agree(margin float64) (worst float64) {
	s.Helper()
	for i, g := range s.guests {
		if fmt.Sprint(g.Railway().Diverging) != fmt.Sprint(s.host.Railway().Diverging) {
			s.Errorf("peer %d has the switches %v, and the host %v", i, g.Railway().Diverging, s.host.Railway().Diverging)
		}
		for _, v := range s.host.Vessels {
			truth, own := s.host.state(v.ID), g.state(v.ID)
			out := math.Abs(s.host.Between(&truth.Motion, &own.Motion))
			if worst = max(worst, out); out > margin || own.Ends != truth.Ends || !own.Motion.Standing || !truth.Motion.Standing {
				s.Errorf("peer %d has %s at %+v with %v; the host at %+v with %v", i, v.ID, own.Motion, own.Ends, truth.Motion, truth.Ends)
			}
		}
	}
	return worst
}

func shunt(t *testing.T, seed uint64) {
	all := uint8(rail.Hook | rail.Hose)
	s := newSession(t, seed, rough, yard(t), "stork")
	worlds := []*sim.World{
		yard(t, sim.Recoupling{Vessel: "hopper2"}, sim.Recoupling{Vessel: "stork2", End: rail.Rear}),
		yard(t, sim.Recoupling{Vessel: "stork3", To: sim.SharedEnd{Vessel: "flat1", End: rail.Front, Bits: all}}),
		load(t, `SCENARIO { railway = coast
			VESSEL { id = stork4; craft = stork; track = station; position = 900 } VESSEL { id = van2; craft = van } VESSEL { id = tanker; craft = tanker; count = 3 }
			VESSEL { id = hopper; craft = hopper; count = 3 } VESSEL { id = stork; craft = stork } VESSEL { id = coach; craft = coach; count = 2 }
			VESSEL { id = stork3; craft = stork; track = loop; position = 900 } VESSEL { id = stork2; craft = stork }
			VESSEL { id = flat; craft = flat; count = 2 } VESSEL { id = van1; craft = van } }`),
	}
	drivers := []*shunter{{session: s, node: &s.host, loco: "stork", end: rail.Front}}
	var watches []*twitches
	for i, w := range worlds {
		loco := fmt.Sprint("stork", i+2)
		g := s.join(w, "Driver", loco)
		if g.Recouplings == 0 {
			t.Errorf("peer %d began with the host's composition", i)
		}
		drivers, watches = append(drivers, &shunter{session: s, node: &g.node, loco: loco, end: []int{rail.Rear, rail.Front, rail.Rear}[i]}), append(watches, s.watchTwitches(g))
	}
	s.agree(0)

	var looks []func() (struct{}, bool)
	for _, d := range drivers {
		look, stop := iter.Pull(d.work)
		defer stop()
		looks = append(looks, look)
	}
	for turn := range 3000 { // ten minutes, in which each looks five times a second
		for _, look := range looks {
			look()
		}
		if turn%100 == 0 { // on the main line, where no one is
			s.do(drivers[turn/100%4].node, fmt.Sprint("switch.east.diverging=", turn/100%3 == 0))
		}
		s.run(0.2)
	}
	for _, d := range drivers {
		d.drive(0)
		d.set("cab.trainBrake", rail.FullService)
	}
	s.run(30)

	var report strings.Builder
	fmt.Fprintf(&report, "the worst vehicle is %.4f m out", s.agree(margins.Stop))
	for i, d := range drivers {
		if fmt.Fprintf(&report, "\n%s coupled %d and uncoupled %d times", d.loco, d.couplings, d.uncouplings); d.couplings < 3 || d.uncouplings < 3 {
			t.Errorf("%s hardly shunted", d.loco)
		}
		if i > 0 {
			g, w := s.guests[i-1], watches[i-1]
			if fmt.Fprintf(&report, "; %+v; %d standing vehicles moved once; %d B/s came", g.Counts, w.precise, g.down.bytes/630); w.count > 0 {
				t.Errorf("peer %d had %d twitches; %s", i, w.count, w.first)
			}
		}
	}
	t.Log(report.String())
	s.faultless("refused") // a command that comes late may find the buffers apart
}

var seeds = flag.Int("seeds", 1, "how many runs of the shunting proof to make")

func TestFourDriversShuntForTenMinutes(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed+1), func(t *testing.T) { shunt(t, seed+1) })
	}
}
