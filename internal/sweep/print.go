package sweep

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gantry-sim/gantry/internal/plot"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sweep/stats"
)

// Headline counts the runs.
func (s *Summary) Headline() string {
	line := fmt.Sprintf("%s, seed %d: %d of %d runs ok", s.Scenario, s.Seed, s.OK, s.Runs)
	if s.Failed > 0 {
		line += fmt.Sprintf(", %d failed", s.Failed)
	}
	if s.Errors > 0 {
		line += fmt.Sprintf(", %d could not be flown", s.Errors)
	}
	return report.Plain(line)
}

// Write prints the summary for people.
func (s *Summary) Write(out io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (95 %% confidence: %.1f to %.1f %% ok)\n\n", s.Headline(), math.Floor(1000*s.OKInterval[0])/10, math.Ceil(1000*s.OKInterval[1])/10)
	table, width := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight), 0
	for _, c := range s.Columns {
		width = max(width, len([]rune(c.heading())))
	}
	fmt.Fprintf(table, "%*s\tmean\tdeviation\tmin\t5 %%\t50 %%\t95 %%\tmax\t\n", width, "")
	var words []string
	for _, c := range s.Columns {
		if c.Figures == nil {
			words = append(words, fmt.Sprintf("  %-*s  %s\n", width, c.heading(), c.listWords()))
			continue
		}
		fmt.Fprintf(table, "%-*s\t", width, c.heading())
		for _, x := range []float64{c.Mean, c.Deviation, c.Min, c.P5, c.P50, c.P95, c.Max} {
			fmt.Fprint(table, c.format(x), "\t")
		}
		if c.Count < s.Runs-s.Errors {
			fmt.Fprintf(table, "  of %d runs", c.Count)
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	text.WriteString(strings.Join(words, ""))
	if d := s.Dispersion; d != nil && d.Major > 0 {
		fmt.Fprintf(&text, "\n%s. Half are within %s of it.\n%s.\n", d.where(), metres(d.CEP), d.ellipse())
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (s *Spread) heading() string {
	if s.Unit == "" {
		return report.Plain(s.Name)
	}
	return report.Plain(s.Name + " (" + s.Unit + ")")
}

func (s *Spread) listWords() string {
	var list []string
	for _, w := range s.Words {
		list = append(list, fmt.Sprintf("%s ×%d", report.Plain(w.Value), w.Runs))
	}
	if list == nil {
		return "no values"
	}
	return strings.Join(list, ", ")
}

// format shows three digits of the deviation, within nine of the values.
func (f *Figures) format(x float64) string {
	size := max(-f.Min, f.Max)
	grain := max(f.Deviation/100, size*1e-8)
	switch {
	case size == 0:
		return "0"
	case size > 1e12 || size < 1e-6:
		return strconv.FormatFloat(x, 'e', 3, 64)
	case f.Deviation < size*1e-9 && f.Min == math.Trunc(f.Min):
		grain = 1
	case f.Deviation < size*1e-9:
		grain = size * 1e-4
	}
	return fixed(x, max(0, -int(math.Floor(math.Log10(grain)))))
}

// fixed never writes −0.
func fixed(x float64, decimals int) string {
	if math.Abs(x) < math.Pow10(-decimals)/2 {
		x = 0
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func metres(x float64) string {
	if x >= 1e4 {
		return fmt.Sprintf("%.1f km", x/1000)
	}
	return fmt.Sprintf("%.*f m", min(3, max(0, 2-int(math.Log10(x+1e-3)))), x)
}

func (d *Dispersion) where() string {
	return report.Plain(fmt.Sprintf("%d runs ended about %s°, %s° on %s", d.Count, fixed(d.Latitude, 5), fixed(d.Longitude, 5), d.Body))
}

func (d *Dispersion) ellipse() string {
	return fmt.Sprintf("The 95 %% ellipse reaches %s each way along %03.0f°, and %s across", metres(d.Major), d.Bearing, metres(d.Minor))
}

// Plot draws the dispersion, and a histogram of each column whose numbers differ from run to run.
func (t *Table) Plot(path string, s *Summary) error {
	page := plot.Spread{Title: s.Headline()}
	for _, r := range t.Rows {
		page.Flagged = append(page.Flagged, r.Result != OK)
	}
	for _, c := range s.Columns {
		if c.Figures != nil && c.Min < c.Max && len(page.Histograms) < plot.MaxSeries {
			page.Histograms = append(page.Histograms, plot.Histogram{
				Series: plot.Series{Name: c.Name, Unit: c.Unit, Values: c.numbers}, Cause: c.Varied, Lines: []float64{c.P5, c.P50, c.P95},
			})
		}
	}
	page.Legend = "Dashed lines: the 5th, 50th and 95th percentiles. Grey: what was varied. Red: runs that are not ok."
	if d := s.Dispersion; d != nil {
		page.Map = &plot.Map{Heading: d.where(), Caption: d.ellipse() + "; the inner one is 50 %.", East: d.east, North: d.north, Flagged: d.failed}
		for _, share := range []float64{0.95, 0.5} {
			page.Map.Rings = append(page.Map.Rings, stats.EllipseOf(d.east, d.north, share).Edge)
		}
	}
	return page.Write(path)
}
