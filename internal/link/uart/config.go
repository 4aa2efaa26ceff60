package uart

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/suggest"
)

const (
	keyPort    = "uart"
	keyTune    = "uarttune"
	keyTacho   = "uarttachoscale"
	keyFeature = "uartfeature"
	keyPercent = "uartmainpercentage"
	keyDebug   = "uartdebug"
	keyPins    = "uart.pins"

	defaultBaud = 115200
	defaultPoll = 30 * time.Millisecond
	minPoll     = 5 * time.Millisecond
	maxPoll     = 10 * time.Second
)

// Keys are the link's settings.
var Keys = []settings.Key{
	{Name: keyPort, Words: 3, Help: "a train desk's port, baud rate (115200) and seconds between frames (0.03; from 0.005 to 10), or `off`"},
	{Name: keyTune, Words: 18, Default: "0 65535 0 65535 10 65535 10 65535 10 65535 10 65535 100000 65535 10000 65535 150 65535", Help: "the raw ranges of the desk's brake handles and gauges"},
	{Name: keyTacho, Words: 1, Default: "1", Help: "the factor on the desk's speed in km/h"},
	{Name: keyFeature, Words: 4, Default: "main|scnd|train|local", Help: "the levers that act, of those and `radiochannel|radiovolume`; or `none`; or four of yes and no, for the first four"},
	{Name: keyPercent, Words: 1, Default: "no", Help: "the desk's master controller is a percentage, not a notch"},
	{Name: keyDebug, Words: 1, Default: "no", Help: "start with the link panel's trace of messages and frames on"},
	{Name: keyPins, Help: "Gantry's own key: the desk's pin file, if it is not `" + pinFile + "` in its usual place"},
}

// span is the raw readings at the two ends of a handle's travel.
type span struct{ from, to float64 }

func (s span) fraction(raw uint16) float64 {
	return min(max((float64(raw)-s.from)/(s.to-s.from), 0), 1)
}

// dial is a gauge's full scale, and the count that moves its needle there.
type dial struct{ full, count float64 }

func (d dial) counts(value float64) uint16 {
	return uint16(whole(value/d.full*d.count, d.count))
}

// whole truncates as MaSzyna does, between 0 and limit, but spares a whole number that rounding has left a hair short.
func whole(v, limit float64) float64 {
	if v > 0 {
		return math.Floor(min(v+1e-9, limit))
	}
	return 0
}

// tuning is uarttune. Pressures are in MPa.
type tuning struct {
	trainBrake, localBrake                                                  span
	reservoir, pipe, cylinder, pantograph, highVoltage, current, lowVoltage dial
}

// The levers, as uartfeature names them. The first four are in the order of its old form.
const (
	mainLever = iota
	shuntLever
	trainLever
	localLever
	channelLever
	volumeLever
)

var leverNames = [...]string{"main", "scnd", "train", "local", "radiochannel", "radiovolume"}

type config struct {
	port           serialport.Address
	poll           time.Duration
	tuning         tuning
	tacho          float64
	levers         [len(leverNames)]bool
	percent, debug bool
}

func readConfig(s *settings.Settings) (c config, err error) {
	err = errors.Join(
		s.Read(keyPort, c.readPort), s.Read(keyTune, c.readTuning), s.Read(keyFeature, c.readLevers),
		s.Read(keyTacho, func(v string) (err error) { c.tacho, err = settings.Number(v, 0, math.MaxUint16); return }),
		s.Read(keyPercent, func(v string) (err error) { c.percent, err = settings.Flag(v); return }),
		s.Read(keyDebug, func(v string) (err error) { c.debug, err = settings.Flag(v); return }),
	)
	return c, err
}

func (c *config) readPort(value string) (err error) {
	var rest []string
	c.poll = defaultPoll
	switch c.port, rest, err = serialport.ParseAddress(value, defaultBaud); {
	case err != nil || len(rest) == 0:
		return err
	case len(rest) > 1:
		return errors.New(`write a port, a baud rate and the seconds between frames, such as "COM3 115200 0.03"`)
	}
	seconds, err := settings.Number(rest[0], 0, maxPoll.Seconds())
	if err != nil {
		return fmt.Errorf("the seconds between frames: %w", err)
	}
	c.poll = max(minPoll, time.Duration(seconds*float64(time.Second)))
	return nil
}

func (c *config) readTuning(value string) error {
	t, words := &c.tuning, strings.Fields(value)
	spans := []*span{&t.trainBrake, &t.localBrake}
	dials := []*dial{&t.reservoir, &t.pipe, &t.cylinder, &t.pantograph, &t.highVoltage, &t.current, &t.lowVoltage}
	names := []string{"train brake", "local brake", "main reservoir", "brake pipe", "brake cylinder", "pantograph air", "high voltage", "current", "low voltage"}
	if len(words) != 2*len(names) {
		return fmt.Errorf("it has %d numbers, and needs 18: a pair each for %s", len(words), strings.Join(names, ", "))
	}
	for i, name := range names {
		a, errA := settings.Number(words[2*i], 0, 1e9)
		b, errB := settings.Number(words[2*i+1], 0, math.MaxUint16)
		switch {
		case errA != nil || errB != nil:
			return fmt.Errorf("%s: %w", name, errors.Join(errA, errB))
		case i >= len(spans) && a == 0:
			*dials[i-len(spans)] = dial{1, 0} // a gauge that the desk lacks
		case i >= len(spans):
			*dials[i-len(spans)] = dial{a, b}
		default:
			*spans[i] = span{a, b}
		}
	}
	return nil
}

func (c *config) readLevers(value string) error {
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune("|, \t", r) })
	for i, word := range words {
		at := slices.Index(leverNames[:], word)
		switch on, err := settings.Flag(word); {
		case at >= 0:
			c.levers[at] = true
		case word == "none":
		case err == nil && len(words) == localLever+1:
			c.levers[i] = on
		default:
			return fmt.Errorf("no lever is called %.40q%s; join any of %s with |, or write none", word, suggest.Hint(word, leverNames[:]), strings.Join(leverNames[:], ", "))
		}
	}
	// A handle with no travel is one that the desk lacks.
	c.levers[trainLever] = c.levers[trainLever] && c.tuning.trainBrake.from != c.tuning.trainBrake.to
	c.levers[localLever] = c.levers[localLever] && c.tuning.localBrake.from != c.tuning.localBrake.to
	return nil
}
