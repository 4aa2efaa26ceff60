package plot

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Spread is a page about many runs: where they ended, and histograms of their values.
type Spread struct {
	Title, Legend string
	Map           *Map // may be nil
	Histograms    []Histogram
	Flagged       []bool // for each run: it is drawn in red
}

// Histogram has a value for each run.
type Histogram struct {
	Series
	Cause bool      // it is an input, and drawn in grey
	Lines []float64 // values to mark
}

// The layout of a spread, in points.
const (
	spreadWidth     = 1000
	spreadColumns   = 4
	mapRows         = 3 // the map covers two columns of so many rows
	cellHeight      = 150
	cellTickRoom    = 38
	cellAxisRoom    = 20
	legendRoom      = 16
	histogramMargin = 0.03
)

var (
	runInk     = seriesInks[0]
	flaggedInk = seriesInks[2]
	causeInk   = color.RGBA{0x94, 0x9d, 0xab, 0xff}
	dashedLine = draw.LineStyle{Color: textInk, Width: 0.6, Dashes: []vg.Length{3, 2}}
)

// Write draws the page.
func (s *Spread) Write(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	if len(s.Histograms) > MaxSeries {
		return fmt.Errorf("a plot holds up to %d histograms, not %d", MaxSeries, len(s.Histograms))
	}
	pen, err := newPen()
	if err != nil {
		return err
	}
	cells, rows := s.layOut()
	height := vg.Length(2*pageMargin + titleRoom + legendRoom + rows*cellHeight)
	return writePage(path, spreadWidth, height, func(c draw.Canvas) {
		c.SetColor(color.White)
		c.Fill(c.Path())
		pen.write(c, pen.fit(s.Title, titleSize, spreadWidth-2*pageMargin), titleSize, textInk, pageMargin, height-pageMargin-titleSize*0.8, byLeft)
		pen.write(c, s.Legend, smallSize, faintInk, pageMargin, pageMargin-4, byLeft)
		area := func(cell, across, down int) draw.Canvas {
			const width = (spreadWidth - pageMargin) / vg.Length(spreadColumns)
			left, top := pageMargin+width*vg.Length(cell%spreadColumns), height-pageMargin-titleRoom-vg.Length(cell/spreadColumns*cellHeight)
			return draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{
				Min: vg.Point{X: left + cellTickRoom, Y: top - vg.Length(down*cellHeight) + cellAxisRoom},
				Max: vg.Point{X: left + width*vg.Length(across) - pageMargin, Y: top - headingRoom},
			}}
		}
		if s.Map != nil {
			s.Map.draw(area(0, 2, mapRows), pen)
		}
		for i := range s.Histograms {
			s.Histograms[i].draw(area(cells[i], 1, 1), pen, s.Flagged)
		}
	})
}

// layOut gives each histogram a cell, counted row by row, round the map.
func (s *Spread) layOut() (cells []int, rows int) {
	if s.Map != nil {
		rows = mapRows
	}
	for cell := 0; len(cells) < len(s.Histograms); cell++ {
		if s.Map == nil || cell%spreadColumns >= 2 || cell/spreadColumns >= mapRows {
			cells, rows = append(cells, cell), max(rows, cell/spreadColumns+1)
		}
	}
	return cells, rows
}

// drawGrid draws a panel's lines, frame and numbers.
func drawGrid(c draw.Canvas, pen *pen, x, y *axis) {
	right := vg.Length(math.Inf(-1)) // of the last label
	for _, t := range x.ticks {
		at, half := c.X(x.share(t.at)), pen.width(t.label, smallSize)/2
		if c.StrokeLine2(gridLine, at, c.Min.Y, at, c.Max.Y); at-half > right+tickGap {
			pen.write(c, t.label, smallSize, faintInk, at, c.Min.Y-smallSize-3, byMiddle)
			right = at + half
		}
	}
	for _, t := range y.ticks {
		at := c.Y(y.share(t.at))
		c.StrokeLine2(gridLine, c.Min.X, at, c.Max.X, at)
		pen.write(c, t.label, smallSize, faintInk, c.Min.X-tickGap, at-smallSize/3, byRight)
	}
	c.SetLineStyle(frameLine)
	c.Stroke(c.Path())
}

// bin is a bar: its span in the samples' unit, how many runs it has, and how many of those are flagged.
type bin struct {
	from, to      float64
	runs, flagged int
}

// bins gives each value a bar of its own if there are few, as those of a list are: equal spans would
// show gaps and doubles that are not there. Otherwise there are about as many as the root of the count.
func bins(values []float64, flagged []bool) (list []bin) {
	const most = 40
	sorted := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !finite(x) })
	slices.Sort(sorted)
	count := min(max(int(math.Sqrt(float64(len(sorted)))), 5), most)
	distinct := slices.Compact(sorted)
	lo, hi := extent(distinct)
	var which func(x float64) int
	if len(distinct) <= min(most, max(len(sorted)/2, 12)) {
		width := cmp.Or((hi-lo)/12, math.Abs(lo)/10, 1)
		for i := 1; i < len(distinct); i++ {
			width = min(width, max(distinct[i]-distinct[i-1], (hi-lo)/100))
		}
		for _, x := range distinct {
			list = append(list, bin{from: x - width/2, to: x + width/2})
		}
		which = func(x float64) int { i, _ := slices.BinarySearch(distinct, x); return i }
	} else {
		width := (hi - lo) / float64(count)
		for i := range count {
			list = append(list, bin{from: lo + float64(i)*width, to: lo + float64(i+1)*width})
		}
		which = func(x float64) int { return min(count-1, int((x-lo)/width)) }
	}
	for i, x := range values {
		if finite(x) {
			b := &list[which(x)]
			if b.runs++; i < len(flagged) && flagged[i] {
				b.flagged++
			}
		}
	}
	return list
}

func (h *Histogram) draw(c draw.Canvas, pen *pen, flagged []bool) {
	bars := bins(h.Values, flagged)
	if bars == nil {
		bars = []bin{{to: 1}}
	}
	tallest := slices.MaxFunc(bars, func(a, b bin) int { return a.runs - b.runs }).runs
	x := newAxis(bars[0].from, bars[len(bars)-1].to, h.Unit, histogramMargin, 4)
	y := axis{scale: 1, max: 1.08 * float64(max(tallest, 3))}
	y.ticks = ticks(0, y.max, 3)
	drawGrid(c, pen, &x, &y)
	pen.write(c, pen.fit(x.heading(h.Name), headingSize, c.Size().X+pageMargin), headingSize, textInk, c.Min.X, c.Max.Y+5, byLeft)
	ink := runInk
	if h.Cause {
		ink = causeInk
	}
	for _, b := range bars {
		left, right := c.X(x.place(b.from)), c.X(x.place(b.to))
		gap := min(0.4, (right-left)/8)
		fill := func(ink color.Color, runs int) {
			if runs > 0 { // one run in thousands must still show
				c.SetColor(ink)
				c.Fill(vg.Rectangle{Min: vg.Point{X: left + gap, Y: c.Min.Y}, Max: vg.Point{X: right - gap, Y: max(c.Y(y.share(float64(runs))), c.Min.Y+1)}}.Path())
			}
		}
		fill(ink, b.runs)
		fill(flaggedInk, b.flagged)
	}
	for _, at := range h.Lines {
		c.StrokeLine2(dashedLine, c.X(x.place(at)), c.Min.Y, c.X(x.place(at)), c.Max.Y)
	}
}
