package lint

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

const ignoreMark = "gantry:ignore"

// unsilenced returns a file's problems, less those that its comments switch off.
func (c *checker) unsilenced(file string) []Problem {
	type silence struct {
		line int // 0 for all
		rule string
	}
	silenced := map[silence]bool{}
	var waiting []string // for the next line that is not a comment
	for i, line := range lines(file) {
		code, comment, _ := strings.Cut(line, "//")
		if _, list, ok := strings.Cut(comment, ignoreMark); ok {
			list, wholeFile := strings.CutPrefix(list, "-file")
			list, _, _ = strings.Cut(list, "//") // the reason
			rules, err := ParseRules(list)
			if pos := (cfg.Pos{File: file, Line: i + 1}); err != nil {
				c.add(pos, Warning, ruleComment, "%v", err)
			} else if rules == nil {
				c.add(pos, Warning, ruleComment, "name the rules to ignore after %s", ignoreMark)
			}
			for _, rule := range rules {
				if wholeFile {
					silenced[silence{0, rule}] = true
				} else {
					waiting = append(waiting, rule)
				}
			}
		}
		if strings.TrimSpace(code) != "" {
			for _, rule := range waiting {
				silenced[silence{i + 1, rule}] = true
			}
			waiting = nil
		}
	}
	return slices.DeleteFunc(c.found[file], func(p Problem) bool { return silenced[silence{0, p.Rule}] || silenced[silence{p.Line, p.Rule}] })
}
