package udp

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MaxDatagram is the most that UDP carries.
	MaxDatagram = 65507
	// MaxUnsplit is the most that Ethernet carries in one piece.
	MaxUnsplit = 1472

	surveyEvery = 5 * time.Second       // how soon a cable that is plugged in is noticed
	readPause   = 10 * time.Millisecond // after a failed read, so that a lasting failure cannot spin
)

// Conn is what a link needs of a Port, so that a test can stand in for the network.
type Conn interface {
	Serve(handle func(packet []byte, from netip.AddrPort))
	Send(packet []byte) error
	SendTo(packet []byte, to netip.AddrPort) error
	Close() error
}

// Port listens on one address and sends to several. Any goroutine may call it.
type Port struct {
	options Options
	heard   []*net.UDPConn // the address, and its broadcasts where they need a socket of their own
	sender  *net.UDPConn   // for all but multicast
	groups  []route        // each multicast destination, since a socket has one interface for them
	all     []*net.UDPConn

	network atomic.Pointer[network]
}

type route struct {
	conn *net.UDPConn
	to   netip.AddrPort
}

// network is what depends on the machine's interfaces.
type network struct {
	subnets []Subnet
	routes  []route
	expires time.Time
}

// Addr is where it listens, with the port that the system chose for port 0.
func (p *Port) Addr() Address { return p.options.Listen }

// Destinations are where Send sends.
func (p *Port) Destinations() []Address { return slices.Clone(p.options.Send) }

// Serve calls handle with each datagram, one call at a time, until the port is closed. The bytes
// are the port's again afterwards. A port that does not listen returns at once.
func (p *Port) Serve(handle func(packet []byte, from netip.AddrPort)) {
	var turn sync.Mutex
	var readers sync.WaitGroup
	for _, conn := range p.heard {
		readers.Go(func() {
			buffer := make([]byte, 1<<16)
			for {
				n, from, err := conn.ReadFromUDPAddrPort(buffer)
				switch {
				case errors.Is(err, net.ErrClosed):
					return
				case err != nil:
					time.Sleep(readPause)
				default:
					turn.Lock()
					handle(buffer[:n], netip.AddrPortFrom(from.Addr().Unmap(), from.Port()))
					turn.Unlock()
				}
			}
		})
	}
	readers.Wait()
}

// Send sends a datagram to every destination, even if one fails, and returns the first failure.
func (p *Port) Send(packet []byte) (first error) {
	for _, r := range p.survey().routes {
		if _, err := r.conn.WriteToUDPAddrPort(packet, r.to); first == nil {
			first = err
		}
	}
	return first
}

// SendTo sends a datagram to one address, such as the source of another.
func (p *Port) SendTo(packet []byte, to netip.AddrPort) error {
	_, err := p.sender.WriteToUDPAddrPort(packet, to)
	return err
}

// Nearby reports whether an address is on this machine or on one of its subnets. A source can be
// forged, so a link that answers with more than it was sent should answer only those.
func (p *Port) Nearby(addr netip.Addr) bool {
	addr = addr.WithZone("")
	return addr.IsLoopback() || slices.ContainsFunc(p.survey().subnets, func(s Subnet) bool { return s.Prefix.Contains(addr) })
}

// Own reports whether a datagram came from this very port, as its broadcasts do.
func (p *Port) Own(from netip.AddrPort) bool {
	isSource := func(c *net.UDPConn) bool { return portOf(c) == from.Port() }
	if !isSource(p.sender) && !slices.ContainsFunc(p.groups, func(r route) bool { return isSource(r.conn) }) {
		return false
	}
	return from.Addr().IsLoopback() || slices.ContainsFunc(p.survey().subnets, func(s Subnet) bool { return s.Prefix.Addr() == from.Addr() })
}

// Dropped counts the datagrams that found the receive buffer full. Only Linux tells.
func (p *Port) Dropped() (n uint64) {
	for _, conn := range p.heard {
		n += dropped(conn)
	}
	return n
}

// Close ends Serve, and any Send that is waiting.
func (p *Port) Close() error {
	var errs []error
	for _, conn := range p.all {
		errs = append(errs, conn.Close())
	}
	return errors.Join(errs...)
}

func (p *Port) survey() *network {
	now := time.Now()
	if n := p.network.Load(); n != nil && now.Before(n.expires) {
		return n
	}
	n := &network{routes: slices.Clone(p.groups), expires: now.Add(surveyEvery)}
	n.subnets, _ = Subnets() // a system that will not list them is taken to have none
	for _, a := range p.options.Send {
		for _, addr := range p.resolve(a, n.subnets) {
			if r := (route{p.sender, netip.AddrPortFrom(addr, a.Port())}); !slices.Contains(n.routes, r) {
				n.routes = append(n.routes, r)
			}
		}
	}
	p.network.Store(n)
	return n
}

// resolve returns the addresses that the sender uses for a destination.
func (p *Port) resolve(a Address, subnets []Subnet) (addrs []netip.Addr) {
	switch {
	case a.Addr().IsMulticast():
		return nil
	case !a.Broadcast:
		return []netip.Addr{a.Addr()}
	}
	own := p.sender.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
	for _, s := range subnets {
		if to, ok := s.BroadcastAddr(); ok && (own.IsUnspecified() || own == s.Prefix.Addr()) {
			addrs = append(addrs, to)
		}
	}
	if addrs == nil && !localAddr.IsMulticast() {
		return []netip.Addr{localAddr} // with no cable in, this machine is all that there is
	}
	return addrs
}

func portOf(c *net.UDPConn) uint16 { return uint16(c.LocalAddr().(*net.UDPAddr).Port) }
