package proxy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// universe is one connection to a slot. When that ends, it stays listed as offline until another announces itself.
type universe struct {
	peer
	slot     uint16
	own      bool // it runs in this process
	info     wire.Universe
	teams    [wire.MaxTeams][]byte // their payloads, as are the next two
	galaxies [wire.MaxGalaxies][]byte
	systems  []byte
	visitors []*player
	silence  int // rounds
}

// maxDescription bounds each payload with which a universe describes itself, in bytes.
const maxDescription = 2048

func (s *Proxy) serveUniverse(c *caller, who wire.Credentials) error {
	if who.Slot < 1 || who.Slot > MaxUniverses {
		return badPacket("a universe's slot must be from 1 to %d", MaxUniverses)
	}
	if !c.trusted {
		ctx, cancel := context.WithTimeout(s.ctx, checkingTime)
		err := s.store.CheckSecret(ctx, c.from, who.Slot, who.Password, s.options.Secret)
		if cancel(); errors.Is(err, accounts.ErrWrong) {
			return &wire.Refusal{Reason: wire.WrongLogin, Message: `wrong secret; "gantry proxy secret" prints the proxy's`}
		} else if err != nil {
			return s.refusal(err)
		}
	}
	u := &universe{slot: who.Slot, own: c.trusted}
	s.connect(&u.peer, c, fmt.Sprint("universe ", u.slot))
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.unlock()
		return closing
	}
	// Taking over is for a connection that may be stale, which one within this process never is.
	if earlier := s.links[u.slot]; earlier != nil && earlier.own && !u.own {
		s.unlock()
		return &wire.Refusal{Reason: wire.AlreadyOnline, Message: fmt.Sprintf("slot %d has the arena's own universe; choose another with --slot", u.slot)}
	} else if earlier != nil {
		s.dropUniverse(earlier, replaced)
	}
	s.links[u.slot] = u
	s.countStranger(c, false)
	s.send(&u.peer, &wire.Packet{Command: wire.Verdict, Base: u.slot})
	s.unlock()
	s.converse(&u.peer, func(p *wire.Packet) { s.fromUniverse(u, p) }, func(err error) {
		if broken(err) {
			s.dropUniverse(u, badPacket("%v", err))
		}
		s.dropUniverse(u, nil)
	})
	return nil
}

// dropUniverse ends a universe's connection, every session that it has not answered, and every visit.
func (s *Proxy) dropUniverse(u *universe, why *wire.Refusal) {
	if u.ended {
		return
	}
	s.end(&u.peer, why)
	delete(s.links, u.slot)
	if why != closing {
		cause, level := "its connection ended", slog.LevelInfo
		if why != nil {
			cause, level = why.Error(), slog.LevelWarn
		}
		s.Fault("universe", u.label+": "+cause)
		s.note(level, "universe offline", "slot", u.slot, "why", cause)
	}
	if s.universes[u.slot] != u {
		return
	}
	u.info.Status = wire.Offline
	s.tellAll(u.heading())
	for _, p := range s.players {
		for i := range p.sessions {
			if p.sessions[i].at == u {
				p.sessions[i] = session{}
				answer := refuse(wire.UniverseLeft).To(&wire.Packet{HasSession: true, Session: uint8(i)})
				s.tell(p, &answer)
			}
		}
	}
	for _, p := range slices.Clone(u.visitors) {
		p.asking = 0
		s.removed(p)
		s.settle(p)
	}
	s.release()
}

func (s *Proxy) fromUniverse(u *universe, packet *wire.Packet) {
	u.silence = 0
	if packet.HasSession {
		p := s.players[packet.Base]
		if p != nil && p.sessions[packet.Session].at == u {
			open := p.sessions[packet.Session]
			p.sessions[packet.Session], packet.Base = session{}, u.slot
			s.answered(p, open, packet)
		}
		return
	}
	switch packet.Command {
	case wire.Echo:
		u.heardEcho(packet)
	case wire.UniverseInfo, wire.TeamInfo, wire.GalaxyInfo, wire.SystemsInfo:
		if err := s.announce(u, packet); err != nil {
			s.dropUniverse(u, badPacket("command %#02x: %v", uint8(packet.Command), err))
		}
	case wire.Heartbeat:
		only := packet.Base
		packet.Base = 0
		for _, p := range u.visitors {
			if p.present() && (only == 0 || only == p.id) {
				p.tick(u.info.MaxShips, packet.Helper != 0)
				s.tell(p, packet)
			}
		}
		s.release()
	default:
		if p := s.players[packet.Base]; p != nil && p.at == u {
			s.event(p, packet)
		}
	}
}

