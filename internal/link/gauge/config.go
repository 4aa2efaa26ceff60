package gauge

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/gauge"
)

const (
	keyListen = "gauge.listen"
	keySend   = "gauge.send"
	keyAllow  = "gauge.allow"
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: keyListen, Default: "127.0.0.1:37868", Help: "UDP address for gauge clients, or `off`"},
	{Name: keySend, List: true, Help: "where the server's announces go: an address, `broadcast` (each subnet that it listens on) or `off`"},
	{Name: keyAllow, List: true, Help: "an address or subnet, such as `10.8.0.0/24`, to serve besides the link's own subnets"},
}

type config struct {
	listen    netip.AddrPort // not valid when the link is off
	send      []netip.AddrPort
	broadcast bool
	allow     []netip.Prefix
}

func readConfig(s *settings.Settings, lan bool) (config, error) {
	c := config{broadcast: lan && !s.IsSet(keySend)}
	switch listen := s.Get(keyListen); {
	case strings.EqualFold(listen, "off"):
		return config{}, nil
	case lan && !s.IsSet(keyListen):
		c.listen = netip.AddrPortFrom(netip.IPv4Unspecified(), wire.Port)
	default:
		var err error
		if c.listen, err = udp.ParseAddrPort(listen, wire.Port); err != nil {
			return config{}, fmt.Errorf("%s: %s %.80q: %w", s.Where(keyListen), keyListen, listen, err)
		}
	}
	if err := udp.EachEntry(s, keySend, c.addSend); err != nil {
		return config{}, err
	}
	if err := udp.EachEntry(s, keyAllow, c.addAllow); err != nil {
		return config{}, err
	}
	return c, nil
}

func (c *config) addSend(value string) error {
	own := c.listen.Addr()
	switch strings.ToLower(value) {
	case "off":
		return nil
	case "broadcast":
		if own.IsLoopback() {
			return errLoopback
		}
		c.broadcast = true
		return nil
	}
	to, err := udp.ParseAddrPort(value, wire.Port)
	switch {
	case err != nil:
		return err
	case to.Port() == 0 || to.Addr().IsUnspecified():
		return errors.New("name the client's own address and port, such as 127.0.0.1:37869")
	case own.IsLoopback() && !to.Addr().IsLoopback():
		return errLoopback
	case own.Is4() != to.Addr().Is4() && own != netip.IPv6Unspecified():
		return fmt.Errorf("it and %s must both be IPv4 or both IPv6", keyListen)
	}
	c.send = append(c.send, to)
	return nil
}

var errLoopback = errors.New("the link is on loopback and cannot reach other machines; add --lan, or change " + keyListen)

func (c *config) addAllow(value string) error {
	subnet, err := netip.ParsePrefix(value)
	if err != nil {
		addr, err := netip.ParseAddr(value)
		if err != nil {
			return errors.New("write one address or subnet, such as 10.8.0.5 or 10.8.0.0/24")
		}
		subnet = netip.PrefixFrom(addr, addr.BitLen())
	}
	c.allow = append(c.allow, subnet)
	return nil
}
