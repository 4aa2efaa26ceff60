package patch

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/gantry-sim/gantry/cfg"
)

func (r *run) editValue(f *frame, op *valueOp) {
	n := f.node
	r.spend(op.pos, len(n.Values), 0)
	switch op.verb {
	case rename:
		r.note(f, op.pos, "rename", "", n.Name, op.text)
		n.Name = op.text
	case assignAt:
		r.assign(f, op)
	case remove:
		r.removeValues(f, op)
	case edit, copyOf:
		seen := 0
		for i := range len(n.Values) { // not the copies that it adds
			if n.Values[i].Key == op.key {
				if seen++; op.every || seen-1 == op.index {
					r.change(f, op, i)
				}
			}
		}
	default:
		if text, ok := r.expand(f, op); ok && (op.verb != ensure || !n.Has(op.key)) {
			r.addValue(f, op, text)
		}
	}
}

func (r *run) addValue(f *frame, op *valueOp, text string) {
	n, v := f.node, cfg.Value{Key: op.key, Text: text}
	if n.Pos.File == op.pos.File {
		v.Line = op.pos.Line
	}
	if old, had := n.Lookup(op.key); had && op.verb == set {
		r.note(f, op.pos, "set", op.key, old, text)
		n.Remove(op.key)
	} else {
		r.note(f, op.pos, "add", op.key, "", text)
		r.spend(op.pos, 0, 1+len(text)/64)
	}
	if op.verb == insert && op.indexed {
		n.Values = insertAmong(n.Values, v, op.index, func(other cfg.Value) bool { return other.Key == op.key })
	} else {
		n.Values = append(n.Values, v)
	}
}

func (r *run) removeValues(f *frame, op *valueOp) {
	n, seen := f.node, 0
	kept := make([]cfg.Value, 0, len(n.Values))
	for _, v := range n.Values {
		if v.Key == op.key || !op.indexed && like(v.Key, op.key) {
			if seen++; !op.indexed || op.every || seen-1 == op.index {
				r.note(f, op.pos, "remove", v.Key, v.Text, "")
				continue
			}
		}
		kept = append(kept, v)
	}
	n.Values = kept
}

// change edits one value, or adds an edited copy of it.
func (r *run) change(f *frame, op *valueOp, i int) {
	operand, ok := r.expand(f, op)
	if !ok {
		return
	}
	old := f.node.Values[i].Text
	text, err := r.operateOn(op, english(r.Texts, old), operand)
	switch {
	case errors.Is(err, errEndless) || len(text) > maxText:
		panic(runaway{op.pos, "its regular expression does not end, or its value grows without end"})
	case err != nil:
		r.report(true, op.pos, RuleValue, "%.60s of %.60s is left as it is: %v", op.key, f.top(), err)
	case op.verb == copyOf:
		r.addValue(f, op, text)
	case text != old:
		if (op.operator == '/' || op.operator == '!') && (strings.HasSuffix(text, "Infinity") || text == "NaN") {
			r.report(false, op.pos, RuleValue, "%.60s of %.60s becomes %s: it was %.40s, and this is %c= %.40s", op.key, f.top(), text, old, op.operator, operand)
		}
		r.note(f, op.pos, "set", op.key, old, text)
		r.spend(op.pos, 0, max(0, len(text)-len(old))/64)
		f.node.Values[i].Text = text
	}
}

// operateOn applies a line to a value, or to its elements.
func (r *run) operateOn(op *valueOp, old, operand string) (_ string, err error) {
	if !op.vector {
		return r.operate(op.operator, old, operand)
	}
	elements := slices.DeleteFunc(strings.Split(old, op.separator), func(e string) bool { return e == "" })
	if max(0, op.element) >= len(elements) {
		return "", fmt.Errorf("%.60q has no element %d; they count from 0", old, op.element)
	}
	for i, total := 0, 0; i < len(elements) && err == nil; i++ {
		if op.element < 0 || i == op.element {
			elements[i], err = r.operate(op.operator, elements[i], operand)
		}
		if total += len(elements[i]); total > maxText {
			err = errEndless
		}
	}
	return strings.Join(elements, op.separator), err
}

func (r *run) operate(operator byte, old, operand string) (string, error) {
	switch operator {
	case 0:
		return operand, nil
	case '^':
		return r.substitute(old, operand)
	}
	a, oldOK := number(old)
	b, ok := number(operand)
	switch {
	case !ok:
		return "", fmt.Errorf("%c= needs a number, not %.60q", operator, operand)
	case !oldOK:
		return "", fmt.Errorf("%c= works on a number, but it is %.60q", operator, old)
	}
	switch operator {
	case '+':
		a += b
	case '-':
		a -= b
	case '*':
		a *= b
	case '/':
		a /= b
	default:
		a = math.Pow(a, b)
	}
	if math.IsInf(a, 0) {
		return strings.TrimPrefix(strconv.FormatFloat(a, 'g', -1, 64), "+") + "inity", nil
	}
	return strconv.FormatFloat(a+0, 'G', 15, 64), nil // as .NET writes it
}

// regexTime is how long one regular expression may take on one value.
const regexTime = 500 * time.Millisecond

var errEndless = errors.New("the regular expression does not end")

// substitute applies :PATTERN:REPLACEMENT:, whose first character parts it.
func (r *run) substitute(old, operand string) (string, error) {
	var pieces []string
	for _, separator := range operand {
		pieces = strings.Split(operand, string(separator))
		break
	}
	if len(pieces) < 3 {
		return "", fmt.Errorf("^= takes :PATTERN:REPLACEMENT:, not %.60q", operand)
	}
	re := r.regexes[pieces[1]]
	if re == nil {
		var err error
		if re, err = regexp2.Compile(pieces[1], regexp2.None); err != nil {
			return "", fmt.Errorf("cannot read the regular expression: %.200s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		re.MatchTimeout, r.regexes[pieces[1]] = regexTime, re
	}
	// Each of a value's characters may be a match, and each $ of the replacement the whole value.
	if worst := (len(old) + 1) * (len(pieces[2]) + strings.Count(pieces[2], "$")*len(old)); worst > 256*maxText {
		return "", errEndless
	}
	text, err := re.Replace(old, pieces[2], -1, -1)
	if err != nil && strings.Contains(err.Error(), "timeout") {
		return "", errEndless
	}
	return text, err
}

// assign sets a value at the end of a path.
func (r *run) assign(f *frame, op *valueOp) {
	// Its path starts inside the patch itself, so ../ is the node that is being edited.
	at := r.follow(f.inner(new(cfg.Node)), op.target, true)
	v := op.target.value(at)
	if v == nil {
		r.report(true, op.pos, RuleVariable, "there is no %.80s to assign to, from %.60s", op.target.text, f.top())
		return
	}
	text, err := r.operate(op.operator, v.Text, op.text)
	if err != nil || op.operator == '^' || op.target.key.vector { // ModuleManager does nothing, and says nothing
		r.report(false, op.pos, RuleIgnored, "%.80s is left as it is: * takes only = and arithmetic, on all of a value", op.target.text)
		return
	}
	if e := op.target.entry; e != nil {
		own := r.history
		r.history = slices.Clip(e.history)
		defer func() {
			e.history, r.history = r.history, own
			e.post(new(cfg.Node))
		}()
	}
	r.note(at, op.pos, "set", v.Key, v.Text, text)
	v.Text = text
}
