package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// samplesInLongRun is how many samples a recording gets when --for is too long for the usual rate.
const samplesInLongRun = 36000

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
