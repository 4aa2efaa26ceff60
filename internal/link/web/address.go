package web

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

func bindAddress(o Options) (string, error) {
	addr := cmp.Or(o.Addr, DefaultAddr)
	name, port, err := net.SplitHostPort(addr)
	if err != nil {
		return "", fmt.Errorf("%s: %q is not a host and a port, such as %s", setting, addr, DefaultAddr)
	}
	if o.LAN && isLoopback(name) {
		return ":" + port, nil
	}
	return addr, nil
}

// isLoopback reports whether a host name can only mean this machine, whatever DNS says.
func isLoopback(name string) bool {
	if ip, err := netip.ParseAddr(name); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(name, "localhost")
}

// URLs returns the addresses to show the user, with the token if one is needed. The first works on this machine.
// A link on every interface adds one for each network that the machine is on.
func (l *Link) URLs() []string {
	ips := []net.IP{l.addr.IP}
	if l.addr.IP.IsUnspecified() {
		ips = append([]net.IP{net.IPv4(127, 0, 0, 1)}, lanAddresses()...)
	}
	urls := make([]string, len(ips))
	for i, ip := range ips {
		urls[i] = "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(l.addr.Port)) + "/"
		if l.token != "" {
			urls[i] += "?token=" + l.token
		}
	}
	return urls
}

// lanAddresses returns the IPv4 addresses of the interfaces that are up: those are short enough to type.
func lanAddresses() []net.IP {
	var ips []net.IP
	interfaces, _ := net.Interfaces() // without them the local address still works
	for _, in := range interfaces {
		if in.Flags&net.FlagRunning == 0 {
			continue
		}
		addrs, _ := in.Addrs()
		for _, addr := range addrs {
			if n, ok := addr.(*net.IPNet); ok && n.IP.To4() != nil && !n.IP.IsLoopback() {
				ips = append(ips, n.IP)
			}
		}
	}
	return ips
}
