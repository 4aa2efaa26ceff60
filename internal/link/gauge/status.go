package gauge

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// cause names a counter in the link's status. docs/gauge.md lists them.
type cause string

const (
	fine        cause = ""
	tooShort    cause = "short"
	tooLong     cause = "long"
	foreign     cause = "foreign"
	badVersion  cause = "version"
	badType     cause = "type"
	badFlags    cause = "flags"
	notFinite   cause = "nonFinite"
	outOfReach  cause = "subnet"
	overRate    cause = "rate"
	clamped     cause = "clamped"
	badCode     cause = "switch"
	evicted     cause = "evicted"
	hostBusy    cause = "busy"
	readFailed  cause = "read"
	writeFailed cause = "send"
)

// causeOf classes one of the codec's errors.
func causeOf(err error) cause {
	switch {
	case errors.Is(err, wire.ErrShort):
		return tooShort
	case errors.Is(err, wire.ErrLong):
		return tooLong
	case errors.Is(err, wire.ErrVersion):
		return badVersion
	case errors.Is(err, wire.ErrType):
		return badType
	case errors.Is(err, wire.ErrFlags):
		return badFlags
	case errors.Is(err, wire.ErrNotFinite):
		return notFinite
	default:
		return foreign
	}
}

// watcher is what the link remembers of a gauge.
type watcher struct{ announces uint64 }

// refuse counts a fault of the datagram in hand. The caller holds the lock.
func (l *Link) refuse(c cause) {
	if l.blamed != l.from { // so that a flood allocates nothing
		l.blamed, l.blame = l.from, "from "+l.from.String()
	}
	l.Fault(string(c), l.blame)
}

// Status reports the link's counters. Its sessions are the gauges, then the senders that never
// announced. Any goroutine may call it.
func (l *Link) Status() host.LinkStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.Report(name, "listening", l.Addr().String())
	s.Clients = len(l.clients.rows)
	for _, r := range l.clients.rows {
		s.Sessions = append(s.Sessions, l.session(r.addr, "gauge", "served", r.heard, r.value.announces))
	}
	for i := range l.senders.rows {
		r := &l.senders.rows[i]
		if _, announced := l.clients.index[r.addr]; !announced {
			s.Sessions = append(s.Sessions, l.session(r.addr, "controls", "input only", r.heard, 0))
		}
	}
	return s
}

func (l *Link) session(addr netip.AddrPort, name, state string, heard time.Time, announces uint64) monitor.Session {
	var inputs uint64
	if i, ok := l.senders.index[addr]; ok {
		inputs = l.senders.rows[i].value.inputs
	}
	return monitor.Session{ID: addr.String(), Name: name, State: state, Details: []monitor.Detail{
		{Name: "Last heard", Value: time.Since(heard).Round(time.Second).String() + " ago"},
		{Name: "Announces", Value: strconv.FormatUint(announces, 10)},
		{Name: "Inputs", Value: strconv.FormatUint(inputs, 10)},
	}}
}

// describeState gives a state's fields as they are on the wire, under their signals' names.
func describeState(s wire.State) string {
	var text []byte
	for i := range bindings {
		if b := &bindings[i]; b.state != none {
			text = fmt.Appendf(text, " %s=%.6g", strings.TrimSuffix(b.signal, ".amount"), s[b.state])
		}
	}
	return string(text)
}

// describeInput is describeState for the flagged values of an input.
func describeInput(in *wire.Input) string {
	var text []byte
	for i := range bindings {
		if b := &bindings[i]; b.input != none && in.Has(b.input) {
			text = fmt.Appendf(text, " %s=%.6g", b.signal, in.Values[b.input])
		}
	}
	return string(text)
}
