package sweep

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Table collects a sweep's rows, in any order. It is for one goroutine at a time.
type Table struct {
	*Sweep
	Rows        []Row // by number less 1; a row that has not come has Run 0
	Done, NotOK int
}

// NewTable returns a table with room for some runs.
func (s *Sweep) NewTable(runs int) *Table { return &Table{Sweep: s, Rows: make([]Row, runs)} }

// Add keeps a row, and reports whether it was wanted: not a repeat, nor past the last run, nor another sweep's.
func (t *Table) Add(r Row) bool {
	if !t.Fits(&r) || r.Run > len(t.Rows) || t.Rows[r.Run-1].Run != 0 {
		return false
	}
	t.Rows[r.Run-1] = r
	if t.Done++; r.Result != OK {
		t.NotOK++
	}
	return true
}

// Missing lists the runs that have no row.
func (t *Table) Missing() (runs []int) {
	for i := range t.Rows {
		if t.Rows[i].Run == 0 {
			runs = append(runs, i+1)
		}
	}
	return runs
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
