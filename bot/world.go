package bot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// EventKind is what has happened.
type EventKind int

// The kinds of event. Those up to Jumped happen to one of the bot's ships.
const (
	Launched EventKind = iota + 1
	Scored
	Died
	Killed // it destroyed another
	Upgraded
	Jumped
	Refused // a command that does not wait, such as a shot
	Chat    // to the whole universe
	TeamChat
	PrivateChat
)

// Event is news for the bot.
type Event struct {
	Kind EventKind
	Ship *Ship  // nil for chat
	From string // the player, for chat
	Text string
}

func (e Event) String() string {
	switch {
	case e.Ship != nil:
		return e.Ship.Name + ": " + e.Text
	case e.From != "":
		return fmt.Sprintf("%s says %q", e.From, e.Text)
	}
	return e.Text
}

const maxEvents = 1024

// world is what the packets have said so far.
type world struct {
	universes map[uint16]*Universe
	players   map[uint16]*player

	in     uint16 // the universe that it has joined or views, or 0
	views  int
	why    error // it was last put out
	tick   int
	units  []Unit
	index  map[string]int // in units
	ships  []*Ship
	events []Event
}

func newWorld() world {
	return world{universes: map[uint16]*Universe{}, players: map[uint16]*player{}, index: map[string]int{}}
}

func (w *world) note(e Event) {
	if len(w.events) == maxEvents {
		w.events = w.events[1:]
	}
	w.events = append(w.events, e)
}

func (w *world) whyOut() error {
	return cmp.Or(w.why, errors.New("the bot is in no universe: join or view one first"))
}

// follow applies a packet. One that cannot be read is ignored, like one that is unknown.
func (b *Bot) follow(p *wire.Packet) {
	w := &b.world
	if p.HasSession {
		b.answered(p)
		return
	}
	switch r := wire.Read(p.Payload); p.Command {
	case wire.Heartbeat:
		w.tick++
		b.owed, b.shown = p.Helper == 1, false
	case wire.Skipped:
		w.tick += int(p.ID)
	case wire.NewUnit, wire.ChangedUnit:
		w.see(p)
	case wire.GoneUnit:
		w.forget(r.Bytes())
	case wire.ShipCreated, wire.ShipStructure, wire.ShipState, wire.ShipNews, wire.ShipGone:
		b.followShip(p)
	case wire.ChatUniverse:
		w.hear(Chat, p.Base, r.Text())
	case wire.ChatTeam:
		w.hear(TeamChat, p.Base, r.Text())
	case wire.ChatPlayer:
		w.hear(PrivateChat, p.Base, r.Text())
	case wire.Failure:
		w.why = p.Exception()
		if rest, over := strings.CutPrefix(w.why.Error(), ErrMatchOver.Error()); over {
			w.why = fmt.Errorf("%w%s", ErrMatchOver, rest)
		}
	default:
		w.followLobby(p)
		if p.Command == wire.Assignment && p.Base == b.id {
			b.assigned(r.Place().Universe)
		}
	}
}

// assigned begins a visit to a universe, or ends one if that is 0.
func (b *Bot) assigned(universe uint16) {
	w := &b.world
	if universe != 0 {
		w.in, w.why = universe, nil
		return
	}
	if u := w.universes[w.in]; w.in != 0 && w.why == nil && (u == nil || !u.Online) {
		w.why = ErrOffline
	}
	for _, s := range w.ships {
		s.end()
	}
	clear(w.index)
	w.in, w.views, w.units, w.ships, b.owed = 0, 0, w.units[:0], nil, false
}

func (w *world) hear(kind EventKind, from uint16, text string) {
	e := Event{Kind: kind, Text: text}
	if p := w.players[from]; p != nil {
		e.From = p.Name
	}
	w.note(e)
}

func (w *world) see(p *wire.Packet) {
	var u wire.Unit
	i, known := w.index[string(wire.UnitName(p.Payload))]
	if known {
		u.Name = w.units[i].Name // which saves making it again
	}
	if u.Unmarshal(wire.Kind(p.Helper), p.Payload) != nil {
		return
	}
	if !known {
		i = len(w.units)
		w.index[u.Name], w.units = i, append(w.units, Unit{})
	}
	w.units[i] = unit(&u, p.Sub)
}

func (w *world) forget(name []byte) {
	if i, known := w.index[string(name)]; known {
		last := len(w.units) - 1
		w.index[w.units[last].Name] = i
		delete(w.index, w.units[i].Name)
		w.units[i], w.units = w.units[last], w.units[:last]
	}
}

func (w *world) ship(id uint8) *Ship {
	if i := slices.IndexFunc(w.ships, func(s *Ship) bool { return s.id == id }); i >= 0 {
		return w.ships[i]
	}
	return nil
}

func (b *Bot) followShip(p *wire.Packet) {
	w, r := &b.world, wire.Read(p.Payload)
	s := w.ship(p.Sub)
	if s == nil && p.Command == wire.ShipCreated {
		s = &Ship{Name: r.Text(), bot: b, id: p.Sub}
		w.ships = append(w.ships, s)
	}
	if s == nil {
		return
	}
	switch p.Command {
	case wire.ShipState:
		if state := r.State(); r.Err() == nil {
			s.latest.setState(&state)
		}
	case wire.ShipNews:
		if goal, text := r.U8(), r.Text(); r.Err() == nil && p.Helper >= uint8(Launched) && p.Helper <= uint8(Jumped) {
			s.latest.Goal = int(goal)
			w.note(Event{Kind: EventKind(p.Helper), Ship: s, Text: text})
		}
	case wire.ShipGone:
		s.end()
		w.ships = slices.DeleteFunc(w.ships, func(other *Ship) bool { return other == s })
	default:
		if structure := r.Structure(); r.Err() == nil {
			s.latest.setStructure(&structure)
		}
	}
}
