package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/plot"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim"
)

type fly struct {
	*inputs
	start
	length, every          float64
	until, csv, plot       string
	cues, expects, signals []string
	json, timed, sampled   bool
}

func flyCommand(in *inputs) *cobra.Command {
	f := &fly{inputs: in}
	c := &cobra.Command{
		Use:   "fly SCENARIO|CRAFT",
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
			f.timed, f.sampled = c.Flags().Changed("for"), c.Flags().Changed("every")
			return f.run(c.Context(), args[0])
		},
	}
	flags := c.Flags()
	f.start.register(flags)
	flags.Float64Var(&f.length, "for", 0, "stop after `SECONDS`")
	flags.StringVar(&f.until, "until", "", "stop when `EXPR` is true")
	flags.StringArrayVar(&f.cues, "at", nil, "set a control at a time: `SECONDS:NAME=VALUE` (may repeat)")
	flags.StringArrayVar(&f.expects, "expect", nil, "exit with 1 unless `EXPR` is true at the end (may repeat)")
	flags.StringSliceVar(&f.signals, "signals", nil, "the signals `A,B` to print, write and plot")
	flags.Float64Var(&f.every, "every", 1, "sample every `SECONDS`; 0 is every tick")
	flags.StringVar(&f.csv, "csv", "", "write the samples to `FILE`, or - for standard output")
	flags.StringVar(&f.plot, "plot", "", "draw the samples in `FILE`: .png, .svg or .pdf")
	flags.BoolVar(&f.json, "json", false, "print the active vessel's last signals as one object")
	return c
}

