package proxy

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// withStore runs work without the lock, since it waits for the disk, and words its error.
func (s *Proxy) withStore(work func(ctx context.Context) error) *wire.Exception {
	s.unlock()
	defer s.mu.Lock()
	ctx, cancel := context.WithTimeout(s.ctx, checkingTime)
	defer cancel()
	switch err := work(ctx); {
	case err == nil:
		return nil
	case errors.Is(err, accounts.ErrNoAccount):
		return refuse(wire.NoAccount)
	case errors.Is(err, accounts.ErrName), errors.Is(err, accounts.ErrTaken):
		return badArgument("name", err)
	case errors.Is(err, accounts.ErrPassword):
		return badArgument("password", err)
	case errors.Is(err, accounts.ErrWrong):
		return badArgument("old password", errors.New("the old password is wrong"))
	case errors.Is(err, accounts.ErrFull), errors.Is(err, accounts.ErrBusy):
		return invalid("%v", err)
	default:
		s.fault("store", "the database", err)
		return &wire.Exception{Code: wire.IOError, Message: "the proxy's database failed"}
	}
}

// change stores a change of an account, puts it in force, and only then answers.
func (s *Proxy) change(p *player, request *wire.Packet, what string, work func(ctx context.Context) error) *wire.Exception {
	if no := s.withStore(func(ctx context.Context) error {
		defer s.refresh()
		return work(ctx)
	}); no != nil {
		return no
	}
	s.note(slog.LevelInfo, what, "account", request.ID, "by", p.label)
	return s.answer(p, request, request.ID, nil)
}

func (s *Proxy) queryAccount(p *player, request *wire.Packet) *wire.Exception {
	r := wire.Read(request.Payload)
	var a accounts.Account
	no := s.withStore(func(context.Context) (err error) {
		if request.ID != 0 {
			a, err = s.store.Get(request.ID)
		} else {
			a, err = s.store.Named(r.Text())
		}
		return err
	})
	switch {
	case r.End() != nil:
		return badArgument("name", r.End())
	case no != nil && no.Code == wire.NoAccount:
		return s.answer(p, request, 0, nil)
	case no != nil:
		return no
	}
	found := wire.Account{ID: a.ID, Name: a.Name, Role: a.Role}
	if online := s.playing[a.ID]; online != nil {
		found.Kills, found.Deaths = online.scores.Kills, online.scores.Deaths
	}
	return s.answer(p, request, a.ID, found.Append(nil))
}

func (s *Proxy) findAccounts(p *player, request *wire.Packet) *wire.Exception {
	const longestPattern = 128 // bytes
	r := wire.Read(request.Payload)
	pattern, notBanned := r.Text(), r.Bool()
	if r.End() != nil || len(pattern) > longestPattern {
		return badArgument("pattern", errors.New("send a pattern of up to 128 bytes, and a bool"))
	}
	var ids []byte
	if no := s.withStore(func(context.Context) error {
		found, err := s.store.Find(cmp.Or(pattern, "*"))
		for _, a := range found[:min(len(found), accounts.MaxAccounts)] {
			if !notBanned || a.Role != wire.BannedRole {
				ids = wire.AppendU32(ids, a.ID)
			}
		}
		return err
	}); no != nil {
		return no
	}
	return s.answer(p, request, 0, ids)
}

func (s *Proxy) createAccount(p *player, request *wire.Packet) *wire.Exception {
	r := wire.Read(request.Payload)
	name, password := r.Text(), r.Text()
	switch {
	case !p.admin():
		return refuse(wire.AdminsOnly)
	case r.End() != nil:
		return badArgument("payload", r.End())
	}
	return s.change(p, request, "account made", func(ctx context.Context) error {
		a, err := s.store.Add(ctx, name, password, wire.PlayerRole)
		request.ID = a.ID
		return err
	})
}

