package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/host/script"
	"github.com/gantry-sim/gantry/internal/sweep/vary"
)

const (
	defaultRuns = 100 // if there is no list or range to count them
	maxJobs     = 1024
)

// sweeper is the flags of gantry sweep.
type sweeper struct {
	fly
	sharing
	vary             []string
	seed             int64
	runs, only, jobs int
	journal          string
	fresh            bool

	command, with []string
	timeout       float64
}

func sweepCommand(in *inputs) *cobra.Command {
	s := &sweeper{fly: fly{inputs: in}}
	c := &cobra.Command{
		Use:   "sweep SCENARIO|CRAFT|SAVE [flags] [-- COMMAND...]",
		Short: "Fly many runs with some values varied, and describe their spread",
		Long: `Fly many runs with some values varied, and describe their spread.

--vary NAME=VALUES sets a value, and NAME*=VALUES multiplies its usual one.

NAME     wind.KEY, vessel.KEY, orbit.KEY, pilot.KEY, vessel.ID.KEY, body.NAME.KEY, tickRate
           a key of the scenario: wind.speed, vessel.heading, pilot.altitude, vessel.craft
         part.ID.KEY, part.ID.MODULE.KEY, part.ID.RESOURCE.amount
           a field of a part, in its file's unit: part.mainEngine.ModuleEngines.maxThrust
         any signal that can be set (see "gantry signals"), or at.N for the time of the Nth --at
         env.NAME, for the environment of the script
VALUES   uniform(LOW,HIGH)  normal(MEAN,DEVIATION[,LOW,HIGH])  integer(LOW,HIGH)  choice(A,B,…)
         A,B,C  FIRST..LAST[:STEP]   (the runs go through every combination of these two)

Runs stop as in "gantry fly", or as in "gantry run" if your COMMAND flies them.
--signals and --expect also take min(SIGNAL) and max(SIGNAL) over a run.
Each run of a COMMAND has its own kRPC ports. Python's krpc.connect() finds them unedited;
other clients must take them from KRPC_RPC_PORT and KRPC_STREAM_PORT.
After Ctrl-C or a crash, the same command goes on from where it was.`,
		Example: `  gantry sweep orbit --vary "wind.speed=uniform(0,20)" --runs 1000 --csv runs.csv --plot runs.png
  gantry sweep orbit --vary "pilot.altitude=80000..200000:20000" --expect "max(flight.gForce) < 5"
  gantry sweep orbit --vary "wind.speed=uniform(0,20)" --only 317 --record 317.mcap
  gantry sweep krpc-orbit --vary "env.TURN=30000..60000:5000" --lan -- python3 launch.py`,
		Args: func(c *cobra.Command, args []string) error {
			if dash := c.ArgsLenAtDash(); dash >= 0 {
				s.command, args = args[dash:], args[:dash]
			}
			return arguments(1, 1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error {
			if err := s.check(c.Flags(), args[0]); err != nil {
				return err
			}
			return s.run(c.Context(), args[0])
		},
	}
	s.register(c.Flags())
	return c
}

func (s *sweeper) register(flags *pflag.FlagSet) {
	s.fly.register(flags)
	s.sharing.register(flags)
	flags.StringArrayVar(&s.vary, "vary", nil, "give each run its own value: `NAME=VALUES` (may repeat)")
	flags.IntVar(&s.runs, "runs", 0, "fly `N` runs (default: every combination of the lists and ranges, or else 100)")
	flags.Int64Var(&s.seed, "seed", 1, "the whole number `S` that decides the random values")
	flags.IntVar(&s.only, "only", 0, "fly just the run `N`, with fly's outputs")
	flags.IntVar(&s.jobs, "jobs", runtime.GOMAXPROCS(0), "fly `N` runs at once on this machine")
	flags.StringVar(&s.journal, "journal", "", "keep the rows in `FILE` as they come, and go on from those that it has")
	flags.BoolVar(&s.fresh, "fresh", false, "begin again, whatever the journal has")
	flags.Float64Var(&s.timeout, "timeout", defaultTimeout, "fail a run whose script takes over `SECONDS` of wall time; 0 is never")
	flags.StringArrayVar(&s.with, "with", nil, "count the file or folder `PATH` as part of the script, and send it to workers (may repeat)")
	for name, usage := range map[string]string{
		"signals": "the signals `A,B` to measure at the end of each run",
		"expect":  "fail each run in which `EXPR` is not true at the end (may repeat)",
		"csv":     "write a row for each run to `FILE`, or - for standard output",
		"plot":    "draw the dispersion and histograms in `FILE`: .png, .svg or .pdf",
		"json":    "print the summary as one object",
	} {
		flags.Lookup(name).Usage = usage
	}
	for _, name := range flagsOfOneRun {
		flags.Lookup(name).Usage = "with --only, " + flags.Lookup(name).Usage
	}
}

var flagsOfOneRun = []string{"every", "record", "save"}

func (s *sweeper) check(flags *pflag.FlagSet, input string) error {
	switch {
	case flags.Changed("runs") && (s.runs < 1 || s.runs > vary.MaxRuns):
		return fmt.Errorf("--runs takes 1 to %d", vary.MaxRuns)
	case flags.Changed("only") && (s.only < 1 || s.only > cmp.Or(s.runs, vary.MaxRuns)):
		return fmt.Errorf("--only takes the number of a run, 1 to %d", cmp.Or(s.runs, vary.MaxRuns))
	case s.jobs < 0 || s.jobs > maxJobs || s.jobs == 0 && !s.shared():
		return fmt.Errorf("--jobs takes 1 to %d, or 0 to leave every run to workers", maxJobs)
	case s.command == nil && (s.with != nil || flags.Changed("timeout")):
		return errors.New("--with and --timeout are for a script; name its command after --")
	case !(s.timeout >= 0 && s.timeout <= maxTimeout):
		return fmt.Errorf("--timeout takes 0 to %g seconds", maxTimeout)
	case s.nats != "" && (s.lan || s.listen != ""):
		return errors.New("--nats uses your server, and --listen and --lan are for Gantry's own; give one or the other")
	}
	for _, name := range flagsOfOneRun {
		if flags.Changed(name) && s.only == 0 {
			return fmt.Errorf("--%s is for one run; choose it with --only N", name)
		}
	}
	for flag, path := range map[string]string{"--csv": s.csv, "--plot": s.plot} {
		if s.journal != "" && (filepath.Clean(path) == filepath.Clean(s.journal) || sameFile(path, s.journal)) {
			return fmt.Errorf("--journal and %s name the same file", flag)
		}
	}
	if s.command != nil && (s.jobs > 0 || s.only > 0 || len(s.command) == 0) {
		if err := script.Check(s.command, ""); err != nil {
			return err
		}
	}
	return s.outputs.check(flags, input)
}
