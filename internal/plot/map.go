package plot

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Map is points on the ground, in finite metres, drawn at one scale both ways.
type Map struct {
	Heading, Caption string
	East, North      []float64
	Flagged          []bool                                      // for each point: it is drawn in red, on top
	Rings            []func(angle float64) (east, north float64) // closed curves, from 0 to 2π
}

const (
	ringPoints  = 180
	captionRoom = 30
	leastReach  = 0.01 // m from the middle to the edge of a map
)

func (m *Map) draw(c draw.Canvas, pen *pen) {
	c.Min.Y += captionRoom
	c.Min.X += tickGap
	rings := make([][][2]float64, len(m.Rings))
	west, east := extent(m.East)
	south, north := extent(m.North)
	for i, ring := range m.Rings {
		for k := range ringPoints + 1 {
			x, y := ring(2 * math.Pi * float64(k) / ringPoints)
			rings[i], west, east, south, north = append(rings[i], [2]float64{x, y}), min(west, x), max(east, x), min(south, y), max(north, y)
		}
	}
	shape := float64(c.Size().X / c.Size().Y)
	reach := 1.06 * max((east-west)/2/shape, (north-south)/2, leastReach)
	x := newAxis((west+east)/2-reach*shape, (west+east)/2+reach*shape, "m", 0, 6)
	y := axis{unit: x.unit, scale: x.scale, min: ((south+north)/2 - reach) / x.scale, max: ((south+north)/2 + reach) / x.scale}
	y.ticks = ticks(y.min, y.min+x.max-x.min, 6) // the same step both ways
	y.ticks = slices.DeleteFunc(y.ticks, func(t tick) bool { return t.at > y.max })
	drawGrid(c, pen, &x, &y)
	at := func(east, north float64) vg.Point { return vg.Point{X: c.X(x.place(east)), Y: c.Y(y.place(north))} }
	m.drawPoints(c, at, false, runInk)
	m.drawPoints(c, at, true, flaggedInk)
	for _, ring := range rings {
		points := make([]vg.Point, len(ring))
		for i, p := range ring {
			points[i] = at(p[0], p[1])
		}
		c.StrokeLines(draw.LineStyle{Color: textInk, Width: 1}, points)
	}
	pen.write(c, pen.fit(m.Heading, headingSize, c.Size().X), headingSize, textInk, c.Min.X, c.Max.Y+5, byLeft)
	pen.write(c, y.heading("north"), headingSize, textInk, c.Min.X+tickGap, c.Max.Y-headingSize-4, byLeft)
	pen.write(c, x.heading("east"), headingSize, textInk, c.Center().X, c.Min.Y-captionRoom+3, byMiddle)
	pen.write(c, pen.fit(m.Caption, smallSize, c.Size().X), smallSize, faintInk, c.Min.X, c.Min.Y-captionRoom-smallSize-2, byLeft)
}

// drawPoints leaves out those that others hide, which bounds the size of the file.
func (m *Map) drawPoints(c draw.Canvas, at func(east, north float64) vg.Point, flagged bool, ink color.RGBA) {
	style := draw.GlyphStyle{Color: color.NRGBA{ink.R, ink.G, ink.B, 0xa0}, Radius: 1.7, Shape: draw.CircleGlyph{}}
	drawn := map[[2]int]bool{}
	for i := range m.East {
		p := at(m.East[i], m.North[i])
		if spot := [2]int{int(p.X), int(p.Y)}; m.Flagged[i] == flagged && !drawn[spot] {
			drawn[spot] = true
			c.DrawGlyphNoClip(style, p)
		}
	}
}
