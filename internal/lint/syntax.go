package lint

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
)

// syntax grades the reader's warnings.
func (c *checker) syntax(f *gamedata.File) {
	hinted := false
	for _, w := range f.Warnings {
		severity, hint, cause := Error, "", ""
		switch w.Rule {
		case "missing-brace", "surplus-brace":
			if !hinted {
				hint, hinted = braceHint(lines(f.Path), w.Rule == "missing-brace"), true
			}
		case "dropped-line":
			text := quoted(w.Msg)
			if severity, hint = gradeDropped(text); !strings.ContainsFunc(text, unicode.IsLetter) {
				cause = "decoration" // some mods rule off every section
			}
		case "cut-name":
			name := quoted(w.Msg)
			if severity = errorIf(strings.ContainsAny(name, "[:")); severity == Error {
				c.cut[w.Pos] = true
				hint = "; leave the space out, or write ? for one in a name"
			}
		case "unnamed-node":
		default:
			severity = Warning
		}
		c.addOnce(cause, w.Pos, severity, w.Rule, "%s%s", w.Msg, hint)
	}
}

// quoted returns the text that one of the reader's messages is about.
func quoted(msg string) string {
	text, _ := strconv.QuotedPrefix(msg[max(0, strings.IndexByte(msg, '"')):])
	text, _ = strconv.Unquote(text)
	return text
}

var (
	lostRemoval = regexp.MustCompile(`^[!-][A-Za-z_]\S*$`)
	lostPatch   = regexp.MustCompile(`^[@%+$&][A-Za-z_]`)
	lostValue   = regexp.MustCompile(`^[A-Za-z_]\w*[\s:]+(?i:true|false|[-+.\d][-+.\de,\s]*)$`)
	wrongMark   = regexp.MustCompile(`^(#|;|--|/|\\|\*)`)
)

// gradeDropped tells a line that was meant to be read from prose and decoration.
func gradeDropped(text string) (Severity, string) {
	first, rest, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " ")
	switch {
	case lostRemoval.MatchString(text):
		return Error, `; to remove a node put "{ }" after it, and to remove a value "= x"`
	case lostPatch.MatchString(text), lostValue.MatchString(text):
		return Error, ""
	case game().anywhere[strings.TrimSuffix(first, ":")] && (!strings.Contains(rest, " ") || game().scopes["PART"].has(first)):
		return Error, ""
	case wrongMark.MatchString(text) && !textTag.MatchString(first):
		return Warning, "; only // starts a comment"
	}
	return Warning, ""
}

// braceHint uses indentation to say where the braces first go wrong, which may be far from where it shows.
func braceHint(lines []string, missing bool) (hint string) {
	type brace struct{ line, indent int }
	var open []brace
	suspect := func(format string, line int) {
		if hint == "" {
			hint = fmt.Sprintf("; by the indentation, "+format, line)
		}
	}
	const unclosed, unopened = `the "{" of line %d is not closed`, `the "}" of line %d has no "{"`
	for i, line := range lines {
		code, _, _ := strings.Cut(line, "//")
		text := strings.TrimLeft(code, " \t")
		margin := code[:len(code)-len(text)]
		indent := len(margin) + 3*strings.Count(margin, "\t")
		for column := range len(text) {
			switch last, leads := len(open)-1, column == 0; text[column] {
			case '{':
				if last < 0 && (missing || indent == 0) {
					hint = "" // all before this top node was only untidy
				} else if missing && leads && indent > 0 && open[last].indent == indent {
					suspect(unclosed, open[last].line)
				}
				open = append(open, brace{i + 1, indent})
			case '}':
				switch {
				case last < 0:
					return hint
				case leads && missing && last > 0 && indent < open[last].indent && indent == open[last-1].indent:
					suspect(unclosed, open[last].line)
				case leads && !missing && indent > open[last].indent:
					suspect(unopened, i+1)
				}
				open = open[:last]
			}
		}
	}
	return hint
}

// strayValues reports the values outside every node, once.
func (c *checker) strayValues(root *cfg.Node) {
	if len(root.Values) > 0 {
		v := root.Values[0]
		c.add(at(root, v), Warning, ruleStray, "%.60q is outside every node (%d such in this file), so the game does not load it", v.Key, len(root.Values))
	}
}

func at(n *cfg.Node, v cfg.Value) cfg.Pos { return cfg.Pos{File: n.Pos.File, Line: v.Line} }
