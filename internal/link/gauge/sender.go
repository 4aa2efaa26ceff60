package gauge

import (
	"time"

	"golang.org/x/time/rate"

	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

const (
	senderRate  = 2000 // inputs a second from one address and port; twice a fast USB stick's
	senderBurst = 1000

	streamGap = time.Second            // a longer pause ends a stream of one value
	pressGap  = 250 * time.Millisecond // a longer pause ends a press of the stage button
	holdGap   = 2 * time.Second        // the same, for a sender that is known to report releases
)

// sender is what the link remembers of one source of input. It tells a panel that streams its
// whole state from one that sends a packet per action; the protocol does not say which is which.
type sender struct {
	allowance *rate.Limiter
	last      [wire.NumControls]struct {
		value float64
		at    time.Time
		again bool // it was a repeat itself
	}
	inputs   uint64
	releases bool // it has reported the stage button as released
}

// withinRate spends one input of the sender's allowance, if any is left.
func (s *sender) withinRate(now time.Time) bool {
	if s.allowance == nil {
		s.allowance = rate.NewLimiter(senderRate, senderBurst)
	}
	return s.allowance.AllowN(now, 1)
}

// streams notes a value, and reports whether it is at least the third of its kind in a row.
// Such a value must not act, or an idle panel would undo all that the page or the autopilot does.
func (s *sender) streams(c wire.Control, v float64, now time.Time) bool {
	last := &s.last[c]
	again := v == last.value && now.Sub(last.at) < streamGap
	stream := again && last.again
	last.value, last.at, last.again = v, now, again
	return stream
}

// restartStreams lets the next value of each control act, even if it is a repeat.
func (s *sender) restartStreams() {
	for c := range s.last {
		s.last[c].again = false
	}
}

// presses notes a button's value, and reports whether it starts a press. A sender that reports
// releases gets the longer gap, so that a stall in the network does not fire a second stage.
func (s *sender) presses(c wire.Control, v float64, now time.Time) bool {
	gap := pressGap
	if s.releases {
		gap = holdGap
	}
	last := &s.last[c]
	held := last.value > 0 && now.Sub(last.at) < gap
	last.value, last.at = v, now
	s.releases = s.releases || v <= 0
	return v > 0 && !held
}
