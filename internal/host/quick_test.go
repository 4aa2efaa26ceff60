package host

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// runningWith is running with options, which may depend on the world.
func runningWith(t *testing.T, options func(*sim.World) Options, test func(t *testing.T, h *Host, notices chan string)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w, notices := newHost(t, 50).world, make(chan string, 100)
		o := options(w)
		o.Notify = func(message string) { notices <- message }
		h := NewWith(w, o)
		go func() {
			if err := h.Run(t.Context()); err != nil {
				t.Error(err)
			}
		}()
		test(t, h, notices)
	})
}

func fire(name string) sim.Command { return set(name, "true") }

func wantRefusal(t *testing.T, h *Host, want string, commands ...sim.Command) {
	t.Helper()
	if err := h.Do(t.Context(), commands...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want %q", err, want)
	}
}

func TestQuickloadAndRevert(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		tank := ""
		h.View(func(v sim.View) {
			catalog, _ := v.Catalog(sim.Active)
			for _, info := range catalog {
				if strings.HasSuffix(info.Name, ".locked") {
					tank = info.Name
				}
			}
		})
		s := subscribe(t, h, "control.throttle", tank, "resource.ElectricCharge.max", "sim.warp")
		charge := latest(s).Values[2].Num
		want := func(tick int64, throttle float64, locked bool) {
			t.Helper()
			f := latest(s)
			if f.Tick != tick || f.Values[0].Num != throttle || f.Values[1] != signal.Flag(locked) || f.Values[2].Num != charge || f.Values[3].Num != 2 {
				t.Fatalf("%+v; want tick %d, throttle %g, locked %v", f, tick, throttle, locked)
			}
		}
		pass(time.Second)
		check(t, h.Do(t.Context(), set("control.throttle", "0.5"), fire(tank), fire(sim.Quicksave)))
		check(t, h.Do(t.Context(), set("control.throttle", "1"), set(tank, "false"), set("sim.warp", "2")))
		pass(time.Second)
		want(150, 1, false)
		check(t, h.Do(t.Context(), fire(sim.Quickload)))
		want(50, 0.5, true)
		pass(time.Second)
		want(150, 0.5, true)
		check(t, h.Do(t.Context(), fire(sim.Revert), fire("sim.paused")))
		pass(time.Second)
		want(0, 0, false)
		check(t, h.Do(t.Context(), fire(sim.Quickload)))
		want(50, 0.5, true)

		var log []string
		h.View(func(v sim.View) {
			lines := v.Log(0)
			for i, line := range lines {
				if log = append(log, line.Text); i > 0 && line.Seq != lines[i-1].Seq+1 {
					t.Errorf("the log's numbers do not rise: %+v", lines)
				}
			}
		})
		if got := strings.Join(log, "; "); !strings.HasSuffix(got, "Quicksave; Back to the quicksave; Back to the start; Back to the quicksave") {
			t.Errorf("the log is %q", got)
		}
	})
}

func TestRefusedHostEventsChangeNothing(t *testing.T) {
	runningWith(t, func(*sim.World) Options { return Options{} }, func(t *testing.T, h *Host, notices chan string) {
		s := subscribe(t, h, "control.throttle")
		pass(time.Second)
		wantRefusal(t, h, "no quicksave yet", set("control.throttle", "1"), fire(sim.Quickload))
		wantRefusal(t, h, "cannot be sent together", fire(sim.Quicksave), fire(sim.Revert))
		wantRefusal(t, h, "takes 0 to 1", fire(sim.Revert), set("control.throttle", "7"))
		check(t, h.Do(t.Context(), set(sim.Revert, "false")))
		check(t, h.Post(fire(sim.Quickload)))
		if f, notice := latest(s), <-notices; f.Tick != 50 || f.Values[0].Num != 0 || notice != errNoQuicksave.Error() {
			t.Errorf("%+v, with the notice %q", f, notice)
		}
		pass(2 * time.Second)
		for range quickBurst {
			check(t, h.Do(t.Context(), fire(sim.Revert)))
		}
		wantRefusal(t, h, ErrBusy.Error(), fire(sim.Revert))
	})
}

func TestLockstepHasNoLimitOfQuickloads(t *testing.T) {
	runningWith(t, func(*sim.World) Options { return Options{Lockstep: true} }, func(t *testing.T, h *Host, _ chan string) {
		for range 3 * quickBurst {
			check(t, h.Do(t.Context(), fire(sim.Revert)))
		}
	})
}

