package bot

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// request is an open session.
type request struct {
	what    string // for its error, after "cannot"
	ship    *Ship
	awaited bool // or else a refusal becomes an event
	answer  *wire.Packet
}

var (
	errTooLong = errors.New("the text is too long")
	errBusy    = errors.New("256 commands are unanswered")
)

// send queues a packet in a free session.
func (b *Bot) send(p wire.Packet, r *request) error {
	if len(p.Payload) > wire.MaxPayload {
		return errTooLong
	}
	for range b.open {
		if b.session++; b.open[b.session] == nil {
			b.open[b.session], p.HasSession, p.Session = r, true, b.session
			b.link.conn.Queue(p)
			return nil
		}
	}
	return errBusy
}

// post sends a request that no one waits for.
func (b *Bot) post(p wire.Packet, r *request) {
	if err := b.send(p, r); err != nil {
		b.refused(r, err)
	}
}

func (b *Bot) refused(r *request, err error) {
	b.world.note(Event{Kind: Refused, Ship: r.ship, Text: r.failed(err).Error()})
}

func (r *request) failed(err error) error {
	if e, ok := errors.AsType[*wire.Exception](err); ok {
		switch {
		case e.Code == wire.UniverseOffline, e.Code == wire.NoneAvailable, e.Code == wire.JoinRefused && e.Sub == notReady:
			err = ErrOffline
		case e.Code == wire.UniverseLeft:
			err = fmt.Errorf("%w; it went during the request, which it may have carried out", ErrOffline)
		case e.Code == wire.WrongState && r.ship != nil:
			err = errors.New("the ship is dead, or alive already")
		}
	}
	return fmt.Errorf("cannot %s: %w", r.what, err)
}

// notReady is a reason for a refused join.
const notReady = 7

func (b *Bot) answered(p *wire.Packet) {
	r := b.open[p.Session]
	switch b.open[p.Session] = nil; {
	case r == nil:
	case r.awaited:
		answer := *p
		answer.Payload = slices.Clone(p.Payload)
		r.answer = &answer
	case p.Command == wire.Failure:
		b.refused(r, p.Exception())
	}
}

// askProxy waits for an answer that needs no tick. It gives up none in a match: when the answer
// comes depends on timing, and the result must not.
func (b *Bot) askProxy(what string, p wire.Packet) (*wire.Packet, error) {
	return b.ask(what, p, func() {})
}

// askUniverse waits for an answer that a match gives only once every bot is done, so it passes each turn until then.
func (b *Bot) askUniverse(what string, p wire.Packet) (*wire.Packet, error) {
	return b.ask(what, p, b.done)
}

func (b *Bot) ask(what string, p wire.Packet, pass func()) (*wire.Packet, error) {
	r := &request{what: what, awaited: true}
	err := b.send(p, r)
	for err == nil && r.answer == nil {
		pass()
		b.link.flush()
		if err = b.link.next(&p); err == nil {
			b.follow(&p)
		}
	}
	switch {
	case err != nil:
		return nil, r.failed(err)
	case r.answer.Command != wire.Failure:
		return r.answer, nil
	case b.world.in == 0 && b.world.why != nil && r.answer.Exception().Code == wire.NotJoined:
		return nil, r.failed(b.world.why)
	}
	return nil, r.failed(r.answer.Exception())
}

// find returns the index of a name, or an error that lists the names.
func find(kind, name string, names []string) (int, error) {
	if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, strings.TrimSpace(name)) }); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("there is no %s %q; there are: %s", kind, name, strings.Join(names, ", "))
}

// decode reads an answer's payload.
func decode[T any](answer *wire.Packet, err error, read func(*wire.Reader) T) (value T, _ error) {
	if err != nil {
		return value, err
	}
	r := wire.Read(answer.Payload)
	if v := read(&r); r.Err() == nil {
		return v, nil
	}
	return value, fmt.Errorf("the arena's answer cannot be read: %w", r.Err())
}

// all makes a reader of one record into a reader of a run of them.
func all[T any](read func(*wire.Reader) T) func(*wire.Reader) []T {
	return func(r *wire.Reader) (list []T) {
		for r.More() {
			list = append(list, read(r))
		}
		return list
	}
}
