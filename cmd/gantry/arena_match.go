package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	// joinTime is how long a started bot has to join. It may have to be compiled first.
	joinTime = 2 * time.Minute
	// exitTime is how long the bots have to end by themselves after the match.
	exitTime = 2 * time.Second
)

// entrant is a player that the match starts.
type entrant struct {
	name string
	play func(context.Context, *runningProxy) error
}

type arenaMatch struct {
	matching
	front    frontDoor
	bots     []string
	sparring int
}

func arenaMatchCommand(in *inputs) *cobra.Command {
	m := &arenaMatch{matching: matching{hosting: hosting{inputs: in}}}
	c := &cobra.Command{
		Use:   "match",
		Short: "Play one match in lock-step, as fast as the bots answer, and print its table",
		Long: `Play one match in lock-step, as fast as the bots answer, and print its table.

The same map, seed and bots give the same table, however long each takes to think. The match has a proxy
of its own, and neither reads nor changes an arena's database. A --bot command finds its login in
GANTRY_ARENA, GANTRY_NAME and GANTRY_PASSWORD; what it prints goes to standard error.`,
		Example: `  gantry arena match --bot "ada=go run ./ada" --sparring 3
  gantry arena match --bot "ada=go run ./ada" --bot "bob=python3 bob.py" --seed 7 --json --record final.mcap
  gantry arena match --players 8 --lan --warp 1`,
		Args: arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return m.run(c) },
	}
	m.register(c.Flags())
	m.front.register(c.Flags())
	c.Flags().StringArrayVar(&m.bots, "bot", nil, "start a player: `NAME=COMMAND` (may repeat)")
	c.Flags().IntVar(&m.sparring, "sparring", 0, "add `N` sparring bots")
	return c
}

func (m *arenaMatch) run(c *cobra.Command) error {
	entrants, err := m.entrants()
	if err != nil {
		return err
	}
	setup, err := m.setup(len(entrants))
	if err != nil {
		return err
	}
	if m.players == len(entrants) { // no one need find it, so many can run at once, and beside an arena
		if err := m.front.hide(c.Flags()); err != nil {
			return err
		}
	}
	p, closeDoor, err := m.front.open(m.inputs, "")
	if err != nil {
		return err
	}
	defer closeDoor()
	return m.host(c.Context(), setup, inProcess(p), func(ctx context.Context, o universe.Options) error {
		return m.playWith(ctx, m.match(o), p, entrants)
	})
}

func (m *arenaMatch) entrants() (list []entrant, err error) {
	for i, given := range m.bots {
		name, command, named := strings.Cut(given, "=")
		if !named || strings.ContainsAny(name, ` /\`) { // that "=" is the command's own
			name, command = fmt.Sprint("bot", i+1), given
		}
		if !wire.ValidAccount(name) || strings.TrimSpace(command) == "" {
			return nil, fmt.Errorf("--bot takes NAME=COMMAND, not %q; a name has %s", given, wire.AccountRule)
		}
		list = append(list, entrant{name, func(ctx context.Context, p *runningProxy) error { return m.runBot(ctx, p, name, command) }})
	}
	partners, err := sparringPartners(m.sparring, m.seed)
	list = append(list, partners...)
	for i, e := range list {
		if slices.ContainsFunc(list[:i], func(other entrant) bool { return strings.EqualFold(other.name, e.name) }) {
			return nil, fmt.Errorf("two players are called %s", e.name)
		}
	}
	return list, err
}

func (m *arenaMatch) runBot(ctx context.Context, p *runningProxy, name, command string) error {
	password, err := p.Accounts.Issue(name, wire.PlayerRole)
	if err != nil {
		return err
	}
	c := shellCommand(ctx, command)
	c.Env = append(os.Environ(), "GANTRY_ARENA="+p.Addresses[0], "GANTRY_NAME="+name, "GANTRY_PASSWORD="+password, "GANTRY_UNIVERSE="+m.name, "GANTRY_TEAM=")
	c.Stdout, c.Stderr = os.Stderr, os.Stderr
	return c.Run()
}

// playWith starts the entrants, plays the match and ends them.
func (m *arenaMatch) playWith(ctx context.Context, match *universe.Match, p *runningProxy, entrants []entrant) error {
	playing, callOff := context.WithCancelCause(ctx)
	defer callOff(nil)
	alive, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	joined := map[string]chan struct{}{}
	for _, e := range entrants {
		match.Reserved, joined[e.name] = append(match.Reserved, e.name), make(chan struct{}, 1)
	}
	match.Joined = func(name string) {
		select {
		case joined[name] <- struct{}{}:
		default:
		}
	}
	var running sync.WaitGroup
	// One at a time, so that those who ask for any team get the same one in every run.
	running.Go(func() {
		if awaitUniverse(playing, p) != nil {
			return
		}
		for _, e := range entrants {
			ended := make(chan error, 1)
			running.Go(func() { ended <- e.play(alive, p) })
			if err := awaitJoin(playing, e.name, joined[e.name], ended); err != nil {
				callOff(err)
				return
			}
		}
	})
	err := m.play(playing, match)
	callOff(nil)
	defer time.AfterFunc(exitTime, kill).Stop()
	running.Wait()
	return err
}

func awaitJoin(ctx context.Context, name string, joined <-chan struct{}, ended <-chan error) error {
	select {
	case <-joined:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case err := <-ended:
		if len(joined) > 0 {
			return nil
		}
		if err == nil {
			err = errors.New("exit status 0")
		}
		return fmt.Errorf("%s ended before it joined the match: %w", name, err)
	case <-time.After(joinTime):
		return fmt.Errorf("%s has not joined the match after %v; it must log in as GANTRY_NAME, at GANTRY_ARENA", name, joinTime)
	}
}
