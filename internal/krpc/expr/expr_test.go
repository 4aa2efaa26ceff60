package expr

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// builder makes trees through the registered procedures, as a client does.
type builder struct {
	*service.Registry
	call  *service.Call
	last  *Expression
	named map[string][]byte
}

func newBuilder() *builder {
	b := &builder{Registry: service.New(), call: &service.Call{Client: new(service.Client)}, named: map[string][]byte{}}
	s := b.Service("KRPC", 1, "")
	Register(b.Registry, s)
	s.Method("Take(e)", "", func(e *Expression) { b.last = e })
	s.Method("Tanks()", "", func() map[string][2]float32 { return map[string][2]float32{"fuel": {3, 4}} })
	s.Method("Nothing()", "", func() *float64 { return nil })
	s.Method("Broken()", "", func() (bool, error) { return false, errors.New("no signal") })
	if err := b.Build(); err != nil {
		panic(err)
	}
	return b
}

func (b *builder) invoke(name string, values ...[]byte) ([]byte, error) {
	p, err := b.Find(&wire.Call{ServiceID: 1, Procedure: []byte(name)})
	if err != nil {
		return nil, err
	}
	var arguments []wire.Argument
	for i, v := range values {
		arguments = append(arguments, wire.Argument{Position: uint32(i), Value: v})
	}
	result, err := p.Invoke(b.call, arguments, nil)
	return result.Value, err
}

type (
	op   []any // a procedure of Expression, and its arguments
	list []any
	args map[string]any
	kind string // of Type
	rpc  string
	x    string // an integer parameter
)

func (b *builder) encode(v any) (out []byte, err error) {
	constant := func(name string, value []byte) ([]byte, error) { return b.invoke("Expression_static_"+name, value) }
	switch v := v.(type) {
	case int:
		return constant("ConstantInt", wire.AppendInt(nil, int64(v)))
	case float64:
		return constant("ConstantDouble", wire.AppendDouble(nil, v))
	case float32:
		return constant("ConstantFloat", wire.AppendFloat(nil, v))
	case bool:
		return constant("ConstantBool", wire.AppendBool(nil, v))
	case string:
		return constant("ConstantString", wire.AppendString(nil, v))
	case rpc:
		return constant("Call", wire.Call{ServiceID: 1, Procedure: []byte(v)}.Append(nil))
	case kind:
		return b.invoke("Type_static_" + string(v))
	case []byte:
		return v, nil
	case x:
		if b.named[string(v)] == nil {
			b.named[string(v)], err = b.encode(op{"Parameter", wire.AppendString(nil, string(v)), kind("Int")})
		}
		return b.named[string(v)], err
	case args:
		for name, value := range v {
			id, _ := b.encode(value)
			entry := wire.AppendString(append(wire.AppendString([]byte{0x0a}, wire.AppendString(nil, name)), 0x12), id)
			out = wire.AppendString(append(out, 0x0a), entry)
		}
		return out, nil
	case list:
		for _, item := range v {
			id, err := b.encode(item)
			if err != nil {
				return nil, err
			}
			out = wire.AppendString(append(out, 0x0a), id)
		}
		return out, nil
	}
	values := make([][]byte, len(v.(op))-1)
	for i := range values {
		if values[i], err = b.encode(v.(op)[i+1]); err != nil {
			return nil, err
		}
	}
	return b.invoke(fmt.Sprint("Expression_static_", v.(op)[0]), values...)
}

func (b *builder) evaluate(tree any) (any, error) {
	id, err := b.encode(tree)
	if err == nil {
		_, err = b.invoke("Take", id)
	}
	if err != nil {
		return nil, err
	}
	r := run{call: b.call}
	return r.value(b.last), r.err
}

