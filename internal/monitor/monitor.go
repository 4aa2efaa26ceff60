// Package monitor is how every link reports: one shape of status, counters, and a trace of its traffic.
package monitor

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
)

// Status is the one shape in which every link reports.
type Status struct {
	Name       string            `json:"name"`
	State      string            `json:"state"`
	Address    string            `json:"address"`
	Clients    int               `json:"clients"`
	PacketsIn  uint64            `json:"packetsIn"`
	PacketsOut uint64            `json:"packetsOut"`
	BytesIn    uint64            `json:"bytesIn"`
	BytesOut   uint64            `json:"bytesOut"`
	RateIn     float64           `json:"rateIn"` // packets/s over the last second; the host fills both in
	RateOut    float64           `json:"rateOut"`
	RoundTrip  float64           `json:"roundTrip"` // s; 0 if the protocol cannot tell
	Errors     map[string]uint64 `json:"errors"`    // by cause

	Latest   map[string]string `json:"latest,omitempty"` // by cause: what the last such error was
	Sessions []Session         `json:"sessions,omitempty"`
}

// Session is one device, peer or channel on a link.
type Session struct {
	ID        string   `json:"id"` // its port or address, by which an action names it
	Name      string   `json:"name"`
	State     string   `json:"state"`
	RoundTrip float64  `json:"roundTrip"` // s; 0 if unknown
	Details   []Detail `json:"details,omitempty"`
	Actions   []string `json:"actions,omitempty"` // what Actor.Act takes for it now, such as "release"
}

// Detail is one line about a session, such as a device's own diagnostics.
type Detail struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Actor is a link whose sessions have actions.
type Actor interface {
	Act(session, action string) error
}

// Monitor counts and traces one link's traffic. A link embeds it. The zero value is ready, any
// goroutine may use it, and it allocates nothing while the trace is off.
type Monitor struct {
	packetsIn, packetsOut, bytesIn, bytesOut atomic.Uint64

	mu     sync.Mutex
	errors map[string]uint64
	latest map[string]string
	trace  Trace
}

// Received counts a packet, and traces its bytes if frames are being traced. peer is asked for its
// name only then; take care that passing it does not allocate.
func (m *Monitor) Received(peer fmt.Stringer, packet []byte) {
	m.packetsIn.Add(1)
	m.bytesIn.Add(uint64(len(packet)))
	m.trace.frame(In, peer, packet)
}

// Sent is Received's twin.
func (m *Monitor) Sent(peer fmt.Stringer, packet []byte) {
	m.packetsOut.Add(1)
	m.bytesOut.Add(uint64(len(packet)))
	m.trace.frame(Out, peer, packet)
}

// Name is a peer whose name is known.
type Name string

func (n Name) String() string { return string(n) }

// Fault counts an error. The causes must be a fixed set of single words; detail, which may be empty,
// names the thing at fault.
func (m *Monitor) Fault(cause, detail string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.errors == nil {
		m.errors, m.latest = map[string]uint64{}, map[string]string{}
	}
	if m.errors[cause]++; detail != "" {
		m.latest[cause] = clip(detail)
	}
}

// Trace returns the link's trace.
func (m *Monitor) Trace() *Trace { return &m.trace }

// Report returns a status with the counters filled in.
func (m *Monitor) Report(name, state, address string) Status {
	s := Status{
		Name: name, State: state, Address: address, Errors: map[string]uint64{},
		PacketsIn: m.packetsIn.Load(), PacketsOut: m.packetsOut.Load(), BytesIn: m.bytesIn.Load(), BytesOut: m.bytesOut.Load(),
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.Copy(s.Errors, m.errors)
	s.Latest = maps.Clone(m.latest)
	return s
}
