package proxy

import (
	"fmt"
	"maps"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// rule is what the proxy does with one command of a player's. A command with no rule goes nowhere.
type rule struct {
	// handle answers or forwards the request, or else returns why not.
	handle    func(s *Proxy, p *player, request *wire.Packet) *wire.Exception
	cost      float64         // of the player's allowance
	needs     wire.Privileges // in the universe that Base names
	spectator bool            // a spectator may, whatever it needs
	bare      bool            // it may come without a session
}

var rules [256]rule

func init() { // a function, since some handlers read the table
	steer := rule{handle: (*Proxy).toOwnUniverse, cost: 1, bare: true}
	ship := rule{handle: (*Proxy).toOwnUniverse, cost: 8}
	units := rule{handle: (*Proxy).toNamedUniverse, cost: 4, needs: wire.MayEditUnits}
	regions := rule{handle: (*Proxy).toNamedUniverse, cost: 4, needs: wire.MayEditRegions}
	say := rule{handle: (*Proxy).say, cost: 1, bare: true}
	rules = [256]rule{
		wire.Echo:      {handle: (*Proxy).answerEcho, cost: 1, spectator: true, bare: true},
		wire.Heartbeat: {handle: (*Proxy).done, cost: 1, spectator: true, bare: true},
		wire.Join:      {handle: (*Proxy).join, cost: 64},
		wire.Part:      {handle: (*Proxy).part, cost: 64},
		wire.SayPlayer: say, wire.SayUniverse: say, wire.SayTeam: say,

		wire.QueryAccount:   {handle: (*Proxy).queryAccount, cost: 8},
		wire.FindAccounts:   {handle: (*Proxy).findAccounts, cost: 128},
		wire.SetPassword:    {handle: (*Proxy).setPassword, cost: 512},
		wire.CreateAccount:  {handle: (*Proxy).createAccount, cost: 8},
		wire.SetRole:        {handle: (*Proxy).setRole, cost: 8},
		wire.ListPrivileges: {handle: (*Proxy).listPrivileges, cost: 32, needs: wire.MayManage},
		wire.SetPrivileges:  {handle: (*Proxy).setPrivileges, cost: 32, needs: wire.MayManage},

		wire.QueryUnit: units, wire.UpdateUnit: units, wire.DeleteUnit: units, wire.CheckXML: units,
		wire.UpdateRegion: regions, wire.DeleteRegion: regions,
		wire.QueryRegions: {handle: (*Proxy).toNamedUniverse, cost: 16, needs: wire.MayEditRegions, spectator: true},
		wire.CheckName:    {handle: (*Proxy).toNamedUniverse, cost: 4},
		wire.QueryScores:  {handle: (*Proxy).toNamedUniverse, cost: 32, spectator: true},
		wire.QueryMap:     {handle: (*Proxy).toNamedUniverse, cost: 32, needs: wire.MayEditUnits, spectator: true},
		wire.ResetScores:  {handle: (*Proxy).toNamedUniverse, cost: 128, needs: wire.MayManage},
		wire.StartViewing: {handle: (*Proxy).view, cost: 64, needs: wire.MayEditUnits, spectator: true},
		wire.StopViewing:  {handle: (*Proxy).view, cost: 4, needs: wire.MayEditUnits, spectator: true},

		wire.RegisterShip: ship, wire.UnregisterShip: ship, wire.ContinueShip: steer,
		wire.SetThrusters: steer, wire.SetEngine: steer, wire.SetScanner: steer, wire.ShootAhead: steer, wire.ShootAstern: steer,
	}
}

// maxStrikes is how many packets that mean nothing a connection may send.
const maxStrikes = 64

func refuse(code wire.Code) *wire.Exception { return &wire.Exception{Code: code} }

func invalid(format string, args ...any) *wire.Exception {
	return &wire.Exception{Code: wire.InvalidOperation, Message: fmt.Sprintf(format, args...)}
}

func badArgument(parameter string, why error) *wire.Exception {
	return &wire.Exception{Code: wire.BadArgument, Message: why.Error(), Parameter: parameter}
}

func (s *Proxy) fromPlayer(p *player, request *wire.Packet) {
	r := &rules[request.Command]
	s.spend(p, max(r.cost, 1)+float64(len(request.Payload)/bytesPerCost))
	if s.awaitRoom(&p.peer); p.ended {
		return
	}
	var no *wire.Exception
	switch {
	case request.HasSession && p.sessions[request.Session].at != nil:
		s.expel(p, badPacket("session %d was used again before its answer", request.Session))
	case r.handle == nil:
		no = s.strike(p, "a player has no command %#02x", request.Command)
	case !request.HasSession && !r.bare:
		no = s.strike(p, "command %#02x needs a session", request.Command)
	case p.as == wire.AsSpectator && !r.spectator:
		no = &wire.Exception{Code: wire.Denied, Sub: uint8(r.needs)}
	default:
		no = r.handle(s, p, request)
	}
	if no != nil && request.HasSession {
		answer := no.To(request)
		s.tell(p, &answer)
	}
}

func (s *Proxy) strike(p *player, format string, command wire.Command) *wire.Exception {
	no := invalid(format, uint8(command))
	if p.strikes++; p.strikes > maxStrikes {
		s.expel(p, badPacket("too many packets meant nothing; the last: %v", no))
	} else {
		s.Fault("command", p.label+": "+no.Message)
	}
	return no
}

// answer says yes to a request that the proxy has dealt with itself.
func (s *Proxy) answer(p *player, request *wire.Packet, id uint32, payload []byte) *wire.Exception {
	if request.HasSession {
		answer := request.Answer()
		answer.ID, answer.Payload = id, payload
		s.tell(p, &answer)
	}
	return nil
}

// forward is the only way from a player's packet to a universe, and it sets the sender. It may let go of the lock.
func (s *Proxy) forward(p *player, u *universe, request *wire.Packet, as wire.Packet) {
	as.Base, as.HasSession, as.Session = p.id, request.HasSession, request.Session
	if as.Command != wire.NewPlayer {
		as.ID = 0
	}
	if request.HasSession {
		p.sessions[request.Session] = session{at: u, command: request.Command, sub: request.Sub}
	}
	s.send(&u.peer, &as)
	s.awaitRoom(&u.peer)
}

func (s *Proxy) toOwnUniverse(p *player, request *wire.Packet) *wire.Exception {
	if p.stage != joined && p.stage != joining {
		return refuse(wire.NotJoined)
	}
	s.forward(p, p.at, request, *request)
	return nil
}

func (s *Proxy) toNamedUniverse(p *player, request *wire.Packet) *wire.Exception {
	u, no := s.reach(p, request)
	if no == nil {
		s.forward(p, u, request, *request)
	}
	return no
}

// permitted finds the universe that a request names, online or not, and checks the player's privileges there.
func (s *Proxy) permitted(p *player, request *wire.Packet) (*universe, *wire.Exception) {
	u, r := s.universes[request.Base], &rules[request.Command]
	if request.Command == wire.CheckXML && request.Base == 0 {
		if u = s.anyUniverse(p); u == nil {
			return nil, refuse(wire.NoneAvailable)
		}
	}
	if u == nil {
		return nil, refuse(wire.NoUniverse)
	}
	if has := p.privileges(u); p.as != wire.AsSpectator && (has == 0 || has&r.needs != r.needs) {
		return nil, &wire.Exception{Code: wire.Denied, Sub: uint8(max(r.needs, wire.MayJoin))}
	}
	return u, nil
}

// reach is permitted for a universe that must be online.
func (s *Proxy) reach(p *player, request *wire.Packet) (*universe, *wire.Exception) {
	u, no := s.permitted(p, request)
	if no == nil && u.ended {
		return nil, refuse(wire.UniverseOffline)
	}
	return u, no
}

// anyUniverse picks an online one, where the player may edit units if there is such a one.
func (s *Proxy) anyUniverse(p *player) (found *universe) {
	for _, slot := range slices.Sorted(maps.Keys(s.universes)) {
		if u := s.universes[slot]; !u.ended {
			if found = u; p.privileges(u)&wire.MayEditUnits != 0 {
				break
			}
		}
	}
	return found
}

// done forwards a player's "done with this tick". One that parts says so too, since its ships need ticks to go.
func (s *Proxy) done(p *player, request *wire.Packet) *wire.Exception {
	if request.HasSession {
		return invalid("a heartbeat takes no session")
	}
	if p.stage != outside {
		s.forward(p, p.at, request, wire.Packet{Command: wire.Heartbeat})
	}
	return nil
}

func (s *Proxy) answerEcho(p *player, request *wire.Packet) *wire.Exception {
	if !request.HasSession {
		p.heardEcho(request)
	}
	return s.answer(p, request, request.ID, nil)
}
