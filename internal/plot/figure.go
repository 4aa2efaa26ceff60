package plot

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The layout, in points. Heights run upwards from the foot of the page.
const (
	pageMargin   = 18
	titleRoom    = 26
	headingRoom  = 22 // above each panel
	timeAxisRoom = 32
	labelRowRoom = 12
	tickGap      = 6
	panelHeight  = 112
)

var (
	textInk  = color.RGBA{0x1f, 0x29, 0x37, 0xff}
	faintInk = color.RGBA{0x5b, 0x64, 0x72, 0xff}
	markInk  = color.RGBA{0x8a, 0x5a, 0x2b, 0xff}

	gridLine  = draw.LineStyle{Color: color.RGBA{0xe5, 0xe8, 0xec, 0xff}, Width: 0.5}
	frameLine = draw.LineStyle{Color: color.RGBA{0xb4, 0xbb, 0xc5, 0xff}, Width: 0.5}
	markLine  = draw.LineStyle{Color: color.RGBA{0xcf, 0xa8, 0x7c, 0xff}, Width: 0.6}

	seriesInks = []color.RGBA{
		{0x1d, 0x63, 0xc4, 0xff}, {0x0f, 0x87, 0x6c, 0xff}, {0xc7, 0x3e, 0x3a, 0xff},
		{0x74, 0x48, 0xb8, 0xff}, {0x0e, 0x7f, 0xa3, 0xff},
	}
)

type panel struct {
	Series
	y    axis
	runs [][]int
	ink  color.Color
}

// figure is a page of panels, filled column by column.
type figure struct {
	pen       *pen
	title     string
	time      []float64
	x         axis
	columns   [][]panel
	marks     []placedMark
	labelRows int

	width, height           vg.Length
	panelWidth, panelHeight vg.Length
	tickRoom                vg.Length // left of each panel
}

func newFigure(title string, time []float64, series []Series, marks []Mark) (*figure, error) {
	pen, err := newPen()
	if err != nil {
		return nil, err
	}
	f := &figure{pen: pen, time: time, width: 720}
	columns := 1
	if len(series) > 4 {
		columns, f.width = 2, 1000
	}
	rows := (len(series) + columns - 1) / columns
	f.title = pen.fit(title, titleSize, f.width-2*pageMargin)

	start, end := extent(time)
	f.x = newAxis(start, end, "s", 0, 10-2*columns)
	ends := columnEnds(time, &f.x, int(f.width)*pngDPI/72/columns) // a little under a pixel each
	panels := make([]panel, len(series))
	for i, s := range series {
		lo, hi := extent(s.Values)
		panels[i] = panel{s, newAxis(lo, hi, s.Unit, 0.06, 4), decimate(s.Values, ends), seriesInks[i%len(seriesInks)]}
		for _, t := range panels[i].y.ticks {
			f.tickRoom = max(f.tickRoom, pen.width(t.label, smallSize)+tickGap)
		}
	}
	f.columns = slices.Collect(slices.Chunk(panels, rows))

	f.panelWidth = (f.width-pageMargin)/vg.Length(columns) - pageMargin - f.tickRoom
	f.panelHeight = max(panelHeight, 280/vg.Length(rows))
	f.marks, f.labelRows = placeMarks(marks, &f.x, f.panelWidth, pen)
	f.height = 2*pageMargin + f.headRoom() + vg.Length(rows)*(headingRoom+f.panelHeight) + timeAxisRoom
	return f, nil
}

// headRoom is the height of the title and the marks' labels.
func (f *figure) headRoom() vg.Length {
	room := vg.Length(f.labelRows) * labelRowRoom
	if f.title != "" {
		room += titleRoom
	}
	return room
}

