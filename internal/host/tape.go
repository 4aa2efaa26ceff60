package host

import (
	"errors"
	"fmt"
	"io"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The controls that stay the viewer's in a replay.
const (
	warpSignal  = "sim.warp"
	pauseSignal = "sim.paused"
)

// Tape is a recording that moves the host's world.
type Tape interface {
	// Advance plays a step and returns its ticks, or io.EOF at the end.
	Advance() (ticks int64, err error)
	// Stored reports whether frames should hold what StoredValue gives, in place of the world's signals.
	Stored() bool
	StoredValue(name string) signal.Value
}

// playback is the viewer's side of a replay.
type playback struct {
	ownWarp bool // the viewer has set the warp, so the recording's no longer counts
	ended   bool
}

// steerTape sets the clock directly, since any command that the world saw would change the flight.
func (h *Host) steerTape(commands []sim.Command) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	w := h.world
	warp, paused, ownWarp := w.Warp, w.Paused, h.playback.ownWarp
	for _, c := range commands {
		if c.Name != warpSignal && c.Name != pauseSignal {
			return fmt.Errorf("%s: this is a replay, which takes only %s and %s", c.Name, pauseSignal, warpSignal)
		}
		s, err := w.Resolve(c.Name)
		if err == nil {
			c.Value, err = s.Accept(c.Value)
		}
		if err != nil {
			return err
		}
		if c.Name == warpSignal {
			warp, ownWarp = c.Value.Num, true
		} else {
			paused = c.Value.True()
		}
	}
	if h.playback.ended && !paused {
		return errors.New("the replay has ended")
	}
	w.Warp, w.Paused, h.playback.ownWarp = warp, paused, ownWarp
	h.publish()
	return nil
}

// playTape passes over the recording's pauses, and pauses for good at its end. The lock is held.
func (h *Host) playTape() int64 {
	w := h.world
	warp := w.Warp
	ticks, err := h.options.Tape.Advance()
	if h.playback.ownWarp {
		w.Warp = warp
	}
	w.Paused, h.playback.ended = err != nil, err != nil
	if errors.Is(err, io.EOF) {
		h.notify("The replay has ended.")
	} else if err != nil {
		h.notify(fmt.Sprintf("The replay has stopped: %v", err))
	}
	return ticks
}

// showStored puts a tape's stored signals in a frame.
func (s *Subscription) showStored(tape Tape) {
	s.frame.Time = tape.StoredValue("time").Num
	for i, sig := range s.signals {
		if sig.Name != warpSignal && sig.Name != pauseSignal {
			s.frame.Values[i] = tape.StoredValue(sig.Name)
		}
	}
}
