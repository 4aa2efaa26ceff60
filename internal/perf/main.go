// Command perf runs the benchmarks that page.md names, and writes docs/performance.md from it.
// Run it from the checkout, on a machine that is doing nothing else.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"text/template"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:embed page.md
var page string

const output = "docs/performance.md"

func main() {
	var text bytes.Buffer
	err := render(&text, goTest)
	if err == nil {
		err = os.WriteFile(output, text.Bytes(), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "perf:", err)
		os.Exit(1)
	}
}

// goTest runs benchmarks, and shows their output as it comes.
func goTest(pkg, pattern string, flags ...string) (string, error) {
	var said strings.Builder
	c := exec.Command("go", append([]string{"test", pkg, "-run=^$", "-bench=^Benchmark(" + pattern + ")$"}, flags...)...)
	c.Stdout, c.Stderr = io.MultiWriter(&said, os.Stderr), os.Stderr
	err := c.Run()
	return said.String(), err
}

// render fills in the page with what run prints.
func render(w io.Writer, run func(pkg, pattern string, flags ...string) (string, error)) error {
	verdict := func(met bool) string {
		if met {
			return "met"
		}
		return "**missed**"
	}
	t, err := template.New(output).Funcs(template.FuncMap{
		"bench": func(pkg, pattern string, flags ...string) (*results, error) {
			said, err := run(pkg, pattern, flags...)
			return parse(said), err
		},
		"under":   func(limit, x float64) string { return verdict(x < limit) },
		"atLeast": func(limit, x float64) string { return verdict(x >= limit) },
		"over":    func(divisor, x float64) float64 { return x / divisor },
		"round": func(decimals int, x float64) string {
			return message.NewPrinter(language.English).Sprintf(fmt.Sprintf("%%.%df", decimals), x)
		},
		"cores":     runtime.NumCPU,
		"toolchain": func() string { return runtime.Version() + " on " + runtime.GOOS + "/" + runtime.GOARCH },
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, nil)
}
