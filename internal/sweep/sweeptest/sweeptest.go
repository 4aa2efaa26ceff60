// Package sweeptest opens sweeps of the built-in content for tests.
package sweeptest

import (
	"bytes"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/kit"
)

// Must ends a test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Open packs a scenario, and opens a sweep of it.
func Open(tb testing.TB, scenario string, plan sweep.Plan) (*sweep.Inputs, *sweep.Sweep) {
	tb.Helper()
	catalog, err := gamedata.Load()
	Must(tb, err)
	s, err := catalog.Scenario(scenario)
	Must(tb, err)
	w, err := catalog.World(s)
	Must(tb, err)
	in := &sweep.Inputs{Plan: plan}
	in.Kit, err = kit.Pack(s, w, nil)
	Must(tb, err)
	opened, err := sweep.Open(in)
	Must(tb, err)
	return in, opened
}

// Fly fills a new table on this machine.
func Fly(tb testing.TB, s *sweep.Sweep, runs, jobs int) *sweep.Table {
	tb.Helper()
	table := s.NewTable(runs)
	Must(tb, table.FlyAll(tb.Context(), table.Missing(), jobs))
	return table
}

// CSV is a table's text.
func CSV(tb testing.TB, table *sweep.Table) string {
	var text bytes.Buffer
	Must(tb, table.WriteCSV(&text))
	return text.String()
}
