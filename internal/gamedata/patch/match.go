package patch

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/cfg"
)

func wild(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// like reports whether text fits a pattern, in which * is any run of characters and ? is one.
func like(text, pattern string) bool {
	if text == pattern {
		return true
	}
	star, resume := -1, 0 // the last *, and where in the text it would stop matching next
	for t, p := 0, 0; t < len(text) || p < len(pattern); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			if star, resume, p = p, t, p+1; p == len(pattern) {
				return true
			}
		case t < len(text) && p < len(pattern) && pattern[p] == '?':
			_, size := utf8.DecodeRuneInString(text[t:])
			t, p = t+size, p+1
		case t < len(text) && p < len(pattern) && pattern[p] == text[t]:
			t, p = t+1, p+1
		case star >= 0 && resume < len(text):
			_, size := utf8.DecodeRuneInString(text[resume:])
			resume += size
			t, p = resume, star+1
		default:
			return false
		}
	}
	return true
}

// english returns a localisation tag's text, and any other value as it is.
func english(texts map[string]string, value string) string {
	if strings.HasPrefix(value, "#") {
		if text, ok := texts[value]; ok {
			return text
		}
	}
	return value
}

// number reads a value as .NET does, which knows no hexadecimal or underscores.
func number(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && (decimal(text) || strings.HasSuffix(text, "Infinity") || text == "NaN")
}

func decimal(text string) bool {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	return true
}

// selector picks among a node's children: TYPE[name],index:HAS[…].
type selector struct {
	kind, name string
	named      bool
	index      int
	every      bool
	has        condition
}

func (s *selector) fits(n *cfg.Node) bool {
	if !like(n.Name, s.kind) {
		return false
	}
	if !s.named {
		return true
	}
	name, has := n.Lookup("name")
	return has && like(name, s.name)
}

// pick returns the indices of the children that it means. An index past either end means that end.
func (s *selector) pick(n *cfg.Node) []int {
	var found []int
	for i, c := range n.Nodes {
		if s.fits(c) {
			found = append(found, i)
		}
	}
	if found == nil {
		return nil
	}
	at := min(s.index, len(found)-1)
	if at < 0 {
		at = max(0, len(found)+at)
	}
	if !s.every && s.has == nil {
		return found[at : at+1]
	}
	return slices.DeleteFunc(found[at:], func(i int) bool { return !s.has.holds(n.Nodes[i]) })
}

// cutHas parts balanced text into what comes before its :HAS, what is inside that, and what follows.
func cutHas(text string) (head, has, tail string) {
	head, rest, found := strings.Cut(text, ":HAS[")
	end := strings.LastIndexByte(rest, ']')
	if !found || end < 0 {
		return text, "", ""
	}
	return head, rest[:end], rest[end+1:]
}

// selector reads balanced text.
func (r *run) selector(pos cfg.Pos, text string) selector {
	head, has, tail := cutHas(text)
	if tail != "" && tail != ",*" {
		r.report(false, pos, RuleIgnored, "%.40q after the :HAS is ignored: it takes every match", tail)
	}
	head, index, indexed := strings.Cut(head, ",")
	s := selector{every: index == "*", has: r.condition(pos, has, 0)}
	var err error
	if s.index, err = strconv.Atoi(index); err != nil && indexed && !s.every {
		s.index = 0
		r.report(false, pos, RuleIgnored, "%.40q is no index, so it is ignored; only a top patch takes a list of names", index)
	}
	s.kind, s.name, s.named = strings.Cut(head, "[")
	s.name, _, _ = strings.Cut(s.name, "[")
	if s.name = strings.ReplaceAll(s.name, "]", ""); strings.Contains(s.kind, ":") || strings.Contains(head, "]:") || strings.Contains(s.name, "|") {
		r.report(false, pos, RuleIgnored, "%.80s is taken as one name: inside a patch there is no | and no pass, and :HAS must be in capitals", head)
	}
	return s
}

// condition is a :HAS: all of its tests must hold.
type condition []test

// test is @NODE[name], !NODE[name], #key[value] or ~key[value], with a :HAS of its own.
type test struct {
	sign byte
	selector
	compare byte // '<' or '>', with bound
	bound   float64
	source  string
	texts   map[string]string
}

func (r *run) condition(pos cfg.Pos, text string, depth int) (c condition) {
	if text == "" {
		return nil
	}
	if depth == maxDepth {
		r.report(true, pos, RuleSyntax, ":HAS may nest %d deep", maxDepth)
		return condition{{}}
	}
	for _, piece := range SplitTests(text) {
		if piece == "" {
			continue
		}
		head, inner, _ := cutHas(piece)
		t := test{selector: selector{has: r.condition(pos, inner, depth+1)}, source: piece, texts: r.Texts}
		if head != "" {
			t.sign = head[0]
			t.kind, t.name, t.named = strings.Cut(head[1:], "[")
		}
		var rest string
		if end := strings.IndexAny(t.name, "[]"); end >= 0 {
			t.name, rest = t.name[:end], t.name[end+1:]
		}
		switch {
		case !strings.ContainsRune("@!#~", rune(t.sign)):
			r.report(false, pos, RuleIgnored, "%.60s never holds: a test starts with @ or ! for a node, or # or ~ for a value", piece)
		case rest != "":
			r.report(false, pos, RuleIgnored, "%.60q is ignored: tests are parted by commas, and :HAS has no \"or\"", rest)
		case strings.ContainsAny(t.name, "|") && (t.sign == '@' || t.sign == '!'):
			r.report(false, pos, RuleIgnored, "%.60s is taken as one name: :HAS has no \"or\"", t.name)
		}
		if len(t.name) > 1 && (t.name[0] == '<' || t.name[0] == '>') {
			if bound, ok := number(t.name[1:]); ok {
				t.compare, t.bound = t.name[0], bound
			}
		}
		c = append(c, t)
	}
	return c
}

func (c condition) holds(n *cfg.Node) bool {
	for i := range c {
		if !c[i].holds(n) {
			return false
		}
	}
	return true
}

func (t *test) holds(n *cfg.Node) bool {
	switch t.sign {
	case '@', '!':
		return slices.ContainsFunc(n.Nodes, func(c *cfg.Node) bool { return t.fits(c) && t.has.holds(c) }) == (t.sign == '@')
	case '#':
		return t.hasValue(n) && t.has.holds(n)
	case '~':
		if t.named && t.name == "" {
			return !n.Has(t.kind) && t.has.holds(n)
		}
		return !t.hasValue(n) && t.has.holds(n)
	}
	return false
}

func (t *test) hasValue(n *cfg.Node) bool {
	for i := range n.Values {
		v := &n.Values[i]
		if v.Key != t.kind {
			continue
		}
		if t.compare == 0 {
			if !t.named || like(v.Text, t.name) || strings.HasPrefix(v.Text, "#") && like(english(t.texts, v.Text), t.name) {
				return true
			}
		} else if f, ok := number(v.Text); ok && (t.compare == '<' && f < t.bound || t.compare == '>' && f > t.bound) {
			return true
		}
	}
	return false
}

// SplitTests cuts the inside of a :HAS into the tests that must all hold.
func SplitTests(text string) []string { return splitOutside(text, ",&") }
