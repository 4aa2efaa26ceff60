package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sim"
)

type serve struct {
	serving
	start
	record       string
	signals      []string
	lockstep     bool
	recordingErr error // from closing it
}

func serveCommand(in *inputs) *cobra.Command {
	s := &serve{serving: serving{inputs: in}}
	c := &cobra.Command{
		Use:   "serve [SCENARIO|CRAFT|SAVE]",
		Short: "Run in real time, with the cockpit page and the links on",
		Long: `Run in real time, with the cockpit page and the links on.

With no argument, a built-in rocket flies itself to orbit until someone takes the controls.`,
		Args: arguments(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			s.prepare(c.Flags())
			return s.run(c.Context(), append(args, "orbit")[0])
		},
	}
	s.start.register(c.Flags())
	s.serving.register(c.Flags())
	s.registerRecording(c.Flags())
	c.Flags().BoolVar(&s.lockstep, "lockstep", false, "advance only as kRPC scripts wait on the world, and then flat out")
	c.MarkFlagsMutuallyExclusive("lockstep", "warp")
	return c
}

func (s *serve) registerRecording(flags *pflag.FlagSet) {
	flags.StringVar(&s.record, "record", "", "record the run in `FILE`, as MCAP")
	flags.StringSliceVar(&s.signals, "signals", nil, "store the signals `A,B` in the recording, besides the common ones")
}

func (s *serve) checkRecording(scenario string) error {
	if s.signals != nil && s.record == "" {
		return errors.New("--signals needs --record")
	}
	return (&outputs{record: s.record}).checkPaths(scenario)
}

func (s *serve) run(ctx context.Context, name string) error {
	if err := s.checkRecording(name); err != nil {
		return err
	}
	scenario, world, err := s.open(s.inputs, name)
	if err != nil {
		return err
	}
	// A save is served like any other start: running, at the warp that was asked for.
	world.Paused = false
	if err := s.setWarp(world); err != nil {
		return err
	}
	title := strings.TrimSpace("Flying " + scenario.Name + ". " + scenario.Description)
	if s.lockstep {
		title += "\nIn lock-step: time passes only as a kRPC script waits on it."
	}
	return s.serveRecorded(ctx, scenario, world, title, quicksaves(s.settings.Get(keyQuick), scenario.ForSave()))
}

// serveRecorded serves a world, and records it if that was asked for.
func (s *serve) serveRecorded(ctx context.Context, scenario *gamedata.Scenario, world *sim.World, title string, quick host.Quicksaves) error {
	var recorder *record.Recorder
	s.scenario = scenario.Name
	files := newKeeper(s.inputs, world)
	var err error
	if s.beside, err = files.watch(s.client == nil); err != nil {
		return err
	}
	err = s.serve(ctx, world, title, func() (o host.Options, err error) {
		o.Quicksaves, o.Lockstep = quick, s.lockstep
		if s.client == nil {
			o.Start = rebuilder(s.catalog, scenario, world)
		}
		if s.record == "" {
			return o, nil
		}
		recorder, err = record.Create(s.record, world, record.Options{
			Scenario: scenario.ForSave(), Signals: s.signals, Every: record.DefaultEvery,
			Failed: func(err error) { tell("error: %v; the flight goes on unrecorded", err) },
		})
		if err != nil {
			return o, fmt.Errorf("--record: %w", err)
		}
		o.Observe = func() { _ = recorder.Observe() } // Failed tells the user
		return o, nil
	})
	if recorder != nil {
		s.recordingErr = recorder.Close()
	}
	return errors.Join(err, s.recordingErr, files.flush())
}
