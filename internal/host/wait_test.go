package host

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func tickOf(h *Host) int64 {
	defer h.Release()
	return h.Look().Tick()
}

func TestLockstepAdvancesOnlyForAWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHost(t, 50)
		h.options.Lockstep, h.options.Limit = true, func() int64 { return 60000 - h.world.Tick }
		go func() { _ = h.Run(t.Context()) }()
		check(t, h.Do(t.Context(), sim.Command{Name: "sim.warp", Value: signal.Num(1000)}))
		time.Sleep(time.Minute)
		if got := tickOf(h); got != 0 {
			t.Errorf("it ran to tick %d with no one waiting", got)
		}
		check(t, h.UntilTick(t.Context(), 12345, nil))
		if synctest.Wait(); tickOf(h) != 12345 {
			t.Errorf("a leap passed the wait, to tick %d", tickOf(h))
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if err := h.Until(ctx, func(sim.View) bool { return false }); !errors.Is(err, context.DeadlineExceeded) || tickOf(h) != 60000 {
			t.Errorf("at the limit: %v, at tick %d", err, tickOf(h))
		}
	})
}

func TestHoldStopsTheClockOnItsTick(t *testing.T) {
	running(t, 50, func(t *testing.T, h *Host) {
		check(t, h.Do(t.Context(), sim.Command{Name: "sim.warp", Value: signal.Num(50)}))
		var release func()
		check(t, h.Until(t.Context(), func(v sim.View) bool {
			if v.Tick() == 777 {
				release = h.Hold()
			}
			return release != nil
		}))
		if time.Sleep(time.Second); tickOf(h) != 777 {
			t.Errorf("held at tick 777, it is at %d", tickOf(h))
		}
		release()
		if time.Sleep(time.Second); tickOf(h) < 3000 || tickOf(h) > 3400 {
			t.Errorf("a second after its release it is at tick %d; want about 3277, with no time made up", tickOf(h))
		}
	})
}
