package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/arena/universe"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const secretAdvice = `set ` + secretVariable + ` to what "gantry proxy secret" prints on the proxy's machine`

// withAdvice says what to do about a secret that was refused.
func withAdvice(err error) error {
	if refusal := new(wire.Refusal); errors.As(err, &refusal) && refusal.Reason == wire.WrongLogin {
		return errors.New("the proxy refused the secret; " + secretAdvice)
	}
	return err
}

// uplink is how a universe in a process of its own reaches its proxy.
type uplink struct {
	proxy string
	slot  uint16
}

func (u *uplink) register(flags *pflag.FlagSet, slot uint16) {
	flags.StringVar(&u.proxy, "proxy", stream.DefaultAddress, "connect to the proxy at `ADDRESS`, as that prints it")
	flags.Uint16Var(&u.slot, "slot", slot, "be the proxy's universe number `N`")
}

// options reads the secret from the environment, or else from a database that a proxy on this machine shares.
// With mayCreate, that proxy may be yet to start.
func (u *uplink) options(db string, mayCreate bool) (universe.Options, error) {
	if u.slot == 0 {
		return universe.Options{}, errors.New("--slot counts from 1")
	}
	at, err := stream.ParseAddress(u.proxy)
	if err != nil {
		return universe.Options{}, fmt.Errorf("--proxy: %w", err)
	}
	if _, err := os.Stat(db); err != nil && os.Getenv(secretVariable) == "" && (at.TLS || !mayCreate) {
		return universe.Options{}, fmt.Errorf("%s is not here, so the proxy's secret is unknown; name the proxy's database with --db, or %s", db, secretAdvice)
	}
	secret, err := universeSecret(db)
	return universe.Options{
		Slot: u.slot, Secret: secret,
		Dial:   func(ctx context.Context) (net.Conn, error) { return stream.Dial(ctx, u.proxy) },
		Online: func() { tell("Online as universe %d of %s.", u.slot, u.proxy) },
	}, err
}

func universeCommand(in *inputs) *cobra.Command {
	var up uplink
	h := &hosting{inputs: in}
	c := &cobra.Command{
		Use:   "universe",
		Short: "Run one of an arena's universes, for a proxy",
		Long: `Run one of an arena's universes, for a proxy that "gantry proxy" or "gantry arena" has started.

It needs the proxy's secret. That is in the database, if the proxy uses the same file; otherwise set
GANTRY_SECRET to what "gantry proxy secret" prints there. It waits for a proxy that is not there.`,
		Example: `  gantry universe
  gantry universe --slot 2 --map duel.xml
  gantry universe --slot 3 --proxy 192.168.1.20:8390/FINGERPRINT`,
		Args: arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			h.prepare(c.Flags())
			o, err := up.options(h.db, true)
			if err != nil {
				return err
			}
			st, setup, err := h.openStore(up.slot)
			if err != nil {
				return err
			}
			defer st.Close()
			return h.host(c.Context(), setup, o, func(ctx context.Context, o universe.Options) error {
				tell("Universe %s, kept in %s. Ctrl-C stops.", h.title(setup), h.db)
				return withAdvice((&universe.Live{Options: o, Store: st}).Run(ctx))
			})
		},
	}
	up.register(c.Flags(), 1)
	h.registerLive(c.Flags())
	c.AddCommand(universeMatchCommand(in), exportCommand(), scoresCommand())
	return c
}

func universeMatchCommand(in *inputs) *cobra.Command {
	var up uplink
	m := &matching{hosting: hosting{inputs: in}}
	c := &cobra.Command{
		Use:   "match",
		Short: "Hold a match in lock-step, in a spare slot of a running arena",
		Long: `Hold a match in lock-step, in a spare slot of a running arena, and print its table.

Players join it by its name, with their usual accounts. It stores nothing.`,
		Example: `  gantry universe match --players 8 --ticks 6000 --record final.mcap`,
		Args:    arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			setup, err := m.setup(0)
			if err != nil {
				return err
			}
			o, err := up.options(m.db, false)
			if err != nil {
				return err
			}
			return m.host(c.Context(), setup, o, func(ctx context.Context, o universe.Options) error {
				return withAdvice(m.play(ctx, m.match(o)))
			})
		},
	}
	up.register(c.Flags(), matchSlot)
	m.register(c.Flags())
	c.Flags().StringVar(&m.db, "db", defaultArenaDB, "read the proxy's secret from `FILE`, unless GANTRY_SECRET is set")
	return c
}