// event takes what a universe says to one of its visitors, or of it.
func (s *Proxy) event(p *player, packet *wire.Packet) {
	switch c := packet.Command; {
	case c == wire.ScoresUpdate:
		r := wire.Read(packet.Payload)
		if scores := r.Scores(); r.Err() == nil {
			if p.scores = scores; p.placed {
				s.shareScores(p)
			}
		}
	case c == wire.PlayerRemoved:
		if p.stage != joining { // else it is of an earlier visit
			s.removed(p)
			s.settle(p)
		}
	case c >= wire.NewUnit: // the lower commands speak of other players, and are the proxy's alone
		packet.Base = 0
		s.deliver(p, packet)
		s.hold(&p.peer)
	default:
		s.Fault("command", fmt.Sprintf("%s: a universe has no command %#02x", p.at.label, uint8(c)))
	}
}

// announce takes a part of a universe's description. Its UniverseInfo opens it.
func (s *Proxy) announce(u *universe, packet *wire.Packet) error {
	if len(packet.Payload) > maxDescription {
		return wire.ErrLong
	}
	r, kept, at := wire.Read(packet.Payload), slices.Clone(packet.Payload), &u.systems
	switch sub := int(packet.Sub); {
	case packet.Command == wire.UniverseInfo:
		if info := r.Universe(); r.Err() == nil {
			u.info = info
			s.open(u)
		}
		return r.Err()
	case packet.Command == wire.TeamInfo && sub < len(u.teams):
		r.Team()
		at = &u.teams[sub]
	case packet.Command == wire.GalaxyInfo && sub < len(u.galaxies):
		r.Galaxy()
		at = &u.galaxies[sub]
	case packet.Command != wire.SystemsInfo:
		return fmt.Errorf("there can be no number %d", sub)
	}
	if kept != nil && r.Err() != nil {
		return r.Err()
	}
	if *at = kept; s.universes[u.slot] == u {
		s.tellAll(&wire.Packet{Command: packet.Command, Base: u.slot, Sub: packet.Sub, Payload: kept})
	}
	return nil
}

func (s *Proxy) open(u *universe) {
	earlier := s.universes[u.slot]
	if earlier == u {
		s.tellAll(u.heading())
		for _, p := range u.visitors {
			s.checkVisit(p)
		}
		return
	}
	s.universes[u.slot] = u
	u.describe(earlier, s.tellAll)
	s.release()
	s.note(slog.LevelInfo, "universe online", "slot", u.slot, "name", u.info.Name)
	for _, other := range s.universes {
		if other != u && !other.ended && strings.EqualFold(other.info.Name, u.info.Name) {
			s.note(slog.LevelWarn, "bots cannot choose between two universes of one name; start one with --name", "name", u.info.Name, "slot", u.slot, "other", other.slot)
			break
		}
	}
}

func (u *universe) heading() *wire.Packet {
	return &wire.Packet{Command: wire.UniverseInfo, Base: u.slot, Payload: u.info.Append(nil)}
}

// describe gives out a universe as players are told of it, and deletes what only the slot's earlier one had.
func (u *universe) describe(earlier *universe, out func(*wire.Packet)) {
	if earlier == nil {
		earlier = u
	}
	list := func(command wire.Command, now, before [][]byte) {
		for i := range now {
			if now[i] != nil || before[i] != nil {
				out(&wire.Packet{Command: command, Base: u.slot, Sub: uint8(i), Payload: now[i]})
			}
		}
	}
	out(u.heading())
	list(wire.TeamInfo, u.teams[:], earlier.teams[:])
	list(wire.GalaxyInfo, u.galaxies[:], earlier.galaxies[:])
	list(wire.SystemsInfo, [][]byte{u.systems}, [][]byte{earlier.systems})
}
