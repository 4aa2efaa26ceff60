package krpc

import (
	"math"
	"time"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
)

// holdTime is how long a client may stop a world that runs by the clock.
const holdTime = time.Second

const noTick = math.MaxInt64

// tickHold is who has stopped the world on a tick. The world's lock guards it.
type tickHold struct {
	holder *Session
	until  time.Time // zero in lock-step, where the world stands anyway
	resume func()
	tick   int64 // the last to be held, plus one
}

func (h *tickHold) held() bool {
	return h.holder != nil && (h.until.IsZero() || time.Now().Before(h.until))
}

func (h *tickHold) take(s *Session, v sim.View) {
	h.release(h.holder)
	*h = tickHold{holder: s, tick: v.Tick() + 1}
	if l := s.link; !l.host.Lockstep() {
		resume := l.host.Hold()
		timer := time.AfterFunc(holdTime, func() {
			l.Fault("hold", s.Name+" held a tick for over "+holdTime.String())
			resume()
		})
		h.until, h.resume = time.Now().Add(holdTime), func() { timer.Stop(); resume() }
	}
}

func (h *tickHold) release(s *Session) {
	if h.holder == s {
		if h.resume != nil {
			h.resume()
		}
		*h = tickHold{tick: h.tick}
	}
}

// Holding reports whether the client is between HoldTick and ReleaseTick. The world must be locked.
func (s *Session) Holding() bool { return s.link.hold.holder == s && s.link.hold.held() }

var errHeld = service.InvalidOperation("another client is holding the tick")

// holdTick holds this tick, or the next if this one has been held already: a loop of holds then
// sees each tick once.
func (l *Link) holdTick(c *service.Call) error {
	if SessionOf(c).Holding() {
		return service.InvalidOperation("this client is holding the tick already")
	}
	return l.holdAfter(c, l.hold.tick-1)
}

func (l *Link) nextTick(c *service.Call) error { return l.holdAfter(c, c.View.Tick()) }

// holdAfter holds the first tick that is not the given one. A paused world has no other to give.
func (l *Link) holdAfter(c *service.Call, tick int64) error {
	s := SessionOf(c)
	if l.hold.held() && l.hold.holder != s {
		return errHeld
	}
	var refusal error
	err := c.UntilTick(c.View.Tick()+1, func() bool {
		if c.View.Tick() == tick && !c.View.Borrow().Paused {
			return false
		}
		if l.hold.held() && l.hold.holder != s {
			refusal = errHeld
		} else {
			l.hold.take(s, c.View)
		}
		return true
	})
	if err != nil {
		return err
	}
	return refusal
}
