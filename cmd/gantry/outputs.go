package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/plot"
	"github.com/gantry-sim/gantry/internal/save"
	"github.com/gantry-sim/gantry/internal/sim"
)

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
