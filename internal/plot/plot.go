// Package plot draws signals against time, one panel each, or the spread of many runs, to a PNG, SVG or PDF file.
//
// It draws on gonum/plot's canvases and lays the panels out itself, since they share a time axis,
// margins and a strip of marks.
package plot

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// MaxSeries is the most panels in one plot.
const MaxSeries = 24

const pngDPI = 144

// Series is one signal's samples. NaN and infinities are gaps.
type Series struct {
	Name, Unit string
	Values     []float64
}

// Mark is a moment, such as a staging, drawn as a line across the panels.
type Mark struct {
	Time  float64 // s
	Label string
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckPath says whether Write knows the format that the path's extension names.
func CheckPath(path string) error {
	switch extension(path) {
	case ".png", ".svg", ".pdf":
		return nil
	}
	return fmt.Errorf("%s: a plot's file name must end in .png, .svg or .pdf", path)
}

// Write draws 1 to 24 series, each with one value for each time. Times are in seconds and never
// decrease. Marks outside their span are left out, as are labels for which there is no room.
func Write(path, title string, time []float64, series []Series, marks []Mark) error {
	if err := errors.Join(CheckPath(path), checkData(time, series)); err != nil {
		return err
	}
	fig, err := newFigure(title, time, series, marks)
	if err != nil {
		return err
	}
	return writePage(path, fig.width, fig.height, fig.draw)
}

func writePage(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	data, err := render(width, height, paint, extension(path))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, data, 0o666)
}

func checkData(time []float64, series []Series) error {
	if len(series) == 0 || len(series) > MaxSeries {
		return fmt.Errorf("a plot holds 1 to %d signals, not %d", MaxSeries, len(series))
	}
	for _, s := range series {
		if len(s.Values) != len(time) {
			return fmt.Errorf("%s has %d values for %d times", s.Name, len(s.Values), len(time))
		}
	}
	for i, t := range time {
		if !finite(t) || i > 0 && t < time[i-1] {
			return fmt.Errorf("a plot's times must be finite and in order, but sample %d is at %v s", i+1, t)
		}
	}
	return nil
}

func render(width, height vg.Length, paint func(draw.Canvas), ext string) ([]byte, error) {
	var canvas vg.CanvasWriterTo
	switch ext {
	case ".svg":
		canvas = vgsvg.New(width, height)
	case ".pdf":
		canvas = pdfCanvas{vgpdf.New(width, height)}
	default:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))}
	}
	paint(draw.New(canvas))
	var buf bytes.Buffer
	if _, err := canvas.WriteTo(&buf); err != nil {
		return nil, err
	}
	if ext == ".svg" { // few machines have Liberation Sans, but Arial has the same widths
		const family = "font-family:Liberation Sans"
		return bytes.ReplaceAll(buf.Bytes(), []byte(family), []byte(family+",Arial,sans-serif")), nil
	}
	return buf.Bytes(), nil
}

// pdfCanvas converts text to Windows-1252: vgpdf embeds its fonts so, but passes UTF-8 through.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	encoded := make([]byte, 0, len(text))
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }
