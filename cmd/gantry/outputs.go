package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/plot"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// samplesInLongRun is how many samples a recording gets when --for is too long for the usual rate.
const samplesInLongRun = 36000

// outputs is the flags that fly and replay share: when to stop, and what to write and judge.
type outputs struct {
	length, every                  float64
	until, csv, plot, save, record string
	expects, signals               []string
	json, timed, sampled           bool

	pilotedBy func(context.Context) (flatout.Ending, error) // if set, it flies the run
}

func (o *outputs) register(flags *pflag.FlagSet) {
	flags.Float64Var(&o.length, "for", 0, "stop after `SECONDS`")
	flags.StringVar(&o.until, "until", "", "stop when `EXPR` is true")
	flags.StringArrayVar(&o.expects, "expect", nil, "exit with 1 unless `EXPR` is true at the end (may repeat)")
	flags.StringSliceVar(&o.signals, "signals", nil, "the signals `A,B` to print, write and plot")
	flags.Float64Var(&o.every, "every", 1, "sample every `SECONDS`; 0 is every tick")
	flags.StringVar(&o.csv, "csv", "", "write the samples to `FILE`, or - for standard output")
	flags.StringVar(&o.plot, "plot", "", "draw the samples in `FILE`: .png, .svg or .pdf")
	flags.BoolVar(&o.json, "json", false, "print the active vessel's last signals as one object")
	flags.StringVar(&o.save, "save", "", "save the world in `FILE` at the end")
	flags.StringVar(&o.record, "record", "", "record the run in `FILE`, as MCAP")
}

// check refuses what it can before anything is loaded or written.
func (o *outputs) check(flags *pflag.FlagSet, input string) error {
	o.timed, o.sampled = flags.Changed("for"), flags.Changed("every")
	if err := o.checkPaths(input); err != nil {
		return err
	}
	switch {
	case !(o.length >= 0 && o.length <= flatout.MaxLength):
		return fmt.Errorf("--for takes 0 to %g seconds", flatout.MaxLength)
	case !(o.every >= 0 && o.every <= flatout.MaxLength):
		return fmt.Errorf("--every takes 0 to %g seconds", flatout.MaxLength)
	case o.json && o.csv == "-":
		return errors.New("--json and --csv - both want standard output; give --csv a file")
	}
	if err := cmp.Or(spareFlights("--csv", o.csv), spareFlights("--plot", o.plot)); err != nil {
		return err
	}
	if o.save != "" {
		if err := save.CheckTarget(o.save); err != nil {
			return fmt.Errorf("--save: %w", err)
		}
	}
	if o.plot == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(o.plot)); err != nil {
		return fmt.Errorf("--plot: %w", err)
	}
	return plot.CheckPath(o.plot)
}

