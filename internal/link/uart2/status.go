package uart2

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

// The states of an open port.
const (
	waiting  = "waiting"     // for HELLO
	greeted  = "established" // and not yet ready
	healthy  = "healthy"
	degraded = "degraded"
	dropped  = "dropped"

	degradedAfter = 3 // silent heartbeat periods
)

// status is what the panel shows of a device. Its slices are replaced, never changed.
type status struct {
	id        uint32 // of the session; 0 if there is none
	ready     bool
	name      string
	dropped   string // why the last session ended
	frameSize int
	heard     time.Time
	roundTrip time.Duration

	handles, subscriptions int
	identity, diagnostics  []monitor.Detail
	unsimulated            string
}

func (s *status) describe(heartbeat time.Duration) monitor.Session {
	session := monitor.Session{Name: s.name, State: healthy, RoundTrip: s.roundTrip.Seconds()}
	var d details
	switch {
	case s.id == 0 && s.dropped == "":
		return monitor.Session{State: waiting}
	case s.id == 0:
		d.add("Reason", s.dropped)
		return monitor.Session{Name: s.name, State: dropped, Details: append(d, s.diagnostics...)}
	case time.Since(s.heard) >= degradedAfter*heartbeat:
		session.State = degraded
	case !s.ready:
		session.State = greeted
	}
	d = append(d, s.identity...)
	d.add("Session", fmt.Sprintf("%08X", s.id))
	d.add("Frame size", fmt.Sprint(s.frameSize))
	d.add("Symbols", fmt.Sprintf("%d, %d subscribed", s.handles, s.subscriptions))
	d.add("Not simulated", s.unsimulated)
	session.Details = append(d, s.diagnostics...) //nolint:gocritic // d is not used again
	return session
}

type details []monitor.Detail

func (d *details) add(name, value string) {
	if value != "" {
		*d = append(*d, monitor.Detail{Name: name, Value: value})
	}
}

// addText adds an optional string of a payload.
func (d *details) addText(name string, r *wire.Reader) {
	if r.More() {
		d.add(name, text(r.Str()))
	}
}

func text(b []byte) string { return strings.ToValidUTF8(string(b), "\uFFFD") }

// readDiagnostics leaves out a measurement that is not a number, as from a device with no such sensor.
func readDiagnostics(r *wire.Reader) (d details) {
	d.add("Uptime", (time.Duration(r.U32()) * time.Millisecond).Round(100*time.Millisecond).String())
	for _, field := range [][2]string{{"Supply", "%.2f V"}, {"Temperature", "%.1f °C"}} {
		if r.More() {
			if v := float64(r.F32()); !math.IsNaN(v) {
				d.add(field[0], fmt.Sprintf(field[1], v))
			}
		}
	}
	for _, name := range []string{"Receive overflows", "Send overflows", "Watchdog resets"} {
		if r.More() {
			d.add(name, fmt.Sprint(r.U32()))
		}
	}
	d.addText("Build", r)
	return d
}
