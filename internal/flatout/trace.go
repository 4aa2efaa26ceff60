package flatout

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/plot"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Limits of a trace.
const (
	maxColumns = 1000
	maxMarks   = 200
	// maxPoints bounds a plot's memory: past it, every other point is dropped.
	maxPoints = 1 << 18
)

// DefaultSignals are those to trace when the user names none.
func (r *Run) DefaultSignals() []string {
	if r.World != nil && r.World.Find(sim.Active).Car() != nil {
		return []string{
			"train.speed", "train.distance", "train.brakePipe", "train.brakeCylinder",
			"train.mainReservoir", "train.current", "train.tractiveEffort", "train.couplerForce",
		}
	}
	return []string{
		"flight.altitude", "flight.surfaceSpeed", "orbit.apoapsis", "orbit.periapsis",
		"flight.pitch", "flight.dynamicPressure", "vessel.mass", "vessel.thrust",
	}
}

// Trace samples signals of the active vessel into CSV, a plot, or both.
type Trace struct {
	source  Source
	clock   func() float64 // the plot's time
	signals []Reading
	csv     *csv.Writer
	row     []string

	times         []float64
	series        []plot.Series
	plotted       []Reading
	marks         []plot.Mark
	taken, stride int
}

// Trace resolves the names among the run's signals. Time is always traced, first.
func (r *Run) Trace(names []string) (*Trace, error) {
	if len(names) > maxColumns {
		return nil, fmt.Errorf("%d signals are over the limit of %d", len(names), maxColumns)
	}
	t := &Trace{source: r.Source(), stride: 1}
	for _, name := range append([]string{"time"}, names...) {
		s, err := t.source(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if s.Kind == signal.Event {
			return nil, fmt.Errorf("%s is an event, which has no value to trace", s.Name)
		}
		if !slices.ContainsFunc(t.signals, func(other Reading) bool { return other.Name == s.Name }) {
			t.signals = append(t.signals, s)
		}
	}
	t.clock = func() float64 { return t.signals[0].Value().Num }
	if r.Player != nil { // a quickload turns the world's time back, and a plot's must rise
		start := t.clock()
		t.clock = func() float64 { return start + r.Player.Elapsed() }
	}
	return t, nil
}

// Signals lists what is traced.
func (t *Trace) Signals() (list []*sim.Signal) {
	for _, s := range t.signals {
		list = append(list, s.Signal)
	}
	return list
}

// Readings lists what is traced, with the means to read it.
func (t *Trace) Readings() []Reading { return t.signals }

// WriteCSV writes a header now, and a row at every Sample.
func (t *Trace) WriteCSV(out io.Writer) error {
	t.csv = csv.NewWriter(out)
	for _, s := range t.signals {
		t.row = append(t.row, s.Name)
	}
	return t.csv.Write(t.row)
}

// KeepForPlot has Sample remember every signal that is not text.
func (t *Trace) KeepForPlot() error {
	for _, s := range t.signals[1:] {
		if s.Kind != signal.Text {
			t.plotted, t.series = append(t.plotted, s), append(t.series, plot.Series{Name: s.Name, Unit: s.Unit})
		}
	}
	if len(t.series) == 0 || len(t.series) > plot.MaxSeries {
		return fmt.Errorf("a plot takes from 1 to %d signals that are numbers; --signals names %d", plot.MaxSeries, len(t.series))
	}
	return nil
}

// Sample takes one reading.
func (t *Trace) Sample() error {
	if t.taken++; t.plotted != nil && (t.taken-1)%t.stride == 0 {
		t.keep()
	}
	if t.csv == nil {
		return nil
	}
	for i, s := range t.signals {
		value := s.Value()
		// A spreadsheet would run text that starts like a formula.
		if t.row[i] = value.String(); value.Kind == signal.Text && strings.IndexAny(value.Text, "=+-@\t\r") == 0 {
			t.row[i] = "'" + value.Text
		}
	}
	return t.csv.Write(t.row)
}

func (t *Trace) keep() {
	t.times = append(t.times, t.clock())
	for i, s := range t.plotted {
		value := s.Value()
		if value.Kind == signal.None {
			value.Num = math.NaN()
		}
		t.series[i].Values = append(t.series[i].Values, value.Num)
	}
	if len(t.times) == maxPoints {
		t.times, t.stride = halve(t.times), 2*t.stride
		for i := range t.series {
			t.series[i].Values = halve(t.series[i].Values)
		}
	}
}

func halve(values []float64) []float64 {
	for i := range len(values) / 2 {
		values[i] = values[2*i]
	}
	return values[:len(values)/2]
}

// Mark notes a line of the flight log on the plot, if it is about the active vessel as a whole.
func (t *Trace) Mark(line sim.LogLine) {
	if line.Vessel == t.source.Read("vessel.id").Text && line.Part == "" && len(t.marks) < maxMarks {
		t.marks = append(t.marks, plot.Mark{Time: t.clock(), Label: strings.TrimPrefix(line.Text, "Autopilot: ")})
	}
}

// Flush finishes the CSV.
func (t *Trace) Flush() error {
	if t.csv == nil {
		return nil
	}
	t.csv.Flush()
	return t.csv.Error()
}

// Plot draws what was kept.
func (t *Trace) Plot(path, title string) error {
	return plot.Write(path, title, t.times, t.series, t.marks)
}
