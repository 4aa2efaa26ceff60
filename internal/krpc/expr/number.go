package expr

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Type is one of the types that a client can name.
type Type struct{ code wire.Code }

func (t Type) kind() wire.Type { return wire.Type{Code: t.code} }

// numbers are in the order in which one widens to the next.
var numbers = []wire.Code{wire.TypeInt32, wire.TypeUint32, wire.TypeInt64, wire.TypeUint64, wire.TypeFloat, wire.TypeDouble}

func isNumber(t wire.Type) bool { return slices.Contains(numbers, t.Code) }
func isWhole(t wire.Type) bool  { return slices.Contains(numbers[:4], t.Code) }

// wider returns the type that two numbers are worked in. kRPC wants a Cast here; Gantry lets it go.
func wider(a, b wire.Type) wire.Type {
	if a.Code != b.Code && isWhole(a) && isWhole(b) {
		return wire.Type{Code: wire.TypeInt64}
	}
	return wire.Type{Code: numbers[max(slices.Index(numbers, a.Code), slices.Index(numbers, b.Code))]}
}

// as converts any number. Null is zero.
func as[T int64 | float64](v any) T {
	switch v := v.(type) {
	case float64:
		return T(v)
	case float32:
		return T(v)
	case int32:
		return T(v)
	case int64:
		return T(v)
	case uint32:
		return T(v)
	case uint64:
		return T(v)
	}
	return 0
}

// to converts a number, and wraps a whole one round as C# does.
func to(t wire.Type, v any) any {
	switch t.Code {
	case wire.TypeDouble:
		return as[float64](v)
	case wire.TypeFloat:
		return float32(as[float64](v))
	case wire.TypeInt32:
		return int32(as[int64](v))
	case wire.TypeUint32:
		return uint32(as[int64](v))
	case wire.TypeUint64:
		return uint64(as[int64](v))
	}
	return as[int64](v)
}

func cast(e *Expression, t Type) (*Expression, error) {
	switch kind := t.kind(); {
	case same(e.kind, kind):
		return strict(kind, func(_ *run, v []any) any { return v[0] }, e)
	case isNumber(kind) && (isNumber(e.kind) || e.kind.Code == wire.TypeEnum):
		return strict(kind, func(_ *run, v []any) any { return to(kind, v[0]) }, e)
	}
	return nil, service.InvalidOperation("there is no cast from %s to %v", e.describe(), t.kind())
}

type binary = func(a, b *Expression) (*Expression, error)

func mismatch(name string, a, b *Expression) (*Expression, error) {
	return nil, service.InvalidOperation("%s does not work on %s and %s", name, a.describe(), b.describe())
}

// arithmetic makes an operator. It takes only whole numbers if floating is nil.
func arithmetic(name string, whole func(a, b int64) int64, floating func(a, b float64) float64) binary {
	divides := name == "Divide" || name == "Modulo"
	return func(a, b *Expression) (*Expression, error) {
		if !isNumber(a.kind) || !isNumber(b.kind) || floating == nil && !isWhole(wider(a.kind, b.kind)) {
			return mismatch(name, a, b)
		}
		kind := wider(a.kind, b.kind)
		return strict(kind, func(r *run, v []any) any {
			switch {
			case v[0] == nil || v[1] == nil:
				return nil
			case !isWhole(kind):
				return to(kind, floating(as[float64](v[0]), as[float64](v[1])))
			case divides && as[int64](v[1]) == 0:
				return r.fail(service.InvalidOperation("the expression divides a whole number by zero"))
			}
			return to(kind, whole(as[int64](v[0]), as[int64](v[1])))
		}, a, b)
	}
}

func add[T int64 | float64](a, b T) T      { return a + b }
func subtract[T int64 | float64](a, b T) T { return a - b }
func multiply[T int64 | float64](a, b T) T { return a * b }
func divide[T int64 | float64](a, b T) T   { return a / b }

