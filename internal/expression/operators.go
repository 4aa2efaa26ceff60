package expression

import (
	"errors"
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func (c *compiler) unary(n *ast.UnaryNode) (term, error) {
	// expr gives "x not in list" the tree of "not (x in list)"; only the order in the text differs.
	if in, ok := n.Node.(*ast.BinaryNode); ok && in.Operator == "in" && n.Location().From > in.Left.Location().From {
		return c.membership(in, false)
	}
	t, err := c.term(n.Node)
	if err != nil {
		return term{}, err
	}
	x := t.num
	switch n.Operator {
	case "-":
		return number(func() float64 { return -x() }), require(signal.Number, "-", t)
	case "+":
		return t, require(signal.Number, "+", t)
	}
	if err := require(signal.Bool, n.Operator, t); err != nil {
		return term{}, fmt.Errorf("%w; put the whole comparison in brackets after it", err)
	}
	return boolean(func() float64 { return truth(x() != 1) }), nil
}

func (c *compiler) binary(n *ast.BinaryNode) (term, error) {
	op := n.Operator
	if op == "in" {
		return c.membership(n, true)
	}
	sides, err := c.terms(n.Left, n.Right)
	if err != nil {
		return term{}, err
	}
	x, y := sides[0].num, sides[1].num
	switch op {
	case "and", "&&":
		return boolean(func() float64 { return truth(x() == 1 && y() == 1) }), require(signal.Bool, op, sides...)
	case "or", "||":
		return boolean(func() float64 { return truth(x() == 1 || y() == 1) }), require(signal.Bool, op, sides...)
	case "==", "!=":
		return equality(sides[0], sides[1], op == "==")
	}
	if f := ordering(op, x, y); f != nil {
		return boolean(f), require(signal.Number, op, sides...)
	}
	if f := arithmetic(op, x, y); f != nil {
		return number(f), require(signal.Number, op, sides...)
	}
	return term{}, errUnsupported
}

func ordering(op string, x, y func() float64) func() float64 {
	switch op {
	case "<":
		return func() float64 { return truth(x() < y()) }
	case "<=":
		return func() float64 { return truth(x() <= y()) }
	case ">":
		return func() float64 { return truth(x() > y()) }
	case ">=":
		return func() float64 { return truth(x() >= y()) }
	}
	return nil
}

func arithmetic(op string, x, y func() float64) func() float64 {
	switch op {
	case "+":
		return func() float64 { return x() + y() }
	case "-":
		return func() float64 { return x() - y() }
	case "*":
		return func() float64 { return x() * y() }
	case "/":
		return func() float64 { return x() / y() }
	case "%":
		return func() float64 { return math.Mod(x(), y()) }
	case "^", "**":
		return func() float64 {
			base, exponent := x(), y()
			if math.IsNaN(base) || math.IsNaN(exponent) { // Pow(NaN, 0) is 1
				return math.NaN()
			}
			return math.Pow(base, exponent)
		}
	}
	return nil
}

// equality compiles == or, if equal is false, !=. Both are false if a side has no value.
func equality(a, b term, equal bool) (term, error) {
	if a.kind != b.kind {
		return term{}, fmt.Errorf("%v cannot be compared with %v", a, b)
	}
	if a.kind == signal.Text {
		left, right := a.text, b.text
		return boolean(func() float64 {
			x, hasX := left()
			y, hasY := right()
			return truth(hasX && hasY && (x == y) == equal)
		}), nil
	}
	left, right := a.num, b.num
	return boolean(func() float64 {
		x, y := left(), right()
		return truth(!math.IsNaN(x) && !math.IsNaN(y) && (x == y) == equal)
	}), nil
}

// membership compiles "in" as a chain of == joined by "or", and "not in" as != joined by "and".
func (c *compiler) membership(n *ast.BinaryNode, in bool) (term, error) {
	list, ok := n.Right.(*ast.ArrayNode)
	if !ok || len(list.Nodes) == 0 {
		return term{}, errors.New(`"in" needs a list, such as [1, 2] or ['landed', 'splashed']`)
	}
	terms, err := c.terms(append([]ast.Node{n.Left}, list.Nodes...)...)
	if err != nil {
		return term{}, err
	}
	tests := make([]term, len(list.Nodes))
	for i, item := range terms[1:] {
		if tests[i], err = equality(terms[0], item, in); err != nil {
			return term{}, err
		}
	}
	decisive := truth(in)
	return boolean(func() float64 {
		for i := range tests {
			if tests[i].num() == decisive {
				return decisive
			}
		}
		return 1 - decisive
	}), nil
}
