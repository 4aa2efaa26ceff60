package host

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHost has a probe in orbit, and is not yet running.
func newHost(t *testing.T, rate float64) *Host {
	t.Helper()
	catalog, err := gamedata.Load()
	check(t, err)
	scenario, err := catalog.Scenario("probe")
	check(t, err)
	scenario.TickRate = rate
	world, err := catalog.World(scenario)
	check(t, err)
	return New(world)
}

// running tests a host on a fake clock.
func running(t *testing.T, rate float64, test func(*testing.T, *Host)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, rate)
		go func() {
			if err := h.Run(t.Context()); err != nil {
				t.Error(err)
			}
		}()
		test(t, h)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func set(name, value string) sim.Command { return sim.Command{Name: name, Value: signal.Str(value)} }

func subscribe(t *testing.T, h *Host, names ...string) *Subscription {
	t.Helper()
	s, err := h.Subscribe(sim.Active, names...)
	check(t, err)
	return s
}

func latest(s *Subscription) (f Frame) {
	s.Latest(&f)
	return f
}

func wantTicks(t *testing.T, h *Host, want uint64) {
	t.Helper()
	if s := h.Stats(); s.Ticks != want || s.LateTicks != 0 {
		t.Fatalf("%+v; want %d ticks, none late", s, want)
	}
}

func TestPaceFollowsTheClock(t *testing.T) {
	for _, rate := range []uint64{1, 20, 50, 60, 10000} {
		running(t, float64(rate), func(t *testing.T, h *Host) {
			for second := range uint64(3) {
				pass(time.Second)
				wantTicks(t, h, (second+1)*rate)
			}
		})
	}
}

func TestFramesComeEveryTick(t *testing.T) {
	for _, rate := range []float64{20, 50} {
		running(t, rate, func(t *testing.T, h *Host) {
			s, start := subscribe(t, h, "time"), time.Now()
			for tick := range int64(100) {
				<-s.Ready()
				f := latest(s)
				if lead := (f.Time - time.Since(start).Seconds()) * rate; f.Tick != tick || f.Values[0].Num != f.Time || lead > 0.51 || lead < -0.51 {
					t.Fatalf("frame %d at %g Hz, after %v: %+v", tick, rate, time.Since(start), f)
				}
			}
		})
	}
}

func TestWarp(t *testing.T) {
	for warp, ticks := range map[string]uint64{"2.5": 125, "100": 5000, "100000": 5000000} {
		running(t, 50, func(t *testing.T, h *Host) {
			check(t, h.Do(t.Context(), set("sim.warp", warp)))
			pass(time.Second)
			wantTicks(t, h, ticks)
			check(t, h.Do(t.Context(), set("sim.warp", "1")))
			pass(time.Second)
			wantTicks(t, h, ticks+50)
		})
	}
}

func TestPauseStopsTimeButNotCommands(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		s := subscribe(t, h, "control.throttle")
		check(t, h.Do(t.Context(), set("sim.paused", "true")))
		pass(time.Minute)
		check(t, h.Do(t.Context(), set("control.throttle", "0.5")))
		if f := latest(s); f.Tick != 0 || f.Values[0].Num != 0.5 {
			t.Errorf("paused: %+v", f)
		}
		check(t, h.Do(t.Context(), set("sim.paused", "false")))
		pass(time.Second)
		wantTicks(t, h, 50)
	})
}

func TestLostTimeIsGivenUp(t *testing.T) {
	h, far := newHost(t, 50), time.Now().Add(time.Hour)
	h.catchUp(0.5, 200*time.Millisecond, far)
	wantTicks(t, h, 10)
	h.catchUp(0.5, time.Hour, far) // as when a laptop wakes
	if s := h.Stats(); s.Ticks != 12 || s.LateTicks != 1 {
		t.Errorf("%+v; want 2 more ticks, and one late", s)
	}
	if owed := h.catchUp(0.5, 200*time.Millisecond, time.Time{}); owed != 9.5 {
		t.Errorf("%g ticks are owed past the deadline; want 9.5", owed)
	}
}

func TestWriterReadsItsOwnValue(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		s := subscribe(t, h, "control.throttle")
		for i := range 100 {
			want := signal.Num(float64(i) / 100)
			check(t, h.Do(t.Context(), sim.Command{Name: "control.throttle", Value: want}))
			h.View(func(v sim.View) {
				values, err := v.Signals(sim.Active)
				if framed := latest(s).Values[0]; err != nil || framed != want || values["control.throttle"] != want {
					t.Errorf("set %v; the frame has %v and the view %v, %v", want, framed, values["control.throttle"], err)
				}
			})
			time.Sleep(7 * time.Millisecond)
		}
	})
}

