// Package door is what Gantry's HTTP servers share: where they listen, whom they let in, and the pages.
package door

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
)

// Door is the way into one server.
type Door struct {
	Addr  *net.TCPAddr
	Token string // empty on loopback
}

// Refuser answers a request with an error.
type Refuser func(w http.ResponseWriter, status int, message string)

// New returns the door of a TCP listener, with a token unless only this machine can reach it.
func New(l net.Listener) Door {
	d := Door{Addr: l.Addr().(*net.TCPAddr)}
	if !d.Addr.IP.IsLoopback() {
		d.Token = rand.Text()
	}
	return d
}

// BindAddress returns where to listen: lan widens a loopback address to every interface.
func BindAddress(addr string, lan bool) (string, error) {
	name, port, err := net.SplitHostPort(addr)
	if err != nil {
		return "", fmt.Errorf("%q is not a host and a port", addr)
	}
	if lan && isLoopback(name) {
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
// A server on every interface adds one for each network that the machine is on.
func (d *Door) URLs() []string {
	ips := []net.IP{d.Addr.IP}
	if d.Addr.IP.IsUnspecified() {
		ips = append([]net.IP{net.IPv4(127, 0, 0, 1)}, LANAddresses()...)
	}
	urls := make([]string, len(ips))
	for i, ip := range ips {
		urls[i] = "http://" + net.JoinHostPort(ip.String(), strconv.Itoa(d.Addr.Port)) + "/"
		if d.Token != "" {
			urls[i] += "?token=" + d.Token
		}
	}
	return urls
}

// LANAddresses returns the IPv4 addresses of the interfaces that are up: those are short enough to type.
func LANAddresses() []net.IP {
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
