package proxy

import (
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// player is a connection of an account or a spectator. It outlasts its connection while it lingers in a universe.
type player struct {
	peer
	visit
	allowance
	id       uint16
	as       wire.As
	caller   *caller
	account  accounts.Account
	sessions [256]session
	removed  chan struct{} // closed when it is out of the tables
	dropped  bool
	rekeying bool    // it is changing its own password, which drops the account's other connections
	ping     float32 // ms, as everyone was last told
	rounds   int
	strikes  int
}

// session is a request that a universe has yet to answer.
type session struct {
	at      *universe // nil if the session is free
	command wire.Command
	sub     uint8
}

// listed reports whether the others know of it.
func (p *player) listed() bool { return p.as == wire.AsPlayer }

// logged reports whether its coming and going are worth a line. Sparring bots follow every person in and out.
func (p *player) logged() bool { return p.listed() && !p.caller.trusted }

func (p *player) admin() bool { return p.account.Role == wire.AdminRole }

func (p *player) privileges(u *universe) wire.Privileges {
	bits, own := p.account.Privileges[u.slot]
	switch {
	case p.admin():
		return wire.AllPrivileges
	case p.as == wire.AsSpectator:
		return 0
	case own:
		return bits
	}
	return u.info.Privileges
}

func (p *player) introduction() *wire.Packet {
	about := wire.Player{Name: p.account.Name, Online: !p.ended, Ping: p.ping}
	return &wire.Packet{Command: wire.NewPlayer, Base: p.id, ID: p.account.ID, Payload: about.Append(nil)}
}

func (s *Proxy) servePlayer(c *caller, who wire.Credentials) error {
	account, err := s.identify(c, who)
	if err != nil {
		return err
	}
	p := &player{as: who.As, caller: c, account: account, removed: make(chan struct{}), allowance: newAllowance()}
	s.connect(&p.peer, c, account.Name)
	late := time.After(lingerTime)
	for {
		earlier, err := s.admit(p)
		if err != nil {
			return err
		}
		if earlier == nil {
			break
		}
		select {
		case <-earlier.removed:
		case <-late:
			return &wire.Refusal{Reason: wire.ShipsLinger}
		case <-s.ctx.Done():
			return closing
		}
	}
	s.converse(&p.peer, func(request *wire.Packet) { s.fromPlayer(p, request) }, func(err error) {
		if broken(err) {
			s.expel(p, badPacket("%v", err))
		}
		s.dropPlayer(p, nil)
	})
	return nil
}

// maxObservers is how many observers one account may have, and maxSpectators how many of those there may be.
const (
	maxObservers  = 16
	maxSpectators = 1024
)

// admit lets a player in, or returns the account's earlier one, which must finish leaving first.
func (s *Proxy) admit(p *player) (earlier *player, err error) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	most := maxSpectators
	if p.as != wire.AsSpectator { // the account may have changed while its password was checked
		now, err := s.store.Get(p.account.ID)
		if err == nil && now.Hash != p.account.Hash {
			err = accounts.ErrWrong
		}
		if err != nil {
			return nil, s.refusal(err)
		}
		p.account, most = now, maxObservers
	}
	s.mu.Lock()
	defer s.unlock()
	switch earlier = s.playing[p.account.ID]; {
	case s.ctx.Err() != nil:
		return nil, closing
	case p.account.Role == wire.BannedRole:
		return nil, banned
	case earlier != nil && p.listed() && !earlier.dropped && earlier.caller.arrival > p.caller.arrival:
		return nil, replaced
	case earlier != nil && p.listed():
		s.dropPlayer(earlier, replaced)
		return earlier, nil
	case len(s.players) >= MaxPlayers, !p.listed() && s.unlisted(p.account.ID) >= most:
		return nil, full
	}
	// Ids go round, so that an answer to one who has gone cannot reach a newcomer.
	for p.id == 0 || s.players[p.id] != nil {
		s.lastID++
		p.id = s.lastID
	}
	s.countStranger(p.caller, false)
	s.brief(p)
	if p.listed() {
		s.tellAll(p.introduction())
		s.playing[p.account.ID] = p
	}
	if p.logged() {
		s.note(slog.LevelInfo, "logged in", "name", p.account.Name, "from", p.caller.String())
	}
	s.players[p.id] = p
	return nil, nil
}

func (s *Proxy) unlisted(account uint32) (n int) {
	for _, p := range s.players {
		if !p.listed() && p.account.ID == account {
			n++
		}
	}
	return n
}

// brief tells a newcomer all that there is, and then that it is in.
func (s *Proxy) brief(p *player) {
	send := func(packet *wire.Packet) { s.send(&p.peer, packet) }
	for _, slot := range slices.Sorted(maps.Keys(s.universes)) {
		s.universes[slot].describe(nil, send)
	}
	for _, id := range slices.Sorted(maps.Keys(s.players)) {
		if other := s.players[id]; other.listed() {
			if send(other.introduction()); other.placed {
				send(other.assignment())
			}
		}
	}
	send(p.introduction())
	send(&wire.Packet{Command: wire.Verdict, Base: p.id})
}

// expel drops a player for what it sent.
func (s *Proxy) expel(p *player, why *wire.Refusal) {
	if !p.ended {
		s.fault("packet", p.label, why)
	}
	s.dropPlayer(p, why)
}

// dropPlayer ends a connection. The player stays in the tables until its universe lets it go.
func (s *Proxy) dropPlayer(p *player, why *wire.Refusal) {
	if p.dropped {
		return
	}
	p.dropped = true
	s.end(&p.peer, why)
	signal(p.credited)
	s.countStranger(p.caller, true)
	if p.logged() && s.ctx.Err() == nil {
		if why == nil {
			s.note(slog.LevelInfo, "left", "name", p.account.Name)
		} else {
			s.note(slog.LevelInfo, "dropped", "name", p.account.Name, "why", why.Error())
		}
	}
	s.evict(p)
	s.settle(p)
}

// forget takes a player that has neither connection nor universe out of the tables.
func (s *Proxy) forget(p *player) {
	if s.players[p.id] != p {
		return
	}
	delete(s.players, p.id)
	close(p.removed)
	if p.listed() {
		delete(s.playing, p.account.ID)
		s.tellAll(&wire.Packet{Command: wire.PlayerRemoved, Base: p.id})
	}
}