func TestBatchIsAllOrNone(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		s := subscribe(t, h, "control.throttle")
		for _, bad := range []sim.Command{set("control.nothing", "1"), set("control.pitch", "NaN"), set("flight.mach", "1"), {Vessel: "ghost", Name: "control.stage"}} {
			if h.Do(t.Context(), set("control.throttle", "1"), bad) == nil {
				t.Errorf("%+v was taken", bad)
			}
		}
		pass(time.Second)
		if f := latest(s); f.Values[0].Num != 0 || h.Stats().CommandsRefused != 4 {
			t.Errorf("%+v, %+v", f, h.Stats())
		}
	})
}

func TestFullQueueRefusesAndKeepsWhatItHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, batch := newHost(t, 50), make([]sim.Command, 1)
		s := subscribe(t, h, "control.throttle")
		for i := range queueSize {
			batch[0] = sim.Command{Name: "control.throttle", Value: signal.Num(float64(i+1) / queueSize / 2)}
			check(t, h.Post(batch...))
		}
		batch[0] = set("control.throttle", "1") // the queue must have its own copy
		if post, do := h.Post(batch...), h.Do(t.Context(), batch...); !errors.Is(post, ErrBusy) || !errors.Is(do, ErrBusy) {
			t.Errorf("Post: %v; Do: %v", post, do)
		}
		go func() { _ = h.Run(t.Context()) }()
		synctest.Wait()
		if f := latest(s); f.Values[0].Num != 0.5 || h.Stats().CommandsDropped != 2 {
			t.Errorf("%+v, %+v", f, h.Stats())
		}
	})
}

func TestSlowSubscriberDelaysNothing(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		slow, closed := subscribe(t, h, "time"), subscribe(t, h, "time")
		closed.Close()
		pass(10 * time.Second)
		wantTicks(t, h, 500)
		if f := latest(slow); f.Tick != 500 || f.Vessel != "wren" || !f.Flying || len(slow.Ready()) != 1 || latest(closed).Tick != 0 {
			t.Errorf("slow: %+v; closed: %+v", f, latest(closed))
		}
	})
}

func TestFramesAllocateNothing(t *testing.T) {
	h := newHost(t, 50)
	s, f := subscribe(t, h, "time", "flight.altitude", "orbit.body"), new(Frame)
	if n := testing.AllocsPerRun(100, func() { h.publish(); s.Latest(f) }); n != 0 {
		t.Errorf("%g allocations a frame", n)
	}
}

func TestSubscribeRefusesUnknownNames(t *testing.T) {
	h := newHost(t, 50)
	if _, err := h.Subscribe("ghost", "time"); !errors.Is(err, sim.ErrNoVessel) {
		t.Error(err)
	}
	if _, err := h.Subscribe(sim.Active, "flight.altitud"); err == nil || len(h.subs) != 0 {
		t.Errorf("%v, with %d subscriptions", err, len(h.subs))
	}
}

// fakeLink sends ten packets a second, until it is stopped or told to fail.
type fakeLink struct {
	name  string
	fail  chan error
	sent  atomic.Uint64
	ended atomic.Bool
}

func (l *fakeLink) Run(ctx context.Context, _ *Host) error {
	for time.Sleep(50 * time.Millisecond); ; time.Sleep(100 * time.Millisecond) {
		select {
		case <-ctx.Done():
			l.ended.Store(true)
			return ctx.Err()
		case err := <-l.fail:
			return err
		default:
			l.sent.Add(1)
		}
	}
}

func (l *fakeLink) Status() LinkStatus { return LinkStatus{Name: l.name, PacketsOut: l.sent.Load()} }

func TestLinksAreMeteredAndOneFailureStopsAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, result := newHost(t, 50), make(chan error)
		sound, frail := &fakeLink{name: "sound"}, &fakeLink{name: "frail", fail: make(chan error, 1)}
		go func() { result <- h.Run(t.Context(), sound, frail) }()
		pass(3 * time.Second)
		if s := h.Links(); len(s) != 2 || s[0].RateOut != 10 || s[0].RateIn != 0 || s[0].PacketsOut != 30 || s[0].Errors == nil {
			t.Errorf("%+v", s)
		}
		cause := errors.New("unplugged")
		frail.fail <- cause
		if err := <-result; !errors.Is(err, cause) || err.Error() != "frail link: unplugged" || !sound.ended.Load() {
			t.Errorf("Run returned %v; the other link had ended: %t", err, sound.ended.Load())
		}
		for range queueSize + 1 {
			if post, do := h.Post(), h.Do(t.Context()); !errors.Is(post, ErrStopped) || !errors.Is(do, ErrStopped) {
				t.Fatalf("after the end, Post: %v; Do: %v", post, do)
			}
		}
	})
}

func TestDoEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := newHost(t, 50).Do(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestListenErrorNamesTheSetting(t *testing.T) {
	first, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer first.Close()
	_, busy := net.Listen("tcp", first.Addr().String())
	for cause, want := range map[error]string{busy: "is in use", wsaAddrInUse: "is in use", errors.New("no such port"): "no such port"} {
		err := ListenError("x.listen", "here", cause)
		if !errors.Is(err, cause) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--set x.listen=") {
			t.Error(err)
		}
	}
}
