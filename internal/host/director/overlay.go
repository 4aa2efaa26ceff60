package director

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gantry-sim/gantry/internal/ig"
)

// color is written "#RRGGBB".
type color ig.Color

func (c *color) UnmarshalText(text []byte) error {
	digits := strings.TrimPrefix(string(text), "#")
	rgb, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != 6 {
		return fmt.Errorf(`write a colour as "#RRGGBB", not %.20q`, text)
	}
	*c = color(rgb)
	return nil
}

func (c color) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%06X", uint32(c)), nil }

func (c *color) orNatural() ig.Color {
	if c == nil {
		return ig.Natural
	}
	return ig.Color(*c)
}

type overlayRequest struct {
	Marks []markRequest `json:"marks"`
}

type markRequest struct {
	Shape   ig.Shape    `json:"shape"`
	Color   *color      `json:"color"`
	Opacity *float64    `json:"opacity"`
	Width   *float32    `json:"width"`
	Points  [][]float32 `json:"points"`
	Size    float32     `json:"size"`
	Text    string      `json:"text"`
}

// Defaults and limits of a mark; lengths are in half-heights of the screen.
const (
	markColor  = 0x40FF40
	markWidth  = 0.005
	markSize   = 0.06
	markExtent = 16
)

// overlay returns nil for no marks.
func (o *overlayRequest) overlay() (*ig.Overlay, error) {
	if len(o.Marks) == 0 {
		return nil, nil
	}
	if len(o.Marks) > ig.MaxMarks {
		return nil, fmt.Errorf("an overlay may have %d marks", ig.MaxMarks)
	}
	overlay := &ig.Overlay{Marks: make([]ig.Mark, len(o.Marks))}
	for i := range o.Marks {
		if err := o.Marks[i].fill(&overlay.Marks[i]); err != nil {
			return nil, fmt.Errorf("marks[%d]: %w", i, err)
		}
	}
	return overlay, nil
}

func (r *markRequest) fill(m *ig.Mark) error {
	*m = ig.Mark{Shape: r.Shape, Color: markColor, Alpha: 255, Width: markWidth, Size: r.Size, Text: r.Text}
	least, most := 1, ig.MaxPoints
	switch r.Shape {
	case ig.Line:
		least = 2
	case ig.Polygon:
		least = 3
	case ig.Circle, ig.Text:
		if most = 1; m.Size == 0 {
			m.Size = markSize
		}
	default:
		return fmt.Errorf("the shape must be %s, %s, %s or %s, not %.20q", ig.Line, ig.Polygon, ig.Circle, ig.Text, r.Shape)
	}
	if r.Color != nil {
		m.Color = ig.Color(*r.Color)
	}
	if r.Width != nil {
		m.Width = *r.Width
	}
	if r.Opacity != nil {
		if *r.Opacity < 0 || *r.Opacity > 1 {
			return errors.New("the opacity must be from 0 to 1")
		}
		m.Alpha = uint8(*r.Opacity*255 + 0.5)
	}
	switch {
	case len(r.Points) < least || len(r.Points) > most:
		return fmt.Errorf("a %s takes from %d to %d points, not %d", r.Shape, least, most, len(r.Points))
	case len(r.Text) > ig.MaxText:
		return fmt.Errorf("text may be %d bytes long", ig.MaxText)
	case min(m.Width, m.Size) < 0 || max(m.Width, m.Size) > markExtent:
		return fmt.Errorf("the width and size must be from 0 to %d half-heights of the screen", markExtent)
	}
	for _, p := range r.Points {
		if len(p) != 2 || max(p[0], -p[0], p[1], -p[1]) > markExtent {
			return fmt.Errorf("a point is [x, y], in half-heights of the screen from its centre, each within %d", markExtent)
		}
		m.Points = append(m.Points, [2]float32(p))
	}
	return nil
}
