// Package udp is what the links on UDP share: addresses as users write them, and a port that
// listens and sends by unicast, broadcast or multicast; see docs/udp.md.
package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// Address is a place to listen on or to send to. The zero value is "off".
type Address struct {
	netip.AddrPort
	// Broadcast stands for every subnet that the port listens on. The IP address is then 0.0.0.0.
	Broadcast bool
	// Interface is the name or address of a multicast group's interface; "" leaves it to the system.
	Interface string
}

// Loopback is this machine's own address.
func Loopback(port uint16) Address {
	return Address{AddrPort: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port)}
}

// Everywhere listens on every IPv4 interface.
func Everywhere(port uint16) Address {
	return Address{AddrPort: netip.AddrPortFrom(netip.IPv4Unspecified(), port)}
}

// Broadcast sends to every subnet.
func Broadcast(port uint16) Address {
	return Address{AddrPort: Everywhere(port).AddrPort, Broadcast: true}
}

// Local sends to every program on this machine that shares the port, and to no other machine.
func Local(port uint16) Address {
	to := Address{AddrPort: netip.AddrPortFrom(localAddr, port)}
	if localAddr.IsMulticast() {
		to.Interface = "127.0.0.1"
	}
	return to
}

// OnMachine reports whether traffic at the address stays on this machine.
func (a Address) OnMachine() bool {
	if via, err := netip.ParseAddr(a.Interface); err == nil && via.IsLoopback() {
		return true
	}
	return a.Addr().IsLoopback() || a.Interface == "lo" || a.Interface == "lo0"
}

// String is the address as a user would write it.
func (a Address) String() string {
	switch {
	case !a.IsValid():
		return "off"
	case a.Broadcast:
		return fmt.Sprintf("broadcast:%d", a.Port())
	case a == Local(a.Port()):
		return fmt.Sprintf("local:%d", a.Port())
	case a.Interface != "":
		return a.AddrPort.String() + "@" + a.Interface
	}
	return a.AddrPort.String()
}

// notAnAddress is an error that shows one, with this port.
type notAnAddress uint16

func (port notAnAddress) Error() string {
	return fmt.Sprintf("write one IP address and port, such as 127.0.0.1:%d, or off", uint16(port))
}

// ParseAddrPort reads IP, IP:PORT or :PORT. It knows one name, localhost, so it never waits for DNS.
func ParseAddrPort(text string, defaultPort uint16) (netip.AddrPort, error) {
	name, digits, err := net.SplitHostPort(text)
	switch {
	case err != nil:
		name, digits = strings.Trim(text, "[]"), strconv.Itoa(int(defaultPort))
	case name == "":
		name = "0.0.0.0"
	}
	if strings.EqualFold(name, "localhost") {
		name = "127.0.0.1"
	}
	addr, err := netip.ParseAddr(name)
	if err != nil {
		return netip.AddrPort{}, notAnAddress(defaultPort)
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return netip.AddrPort{}, errors.New("the port must be a number from 0 to 65535")
	}
	return netip.AddrPortFrom(addr.Unmap(), uint16(port)), nil
}

// ParseListen reads what ParseAddrPort does, GROUP[:PORT][@INTERFACE], local[:PORT] or off.
func ParseListen(text string, defaultPort uint16) (Address, error) {
	a, err := parse(text, defaultPort)
	switch {
	case a.Broadcast || a.Addr() == limitedBroadcast:
		return Everywhere(a.Port()), nil
	case a == Local(a.Port()):
		return Loopback(a.Port()), nil
	}
	return a, err
}

// ParseSend reads what ParseListen does, or broadcast[:PORT].
func ParseSend(text string, defaultPort uint16) (Address, error) {
	a, err := parse(text, defaultPort)
	if a.IsValid() && (a.Port() == 0 || a.Addr().IsUnspecified() && !a.Broadcast) {
		return Address{}, fmt.Errorf("name the receiver's own address and port, such as 127.0.0.1:%d, or local, or broadcast", defaultPort)
	}
	return a, err
}

var limitedBroadcast = netip.AddrFrom4([4]byte{255, 255, 255, 255})

func parse(text string, defaultPort uint16) (Address, error) {
	text, via, named := strings.Cut(strings.TrimSpace(text), "@")
	if strings.EqualFold(text, "off") && !named {
		return Address{}, nil
	}
	word, _, _ := strings.Cut(text, ":")
	special := map[string]func(uint16) Address{"local": Local, "on": Local, "broadcast": Broadcast}[strings.ToLower(word)]
	if special != nil {
		text = "0.0.0.0" + text[len(word):]
	}
	at, err := ParseAddrPort(text, defaultPort)
	switch {
	case errors.Is(err, notAnAddress(defaultPort)):
		return Address{}, fmt.Errorf("%w; or local for this machine, or broadcast for the network", err)
	case err != nil:
		return Address{}, err
	case named && (via == "" || !at.Addr().IsMulticast()):
		return Address{}, fmt.Errorf("@ names a multicast group's interface, as in 239.1.2.3:%d@eth0", defaultPort)
	case at.Addr().IsMulticast() && !at.Addr().Is4():
		return Address{}, errors.New("a multicast group must be IPv4, such as 239.1.2.3")
	case special != nil:
		return special(at.Port()), nil
	}
	return Address{AddrPort: at, Interface: via}, nil
}
