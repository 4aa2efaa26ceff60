// Package gauge serves the remote gauge protocol over UDP; see docs/gauge.md.
//
// Four loops share a Link: one reads datagrams, one posts their input to the host, one sends
// state and one announces. None holds the lock while it waits for a socket or the host.
package gauge

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
)

const (
	name = "gauge"

	// socketBuffer, in bytes, rides out a burst of input, and holds the states that wait in
	// the kernel for a client whose machine has been switched off.
	socketBuffer = 1 << 20
)

// packetConn is the part of net.UDPConn that the link uses.
type packetConn interface {
	ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error)
	Close() error
}

// Link is the gauge server, a host.Link.
type Link struct {
	monitor.Monitor
	conn    packetConn
	config  config
	subnets func() ([]udp.Subnet, error)
	reach   atomic.Pointer[reach]
	wake    chan struct{} // pending has grown

	mu      sync.Mutex
	clients table[watcher] // those that announced, and so get state
	senders table[sender]  // those that sent input; apart, so that they never evict a gauge
	pending pending
	from    netip.AddrPort // of the datagram in hand; a field, so that the monitor takes it without allocating
	blamed  netip.AddrPort // of the last one at fault
	blame   string         // which names it

	insistUntil time.Time // see insistFor
}

// Listen binds the link's socket. It returns nil, nil if gauge.listen is off.
// With lan, the defaults are every interface, and a broadcast on each subnet.
func Listen(s *settings.Settings, lan bool) (*Link, error) {
	c, err := readConfig(s, lan)
	if err != nil || !c.listen.IsValid() {
		return nil, err
	}
	network := "udp"
	if c.listen.Addr().Is4() {
		network = "udp4" // or 0.0.0.0 would open IPv6 too
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(c.listen))
	if err != nil {
		return nil, host.ListenError(keyListen, c.listen.String(), err)
	}
	// A system that refuses keeps its default sizes, which serve in all but a flood.
	_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)
	c.listen = netip.AddrPortFrom(c.listen.Addr(), conn.LocalAddr().(*net.UDPAddr).AddrPort().Port())
	return newLink(conn, c, udp.Subnets), nil
}

func newLink(conn packetConn, c config, subnets func() ([]udp.Subnet, error)) *Link {
	l := &Link{conn: conn, config: c, subnets: subnets, wake: make(chan struct{}, 1)}
	l.reach.Store(c.reach(nil))
	l.survey()
	return l
}

// Addr is the address that the link listens on, with the port that the system chose for port 0.
func (l *Link) Addr() netip.AddrPort { return l.config.listen }

// Close frees the port of a link that will not be run. Run does so itself.
func (l *Link) Close() error { return l.conn.Close() }

// Run serves the active vessel until ctx ends.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	sub, err := h.Subscribe("active", stateSignals()...)
	if err != nil {
		_ = l.Close()
		return err
	}
	defer sub.Close()
	l.serve(ctx, &target{latest: sub.Latest, post: h.Post, centre: h.Centre})
	return nil
}

func (l *Link) serve(ctx context.Context, t *target) {
	t.latest(&t.frame)
	var loops sync.WaitGroup
	loops.Go(l.readLoop)
	loops.Go(func() { l.postLoop(ctx, t) })
	loops.Go(func() { l.stateLoop(ctx, t.latest) })
	loops.Go(func() { l.announceLoop(ctx) })
	<-ctx.Done()
	_ = l.Close() // ends a read or a write that is waiting
	loops.Wait()
}
