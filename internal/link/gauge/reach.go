package gauge

import (
	"net/netip"
	"slices"

	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

// reach is whom the link serves and where it announces. One announce with a forged source
// would start an endless stream at a stranger, so only nearby senders are heard.
type reach struct {
	served   []netip.Prefix
	announce []netip.AddrPort
}

func (c *config) reach(machine []udp.Subnet) *reach {
	r := &reach{served: slices.Clone(c.allow), announce: slices.Clone(c.send)}
	own := c.listen.Addr().WithZone("")
	for _, s := range machine {
		if !own.IsUnspecified() && own != s.Prefix.Addr() {
			continue
		}
		r.served = append(r.served, s.Prefix)
		addr, ok := s.BroadcastAddr()
		if to := netip.AddrPortFrom(addr, wire.Port); ok && c.broadcast && !slices.Contains(r.announce, to) {
			r.announce = append(r.announce, to)
		}
	}
	return r
}

func (r *reach) serves(addr netip.Addr) bool {
	addr = addr.WithZone("")
	return addr.IsLoopback() || slices.ContainsFunc(r.served, func(p netip.Prefix) bool { return p.Contains(addr) })
}
