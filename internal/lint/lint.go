// Package lint finds what the game and ModuleManager would silently misread in config files.
//
// Files are checked as they are written, so a patch for a mod that is absent is checked too. The patched
// install says only what exists. A mod by itself refers to much that is not there, so absence is an
// error only when the game's own files are present.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
)

// Problem is one finding.
type Problem struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Message  string   `json:"message"`

	cause string // problems that share one are told once
}

// Report is the outcome of a check.
type Report struct {
	Files    int       `json:"files"`
	Problems []Problem `json:"problems"` // by file and line; never nil
}

// Count returns how many problems have a severity.
func (r *Report) Count(s Severity) (n int) {
	for _, p := range r.Problems {
		if p.Severity == s {
			n++
		}
	}
	return n
}

// Options say what else is installed, and what not to report.
type Options struct {
	gamedata.Options
	Context  []string // folders that are read but not checked
	Disabled []string // rules
}

const (
	maxProblems = 1000 // in one file; errors may take as many again
	maxSearched = 5000 // values and nodes in a node that is searched once for each of them
)

type checker struct {
	*world
	disabled []string
	found    map[string][]Problem // by file; it has every file that is checked
	faulty   map[cfg.Pos]bool     // the lines that have a problem, even of a rule that is off
	cut      map[cfg.Pos]bool     // the headers that the reader has cut short
}

// Check reads files and folders as one install, and reports their problems.
func Check(paths []string, o Options) (*Report, error) {
	o.NoStandIns = true
	in, err := gamedata.ReadInstall(slices.Concat(o.Context, paths), o.Options)
	if err != nil {
		return nil, err
	}
	files, err := chosen(in, paths)
	if err != nil {
		return nil, err
	}
	w, err := newWorld(in)
	if err != nil {
		return nil, err
	}
	c := &checker{world: w, disabled: o.Disabled, found: map[string][]Problem{}, faulty: map[cfg.Pos]bool{}, cut: map[cfg.Pos]bool{}}
	var unreadable []error
	for _, f := range files {
		if f.Err == nil {
			c.found[f.Path] = nil
		} else if !slices.Contains(o.Disabled, ruleUnreadable) {
			unreadable = append(unreadable, f.Err)
		}
	}
	if unreadable != nil {
		return nil, errors.Join(unreadable...)
	}
	for _, f := range files {
		if f.Err == nil {
			c.syntax(f.File)
		}
	}
	c.patchProblems()
	for _, f := range files {
		if f.Err == nil {
			c.file(f.File)
		}
	}
	c.idlePatches()
	c.parts(files)
	return c.report(files), nil
}

// target is a file to check.
type target struct {
	*gamedata.File
	under string // the outermost of the paths that hold it
}

// chosen picks the install's files that lie under the paths.
func chosen(in *gamedata.Install, paths []string) (files []target, err error) {
	used := map[string]bool{}
	for _, path := range paths {
		used[absolute(path)] = false
	}
	for i := range in.Files {
		f, under := &in.Files[i], ""
		for at, last := absolute(f.Path), ""; at != last; at, last = filepath.Dir(at), at {
			if _, named := used[at]; named {
				used[at], under = true, at
			}
		}
		if under != "" {
			files = append(files, target{f, under})
		}
	}
	for _, path := range paths {
		if !used[absolute(path)] {
			return nil, fmt.Errorf("%s: there is no .cfg file to check here", path)
		}
	}
	return files, nil
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

func (c *checker) add(pos cfg.Pos, s Severity, rule, format string, args ...any) {
	c.addOnce("", pos, s, rule, format, args...)
}

// addOnce records a problem that is told only at the first place with its cause.
func (c *checker) addOnce(cause string, pos cfg.Pos, s Severity, rule, format string, args ...any) {
	list, checked := c.found[pos.File]
	if !checked {
		return
	}
	c.faulty[pos] = true
	if slices.Contains(c.disabled, rule) {
		return
	}
	p := Problem{pos.File, max(pos.Line, 1), s, rule, "", cause}
	switch {
	case len(list) < maxProblems, s == Error && len(list) < 2*maxProblems: // warnings must not crowd out the errors
		p.Message = fmt.Sprintf(format, args...)
	case list[len(list)-1].Rule == ruleTooMany, slices.Contains(c.disabled, ruleTooMany):
		return
	default:
		p.Severity, p.Rule, p.Message, p.cause = Warning, ruleTooMany, "further problems are left out", ""
	}
	c.found[pos.File] = append(list, p)
}

// has reports whether a line has a problem already, which would explain another.
func (c *checker) has(pos cfg.Pos) bool { return c.faulty[pos] }

func (c *checker) report(files []target) *Report {
	var all []Problem
	for _, f := range files {
		if len(c.found[f.Path]) == 0 {
			continue
		}
		for _, p := range c.unsilenced(f.Path) {
			if f.Spare { // the game does not load it: it may be a template, or an old copy
				p.Severity = Warning
			}
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, ruleIndex(a.Rule)-ruleIndex(b.Rule), cmp.Compare(a.Message, b.Message))
	})
	all = slices.Compact(all)
	places := map[[2]string]int{}
	for _, p := range all {
		places[[2]string{p.Rule, p.cause}]++
	}
	r := &Report{Files: len(c.found), Problems: []Problem{}}
	for _, p := range all {
		if key := [2]string{p.Rule, p.cause}; p.cause != "" {
			if places[key] == 0 {
				continue
			} else if places[key] > 1 {
				p.Message += fmt.Sprintf(" (and %d more like it)", places[key]-1)
			}
			places[key] = 0
		}
		r.Problems = append(r.Problems, p)
	}
	return r
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// lines reads a file again, for what the reader drops: comments and indentation.
// One that has gone since has no lines.
func lines(file string) []string {
	data, _ := os.ReadFile(file)
	text, _ := cfg.Text(data)
	return strings.Split(lineEnds.Replace(text), "\n")
}
