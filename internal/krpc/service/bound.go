package service

import (
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// maxBound bounds the bytes of a call that is kept.
const maxBound = 16 << 10

// Bound is a call that a stream or an expression makes again and again.
type Bound struct {
	Procedure *Procedure
	arguments []wire.Argument
}

// Bind checks a call that is to be kept.
func (r *Registry) Bind(c *Call, encoded ProcedureCall) (b Bound, err error) {
	if err := c.Active(); err != nil {
		return b, err
	}
	var call wire.Call
	if len(encoded) > maxBound {
		return b, Argument("a call in a stream or an expression may have %d bytes, not %d", maxBound, len(encoded))
	} else if err := call.Unmarshal(encoded); err != nil {
		return b, Argument("the call is %v", err)
	}
	if b.Procedure, err = r.Find(&call); err != nil {
		return b, err
	}
	if b.Procedure.result == nil {
		return b, InvalidOperation("%v returns nothing, so no stream or expression can use it", b.Procedure)
	}
	b.arguments = call.Arguments
	defer Catch(b.Procedure.Name, &err)
	_, err = b.Procedure.arguments(c, b.arguments, nil)
	return b, err
}

// Invoke makes the call.
func (b Bound) Invoke(c *Call, buffer []byte) (wire.Result, error) {
	return b.Procedure.Invoke(c, b.arguments, buffer)
}

// Key is the same for two calls of one procedure with equal arguments, given or left to default.
func (b Bound) Key() string {
	key := []byte(b.Procedure.String())
	for i := range b.Procedure.Parameters {
		a, _ := b.Procedure.argument(i, b.arguments)
		if key = wire.AppendBool(key, a.Null); !a.Null {
			key = wire.AppendString(key, a.Value)
		}
	}
	return string(key)
}

// argument returns a parameter's argument or default, with both forms of null as the flag.
func (p *Procedure) argument(i int, arguments []wire.Argument) (a wire.Argument, ok bool) {
	q := &p.Parameters[i]
	a, ok = wire.Argument{Value: q.Default, Null: q.DefaultIsNull}, q.HasDefault
	if j := slices.IndexFunc(arguments, func(a wire.Argument) bool { return int(a.Position) == i }); j >= 0 {
		a, ok = arguments[j], true
	}
	a.Null = a.Null || q.codec.hasNull() && wire.IsNull(a.Value)
	return a, ok
}