func (o *outputs) checkPaths(input string) error {
	files := []struct{ flag, path string }{{"--csv", o.csv}, {"--plot", o.plot}, {"--record", o.record}, {"--save", o.save}}
	for i, out := range files {
		switch {
		case out.path == "":
			continue
		case strings.HasPrefix(out.path, "--"):
			return fmt.Errorf("%s needs a file before %s", out.flag, out.path)
		case out.path == "-" && out.flag != "--csv":
			return fmt.Errorf("%s needs a file, not standard output", out.flag)
		case out.flag != "--save" && sameFile(out.path, input): // a save may replace the save that it began as
			return fmt.Errorf("%s would overwrite %s; name another file", out.flag, input)
		}
		for _, other := range files[:i] {
			if filepath.Clean(out.path) == filepath.Clean(other.path) || sameFile(out.path, other.path) {
				return fmt.Errorf("%s and %s name the same file", other.flag, out.flag)
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// cued makes a run with the cues of --at, and the flags' limits.
func (o *outputs) cued(world *sim.World, cues []string) (*flatout.Run, error) {
	run := &flatout.Run{World: world}
	for _, text := range cues {
		cue, err := flatout.ParseCue(text)
		if err != nil {
			return nil, fmt.Errorf("--at: %w", err)
		}
		if o.timed && cue.Time > o.length {
			tell("note: --at %q comes after the end of the run", text)
		}
		run.Cues = append(run.Cues, cue)
	}
	if err := run.Check(); err != nil {
		return nil, fmt.Errorf("--at: %w", err)
	}
	return run, o.limit(run)
}

// limit gives a run the flags' length and condition.
func (o *outputs) limit(run *flatout.Run) (err error) {
	if run.Length, run.Every = -1, o.every; o.timed {
		run.Length = o.length
	}
	if o.until != "" {
		if run.Until, err = run.Source().Condition(o.until); err != nil {
			return fmt.Errorf("--until: %w", err)
		}
	}
	return nil
}

// produce carries out a run, writes all that was asked for, and judges it.
func (o *outputs) produce(ctx context.Context, run *flatout.Run, scenario save.Scenario) error {
	var expects []*expression.Condition
	for _, source := range o.expects {
		c, err := run.Source().Condition(source)
		if err != nil {
			return fmt.Errorf("--expect: %w", err)
		}
		expects = append(expects, c)
	}
	if o.signals == nil {
		o.signals = run.DefaultSignals()
	}
	trace, err := run.Trace(o.signals)
	if err != nil {
		return fmt.Errorf("--signals: %w", err)
	}
	ending, err := o.trace(ctx, run, trace, scenario)
	if err != nil {
		return err
	}
	if o.save != "" {
		s, err := save.Take(run.World, scenario)
		if err == nil {
			err = s.Write(o.save)
		}
		if err != nil {
			return fmt.Errorf("--save: %w", err)
		}
	}
	if err := o.print(run, trace); err != nil {
		return err
	}
	return verdict(run, ending, expects)
}

// trace flies the run, and writes the recording, the CSV and the plot even if it is cut short.
func (o *outputs) trace(ctx context.Context, run *flatout.Run, trace *flatout.Trace, scenario save.Scenario) (ending flatout.Ending, err error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	if o.plot != "" {
		if err := trace.KeepForPlot(); err != nil {
			return 0, err
		}
		if run.Sample = trace.Sample; !o.sampled && o.csv == "" && run.Length < flatout.Patience {
			run.Every = 0.1
		}
	}
	if o.record != "" {
		stored := slices.DeleteFunc(slices.Clone(o.signals), flatout.IsExtreme)
		options := record.Options{Scenario: scenario, Signals: stored, Every: max(record.DefaultEvery, run.Length/samplesInLongRun)}
		if o.sampled {
			options.Every = o.every
		}
		recorder, failure := record.Create(o.record, run.World, options)
		if failure != nil {
			return 0, fmt.Errorf("--record: %w", failure)
		}
		run.Observe = recorder.Observe
		defer func() { err = cmp.Or(recorder.Close(), err) }()
	}
	if o.csv != "" {
		out := os.Stdout
		if o.csv != "-" {
			if out, err = os.Create(o.csv); err != nil {
				return 0, fmt.Errorf("--csv: %w", err)
			}
			defer func() { err = errors.Join(err, out.Close()) }()
		}
		if err := trace.WriteCSV(out); err != nil {
			return 0, err
		}
		run.Sample = trace.Sample
	}
	bar := newProgress("flown", run.Length)
	run.Progress = bar.show
	run.Log = func(line sim.LogLine) {
		bar.clear()
		tell("%s", report.LogLine(line))
		trace.Mark(line)
	}
	if o.pilotedBy != nil {
		ending, err = o.pilotedBy(ctx)
	} else {
		ending, err = run.Fly(ctx)
	}
	bar.clear()
	if flushed := trace.Flush(); err == nil {
		err = flushed
	}
	if o.plot != "" {
		err = errors.Join(err, trace.Plot(o.plot, run.Source().Read("vessel.name").Text))
	}
	return ending, err
}

func (o *outputs) print(run *flatout.Run, trace *flatout.Trace) (err error) {
	switch {
	case o.csv == "-":
		return nil
	case !o.json && run.World == nil:
		return printStored(run.Source(), trace)
	case !o.json:
		return report.WriteFlight(os.Stdout, run.World, trace.Signals(), run.Source().Read)
	}
	values := map[string]signal.Value{}
	if run.World == nil {
		for _, name := range run.Player.StoredNames() {
			values[name] = run.Player.StoredValue(name)
		}
	} else if values, err = run.World.View().Signals(sim.Active); err != nil {
		return err
	}
	for _, s := range trace.Signals() {
		values[s.Name] = run.Source().Read(s.Name)
	}
	return report.JSON(os.Stdout, values)
}

// verdict tells what was and was not met.
func verdict(run *flatout.Run, ending flatout.Ending, expects []*expression.Condition) (failure error) {
	if why := run.Shortfall(ending); why != "" {
		tell("FAIL  %s", why)
		failure = errFailed
	} else if ending == flatout.RanOut && run.Length >= 0 {
		tell("note: the recording ends after %g s", run.Player.Elapsed())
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
