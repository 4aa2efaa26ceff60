package host

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
)

// waiter is a link that waits in the world's time.
type waiter struct {
	tick int64               // it waits no longer than this
	done func(sim.View) bool // or until this holds; may be nil
	over chan struct{}
}

func (w *waiter) satisfied(world *sim.World) bool {
	return w.done != nil && w.done(world.View()) || world.Tick >= w.tick
}

// Lockstep reports whether the world advances only while someone waits on it.
func (h *Host) Lockstep() bool { return h.options.Lockstep }

// Until returns once done holds, and frames show that tick. done is asked at once, and then after
// every tick, leap and command, with the world locked. In lock-step this is what advances the world.
func (h *Host) Until(ctx context.Context, done func(sim.View) bool) error {
	return h.UntilTick(ctx, math.MaxInt64, done)
}

// UntilTick is Until that also returns at a tick, which no leap passes. done may be nil.
func (h *Host) UntilTick(ctx context.Context, tick int64, done func(sim.View) bool) error {
	w := &waiter{tick, done, make(chan struct{})}
	h.mu.Lock()
	if w.satisfied(h.world) {
		h.mu.Unlock()
		return nil
	}
	h.waiters = append(h.waiters, w)
	h.mu.Unlock()
	h.nudge()
	err := ErrStopped
	select {
	case <-w.over:
		return nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-h.stopped:
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.Index(h.waiters, w)
	if i < 0 { // it was satisfied meanwhile
		return nil
	}
	h.waiters = slices.Delete(h.waiters, i, i+1)
	return err
}

// Hold stops the ticks, but not the commands, until release is called. It takes no lock, so a
// function given to Until may call it to stop the world on that very tick.
func (h *Host) Hold() (release func()) {
	h.holds.Add(1)
	return sync.OnceFunc(func() {
		h.holds.Add(-1)
		h.nudge()
	})
}

func (h *Host) nudge() {
	select {
	case h.wanted <- struct{}{}:
	default:
	}
}

// halted reports whether no tick may run. The lock is held.
func (h *Host) halted() bool {
	return h.world.Paused || h.holds.Load() > 0 || h.options.Limit != nil && h.options.Limit() <= 0
}

// wake lets go the waiters that are satisfied, and reports whether there were any. The lock is held.
func (h *Host) wake() bool {
	published := false
	h.waiters = slices.DeleteFunc(h.waiters, func(w *waiter) bool {
		if !w.satisfied(h.world) {
			return false
		}
		if !published {
			h.publish()
			published = true
		}
		close(w.over)
		return true
	})
	return published
}

// nearestWait shortens a run of ticks so that it passes no waiter's, nor the limit. The lock is held.
func (h *Host) nearestWait(ticks int64) int64 {
	if h.options.Limit != nil {
		ticks = min(ticks, h.options.Limit())
	}
	for _, w := range h.waiters {
		ticks = min(ticks, max(1, w.tick-h.world.Tick))
	}
	return ticks
}

// lockstep runs the world flat out while anyone waits on it, and otherwise not at all.
func (h *Host) lockstep(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case b := <-h.queue:
			h.apply(b)
		case <-h.wanted:
		}
		if h.sprint() {
			h.nudge()
		}
	}
}

// sprint advances for one slice at most, and reports whether there is more to do.
func (h *Host) sprint() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for deadline := time.Now().Add(slice); len(h.waiters) > 0 && !h.halted(); {
		ticks, woke := h.advance(math.MaxInt64)
		if h.ticks.Add(uint64(ticks)); !woke && time.Now().After(deadline) {
			h.publish()
			return true
		}
	}
	return false
}
