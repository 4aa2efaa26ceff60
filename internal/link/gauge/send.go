package gauge

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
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
		l.send(message, l.reach.Load().announce)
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
		l.count(readFailed)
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
		l.send(message, clients)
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

func (l *Link) send(message []byte, to []netip.AddrPort) {
	for _, addr := range to {
		switch n, err := l.conn.WriteToUDPAddrPort(message, addr); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			l.count(writeFailed)
		default:
			l.mu.Lock()
			l.out.add(n)
			l.mu.Unlock()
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
