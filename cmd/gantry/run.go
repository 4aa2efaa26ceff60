package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/script"
	scriptscreen "github.com/gantry-sim/gantry/internal/krpc/screen"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Limits on a script's wall time, in s.
const (
	defaultTimeout = 600
	maxTimeout     = 1e9
)

type scripted struct {
	serving
	start
	outputs
	cues    []string
	timeout float64
	noShim  bool
}

func runCommand(in *inputs) *cobra.Command {
	s := &scripted{serving: serving{inputs: in}}
	c := &cobra.Command{
		Use:   "run SCENARIO|CRAFT|SAVE [flags] -- COMMAND...",
		Short: "Have your own kRPC script fly, and judge the result",
		Long: `Have your own kRPC script fly, and judge the result.

The world advances only as the script waits on it, and then flat out. A Python script needs no edit:
its sleeps, clocks and streams follow the world, so it gets the same flight every time. A script in
another language steps the world by its calls, or needs --warp 1 if it sleeps. It finds the server
in KRPC_ADDRESS, KRPC_RPC_PORT and KRPC_STREAM_PORT: ports 50000 and 50001 if they are free.

The run ends with the script, or sooner at --for, --until or --timeout. It fails if the script does,
at --timeout, if an --expect is false, or if the vessel is destroyed at the end and no --expect or
--until names vessel.situation. A crash ends the run at once, unless there is a quicksave to load.`,
		Example: `  gantry run krpc-orbit --expect "orbit.periapsis > 70000" -- python3 examples/krpc/orbit.py
  gantry run "My Rocket.craft" --for 120 --plot hover.png -- python3 hover.py
  gantry run krpc-hop --warp 1 --http 127.0.0.1:8370 -- node launch.js`,
		Args: func(c *cobra.Command, args []string) error {
			if dash := c.ArgsLenAtDash(); dash >= 0 && dash < len(args) {
				return arguments(1, 1)(c, args[:dash])
			}
			return fmt.Errorf("name the script's command after --, as in \"gantry run krpc-orbit -- python3 launch.py\"\nusage: %s", c.UseLine())
		},
		RunE: func(c *cobra.Command, args []string) error {
			s.prepare(c.Flags())
			if !c.Flags().Changed("timeout") && (s.warped || s.http != "") {
				s.timeout = 0
			}
			if !(s.timeout >= 0 && s.timeout <= maxTimeout) {
				return fmt.Errorf("--timeout takes 0 to %g seconds", maxTimeout)
			}
			if err := errors.Join(s.check(c.Flags(), args[0]), script.Check(args[1:], "")); err != nil {
				return err
			}
			return s.run(c.Context(), args[0], args[1:])
		},
	}
	flags := c.Flags()
	s.start.register(flags)
	s.outputs.register(flags)
	flags.StringArrayVar(&s.cues, "at", nil, "set a control at a time: `SECONDS:NAME=VALUE` (may repeat)")
	flags.Float64Var(&s.warp, "warp", 0, "run by the clock, `N` times faster than real time, and not in lock-step")
	flags.Float64Var(&s.timeout, "timeout", defaultTimeout, "fail after `SECONDS` of wall time; 0 is never, which is the default with --warp or --http")
	flags.StringVar(&s.http, "http", "", "serve the cockpit and the HTTP API at `ADDR`")
	flags.BoolVar(&s.noShim, "no-shim", false, "leave Python's clock and connections alone")
	return c
}