// power has the type of its base.
func power(a, b *Expression) (*Expression, error) {
	if !isNumber(a.kind) || !isNumber(b.kind) {
		return mismatch("Power", a, b)
	}
	return strict(a.kind, func(_ *run, v []any) any { return to(a.kind, math.Pow(as[float64](v[0]), as[float64](v[1]))) }, a, b)
}

// shift takes its count modulo the width of the number.
func shift(name string, by func(a, count int64) int64) binary {
	return func(a, b *Expression) (*Expression, error) {
		if !isWhole(a.kind) || !isWhole(b.kind) {
			return mismatch(name, a, b)
		}
		mask := int64(31)
		if a.kind.Code == wire.TypeInt64 || a.kind.Code == wire.TypeUint64 {
			mask = 63
		}
		return strict(a.kind, func(_ *run, v []any) any { return to(a.kind, by(as[int64](v[0]), as[int64](v[1])&mask)) }, a, b)
	}
}

// logic makes an operator on bools, or on the bits of whole numbers.
func logic(name string, bits func(a, b int64) int64) binary {
	bit := map[any]int64{true: 1}
	return func(a, b *Expression) (*Expression, error) {
		if a.kind.Code != wire.TypeBool || b.kind.Code != wire.TypeBool {
			return arithmetic(name, bits, nil)(a, b)
		}
		return strict(boolType, func(_ *run, v []any) any { return bits(bit[v[0]], bit[v[1]]) == 1 }, a, b)
	}
}

func not(e *Expression) (*Expression, error) {
	switch {
	case e.kind.Code == wire.TypeBool:
		return strict(boolType, func(_ *run, v []any) any { return v[0] != true }, e)
	case isWhole(e.kind):
		return strict(e.kind, func(_ *run, v []any) any { return to(e.kind, ^as[int64](v[0])) }, e)
	}
	return nil, service.InvalidOperation("Not does not work on %s", e.describe())
}

// compare orders two numbers, strings or bools that are worked in the given type.
func compare(kind wire.Type, a, b any) int {
	switch kind.Code {
	case wire.TypeString:
		x, _ := a.(string)
		y, _ := b.(string)
		return cmp.Compare(x, y)
	case wire.TypeBool:
		rank := map[any]int{true: 1}
		return rank[a] - rank[b]
	case wire.TypeDouble, wire.TypeFloat:
		return cmp.Compare(as[float64](a), as[float64](b))
	}
	return cmp.Compare(as[int64](a), as[int64](b))
}

// comparison makes an operator that is false of null and of NaN.
func comparison(name string, holds func(order int) bool) binary {
	return func(a, b *Expression) (*Expression, error) {
		if !isNumber(a.kind) || !isNumber(b.kind) {
			return mismatch(name, a, b)
		}
		kind := wider(a.kind, b.kind)
		return strict(boolType, func(_ *run, v []any) any {
			ordered := v[0] != nil && v[1] != nil && !math.IsNaN(as[float64](v[0])) && !math.IsNaN(as[float64](v[1]))
			return ordered && holds(compare(kind, v[0], v[1]))
		}, a, b)
	}
}

func equality(name string, want bool) binary {
	return func(a, b *Expression) (*Expression, error) {
		if isNumber(a.kind) && isNumber(b.kind) {
			kind := wider(a.kind, b.kind)
			return strict(boolType, func(_ *run, v []any) any {
				return ((v[0] == nil) == (v[1] == nil) && to(kind, v[0]) == to(kind, v[1])) == want
			}, a, b)
		}
		if !same(a.kind, b.kind) {
			return mismatch(name, a, b)
		}
		return strict(boolType, func(r *run, v []any) any { return r.equal(v[0], v[1]) == want }, a, b)
	}
}

// equal compares two values of one type.
func (r *run) equal(a, b any) bool {
	text, _ := a.(string)
	if !r.spend(1 + len(text)/1024) {
		return false
	}
	if x, ok := a.([]any); ok {
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, r.equal)
	}
	return reflect.DeepEqual(a, b)
}