func (f *fly) checkFlags(input string) error {
	for _, out := range []struct{ flag, path string }{{"--csv", f.csv}, {"--plot", f.plot}} {
		if strings.HasPrefix(out.path, "--") {
			return fmt.Errorf("%s needs a file before %s", out.flag, out.path)
		}
		if sameFile(out.path, input) {
			return fmt.Errorf("%s would overwrite %s; name another file", out.flag, input)
		}
	}
	switch {
	case !(f.length >= 0 && f.length <= flatout.MaxLength):
		return fmt.Errorf("--for takes 0 to %g seconds", flatout.MaxLength)
	case !(f.every >= 0 && f.every <= flatout.MaxLength):
		return fmt.Errorf("--every takes 0 to %g seconds", flatout.MaxLength)
	case f.json && f.csv == "-":
		return errors.New("--json and --csv - both want standard output; give --csv a file")
	case f.plot == "":
		return nil
	case filepath.Clean(f.plot) == filepath.Clean(f.csv):
		return errors.New("--csv and --plot name the same file")
	}
	if _, err := os.Stat(filepath.Dir(f.plot)); err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	return plot.CheckPath(f.plot)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (f *fly) run(ctx context.Context, name string) error {
	if err := f.checkFlags(name); err != nil {
		return err
	}
	scenario, world, err := f.open(f.inputs, name)
	if err != nil {
		return err
	}
	run, err := f.plan(scenario, world)
	if err != nil {
		return err
	}
	var expects []*expression.Condition
	for _, source := range f.expects {
		c, err := flatout.Condition(world, source)
		if err != nil {
			return fmt.Errorf("--expect: %w", err)
		}
		expects = append(expects, c)
	}
	if f.signals == nil {
		f.signals = flatout.DefaultSignals
	}
	trace, err := flatout.NewTrace(world, f.signals)
	if err != nil {
		return fmt.Errorf("--signals: %w", err)
	}
	ending, err := f.trace(ctx, run, trace)
	if err != nil {
		return err
	}
	if err := f.print(world, trace); err != nil {
		return err
	}
	return verdict(run, ending, expects)
}

// plan settles when the run stops and what happens on the way.
func (f *fly) plan(scenario *gamedata.Scenario, world *sim.World) (run *flatout.Run, err error) {
	run = &flatout.Run{World: world, Length: -1, Every: f.every}
	for _, text := range f.cues {
		cue, err := flatout.ParseCue(text)
		if err != nil {
			return nil, fmt.Errorf("--at: %w", err)
		}
		if f.timed && cue.Time > f.length {
			tell("note: --at %q comes after the end of the run", text)
		}
		run.Cues = append(run.Cues, cue)
	}
	if err := run.Check(); err != nil {
		return nil, fmt.Errorf("--at: %w", err)
	}
	if f.timed {
		run.Length = f.length
	}
	piloted := world.Find(sim.Active).PilotName != ""
	switch {
	case f.until != "":
		if run.Until, err = flatout.Condition(world, f.until); err != nil {
			err = fmt.Errorf("--until: %w", err)
		}
	case f.timed:
	case scenario.Until != "":
		if run.Until, err = flatout.Condition(world, scenario.Until); err != nil {
			err = cfg.Errorf(scenario.Source.At("until"), "until: %v", err)
		}
	case piloted:
		run.Until, err = flatout.Condition(world, `control.pilot == "none"`)
	}
	if !piloted && f.cues == nil && world.Find(sim.Active).Landed {
		tell("note: nothing is flying it; add --pilot ascent, or --at \"0:control.throttle=1\" --at \"0:control.stage\"")
	}
	return run, err
}

// trace flies the run, and writes the CSV and the plot even if it is cut short.
func (f *fly) trace(ctx context.Context, run *flatout.Run, trace *flatout.Trace) (ending flatout.Ending, err error) {
	if f.plot != "" {
		if err := trace.KeepForPlot(); err != nil {
			return 0, err
		}
		if run.Sample = trace.Sample; !f.sampled && f.csv == "" && run.Length < flatout.Patience {
			run.Every = 0.1
		}
	}
	if f.csv != "" {
		out := os.Stdout
		if f.csv != "-" {
			if out, err = os.Create(f.csv); err != nil {
				return 0, fmt.Errorf("--csv: %w", err)
			}
			defer func() { err = errors.Join(err, out.Close()) }()
		}
		if err := trace.WriteCSV(out); err != nil {
			return 0, err
		}
		run.Sample = trace.Sample
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := newProgress(run.Length)
	run.Progress = bar.show
	run.Log = func(line sim.LogLine) {
		bar.clear()
		tell("%s", report.LogLine(line))
		trace.Mark(line)
	}
	ending, err = run.Fly(ctx)
	bar.clear()
	if flushed := trace.Flush(); err == nil {
		err = flushed
	}
	if f.plot != "" {
		err = errors.Join(err, trace.Plot(f.plot, run.World.Find(sim.Active).Name))
	}
	return ending, err
}

func (f *fly) print(world *sim.World, trace *flatout.Trace) error {
	if f.csv == "-" {
		return nil
	}
	if !f.json {
		return report.WriteFlight(os.Stdout, world, trace.Signals())
	}
	values, err := world.View().Signals(sim.Active)
	if err != nil {
		return err
	}
	for _, s := range trace.Signals() {
		values[s.Name] = s.Read(world.Find(sim.Active))
	}
	return report.JSON(os.Stdout, values)
}

// verdict tells what was and was not met.
func verdict(run *flatout.Run, ending flatout.Ending, expects []*expression.Condition) (failure error) {
	switch {
	case ending == flatout.GaveUp:
		tell("FAIL  %v was still not true after %d hours (%s); give --for to wait longer", run.Until, flatout.Patience/3600, run.Until.Explain())
		failure = errFailed
	case ending == flatout.Destroyed && run.Until != nil:
		tell("FAIL  the vessel was destroyed before %v", run.Until)
		failure = errFailed
	}
	for _, c := range expects {
		met, err := c.Eval()
		if err != nil {
			return fmt.Errorf("--expect: %w", err)
		}
		word := "ok  "
		if !met {
			word, failure = "FAIL", errFailed
		}
		tell("%s  %v  (%s)", word, c, c.Explain())
	}
	return failure
}
