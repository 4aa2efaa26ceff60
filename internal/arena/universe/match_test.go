package universe

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func done(player uint16) wire.Packet { return wire.Packet{Command: wire.Heartbeat, Base: player} }

// brawler steers by what it is told, so any difference in that grows. It logs its ship's states.
type brawler struct {
	id     uint16
	quits  int // the tick in which its connection ends
	inbox  chan wire.Packet
	states []wire.State
}

func (b *brawler) play(f *fakeProxy, think func()) {
	var s wire.State
	tick := 0
	for p := range b.inbox {
		switch r := wire.Read(p.Payload); {
		case p.Command == wire.ShipState:
			s = r.State()
			b.states = append(b.states, s)
		case p.Command == wire.Heartbeat && tick == b.quits:
			think()
			f.post(wire.Packet{Command: wire.PlayerRemoved, Base: b.id})
			tick++
		case p.Command == wire.Heartbeat && tick < b.quits:
			if tick++; tick == 1 {
				f.post(request(wire.RegisterShip, b.id, "ship"))
			}
			toGate := math.Atan2(float64(-s.Position.Y), float64(950-s.Position.X)) * 180 / math.Pi
			turn := math.Remainder(toGate-float64(s.Direction), 360)/10 - float64(s.Rotation)
			for _, p := range []wire.Packet{
				{Command: wire.ContinueShip}, {Command: wire.SetEngine, Payload: wire.AppendF32(nil, 1)},
				{Command: wire.SetThrusters, Payload: wire.AppendF32(nil, float32(turn))},
				{Command: wire.ShootAhead, Payload: wire.AppendU16([]byte{0}, 15)}, {Command: wire.Heartbeat},
			} {
				think()
				p.Base = b.id
				f.post(p)
			}
		}
	}
}

// brawl plays six brawlers. timing seeds their ids, the order in which they join and how long they think.
func brawl(t *testing.T, seed, timing uint64, record string) (table *Table, states [6][]wire.State) {
	synctest.Test(t, func(t *testing.T) {
		random, f, setup := rand.New(rand.NewPCG(timing, 0)), &fakeProxy{t: t}, ember(seed)
		var recorder *recording.Recorder
		if record != "" {
			recorder = must(recording.Create(record, setup, func(err error) { t.Error(err) }))
		}
		var bots [len(states)]*brawler
		for i, id := range random.Perm(len(bots)) {
			bots[i] = &brawler{id: uint16(id + 1), quits: 300 + 1000*i, inbox: make(chan wire.Packet, 4096)}
			own := rand.New(rand.NewPCG(timing, uint64(i)))
			go bots[i].play(f, func() { time.Sleep(time.Duration(own.IntN(1000)) * time.Microsecond) })
		}
		f.react = func(p wire.Packet) {
			for _, b := range bots {
				if p.Base == b.id || p.Command == wire.Heartbeat {
					b.inbox <- p
				}
			}
		}
		m := &Match{Options: f.options(setup), Players: len(bots), Ticks: 600, Wait: time.Second}
		m.Recorder = recorder
		stop := background(t, func(ctx context.Context) (err error) {
			table, err = m.Run(ctx)
			return err
		})
		f.send(join(50, "passer-by", 0), request(wire.PlayerRemoved, 50, ""))
		for _, i := range random.Perm(len(bots)) {
			f.send(join(bots[i].id, fmt.Sprint("bot ", i), uint8(i%2)))
		}
		time.Sleep(time.Duration(random.IntN(2000)) * time.Millisecond)
		f.send(request(wire.StartViewing, 60, ""))
		time.Sleep(time.Minute)
		if err := stop(); err != nil {
			t.Error(err)
		}
		if err := recorder.Close(); err != nil {
			t.Error(err)
		}
		synctest.Wait()
		for i, b := range bots {
			close(b.inbox)
			states[i] = b.states
		}
	})
	return table, states
}

func TestAMatchDoesNotDependOnTiming(t *testing.T) {
	want, wantStates := brawl(t, 1, 0, "")
	kills := uint32(0)
	for _, l := range want.Lines {
		if kills += l.Kills; (l.Name == "bot 0") != (l.Left == "it left in tick 301") {
			t.Errorf("%s: %q", l.Name, l.Left)
		}
	}
	if len(want.Lines) != 6 || want.Ticks != 600 || kills == 0 {
		t.Fatalf("the brawl gave %+v", want)
	}
	for timing := range uint64(2) {
		if got, states := brawl(t, 1, timing+1, ""); !cmp.Equal(got, want) || !slices.EqualFunc(states[:], wantStates[:], slices.Equal) {
			t.Errorf("timing %d changed a ship's flight, or the table:\n%s", timing+1, cmp.Diff(want, got))
		}
	}
	if _, states := brawl(t, 2, 0, ""); slices.Equal(states[1], wantStates[1]) {
		t.Error("another seed gave the same flight")
	}
}

// told returns what a player has been told outside any session.
func told(f *fakeProxy, player uint16) (texts []string) {
	for _, p := range f.all(wire.Failure, wire.PlayerRemoved) {
		switch {
		case p.Base != player || p.HasSession:
		case p.Command == wire.Failure:
			texts = append(texts, p.Exception().Error())
		default:
			texts = append(texts, "removed")
		}
	}
	return texts
}

func refusals(f *fakeProxy) (texts []string) {
	for _, p := range f.all(wire.Failure) {
		if p.HasSession {
			texts = append(texts, fmt.Sprint(p.Base, ": ", p.Exception()))
		}
	}
	return texts
}

func TestAMatchLeavesTheSlowBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, table := &fakeProxy{t: t}, new(Table)
		m := &Match{Options: f.options(ember(1)), Players: 3, Reserved: []string{"ada"}, Ticks: 3, Wait: 5 * time.Second}
		stop := background(t, func(ctx context.Context) (err error) {
			table, err = m.Run(ctx)
			return err
		})
		f.send(join(2, "slow", 0), join(3, "flood", 0), join(4, "late", 0))
		time.Sleep(time.Hour) // the limit is not for joining
		f.send(join(1, "ada", 1), join(5, "later", 0), edit(1), done(1), done(2), done(3))
		f.send(done(1), request(wire.RegisterShip, 2, "ship"))
		for range 20 {
			f.send(wire.Packet{Command: wire.SetEngine, Base: 3, Payload: make([]byte, wire.MaxPayload)})
		}
		if time.Sleep(5*time.Second - 1); f.count(wire.Heartbeat) != 2 || told(f, 2) != nil {
			t.Errorf("just within the limit: %d heartbeats, and %q", f.count(wire.Heartbeat), told(f, 2))
		}
		time.Sleep(time.Nanosecond)
		f.send(done(1))
		if err := stop(); err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := table.Write(&text); err != nil {
			t.Error(err)
		}
		got := slices.Concat(told(f, 1), told(f, 2), told(f, 3), refusals(f), strings.Split(text.String(), "\n"))
		if diff := cmp.Diff([]string{
			"the match is over: rank 1 of 3, points 0", "removed",
			"left behind: it did not finish tick 2 within 5s", "removed",
			"left behind: it sent over 1024 KiB ahead of tick 2", "removed",
			"4: the join was refused: a tournament's rule", "5: the join was refused: a tournament's rule",
			"9: the map and the scores cannot be changed during a match", "2: join a universe first",
			"Ember after 3 ticks (0.15 s)",
			"Rank  Player  Team   Points  Mission  Kills  Deaths  Crashes",
			"1     ada     Teal   0       0        0      0       0",
			"1     flood   Amber  0       0        0      0       0",
			"1     slow    Amber  0       0        0      0       0",
			"flood did not finish: it sent over 1024 KiB ahead of tick 2",
			"slow did not finish: it did not finish tick 2 within 5s", "",
		}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAMatchKeepsItsPaceAndCanBeCalledOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t}
		f.react = func(p wire.Packet) {
			if p.Command == wire.Heartbeat && p.Helper == 1 {
				f.post(done(1))
			}
		}
		m := &Match{Options: f.options(ember(1)), Players: 1, Ticks: 1000, Pace: tickTime}
		stop := background(t, func(ctx context.Context) error {
			_, err := m.Run(ctx)
			return err
		})
		f.send(join(1, "ada", 0))
		time.Sleep(3 * time.Second)
		if err := stop(); err == nil || m.Game.Tick() != 60 || !slices.Equal(told(f, 1), []string{"the match was called off", "removed"}) {
			t.Errorf("it ended with %v in tick %d, and told %q", err, m.Game.Tick(), told(f, 1))
		}
	})
}

func TestAReplayShowsTheMatchToViewers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "brawl.mcap")
	want, _ := brawl(t, 1, 0, path)
	for i := range want.Lines {
		want.Lines[i].Left = ""
	}
	file := must(recording.Open(path))
	defer file.Close()
	outcome := must(file.Verify(t.Context(), catalog(), func(float64) {}))
	if diff := cmp.Diff(want, NewTable(file.Setup.Map, outcome.Standings, outcome.Ticks)); diff != "" || outcome.Inexact != nil {
		t.Errorf("flat out: %v\n%s", outcome.Inexact, diff)
	}
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t}
		background(t, (&Replay{Options: f.options(&file.Setup), Players: outcome.Players, Warp: 10, Start: func() (*game.Game, *recording.Tape, error) {
			return must(file.Setup.Game(catalog())), must(file.Tape()), nil
		}}).Run)
		time.Sleep(time.Minute) // it waits for a viewer, here one with a recorded player's id
		f.send(request(wire.StartViewing, 1, ""), join(2, "ada", 0), edit(1))
		for round := range 2 {
			time.Sleep(4 * time.Second)
			f.send(request(wire.QueryScores, 1, ""))
			var standings []wire.Standing
			for r := wire.Read(f.all(wire.QueryScores)[round].Payload); r.More(); {
				standings = append(standings, r.Standing())
			}
			if diff := cmp.Diff(want, NewTable(file.Setup.Map, standings, 600)); diff != "" {
				t.Errorf("showing %d:\n%s", round+1, diff)
			}
			time.Sleep(interval * tickTime)
		}
		known := map[string]bool{}
		for _, p := range f.all(wire.NewUnit, wire.GoneUnit, wire.ShipState) {
			var u wire.Unit
			if r := wire.Read(p.Payload); p.Command == wire.GoneUnit {
				delete(known, r.Text())
			} else if p.Command != wire.NewUnit || p.Base != 1 || u.Unmarshal(wire.Kind(p.Helper), p.Payload) != nil || known[u.Name] {
				t.Fatalf("the viewer was sent %+v", p)
			}
			known[u.Name] = true
		}
		if !known["bot 1:ship"] || len(refusals(f)) != 2 {
			t.Errorf("the viewer knows %v, and was refused %q", known, refusals(f))
		}
	})
}

func TestAViewerDoesNotProlongAnAbandonedMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t}
		m := &Match{Options: f.options(ember(1)), Players: 1, Ticks: 100}
		stop := background(t, func(ctx context.Context) error {
			_, err := m.Run(ctx)
			return err
		})
		f.send(request(wire.StartViewing, 60, ""), join(1, "ada", 0))
		f.send(done(1), wire.Packet{Command: wire.PlayerRemoved, Base: 1})
		if err := stop(); err != nil || m.Game.Tick() != 1 {
			t.Errorf("it ended with %v in tick %d", err, m.Game.Tick())
		}
	})
}
