package game

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// player is someone who has joined, or who only views.
type player struct {
	id       uint16
	standing *standing // nil unless it has joined
	ships    []*ship   // in the order of their ids
	viewing  uint32    // a bit for each galaxy
	known    []*unit   // what it has been told of
	parting  []wire.Packet
}

// playing reports whether it has joined and not begun to part.
func (p *player) playing() bool { return p != nil && p.standing != nil && p.parting == nil }

func (p *player) ship(id uint8) *ship {
	if i := slices.IndexFunc(p.ships, func(s *ship) bool { return s.id == id }); i >= 0 {
		return p.ships[i]
	}
	return nil
}

func (g *Game) search(id uint16) (int, bool) {
	return slices.BinarySearchFunc(g.players, id, func(p *player, id uint16) int { return cmp.Compare(p.id, id) })
}

// player returns nil for one that is not here.
func (g *Game) player(id uint16) *player {
	if i, found := g.search(id); found {
		return g.players[i]
	}
	return nil
}

func (g *Game) admit(id uint16) *player {
	i, found := g.search(id)
	if !found {
		g.players = slices.Insert(g.players, i, &player{id: id})
	}
	return g.players[i]
}

// join has the account in ID, the team in Sub, and the name as its payload. The proxy has counted the places.
func (g *Game) join(request, _ *wire.Packet) error {
	name, err := text(request)
	here := func(p *player) bool {
		return p.standing != nil && (p.id == request.Base || p.standing.Account == request.ID)
	}
	switch {
	case err != nil || !wire.ValidAccount(name):
		return refuse(wire.IllegalName)
	case slices.ContainsFunc(g.players, here):
		return &wire.Exception{Code: wire.JoinRefused, Sub: 1}
	case int(request.Sub) >= len(g.head.Teams):
		return &wire.Exception{Code: wire.JoinRefused, Sub: 2}
	case len(g.players) >= 2*chart.MaxPlayers:
		return &wire.Exception{Code: wire.JoinRefused, Sub: 3}
	}
	p := g.admit(request.Base)
	if p.standing = g.table[request.ID]; p.standing == nil {
		p.standing = new(standing)
		g.table[request.ID] = p.standing
	}
	p.standing.Account, p.standing.Name, p.standing.Team, p.standing.changed = request.ID, name, request.Sub, true
	g.reportScores(p)
	return nil
}

// part ends a player's viewing at once, and its visit when its ships have gone. PlayerRemoved then
// goes back in the request's session, or in none if it had none.
func (g *Game) part(request, answer *wire.Packet) error {
	p := g.player(request.Base)
	if p == nil {
		g.send(*answer)
		return errLater
	}
	if p.viewing = 0; request.HasSession || len(p.parting) == 0 || p.parting[len(p.parting)-1].HasSession {
		p.parting = append(p.parting, *answer)
	}
	for _, s := range p.ships {
		g.dismiss(s)
	}
	g.retire()
	return errLater
}

// lingerTicks is how long a live ship stays in play after it is given up, so that leaving is no escape.
const lingerTicks = 2 * wire.TickRate

// dismiss starts a ship's way out.
func (g *Game) dismiss(s *ship) {
	if s.leaves == 0 {
		if s.leaves = g.tick + lingerTicks; s.alive() {
			s.Flight.Input.Throttle, s.Flight.Input.Turn.Z = 0, 0
		}
	}
}

// retire removes the ships whose time is up, and then the players that waited for them.
func (g *Game) retire() {
	gone := func(s *ship) bool { return s.leaves != 0 && (g.tick >= s.leaves || !s.alive()) }
	if slices.ContainsFunc(g.ships, gone) {
		for _, s := range g.ships {
			if gone(s) {
				s.owner.ships = slices.DeleteFunc(s.owner.ships, func(other *ship) bool { return other == s })
				if g.send(wire.Packet{Command: wire.ShipGone, Base: s.owner.id, Sub: s.id}); s.farewell != nil {
					g.send(*s.farewell)
				}
			}
		}
		g.ships = slices.DeleteFunc(g.ships, gone)
	}
	g.players = slices.DeleteFunc(g.players, func(p *player) bool {
		if len(p.ships) > 0 || p.parting == nil && (p.standing != nil || p.viewing != 0) {
			return false
		}
		g.forgetAll(p)
		g.reportScores(p)
		for _, answer := range p.parting {
			g.send(answer)
		}
		return true
	})
	if g.Deserted() {
		g.brief = g.brief[:0]
	}
}

func (g *Game) view(request, _ *wire.Packet) error {
	x, err := g.galaxy(request)
	if err != nil {
		return err
	}
	p, bit := g.player(request.Base), uint32(1)<<x.id
	switch start := request.Command == wire.StartViewing; {
	case start == (p != nil && p.viewing&bit != 0), p != nil && p.parting != nil:
		return refuse(wire.WrongState)
	case start:
		g.admit(request.Base).viewing |= bit
	default:
		p.viewing &^= bit
		g.retire()
	}
	return nil
}
