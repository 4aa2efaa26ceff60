package main

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/bot"
	"github.com/gantry-sim/gantry/internal/arena/sparring"
)

const (
	maxSparring = 500
	// sparringPause is how long a sparring bot that was turned away waits to try again.
	sparringPause = time.Second
)

func sparringPartners(count int, seed uint64) (list []entrant, err error) {
	if count < 0 || count > maxSparring {
		return nil, fmt.Errorf("--sparring takes a number from 0 to %d", maxSparring)
	}
	for n := range count {
		c := sparring.Partner(n)
		list = append(list, entrant{c.Name, func(ctx context.Context, p *runningProxy) error { return c.Play(ctx, bot.Options{Dial: p.dial}, seed) }})
	}
	return list, nil
}

// gym has sparring bots play while they have company, so that an empty arena costs nothing.
type gym struct {
	proxy    *runningProxy
	partners []entrant
	wanted   atomic.Bool
	changed  chan struct{}
}

// newGym makes the bots' accounts at once, so that no person can take their names.
func newGym(p *runningProxy, partners []entrant) (*gym, error) {
	g := &gym{proxy: p, changed: make(chan struct{}, 1)}
	for _, e := range partners {
		switch account, err := p.Accounts.Ensure(e.name); {
		case err != nil:
			return nil, fmt.Errorf("the sparring bot %s: %w", e.name, err)
		case account.Hash != "":
			tell("note: the sparring bot %s stays out, since a person has that account", e.name)
		default:
			g.partners = append(g.partners, e)
		}
	}
	return g, nil
}

func (g *gym) names() (names []string) {
	for _, e := range g.partners {
		names = append(names, e.name)
	}
	return names
}

func (g *gym) company(present bool) {
	g.wanted.Store(present)
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

func (g *gym) run(ctx context.Context) {
	for g.await(ctx, true) {
		round, stop := context.WithCancel(ctx)
		var playing sync.WaitGroup
		for _, e := range g.partners {
			playing.Go(func() { g.spar(round, e) })
		}
		g.await(ctx, false)
		stop()
		playing.Wait()
	}
}

// await reports false if ctx ends first.
func (g *gym) await(ctx context.Context, wanted bool) bool {
	for g.wanted.Load() != wanted && ctx.Err() == nil {
		select {
		case <-g.changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func (g *gym) spar(ctx context.Context, e entrant) {
	for told := false; ; told = true {
		err := e.play(ctx, g.proxy)
		select {
		case <-ctx.Done():
			return
		case <-time.After(sparringPause):
		}
		if !told {
			tell("note: %s cannot play, and keeps trying: %v", e.name, err)
		}
	}
}
