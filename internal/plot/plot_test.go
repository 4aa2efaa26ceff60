package plot

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func sample(count int, f func(i float64) float64) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = f(float64(i))
	}
	return values
}

func written(t *testing.T, name, title string, time []float64, series []Series, marks []Mark) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := Write(path, title, time, series, marks); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func svgTexts(t *testing.T, data []byte) []string {
	t.Helper()
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil {
		t.Fatal(err)
	}
	return svg.Texts
}

func TestFormats(t *testing.T) {
	time, series := []float64{0, 10}, []Series{{"altitude", "m", []float64{0, 100e3}}}
	marks := []Mark{{5, "stage <1>"}, {11, "too late"}, {math.NaN(), "never"}}

	texts := svgTexts(t, written(t, "a.svg", "A & <b>\x01ü", time, series, marks))
	for _, want := range []string{"A & <b> ü", "altitude (km)", "100", "time (s)", "stage <1>"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the SVG lacks %q: %q", want, texts)
		}
	}
	if slices.Contains(texts, "too late") || slices.Contains(texts, "never") {
		t.Errorf("a mark outside the run is labelled: %q", texts)
	}

	_, stream, _ := bytes.Cut(written(t, "a.pdf", "90° 火", time, series, marks), []byte("stream\n"))
	inflater, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	if page, err := io.ReadAll(inflater); err != nil || !bytes.Contains(page, []byte("(90\xb0 ?)")) {
		t.Errorf("the PDF's page lacks its title in Windows-1252: %v", err)
	}

	img, err := png.Decode(bytes.NewReader(written(t, "a.PNG", "", time, series, nil)))
	if err != nil {
		t.Fatal(err)
	}
	lineAt := func(x int) int {
		for y := range img.Bounds().Dy() {
			if color.RGBAModel.Convert(img.At(x, y)) == seriesInks[0] {
				return y
			}
		}
		return -1
	}
	if left, right := lineAt(300), lineAt(1200); right < 0 || left <= right {
		t.Errorf("the line should rise, but passes rows %d and %d", left, right)
	}
}

func TestAwkwardData(t *testing.T) {
	nan := math.NaN()
	for name, values := range map[string][]float64{
		"no samples": {}, "one": {3}, "constant": {7, 7, 7}, "zero": {0, 0}, "gaps only": {nan, math.Inf(1)},
		"huge": {-math.MaxFloat64, math.MaxFloat64}, "tiny": {0, 5e-324}, "rounding": {1, 1 + 1e-15},
	} {
		time := sample(len(values), func(i float64) float64 { return i })
		series := slices.Repeat([]Series{{strings.Repeat("long", 500), "m", values}}, MaxSeries)
		data := written(t, "a.svg", name, time, series, []Mark{{0, "start"}})
		if bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Inf")) {
			t.Errorf("%s: a coordinate is not finite", name)
		}
		if empty := slices.Contains(svgTexts(t, data), "no values"); empty != !slices.ContainsFunc(values, finite) {
			t.Errorf("%s: shown as empty: %v", name, empty)
		}
	}
}

func TestRefusals(t *testing.T) {
	one := []Series{{"a", "", []float64{1, 2}}}
	for _, tc := range []struct {
		file   string
		time   []float64
		series []Series
		want   string
	}{
		{"a.jpg", []float64{0, 1}, one, ".png, .svg or .pdf"},
		{"a.svg", []float64{0, 1}, nil, "1 to 24 signals, not 0"},
		{"a.svg", []float64{0, 1}, slices.Repeat(one, 25), "not 25"},
		{"a.svg", []float64{0}, one, "2 values for 1 times"},
		{"a.svg", []float64{1, 0}, one, "in order"},
		{"missing/a.svg", []float64{0, 1}, one, "missing"},
	} {
		if err := Write(filepath.Join(t.TempDir(), tc.file), "", tc.time, tc.series, nil); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got %v; want %q", err, tc.want)
		}
	}
}

