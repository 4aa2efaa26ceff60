package gauge

import (
	"errors"

	"github.com/gantry-sim/gantry/internal/host"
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

type traffic struct{ packets, bytes uint64 }

func (t *traffic) add(bytes int) {
	t.packets++
	t.bytes += uint64(bytes)
}

func (l *Link) count(c cause) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults[c]++
}

// Status reports the link's counters. Any goroutine may call it.
func (l *Link) Status() host.LinkStatus {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := host.LinkStatus{
		Name: name, State: "listening", Address: l.Addr().String(), Clients: len(l.clients.rows),
		PacketsIn: l.in.packets, BytesIn: l.in.bytes, PacketsOut: l.out.packets, BytesOut: l.out.bytes,
		Errors: make(map[string]uint64, len(l.faults)),
	}
	for c, n := range l.faults {
		s.Errors[string(c)] = n
	}
	return s
}
