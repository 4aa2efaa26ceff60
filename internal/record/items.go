package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/wire/mcap"
)

// maxTick keeps sums of ticks far from overflow.
const maxTick = 1 << 53

// item is the next message of a recording, decoded.
type item struct {
	tick int64
	body any // a pointer to a message or a log line, or a sample's JSON; nil after the last
}

// readNext decodes the next message that this build knows, and checks that it can follow from.
func (p *Player) readNext(from int64) error {
	for p.next = (item{}); p.next.body == nil; {
		m, err := p.reader.Next()
		if !p.identified && !errors.Is(err, mcap.ErrDamaged) && !errors.Is(err, mcap.ErrCutShort) {
			p.identified = true
			if err := p.recording.identify(p.reader.Metadata); err != nil {
				return err
			}
		}
		if p.cutShort = errors.Is(err, mcap.ErrCutShort); p.cutShort || errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if p.next, err = p.decode(m); err != nil {
			return fmt.Errorf("%w: the message on %s after tick %d: %w", mcap.ErrDamaged, m.Channel.Topic, from, err)
		}
	}
	if started := p.timeline.rate > 0; started && (p.next.tick < from || p.next.tick-from > maxGap) {
		return fmt.Errorf("%w: a message of tick %d follows one of tick %d", mcap.ErrDamaged, p.next.tick, from)
	}
	return nil
}

func (p *Player) decode(m mcap.Message) (item, error) {
	switch m.Channel.Topic {
	case topicSignals:
		if p.stored.infos == nil {
			if err := p.stored.describe(m.Channel.Schema.Data); err != nil {
				return item{}, err
			}
		}
		if p.checking && !json.Valid(m.Data) {
			return item{}, errors.New("it is not JSON")
		}
		return item{p.timeline.tickAt(m.Time), json.RawMessage(m.Data)}, nil
	case topicLog:
		line, err := parse[sim.LogLine](m)
		return item{p.timeline.tickAt(m.Time), line}, err
	case topicCommands:
		batch, err := parse[commandsMessage](m)
		return item{batch.Tick, batch}, err
	case topicChecks:
		check, err := parse[checkMessage](m)
		return item{check.Tick, check}, err
	case topicLeaps:
		l, err := parse[leapsMessage](m)
		if err == nil && (l.Ticks < 1 || l.Count < 1 || l.Count > maxGap/l.Ticks) {
			err = errors.New("its leaps are out of range")
		}
		return item{l.Tick, l}, err
	case topicWorld:
		w, err := parse[worldMessage](m)
		if err == nil && (w.Rate < sim.MinRate || w.Rate > sim.MaxRate || w.Start < 0 || w.Start > maxTick) {
			err = errors.New("its clock is out of range")
		}
		return item{w.Tick, w}, err
	}
	return item{}, nil
}

func parse[T any](m mcap.Message) (*T, error) {
	body := new(T)
	return body, json.Unmarshal(m.Data, body)
}
