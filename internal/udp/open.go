package udp

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"slices"

	"golang.org/x/net/ipv4"
)

// socketBuffer, in bytes, holds a fifth of a second of 50,000 small datagrams a second. A system
// that allows less gives what it allows.
const socketBuffer = 8 << 20

// localAddr reaches every socket on a shared port of this machine. The loopback interface of
// macOS and the BSDs cannot broadcast, so there it is a multicast group on that interface.
var localAddr = func() netip.Addr {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return netip.MustParseAddr("127.255.255.255")
	}
	return netip.MustParseAddr("239.255.50.69")
}()

// Options say where a Port listens and sends.
type Options struct {
	Listen Address // off, for a port that only sends
	Send   []Address
	// Shared lets other programs listen on the same port. All of them hear broadcasts, multicasts and
	// what is sent to Local, but only one hears a unicast. So a shared port sends from a port of its
	// own, on which it hears answers.
	Shared bool
	Hops   int // how many routers a multicast may cross, plus one; 0 is 1
}

// ErrSend marks an error of Open's that lies with the destinations.
var ErrSend = errors.New("cannot send")

// Open binds the sockets. A busy port's error is the system's, for host.ListenError.
func Open(o Options) (*Port, error) {
	p := &Port{options: o}
	if err := p.listen(); err != nil {
		_ = p.Close()
		return nil, err
	}
	for _, step := range []func() error{p.openSender, p.openGroups} {
		if err := step(); err != nil {
			_ = p.Close()
			return nil, fmt.Errorf("%w: %w", ErrSend, err)
		}
	}
	return p, nil
}

func (p *Port) listen() error {
	at := &p.options.Listen
	if !at.IsValid() {
		return nil
	}
	if err := p.hear(*at); err != nil {
		return err
	}
	at.AddrPort = netip.AddrPortFrom(at.Addr(), portOf(p.heard[0]))
	if localAddr.IsMulticast() && at.Addr().Is4() {
		if at.Addr().IsUnspecified() {
			return join(p.heard[0], Local(at.Port()))
		}
		if at.Addr().IsLoopback() {
			return p.hear(Local(at.Port()))
		}
	}
	if to, ok := broadcastOf(at.Addr()); ok && !hearsBroadcasts {
		return p.hear(Address{AddrPort: netip.AddrPortFrom(to, at.Port())})
	}
	return nil
}

// broadcastOf returns the broadcast address of the subnet in which this machine has addr.
func broadcastOf(addr netip.Addr) (netip.Addr, bool) {
	if addr == Loopback(0).Addr() {
		return localAddr, true
	}
	subnets, _ := Subnets()
	if i := slices.IndexFunc(subnets, func(s Subnet) bool { return s.Prefix.Addr() == addr }); i >= 0 {
		return subnets[i].BroadcastAddr()
	}
	return netip.Addr{}, false
}

func (p *Port) hear(at Address) error {
	conn, err := p.bind(at.AddrPort, p.options.Shared || at.Addr().IsMulticast())
	if err != nil {
		return err
	}
	if p.heard = append(p.heard, conn); at.Addr().IsMulticast() {
		return join(conn, at)
	}
	return nil
}

func join(conn *net.UDPConn, group Address) error {
	in, err := findInterface(group.Interface)
	if err != nil {
		return err
	}
	if err := ipv4.NewPacketConn(conn).JoinGroup(in, net.UDPAddrFromAddrPort(group.AddrPort)); err != nil {
		return fmt.Errorf("cannot join the group %v (%w); name its interface, as in %v@eth0", group.Addr(), err, group.AddrPort)
	}
	return nil
}

func (p *Port) bind(at netip.AddrPort, shared bool) (*net.UDPConn, error) {
	var conn *net.UDPConn
	var err error
	switch {
	case shared:
		conn, err = bindShared(at)
	case at.Addr().Is4():
		conn, err = net.ListenUDP("udp4", net.UDPAddrFromAddrPort(at)) // "udp" would open IPv6 too
	default:
		conn, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(at))
	}
	if err != nil {
		return nil, err
	}
	// Linux trims a size that is too large, but macOS refuses it.
	for size := socketBuffer; size > 1<<16 && conn.SetReadBuffer(size) != nil; {
		size /= 2
	}
	_ = conn.SetWriteBuffer(1 << 20)
	p.all = append(p.all, conn)
	return conn, nil
}

// openSender sends from the address that the port listens on, if that can reach every destination.
func (p *Port) openSender() (err error) {
	own := p.options.Listen.Addr()
	far := slices.ContainsFunc(p.options.Send, func(a Address) bool { return !a.OnMachine() })
	has4 := slices.ContainsFunc(p.options.Send, func(a Address) bool { return a.Addr().Is4() })
	has6 := slices.ContainsFunc(p.options.Send, func(a Address) bool { return a.Addr().Is6() })
	from := own
	switch {
	case has4 && has6:
		return errors.New("the addresses to send to must all be IPv4 or all IPv6")
	case own.IsValid() && !own.IsMulticast() && (!far || !own.IsLoopback()) && (own.Is4() && !has6 || own.Is6() && !has4):
	case has6 && far:
		from = netip.IPv6Unspecified()
	case has6:
		from = netip.IPv6Loopback()
	case far || own.IsMulticast() && !p.options.Listen.OnMachine():
		from = netip.IPv4Unspecified()
	default:
		from = Loopback(0).Addr()
	}
	if from == own && !p.options.Shared {
		p.sender = p.heard[0]
		return nil
	}
	if p.sender, err = p.bind(netip.AddrPortFrom(from, 0), false); err == nil && from == own {
		p.heard = append(p.heard, p.sender)
	}
	return err
}

func (p *Port) openGroups() error {
	for _, to := range p.options.Send {
		if !to.Addr().IsMulticast() {
			continue
		}
		in, err := findInterface(to.Interface)
		if err != nil {
			return err
		}
		from := Everywhere(0)
		if to.OnMachine() {
			from = Loopback(0)
		}
		conn, err := p.bind(from.AddrPort, false)
		if err != nil {
			return err
		}
		options := ipv4.NewPacketConn(conn)
		err = errors.Join(options.SetMulticastLoopback(true), options.SetMulticastTTL(cmp.Or(p.options.Hops, 1)))
		if err == nil && in != nil {
			err = options.SetMulticastInterface(in)
		}
		if err != nil {
			return fmt.Errorf("the group %v: %w", to, err)
		}
		if p.groups = append(p.groups, route{conn, to.AddrPort}); p.options.Listen.IsValid() && (to.OnMachine() || !p.options.Listen.OnMachine()) {
			p.heard = append(p.heard, conn) // for answers
		}
	}
	return nil
}
