package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	port           = 37868
	serverAnnounce = 0x0001
	clientAnnounce = 0x0002
	stateUpdate    = 0x1001
	controlInput   = 0x2001
)

// message puts the header before a body.
func message(kind uint16, body []byte) []byte {
	b := []byte{0x41, 0x59, 0, 1}
	b = binary.BigEndian.AppendUint16(b, kind)
	b = binary.BigEndian.AppendUint16(b, uint16(8+len(body)))
	return append(b, body...)
}

// split takes a datagram apart. Its kind is 0 if it is not of this protocol.
func split(b []byte) (kind uint16, body []byte) {
	if len(b) < 8 || string(b[:4]) != "\x41\x59\x00\x01" || int(binary.BigEndian.Uint16(b[6:])) != len(b) {
		return 0, nil
	}
	return binary.BigEndian.Uint16(b[4:]), b[8:]
}

// state is the sixteen values, in the order of gauges.
type state [16]float64

func parseState(body []byte) (s state, ok bool) {
	n, err := binary.Decode(body, binary.BigEndian, s[:])
	return s, err == nil && n == len(body)
}

// positions gives the number for each position of a switch.
type positions map[string]float64

var (
	onOff  = positions{"on": 1, "off": -1}
	gear   = positions{"down": 70, "up": 100}
	brakes = positions{"on": 100, "off": 90}
)

var gauges = [len(state{})]struct {
	name, unit string
	decimals   int
	positions  positions
}{
	{"airspeed", "m/s", 1, nil}, {"mach", "", 2, nil}, {"altitude", "m", 0, nil}, {"climb", "m/s", 1, nil},
	{"pitch", "deg", 1, nil}, {"roll", "deg", 1, nil}, {"heading", "deg", 1, nil}, {"throttle", "%", 0, nil},
	{"sas", "", 0, onOff}, {"gear", "", 0, gear}, {"brakes", "", 0, brakes}, {"rcs", "", 0, onOff},
	{"fuel", "%", 1, nil}, {"oxidizer", "%", 1, nil}, {"monoprop", "%", 1, nil}, {"charge", "%", 1, nil},
}

type control struct {
	name      string
	min, max  float64
	positions positions
}

// controls are in the order of their flag bits and values.
var controls = []control{
	{"pitch", -1, 1, nil}, {"roll", -1, 1, nil}, {"yaw", -1, 1, nil}, {"throttle", 0, 100, nil},
	{"sas", 0, 0, onOff}, {"gear", 0, 0, gear}, {"brakes", 0, 0, brakes}, {"rcs", 0, 0, onOff},
	{name: "stage"},
}

func (c control) takes() string {
	switch c.name {
	case "stage":
		return "no value"
	case "gear":
		return "up or down"
	}
	if c.positions != nil {
		return "on or off"
	}
	return fmt.Sprintf("a number from %v to %v", c.min, c.max)
}

// input makes the message that sets control i. The values before it have no flag, so stay zero.
func input(i int, v float64) []byte {
	body := binary.BigEndian.AppendUint32(nil, 1<<i)
	body = append(body, make([]byte, 8*i)...)
	return message(controlInput, binary.BigEndian.AppendUint64(body, math.Float64bits(v)))
}

const help = "pitch|roll|yaw -1..1, throttle 0..100, sas|rcs|brakes on|off, gear up|down, stage"

// parseCommand turns a line such as "pitch -0.3" into messages.
func parseCommand(line string) ([][]byte, error) {
	words := strings.Fields(strings.ToLower(strings.TrimPrefix(line, "\ufeff")))
	if len(words) == 0 {
		return nil, nil
	}
	i := slices.IndexFunc(controls, func(c control) bool { return c.name == words[0] })
	if i < 0 {
		return nil, fmt.Errorf("no control is called %.40q; try %s", words[0], help)
	}
	c, word := controls[i], strings.Join(words[1:], " ")
	if c.name == "stage" && word == "" {
		return [][]byte{input(i, 1), input(i, 0)}, nil // press, release
	}
	v, ok := c.positions[word]
	if number, err := strconv.ParseFloat(word, 64); err == nil && c.min < c.max {
		v, ok = number, c.min <= number && number <= c.max
	}
	if !ok {
		return nil, fmt.Errorf("%s takes %s, not %.40q", c.name, c.takes(), word)
	}
	return [][]byte{input(i, v)}, nil
}
