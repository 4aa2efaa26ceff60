// Package record writes a run to an MCAP file, and plays it again.
//
// A recording is the start, all that changed the world afterwards, and digests of its state now and
// then. Where flying it again gives other digests, the signals that were stored with it play instead.
package record

import (
	"math"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// Version is the newest format that this build reads, and the one that it writes.
const Version = 1

// metadataName names the record that holds the version and the build.
const metadataName = "gantry"

// maxGap is the most ticks between two messages, so that a short file cannot ask for endless flying.
const maxGap = 1 << 21

// The topics. Messages count in the order of the file.
const (
	topicWorld    = "/world"
	topicCommands = "/commands"
	topicLeaps    = "/leaps"
	topicChecks   = "/checks"
	topicLog      = "/log"
	topicSignals  = "/signals"
)

// worldMessage starts the recording, or at Tick replaces the world with one whose tick is Start.
type worldMessage struct {
	Tick  int64   `json:"tick"`
	Start int64   `json:"start"`
	Rate  float64 `json:"tickRate"`
	Save  string  `json:"save"`
}

// commandsMessage is a batch that the world accepted.
type commandsMessage struct {
	Tick     int64     `json:"tick"`
	Commands []command `json:"commands"`
}

// command has a field for each kind of value, since plotting tools want one type for a field.
type command struct {
	Source string   `json:"source"`
	Vessel string   `json:"vessel"`
	Name   string   `json:"name"`
	Number *float64 `json:"number,omitempty"`
	Flag   *bool    `json:"flag,omitempty"`
	Text   string   `json:"text,omitempty"`
	Bytes  []byte   `json:"bytes,omitempty"` // text that is not UTF-8, which JSON would alter
}

// leapsMessage is Count leaps in a row, of Ticks each.
type leapsMessage struct {
	Tick  int64 `json:"tick"`
	Ticks int64 `json:"ticks"`
	Count int64 `json:"count"`
}

func newCommand(c sim.Command) command {
	out := command{Source: c.Source, Vessel: c.Vessel, Name: c.Name}
	switch {
	case c.Value.Kind == signal.Number:
		out.Number = &c.Value.Num
	case c.Value.Kind == signal.Bool:
		out.Flag = new(c.Value.True())
	case utf8.ValidString(c.Value.Text):
		out.Text = c.Value.Text
	default:
		out.Bytes = []byte(c.Value.Text)
	}
	return out
}

func (c *command) sim() sim.Command {
	out := sim.Command{Source: c.Source, Vessel: c.Vessel, Name: c.Name, Value: signal.Str(c.Text + string(c.Bytes))}
	if c.Number != nil {
		out.Value = signal.Num(*c.Number)
	} else if c.Flag != nil {
		out.Value = signal.Flag(*c.Flag)
	}
	return out
}

// eventChannels are all the channels but that of the signals, whose schema varies.
var eventChannels = []mcap.Channel{
	jsonChannel(topicWorld, "World", object(`"tick":{"type":"integer"},"start":{"type":"integer"},"tickRate":{"type":"number"},"save":{"type":"string"}`)),
	jsonChannel(topicCommands, "Commands", object(`"tick":{"type":"integer"},"commands":{"type":"array","items":`+object(
		`"source":{"type":"string"},"vessel":{"type":"string"},"name":{"type":"string"},"number":{"type":"number"},`+
			`"flag":{"type":"boolean"},"text":{"type":"string"},"bytes":{"type":"string","contentEncoding":"base64"}`)+`}`)),
	jsonChannel(topicLeaps, "Leaps", object(`"tick":{"type":"integer"},"ticks":{"type":"integer"},"count":{"type":"integer"}`)),
	jsonChannel(topicChecks, "Check", object(`"tick":{"type":"integer"},"motion":{"type":"string"},"state":{"type":"string"}`)),
	jsonChannel(topicLog, "LogLine", object(
		`"seq":{"type":"integer"},"time":{"type":"number"},"vessel":{"type":"string"},"part":{"type":"string"},"text":{"type":"string"}`)),
}

func object(properties string) string { return `{"type":"object","properties":{` + properties + `}}` }

func jsonChannel(topic, name, schema string) mcap.Channel {
	return mcap.Channel{Topic: topic, Encoding: "json", Schema: mcap.Schema{Name: "gantry." + name, Encoding: "jsonschema", Data: []byte(schema)}}
}

// timeline turns ticks into log times: simulated nanoseconds since the recording began. They go on
// rising when a quickload turns the world's own clock back.
type timeline struct {
	rate float64
	tick int64  // of the world when it was last replaced
	time uint64 // then
}

func (l timeline) timeAt(tick int64) uint64 {
	return l.time + uint64(math.Round(float64(tick-l.tick)*1e9/l.rate))
}

// tickAt is timeAt's inverse. A time that is out of all reach gives a tick that is past maxGap.
func (l timeline) tickAt(time uint64) int64 {
	return l.tick + int64(min(math.Round(float64(time-l.time)*l.rate/1e9), 1<<60))
}
