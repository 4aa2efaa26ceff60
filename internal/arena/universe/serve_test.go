package universe

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestTicksOnlyWhileSomeoneIsIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, disk := &fakeProxy{t: t}, new(slowStore)
		stop := background(t, (&Live{Options: f.options(ember(1)), Store: disk}).Run)
		if told := f.all(wire.TeamInfo, wire.GalaxyInfo, wire.UniverseInfo); len(told) < 4 || told[len(told)-1].Command != wire.UniverseInfo {
			t.Fatalf("it announced %v", told)
		}
		time.Sleep(time.Minute)
		if beats, echoes := f.count(wire.Heartbeat), f.count(wire.Echo); beats != 0 || echoes != 30 {
			t.Errorf("an idle minute had %d heartbeats and %d echoes", beats, echoes)
		}
		f.send(join(1, "ada", 0))
		time.Sleep(7 * time.Second)
		if beats := f.count(wire.Heartbeat); beats != 140 || disk.tick != 100 {
			t.Errorf("7 s had %d heartbeats, and tick %d is stored", beats, disk.tick)
		}
		f.send(request(wire.PlayerRemoved, 1, ""))
		commits := disk.commits
		time.Sleep(time.Minute)
		if beats := f.count(wire.Heartbeat); beats != 140 || disk.tick != 140 || disk.commits != commits {
			t.Errorf("after the part: %d heartbeats, tick %d is stored, and %d more commits", beats, disk.tick, disk.commits-commits)
		}
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
}

func TestASlowGameIsToldOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t, react: func(wire.Packet) { time.Sleep(2 * tickTime) }}
		stop := background(t, (&Live{Options: f.options(ember(1)), Store: new(slowStore)}).Run)
		f.send(join(1, "ada", 0))
		time.Sleep(time.Minute)
		if synctest.Wait(); len(f.notes) != 1 || !strings.Contains(f.notes[0], "ticks a second, not 20") {
			t.Errorf("the notes are %q", f.notes)
		}
		_ = stop()
		time.Sleep(time.Second) // for the proxy's last read
	})
}

func edit(n int) wire.Packet {
	p := request(wire.UpdateUnit, 9, fmt.Sprintf(`<Moon Name="Moon %d" PositionX="9000"/>`, n))
	p.Session = uint8(n)
	return p
}

func TestASlowDiskDelaysAcknowledgementsAndNoTick(t *testing.T) {
	for _, delay := range []time.Duration{0, 3 * time.Millisecond, 70 * time.Millisecond, 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			f, disk := &fakeProxy{t: t}, &slowStore{delay: delay}
			stop := background(t, (&Live{Options: f.options(ember(1)), Store: disk}).Run)
			began := time.Now()
			f.send(join(1, "ada", 0))
			const edits = 200
			for n := range edits {
				f.send(edit(n))
				time.Sleep(13 * time.Millisecond)
			}
			if err := stop(); err != nil { // which must send what is still held
				t.Error(err)
			}
			answers, beats := f.all(wire.UpdateUnit), f.all(wire.Heartbeat)
			for n, a := range answers {
				if safe, ok := disk.units[fmt.Sprint("Moon ", n)]; int(a.Session) != n || !ok || !a.at.Equal(safe) {
					t.Fatalf("delay %v: answer %d is in session %d at %v, and was stored at %v", delay, n, a.Session, a.at, safe)
				}
			}
			for i, beat := range beats {
				if late := beat.at.Sub(began) - time.Duration(i+1)*tickTime; late > patience {
					t.Fatalf("delay %v: heartbeat %d is %v late", delay, i, late)
				}
			}
			if len(answers) != edits || len(beats) != 52 || delay > time.Second && disk.commits > 5 {
				t.Errorf("delay %v: %d answers, %d heartbeats and %d commits", delay, len(answers), len(beats), disk.commits)
			}
		})
	}
}

func TestAFailingDiskAcknowledgesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, full := &fakeProxy{t: t}, errors.New("the disk is full")
		stop := background(t, (&Live{Options: f.options(ember(1)), Store: &slowStore{delay: time.Second, err: full}}).Run)
		f.send(edit(1), join(1, "ada", 0), request(wire.QueryScores, 1, ""))
		time.Sleep(5 * time.Second)
		beats := f.count(wire.Heartbeat)
		if err := stop(); !errors.Is(err, full) || beats > 40 || f.count(wire.UpdateUnit, wire.ScoresUpdate, wire.QueryScores) != 0 {
			t.Errorf("it ended with %v after %d heartbeats, and acknowledged %v", err, beats, f.all(wire.UpdateUnit, wire.ScoresUpdate, wire.QueryScores))
		}
	})
}

func TestANewProxyFindsNoPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t}
		background(t, (&Live{Options: f.options(ember(1)), Store: new(slowStore)}).Run)
		f.send(append([]wire.Packet{join(1, "ada", 0), request(wire.StartViewing, 2, "")}, launch(1)...)...)
		time.Sleep(time.Second)
		f.refuse(&wire.Refusal{Reason: wire.TryLater})
		f.conn.Close()
		time.Sleep(time.Minute)
		synctest.Wait()
		if f.logins > 40 || len(f.notes) != 2 {
			t.Errorf("a minute's outage had %d logins, and the notes %q", f.logins, f.notes)
		}
		f.refuse(nil)
		time.Sleep(2 * lastRetry)
		if f.count(wire.UniverseInfo) != 1 || f.count(wire.Heartbeat, wire.ShipGone, wire.PlayerRemoved) != 0 {
			t.Errorf("the new proxy heard %v", f.heard)
		}
		f.send(append([]wire.Packet{join(1, "ada", 0), request(wire.StartViewing, 2, "")}, launch(1)...)...)
		if refusals := f.all(wire.Failure); len(refusals) != 0 || f.count(wire.ShipCreated) != 1 {
			t.Errorf("the same ids and names were refused: %v", refusals)
		}
	})
}

func TestASilentProxyIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := &fakeProxy{t: t, mute: true}
		background(t, (&Live{Options: f.options(ember(1)), Store: new(slowStore)}).Run)
		time.Sleep(silence + time.Second)
		if f.count(wire.UniverseInfo) != 2 || !strings.Contains(f.notes[0], "said nothing for 15s") {
			t.Errorf("%d logins, and the notes %q", f.logins, f.notes)
		}
	})
}

func TestARefusalForGoodEndsIt(t *testing.T) {
	for _, reason := range []wire.Reason{wire.WrongLogin, wire.Replaced} {
		synctest.Test(t, func(t *testing.T) {
			f, why := &fakeProxy{t: t}, &wire.Refusal{Reason: reason}
			if reason == wire.WrongLogin {
				f.refusal = why
			}
			stop := background(t, (&Live{Options: f.options(ember(1)), Store: new(slowStore)}).Run)
			f.send(why.Packet())
			time.Sleep(time.Minute)
			if err := stop(); err == nil || !strings.Contains(err.Error(), why.Error()) || f.logins != 1 {
				t.Errorf("it ended with %v after %d logins", err, f.logins)
			}
		})
	}
}

func TestCompany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, told := &fakeProxy{t: t}, []bool{}
		background(t, (&Live{Options: f.options(ember(1)), Store: new(slowStore), Extras: []string{"extra"}, Company: func(c bool) { told = append(told, c) }}).Run)
		for i, step := range []struct {
			packet wire.Packet
			want   []bool
		}{
			{join(1, "extra", 0), nil},
			{join(2, "ada", 9), nil}, // no such team
			{join(2, "ada", 1), []bool{true}},
			{request(wire.StartViewing, 3, ""), nil},
			{request(wire.StartViewing, 3, ""), nil}, // it does already
			{request(wire.PlayerRemoved, 2, ""), nil},
			{request(wire.StopViewing, 3, ""), []bool{false}},
			{request(wire.StartViewing, 3, ""), []bool{true}},
			{wire.Packet{Command: wire.PlayerRemoved, Base: 3}, []bool{false}},
		} {
			told = nil
			if f.send(step.packet); !slices.Equal(told, step.want) {
				t.Errorf("step %d told %v; want %v", i, told, step.want)
			}
		}
	})
}
