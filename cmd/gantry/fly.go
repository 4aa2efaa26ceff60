package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
)

type fly struct {
	*inputs
	start
	outputs
	cues []string
	// driven is set if something else works the controls.
	driven bool
}

func flyCommand(in *inputs) *cobra.Command {
	f := &fly{inputs: in}
	c := &cobra.Command{
		Use:   "fly SCENARIO|CRAFT|SAVE",
		Short: "Run flat out, with no sockets, and judge the result",
		Long: `Run flat out, with no sockets, and judge the result.

The run stops after --for seconds or when --until comes true. With neither, it stops at the
scenario's own "until", or when its autopilot has finished, or after 600 s.
"gantry signals" lists the names that expressions, --at and --signals take.`,
		Example: `  gantry fly orbit --expect "orbit.periapsis > 70000" --plot ascent.png
  gantry fly "My Rocket.craft" --gamedata GameData --pilot ascent
  gantry fly pad --at "0:control.throttle=1" --at "1:control.stage" --for 60 --csv -`,
		Args: arguments(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if err := f.check(c.Flags(), args[0]); err != nil {
				return err
			}
			return f.run(c.Context(), args[0])
		},
	}
	f.register(c.Flags())
	return c
}

func (f *fly) register(flags *pflag.FlagSet) {
	f.start.register(flags)
	f.outputs.register(flags)
	flags.StringArrayVar(&f.cues, "at", nil, "set a control at a time: `SECONDS:NAME=VALUE` (may repeat)")
}

func (f *fly) run(ctx context.Context, name string) error {
	scenario, world, err := f.open(f.inputs, name)
	if err != nil {
		return err
	}
	run, err := f.plan(scenario, world)
	if err != nil {
		return err
	}
	files := newKeeper(f.inputs, world)
	err = f.produce(ctx, run, scenario.ForSave())
	unwritten := files.flush()
	if err == nil {
		return unwritten
	}
	files.warn(unwritten)
	return err
}

// plan settles when the run stops and what happens on the way.
func (f *fly) plan(scenario *gamedata.Scenario, world *sim.World) (run *flatout.Run, err error) {
	if run, err = f.cued(world, f.cues); err != nil {
		return nil, err
	}
	piloted := world.Find(sim.Active).PilotName != ""
	switch {
	case f.until != "" || f.timed:
	case scenario.Until != "":
		if run.Until, err = run.Source().Condition(scenario.Until); err != nil {
			err = cfg.Errorf(scenario.Source.At("until"), "until: %v", err)
		}
	case piloted && world.Find(sim.Active).Car() == nil: // a driver never hands back
		run.Until, err = flatout.Condition(world, flatout.PilotLetsGo)
	}
	switch v := world.Find(sim.Active); {
	case piloted || f.driven || f.cues != nil || !v.Landed:
	case v.Car() == nil:
		name := map[bool]string{false: "ascent", true: "circuit"}[v.Aircraft]
		tell("note: nothing is flying it; add --pilot %s, or --at \"0:control.throttle=1\" --at \"0:control.stage\"", name)
	case v.Car().Motors != nil && v.Car().Speed == 0 && v.Car().Cab.Controller == 0:
		tell("note: no one is driving it; add --pilot driver --at \"0:pilot.speed=10\", or --at \"0:cab.reverser=1\" --at \"0:cab.controller=5\"")
	}
	return run, err
}
