package expression

import (
	"errors"
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/gantry-sim/gantry/internal/sim/signal"
)

var functionNames = []string{"abs", "ceil", "floor", "max", "min", "round", "signal", "sqrt"}

var ofOneNumber = map[string]func(float64) float64{
	"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": math.Round, "sqrt": math.Sqrt,
}

func (c *compiler) call(name string, arguments []ast.Node) (term, error) {
	if name == "signal" {
		if len(arguments) == 1 {
			if quoted, ok := arguments[0].(*ast.StringNode); ok {
				return c.signal(quoted.Value)
			}
		}
		return term{}, errors.New("signal needs one name in quotes, as in signal('a-b')")
	}
	args, err := c.terms(arguments...)
	if err != nil {
		return term{}, err
	}
	if err := require(signal.Number, name, args...); err != nil {
		return term{}, err
	}
	if name == "min" || name == "max" {
		return extreme(name, args)
	}
	f := ofOneNumber[name]
	switch {
	case f == nil:
		return term{}, errUnsupported
	case len(args) != 1:
		return term{}, fmt.Errorf("%s needs one number, not %d", name, len(args))
	}
	x := args[0].num
	return number(func() float64 { return f(x()) }), nil
}

func extreme(name string, args []term) (term, error) {
	if len(args) < 2 {
		return term{}, fmt.Errorf("%s needs two numbers or more", name)
	}
	result := args[0].num
	for _, arg := range args[1:] {
		x, y := result, arg.num
		if name == "min" {
			result = func() float64 { return min(x(), y()) }
		} else {
			result = func() float64 { return max(x(), y()) }
		}
	}
	return number(result), nil
}
