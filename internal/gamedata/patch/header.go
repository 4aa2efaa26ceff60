package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// verb is what the sign before a key or a node's name asks for.
type verb byte

const (
	insert   verb = 0
	edit     verb = '@'
	copyOf   verb = '+'
	remove   verb = '!'
	set      verb = '%' // edit, or else create
	ensure   verb = '&' // create, unless it is there
	rename   verb = '|'
	paste    verb = '#'
	assignAt verb = '*' // a value somewhere else
)

func cutVerb(text string) (verb, string) {
	switch {
	case text == "":
		return insert, text
	case text[0] == '$':
		return copyOf, text[1:]
	case text[0] == '-':
		return remove, text[1:]
	case strings.IndexByte("@+!%&|#*", text[0]) >= 0:
		return verb(text[0]), text[1:]
	}
	return insert, text
}

// pass is when a patch runs: by stage, then by mod, then by step.
type pass struct {
	stage stage
	mod   string // in lower case
	step  step
}

type (
	stage int
	step  int
)

const (
	first stage = iota - 1
	legacy
	byMod
	last
	final
)

const (
	before step = iota + 1
	during
	after
)

func (a pass) compare(b pass) int {
	return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.mod, b.mod), cmp.Compare(a.step, b.step))
}

var passes = map[string]pass{
	"FIRST": {stage: first}, "BEFORE": {stage: byMod, step: before}, "FOR": {stage: byMod, step: during}, "AFTER": {stage: byMod, step: after},
	"LAST": {stage: last}, "FINAL": {stage: final},
}

// patch is a top node with a verb or tags.
type patch struct {
	Outcome
	verb    verb
	has     condition
	needs   string
	pass    pass
	passMod string // as it is written
	broken  bool
	body    *body
	faults  []Problem   // found in reading its body; kept only with Trace
	stopped string      // why it ran away, if it did
	facts   []*[]*entry // lists of the index that hold all its matches
}

func (p *patch) matches(n *cfg.Node) bool {
	if p.Names != nil {
		name, named := n.Lookup("name")
		if !named || !slices.ContainsFunc(p.Names, func(pattern string) bool { return like(name, pattern) }) {
			return false
		}
	}
	return p.has.holds(n)
}

func (p *patch) namesInFull(n *cfg.Node) bool {
	return n.Get("name") != "" && slices.Contains(p.Names, n.Get("name"))
}

// tag is one piece of a header: KEY[value]trailer.
type tag struct {
	key, value, trailer string
	bracketed           bool
}

// balanced reports whether every square bracket has its partner.
func balanced(text string) bool {
	depth := 0
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch text[i] {
		case '[':
			depth++
		case ']':
			depth--
		}
	}
	return depth == 0
}

// splitOutside cuts balanced text at each of some separators that no bracket holds.
func splitOutside(text, separators string) (pieces []string) {
	depth, from := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth == 0 && strings.IndexByte(separators, c) >= 0:
			pieces, from = append(pieces, text[from:i]), i+1
		}
	}
	return append(pieces, text[from:])
}

// readTag takes balanced text.
func readTag(text string) tag {
	key, rest, bracketed := strings.Cut(text, "[")
	t := tag{key: key, bracketed: bracketed}
	for i, depth := 0, 1; bracketed && depth > 0; i++ {
		switch rest[i] {
		case '[':
			depth++
		case ']':
			depth--
			t.value, t.trailer = rest[:i], rest[i+1:]
		}
	}
	return t
}

const unbalanced = "the square brackets of %.80s do not match; a space ends a node's name, so write ? for one"

// header reads a top node's name.
func (r *run) header(n *cfg.Node) *patch {
	p := &patch{Outcome: Outcome{Node: n}}
	fail := func(format string, args ...any) {
		p.broken = true
		r.report(true, n.Pos, RuleSyntax, format, args...)
	}
	warn := func(format string, args ...any) { r.report(false, n.Pos, RuleIgnored, format, args...) }
	var text string
	if p.verb, text = cutVerb(n.Name); !balanced(text) {
		fail(unbalanced, n.Name)
		return p
	}
	if p.verb != insert && p.verb != edit && p.verb != copyOf && p.verb != remove {
		fail("%c cannot stand before a top node; only @, +, $, ! and - can", p.verb)
	}
	seen := map[string]bool{}
	for i, piece := range splitOutside(text, ":") {
		t := readTag(piece)
		key := strings.ToUpper(t.key)
		when, isPass := passes[key]
		if isPass {
			key = "pass"
		}
		switch {
		case t.key == "" && (i == 0 || t.bracketed) || strings.ContainsAny(t.trailer, "[]"):
			fail("cannot read %.80q in the header; write TYPE[name]:TAG[value]", piece)
		case t.trailer != "":
			warn("%.40q after the brackets is ignored: a top patch acts on every match", t.trailer)
		}
		switch {
		case i == 0:
			if p.Type = t.key; t.bracketed && p.verb == insert {
				fail("a plain node takes no [name]; write @%.60s to patch it, or name = … inside it", n.Name)
			} else if t.value != "" {
				p.Names = strings.Split(strings.ReplaceAll(t.value, "|", ","), ",")
			} else if t.bracketed {
				warn("empty brackets match every %.40s", t.key)
			}
		case piece == "":
			warn("a colon with nothing after it is ignored")
		case key != "pass" && key != "HAS" && key != "NEEDS":
			warn("there is no tag :%.40s, so it is ignored; there are HAS, NEEDS, FIRST, BEFORE, FOR, AFTER, LAST and FINAL", t.key)
		case p.verb == insert && key != "NEEDS":
			fail("a plain node takes no :%s, so it is left out; only a patch does", t.key)
		case t.value == "" && when.stage != first && when.stage != final:
			fail(":%s needs something in square brackets", t.key)
		case seen[key]:
			warn("only the first %s of a header counts, so :%.60s is ignored", key, piece)
		case key == "NEEDS":
			p.needs = t.value
		case key == "HAS":
			p.has = r.condition(n.Pos, t.value, 0)
		case when.stage == first || when.stage == final:
			if p.pass = when; t.bracketed {
				warn(":%s takes no brackets", t.key)
			}
		default:
			p.pass, p.pass.mod, p.passMod = when, strings.ToLower(t.value), t.value
		}
		seen[key] = seen[key] || i > 0
	}
	return p
}