func TestValues(t *testing.T) {
	ints := op{"CreateList", list{3, 1, 2, 3}}
	of := func(body any, parameters ...any) op { return op{"Function", list(parameters), body} }
	big, minus := of(op{"GreaterThan", x("a"), 2}, x("a")), of(op{"Subtract", x("a"), x("b")}, x("a"), x("b"))
	wholes := func(values ...int32) (list []any) {
		for _, v := range values {
			list = append(list, v)
		}
		return list
	}
	for _, tc := range []struct{ tree, want any }{
		{op{"Add", math.MaxInt32, 1}, int32(math.MinInt32)},
		{op{"Divide", -7, 2}, int32(-3)},
		{op{"Modulo", -7, 2}, int32(-1)},
		{op{"Modulo", 7.5, 2.0}, 1.5},
		{op{"Divide", 1.0, 0.0}, math.Inf(1)},
		{op{"Multiply", float32(1.5), 2}, float32(3)},
		{op{"Power", 2, 0.5}, int32(1)},
		{op{"LeftShift", 1, 33}, int32(2)},
		{op{"RightShift", -8, 1}, int32(-4)},
		{op{"And", 6, 3}, int32(2)},
		{op{"Or", false, true}, true},
		{op{"ExclusiveOr", true, true}, false},
		{op{"Not", 0}, int32(-1)},
		{op{"Not", true}, false},
		{op{"Cast", -2.9, kind("Int")}, int32(-2)},
		{op{"LessThanOrEqual", 2, 2.0}, true},
		{op{"LessThan", math.NaN(), 1.0}, false},
		{op{"GreaterThanOrEqual", rpc("Nothing"), -1.0}, false},
		{op{"Equal", rpc("Nothing"), 0.0}, false},
		{op{"NotEqual", math.NaN(), math.NaN()}, true},
		{op{"Equal", "a", "a"}, true},
		{op{"Get", op{"Get", rpc("Tanks"), "fuel"}, 1}, float32(4)},
		{op{"Get", op{"CreateTuple", list{1, "b"}}, op{"Add", 0, 1}}, "b"},
		{op{"Get", op{"CreateDictionary", list{"k", "k"}, list{1, 2}}, "k"}, int32(2)},
		{op{"Count", op{"CreateSet", list{1, 2, 1}}}, int32(2)},
		{op{"ToList", op{"ToSet", ints}}, wholes(3, 1, 2)},
		{op{"Sum", ints}, int32(9)},
		{op{"Average", ints}, 2.25},
		{op{"Min", ints}, int32(1)},
		{op{"Max", op{"CreateList", list{1.5, -4.0}}}, 1.5},
		{op{"Contains", ints, 4}, false},
		{op{"Concat", ints, op{"CreateSet", list{7}}}, wholes(3, 1, 2, 3, 7)},
		{op{"Select", ints, big}, []any{true, false, false, true}},
		{op{"Where", ints, big}, wholes(3, 3)},
		{op{"All", ints, big}, false},
		{op{"Any", ints, big}, true},
		{op{"OrderBy", ints, of(op{"Subtract", 0, x("a")}, x("a"))}, wholes(3, 3, 2, 1)},
		{op{"Aggregate", ints, minus}, int32(-3)},
		{op{"AggregateWithSeed", ints, 10, minus}, int32(1)},
		{op{"Invoke", minus, args{"b": 1, "a": 5}}, int32(4)},
		{op{"Invoke", of(op{"Add", op{"Invoke", minus, args{"a": 9, "b": 1}}, x("a")}, x("a")), args{"a": 100}}, int32(108)},
	} {
		if got, err := newBuilder().evaluate(tc.tree); err != nil || !reflect.DeepEqual(got, tc.want) {
			t.Errorf("%v: got %#v, %v; want %#v", tc.tree, got, err, tc.want)
		}
	}
	var deep any = 1
	for range maxDepth {
		deep = op{"Not", deep}
	}
	for want, tree := range map[string]any{
		"Add does not work on int32 and string": op{"Add", 1, "a"},
		"divides a whole number by zero":        op{"Modulo", 1, 0},
		"no cast from string to int32":          op{"Cast", "1", kind("Int")},
		"no item 4 among 4":                     op{"Get", ints, 4},
		"no key oil":                            op{"Get", rpc("Tanks"), "oil"},
		"all of one type":                       op{"CreateList", list{1, 2.0}},
		"is empty":                              op{"Max", op{"Where", op{"CreateList", list{1}}, big}},
		"a function from [int32] to bool":       op{"Where", ints, minus},
		`argument "a" of the type int32`:        op{"Invoke", big, args{"a": 1.0}},
		"use Invoke":                            op{"Not", big},
		"made by Parameter":                     of(1, 2),
		"no signal":                             op{"Not", rpc("Broken")},
		"returns nothing":                       rpc("Take"),
		"nested too deeply":                     deep,
	} {
		if _, err := newBuilder().evaluate(tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestASharedNodeCannotMakeTheWorkExplode(t *testing.T) {
	b := newBuilder()
	id, err := b.encode(1)
	for i := 0; i < 100 && err == nil; i++ {
		id, err = b.encode(op{"Add", id, id})
	}
	if _, err = b.evaluate(id); err == nil || !strings.Contains(err.Error(), "100000 steps") {
		t.Error(err)
	}
}

func TestOnlyAClosedBoolIsACondition(t *testing.T) {
	for want, tree := range map[string]any{"<nil>": true, "not int32": 1, `"a" is used outside`: op{"Equal", x("a"), 1}, "not a function": op{"Function", list{}, true}} {
		b := newBuilder()
		_, _ = b.evaluate(tree)
		if got := fmt.Sprint(b.last.CheckCondition()); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

// Whatever a client joins to whatever, it gets a tree or an error, and the tree gives a value or an error.
func TestNoTreePanics(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := newBuilder()
		pool := []any{0, 2, 1.5, float32(2), true, "fuel", x("a"), rpc("Tanks"), rpc("Nothing"), op{"CreateList", list{2, 0}}, op{"Function", list{x("a")}, x("a")}}
		pick := func() any { return rapid.SampledFrom(pool).Draw(t, "operand") }
		for range 150 {
			p := b.Services[0].Procedures[rapid.IntRange(6, 48).Draw(t, "procedure")]
			tree := op{p.Member}
			for _, q := range p.Parameters {
				switch {
				case q.Type.Name == "Type":
					tree = append(tree, kind("Int"))
				case q.Type.Code == wire.TypeDictionary:
					tree = append(tree, args{"a": pick()})
				case q.Type.Code == wire.TypeClass:
					tree = append(tree, pick())
				default:
					tree = append(tree, list{pick(), pick()})
				}
			}
			id, err := b.encode(tree)
			if err == nil {
				pool = append(pool, id)
				_, err = b.evaluate(id)
			}
			if _, panicked := errors.AsType[*service.Panic](err); panicked {
				t.Fatal(err)
			}
		}
	})
}
