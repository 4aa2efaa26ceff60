package expression

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/expr-lang/expr/ast"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// term is a compiled piece of a condition.
type term struct {
	kind  signal.Kind
	label string                // a name or a literal, for messages; empty for anything longer
	num   func() float64        // of a Number, or a Bool as 0 or 1; NaN for no value
	text  func() (string, bool) // of a Text; false for no value
}

// String describes the term for a type error.
func (t term) String() string {
	if t.label == "" {
		return describe(t.kind)
	}
	return t.label + " (" + describe(t.kind) + ")"
}

type compiler struct {
	*Condition
	syntax
	resolve func(name string) (signal.Kind, func() signal.Value, error)
}

var errUnsupported = errors.New("only arithmetic, comparisons, and, or, not, in [...] and functions are allowed")

func (c *compiler) compile() (err error) {
	if c.syntax, err = parse(c.source); err != nil {
		return err
	}
	t, err := c.term(c.root)
	if err != nil {
		return err
	}
	if t.kind != signal.Bool {
		return fmt.Errorf("it must be true or false, but it is %s: compare it with something", describe(t.kind))
	}
	c.test = t.num
	return nil
}

func (c *compiler) term(node ast.Node) (term, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return constant(signal.Num(float64(n.Value))), nil
	case *ast.FloatNode:
		return constant(signal.Num(n.Value)), nil
	case *ast.BoolNode:
		return constant(signal.Flag(n.Value)), nil
	case *ast.StringNode:
		return constant(signal.Str(n.Value)), nil
	case *ast.IdentifierNode:
		if name, ok := c.names[n.Location().From]; ok {
			return c.signal(name)
		}
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.BuiltinNode:
		return c.call(n.Name, n.Arguments)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return c.call(callee.Value, n.Arguments)
		}
	}
	return term{}, errUnsupported
}

func (c *compiler) terms(nodes ...ast.Node) ([]term, error) {
	terms := make([]term, len(nodes))
	for i, n := range nodes {
		var err error
		if terms[i], err = c.term(n); err == nil {
			continue
		}
		// Shells strip quotes, which leaves a bare word where text was meant.
		if _, bare := n.(*ast.IdentifierNode); bare && i > 0 && terms[0].kind == signal.Text {
			err = fmt.Errorf("%w; if it is text, write '%s'", err, c.names[n.Location().From])
		}
		return nil, err
	}
	return terms, nil
}

func constant(v signal.Value) term {
	if v.Kind == signal.Text {
		return term{kind: v.Kind, label: strconv.Quote(v.Text), text: func() (string, bool) { return v.Text, true }}
	}
	return term{kind: v.Kind, label: v.String(), num: func() float64 { return v.Num }}
}

func (c *compiler) input(name string) (*input, error) {
	if i := slices.IndexFunc(c.inputs, func(in *input) bool { return in.name == name }); i >= 0 {
		return c.inputs[i], nil
	}
	kind, read, err := c.resolve(name)
	switch {
	case err != nil:
		return nil, err
	case kind == signal.Event:
		return nil, fmt.Errorf("%s is an event, which has no value to test", name)
	case kind == signal.None || read == nil:
		return nil, fmt.Errorf("%s has no value to test", name)
	}
	in := &input{name, kind, read}
	c.inputs = append(c.inputs, in)
	return in, nil
}

func (c *compiler) signal(name string) (term, error) {
	in, err := c.input(name)
	if err != nil {
		return term{}, err
	}
	t, cond := term{kind: in.kind, label: name}, c.Condition
	if in.kind == signal.Text {
		t.text = func() (string, bool) {
			v := in.read()
			if v.Kind != signal.Text {
				cond.unexpected(in, v.Kind)
			}
			return v.Text, v.Kind == signal.Text
		}
		return t, nil
	}
	t.num = func() float64 {
		v := in.read()
		if v.Kind != in.kind {
			cond.unexpected(in, v.Kind)
			return math.NaN()
		}
		return v.Num
	}
	return t, nil
}

// require checks the operands of an operator or a function.
func require(kind signal.Kind, operation string, operands ...term) error {
	for _, t := range operands {
		if t.kind != kind {
			return fmt.Errorf("%q needs %s, not %v", operation, describe(kind), t)
		}
	}
	return nil
}

func number(f func() float64) term { return term{kind: signal.Number, num: f} }

func boolean(f func() float64) term { return term{kind: signal.Bool, num: f} }

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
