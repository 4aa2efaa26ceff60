package host

import (
	"slices"
	"sync"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Frame is some signals of one vessel at one tick.
type Frame struct {
	Tick    int64
	Time    float64
	Vessel  string         // its id; empty if it is gone
	Flying  bool           // false if it is gone or destroyed
	Piloted bool           // an autopilot has it
	Loads   uint64         // quickloads and reverts so far; 0 in a replay, where no link should answer one
	Values  []signal.Value // in the order subscribed; None where there is no value
	Pinned  []string       // every pinned signal, subscribed or not; it must not be changed
}

// Subscription holds the newest frame of the signals that a link asked for. A slow reader loses
// old frames and delays nothing.
type Subscription struct {
	host    *Host
	vessel  string
	signals []*sim.Signal
	ready   chan struct{}

	mu    sync.Mutex
	frame Frame
}

// Subscribe follows signals of a vessel, or of whichever is active. It has a frame at once,
// and goes on through a quickload.
func (h *Host) Subscribe(vessel string, names ...string) (*Subscription, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, err := h.world.Vessel(vessel); err != nil {
		return nil, err
	}
	s := &Subscription{host: h, vessel: vessel, ready: make(chan struct{}, 1)}
	for _, name := range names {
		resolved, err := h.world.Follow(name)
		if err != nil {
			return nil, err
		}
		s.signals = append(s.signals, resolved)
	}
	s.frame.Values = make([]signal.Value, len(names))
	s.fill(h.world)
	h.subs = append(h.subs, s)
	return s, nil
}

// publish renews every frame. The lock is held.
func (h *Host) publish() {
	for _, s := range h.subs {
		s.fill(h.world)
	}
}

func (s *Subscription) fill(w *sim.World) {
	v := w.Find(s.vessel)
	s.mu.Lock()
	f := &s.frame
	f.Tick, f.Time, f.Vessel, f.Flying = w.Tick, w.Time(), "", false
	f.Piloted, f.Loads = false, s.host.loads
	if v != nil {
		f.Vessel, f.Flying, f.Piloted = v.ID, !v.Destroyed(), v.PilotName != ""
	}
	for i, sig := range s.signals {
		f.Values[i] = sig.Read(v)
	}
	if tape := s.host.options.Tape; tape != nil && tape.Stored() {
		s.showStored(tape)
	}
	s.showPinned(&s.host.pins)
	s.mu.Unlock()
	select {
	case s.ready <- struct{}{}:
	default:
	}
}

// Latest copies the newest frame into f, reusing its slice.
func (s *Subscription) Latest(f *Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := f.Values[:0]
	values = append(values, s.frame.Values...)
	*f = s.frame
	f.Values = values
}

// Ready receives once whenever a frame has been made since the last receive.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Close stops the frames.
func (s *Subscription) Close() {
	h := s.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subs = slices.DeleteFunc(h.subs, func(other *Subscription) bool { return other == s })
}
