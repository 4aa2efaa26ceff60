package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
)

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
		return nil, nil, err
	}
	in.report(scenario.Crafts()...)
	first := &scenario.Vessels[0].Start
	if name := strings.ToLower(s.pilot); name != "" && name != first.Pilot {
		if _, err := pilot.New(name); err != nil && name != "none" {
			return nil, nil, fmt.Errorf("--pilot: %w", err)
		}
		first.Pilot, first.PilotSettings = name, nil
	}
	if s.body != "" && !strings.EqualFold(s.body, first.Body) {
		first.Body, first.Site = s.body, ""
		scenario.System = cmp.Or(in.catalog.SystemOf(s.body, scenario.System), scenario.System)
		if system, err := in.catalog.System(scenario.System); err == nil { // World reports a bad system
			if _, err := system.Body(s.body); err != nil {
				return nil, nil, fmt.Errorf("--body: %w", err)
			}
		}
	}
	world, err := in.catalog.World(scenario)
	if err != nil {
		return nil, nil, err
	}
	world.Workers = runtime.GOMAXPROCS(0)
	return scenario, world, nil
}
