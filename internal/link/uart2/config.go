package uart2

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

const (
	keyPort      = "uart2"
	keyFrame     = "uart2framesize"
	keyHeartbeat = "uart2heartbeat"
	keyTimeout   = "uart2timeout"
	keyRate      = "uart2ratelimit"
	keyPoll      = "uart2pollinterval"
	keyReconnect = "uart2reconnect"
	keyDebug     = "uart2debug"
	keyFrames    = "uart2debugframes"

	defaultBaud = 115200
	maxLimit    = 1e8 // of each number in uart2ratelimit
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: keyPort, List: true, Words: 2, Help: "a device's port and baud rate (115200); up to 32"},
	{Name: keyFrame, Words: 1, Default: "1024", Help: "bytes in a frame, with header and CRC, before COBS: 64 to 4096"},
	{Name: keyHeartbeat, Words: 1, Default: "500", Help: "milliseconds between heartbeats, 50 to 10000"},
	{Name: keyTimeout, Words: 1, Default: "5", Help: "silent heartbeat periods that end a session, 2 to 100; from the third it is `degraded`"},
	{Name: keyRate, Words: 3, Default: "500 262144 100", Help: "frames, payload bytes and commands that each device may send in a second"},
	{Name: keyPoll, Words: 1, Default: "1", Help: "the least milliseconds between two looks for state to send, 1 to 100; input is read as it comes"},
	{Name: keyReconnect, Words: 1, Default: "1", Help: "seconds between tries to open a port, 0.1 to 60"},
	{Name: keyDebug, Words: 1, Default: "no", Help: "start with the trace of messages on"},
	{Name: keyFrames, Words: 1, Default: "no", Help: "start with the trace of frames on"},
}

type config struct {
	ports                   []serialport.Address
	frameSize               int
	heartbeat, timeout      time.Duration
	poll, reconnect         time.Duration
	frames, bytes, commands int // a second
	debug, debugFrames      bool
}

// readConfig clamps a number that is out of range, as MaSzyna does, and tells of it.
func readConfig(s *settings.Settings, tell func(string)) (c config, err error) {
	for _, e := range s.Entries(keyPort) {
		if !strings.EqualFold(e.Value, "off") {
			if err := e.Blame(keyPort, c.addPort(e.Value)); err != nil {
				return c, err
			}
		}
	}
	if c.ports == nil {
		return c, nil
	}
	clamped := func(key string, lo, hi float64) (v float64) {
		err = errors.Join(err, s.Read(key, func(value string) error {
			given, err := settings.Number(value, -math.MaxFloat64, math.MaxFloat64)
			if v = min(max(given, lo), hi); err == nil && v != given {
				tell(fmt.Sprintf("note: %s: %s is from %v to %v; %v is used", s.Where(key), key, lo, hi, v))
			}
			return err
		}))
		return v
	}
	c.frameSize = int(clamped(keyFrame, wire.MinFrame, wire.MaxFrame))
	c.heartbeat = time.Duration(clamped(keyHeartbeat, 50, 10000)) * time.Millisecond
	c.timeout = time.Duration(clamped(keyTimeout, 2, 100)) * c.heartbeat
	c.poll = time.Duration(clamped(keyPoll, 1, 100)) * time.Millisecond
	c.reconnect = time.Duration(clamped(keyReconnect, 0.1, 60) * float64(time.Second))
	err = errors.Join(err, s.Read(keyRate, c.readRates),
		s.Read(keyDebug, func(v string) (err error) { c.debug, err = settings.Flag(v); return }),
		s.Read(keyFrames, func(v string) (err error) { c.debugFrames, err = settings.Flag(v); return }),
	)
	return c, err
}

func (c *config) addPort(value string) (err error) {
	c.ports, err = serialport.AppendAddress(c.ports, value, defaultBaud, "device")
	return err
}

func (c *config) readRates(value string) error {
	words, limits := strings.Fields(value), []*int{&c.frames, &c.bytes, &c.commands}
	if len(words) != len(limits) {
		return errors.New(`write the frames, bytes and commands in a second, such as "500 262144 100"`)
	}
	for i, word := range words {
		v, err := settings.Number(word, 1, maxLimit)
		if err != nil {
			return err
		}
		*limits[i] = int(v)
	}
	return nil
}

// lineRate bounds the bytes that are read in a second. It lies above what the budgets count as a flood,
// so that it catches only what is not frames.
func (c *config) lineRate() int {
	const perFrame = wire.Overhead + 4 // with COBS and the zero
	return int(min(3*(int64(c.bytes)+int64(c.frames)*perFrame), math.MaxInt32/2))
}
