package host

import (
	"context"
	"time"
)

const (
	// longestBeat keeps frames coming from a world with a slow tick or a high warp.
	longestBeat = 20 * time.Millisecond
	// slice is how long the world may stay locked while it catches up.
	slice = 2 * time.Millisecond
	// maxLag is how far behind the clock the world may fall before the lost time is given up.
	maxLag = 250 * time.Millisecond
)

// pace keeps the world's time in step with the wall clock, times the warp.
func (h *Host) pace(ctx context.Context) {
	h.mu.Lock()
	period := max(time.Millisecond, min(time.Duration(float64(time.Second)/h.world.Rate), longestBeat))
	h.beats.next, h.beats.period = time.Now().Add(period), period
	beat := time.NewTicker(period)
	h.mu.Unlock()
	defer beat.Stop()
	last := h.began
	owed := 0.5 // ticks; starting half-way keeps jitter in the beat from doubling or skipping one
	for {
		select {
		case <-ctx.Done():
			return
		case b := <-h.queue:
			h.apply(b)
		case <-beat.C:
			now := time.Now()
			owed = h.catchUp(owed, now.Sub(last), now.Add(longestBeat))
			last = now
			for range len(h.queue) { // a world that cannot keep up must still hear its commands
				h.apply(<-h.queue)
			}
		}
	}
}

// catchUp runs the ticks that elapsed adds to owed, until a deadline, and returns those still owed.
func (h *Host) catchUp(owed float64, elapsed time.Duration, deadline time.Time) float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.beats.start(time.Now())
	w := h.world
	gain, changed := h.sharer.Beat(time.Since(h.began))
	if changed && (w.Paused || gain == 0) { // else the next tick will show it
		h.publish()
	}
	if h.halted() {
		return 0.5
	}
	perSecond := w.Rate * w.Warp
	if owed += gain * elapsed.Seconds() * perSecond; owed > maxLag.Seconds()*perSecond+2 {
		owed = longestBeat.Seconds()*perSecond + 1.5
		h.late.Add(1)
	}
	ticks, warp, pause := int64(0), w.Warp, time.Now().Add(slice)
	for owed >= 1 && !h.halted() {
		step, _ := h.advance(int64(owed))
		ticks, owed = ticks+step, owed-float64(step)
		if w.Paused || w.Warp != warp { // a tape or a warp to a time has changed them
			owed = 0.5
		}
		if now := time.Now(); now.After(deadline) {
			break
		} else if now.After(pause) {
			h.mu.Unlock() // let views in
			pause = now.Add(slice)
			h.mu.Lock()
		}
	}
	if ticks > 0 || w.Paused {
		h.ticks.Add(uint64(ticks))
		h.publish()
	}
	return owed
}

// advance moves the world on, and returns by how many ticks, and whether that ended a wait. Only a
// tape goes past the limit.
func (h *Host) advance(limit int64) (ticks int64, woke bool) {
	if h.options.Tape != nil {
		ticks = h.playTape()
	} else {
		before := h.world.Tick
		h.world.Advance(h.nearestWait(limit))
		h.sharer.Ticked()
		h.observe()
		ticks = h.world.Tick - before
	}
	return ticks, h.wake()
}
