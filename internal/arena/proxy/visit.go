package proxy

import (
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// stage is how far a player is in joining a universe or in leaving it.
type stage uint8

const (
	outside stage = iota
	joining
	joined
	parting
)

// visit is a player's tie to the one universe that it has joined, or views, or both.
type visit struct {
	at      *universe
	stage   stage
	placed  bool // the others have been told that it joined
	team    uint8
	scores  wire.Scores
	viewing uint32 // a bit for each galaxy
	asking  int    // open sessions that may change the visit
}

// Reasons for JoinRefused.
const (
	alreadyJoined = iota + 1
	badTeam
	universeFull
	teamFull
	noPrivilege
	_ // a tournament's rule, which is the universe's to give
	notReady
	notNow
)

// Reasons for PartRefused.
const (
	inNone = iota + 1
	inAnother
	partNotNow
)

func (p *player) assignment() *wire.Packet {
	a := &wire.Packet{Command: wire.Assignment, Base: p.id}
	if p.placed {
		a.Payload = wire.Place{Universe: p.at.slot, Team: p.team}.Append(nil)
	}
	return a
}

func (p *player) scoresUpdate() *wire.Packet {
	return &wire.Packet{Command: wire.ScoresUpdate, Base: p.id, Payload: p.scores.Append(nil)}
}

// present reports whether it is sent its universe's heartbeats and scores.
func (p *player) present() bool { return p.placed || p.viewing != 0 }

func (p *player) attach(u *universe) {
	if p.at == nil {
		p.at, u.visitors = u, append(u.visitors, p)
	}
	p.asking++
}

func (s *Proxy) join(p *player, request *wire.Packet) *wire.Exception {
	no := func(reason uint8) *wire.Exception { return &wire.Exception{Code: wire.JoinRefused, Sub: reason} }
	u := s.universes[request.Base]
	switch {
	case u == nil:
		return refuse(wire.NoUniverse)
	case p.stage == joined || p.stage == joining:
		return no(alreadyJoined)
	case !p.listed() || p.privileges(u)&wire.MayJoin == 0:
		return no(noPrivilege)
	case u.ended || u.info.Status != wire.Online:
		return no(notReady)
	case p.stage == parting || p.awaits(wire.Part) || p.at != nil && p.at != u:
		return no(notNow)
	}
	all, teams := u.headcount()
	team := int(request.Sub)
	if request.Helper == wire.AnyTeam {
		team = u.emptiest(teams)
	}
	switch {
	case team >= len(u.teams) || u.teams[team] == nil:
		return no(badTeam)
	case all >= int(u.info.MaxPlayers):
		return no(universeFull)
	case teams[team] >= int(u.info.MaxTeamPlayers):
		return no(teamFull)
	}
	p.attach(u)
	p.stage, p.team, p.scores = joining, uint8(team), wire.Scores{}
	s.forward(p, u, request, wire.Packet{Command: wire.NewPlayer, Sub: p.team, ID: p.account.ID, Payload: wire.AppendString(nil, p.account.Name)})
	return nil
}

// awaits reports whether the answer to a command is still to come.
func (p *player) awaits(command wire.Command) bool {
	return slices.ContainsFunc(p.sessions[:], func(open session) bool { return open.at != nil && open.command == command })
}

// headcount counts the places that are taken, lingering players' too.
func (u *universe) headcount() (all int, teams [wire.MaxTeams]int) {
	for _, p := range u.visitors {
		if p.placed || p.stage == joining {
			all++
			teams[p.team]++
		}
	}
	return all, teams
}

func (u *universe) emptiest(teams [wire.MaxTeams]int) (best int) {
	for i := range teams {
		if u.teams[i] != nil && (u.teams[best] == nil || teams[i] < teams[best]) {
			best = i
		}
	}
	return best
}

func (s *Proxy) part(p *player, request *wire.Packet) *wire.Exception {
	no := func(reason uint8) *wire.Exception { return &wire.Exception{Code: wire.PartRefused, Sub: reason} }
	switch {
	case p.stage == outside:
		return no(inNone)
	case p.at.slot != request.Base:
		return no(inAnother)
	case p.stage != joined:
		return no(partNotNow)
	}
	p.attach(p.at)
	p.stage = parting
	s.forward(p, p.at, request, wire.Packet{Command: wire.PlayerRemoved})
	return nil
}

// evict starts a part that the player did not ask for.
func (s *Proxy) evict(p *player) {
	if p.at != nil && p.stage != parting {
		p.stage = parting
		s.send(&p.at.peer, &wire.Packet{Command: wire.PlayerRemoved, Base: p.id})
	}
}

func (s *Proxy) view(p *player, request *wire.Packet) *wire.Exception {
	u, err := s.reach(p, request)
	switch {
	case err != nil:
		return err
	case int(request.Sub) >= len(u.galaxies):
		return refuse(wire.NoGalaxy)
	case p.at != nil && p.at != u:
		return invalid("a connection is in one universe at a time; leave the other first")
	case p.stage == parting:
		return refuse(wire.WrongState)
	}
	p.attach(u)
	s.forward(p, u, request, *request)
	return nil
}

// answered passes on a universe's answer, after what it means for the visit.
func (s *Proxy) answered(p *player, open session, answer *wire.Packet) {
	failed, was := answer.Command == wire.Failure, p.present()
	switch open.command {
	case wire.Join:
		switch {
		case p.stage != joining:
			*answer, failed = (&wire.Exception{Code: wire.JoinRefused, Sub: notNow}).To(answer), true
		case failed:
			p.stage = outside
		default:
			p.stage, p.placed = joined, true
			s.tellAll(p.assignment())
			s.shareScores(p)
			answer.Command, answer.Sub = wire.Join, p.team
		}
	case wire.Part:
		if !failed {
			s.removed(p)
		} else if p.stage == parting {
			if p.stage = joined; p.dropped {
				s.evict(p)
			}
		}
	case wire.StartViewing, wire.StopViewing:
		if bit := uint32(1) << open.sub; !failed && open.command == wire.StartViewing {
			p.viewing |= bit
		} else if !failed {
			p.viewing &^= bit
		}
	default:
		s.tell(p, answer)
		return
	}
	if !was && !failed && p.present() {
		for _, other := range p.at.visitors {
			if other.placed && other != p {
				s.deliver(p, other.scoresUpdate())
			}
		}
	}
	s.catchUp(&p.peer) // what follows may be of another universe
	s.tell(p, answer)
	p.asking--
	s.settle(p)
}

func (s *Proxy) shareScores(p *player) {
	update := p.scoresUpdate()
	for _, to := range p.at.visitors {
		if to.present() {
			s.deliver(to, update)
			s.hold(&to.peer)
		}
	}
}

// removed notes that a player's universe has let it go.
func (s *Proxy) removed(p *player) {
	placed := p.placed
	if p.visit = (visit{at: p.at, asking: p.asking}); placed {
		s.tellAll(p.assignment())
		s.hurry(&p.peer)
	} else {
		s.tell(p, p.assignment()) // its view has ended
	}
}

// settle unties a player that has nothing left in its universe, and forgets it if its connection has ended too.
func (s *Proxy) settle(p *player) {
	if u := p.at; u != nil && p.stage == outside && p.viewing == 0 && p.asking == 0 {
		p.at, u.visitors = nil, slices.DeleteFunc(u.visitors, func(other *player) bool { return other == p })
	}
	if p.at == nil && p.dropped {
		s.forget(p)
	}
}
