package patch

import (
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// path leads to a node, and perhaps a value in it: /a, ../a, @TYPE[name]/NODE[name],1/key,2[0, ].
type path struct {
	text  string
	steps []pathStep
	key   valueOp
	entry *entry // the top node that it last went through, if it starts with @
}

type pathStep struct {
	move byte // '/' to the root, '.' to the parent, '@' to a top node, or 0 to a child
	selector
}

// path reads one. Brackets that do not match give one that leads nowhere.
func (r *run) path(pos cfg.Pos, text string, toValue bool) *path {
	p := &path{text: text, key: valueOp{separator: ","}}
	if !balanced(text) {
		r.report(true, pos, RuleSyntax, "the square brackets of %.80s do not match", text)
		return p
	}
	pieces := splitOutside(text, "/")
	if toValue {
		p.key.readKey(pieces[len(pieces)-1])
		pieces = pieces[:len(pieces)-1]
	}
	for _, piece := range pieces {
		switch name, top := strings.CutPrefix(piece, "@"); {
		case piece == "":
			p.steps = append(p.steps, pathStep{move: '/'})
		case piece == "..":
			p.steps = append(p.steps, pathStep{move: '.'})
		case top:
			p.steps = append(p.steps, pathStep{'@', r.selector(pos, name)})
		default:
			p.steps = append(p.steps, pathStep{0, r.selector(pos, piece)})
		}
	}
	return p
}

// follow returns the node that a path leads to, or nil. To write there, it copies the nodes on the way.
func (r *run) follow(f *frame, p *path, write bool) *frame {
	p.entry = nil
	for i := 0; i < len(p.steps) && f != nil; i++ {
		switch s := &p.steps[i]; s.move {
		case '/':
			f = f.root()
		case '.':
			f = f.parent
		case '@':
			if p.entry = r.find(&s.selector); p.entry == nil {
				return nil
			}
			if write {
				p.entry.node = shallow(p.entry.node)
			}
			f = &frame{node: p.entry.node}
		default:
			picked := s.pick(f.node)
			if len(picked) == 0 {
				return nil
			}
			child := &f.node.Nodes[picked[0]]
			if write {
				*child = shallow(*child)
			}
			f = f.inner(*child)
		}
	}
	return f
}

// value is the one that the path names in a frame, or nil. An index past the last means the last.
func (p *path) value(f *frame) (found *cfg.Value) {
	for i, seen := 0, 0; f != nil && i < len(f.node.Values) && seen <= p.key.index; i++ {
		if v := &f.node.Values[i]; v.Key == p.key.key {
			found, seen = v, seen+1
		}
	}
	return found
}

// template is a value such as #a $path$ b: texts, with a variable between each two.
type template struct {
	texts []string
	paths []*path
}

// template returns nil for text with no variable.
func (r *run) template(pos cfg.Pos, text string) (*template, bool) {
	dollars := strings.Count(text, "$")
	switch {
	case !strings.HasPrefix(text, "#") || dollars == 0:
		return nil, true
	case dollars == 1:
		r.report(false, pos, RuleIgnored, "%.60s is plain text; a variable has a $ on each side", text)
		return nil, true
	case dollars%2 == 1:
		r.report(true, pos, RuleSyntax, "%.60s has a $ with no partner", text)
		return nil, false
	}
	t := new(template)
	for i, piece := range strings.Split(text[1:], "$") {
		if i%2 == 0 {
			t.texts = append(t.texts, piece)
		} else {
			t.paths = append(t.paths, r.path(pos, piece, true))
		}
	}
	return t, true
}

// expand gives a line's text with its variables read.
func (r *run) expand(f *frame, op *valueOp) (string, bool) {
	t := op.template
	if t == nil {
		return op.text, true
	}
	var b strings.Builder
	for i, p := range t.paths {
		v := p.value(r.follow(f, p, false))
		if v == nil {
			r.report(true, op.pos, RuleVariable, "there is no $%.80s$ in %.60s, so the line is left out", p.text, f.top())
			return "", false
		}
		text := english(r.Texts, v.Text)
		if p.key.vector {
			elements := strings.Split(text, p.key.separator)
			if text = ""; max(0, p.key.element) < len(elements) {
				text = elements[max(0, p.key.element)]
			}
		}
		if b.WriteString(t.texts[i] + text); b.Len() > maxText {
			panic(runaway{op.pos, "its value grows without end"})
		}
	}
	return b.String() + t.texts[len(t.paths)], true
}
