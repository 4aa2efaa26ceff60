package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestMediansOfGoTestsOutput(t *testing.T) {
	r := parse("goos: linux\ncpu: Some CPU @ 3 GHz\n" +
		"BenchmarkSwarm/100-2   \t   1\t   9 ns/op\t 1.5 B/vessel\n" +
		"BenchmarkSwarm/100-2   \t  10\t   2 ns/op\t 2.5 B/vessel\n" +
		"BenchmarkSwarm/100     \t 100\t   4 ns/op\n" +
		"BenchmarkSwarm/1000-2  \t   1\t  70 ns/op\n--- SKIP: BenchmarkOther\nPASS\n")
	for f, want := range map[figure]float64{{"Swarm/100", "ns/op"}: 4, {"Swarm/100", "B/vessel"}: 2, {"Swarm/1000", "ns/op"}: 70} {
		if got, err := r.Of(f.benchmark, f.unit); got != want || err != nil {
			t.Errorf("%v: %g, %v; want %g", f, got, err, want)
		}
	}
	if _, err := r.Of("Other", "ns/op"); err == nil || r.CPU != "Some CPU @ 3 GHz" {
		t.Errorf("a skipped benchmark gave %v, on %q", err, r.CPU)
	}
}

// With 1 for every figure, the page must read as the published one does, but for its numbers and verdicts.
func TestPublishedPageComesFromTheTemplate(t *testing.T) {
	var everyFigure strings.Builder
	for _, m := range regexp.MustCompile(`\.Of "(.*?)" "(.*?)"`).FindAllStringSubmatch(page, -1) {
		everyFigure.WriteString("Benchmark" + m[1] + " 1 1 " + m[2] + "\n")
	}
	var got strings.Builder
	err := render(&got, func(pkg, pattern string, _ ...string) (string, error) {
		files, _ := filepath.Glob(filepath.Join("../..", pkg, "*_test.go"))
		for _, file := range files {
			if text, _ := os.ReadFile(file); regexp.MustCompile(`func Benchmark(` + pattern + `)\(`).Match(text) {
				return everyFigure.String(), nil
			}
		}
		t.Errorf("%s has no benchmark %s", pkg, pattern)
		return everyFigure.String(), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	published, err := os.ReadFile(filepath.Join("../..", output))
	if err != nil {
		t.Fatal(err)
	}
	measured := regexp.MustCompile(`Measured on .*|[\d,.]+|\bmet\b|\*\*missed\*\*|\r`)
	if measured.ReplaceAllString(got.String(), "") != measured.ReplaceAllString(string(published), "") {
		t.Errorf("%s differs from page.md: edit that, and go run ./internal/perf", output)
	}
}
