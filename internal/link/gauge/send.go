package gauge

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// The protocol's rates, in wall time whatever the warp.
const (
	announcePeriod = 5 * time.Second
	statePeriod    = 120 * time.Millisecond
)

func (l *Link) announceLoop(ctx context.Context) {
	message := wire.AppendServerAnnounce(nil)
	every(ctx, announcePeriod, func() {
		l.survey()
		l.send(message, "server announce", l.reach.Load().announce)
	})
}

// survey follows the machine's subnets, which change as Wi-Fi comes and goes.
// If they cannot be read, the last answer stands.
func (l *Link) survey() {
	if l.Addr().Addr().IsLoopback() {
		return
	}
	machine, err := l.subnets()
	if err != nil {
		l.Fault(string(readFailed), err.Error())
		return
	}
	l.reach.Store(l.config.reach(machine))
}

func (l *Link) stateLoop(ctx context.Context, latest func(*host.Frame)) {
	var (
		frame   host.Frame
		message []byte
		clients []netip.AddrPort
	)
	every(ctx, statePeriod, func() {
		if latest(&frame); !frame.Flying {
			return
		}
		state := encodeState(frame.Values)
		message = state.Append(message[:0])
		clients = l.appendClients(clients[:0])
		meaning := "state"
		if l.Decoding() {
			meaning += describeState(state)
		}
		l.send(message, meaning, clients)
	})
}

func (l *Link) appendClients(to []netip.AddrPort) []netip.AddrPort {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.clients.rows {
		to = append(to, l.clients.rows[i].addr)
	}
	return to
}

func (l *Link) send(message []byte, meaning string, to []netip.AddrPort) {
	for i := range to {
		switch _, err := l.conn.WriteToUDPAddrPort(message, to[i]); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			l.Fault(string(writeFailed), err.Error())
		default:
			if l.Sent(&to[i], message); l.Decoding() {
				l.Message(monitor.Out, &to[i], "%s", meaning)
			}
		}
	}
}

// every calls f at once and then once a period, until ctx ends.
func every(ctx context.Context, period time.Duration, f func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		f()
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}
