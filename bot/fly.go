package bot

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// retryPause is how long Fly waits before it looks for the arena again.
const retryPause = time.Second

// Fly plays with one ship, and calls pilot in each tick in which that is alive. It launches the ship
// again when it dies. If the proxy or the universe goes away, it tries each second to carry on, with a
// new Bot or Ship.
//
// It returns nil when a match is over. Otherwise it returns when ctx ends, when the first login
// fails, or on an error that waiting cannot mend, such as a ban.
func Fly(ctx context.Context, o Options, pilot func(*Bot, *Ship)) error {
	b, err := Connect(ctx, o)
	if err != nil {
		return err
	}
	defer func() { b.Close() }()
	f := flight{Options: o, pilot: pilot}
	for err = f.visit(b); errors.Is(err, ErrDisconnected) || errors.Is(err, ErrOffline); {
		if !f.waiting {
			f.waiting = true
			f.log("%v; waiting for it to return", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryPause):
		}
		if errors.Is(err, ErrDisconnected) {
			var again *Bot
			if again, err = Connect(ctx, o); err != nil {
				continue
			}
			b.Close()
			b = again
		}
		err = f.visit(b)
	}
	if errors.Is(err, ErrMatchOver) {
		f.log("%v", err)
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

type flight struct {
	Options
	pilot   func(*Bot, *Ship)
	waiting bool // and it has said so
}

func (f *flight) log(format string, args ...any) {
	if f.Logf != nil {
		f.Logf(format, args...)
	}
}

// visit joins, and plays until something ends that.
func (f *flight) visit(b *Bot) error {
	if err := b.Join(f.Universe, f.Team); err != nil {
		if _, listed := find("universe", f.Universe, b.universeNames()); f.waiting && f.Universe != "" && listed != nil && !errors.Is(err, ErrDisconnected) {
			return ErrOffline // a proxy that has just returned may not have heard of it yet
		}
		return err
	}
	u := b.Universe()
	f.Universe, f.waiting = u.Name, false // it comes back to the same game and side
	if b.Team < len(u.Teams) {
		f.Team = u.Teams[b.Team]
	}
	f.log("%s has joined %s, in the team %s", f.Name, f.Universe, f.Team)
	ship, err := b.Register("ship")
	for err == nil {
		ship.Continue()
		if err = b.Next(); err == nil && ship.Alive() {
			f.pilot(b, ship)
		}
		for _, e := range b.Events {
			f.log("%v", e)
		}
	}
	return err
}

func (b *Bot) universeNames() (names []string) {
	for _, u := range b.Universes() {
		names = append(names, u.Name)
	}
	return names
}