func TestQuicksaveIsWrittenOffTheTick(t *testing.T) {
	var disk chan error
	runningWith(t, func(*sim.World) Options {
		disk = make(chan error) // on the fake clock
		return Options{Quicksaves: Quicksaves{Write: func(*cfg.Node) error { return <-disk }}}
	}, func(t *testing.T, h *Host, notices chan string) {
		answer := make(chan error, 1)
		go func() { answer <- h.Do(t.Context(), fire(sim.Quicksave)) }()
		pass(time.Second)
		if wantTicks(t, h, 50); len(answer) > 0 {
			t.Fatal("the sender was answered before the file was written")
		}
		disk <- io.ErrShortWrite
		if err := <-answer; !errors.Is(err, io.ErrShortWrite) || <-notices != err.Error() {
			t.Error(err)
		}
		check(t, h.Do(t.Context(), fire(sim.Quickload)))
	})
}

// fakeTape is 500 ticks that pause at the 10th and go to warp 2 at the 50th.
type fakeTape struct {
	w      *sim.World
	stored bool
}

func (f fakeTape) Advance() (int64, error) {
	if f.w.Tick == 500 {
		return 0, io.EOF
	}
	_ = f.w.Step()
	if f.w.Paused = f.w.Tick == 10; f.w.Tick == 50 || f.w.Tick == 400 {
		f.w.Warp = 2
	}
	return 1, nil
}

func (f fakeTape) Stored() bool                  { return f.stored }
func (fakeTape) StoredValue(string) signal.Value { return signal.Num(7) }

func TestTapeTakesOnlyPauseAndWarp(t *testing.T) {
	runningWith(t, func(w *sim.World) Options { return Options{Tape: fakeTape{w: w}} }, func(t *testing.T, h *Host, notices chan string) {
		pass(2 * time.Second)
		wantTicks(t, h, 150)
		wantRefusal(t, h, "this is a replay", fire("sim.paused"), set("control.throttle", "1"))
		wantRefusal(t, h, "this is a replay", fire(sim.Revert))
		wantRefusal(t, h, "takes 1 to", set("sim.warp", "0"))
		check(t, h.Do(t.Context(), fire("sim.paused"), set("sim.warp", "6")))
		pass(time.Second)
		wantTicks(t, h, 150)
		check(t, h.Do(t.Context(), set("sim.paused", "false")))
		pass(time.Second)
		wantTicks(t, h, 450)
		s := subscribe(t, h, "sim.paused")
		pass(time.Second)
		if f, notice := latest(s), <-notices; f.Tick != 500 || !f.Values[0].True() || notice != "The replay has ended." || len(notices) > 0 {
			t.Errorf("%+v, with the notice %q", f, notice)
		}
		wantRefusal(t, h, "has ended", set("sim.paused", "false"))
	})
}

func TestFramesShowStoredSignals(t *testing.T) {
	runningWith(t, func(w *sim.World) Options { return Options{Tape: fakeTape{w, true}} }, func(t *testing.T, h *Host, _ chan string) {
		if f := latest(subscribe(t, h, "flight.altitude", "sim.warp")); f.Time != 7 || f.Values[0].Num != 7 || f.Values[1].Num != 1 {
			t.Errorf("%+v", f)
		}
	})
}

func TestFramesCountLoads(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		s := subscribe(t, h)
		wantRefusal(t, h, "no quicksave", fire(sim.Quickload))
		for want, event := range []string{sim.Quicksave, sim.Quickload, sim.Revert} {
			check(t, h.Do(t.Context(), fire(event)))
			if got := latest(s).Loads; got != uint64(want) {
				t.Errorf("%d loads after %s; want %d", got, event, want)
			}
		}
	})
}

func TestRevertAsksForTheStartIfItIsNotKept(t *testing.T) {
	answer := errors.New("no start today")
	runningWith(t, func(w *sim.World) Options {
		start, err := w.Snapshot()
		check(t, err)
		return Options{Start: func() (*cfg.Node, error) { return start, answer }}
	}, func(t *testing.T, h *Host, _ chan string) {
		s := subscribe(t, h, "time")
		pass(time.Second)
		wantRefusal(t, h, "no start today", fire(sim.Revert))
		answer = nil
		check(t, h.Do(t.Context(), fire(sim.Revert)))
		if tick := latest(s).Tick; tick != 0 || h.start.World != nil {
			t.Errorf("at tick %d, with a snapshot kept: %v", tick, h.start.World != nil)
		}
	})
}
