package channel

import (
	"fmt"

	"github.com/gantry-sim/gantry/internal/ig"
)

// Mark is an ig.Mark, within the scene's limits.
type Mark struct {
	Shape  ig.Shape     `json:"shape"`
	Color  string       `json:"color"`
	Alpha  uint8        `json:"alpha"`
	Width  float32      `json:"width"`
	Points [][2]float32 `json:"points"`
	Size   float32      `json:"size"`
	Text   string       `json:"text,omitempty"`
}

func marksOf(o *ig.Overlay) []Mark {
	marks := []Mark{}
	if o == nil {
		return marks
	}
	for _, m := range o.Marks[:min(len(o.Marks), ig.MaxMarks)] {
		points, sum := m.Points[:min(len(m.Points), ig.MaxPoints)], m.Width+m.Size
		for _, p := range points {
			sum += p[0] + p[1]
		}
		if len(points) > 0 && sum*0 == 0 {
			marks = append(marks, Mark{m.Shape, hex(m.Color &^ ig.Natural), m.Alpha, m.Width, points, m.Size, m.Text[:min(len(m.Text), ig.MaxText)]})
		}
	}
	return marks
}

func hex(c ig.Color) string {
	if c == ig.Natural {
		return ""
	}
	return fmt.Sprintf("#%06x", uint32(c)&0xFFFFFF)
}
