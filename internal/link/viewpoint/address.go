package viewpoint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const (
	keyListen = "viewpoint.listen"
	keySend   = "viewpoint.send"
)

// Keys are the settings of both ends.
var Keys = []settings.Key{
	{Name: keySend, List: true, Help: "at a host, its channels; at a channel, where replies go: `on`, an address or `off`"},
	{Name: keyListen, Help: "at a host, where replies are heard; at a channel, where the host and forwarded DIS are: `on`, an address or `off`"},
}

// Addresses are where one end listens and sends.
type Addresses struct {
	Listen udp.Address
	Send   []udp.Address
}

// Destinations lists Send as a user would write it.
func (a Addresses) Destinations() string {
	names := make([]string, len(a.Send))
	for i, to := range a.Send {
		names[i] = to.String()
	}
	if len(names) == 0 {
		return "off"
	}
	return strings.Join(names, ", ")
}

// role is an end's customary ports.
type role struct{ listen, send uint16 }

var (
	hostRole    = role{wire.HostPort, wire.ChannelPort}
	channelRole = role{wire.ChannelPort, wire.HostPort}
)

// read works out an end's addresses. One that is not named follows from the other: the host's port
// is the one after the channels'.
func (r role) read(s *settings.Settings, lan bool) (a Addresses, err error) {
	isOn := func(text string) bool { return strings.EqualFold(text, "on") }
	// A host and its channels may share a file, in which the other end's customary port is not meant for this one.
	theirs := func(key string, at udp.Address, port uint16) bool {
		return r == channelRole && at.Port() == port && s.Where(key) != "--set"
	}
	listens, sends := s.IsSet(keyListen) && !isOn(s.Get(keyListen)), s.IsSet(keySend) && !slices.ContainsFunc(s.List(keySend), isOn)
	if listens {
		if a.Listen, err = udp.ReadListen(s, keyListen, r.listen, udp.Address{}); err != nil {
			return a, err
		}
		listens = !theirs(keyListen, a.Listen, r.send)
	}
	if sends {
		if a.Send, err = udp.ReadSend(s, keySend, r.send); err != nil {
			return a, err
		}
		sends = len(a.Send) == 0 || !theirs(keySend, a.Send[0], r.listen)
	}
	// beside is the port that goes with one, or the customary one if there is none.
	beside := func(port, like, custom uint16) uint16 {
		if p := int(port) + int(custom) - int(like); port != 0 && p > 0 && p <= 0xFFFF {
			return uint16(p)
		}
		return custom
	}
	if !listens {
		port, wide := r.listen, lan
		if sends && len(a.Send) > 0 {
			port = beside(a.Send[0].Port(), r.send, r.listen)
			wide = wide || slices.ContainsFunc(a.Send, func(to udp.Address) bool { return !to.OnMachine() })
		}
		a.Listen, _ = udp.Defaults(wide, port, 0)
	}
	if !sends {
		wide := lan && !listens || a.Listen.IsValid() && !a.Listen.OnMachine() || lan && !a.Listen.IsValid()
		_, to := udp.Defaults(wide, 0, beside(a.Listen.Port(), r.listen, r.send))
		if r == channelRole && !wide {
			to = udp.Loopback(to.Port()) // a plain socket on 127.0.0.1, as a lab's host has, hears no broadcast
		}
		a.Send = []udp.Address{to}
	}
	return a, nil
}

// open binds an end's port, and returns the addresses as bound.
func (a Addresses) open() (*udp.Port, Addresses, error) {
	port, err := udp.Open(udp.Options{Listen: a.Listen, Send: a.Send, Shared: true})
	if errors.Is(err, udp.ErrSend) {
		return nil, a, fmt.Errorf("%s: %w", keySend, err)
	} else if err != nil {
		return nil, a, host.ListenError(keyListen, a.Listen.String(), err)
	}
	a.Listen = port.Addr()
	return port, a, nil
}

// OpenHost opens the host's end. It is nil unless a setting turns it on.
func OpenHost(s *settings.Settings, lan bool) (*Host, Addresses, error) {
	named := func(key string) bool {
		return slices.ContainsFunc(s.List(key), func(v string) bool { return !strings.EqualFold(v, "off") })
	}
	if !named(keySend) && !named(keyListen) {
		return nil, Addresses{}, nil
	}
	a, err := hostRole.read(s, lan)
	if err != nil {
		return nil, a, err
	}
	if len(a.Send) == 0 {
		return nil, a, fmt.Errorf("%s: a host with %s off would drive no channel; turn %s off too", s.Where(keySend), keySend, keyListen)
	}
	port, a, err := a.open()
	if err != nil {
		return nil, a, err
	}
	return NewHost(port, a), a, nil
}

// OpenChannel opens a channel's end. It is nil if viewpoint.listen is off on the command line; in
// a file, that is the host's wish to read no replies.
func OpenChannel(s *settings.Settings, lan bool, o ChannelOptions) (*Channel, Addresses, error) {
	a, err := channelRole.read(s, lan)
	if err != nil {
		return nil, a, err
	}
	if !a.Listen.IsValid() {
		if s.Where(keyListen) == "--set" {
			return nil, a, nil
		}
		a.Listen, _ = udp.Defaults(lan, wire.ChannelPort, 0)
	}
	port, a, err := a.open()
	if err != nil {
		return nil, a, err
	}
	return NewChannel(port, a, o), a, nil
}