func (s *scripted) run(ctx context.Context, name string, command []string) error {
	scenario, world, err := s.open(s.inputs, name)
	if err != nil {
		return err
	}
	if world.Warp = 1; s.warped {
		if err := s.setWarp(world); err != nil {
			return err
		}
	}
	run, err := s.cued(world, s.cues)
	if err != nil {
		return err
	}
	o, err := s.options(command)
	if err != nil {
		return err
	}
	o.Quicksaves = s.quicksaves(scenario)
	var result script.Result
	var took time.Duration
	s.pilotedBy = func(ctx context.Context) (flatout.Ending, error) {
		if err := s.addPage(&o, world); err != nil {
			return 0, err
		}
		run.Progress = nil // the script has the terminal
		began := time.Now()
		result, err = script.Fly(ctx, run, o)
		took = time.Since(began)
		return flatout.Finished, err // its own ending is told below
	}
	files := newKeeper(s.inputs, world)
	err = s.produce(ctx, run, scenario.ForSave())
	unwritten := files.flush()
	if err != nil && !errors.Is(err, errFailed) {
		files.warn(unwritten)
		return err
	}
	result.Failure = cmp.Or(result.Failure, s.wreck(run))
	tellEnding(run, result, took)
	if result.Failure != nil || err != nil {
		files.warn(unwritten)
		return errFailed
	}
	return unwritten
}

// quicksaves uses no file unless one is named, so that no run depends on what an earlier one left.
func (s *scripted) quicksaves(scenario *gamedata.Scenario) (q host.Quicksaves) {
	if s.settings.IsSet(keyQuick) {
		q = quicksaves(s.settings.Get(keyQuick), scenario.ForSave())
	}
	if q.Earlier.World == nil && scenario.Saved != nil {
		q.Earlier = host.Moment{World: scenario.Saved.World}
	}
	return q
}

// wreck is the failure of a run that ended with its vessel destroyed, unless the user allowed for that.
func (s *scripted) wreck(run *flatout.Run) error {
	var expects []*expression.Condition
	for _, source := range s.expects {
		c, err := run.Source().Condition(source)
		if err != nil {
			return err
		}
		expects = append(expects, c)
	}
	if why := run.Wreck(expects); why != "" {
		return errors.New(why)
	}
	return nil
}

func (s *scripted) options(command []string) (o script.Options, err error) {
	o = script.Options{
		Command: command, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Timeout: time.Duration(s.timeout * float64(time.Second)), Paced: s.warped, NoShim: s.noShim,
		Notify: func(message string) { tell("note: %s", message) },
	}
	if s.json || s.csv == "-" { // standard output is for the data alone
		o.Stdout = os.Stderr
	}
	link, err := krpc.ReadOptions(s.settings, false)
	if err == nil && !link.Addr.IsValid() {
		err = errors.New("krpc.listen is off, but the script needs it")
	}
	if o.Link.Origins = link.Origins; krpc.Chosen(s.settings) {
		o.Link.Addr = link.Addr
	}
	return o, err
}

// addPage opens the cockpit, if it was asked for, and none of the other links: they would change the flight.
func (s *scripted) addPage(o *script.Options, world *sim.World) error {
	if s.http == "" {
		return nil
	}
	shown := new(scriptscreen.Screen)
	o.Link.Register = services.Showing(shown)
	w := &wiring{serving: &s.serving, world: world, routes: shown.Routes(true)}
	for _, open := range []func(*wiring) error{openDirector, openWindow, openPage} {
		if err := open(w); err != nil {
			w.close()
			return err
		}
	}
	if o.Links = w.links; w.banner != nil {
		tell("%s", strings.Join(w.banner, "\n"))
	}
	return nil
}

func tellEnding(run *flatout.Run, r script.Result, took time.Duration) {
	flown := fmt.Sprintf("%.2f s flown in %.1f s", r.Flown, took.Seconds())
	switch {
	case r.Failure != nil:
		tell("FAIL  %v  (%s)", r.Failure, flown)
	case r.Ending == flatout.Reached:
		tell("ok    the script was stopped at %v  (%s)", run.Until, flown)
	case r.Ending == flatout.Destroyed:
		tell("ok    the script was stopped once the vessel was destroyed  (%s)", flown)
	case r.Ending == flatout.TimeUp:
		tell("ok    the script was stopped when the time was up  (%s)", flown)
	case run.Until != nil:
		tell("ok    the script ended, before %v  (%s)", run.Until, flown)
	default:
		tell("ok    the script ended  (%s)", flown)
	}
}
