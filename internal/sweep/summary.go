package sweep

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gantry-sim/gantry/internal/sim/signal"
	"github.com/gantry-sim/gantry/internal/sweep/stats"
)

// How much of a long list a summary keeps.
const (
	maxFailures = 100
	maxWords    = 20
)

// Summary describes a finished sweep. Its JSON is promised to users.
type Summary struct {
	Scenario string `json:"scenario"`
	Seed     int64  `json:"seed"`
	Runs     int    `json:"runs"`
	OK       int    `json:"ok"`
	Failed   int    `json:"failed"`
	Errors   int    `json:"errors"`
	// OKInterval is the 95 % confidence interval of the share of runs that are OK.
	OKInterval [2]float64  `json:"okInterval"`
	Columns    []Spread    `json:"columns"`
	Dispersion *Dispersion `json:"dispersion"` // nil if no run ended anywhere
	Failures   []Failure   `json:"failures"`   // the first runs that are not OK
}

// Failure is a run that is not OK.
type Failure struct {
	Run    int    `json:"run"`
	Result string `json:"result"`
	Note   string `json:"note"`
}

// Spread describes a column, over the runs that have a value in it: a finite one, if it is of numbers.
type Spread struct {
	Name   string `json:"name"`
	Unit   string `json:"unit"`
	Varied bool   `json:"varied"`
	Count  int    `json:"count"`
	*Figures
	Words []Word `json:"values,omitempty"` // the commonest, if it is not of numbers

	numbers []float64 // for each run; NaN if it has none
}

// Figures describe numbers.
type Figures struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Min       float64 `json:"min"`
	P1        float64 `json:"p1"`
	P5        float64 `json:"p5"`
	P25       float64 `json:"p25"`
	P50       float64 `json:"p50"`
	P75       float64 `json:"p75"`
	P95       float64 `json:"p95"`
	P99       float64 `json:"p99"`
	Max       float64 `json:"max"`
	MinRun    int     `json:"minRun"`
	MaxRun    int     `json:"maxRun"`
}

// Word is a value that is not a number, and how many runs have it.
type Word struct {
	Value string `json:"value"`
	Runs  int    `json:"runs"`
}

// Summary describes a table that has all of its rows.
func (t *Table) Summary() *Summary {
	s := &Summary{Scenario: t.Kit.Scenario.Name, Seed: t.Seed, Runs: len(t.Rows), Failures: []Failure{}, Dispersion: t.dispersion()}
	counts, values := map[string]int{}, make([][]string, len(t.Rows))
	for i, r := range t.Rows {
		if counts[r.Result]++; r.Result != OK && len(s.Failures) < maxFailures {
			s.Failures = append(s.Failures, Failure{r.Run, r.Result, r.Note})
		}
		values[i] = t.Values(r.Run)
	}
	s.OK, s.Failed, s.Errors = counts[OK], counts[Failed], counts[Error]
	s.OKInterval[0], s.OKInterval[1] = stats.Wilson(s.OK, s.Runs)
	for i, c := range t.Varied {
		s.Columns = append(s.Columns, t.spread(c, true, func(row int) string { return values[row][i] }))
	}
	for i, c := range t.Measured {
		s.Columns = append(s.Columns, t.spread(c, false, func(row int) string {
			if t.Rows[row].Cells == nil {
				return ""
			}
			return t.Rows[row].Cells[i]
		}))
	}
	return s
}

func (t *Table) spread(c Column, varied bool, cell func(row int) string) Spread {
	s := Spread{Name: c.Name, Unit: c.Unit, Varied: varied}
	if c.Kind != signal.Number {
		s.countWords(len(t.Rows), cell)
		return s
	}
	s.numbers = make([]float64, len(t.Rows))
	for i := range s.numbers {
		var err error
		if s.numbers[i], err = strconv.ParseFloat(cell(i), 64); err != nil || math.Abs(s.numbers[i]) > 1e150 { // its square must be finite
			s.numbers[i] = math.NaN()
		}
	}
	sample := stats.Of(s.numbers)
	if s.Count = len(sample); s.Count > 0 {
		p := sample.Percentile
		s.Figures = &Figures{
			stats.Mean(sample), sample.Deviation(), p(0), p(1), p(5), p(25), p(50), p(75), p(95), p(99), p(100),
			slices.Index(s.numbers, p(0)) + 1, slices.Index(s.numbers, p(100)) + 1,
		}
	}
	return s
}

func (s *Spread) countWords(rows int, cell func(row int) string) {
	counts := map[string]int{}
	for i := range rows {
		if word := cell(i); word != "" {
			counts[word]++
			s.Count++
		}
	}
	s.Words = commonest(counts)
	s.Words = s.Words[:min(len(s.Words), maxWords)]
}

func commonest(counts map[string]int) (words []Word) {
	for word, runs := range counts {
		words = append(words, Word{word, runs})
	}
	slices.SortFunc(words, func(a, b Word) int { return cmp.Or(cmp.Compare(b.Runs, a.Runs), cmp.Compare(a.Value, b.Value)) })
	return words
}
