// Package cigi is both ends of CIGI 3.3: a Host, which drives image generators, and a Channel, which
// is one. Between two ends that are both Gantry's, user-defined packets carry what CIGI cannot.
package cigi

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// The customary ports.
const (
	generatorPort = 8004
	hostPort      = 8005
)

const maxGenerators = 16

const (
	keyListen   = "cigi.listen"
	keySend     = "cigi.send"
	keyOrder    = "cigi.order"
	keySync     = "cigi.sync"
	keyRate     = "cigi.rate"
	keyDatagram = "cigi.datagram"
	keyDatabase = "cigi.database"
	keyEntity   = "cigi.entity"
	keyType     = "cigi.type"
	keyPart     = "cigi.part"
	keyEffect   = "cigi.effect"
)

// Keys are the settings of both ends. Those from cigi.datagram on are the host's alone.
var Keys = []settings.Key{
	{Name: keyListen, Help: "UDP address, or `off`; a host's port is 8005 and a channel's 8004, on loopback unless `cigi.send` names another machine or `--lan` is given"},
	{Name: keySend, List: true, Help: "at a host, each image generator (`127.0.0.1:8004`); at a channel, its host (port 8005 of the machine that drives it)"},
	{Name: keyOrder, Default: "little", Help: "the byte order to send in: `little` or `big`; both are always read"},
	{Name: keySync, Default: "off", Help: "`on`: the host answers each Start of Frame, and the channel does not extrapolate; set it alike at both ends"},
	{Name: keyRate, Default: "60", Help: "frames a second, 1 to 1,000, of a channel or of a host that is not synchronous"},
	{Name: keyDatagram, Default: "1472", Help: "the most bytes in a host's datagram, 512 to 65,504"},
	{Name: keyDatabase, Default: "0", Help: "the database to ask for until the generator reports it, 1 to 127; 0 leaves it to the generator"},
	{Name: keyEntity, List: true, Help: "`MODEL N`: the entity number of the model with that name or id; by default the next free one"},
	{Name: keyType, List: true, Help: "`PATTERN N`: the entity type for DIS types that start so, as in `1:2:*:20`; the first match wins"},
	{Name: keyPart, List: true, Help: "`CLASS N`: the part number for a DIS articulated part"},
	{Name: keyEffect, List: true, Help: "`INDEX N`: the entity type for an effect"},
}

type config struct {
	listen      udp.Address // off when the link is
	send        []netip.AddrPort
	order       wire.Order
	synchronous bool
	rate        int
	datagram    int
	database    int
	tables      tables
}

// readConfig reads the settings of the end that listens on ownPort by custom.
func readConfig(s *settings.Settings, lan bool, ownPort, otherPort uint16) (c config, err error) {
	remote := lan
	err = udp.EachEntry(s, keySend, func(text string) error {
		to, err := udp.ParseSend(text, otherPort)
		switch {
		case err != nil || to == udp.Address{}:
			return err
		case to.Broadcast || to.Addr().IsMulticast() || to.Addr().IsUnspecified() || to.Port() == 0:
			return errors.New("CIGI goes to one machine at a time; give each its own line, as IP or IP:PORT")
		case slices.Contains(c.send, to.AddrPort):
			return errors.New("that address is given twice")
		case len(c.send) == maxGenerators:
			return fmt.Errorf("the limit is %d addresses", maxGenerators)
		}
		c.send, remote = append(c.send, to.AddrPort), remote || !to.OnMachine()
		return nil
	})
	if err != nil {
		return c, err
	}
	var unset udp.Address
	if len(c.send) > 0 {
		if unset = udp.Loopback(ownPort); remote {
			unset = udp.Everywhere(ownPort)
		}
	}
	if c.listen, err = udp.ReadListen(s, keyListen, ownPort, unset); err != nil {
		return c, err
	}
	little, orderErr := choice(s, keyOrder, []string{"little", "big"})
	c.order = wire.Order(little)
	var syncErr error
	c.synchronous, syncErr = choice(s, keySync, []string{"on", "off", "true", "false", "yes", "no", "1", "0"})
	return c, errors.Join(orderErr, syncErr,
		whole(s, keyRate, &c.rate, 1, 1000), whole(s, keyDatagram, &c.datagram, 512, 65504), whole(s, keyDatabase, &c.database, 0, 127),
		c.tables.read(s))
}

// choice reads a setting that has two values. The words come in pairs, of which the first is true.
func choice(s *settings.Settings, key string, words []string) (bool, error) {
	i := slices.Index(words, strings.ToLower(s.Get(key)))
	if i < 0 {
		return false, fmt.Errorf("%s: %s is %s or %s, not %.60q", s.Where(key), key, words[0], words[1], s.Get(key))
	}
	return i%2 == 0, nil
}

func whole(s *settings.Settings, key string, n *int, least, most int) (err error) {
	if *n, err = strconv.Atoi(s.Get(key)); err != nil || *n < least || *n > most {
		return fmt.Errorf("%s: %s is a whole number from %d to %d, not %.60q", s.Where(key), key, least, most, s.Get(key))
	}
	return nil
}

func (c *config) off() bool { return c.listen == udp.Address{} }

func (c *config) open() (*udp.Port, error) {
	options := udp.Options{Listen: c.listen}
	for _, to := range c.send {
		if to == c.listen.AddrPort {
			return nil, fmt.Errorf("%s and %s are both %v; by custom an image generator listens on port %d and its host on %d",
				keyListen, keySend, to, generatorPort, hostPort)
		}
		options.Send = append(options.Send, udp.Address{AddrPort: to})
	}
	port, err := udp.Open(options)
	if err != nil {
		return nil, host.ListenError(keyListen, c.listen.String(), err)
	}
	return port, nil
}
