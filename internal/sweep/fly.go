package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/internal/expression"
	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/sim"
)

// How a run turned out.
const (
	OK     = "ok"
	Failed = "failed" // it flew, but not as expected
	Error  = "error"  // it could not be flown to its end, and has no measurements
)

// A row's note is cut at maxNote bytes, and then ends in an ellipsis.
const (
	maxNote  = 1000
	ellipsis = "…"
)

// Row is the outcome of one run. Journals store it.
type Row struct {
	Run    int    `json:"run"`
	Result string `json:"result"`
	Note   string `json:"note,omitempty"` // why it is not OK
	// Cells has each measured column's text, which reads back exactly and can be infinite, as JSON's numbers cannot.
	Cells []string `json:"cells,omitempty"`
	End   *Place   `json:"end,omitempty"`
}

// Place is where the active vessel ended, in degrees.
type Place struct {
	Body      string  `json:"body"`
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// onGlobe is false for NaN too.
func (p *Place) onGlobe() bool { return math.Abs(p.Latitude)+math.Abs(p.Longitude) <= 450 }

// Fits reports whether a row from elsewhere could be one of this sweep's.
func (s *Sweep) Fits(r *Row) bool {
	measured := (r.Result == OK || r.Result == Failed) && len(r.Cells) == len(s.Measured)
	bounded := r.Run >= 1 && len(r.Note) <= maxNote+len(ellipsis) && (r.End == nil || r.End.onGlobe())
	return bounded && (measured || r.Result == Error && r.Cells == nil && r.End == nil)
}

// flight is a run with its expressions and signals resolved.
type flight struct {
	flatout.Run
	expects  []*expression.Condition
	readings []flatout.Reading
}

func (s *Sweep) equip(w *sim.World, cues []flatout.Cue) (f *flight, err error) {
	f = &flight{Run: flatout.Run{World: w, Length: s.Length, Cues: cues}}
	if err := f.Check(); err != nil {
		return nil, fmt.Errorf("--at: %w", err)
	}
	source := f.Source()
	if s.Until != "" {
		if f.Until, err = source.Condition(s.Until); err != nil {
			return nil, fmt.Errorf("--until: %w", err)
		}
	}
	for _, text := range s.Expect {
		c, err := source.Condition(text)
		if err != nil {
			return nil, fmt.Errorf("--expect: %w", err)
		}
		f.expects = append(f.expects, c)
	}
	trace, err := f.Trace(s.Signals)
	if err != nil {
		return nil, fmt.Errorf("--signals: %w", err)
	}
	f.readings = trace.Readings()
	return f, nil
}

// Fly flies one run. Whatever goes wrong with it is in the row: an error means that the sweep must stop.
func (s *Sweep) Fly(ctx context.Context, run int) (row Row, err error) {
	broken := func(why any) Row { return Row{Run: run, Result: Error, Note: clip(fmt.Sprint(why))} }
	defer func() {
		if p := recover(); p != nil { // thousands of odd values will find faults that one flight does not
			row, err = broken(fmt.Sprint("a fault in Gantry, which --only will show in full: ", p)), nil
		}
	}()
	w, cues, err := s.Start(run)
	if err != nil {
		return broken(err), nil
	}
	f, err := s.equip(w, cues)
	if err != nil {
		return broken(err), nil
	}
	var ending flatout.Ending
	var failure, fault error
	if s.Command == nil {
		ending, fault = f.Fly(ctx)
	} else {
		ending, failure, err = s.Script(ctx, &f.Run, s.Env(run))
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Row{}, err
	}
	if fault == nil {
		row, fault = f.judge(ending, failure)
	}
	if row.Run = run; fault != nil {
		return broken(fault), nil
	}
	return row, nil
}

func (f *flight) judge(ending flatout.Ending, failure error) (Row, error) {
	var faults []string
	if failure != nil {
		faults = append(faults, failure.Error())
	}
	if why := cmp.Or(f.Shortfall(ending), f.Wreck(f.expects)); why != "" && !strings.Contains(strings.Join(faults, ""), why) {
		faults = append(faults, why)
	}
	for _, c := range f.expects {
		if met, err := c.Eval(); err != nil {
			return Row{}, err
		} else if !met {
			faults = append(faults, fmt.Sprintf("expected %v (%s)", c, c.Explain()))
		}
	}
	row, source := Row{Result: OK, Note: clip(strings.Join(faults, "; "))}, f.Source()
	if faults != nil {
		row.Result = Failed
	}
	for _, r := range f.readings {
		row.Cells = append(row.Cells, strings.ToValidUTF8(r.Value().String(), "?"))
	}
	end := Place{source.Read("orbit.body").Text, source.Read("flight.latitude").Num, source.Read("flight.longitude").Num}
	if end.onGlobe() {
		row.End = &end
	}
	return row, nil
}

// clip makes a note one short line that JSON will not alter.
func clip(note string) string {
	if note = strings.Join(strings.Fields(note), " "); len(note) > maxNote {
		note = note[:maxNote] + ellipsis
	}
	return strings.ToValidUTF8(note, "?")
}
