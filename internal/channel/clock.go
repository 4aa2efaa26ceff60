package channel

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Times of the clock, in real seconds.
const (
	idleRate = 30   // frames a second while no host drives them
	silence  = 0.5  // after which a host counts as stopped
	maxLag   = 0.25 // between a stamp and its frame's arrival
	leap     = 2.0  // a world that gains this much at once has been loaded afresh
	pull     = 0.01 // the share of its lag that a stamp makes up in a frame
)

const maxRate = 1e6

// clock stamps frames with the real time at which they should be seen. Frames arrive unevenly, and
// at orbital speed a millisecond is metres, so stamps are spaced by the host's own time, and only
// drawn slowly towards the times of arrival.
type clock struct {
	stamp   float64 // of the latest frame; it always rises
	time    float64 // what effects age by: it follows the world's, and runs on without a host
	arrived float64 // of the host's latest frame
	host    float64 // the world's time in that frame
	timed   bool    // it has moved on since the last cut
	scene   uint32  // counts the cuts, across which nothing is interpolated
}

func (k *clock) cut() { k.scene, k.timed = k.scene+1, false }

// follow stamps a host's frame.
func (k *clock) follow(now, time, rate float64) {
	time, rate = finite(time), geom.Clamp(finite(rate), 0, maxRate)
	passed, next := time-k.host, now
	switch {
	case passed < 0 || passed > (now-k.arrived+leap)*max(rate, 1):
		k.cut()
	case rate == 0 || passed > 0 || k.timed:
		if due := k.stamp + passed/rate; math.Abs(now-due) < maxLag { // never, in a pause
			next = due + (now-due)*pull
		}
		k.time, k.timed = k.time+passed, k.timed || passed > 0
	default: // a host that keeps no time must not freeze the smoke
		k.time += max(now-k.stamp, 0) * rate
	}
	k.stamp, k.arrived, k.host = max(next, k.stamp+1e-4), now, time
}

// idle stamps a frame of the channel's own if one is due, and reports whether it did.
func (k *clock) idle(now float64, hosted bool) bool {
	if hosted && now-k.arrived < silence || now-k.stamp < 0.5/idleRate {
		return false
	}
	k.time += now - k.stamp
	k.stamp = now
	return true
}