func TestAxisLabels(t *testing.T) {
	for _, tc := range []struct {
		lo, hi     float64
		unit, want string
	}{
		{0, 100e3, "m", "km: 0 20 40 60 80 100"},
		{0, 2000, "m", "m: 0 500 1000 1500 2000"},
		{-0.2, 0.2, "", ": -0.2 -0.1 0.0 0.1 0.2"},
		{0, 4e-9, "Pa", "×1e-9 Pa: 0 1 2 3 4"},
		{0, 4 * 3600, "s", "h: 0 1 2 3 4"},
		{100, 100, "", ": 90 95 100 105 110"},
	} {
		a := newAxis(tc.lo, tc.hi, tc.unit, 0, 4)
		got := a.unit + ":"
		for _, tick := range a.ticks {
			got += " " + tick.label
		}
		if got != tc.want {
			t.Errorf("got %q; want %q", got, tc.want)
		}
	}
}

func TestAxisCoversAnyRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, q := rapid.Float64().Draw(t, "p"), rapid.Float64().Draw(t, "q")
		a := newAxis(min(p, q), max(p, q), "m", 0.06, 4)
		inside := func(v float64) bool { return a.place(v) >= 0 && a.place(v) <= 1 }
		if !inside(p) || !inside(q) || len(a.ticks) < 2 || len(a.ticks) > 8 || a.ticks[0].label == a.ticks[1].label {
			t.Fatalf("%+v", a)
		}
	})
}

func TestDecimate(t *testing.T) {
	nan := math.NaN()
	values := []float64{5, 6, 9, 4, 1, 3, 2, 2, nan, nan, 7, nan}
	want := [][]int{{0, 2, 4, 5, 6, 7}, {10}}
	if diff := cmp.Diff(want, decimate(values, []int{6, 8, 10, 12})); diff != "" {
		t.Error(diff)
	}

	time := sample(1e6, func(i float64) float64 { return i })
	values = sample(len(time), math.Sin)
	values[123456] = 50
	x := newAxis(0, 1e6, "", 0, 4)
	kept := slices.Concat(decimate(values, columnEnds(time, &x, 1000))...)
	if len(kept) > 4004 || !slices.Contains(kept, 123456) {
		t.Errorf("kept %d samples; the spike among them: %v", len(kept), slices.Contains(kept, 123456))
	}
}

func TestLabelsNeverOverlap(t *testing.T) {
	pen, err := newPen()
	if err != nil {
		t.Fatal(err)
	}
	x := newAxis(0, 100, "s", 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		var marks []Mark
		for i, at := range rapid.SliceOfN(rapid.Float64Range(0, 100), 1, 40).Draw(t, "times") {
			marks = append(marks, Mark{at, fmt.Sprint("stage ", i)})
		}
		placed, rows := placeMarks(marks, &x, 400, pen)
		placed = slices.DeleteFunc(placed, func(m placedMark) bool { return m.label == "" })
		if len(placed) == 0 {
			t.Fatal("no label was placed")
		}
		for i, m := range placed {
			overlaps := func(o placedMark) bool { return o.row == m.row && o.left < m.right && m.left < o.right }
			if m.left < 0 || m.right > 400 || m.row >= rows || slices.ContainsFunc(placed[:i], overlaps) {
				t.Fatalf("%+v is misplaced among %+v", m, placed)
			}
		}
	})
}

func BenchmarkWriteMillionSamples(b *testing.B) {
	time := sample(1e6, func(i float64) float64 { return i / 50 })
	series := slices.Repeat([]Series{{"wave", "m", sample(len(time), func(i float64) float64 { return math.Sin(i/1e4) + math.Sin(i)/5 })}}, 4)
	path := filepath.Join(b.TempDir(), "a.png")
	for b.Loop() {
		if err := Write(path, "", time, series, nil); err != nil {
			b.Fatal(err)
		}
	}
}
