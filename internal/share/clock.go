package share

import (
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// How a peer's clock is steered. Times are in seconds of the wall's.
const (
	safety    = 0.05 // of lead, for the beats on both sides
	gentle    = 0.05 // the most by which it runs fast or slow while it is about right
	wayOff    = 0.25 // past this it runs flat out, or waits
	closeBy   = 0.02 // until it is within this
	fastest   = 8
	hopeless  = 3    // so far behind that a new Start is quicker
	smoothing = 0.05 // of each snapshot's word on where the host is
)

// clock keeps a peer far enough ahead that its commands reach the host in time. A command that is
// sent as the snapshot of tick T comes in gets there a round trip after T, however the two ways share it.
type clock struct {
	roundTrip, jitter float64
	target            float64 // the tick at which the peer should be
	last              time.Duration
	coarse            bool
}

// measure takes a sample of the round trip, and smooths it much as TCP does.
func (c *clock) measure(sample time.Duration) {
	s := geom.Clamp(sample.Seconds(), 0, Silence.Seconds())
	if c.roundTrip == 0 || math.Abs(s-c.roundTrip) > wayOff && s < c.roundTrip {
		c.roundTrip = s
	}
	c.jitter += (math.Abs(s-c.roundTrip) - c.jitter) / 16
	c.roundTrip += (s - c.roundTrip) / 8
}

// lead is how far the peer should be ahead of a snapshot that has just come.
func (c *clock) lead() float64 { return c.roundTrip + 3*c.jitter + safety }

// heard takes the tick of a snapshot. speed is in ticks a second; sudden says that the host's clock has changed.
func (c *clock) heard(tick int64, speed float64, sudden bool) {
	want := float64(tick) + c.lead()*speed
	if sudden || math.Abs(want-c.target) > 2*wayOff*speed {
		c.target, c.coarse = want, true
	}
	c.target += smoothing * (want - c.target)
}

// advance moves the target on to now.
func (c *clock) advance(now time.Duration, speed float64) {
	c.target, c.last = c.target+(now-c.last).Seconds()*speed, now
}

// behind is the time by which a peer at a tick trails its target.
func (c *clock) behind(tick int64, speed float64) float64 {
	ticks := c.target - float64(tick)
	return math.Copysign(max(0, math.Abs(ticks)-1), ticks) / speed // it can be no nearer than a tick
}

// gain is the factor on the world's speed that brings it to the target.
func (c *clock) gain(behind float64) float64 {
	if c.coarse = math.Abs(behind) > wayOff || c.coarse && math.Abs(behind) > closeBy; c.coarse {
		return geom.Clamp(1+behind/(2*closeBy), 0, fastest)
	}
	return 1 + geom.Clamp(behind, -gentle, gentle)
}
