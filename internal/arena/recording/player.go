package recording

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/gamedata"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// message is any but the setup.
type message struct {
	topic string
	scoreMessage
	Packets []byte `json:"packets"`
	Digest  string `json:"digest"`
}

// Tape reads a recording from its start.
type Tape struct {
	name   string
	reader *mcap.Reader
	tick   int64    // of the last message
	next   *message // read, and not yet due
}

// Tape returns a new one.
func (f *File) Tape() (*Tape, error) {
	r, _, err := f.begin()
	return &Tape{name: f.name, reader: r, tick: f.Setup.Tick}, err
}

// due returns the next message if its tick has come, or nil.
func (t *Tape) due(tick int64) (*message, error) {
	for t.next == nil {
		raw, err := t.reader.Next()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		m := &message{topic: raw.Channel.Topic}
		if m.topic != topicPackets && m.topic != topicScores && m.topic != topicChecks {
			continue
		}
		if err := json.Unmarshal(raw.Data, m); err != nil || m.Tick < t.tick || m.Tick > t.tick+maxGap || !whole(m.Packets) {
			return nil, fmt.Errorf("%s: %w", t.name, damaged("a message of %s after tick %d is not valid", m.topic, t.tick))
		}
		t.next, t.tick = m, m.Tick
	}
	if t.next.Tick > tick {
		return nil, nil
	}
	m := t.next
	t.next = nil
	return m, nil
}

func whole(packets []byte) bool {
	size := 0
	for p := range Packets(packets) {
		size += len(p.Bytes)
	}
	return size == len(packets)
}

func ended(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, mcap.ErrCutShort) }

// Feed has a game handle the packets of its present tick. It reports whether a step follows.
func (t *Tape) Feed(g *game.Game) (more bool, err error) {
	for {
		m, err := t.due(g.Tick())
		if m == nil {
			if ended(err) {
				return false, nil
			}
			return err == nil, err
		}
		for p := range Packets(m.Packets) {
			g.Handle(&p.Packet)
		}
	}
}

// Outcome is what playing a whole recording showed.
type Outcome struct {
	Ticks     int64
	Checks    int             // digests that agreed
	Inexact   error           // why this build does not repeat it, or nil
	Standings []wire.Standing // as played again, or as stored if it is inexact; in no order
	CutShort  bool
	Players   map[uint16]bool // the ids that its packets have
}

// Verify plays a recording flat out, and compares its digests. progress is told the seconds played.
func (f *File) Verify(ctx context.Context, catalog *gamedata.Catalog, progress func(seconds float64)) (*Outcome, error) {
	tape, err := f.Tape()
	if err != nil {
		return nil, err
	}
	v := verifier{Outcome: Outcome{Players: map[uint16]bool{}}, digest: xxhash.New(), stored: map[uint32]wire.Standing{}}
	for _, line := range f.Setup.Standings {
		v.stored[line.Account] = line
	}
	v.game, v.Inexact = f.Setup.Game(catalog)
	for ctx.Err() == nil {
		m, err := tape.due(tape.tick + maxGap)
		switch {
		case ended(err):
			v.CutShort, v.Standings = errors.Is(err, mcap.ErrCutShort), slices.Collect(maps.Values(v.stored))
			if v.Inexact == nil {
				v.Standings = v.game.Standings()
			}
			return &v.Outcome, nil
		case err != nil:
			return nil, err
		}
		v.take(m)
		v.Ticks = m.Tick - f.Setup.Tick
		progress(float64(v.Ticks) / wire.TickRate)
	}
	return nil, ctx.Err()
}

type verifier struct {
	Outcome
	game   *game.Game
	digest *xxhash.Digest
	stored map[uint32]wire.Standing
}

func (v *verifier) take(m *message) {
	if m.topic == topicScores {
		if v.stored[m.Account] = m.standing(); m.Deleted {
			delete(v.stored, m.Account)
		}
	}
	if v.Inexact != nil {
		return
	}
	for v.game.Tick() < m.Tick {
		v.game.Step()
		v.absorb()
	}
	for p := range Packets(m.Packets) {
		v.Players[p.Base] = true
		v.game.Handle(&p.Packet)
		v.absorb()
	}
	switch {
	case m.topic != topicChecks:
	case m.Digest == hex(v.digest):
		v.Checks++
	default:
		v.Inexact = fmt.Errorf("the digest differs at tick %d", m.Tick)
	}
}

func (v *verifier) absorb() {
	packets, _ := v.game.Take()
	_, _ = v.digest.Write(packets) // it never fails
}
