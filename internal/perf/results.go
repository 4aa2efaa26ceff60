package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// results are what one `go test -bench` printed.
type results struct {
	CPU    string
	values map[figure][]float64
}

type figure struct{ benchmark, unit string }

var resultLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-\d+)?\s+\d+\s(.*)`)

func parse(output string) *results {
	r := &results{values: map[figure][]float64{}}
	for line := range strings.Lines(output) {
		if cpu, ok := strings.CutPrefix(line, "cpu:"); ok {
			r.CPU = strings.TrimSpace(cpu)
		}
		m := resultLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		for pair := range slices.Chunk(strings.Fields(m[2]), 2) {
			if x, err := strconv.ParseFloat(pair[0], 64); err == nil && len(pair) == 2 {
				f := figure{m[1], pair[1]}
				r.values[f] = append(r.values[f], x)
			}
		}
	}
	return r
}

// Of is the median of a benchmark's figures in a unit. One that was skipped is an error, so that
// the page never has a gap.
func (r *results) Of(benchmark, unit string) (float64, error) {
	values := slices.Sorted(slices.Values(r.values[figure{benchmark, unit}]))
	n := len(values)
	if n == 0 {
		return 0, fmt.Errorf("the benchmark %s gave no %s; run it with -v to see what it lacks", benchmark, unit)
	}
	return (values[(n-1)/2] + values[n/2]) / 2, nil
}
