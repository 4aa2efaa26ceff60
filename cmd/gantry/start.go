package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

var errSavedBody = errors.New("--body cannot move a vessel that has been saved")

// start is the flags that change how a scenario's first vessel begins.
type start struct{ pilot, body string }

func (s *start) register(flags *pflag.FlagSet) {
	flags.StringVar(&s.pilot, "pilot", "", "give the first vessel to the autopilot `NAME`: "+strings.Join(pilot.Names(), ", ")+" or none")
	flags.StringVar(&s.body, "body", "", "start the first vessel at the planet or moon `NAME`")
}

// open loads a scenario and makes its world.
func (s *start) open(in *inputs, name string) (*gamedata.Scenario, *sim.World, error) {
	if err := in.load(); err != nil {
		return nil, nil, err
	}
	scenario, err := in.catalog.Scenario(name)
	if err != nil {
		in.report()
		if strings.EqualFold(filepath.Ext(name), ".mcap") {
			err = fmt.Errorf("%w\na recording is opened by \"gantry replay\"", err)
		}
		return nil, nil, err
	}
	in.report(scenario.Crafts()...)
	spareMemory(len(scenario.Vessels))
	begin := s.begin
	if scenario.Saved != nil {
		begin = s.resume
	}
	world, err := begin(in, scenario)
	if err != nil {
		return nil, nil, err
	}
	world.Workers = runtime.GOMAXPROCS(0)
	return scenario, world, nil
}

func (s *start) begin(in *inputs, scenario *gamedata.Scenario) (*sim.World, error) {
	first := &scenario.Vessels[0].Start
	if s.body != "" && first.Underway != nil {
		return nil, errSavedBody
	}
	if name := strings.ToLower(s.pilot); name != "" && name != first.Pilot {
		if _, err := pilot.New(name); err != nil && name != "none" {
			return nil, fmt.Errorf("--pilot: %w", err)
		}
		first.Pilot, first.PilotSettings = name, nil
	}
	if s.body != "" && !strings.EqualFold(s.body, first.Body) {
		first.Body, first.Site = s.body, ""
		scenario.System = cmp.Or(in.catalog.SystemOf(s.body, scenario.System), scenario.System)
		if system, err := in.catalog.System(scenario.System); err == nil { // World reports a bad system
			body, err := system.Body(s.body)
			if err != nil {
				return nil, fmt.Errorf("--body: %w", err)
			}
			scenario.Name += " at " + body.Name // a quickload tells starts apart by their names
		}
	}
	return in.catalog.World(scenario)
}

func (s *start) resume(in *inputs, scenario *gamedata.Scenario) (*sim.World, error) {
	if s.body != "" {
		return nil, errSavedBody
	}
	world, err := in.catalog.World(scenario)
	if err != nil {
		return nil, err
	}
	if scenario.Saved.Edited {
		tell("note: %s has been changed since it was saved", scenario.Source.Pos.File)
	}
	if err := world.PluginFailure(); err != nil {
		tell("note: in this save, %v", err)
	}
	if s.pilot != "" {
		if err := world.Apply(sim.Command{Vessel: world.Vessels[0].ID, Name: "control.pilot", Value: signal.Str(s.pilot), Source: "flag"}); err != nil {
			return nil, fmt.Errorf("--pilot: %w", err)
		}
	}
	return world, nil
}
