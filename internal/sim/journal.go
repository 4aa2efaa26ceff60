package sim

import (
	"fmt"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/part"
)

// journalSize is how many lines the flight log keeps.
const journalSize = 256

// LogLine is one line of the flight log.
type LogLine struct {
	Seq    uint64  `json:"seq" cfg:"seq"`
	Time   float64 `json:"time" cfg:"time"`
	Vessel string  `json:"vessel" cfg:"vessel"`
	Part   string  `json:"part" cfg:"part,omitempty"`
	Text   string  `json:"text" cfg:"text"`
}

type journal struct {
	Last  uint64    `cfg:"last"`
	Lines []LogLine `cfg:"LINE"`
}

func (j *journal) collect(t float64, v *Vessel) {
	for _, n := range v.Notes {
		j.Last++
		j.Lines = append(j.Lines, LogLine{j.Last, t, v.ID, n.Part, n.Text})
	}
	v.Notes = v.Notes[:0]
	if over := len(j.Lines) - journalSize; over > 0 {
		j.Lines = slices.Delete(j.Lines, 0, over)
	}
}

// Log returns the kept lines whose Seq is above after. It allocates nothing if there are none.
func (w *World) Log(after uint64) []LogLine {
	if after >= w.journal.Last {
		return []LogLine{}
	}
	lines := w.journal.Lines
	i := len(lines)
	for i > 0 && lines[i-1].Seq > after {
		i--
	}
	return append([]LogLine{}, lines[i:]...)
}

// LastLogged is the Seq of the last line that the log keeps, or 0.
func (w *World) LastLogged() uint64 {
	lines := w.journal.Lines
	if len(lines) == 0 {
		return 0
	}
	return lines[len(lines)-1].Seq
}

func (v *Vessel) logf(format string, args ...any) {
	v.Notes = append(v.Notes, part.Note{Text: fmt.Sprintf(format, args...)})
}
