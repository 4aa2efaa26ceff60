package host

import (
	"slices"
	"time"
)

// LatenessBounds are the upper ends of the buckets of Lateness, in seconds. They must not be changed.
var LatenessBounds = [...]float64{
	0.0001, 0.0002, 0.0004, 0.0006, 0.0008, 0.001, 0.0012, 0.0014, 0.0016, 0.0018, 0.002,
	0.0025, 0.003, 0.004, 0.005, 0.0075, 0.01, 0.02, 0.05, 0.1, 0.25,
}

// Lateness is a histogram of how long after each beat of the clock the world was locked to run
// its ticks. At 50 Hz and no warp, a beat is a tick.
type Lateness struct {
	Counts     [len(LatenessBounds) + 1]uint64 // the last is of those past every bound
	Sum, Worst time.Duration
}

// Lateness returns the histogram, which stays empty in lock-step.
func (h *Host) Lateness() Lateness {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.beats.Lateness
}

// beats is the clock's timetable, and how well it has been kept.
type beats struct {
	Lateness
	next   time.Time
	period time.Duration
}

// start counts every beat that is due, so that a stall counts for all those that it swallowed.
func (b *beats) start(now time.Time) {
	for ; b.period > 0 && !now.Before(b.next); b.next = b.next.Add(b.period) {
		late := now.Sub(b.next)
		bucket, _ := slices.BinarySearch(LatenessBounds[:], late.Seconds())
		b.Counts[bucket]++
		b.Sum, b.Worst = b.Sum+late, max(b.Worst, late)
	}
}
