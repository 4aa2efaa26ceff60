package sweep

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Table collects a sweep's rows, in any order and from any goroutine. Its fields are to be read once that is over, or by OnRow.
type Table struct {
	*Sweep
	Rows        []Row // by number less 1; a row that has not come has Run 0
	Done, NotOK int
	// OnRow, if set, is told each new row, one at a time.
	OnRow func(Row) error

	mu   sync.Mutex
	full chan struct{}
}

// NewTable returns a table with room for one run or more.
func (s *Sweep) NewTable(runs int) *Table {
	return &Table{Sweep: s, Rows: make([]Row, runs), full: make(chan struct{})}
}

// Add keeps a row, unless it is a repeat, past the last run or another sweep's. Its error is OnRow's.
func (t *Table) Add(r Row) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Fits(&r) || r.Run > len(t.Rows) || t.Rows[r.Run-1].Run != 0 {
		return nil
	}
	t.Rows[r.Run-1] = r
	if t.Done++; r.Result != OK {
		t.NotOK++
	}
	if t.Done == len(t.Rows) {
		defer close(t.full)
	}
	if t.OnRow == nil {
		return nil
	}
	return t.OnRow(r)
}

// Has reports whether a run has its row.
func (t *Table) Has(run int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Rows[run-1].Run != 0
}

// Missing lists the runs that have none.
func (t *Table) Missing() (runs []int) {
	for run := 1; run <= len(t.Rows); run++ {
		if !t.Has(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

// Full is closed once every run has its row.
func (t *Table) Full() <-chan struct{} { return t.full }

// FlyAll flies those of the runs that still have no row when their turn comes, jobs of them at a time.
func (t *Table) FlyAll(ctx context.Context, runs []int, jobs int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var taken atomic.Int64
	var group sync.WaitGroup
	for range jobs {
		group.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(runs)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				if t.Has(runs[i]) {
					continue
				}
				row, err := t.Fly(ctx, runs[i])
				if err == nil {
					err = t.Add(row)
				}
				if err != nil {
					stop(err)
				}
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}

// WriteCSV writes a heading and a line for each run.
func (t *Table) WriteCSV(out io.Writer) error {
	w, line := csv.NewWriter(out), []string{"run"}
	for _, c := range slices.Concat(t.Varied, []Column{{Name: "result"}}, t.Measured, []Column{{Name: "note"}}) {
		line = append(line, c.Name)
	}
	_ = w.Write(line) // the first error stays
	blank := make([]string, len(t.Measured))
	for _, r := range t.Rows {
		if r.Cells == nil {
			r.Cells = blank
		}
		line = slices.Concat([]string{strconv.Itoa(r.Run)}, t.Values(r.Run), []string{r.Result}, r.Cells, []string{r.Note})
		for i := range line {
			line[i] = inert(line[i])
		}
		_ = w.Write(line)
	}
	w.Flush()
	return w.Error()
}

// inert keeps a spreadsheet from running a cell as a formula.
func inert(cell string) string {
	if cell == "+Inf" {
		return "Inf"
	}
	if x, err := strconv.ParseFloat(cell, 64); strings.IndexAny(cell, "=+-@\t\r") == 0 && (err != nil || math.IsInf(x, 0)) {
		return "'" + cell
	}
	return cell
}