func (s *Proxy) setPassword(p *player, request *wire.Packet) *wire.Exception {
	r := wire.Read(request.Payload)
	password, old := r.Text(), r.Text()
	request.ID = cmp.Or(request.ID, p.account.ID)
	own := request.ID == p.account.ID
	switch {
	case !own && !p.admin():
		return refuse(wire.AdminsOnly)
	case r.End() != nil:
		return badArgument("payload", r.End())
	}
	p.rekeying = own
	defer func() { p.rekeying = false }()
	return s.change(p, request, "password set", func(ctx context.Context) error {
		if own {
			if _, err := s.store.Login(ctx, accounts.Attempt{From: p.caller.from, Name: p.label, Password: old}); err != nil {
				return err
			}
		}
		return s.store.SetPassword(ctx, request.ID, password)
	})
}

func (s *Proxy) setRole(p *player, request *wire.Packet) *wire.Exception {
	role := wire.Role(request.Helper)
	switch {
	case !p.admin():
		return refuse(wire.AdminsOnly)
	case role != wire.BannedRole && role != wire.PlayerRole && role != wire.AdminRole:
		return badArgument("role", errors.New("the role must be 0 (banned), 2 (player) or 4 (admin)"))
	case request.ID == p.account.ID:
		return invalid("an admin cannot change its own role")
	}
	return s.change(p, request, "role set to "+role.String(), func(context.Context) error { return s.store.SetRole(request.ID, role) })
}

func (s *Proxy) listPrivileges(p *player, request *wire.Packet) *wire.Exception {
	if _, no := s.permitted(p, request); no != nil {
		return no
	}
	var pairs []byte
	if no := s.withStore(func(context.Context) error {
		found, err := s.store.Privileged(request.Base)
		for _, a := range found[:min(len(found), accounts.MaxAccounts)] {
			pairs = append(wire.AppendU32(pairs, a.ID), byte(a.Privileges[request.Base]))
		}
		return err
	}); no != nil {
		return no
	}
	return s.answer(p, request, 0, pairs)
}

func (s *Proxy) setPrivileges(p *player, request *wire.Packet) *wire.Exception {
	if _, no := s.permitted(p, request); no != nil {
		return no
	}
	bits := wire.Privileges(request.Helper)
	if bits > wire.AllPrivileges && bits != wire.DefaultPrivileges {
		return badArgument("privileges", errors.New("the privileges must be from 0 to 31, or 255 for the default"))
	}
	return s.change(p, request, "privileges set", func(context.Context) error { return s.store.SetPrivileges(request.ID, request.Base, bits) })
}

// refresh puts the accounts' changes in force for those who are online. It is called without the lock.
func (s *Proxy) refresh() {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	revision, err := s.store.Revision()
	if err == nil && revision == s.revision {
		return
	}
	var all []accounts.Account
	if err == nil {
		all, err = s.store.All()
	}
	if err != nil {
		s.fault("store", "the database", err)
		return
	}
	s.revision = revision
	byID := make(map[uint32]accounts.Account, len(all))
	for _, a := range all {
		byID[a.ID] = a
	}
	s.mu.Lock()
	defer s.unlock()
	for _, p := range s.players {
		if p.as != wire.AsSpectator {
			s.enforce(p, byID[p.account.ID])
		}
	}
}

func (s *Proxy) enforce(p *player, now accounts.Account) {
	switch {
	case now.Role == wire.BannedRole:
		s.dropPlayer(p, banned)
	case now.Hash != p.account.Hash && !p.rekeying:
		s.dropPlayer(p, &wire.Refusal{Reason: wire.WrongLogin, Message: "the account's password has been changed"})
	default:
		p.account = now
		s.checkVisit(p)
	}
}

// checkVisit ends a visit that the player's privileges no longer allow.
func (s *Proxy) checkVisit(p *player) {
	if p.at == nil || p.stage == parting || p.as == wire.AsSpectator {
		return
	}
	has := p.privileges(p.at)
	if p.stage != outside && has&wire.MayJoin == 0 || (p.viewing != 0 || p.awaits(wire.StartViewing)) && has&wire.MayEditUnits == 0 {
		why := invalid("the account has lost its privilege to be in this universe").To(new(wire.Packet))
		s.tell(p, &why)
		s.evict(p)
	}
}
