package dis

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

const (
	keyListen      = "dis.listen"
	keyExercise    = "dis.exercise"
	keyTimeout     = "dis.timeout"
	keyRange       = "dis.range"
	keySend        = "dis.send"
	keyHops        = "dis.hops"
	keyVersion     = "dis.version"
	keySite        = "dis.site"
	keyApplication = "dis.application"
	keyForce       = "dis.force"
	keyType        = "dis.type"
	keyReckoning   = "dis.reckoning"
	keyDistance    = "dis.threshold.distance"
	keyAngle       = "dis.threshold.angle"
	keyHeartbeat   = "dis.heartbeat"

	auto = "auto"
)

// ChannelKeys are the settings of a channel, which only listens.
var ChannelKeys = []settings.Key{
	{Name: keyListen, Default: "off", Help: "where to hear an exercise: `local`, `broadcast`, an address or a multicast group; the usual port is 3000"},
	{Name: keyExercise, Default: "1", Help: "the exercise's number, 1 to 255; others are ignored"},
	{Name: keyTimeout, Default: auto, Help: "seconds of silence before an entity is dropped; `auto` is 12, or 144 for a version 7 entity that stands still"},
}

// Keys are the host's.
var Keys = append([]settings.Key{
	{Name: keySend, List: true, Help: "where to send the vessels: `local`, `broadcast`, an address or a multicast group"},
	{Name: keyRange, Default: "200000", Help: "metres from the eyepoint within which entities are shown and forwarded; 0 is no limit"},
	{Name: keyHops, Default: "1", Help: "the time to live of a multicast; 1 crosses no router"},
	{Name: keyVersion, Default: "7", Help: "the version to send: 5, 6 or 7; all three are always read"},
	{Name: keySite, Default: "1", Help: "Gantry's site number, 1 to 65533"},
	{Name: keyApplication, Default: auto, Help: "Gantry's application number, 1 to 65533; `auto` is random, from 10000 up, so that two Gantrys differ"},
	{Name: keyForce, Default: "1", Help: "the vessels' force: 0 other, 1 friendly, 2 opposing, 3 neutral"},
	{Name: keyType, List: true, Help: "an entity type, then a vessel's name (`vessel.name`), or no name for all the others"},
	{Name: keyReckoning, Default: "RVW", Help: "the dead-reckoning model to send: 1 to 9, or `static FPW RPW RVW FVW FPB RPB RVB FVB`"},
	{Name: keyDistance, Default: "1", Help: "metres of dead-reckoning error at which a vessel is sent"},
	{Name: keyAngle, Default: "3", Help: "degrees of dead-reckoning error at which a vessel is sent"},
	{Name: keyHeartbeat, Default: "5", Help: "the most seconds between a vessel's PDUs"},
}, ChannelKeys...)

type config struct {
	port            udp.Options
	header          wire.Header
	own             wire.ID
	force           uint8
	types           map[string]wire.Type // by a vessel's name in lower case; "" is every other vessel
	model           wire.Model
	distance, angle float64
	heartbeat       time.Duration
	timeout         time.Duration // 0 leaves it to the standard
	reach           float64       // m
}

// reader keeps the first error, so that the settings can be read as a list.
type reader struct {
	*settings.Settings
	err error
}

func (r *reader) fail(key string, err error) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s %.80q: %w", r.Where(key), key, r.Get(key), err)
	}
}

func (r *reader) whole(key string, lo, hi int) int {
	n, err := strconv.Atoi(r.Get(key))
	if err != nil || n < lo || n > hi {
		r.fail(key, fmt.Errorf("write a whole number from %d to %d", lo, hi))
	}
	return n
}

func (r *reader) number(key, unit string, lo, hi float64) float64 {
	x, err := strconv.ParseFloat(r.Get(key), 64)
	if err != nil || !(x >= lo && x <= hi) {
		r.fail(key, fmt.Errorf("write a number of %s from %v to %.0f, with a point for decimals and no unit", unit, lo, hi))
		return lo
	}
	return x
}

