// Package recording writes an arena's game to an MCAP file, and plays it again.
//
// A recording is the setup, every packet that the game took with its tick, and now and then a digest
// of all that it sent. The scores are stored too, for a build whose rules give other digests.
package recording

import (
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// Version is the newest format that this build reads, and the one that it writes.
const Version = 1

// metadataName names the record that holds the version and the build. A flight's has another name.
const metadataName = "gantry.arena"

const (
	checkEvery = wire.TickRate // ticks
	// maxGap is the most ticks between two messages, so that a short file cannot ask for endless play.
	maxGap = 60 * wire.TickRate
	// maxTick keeps sums of ticks from overflowing. It is 1,700 years.
	maxTick  = 1 << 40
	tickTime = time.Second / wire.TickRate
)

// The topics. Messages count in the order of the file.
const (
	topicSetup   = "/setup"
	topicPackets = "/packets"
	topicScores  = "/scores"
	topicChecks  = "/checks"
)

// The channels' ids follow from their order.
const (
	setupChannel = iota + 1
	packetsChannel
	scoresChannel
	checksChannel
)

const scoreProperties = `"account":{"type":"integer"},"name":{"type":"string"},"team":{"type":"integer"},` +
	`"kills":{"type":"integer"},"deaths":{"type":"integer"},"crashes":{"type":"integer"},"mission":{"type":"integer"}`

var channels = []mcap.Channel{
	channel(topicSetup, "Setup", `"seed":{"type":"string"},"map":{"type":"string"},"ship":{"type":"string"},`+
		`"scores":{"type":"array","items":{"type":"object","properties":{`+scoreProperties+`}}}`),
	channel(topicPackets, "Packets", `"packets":{"type":"string","contentEncoding":"base64"}`),
	channel(topicScores, "Score", scoreProperties+`,"deleted":{"type":"boolean"}`),
	channel(topicChecks, "Check", `"digest":{"type":"string"}`),
}

func channel(topic, name, properties string) mcap.Channel {
	schema := `{"type":"object","properties":{"tick":{"type":"integer"},` + properties + `}}`
	return mcap.Channel{Topic: topic, Encoding: "json", Schema: mcap.Schema{Name: "gantry.arena." + name, Encoding: "jsonschema", Data: []byte(schema)}}
}

// setupMessage comes first, and once.
type setupMessage struct {
	Tick   int64   `json:"tick"`
	Seed   uint64  `json:"seed,string"` // a number would lose bits in JavaScript
	Map    string  `json:"map"`
	Ship   string  `json:"ship"`
	Scores []score `json:"scores"`
}

// packetsMessage is packets in their wire form, which the game took after it had stepped to Tick.
type packetsMessage struct {
	Tick    int64  `json:"tick"`
	Packets []byte `json:"packets"`
}

// score is one account's line of the table.
type score struct {
	Account uint32 `json:"account"`
	Name    string `json:"name"`
	Team    uint8  `json:"team"`
	Kills   uint32 `json:"kills"`
	Deaths  uint32 `json:"deaths"`
	Crashes uint32 `json:"crashes"`
	Mission uint32 `json:"mission"`
}

func scoreOf(s wire.Standing) score {
	return score{s.Account, s.Name, s.Team, s.Kills, s.Deaths, s.Crashes, s.Mission}
}

func (s score) standing() wire.Standing {
	return wire.Standing{Account: s.Account, Name: s.Name, Team: s.Team, Scores: wire.Scores{Kills: s.Kills, Deaths: s.Deaths, Crashes: s.Crashes, Mission: s.Mission}}
}

// scoreMessage is a line that has changed.
type scoreMessage struct {
	Tick int64 `json:"tick"`
	score
	Deleted bool `json:"deleted,omitempty"`
}

// checkMessage has the digest of all that the game has sent since the setup.
type checkMessage struct {
	Tick   int64  `json:"tick"`
	Digest string `json:"digest"`
}

func hex(digest *xxhash.Digest) string { return fmt.Sprintf("%016x", digest.Sum64()) }
