package plot

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
)

const (
	maxLabelRows  = 5
	maxLabelWidth = 160 // points
	labelInset    = 3   // from the mark's line
	labelGap      = 6
)

// placedMark is a mark's line and label. Lengths run from the panel's left edge.
type placedMark struct {
	x, left, right vg.Length // of the line, and the label's two ends
	label          string    // empty if there is no room
	row            int       // counted up from the panel
}

// placeMarks gives each label the lowest row in which it touches no other, and returns the number
// of rows in use. Marks within a point of each other share a line, which bounds their number.
func placeMarks(marks []Mark, x *axis, width vg.Length, pen *pen) (placed []placedMark, rows int) {
	marks = slices.DeleteFunc(slices.Clone(marks), func(m Mark) bool {
		at := x.place(m.Time)
		return !finite(at) || at < 0 || at > 1
	})
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.Time, b.Time) })
	var labels [][]string
	for _, m := range marks {
		if at := width * vg.Length(x.place(m.Time)); len(placed) == 0 || at-placed[len(placed)-1].x >= 1 {
			placed, labels = append(placed, placedMark{x: at}), append(labels, nil)
		}
		// Twenty labels are more than a line has room for.
		if own := &labels[len(labels)-1]; m.Label != "" && len(*own) < 20 && !slices.Contains(*own, m.Label) {
			*own = append(*own, m.Label)
		}
	}
	// From the right, so that a higher label's line passes left of the lower labels, not through them.
	for i := len(placed) - 1; i >= 0; i-- {
		m := &placed[i]
		label := pen.fit(strings.Join(labels[i], ", "), smallSize, maxLabelWidth)
		length := pen.width(label, smallSize)
		if m.left = m.x + labelInset; m.left+length > width {
			m.left = m.x - labelInset - length
		}
		m.right = m.left + length
		for row := 0; row < maxLabelRows && label != ""; row++ {
			touches := func(o placedMark) bool {
				return o.label != "" && o.row == row && m.left < o.right+labelGap && o.left < m.right+labelGap
			}
			if !slices.ContainsFunc(placed[i+1:], touches) {
				m.label, m.row, rows = label, row, max(rows, row+1)
				break
			}
		}
	}
	return placed, rows
}
