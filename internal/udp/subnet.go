package udp

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strings"
)

// Subnet is one address of one of this machine's interfaces.
type Subnet struct {
	Prefix    netip.Prefix // the machine's own address, with the length of its mask
	Broadcast bool         // the interface can broadcast
}

// Subnets lists the subnets of the interfaces that are up.
func Subnets() ([]Subnet, error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var subnets []Subnet
	for _, in := range interfaces {
		if in.Flags&net.FlagUp != 0 {
			subnets = append(subnets, subnetsOf(in)...)
		}
	}
	return subnets, nil
}

func subnetsOf(in net.Interface) (subnets []Subnet) {
	addrs, _ := in.Addrs() // none, if it has just been unplugged
	for _, a := range addrs {
		if p, err := netip.ParsePrefix(a.String()); err == nil {
			subnets = append(subnets, Subnet{p, in.Flags&net.FlagBroadcast != 0})
		}
	}
	return subnets
}

// BroadcastAddr is the subnet's own, since 255.255.255.255 leaves by one interface only.
func (s Subnet) BroadcastAddr() (netip.Addr, bool) {
	if !s.Broadcast || !s.Prefix.Addr().Is4() || s.Prefix.Bits() > 30 {
		return netip.Addr{}, false
	}
	a := s.Prefix.Addr().As4()
	binary.BigEndian.PutUint32(a[:], binary.BigEndian.Uint32(a[:])|math.MaxUint32>>s.Prefix.Bits())
	return netip.AddrFrom4(a), true
}

// findInterface takes an interface's name or address. For "" it returns nil, the system's choice.
func findInterface(name string) (*net.Interface, error) {
	if name == "" {
		return nil, nil
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, in := range interfaces {
		found := strings.EqualFold(in.Name, name)
		for _, s := range subnetsOf(in) {
			found = found || s.Prefix.Addr().String() == name
		}
		if found {
			return &in, nil
		}
		names = append(names, in.Name)
	}
	return nil, fmt.Errorf("no interface is called %.80q or has that address; this machine has %s", name, strings.Join(names, ", "))
}
