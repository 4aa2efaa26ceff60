package gauge

import (
	"encoding/binary"
	"math"
	"net"
	"net/netip"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// subnet is one address of one of this machine's interfaces.
type subnet struct {
	prefix    netip.Prefix // the machine's own address, with the length of its mask
	broadcast bool         // the interface can broadcast
}

// machineSubnets lists the subnets of the interfaces that are up.
func machineSubnets() ([]subnet, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var subnets []subnet
	for _, in := range interfaces {
		if in.Flags&net.FlagUp == 0 {
			continue
		}
		addrs, err := in.Addrs()
		if err != nil {
			continue // it has just been unplugged
		}
		for _, a := range addrs {
			if p, err := netip.ParsePrefix(a.String()); err == nil {
				subnets = append(subnets, subnet{p, in.Flags&net.FlagBroadcast != 0})
			}
		}
	}
	return subnets, nil
}

// reach is whom the link serves and where it announces. One announce with a forged source
// would start an endless stream at a stranger, so only nearby senders are heard.
type reach struct {
	served   []netip.Prefix
	announce []netip.AddrPort
}

func (c *config) reach(machine []subnet) *reach {
	r := &reach{served: slices.Clone(c.allow), announce: slices.Clone(c.send)}
	own := c.listen.Addr().WithZone("")
	for _, s := range machine {
		if !own.IsUnspecified() && own != s.prefix.Addr() {
			continue
		}
		r.served = append(r.served, s.prefix)
		if to, ok := s.broadcastAddress(); ok && c.broadcast && !slices.Contains(r.announce, to) {
			r.announce = append(r.announce, to)
		}
	}
	return r
}

func (r *reach) serves(addr netip.Addr) bool {
	addr = addr.WithZone("")
	return addr.IsLoopback() || slices.ContainsFunc(r.served, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// broadcastAddress is the subnet's own, since 255.255.255.255 leaves by one interface only.
func (s subnet) broadcastAddress() (netip.AddrPort, bool) {
	if !s.broadcast || !s.prefix.Addr().Is4() || s.prefix.Bits() > 30 {
		return netip.AddrPort{}, false
	}
	a := s.prefix.Addr().As4()
	binary.BigEndian.PutUint32(a[:], binary.BigEndian.Uint32(a[:])|math.MaxUint32>>s.prefix.Bits())
	return netip.AddrPortFrom(netip.AddrFrom4(a), wire.Port), true
}
