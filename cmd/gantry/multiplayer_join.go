package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/peer"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
)

type join struct {
	serve
	name, drive, token string
}

func joinCommand(in *inputs) *cobra.Command {
	j := &join{serve: serve{serving: serving{inputs: in}}}
	c := &cobra.Command{
		Use:   "join ADDR [SCENARIO]",
		Short: "Join a shared world, with a cockpit page and links of your own",
		Long: `Join a shared world, with a cockpit page and links of your own.

The host runs "gantry serve" with multiplayer.listen set. You load your own copy of its
scenario; leave SCENARIO out if it is a built-in one.`,
		Example: `  gantry serve shunting --set multiplayer.listen=on
  gantry join 127.0.0.1 --name Ann`,
		Args: arguments(1, 2),
		RunE: func(c *cobra.Command, args []string) error {
			j.prepare(c.Flags())
			return j.run(c.Context(), args[0], append(args, "")[1])
		},
	}
	j.registerLinks(c.Flags())
	j.registerRecording(c.Flags())
	c.Flags().StringVar(&j.name, "name", "", "go by `NAME` (default peer)")
	c.Flags().StringVar(&j.drive, "drive", "", "drive the vehicle `ID`, or none to watch (default any that is free)")
	c.Flags().StringVar(&j.token, "token", "", "win back the seat of an earlier run, with the `TOKEN` that it printed")
	return c
}

func (j *join) run(ctx context.Context, address, name string) error {
	for key, value := range map[string]string{peer.KeyName: j.name, peer.KeyDrive: j.drive} {
		if value != "" {
			j.sets = append(j.sets, key+"="+value)
		}
	}
	if err := errors.Join(j.checkRecording(name), j.load()); err != nil {
		return err
	}
	config, err := peer.ReadConfig(j.settings, "peer")
	if err != nil {
		return err
	}
	hushQUIC()
	if j.client, err = peer.Dial(ctx, address, config); err != nil {
		return err
	}
	defer j.client.Close()
	scenario, err := j.ownScenario(name)
	if err != nil {
		j.report()
		return err
	}
	j.report(scenario.Crafts()...)
	world, err := j.catalog.World(scenario)
	if err != nil {
		return err
	}
	world.Workers = runtime.GOMAXPROCS(0)
	j.client.Follow(world, j.token)
	j.client.Seated = func(token string) { tell("If this program dies, --token %s wins your seat back.", token) }
	err = j.serveRecorded(ctx, scenario, world, "Joining "+plainName(j.client.Scenario)+".", host.Quicksaves{})
	if errors.Is(err, peer.ErrHostStopped) {
		tell("The host has stopped.")
		return j.recordingErr
	}
	return err
}

func (j *join) ownScenario(name string) (*gamedata.Scenario, error) {
	if name != "" {
		return j.catalog.Scenario(name)
	}
	scenario, err := j.catalog.Named(j.client.Scenario)
	if errors.Is(err, gamedata.ErrNotNamed) {
		err = fmt.Errorf("the host's scenario, %q, is not built in; get a copy, and name it: gantry join %v FILE", plainName(j.client.Scenario), j.client.Addr())
	}
	return scenario, err
}

// openWhereFree is openLinks, but a peer may be beside its host or another peer. If so, the links
// that are on by default take any port, unless the user has chosen one.
func (s *serving) openWhereFree(world *sim.World) (*wiring, error) {
	wired, err := s.openLinks(world)
	if s.client == nil || !host.InUse(err) {
		return wired, err
	}
	anyPort := "127.0.0.1:0"
	if s.lan {
		anyPort = "0.0.0.0:0"
	}
	for _, key := range []string{keyHTTP, "gauge.listen"} {
		if !s.settings.IsSet(key) {
			s.sets = append(s.sets, key+"="+anyPort)
		}
	}
	if s.settings, err = settings.Load(keys, s.config, s.sets); err != nil {
		return nil, err
	}
	return s.openLinks(world)
}
