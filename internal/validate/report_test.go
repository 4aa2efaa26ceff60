package validate

import (
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const tableHead = "| Case | What it is | Position, mm | Velocity, mm/s | Attitude, ° |\n|---|---|---|---|---|\n"

func table(cases []*checkCase) string {
	text := tableHead
	for _, c := range cases {
		text += fmt.Sprintf("| %d | %s | %.2f | %.3f | %.5f |\n",
			c.number, c.description, 1000*slices.Max(c.misses[0]), 1000*slices.Max(c.misses[1]), slices.Max(c.misses[2]))
	}
	return text
}

func writeReport(t *testing.T, cases []*checkCase) {
	const page = "../../docs/validation.md"
	old, err := os.ReadFile(page)
	before, rest, found := strings.Cut(string(old), tableHead)
	if err != nil || !found {
		t.Fatalf("%s has no table to replace: %v", page, err)
	}
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	if err := os.WriteFile(page, []byte(before+table(cases)+"\n"+after), 0o644); err != nil {
		t.Fatal(err)
	}
	drawRow(t, "../../docs/img/nesc-errors.png", errorPanels(t, cases))
	angles := func(s sample) []float64 { return []float64{s.angles.X, s.angles.Y, s.angles.Z} }
	drawRow(t, "../../docs/img/nesc-flights.png", []*plot.Plot{
		overlay(t, cases[1], "angles, °", angles, "heading", "pitch", "roll"), overlay(t, cases[2], "angles, °", angles, "heading", "pitch", "roll"),
		overlay(t, cases[8], "velocity, m/s", func(s sample) []float64 { return []float64{s.velocity.Y, s.velocity.Z} }, "east", "down"),
	})
}

func shade(i int) color.Color {
	rgb := []uint32{0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd, 0x8c564b, 0xe377c2, 0x7f7f7f, 0xbcbd22, 0x17becf}[i]
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255}
}

func panel(title string) *plot.Plot {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Legend.TextStyle.Font.Size = title, "time, s", 8
	return p
}

func line(t *testing.T, p *plot.Plot, points plotter.XYs, c color.Color) *plotter.Line {
	l, err := plotter.NewLine(points)
	if err != nil {
		t.Fatal(err)
	}
	l.Color = c
	p.Add(l)
	return l
}

func errorPanels(t *testing.T, cases []*checkCase) (panels []*plot.Plot) {
	for i, m := range measures {
		p := panel("Difference in " + m.name + " (limit dashed)")
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: 1}
		for k, c := range cases {
			var points plotter.XYs
			for second, miss := range c.misses[i] {
				points = append(points, plotter.XY{X: float64(second), Y: max(miss, m.limit/1e5)})
			}
			if l := line(t, p, points, shade(k)); i == len(measures)-1 {
				p.Legend.Add(fmt.Sprint(c.number), l)
				p.X.Max = 36
			}
		}
		line(t, p, plotter.XYs{{X: 0, Y: m.limit}, {X: 30, Y: m.limit}}, color.Black).Dashes = []vg.Length{4, 3}
		p.Y.Max = 3 * m.limit
		panels = append(panels, p)
	}
	return panels
}

func overlay(t *testing.T, c *checkCase, what string, pick func(sample) []float64, names ...string) *plot.Plot {
	p := panel(fmt.Sprintf("Case %d: %s (rings are NASA's)", c.number, what))
	for i, name := range names {
		var ours, theirs plotter.XYs
		for second := range c.ours {
			ours = append(ours, plotter.XY{X: float64(second), Y: pick(c.ours[second])[i]})
			theirs = append(theirs, plotter.XY{X: float64(second), Y: pick(c.theirs[second])[i]})
		}
		rings, err := plotter.NewScatter(theirs)
		if err != nil {
			t.Fatal(err)
		}
		rings.Color = shade(i)
		p.Add(rings)
		p.Legend.Add(name, line(t, p, ours, shade(i)))
	}
	p.X.Max = 41
	return p
}

func drawRow(t *testing.T, path string, panels []*plot.Plot) {
	image := vgimg.NewWith(vgimg.UseWH(13*vg.Inch, 4*vg.Inch), vgimg.UseDPI(100))
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 20, PadLeft: 8, PadRight: 8, PadTop: 8, PadBottom: 8}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(file); err != nil || file.Close() != nil {
		t.Fatal(err)
	}
}
