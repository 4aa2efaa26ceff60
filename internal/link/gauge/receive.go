package gauge

import (
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

const (
	maxDatagram = 1 << 16 // bytes: the most that UDP carries, so that none is cut short

	// After this many failed reads in a row, the reader rests between tries rather than spin.
	// Every client in the table may have caused one.
	failuresBeforeRest = 2 * tableSize
	readRest           = 10 * time.Millisecond
)

// readLoop ends only when the socket is closed. Windows reports a client that has gone, and an
// oversized datagram, as errors of a read, and the socket works on after both.
func (l *Link) readLoop() {
	buf := make([]byte, maxDatagram)
	for failures := 0; ; {
		n, from, err := l.conn.ReadFromUDPAddrPort(buf)
		switch {
		case err == nil:
			failures = 0
			l.receive(buf[:n], netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), time.Now())
		case errors.Is(err, net.ErrClosed):
			return
		default:
			l.Fault(string(readFailed), err.Error())
			if failures++; failures > failuresBeforeRest {
				time.Sleep(readRest)
			}
		}
	}
}

// receive handles one datagram. It never waits and never answers: the surest way to keep a
// flood from crowding out other clients is to empty the socket fast.
func (l *Link) receive(b []byte, from netip.AddrPort, now time.Time) {
	t, err := wire.TypeOf(b)
	if t == wire.TypeServerAnnounce {
		return // the link's own broadcast, or another server's
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.from = from
	l.Received(&l.from, b)
	switch {
	case !l.reach.Load().serves(from.Addr()):
		l.refuse(outOfReach)
	case err != nil:
		l.refuse(causeOf(err))
	case t == wire.TypeClientAnnounce:
		l.Message(monitor.In, &l.from, "client announce")
		c, full := l.clients.admit(from, now)
		if c.announces++; full {
			l.refuse(evicted)
		}
	default:
		var in wire.Input
		if err := in.Unmarshal(b); err != nil {
			l.refuse(causeOf(err))
			return
		}
		if l.Decoding() {
			l.Message(monitor.In, &l.from, "input%s", describeInput(&in))
		}
		l.clients.touch(from, now)
		s, _ := l.senders.admit(from, now)
		s.inputs++
		l.accept(&in, s, now)
	}
}