func (r *reader) seconds(key string, lo, hi float64) time.Duration {
	return time.Duration(r.number(key, "seconds", lo, hi) * float64(time.Second))
}

func (r *reader) isAuto(key string) bool { return strings.EqualFold(r.Get(key), auto) }

func (r *reader) model(key string) wire.Model {
	for m := wire.Static; m <= wire.FVB; m++ {
		if text := r.Get(key); strings.EqualFold(text, m.String()) || text == strconv.Itoa(int(m)) {
			return m
		}
	}
	r.fail(key, errors.New("write 1 to 9, or by name static, FPW, RPW, RVW, FVW, FPB, RPB, RVB or FVB"))
	return 0
}

func readChannelConfig(s *settings.Settings) (config, error) {
	r := reader{Settings: s}
	c := config{port: udp.Options{Shared: true}}
	c.port.Listen, r.err = udp.ReadListen(s, keyListen, wire.Port, udp.Address{})
	c.header.Exercise = uint8(r.whole(keyExercise, 1, 255))
	if !r.isAuto(keyTimeout) {
		c.timeout = r.seconds(keyTimeout, 0.1, 86400)
	}
	return c, r.err
}

func readConfig(s *settings.Settings) (config, error) {
	c, err := readChannelConfig(s)
	if err != nil {
		return c, err
	}
	r := reader{Settings: s}
	c.port.Send, r.err = udp.ReadSend(s, keySend, wire.Port)
	c.port.Hops = r.whole(keyHops, 1, 255)
	c.reach = r.number(keyRange, "metres", 0, 1e12)
	c.header.Version = uint8(r.whole(keyVersion, wire.MinVersion, wire.MaxVersion))
	c.own.Site = uint16(r.whole(keySite, 1, wire.MaxNumber))
	// Two Gantrys with one number would ignore each other. People number from 1, or by port.
	if c.own.Application = uint16(10000 + rand.IntN(wire.MaxNumber-10000)); !r.isAuto(keyApplication) {
		c.own.Application = uint16(r.whole(keyApplication, 1, wire.MaxNumber))
	}
	c.force = uint8(r.whole(keyForce, 0, 255))
	c.model = r.model(keyReckoning)
	c.distance = r.number(keyDistance, "metres", 0, 1e6)
	c.angle = r.number(keyAngle, "degrees", 0, 180) * geom.Degree
	c.heartbeat = r.seconds(keyHeartbeat, 0.01, 3600)
	if r.err != nil {
		return c, r.err
	}
	c.types = map[string]wire.Type{}
	return c, udp.EachEntry(s, keyType, c.addType)
}

var errType = errors.New("write seven numbers and then the vessel's name, as in 1:2:225:1:3:0:0 Trainer; " +
	"the third is at most 65535, and the others 255")

func (c *config) addType(value string) error {
	words := strings.Fields(value)
	if len(words) == 0 {
		return errType
	}
	digits := strings.Split(strings.ReplaceAll(words[0], ".", ":"), ":")
	var n [7]uint16
	if len(digits) != len(n) {
		return errType
	}
	for i, text := range digits {
		x, err := strconv.ParseUint(text, 10, 16)
		if err != nil || x > 255 && i != 2 {
			return errType
		}
		n[i] = uint16(x)
	}
	c.types[typeKey(strings.Trim(strings.Join(words[1:], " "), `"`))] = wire.Type{
		Kind: uint8(n[0]), Domain: uint8(n[1]), Country: n[2],
		Category: uint8(n[3]), Subcategory: uint8(n[4]), Specific: uint8(n[5]), Extra: uint8(n[6]),
	}
	return nil
}

func typeKey(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// typeOf is the type to send for a vessel.
func (c *config) typeOf(name string, usual wire.Type) wire.Type {
	for _, key := range []string{typeKey(name), ""} {
		if t, ok := c.types[key]; ok {
			return t
		}
	}
	return usual
}
