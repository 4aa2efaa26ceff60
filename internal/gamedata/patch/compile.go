package patch

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/gantry-sim/gantry/cfg"
)

// body is the inside of a patch. Its values run first, then its nodes.
type body struct {
	values []valueOp
	nodes  []nodeOp
	loops  bool
}

// valueOp is one line: VERB key,index[element,separator] OPERATOR= text.
type valueOp struct {
	pos      cfg.Pos
	verb     verb
	key      string
	operator byte // 0, or one of +-*/!^
	text     string
	template *template // if the text has variables
	target   *path     // of assignAt

	indexed, every bool
	index          int
	vector         bool
	element        int // −1 for all
	separator      string
}

// nodeOp is one inner node.
type nodeOp struct {
	pos  cfg.Pos
	verb verb
	selector
	placed bool  // it is inserted at index
	source *path // of paste
	body   *body
}

const loopMarker = "MM_PATCH_LOOP"

// compile reads a patch's inside. What needs an absent mod is checked too, and then left out.
func (r *run) compile(n *cfg.Node, top bool) *body {
	b := new(body)
	for _, v := range n.Values {
		pos := cfg.Pos{File: n.Pos.File, Line: v.Line}
		key, met := r.cutNeeds(pos, v.Key)
		if op, ok := r.compileValue(pos, key, v.Text, top); ok && met {
			b.values = append(b.values, op)
		}
	}
	for _, c := range n.Nodes {
		name, met := r.cutNeeds(c.Pos, c.Name)
		if top && name == loopMarker {
			b.loops = met
		} else if op, ok := r.compileNode(c, name); ok && met {
			b.nodes = append(b.nodes, op)
		}
	}
	return b
}

func (r *run) compileNode(n *cfg.Node, name string) (op nodeOp, ok bool) {
	if !balanced(name) {
		r.report(true, n.Pos, RuleSyntax, unbalanced, name)
		return op, false
	}
	op.pos, op.body = n.Pos, r.compile(n, false)
	op.verb, name = cutVerb(name)
	switch op.verb {
	case insert, paste:
		op.kind = name
		if comma := strings.LastIndexByte(name, ','); comma > 0 {
			if index, err := strconv.Atoi(name[comma+1:]); err == nil {
				op.kind, op.index, op.placed = name[:comma], index, true
			}
		}
		if op.verb == paste { // its index also picks the node to paste
			op.source = r.path(n.Pos, name, false)
		} else if strings.ContainsAny(name, "[:") {
			r.report(false, n.Pos, RuleIgnored, "this adds a node that is called %.80s; put @ before it to patch one", name)
		}
	case rename, assignAt:
		r.report(false, n.Pos, RuleIgnored, "%c has no meaning before a node, so this one is ignored", op.verb)
		return op, false
	default:
		if op.selector = r.selector(n.Pos, name); op.verb == set && (op.every || op.has != nil) {
			r.report(false, n.Pos, RuleIgnored, "with ,* or :HAS, %% always adds a new node; use @ to change those that are there")
		}
	}
	return op, true
}

// inKey reports whether ModuleManager takes a character as part of a key.
func inKey(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_&-.?*#+/^!() ", c)
}

func (r *run) compileValue(pos cfg.Pos, key, text string, top bool) (op valueOp, ok bool) {
	op = valueOp{pos: pos, text: text, separator: ","}
	op.verb, key = cutVerb(key)
	if n := len(key); n > 1 && strings.IndexByte("+-*/!^", key[n-1]) >= 0 && (key[n-2] == ' ' || key[n-2] == '\t') {
		op.operator, key = key[n-1], strings.TrimSpace(key[:n-1])
	}
	fail := func(format string, args ...any) (valueOp, bool) {
		r.report(true, pos, RuleSyntax, format, args...)
		return op, false
	}
	warn := func(format string, args ...any) { r.report(false, pos, RuleIgnored, format, args...) }
	switch op.verb {
	case assignAt:
		op.target = r.path(pos, key, true)
		return op, true
	case paste:
		warn("a key that starts with # is left out of a patch; write %%#%.60s to add it", key)
		return op, false
	case rename:
		if top {
			return fail("a top node cannot be renamed")
		}
		return op, true
	default:
	}
	rest := op.readKey(key)
	switch {
	case op.key == "":
		return fail("cannot read the key %.60q", key)
	case (op.verb == set || op.verb == ensure) && (op.indexed || wild(op.key)):
		return fail("%c takes no index, and no * or ? in its key; an operator needs @, and a space before it", op.verb)
	case rest != "":
		warn("%.40q is ignored, so the key is %.60q", rest, op.key)
	case (op.verb == edit || op.verb == copyOf) && op.operator == 0 && strings.ContainsAny(op.key[len(op.key)-1:], "+-*/!^"):
		warn("this looks for a key that is called %.60q; an operator needs a space before it", op.key)
	case (op.verb == edit || op.verb == copyOf) && wild(op.key):
		warn("%c finds no key by * or ?, so this line does nothing", op.verb)
	case op.operator != 0 && op.verb != edit && op.verb != copyOf && op.verb != remove:
		warn("%c= is plain = here; arithmetic needs @ before the key", op.operator)
	}
	if op.template, ok = r.template(pos, text); !ok {
		return op, false
	}
	if op.template == nil && op.operator != 0 && (op.verb == edit || op.verb == copyOf) {
		if _, err := r.operate(op.operator, "1", text); err != nil {
			return fail("%v", err)
		}
	}
	return op, true
}

// readKey reads key,index[element,separator], and returns what is left over.
func (op *valueOp) readKey(text string) string {
	text = strings.TrimLeftFunc(text, func(c rune) bool { return !inKey(c) })
	end := len(text)
	for i, c := range text {
		indexes := c == ',' && (i+1 == len(text) || strings.IndexByte("*0123456789", text[i+1]) >= 0)
		if indexes || c != ',' && !inKey(c) {
			end = i
			break
		}
	}
	op.key, text = text[:end], text[end:]
	count := func() (n int, star, ok bool) {
		digits := text[1 : len(text)-len(strings.TrimLeft(text[1:], "*0123456789"))]
		n, err := strconv.Atoi(digits)
		if ok = err == nil || digits == "*"; ok {
			text = text[1+len(digits):]
		}
		return n, digits == "*", ok
	}
	if strings.HasPrefix(text, ",") {
		op.index, op.every, op.indexed = count()
	}
	if whole := text; strings.HasPrefix(text, "[") {
		element, star, ok := count()
		inside, after, closed := strings.Cut(text, "]")
		separator, parted := strings.CutPrefix(inside, ",")
		if !ok || !closed || inside != "" && (!parted || len([]rune(separator)) != 1) {
			return whole
		}
		if op.vector, op.element, text = true, element, after; star {
			op.element = -1
		}
		if parted {
			op.separator = separator
		}
	}
	return text
}
