package proxy

import (
	"cmp"
	"maps"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Bounds of a backlog.
const (
	maxTopics = 1 << 17 // units, ships and players
	maxLines  = 256     // of chat, and of news; the oldest go first
)

// topic is what an event is about. Its kind is the command that introduces one.
type topic struct {
	kind wire.Command
	id   uint16
	name string
}

// story is the fewest packets that take a client from what it knew of a topic to the present.
type story struct {
	order   int
	packets []wire.Packet
}

// backlog stands in for the queue of a player that does not read. It grows with what there is to
// know, and not with time, so a bot may sit in a debugger for as long as it likes.
type backlog struct {
	stories    map[topic]*story
	begun      int
	chat, news []wire.Packet
	heartbeat  wire.Packet
	ticks      uint32
}

// merge takes an event, and reports whether it is of a kind that can wait.
func (b *backlog) merge(p *wire.Packet) bool {
	switch p.Command {
	case wire.NewUnit, wire.ChangedUnit:
		b.tell(topic{kind: wire.NewUnit, name: string(wire.UnitName(p.Payload))}, wire.GoneUnit, p)
	case wire.GoneUnit:
		r := wire.Read(p.Payload)
		b.tell(topic{kind: wire.NewUnit, name: r.Text()}, wire.GoneUnit, p)
	case wire.ShipState, wire.ShipStructure:
		b.tell(topic{kind: wire.ShipCreated, id: uint16(p.Sub)}, wire.ShipGone, p)
	case wire.NewPlayer, wire.Assignment, wire.ScoresUpdate, wire.Ping, wire.PlayerRemoved:
		b.tell(topic{kind: wire.NewPlayer, id: p.Base}, wire.PlayerRemoved, p)
	case wire.ChatPlayer, wire.ChatUniverse, wire.ChatTeam:
		b.chat = keepLast(b.chat, p)
	case wire.ShipNews:
		b.news = keepLast(b.news, p)
	case wire.Heartbeat:
		b.heartbeat, b.ticks = copyOf(p, b.heartbeat.Payload), b.ticks+1
	default:
		return false
	}
	return true
}

func keepLast(lines []wire.Packet, p *wire.Packet) []wire.Packet {
	return append(lines[max(len(lines)-maxLines+1, 0):], copyOf(p, nil))
}

func copyOf(p *wire.Packet, room []byte) wire.Packet {
	c := *p
	room = append(room[:0], p.Payload...)
	c.Payload = room
	return c
}

func (b *backlog) tell(about topic, gone wire.Command, p *wire.Packet) {
	s := b.stories[about]
	if s == nil {
		b.begun++
		s = &story{order: b.begun}
		b.stories[about] = s
	}
	find := func(c wire.Command) int {
		return slices.IndexFunc(s.packets, func(q wire.Packet) bool { return q.Command == c })
	}
	at := find(p.Command)
	switch {
	case p.Command == gone && len(s.packets) > 0 && s.packets[0].Command == about.kind:
		delete(b.stories, about) // it came and went unseen
		return
	case p.Command == gone:
		s.packets, at = s.packets[:0], -1
	case p.Command == wire.ChangedUnit && at < 0:
		at = find(wire.NewUnit)
	case p.Command == wire.Assignment: // which clears the scores
		s.packets = slices.DeleteFunc(s.packets, func(q wire.Packet) bool { return q.Command == wire.ScoresUpdate || q.Command == wire.Assignment })
		at = -1
	}
	if at < 0 {
		s.packets = append(s.packets, copyOf(p, nil))
		return
	}
	command := s.packets[at].Command
	s.packets[at] = copyOf(p, s.packets[at].Payload)
	s.packets[at].Command = command
}

// replay gives out all that has waited.
func (b *backlog) replay(out func(*wire.Packet)) {
	if b.ticks > 1 {
		out(&wire.Packet{Command: wire.Skipped, ID: b.ticks - 1})
	}
	each := func(packets []wire.Packet) {
		for i := range packets {
			out(&packets[i])
		}
	}
	for _, s := range slices.SortedFunc(maps.Values(b.stories), func(a, b *story) int { return cmp.Compare(a.order, b.order) }) {
		each(s.packets)
	}
	each(b.chat)
	each(b.news)
	if b.ticks > 0 {
		out(&b.heartbeat)
	}
}

func (s *Proxy) catchUp(q *peer) {
	if b := q.backlog; b != nil {
		q.backlog = nil
		b.replay(func(p *wire.Packet) { s.queue(q, p) })
	}
}

// deliver queues a packet for a player, or merges it if the player is behind.
func (s *Proxy) deliver(to *player, p *wire.Packet) {
	if to.ended {
		return
	}
	if to.backlog == nil && len(to.out) < behindAt {
		s.queue(&to.peer, p)
		return
	}
	if to.backlog == nil {
		to.backlog = &backlog{stories: map[topic]*story{}}
		s.Fault("behind", to.label)
	}
	switch {
	case p.HasSession:
		s.queue(&to.peer, p)
	case to.resetBy(p):
		s.catchUp(&to.peer)
		s.queue(&to.peer, p)
	case !to.backlog.merge(p):
		s.queue(&to.peer, p)
	}
	if len(to.out) > mostQueued || to.backlog != nil && len(to.backlog.stories) > maxTopics {
		// It leaves the game a moment later, since the caller may be in the middle of a list of players.
		to.out = nil
		s.end(&to.peer, tooSlow)
		s.running.Go(func() {
			s.mu.Lock()
			defer s.unlock()
			s.fault("slow", to.label, tooSlow)
			s.dropPlayer(to, tooSlow)
		})
	}
}

// resetBy reports whether an event changes the meaning of earlier ones, so that it must not pass them.
func (p *player) resetBy(event *wire.Packet) bool {
	switch event.Command {
	case wire.ShipCreated, wire.ShipGone:
		return true
	case wire.Assignment:
		return event.Base == p.id
	case wire.UniverseInfo:
		return p.at != nil && p.at.slot == event.Base
	default:
		return false
	}
}

// tell is deliver for a packet that should leave at once.
func (s *Proxy) tell(to *player, p *wire.Packet) {
	s.deliver(to, p)
	s.hurry(&to.peer)
}

// tellAll tells every player. It holds the packet for a moment, so that a crowd's comings and goings share writes.
func (s *Proxy) tellAll(p *wire.Packet) {
	for _, to := range s.players {
		s.deliver(to, p)
		s.hold(&to.peer)
	}
}
