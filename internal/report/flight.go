package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// LogLine words a line of the flight log.
func LogLine(l sim.LogLine) string {
	return Plain(fmt.Sprintf("%9.2f s  %s: %s", l.Time, l.Vessel, l.Text))
}

// WriteFlight prints where a vessel ended, and the values of some signals.
func WriteFlight(out io.Writer, w *sim.World, signals []*sim.Signal, read func(name string) signal.Value) error {
	v, t := w.Find(sim.Active), newTable(out, 0)
	t.row(fmt.Sprintf("%s after %s s: %s, at %s", v.Name, figure(w.Time(), 2), v.Situation(), v.Body.Name))
	for _, s := range signals {
		if s.Name == "time" {
			continue
		}
		value := read(s.Name)
		text := value.String()
		if value.Kind == signal.Number && math.IsInf(value.Num, 0) {
			text = "none"
		} else if value.Kind == signal.Number {
			text = strings.TrimSpace(figure(value.Num, 3) + " " + s.Unit)
		}
		t.row("  "+s.Name, text)
	}
	return t.Flush()
}

// Signal describes one signal for scripts.
type Signal struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Unit    string   `json:"unit"`
	Range   string   `json:"range"`
	Choices []string `json:"choices,omitempty"`
	Control bool     `json:"control"`
	Help    string   `json:"help"`
}

// NewSignal describes a signal.
func NewSignal(i *signal.Info) Signal {
	s := Signal{Name: i.Name, Type: i.Kind.String(), Unit: i.Unit, Choices: i.Choices, Control: i.Control, Help: i.Help}
	if i.Min < i.Max && (i.Control || i.Max <= 360) {
		s.Range = fmt.Sprintf("%.6g to %.6g", i.Min, i.Max)
	}
	return s
}

func (s *Signal) settable() string {
	if s.Control {
		return "yes"
	}
	return ""
}

func (s *Signal) meaning() string {
	notes := slices.DeleteFunc([]string{s.Help, s.Range, strings.Join(s.Choices, ", ")}, func(note string) bool { return note == "" })
	return strings.Join(notes, "; ")
}

// WriteSignals prints a line for each signal.
func WriteSignals(out io.Writer, signals []Signal) error {
	t := newTable(out, 0)
	t.row("NAME", "TYPE", "UNIT", "SET", "MEANING")
	for _, s := range signals {
		t.row(s.Name, s.Type, s.Unit, s.settable(), s.meaning())
	}
	return t.Flush()
}
