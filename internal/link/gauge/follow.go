package gauge

import (
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
)

const (
	followPeriod = 20 * time.Millisecond // between looks for a load or another active vessel

	// insistFor is how long a stream's off-centre axes keep acting after either. An open cockpit
	// centres the stick of a loaded save, and must not have the last word over a hand that holds one.
	insistFor = 500 * time.Millisecond
)

// target is the vessel that input goes to. Only postLoop uses it.
type target struct {
	latest func(*host.Frame)
	post   func(...sim.Command) error
	centre func(sim.Command)

	frame host.Frame
	held  [len(bindings)]bool // the axes that the link has left off centre
}

// follow notices that the controls are no longer those that the senders set, and lets their streams act again.
func (l *Link) follow(t *target) {
	vessel, loads := t.frame.Vessel, t.frame.Loads
	t.latest(&t.frame)
	if t.frame.Vessel != vessel {
		for i, held := range t.held {
			if held {
				t.centre(sim.Command{Vessel: vessel, Name: bindings[i].signal, Source: name})
			}
		}
		clear(t.held[:])
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case t.frame.Piloted:
		l.insistUntil = time.Time{}
	case t.frame.Vessel != vessel || t.frame.Loads != loads:
		l.insistUntil = time.Now().Add(insistFor)
		for i := range l.senders.rows {
			l.senders.rows[i].value.restartStreams()
		}
	}
}
