package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/report"
)

type replay struct {
	outputs
	serving
	live bool
}

func replayCommand(in *inputs) *cobra.Command {
	r := &replay{serving: serving{inputs: in}}
	flat, served := pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	r.outputs.register(flat)
	r.serving.register(served)
	c := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a recording again, flat out or live",
		Long: `Play a recording again, flat out with fly's outputs, or live with --serve.

The flight is flown again bit for bit, so any signal can be read. Where this build or machine would
fly it otherwise, the signals that were stored with it play instead, with a notice.

An arena's recording prints its score table, or with --serve plays on the arena's page.`,
		Example: `  gantry replay flight.mcap --signals flight.altitude,flight.mach --plot flight.png
  gantry replay flight.mcap --for 60 --save minute.cfg
  gantry replay flight.mcap --serve`,
		Args: arguments(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if name := given(flat); r.live && name != "" {
				return fmt.Errorf("--%s does not go with --serve", name)
			}
			if name := given(served); !r.live && name != "" {
				return fmt.Errorf("--%s needs --serve", name)
			}
			r.prepare(served)
			if is, err := r.runMatch(c.Context(), flat, args[0]); is {
				return err
			}
			if err := r.check(flat, args[0]); err != nil {
				return err
			}
			return r.run(c.Context(), args[0])
		},
	}
	c.Flags().AddFlagSet(flat)
	c.Flags().AddFlagSet(served)
	c.Flags().BoolVar(&r.live, "serve", false, "play in real time, with the cockpit page and the links on")
	return c
}

// given names a flag of the set that the user gave, if any.
func given(flags *pflag.FlagSet) (name string) {
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			name = f.Name
		}
	})
	return name
}

func (r *replay) run(ctx context.Context, path string) error {
	if err := r.load(); err != nil {
		return err
	}
	bar := newProgress("checked", 0)
	recording, err := record.Open(ctx, path, bar.show)
	if bar.clear(); err != nil {
		return err
	}
	defer recording.Close()
	fault := introduce(path, recording)
	if r.live {
		return cmp.Or(r.serveRecording(ctx, path, recording), fault)
	}
	if recording.Inexact != nil && (r.save != "" || r.record != "") {
		return fmt.Errorf("--save and --record need an exact replay; use the build that made %s", path)
	}
	player, err := recording.Play()
	if err != nil {
		return err
	}
	run := &flatout.Run{World: player.World, Player: player}
	if err := r.limit(run); err != nil {
		return err
	}
	return cmp.Or(r.produce(ctx, run, player.Scenario), fault)
}

// introduce tells what is unusual about a recording. A build that cannot repeat its own flight has failed.
func introduce(path string, r *record.Recording) error {
	if r.CutShort {
		tell("note: %s was cut short, or is still being written; it holds %g s", path, r.Length)
	}
	switch {
	case r.Inexact == nil:
		return nil
	case r.SameBuild():
		tell("FAIL  this build made %s and should repeat it, but %v.", path, r.Inexact)
		tell("      Its stored signals play instead. Unless the file was edited, this is a bug in Gantry: please report it with the file.")
		return errFailed
	}
	tell("note: %s cannot be flown again exactly, so its stored signals play: %v", path, r.Inexact)
	tell("      it was made by %v\n      and this is    %v", r.Build, record.ThisBuild())
	return nil
}

func (r *replay) serveRecording(ctx context.Context, path string, recording *record.Recording) error {
	player, err := recording.PlayLive()
	if err != nil {
		return err
	}
	if r.warped {
		if err := r.setWarp(player.World); err != nil {
			return err
		}
	}
	if player.Stored() {
		tell("      The map, the stages, the log and single reads over HTTP show this build's nearest flight.")
	}
	return r.serve(ctx, player.World, fmt.Sprintf("Replaying %s (%g s).", path, recording.Length), func() (host.Options, error) {
		return host.Options{Tape: player, OwnWarp: r.warped}, nil
	})
}

// printStored is report.WriteFlight for a replay that has no world.
func printStored(from flatout.Source, trace *flatout.Trace) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, report.Plain(fmt.Sprintf("%v after %v s: %v, at %v",
		from.Read("vessel.name"), from.Read("time"), from.Read("vessel.situation"), from.Read("orbit.body"))))
	for _, s := range trace.Signals()[1:] {
		fmt.Fprintf(table, "  %s\t%s\n", report.Plain(s.Name), report.Plain(strings.TrimSpace(from.Read(s.Name).String()+" "+s.Unit)))
	}
	return table.Flush()
}
