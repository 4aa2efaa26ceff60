package krpc

import (
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"strings"

	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
)

const (
	keyListen = "krpc.listen"
	keyOrigin = "krpc.origin"

	defaultPort = 50000
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: keyListen, Default: "127.0.0.1:50000", Help: "TCP address for kRPC's calls, or off; streams take the next port"},
	{Name: keyOrigin, List: true, Help: "the origin of a web page that may be a kRPC client, such as http://localhost:8080"},
}

// Chosen reports whether the user has given the address.
func Chosen(s *settings.Settings) bool { return s.IsSet(keyListen) }

// ReadOptions reads the settings. The address is not valid if the link is off.
func ReadOptions(s *settings.Settings, lan bool) (o Options, err error) {
	switch listen := s.Get(keyListen); {
	case strings.EqualFold(listen, "off"):
		return o, nil
	case lan && !Chosen(s):
		o.Addr = netip.AddrPortFrom(netip.IPv4Unspecified(), defaultPort)
	default:
		if o.Addr, err = udp.ParseAddrPort(listen, defaultPort); o.Addr.Port() == math.MaxUint16 {
			err = errors.New("streams need the next port, and there is none")
		}
		if err != nil {
			return Options{}, fmt.Errorf("%s: %s %.80q: %w", s.Where(keyListen), keyListen, listen, err)
		}
	}
	err = udp.EachEntry(s, keyOrigin, func(origin string) error {
		u, err := url.Parse(origin)
		if err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return errors.New("an origin is a scheme, a host and perhaps a port, as in http://localhost:8080")
		}
		o.Origins = append(o.Origins, u.Scheme+"://"+u.Host)
		return nil
	})
	return o, err
}
