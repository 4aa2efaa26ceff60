package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/kit"
	"github.com/gantry-sim/gantry/internal/sweep/vary"
)

func (s *sweeper) run(ctx context.Context, name string) error {
	variables, err := vary.ParseAll(s.vary)
	if err != nil {
		return fmt.Errorf("--vary: %w", err)
	}
	in, err := s.gather(name, variables)
	if err != nil {
		return err
	}
	opened, err := sweep.Open(in)
	if err != nil {
		return err
	}
	if s.only > 0 {
		return s.flyOne(ctx, opened)
	}
	all := variables.Combinations()
	if s.runs = cmp.Or(s.runs, all, defaultRuns); s.runs < all {
		tell("note: %d runs try only some of the %d combinations; leave out --runs to fly them all", s.runs, all)
	}
	if err := opened.Try(s.runs); err != nil {
		return err
	}
	s.advise(opened)
	return s.flyAll(ctx, in, opened.NewTable(s.runs))
}

// gather loads the scenario, and settles all that decides a run.
func (s *sweeper) gather(name string, variables vary.Set) (*sweep.Inputs, error) {
	scenario, world, err := s.open(s.inputs, name)
	if err != nil {
		return nil, err
	}
	s.driven = slices.ContainsFunc(variables, func(v vary.Variable) bool {
		return strings.HasPrefix(v.Name, "control.") || strings.HasPrefix(v.Name, "cab.") || strings.HasSuffix(v.Name, ".pilot")
	})
	in := &sweep.Inputs{Plan: sweep.Plan{Seed: s.seed, Vary: s.vary, At: s.cues, Expect: s.expects, Signals: s.signals}}
	var run *flatout.Run
	if s.command == nil {
		run, err = s.plan(scenario, world)
	} else if run, err = s.cued(world, s.cues); err == nil {
		in.Plan.Command, in.Plan.Timeout = s.command, s.timeout
		in.Files, err = sweep.ReadFiles(s.command, s.with)
	}
	if err != nil {
		return nil, err
	}
	if in.Plan.Length = run.Length; run.Until != nil {
		in.Plan.Until = run.Until.String()
	}
	if s.signals == nil {
		in.Plan.Signals = sweptSignals(world.Find(sim.Active))
	}
	spares, err := s.spareCrafts(variables)
	if err != nil {
		return nil, err
	}
	in.Kit, err = kit.Pack(scenario, world, spares)
	return in, err
}

// sweptSignals are those to measure when the user names none.
func sweptSignals(v *sim.Vessel) []string {
	switch {
	case v.Car() != nil:
		return []string{"train.speed", "train.distance", "train.brakePipe", "max(train.speed)", "max(train.current)", "max(train.couplerForce)"}
	case v.Aircraft:
		return []string{
			"vessel.situation", "flight.latitude", "flight.longitude", "flight.altitude", "flight.surfaceSpeed", "vessel.mass",
			"max(flight.angleOfAttack)", "max(flight.gForce)",
		}
	}
	return []string{
		"vessel.situation", "flight.latitude", "flight.longitude", "flight.altitude", "flight.surfaceSpeed", "vessel.mass",
		"orbit.apoapsis", "orbit.periapsis", "orbit.inclination", "max(flight.dynamicPressure)",
	}
}

// spareCrafts loads the crafts that a vessel's may be changed to.
func (s *sweeper) spareCrafts(variables vary.Set) (map[string]*part.Blueprint, error) {
	spares := map[string]*part.Blueprint{}
	for _, v := range variables {
		for i := 0; sweep.IsCraft(v.Name) && i < len(v.Words); i++ {
			var err error
			if spares[v.Words[i]], err = s.catalog.Craft(v.Words[i]); err != nil {
				return nil, fmt.Errorf("--vary: %s: %w", v.Name, err)
			}
		}
	}
	return spares, nil
}

// advise tells of sweeps whose runs are more alike than their author may think.
func (s *sweeper) advise(opened *sweep.Sweep) {
	varies := func(name string) bool {
		return slices.ContainsFunc(opened.Variables, func(v vary.Variable) bool { return strings.EqualFold(v.Name, name) })
	}
	gusty := varies("wind.turbulence") || flatout.Flown(opened.Kit.Usual()).Read("wind.turbulence").Num > 0
	switch {
	case gusty && !varies("wind.seed"):
		tell(`note: every run meets the same gusts; for others, add --vary "wind.seed=integer(1,1e9)"`)
	case len(s.vary) == 0 && s.runs > 1 && s.command == nil:
		tell(`note: nothing is varied, so every run is the same; add --vary "wind.speed=uniform(0,20)", say`)
	}
}

// flyOne flies one run as fly would.
func (s *sweeper) flyOne(ctx context.Context, opened *sweep.Sweep) error {
	tell("run %d: %s", s.only, cmp.Or(opened.Describe(s.only), "nothing is varied"))
	world, cues, err := opened.Start(s.only)
	if err != nil {
		return fmt.Errorf("run %d cannot start: %w", s.only, err)
	}
	run := &flatout.Run{World: world, Cues: cues}
	s.until = opened.Until
	if err := s.limit(run); err != nil {
		return err
	}
	var failure error
	if s.command != nil {
		s.pilotedBy = func(ctx context.Context) (ending flatout.Ending, err error) {
			run.Progress = nil // the script has the terminal
			ending, failure, err = scriptFlyer(opened.Plan, "", os.Stderr, tellLine)(ctx, run, opened.Env(s.only))
			return ending, err
		}
	}
	if err = s.produce(ctx, run, opened.Kit.Scenario); failure != nil {
		tell("FAIL  %v", failure)
		return cmp.Or(err, errFailed)
	}
	return err
}
