package main

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// ownSlot is that of the universe in the proxy's own process.
const ownSlot = 1

type arena struct {
	hosting
	front    frontDoor
	sparring int
}

func arenaCommand(in *inputs) *cobra.Command {
	a := &arena{hosting: hosting{inputs: in}}
	c := &cobra.Command{
		Use:   "arena",
		Short: "Host a game of programmed ships: a proxy, a universe, sparring bots and the page",
		Long: `Host a game of programmed ships: a proxy, a universe, sparring bots and the page, in one process.

A player's first login makes its account. Accounts, the map and the scores are kept in the database,
so the next start goes on where this one ends.`,
		Example: `  gantry arena
  gantry arena --lan --invitation "pizza at six" --record friday.mcap
  gantry arena match --bot "ada=go run ./ada" --sparring 3`,
		Args: arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			a.prepare(c.Flags())
			return a.run(c.Context())
		},
	}
	a.registerLive(c.Flags())
	a.front.register(c.Flags())
	c.Flags().IntVar(&a.sparring, "sparring", 3, "have `N` sparring bots play while anyone else plays or watches")
	c.AddCommand(arenaMatchCommand(in), exportCommand(), scoresCommand())
	return c
}

func (a *arena) run(ctx context.Context) error {
	partners, err := sparringPartners(a.sparring, a.seed)
	if err != nil {
		return err
	}
	st, setup, err := a.openStore(ownSlot)
	if err != nil {
		return err
	}
	defer st.Close()
	p, closeDoor, err := a.front.open(a.inputs, a.db)
	if err != nil {
		return err
	}
	defer closeDoor()
	return a.host(ctx, setup, inProcess(p), func(ctx context.Context, o universe.Options) error {
		gym, err := newGym(p, partners)
		if err != nil {
			return err
		}
		var helpers sync.WaitGroup
		defer helpers.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		helpers.Go(func() { gym.run(ctx) })
		helpers.Go(func() {
			if awaitUniverse(ctx, p) == nil {
				tell("Universe: %s, kept in %s. Ctrl-C stops.", a.title(setup), a.db)
			}
		})
		return (&universe.Live{Options: o, Store: st, Company: gym.company, Extras: gym.names()}).Run(ctx)
	})
}

// frontDoor is a proxy with its page.
type frontDoor struct {
	proxy  proxyFlags
	page   pageFlags
	hidden bool // no one is to connect by hand
}

func (f *frontDoor) register(flags *pflag.FlagSet) {
	f.proxy.register(flags)
	f.page.register(flags)
	// An arena must work with no set-up.
	f.proxy.signUp, flags.Lookup("register").DefValue = true, "true"
}

// hide has it take a free port and no stranger, and show no page, unless the user said otherwise.
func (f *frontDoor) hide(flags *pflag.FlagSet) (err error) {
	f.hidden, f.proxy.quiet = true, true
	values := map[string]string{"listen": "127.0.0.1:0", "register": "false"}
	if !flags.Changed("warp") && !f.proxy.lan {
		values["http"] = "off"
	}
	for name, value := range values {
		if !flags.Changed(name) {
			err = errors.Join(err, flags.Set(name, value))
		}
	}
	return err
}

// open starts both, and prints their addresses. The empty path is a database in memory.
func (f *frontDoor) open(in *inputs, db string) (p *runningProxy, stop func(), err error) {
	if p, err = f.proxy.open(db); err != nil {
		return nil, nil, err
	}
	if !f.hidden {
		p.tellAddresses()
	}
	f.page.closed = f.hidden
	stopPage, err := f.page.open(in, p, f.proxy.lan)
	if err != nil {
		return nil, nil, errors.Join(err, p.Close())
	}
	return p, func() {
		stopPage()
		p.Close()
	}, nil
}

func (r *runningProxy) dial(context.Context) (net.Conn, error) { return r.Pipe(), nil }

func inProcess(p *runningProxy) universe.Options {
	return universe.Options{Dial: p.dial, Slot: ownSlot}
}

// awaitUniverse returns once the proxy offers its own universe to players.
func awaitUniverse(ctx context.Context, p *runningProxy) error {
	c := stream.New(p.Pipe())
	defer c.Close()
	defer context.AfterFunc(ctx, func() { c.Close() })()
	online := false
	see := func(p *wire.Packet) { online = online || p.Command == wire.UniverseInfo && p.Base == ownSlot }
	_, err := c.Login(ctx, wire.Credentials{As: wire.AsSpectator}, see)
	for packet := new(wire.Packet); err == nil && !online; see(packet) {
		err = c.Receive(packet)
	}
	return err
}