func (f *figure) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	f.pen.write(c, f.title, titleSize, textInk, pageMargin, f.height-pageMargin-titleSize*0.8, byLeft)
	for i, column := range f.columns {
		left := pageMargin + f.tickRoom + vg.Length(i)*(f.panelWidth+pageMargin+f.tickRoom)
		top := f.height - pageMargin - f.headRoom()
		f.drawMarkLabels(c, left, top)
		var box vg.Rectangle
		for _, p := range column {
			box.Max = vg.Point{X: left + f.panelWidth, Y: top - headingRoom}
			box.Min = vg.Point{X: left, Y: box.Max.Y - f.panelHeight}
			f.drawPanel(draw.Canvas{Canvas: c.Canvas, Rectangle: box}, &p)
			top = box.Min.Y
		}
		f.drawTimeAxis(draw.Canvas{Canvas: c.Canvas, Rectangle: box})
	}
}

// drawMarkLabels fills the strip above a column. Its first heading is drawn later, over the lines.
func (f *figure) drawMarkLabels(c draw.Canvas, left, foot vg.Length) {
	for _, m := range f.marks {
		if m.label != "" {
			baseline := foot + vg.Length(m.row)*labelRowRoom
			c.StrokeLine2(markLine, left+m.x, foot-headingRoom, left+m.x, baseline+smallSize)
			f.pen.write(c, m.label, smallSize, markInk, left+m.left, baseline+1, byLeft)
		}
	}
}

func (f *figure) drawPanel(c draw.Canvas, p *panel) {
	f.drawHeading(c, p)
	for _, t := range f.x.ticks {
		x := c.X(f.x.share(t.at))
		c.StrokeLine2(gridLine, x, c.Min.Y, x, c.Max.Y)
	}
	if len(p.runs) == 0 {
		f.pen.write(c, "no values", headingSize, faintInk, c.Center().X, c.Center().Y, byMiddle)
	} else {
		for _, t := range p.y.ticks {
			y := c.Y(p.y.share(t.at))
			c.StrokeLine2(gridLine, c.Min.X, y, c.Max.X, y)
			f.pen.write(c, t.label, smallSize, faintInk, c.Min.X-tickGap, y-smallSize/3, byRight)
		}
	}
	c.SetLineStyle(frameLine)
	c.Stroke(c.Path())
	for _, m := range f.marks {
		c.StrokeLine2(markLine, c.Min.X+m.x, c.Min.Y, c.Min.X+m.x, c.Max.Y)
	}
	for _, run := range p.runs {
		points := make([]vg.Point, len(run))
		for i, sample := range run {
			points[i] = vg.Point{X: c.X(f.x.place(f.time[sample])), Y: c.Y(p.y.place(p.Values[sample]))}
		}
		if points[len(points)-1].X-points[0].X < 1 { // too short to be sure to show as a line
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: p.ink, Radius: 1.6, Shape: draw.CircleGlyph{}}, points[0])
		}
		if len(points) > 1 {
			c.StrokeLines(draw.LineStyle{Color: p.ink, Width: 1.3}, points)
		}
	}
}

func (f *figure) drawHeading(c draw.Canvas, p *panel) {
	heading := f.pen.fit(p.y.heading(p.Name), headingSize, f.panelWidth)
	behind := vg.Rectangle{
		Min: vg.Point{X: c.Min.X - 1, Y: c.Max.Y + 1},
		Max: vg.Point{X: c.Min.X + f.pen.width(heading, headingSize) + 2, Y: c.Max.Y + headingSize + 5},
	}
	c.SetColor(color.White)
	c.Fill(behind.Path())
	f.pen.write(c, heading, headingSize, textInk, c.Min.X, c.Max.Y+5, byLeft)
}

func (f *figure) drawTimeAxis(c draw.Canvas) {
	for _, t := range f.x.ticks {
		f.pen.write(c, t.label, smallSize, faintInk, c.X(f.x.share(t.at)), c.Min.Y-smallSize-4, byMiddle)
	}
	f.pen.write(c, f.x.heading("time"), headingSize, textInk, c.Center().X, c.Min.Y-timeAxisRoom+2, byMiddle)
}
