package host

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The limits of pins. docs/links.md lists them.
const (
	maxPins      = 64
	maxPinText   = 64 // bytes
	maxPinNumber = 1e15
	minSweep     = 0.1 // s
	maxSweep     = 3600
)

// sweepBeat is how often a sweep moves on while the world is paused.
const sweepBeat = 20 * time.Millisecond

// Pin makes every frame show a value in place of a signal's own, on any vessel. The world never sees it.
type Pin struct {
	Signal string       `json:"signal"`
	Value  signal.Value `json:"value"`
	Sweep  *Sweep       `json:"sweep,omitempty"`

	since time.Time
}

// Sweep takes a pin from its value to another and back at an even pace, by the wall's clock.
type Sweep struct {
	To     float64 `json:"to"`
	Period float64 `json:"period"` // s, there and back
}

func (p *Pin) at(now time.Time) signal.Value {
	if p.Sweep == nil {
		return p.Value
	}
	_, phase := math.Modf(now.Sub(p.since).Seconds() / p.Sweep.Period)
	return signal.Num(p.Value.Num + (p.Sweep.To-p.Value.Num)*(1-math.Abs(1-2*phase)))
}

// fit converts the pin to a signal's kind, or says why it does not suit it.
func (p *Pin) fit(info signal.Info) (err error) {
	if info.Kind == signal.Event {
		return fmt.Errorf("%s is an event, and has no value to pin", info.Name)
	}
	if len(p.Value.Text) > maxPinText {
		return fmt.Errorf("a pin's text is at most %d bytes", maxPinText)
	}
	info.Control = true // a reading is checked as if it could be set
	if info.Min >= info.Max {
		info.Min, info.Max = -maxPinNumber, maxPinNumber
	}
	p.Signal = info.Name
	if p.Value, err = info.Accept(p.Value); err != nil || p.Sweep == nil {
		return err
	}
	if info.Kind != signal.Number {
		return fmt.Errorf("%s is not a number, so it can be pinned but not swept", info.Name)
	}
	if !(p.Sweep.Period >= minSweep && p.Sweep.Period <= maxSweep) {
		return fmt.Errorf("a sweep's period is %v to %v s, not %v", minSweep, maxSweep, p.Sweep.Period)
	}
	_, err = info.Accept(signal.Num(p.Sweep.To))
	return err
}

// pinBoard holds the pins, under the host's lock.
type pinBoard struct {
	bySignal map[string]*Pin
	names    []string // sorted; replaced and never changed, since frames share it
	sweeping bool
	changed  chan struct{} // wakes sweep, once that runs
}

// Pin adds a pin, in place of any on the same signal.
func (h *Host) Pin(p Pin) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	s, err := h.world.Resolve(p.Signal)
	if err == nil {
		err = p.fit(s.Info)
	}
	if err != nil {
		return err
	}
	b := &h.pins
	if b.bySignal[p.Signal] == nil && len(b.bySignal) == maxPins {
		return fmt.Errorf("%d signals are pinned already; release one", maxPins)
	}
	if b.bySignal == nil {
		b.bySignal = map[string]*Pin{}
	}
	p.since = time.Now()
	b.bySignal[p.Signal] = &p
	h.showPins()
	return nil
}

// Unpin releases a signal, and reports whether it was pinned.
func (h *Host) Unpin(name string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, pinned := h.pins.bySignal[name]
	delete(h.pins.bySignal, name)
	h.showPins()
	return pinned
}

// UnpinAll releases every signal.
func (h *Host) UnpinAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	clear(h.pins.bySignal)
	h.showPins()
}

// Pins lists the pins by name.
func (h *Host) Pins() []Pin {
	h.mu.Lock()
	defer h.mu.Unlock()
	list := []Pin{}
	for _, name := range h.pins.names {
		list = append(list, *h.pins.bySignal[name])
	}
	return list
}

// showPins puts a change of the pins in the frames. The lock is held.
func (h *Host) showPins() {
	b := &h.pins
	b.names = slices.Sorted(maps.Keys(b.bySignal))
	b.sweeping = slices.ContainsFunc(b.names, func(name string) bool { return b.bySignal[name].Sweep != nil })
	h.publish()
	select {
	case b.changed <- struct{}{}:
	default:
	}
}

// showPinned puts the pins' values in a frame. Both locks are held.
func (s *Subscription) showPinned(b *pinBoard) {
	if s.frame.Pinned = b.names; len(b.names) == 0 {
		return
	}
	now := time.Now()
	for i, sig := range s.signals {
		if p := b.bySignal[sig.Name]; p != nil {
			s.frame.Values[i] = p.at(now)
		}
	}
}

// sweep keeps sweeps moving through a pause, when no tick makes frames.
func (h *Host) sweep(ctx context.Context) {
	changed := make(chan struct{}, 1)
	for {
		var beat <-chan time.Time
		h.mu.Lock()
		if h.pins.changed = changed; h.pins.sweeping {
			beat = time.After(sweepBeat)
			if h.world.Paused {
				h.publish()
			}
		}
		h.mu.Unlock()
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-beat:
		}
	}
}
