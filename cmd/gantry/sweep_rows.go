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
	"time"

	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/journal"
)

const (
	maxToldRuns = 5
	// journalLife is how long the cache keeps the journal of a sweep that was never finished.
	journalLife = 30 * 24 * time.Hour
)

// flyAll fills the table, from the journal and then by flying, and writes all that was asked for.
func (s *sweeper) flyAll(ctx context.Context, in *sweep.Inputs, table *sweep.Table) (err error) {
	if err := cmp.Or(checkWritable("--csv", s.csv), checkWritable("--plot", s.plot)); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	header, surplus := journal.NewHeader(in, record.ThisBuild().String()), false
	log, err := s.openJournal(header, func(r sweep.Row) {
		_ = table.Add(r) // no one is listening yet
		surplus = surplus || r.Run > s.runs
	})
	if err != nil {
		return err
	}
	if table.Done > 0 {
		tell("%d of %d runs are done already, in %s; --fresh begins again", table.Done, s.runs, log.Path)
	}
	bar, before := newProgress("", 0), table.Done
	table.OnRow = func(r sweep.Row) error {
		bar.count(table.Done-before, s.runs-before, func() string { return fmt.Sprintf("%d of %d runs, %d not ok", table.Done, s.runs, table.NotOK) })
		return log.Add(r)
	}
	table.Script = scriptFlyer(in.Plan, "", nil, bar.tell)
	err = s.fill(ctx, in, table, bar.tell)
	bar.clear()
	if err = cmp.Or(err, log.Close()); err != nil {
		if log != nil && table.Done > 0 {
			tell("%d of %d runs are kept in %s; the same command goes on from there", table.Done, s.runs, log.Path)
		}
		return cmp.Or(ctx.Err(), err)
	}
	stop()
	summary := table.Summary()
	if err := s.write(table, summary); err != nil {
		return err
	}
	if s.journal == "" && log != nil && !surplus {
		_ = os.Remove(log.Path) // one that stays does no harm
	}
	return tellFailures(table, summary)
}

// checkWritable finds a path that cannot be written before the runs are flown, and changes no file.
func checkWritable(flag, path string) error {
	if path == "" || path == "-" {
		return nil
	}
	info, missing := os.Stat(path)
	if missing == nil && !info.Mode().IsRegular() && !info.IsDir() { // opening a pipe would end its reader
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	if err = f.Close(); missing != nil {
		err = os.Remove(path)
	}
	return err
}

// openJournal opens the user's journal, or else one in the cache, without which the sweep goes ahead.
func (s *sweeper) openJournal(h journal.Header, keep func(sweep.Row)) (log *journal.Journal, err error) {
	if s.journal != "" {
		if log, err = journal.Open(s.journal, h, s.fresh, keep); err != nil {
			return nil, fmt.Errorf("--journal: %w", err)
		}
		return log, nil
	}
	dir, err := sweepCache()
	if err == nil {
		old, _ := filepath.Glob(filepath.Join(dir, "*.sweep"))
		for _, path := range old {
			if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > journalLife {
				_ = os.Remove(path)
			}
		}
		log, err = journal.Open(filepath.Join(dir, h.ID()+".sweep"), h, s.fresh, keep)
	}
	if err != nil {
		tell("note: this sweep cannot be resumed unless you give it a --journal FILE: %v", err)
	}
	return log, nil
}

func sweepCache() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "gantry", "sweeps")
	return dir, os.MkdirAll(dir, 0o700)
}

func (s *sweeper) write(table *sweep.Table, summary *sweep.Summary) error {
	if s.csv != "" && s.csv != "-" {
		out, err := os.Create(s.csv)
		if err == nil {
			err = errors.Join(table.WriteCSV(out), out.Close())
		}
		if err != nil {
			return fmt.Errorf("--csv: %w", err)
		}
	}
	if s.plot != "" {
		if err := table.Plot(s.plot, summary); err != nil {
			return fmt.Errorf("--plot: %w", err)
		}
	}
	if s.expects == nil {
		tell("note: with no --expect, a run is ok wherever it ends, unless its vessel is destroyed")
	}
	switch {
	case s.csv == "-":
		return cmp.Or(table.WriteCSV(os.Stdout), summary.Write(os.Stderr))
	case s.json:
		return report.JSON(os.Stdout, summary)
	}
	return summary.Write(os.Stdout)
}

func tellFailures(table *sweep.Table, summary *sweep.Summary) error {
	if table.NotOK == 0 {
		return nil
	}
	for _, f := range summary.Failures[:min(maxToldRuns, table.NotOK)] {
		run := fmt.Sprint("run ", f.Run)
		if values := table.Describe(f.Run); values != "" {
			run += " (" + values + ")"
		}
		tellLine("FAIL  " + run + ": " + f.Note)
	}
	if table.NotOK > maxToldRuns {
		tell("FAIL  and %d more", table.NotOK-maxToldRuns)
	}
	if summary.Errors > 0 && slices.ContainsFunc(table.Vary, func(v string) bool { return strings.Contains(v, "normal") }) {
		tell("note: normal(MEAN,DEVIATION,LOW,HIGH) keeps its values within a range")
	}
	tell("to look into one, add --only %d", summary.Failures[0].Run)
	return errFailed
}
