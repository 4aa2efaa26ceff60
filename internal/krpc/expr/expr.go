// Package expr is kRPC's Expression and Type: trees that a client builds call by call, and that the
// server evaluates for an event. Types are checked as a tree is built. Values are those of
// wire.Decode.
package expr

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Limits on an expression.
const (
	maxDepth = 256
	maxSteps = 100_000 // nodes and items in one evaluation; a call counts as callSteps
	maxTuple = 8
	maxType  = 200 // characters in a type's name, which bounds how collections nest

	callSteps = 20
)

// Expression is one node. It never changes.
type Expression struct {
	kind  wire.Type
	eval  func(*run) any
	depth int
	free  []*Expression // the parameters that it uses and no function of its own gives

	name       string        // of a parameter
	parameters []*Expression // of a function, whose kind is its body's
	function   bool
}

// run is one evaluation. After an error, nodes return nil and their parents stop.
type run struct {
	call  *service.Call
	steps int
	err   error
	bound map[*Expression]any
}

func (r *run) fail(err error) any {
	if r.err == nil {
		r.err = err
	}
	return nil
}

// spend reports whether the evaluation may go on.
func (r *run) spend(steps int) bool {
	if r.steps += steps; r.steps > maxSteps && r.err == nil {
		r.fail(service.InvalidOperation("the expression takes more than %d steps, which is the limit", maxSteps))
	}
	return r.err == nil
}

func (r *run) value(e *Expression) any {
	if !r.spend(1) {
		return nil
	}
	return e.eval(r)
}

// apply calls a function.
func (r *run) apply(f *Expression, arguments ...any) any {
	if r.bound == nil {
		r.bound = map[*Expression]any{}
	}
	for i, p := range f.parameters {
		outer := r.bound[p]
		defer func() { r.bound[p] = outer }()
		r.bound[p] = arguments[i]
	}
	return r.value(f)
}

// node makes an expression over others.
func node(kind wire.Type, eval func(*run) any, over ...*Expression) (*Expression, error) {
	e := &Expression{kind: kind, eval: eval, depth: 1}
	for _, child := range over {
		e.depth = max(e.depth, child.depth+1)
		for _, p := range child.free {
			if !slices.Contains(e.free, p) {
				e.free = append(e.free, p)
			}
		}
		if len(e.free) > wire.MaxArguments {
			return nil, service.Argument("an expression may use %d parameters at most", wire.MaxArguments)
		}
	}
	if e.depth > maxDepth || len(kind.String()) > maxType {
		return nil, service.Argument("the expression is nested too deeply: the limit is %d levels, or %d characters in the name of its type", maxDepth, maxType)
	}
	return e, nil
}

// strict makes an expression whose operands are all evaluated first, and are not functions.
func strict(kind wire.Type, compute func(r *run, v []any) any, operands ...*Expression) (*Expression, error) {
	if slices.ContainsFunc(operands, func(e *Expression) bool { return e.function }) {
		return nil, service.Argument("a function is not a value: use Invoke")
	}
	return node(kind, func(r *run) any {
		values := make([]any, len(operands))
		for i, e := range operands {
			if values[i] = r.value(e); r.err != nil {
				return nil
			}
		}
		return compute(r, values)
	}, operands...)
}

var (
	boolType = wire.Type{Code: wire.TypeBool}
	intType  = wire.Type{Code: wire.TypeInt32}
)

func same(a, b wire.Type) bool { return a.String() == b.String() }

// CheckCondition returns why the expression cannot be an event's.
func (e *Expression) CheckCondition() error {
	switch {
	case e.function || e.kind.Code != wire.TypeBool:
		return service.Argument("an event needs an expression of the type bool, not %s", e.describe())
	case len(e.free) > 0:
		return service.InvalidOperation("the parameter %q is used outside its function", e.free[0].name)
	}
	return nil
}

func (e *Expression) describe() string {
	if e.function {
		return "a function"
	}
	return e.kind.String()
}

// Holds evaluates a condition.
func (e *Expression) Holds(c *service.Call) (_ bool, err error) {
	defer service.Catch("an expression", &err)
	r := run{call: c}
	return r.value(e) == true, r.err
}

func constant[T any](code wire.Code) func(T) (*Expression, error) {
	return func(value T) (*Expression, error) {
		boxed := any(value)
		return node(wire.Type{Code: code}, func(*run) any { return boxed })
	}
}

func call(b service.Bound) (*Expression, error) {
	return node(b.Procedure.Result, func(r *run) any {
		result, err := b.Invoke(r.call, nil)
		if err != nil {
			return r.fail(err)
		}
		if !r.spend(callSteps+len(result.Value)/8) || result.Null {
			return nil
		}
		value, err := wire.Decode(b.Procedure.Result, result.Value)
		if err != nil {
			return r.fail(err)
		}
		return value
	})
}

func parameter(name string, t Type) *Expression {
	p := &Expression{kind: t.kind(), depth: 1, name: name}
	p.free, p.eval = []*Expression{p}, func(r *run) any { return r.bound[p] }
	return p
}

func function(parameters []*Expression, body *Expression) (*Expression, error) {
	if len(parameters) > wire.MaxArguments || slices.ContainsFunc(parameters, func(p *Expression) bool { return !slices.Contains(p.free, p) }) {
		return nil, service.Argument("a function takes up to %d parameters, each made by Parameter", wire.MaxArguments)
	}
	f, err := strict(body.kind, func(_ *run, v []any) any { return v[0] }, body)
	if err == nil {
		f.function, f.parameters = true, parameters
		f.free = slices.DeleteFunc(f.free, func(p *Expression) bool { return slices.Contains(parameters, p) })
	}
	return f, err
}

func invoke(f *Expression, named map[string]*Expression) (*Expression, error) {
	if !f.function || len(named) != len(f.parameters) {
		return nil, service.Argument("Invoke needs a function, and one argument for each of its parameters")
	}
	arguments := make([]*Expression, len(named))
	for i, p := range f.parameters {
		if arguments[i] = named[p.name]; arguments[i] == nil || !same(arguments[i].kind, p.kind) {
			return nil, service.Argument("the function needs an argument %q of the type %v", p.name, p.kind)
		}
	}
	return using(f, f.kind, func(r *run, v []any) any { return r.apply(f, v...) }, arguments...)
}

// using is strict for a computation that applies a function.
func using(f *Expression, kind wire.Type, compute func(r *run, v []any) any, operands ...*Expression) (*Expression, error) {
	e, err := strict(kind, compute, operands...)
	if err != nil {
		return nil, err
	}
	return node(kind, e.eval, e, f)
}
