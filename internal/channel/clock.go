package channel

import "math"

// Times of the clock, in real seconds.
const (
	idleRate = 30   // frames a second while no host drives them
	silence  = 0.5  // after which a host counts as stopped
	maxLag   = 0.25 // between a stamp and its frame's arrival
	leap     = 2.0  // a world that gains this much at once has been loaded afresh
	pull     = 0.01 // the share of its lag that a stamp makes up in a frame
)

// clock stamps frames with the real time at which they should be seen. Frames arrive unevenly, and
// at orbital speed a millisecond is metres, so stamps are spaced by the host's own time, and only
// drawn slowly towards the times of arrival.
type clock struct {
	stamp   float64 // of the latest frame; it always rises
	time    float64 // what effects age by: it follows the world's, and runs on without a host
	arrived float64 // of the host's latest frame
	host    float64 // the world's time in that frame
	scene   uint32  // counts the cuts, across which nothing is interpolated
}

func (k *clock) cut() { k.scene++ }

// follow stamps a host's frame.
func (k *clock) follow(now, time, rate float64) {
	passed, waited := time-k.host, now-k.arrived
	if passed < 0 || passed > (waited+leap)*max(rate, 1) {
		k.cut()
	}
	next := now
	if passed > 0 && rate > 0 {
		if due := k.stamp + passed/rate; math.Abs(now-due) < maxLag {
			next = due + (now-due)*pull
		}
	}
	next = max(next, k.stamp+1e-4)
	if rate > 0 && passed == 0 { // a host that keeps no time must not freeze the smoke
		k.time += (next - k.stamp) * rate
	} else {
		k.time += max(passed, 0)
	}
	k.stamp, k.arrived, k.host = next, now, time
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
