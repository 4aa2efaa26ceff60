package expr

import (
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// maxText bounds a constant string and a parameter's name, in bytes.
const maxText = 4096

func checkText(s string) error {
	if len(s) > maxText {
		return service.Argument("a string in an expression may have %d bytes, not %d", maxText, len(s))
	}
	return nil
}

// Register adds the classes Expression and Type to a service of r.
func Register(r *service.Registry, s *service.Service) {
	e := service.NewValueClass[*Expression](s, "Expression", "A calculation that the server carries out, for an event.")
	e.Static("ConstantDouble(value)", "A fixed double.", constant[float64](wire.TypeDouble))
	e.Static("ConstantFloat(value)", "A fixed float.", constant[float32](wire.TypeFloat))
	e.Static("ConstantInt(value)", "A fixed integer.", constant[int32](wire.TypeInt32))
	e.Static("ConstantBool(value)", "A fixed bool.", constant[bool](wire.TypeBool))
	e.Static("ConstantString(value)", "A fixed string.", func(value string) (*Expression, error) {
		if err := checkText(value); err != nil {
			return nil, err
		}
		return constant[string](wire.TypeString)(value)
	})
	e.Static("Call(call)", "What a procedure returns at the time.", func(c *service.Call, encoded service.ProcedureCall) (*Expression, error) {
		bound, err := r.Bind(c, encoded)
		if err != nil {
			return nil, err
		}
		return call(bound)
	})
	registerOperators(e)
	e.Static("Cast(arg, type)", "A number as another type.", cast)
	e.Static("Parameter(name, type)", "A parameter, for Function.", func(name string, t Type) (*Expression, error) {
		return parameter(name, t), checkText(name)
	})
	e.Static("Function(parameters, body)", "A function of some parameters.", function)
	e.Static("Invoke(function, args)", "A function's value, for arguments given by name.", invoke)
	registerCollections(e)

	t := service.NewValueClass[Type](s, "Type", "A type, for Cast and Parameter.")
	for _, named := range []struct {
		name string
		code wire.Code
	}{{"Double", wire.TypeDouble}, {"Float", wire.TypeFloat}, {"Int", wire.TypeInt32}, {"Bool", wire.TypeBool}, {"String", wire.TypeString}} {
		t.Static(named.name+"()", "The type "+Type{named.code}.kind().String()+".", func() Type { return Type{named.code} })
	}
}

func registerOperators(e *service.Members) {
	operator := func(name, doc string, build binary) { e.Static(name+"(arg0, arg1)", doc, build) }
	operator("Equal", "arg0 = arg1", equality("Equal", true))
	operator("NotEqual", "arg0 is not arg1", equality("NotEqual", false))
	operator("GreaterThan", "arg0 > arg1", comparison("GreaterThan", func(order int) bool { return order > 0 }))
	operator("GreaterThanOrEqual", "arg0 >= arg1", comparison("GreaterThanOrEqual", func(order int) bool { return order >= 0 }))
	operator("LessThan", "arg0 < arg1", comparison("LessThan", func(order int) bool { return order < 0 }))
	operator("LessThanOrEqual", "arg0 <= arg1", comparison("LessThanOrEqual", func(order int) bool { return order <= 0 }))
	operator("And", "Both bools, or the bits in both integers.", logic("And", func(a, b int64) int64 { return a & b }))
	operator("Or", "Either bool, or the bits in either integer.", logic("Or", func(a, b int64) int64 { return a | b }))
	operator("ExclusiveOr", "Just one bool, or the bits in just one integer.", logic("ExclusiveOr", func(a, b int64) int64 { return a ^ b }))
	e.Static("Not(arg)", "The opposite of a bool, or of an integer's bits.", not)
	operator("Add", "arg0 + arg1", arithmetic("Add", add, add))
	operator("Subtract", "arg0 - arg1", arithmetic("Subtract", subtract, subtract))
	operator("Multiply", "arg0 * arg1", arithmetic("Multiply", multiply, multiply))
	operator("Divide", "arg0 / arg1; integers round toward zero.", arithmetic("Divide", divide, divide))
	operator("Modulo", "What Divide leaves over, with the sign of arg0.", arithmetic("Modulo", func(a, b int64) int64 { return a % b }, math.Mod))
	operator("Power", "arg0 to the power arg1, in the type of arg0.", power)
	operator("LeftShift", "arg0 << arg1", shift("LeftShift", func(a, count int64) int64 { return a << count }))
	operator("RightShift", "arg0 >> arg1", shift("RightShift", func(a, count int64) int64 { return a >> count }))
}

func registerCollections(e *service.Members) {
	e.Static("CreateTuple(elements)", "A tuple of up to eight values.", createTuple)
	e.Static("CreateList(values)", "A list of values of one type.", func(values []*Expression) (*Expression, error) { return create(wire.TypeList, values) })
	e.Static("CreateSet(values)", "A set of values of one type.", func(values service.Set[*Expression]) (*Expression, error) { return create(wire.TypeSet, values) })
	e.Static("CreateDictionary(keys, values)", "A dictionary that pairs the keys with the values.", createDictionary)
	e.Static("ToList(arg)", "A collection as a list.", convert(wire.TypeList))
	e.Static("ToSet(arg)", "A collection as a set.", convert(wire.TypeSet))
	e.Static("Get(arg, index)", "One item of a tuple, a list or a dictionary. Places count from 0.", get)
	e.Static("Count(arg)", "How many items a collection has.", count)
	e.Static("Sum(arg)", "The total of some numbers.", statistic("Sum"))
	e.Static("Max(arg)", "The greatest of some numbers.", statistic("Max"))
	e.Static("Min(arg)", "The least of some numbers.", statistic("Min"))
	e.Static("Average(arg)", "The mean of some numbers.", statistic("Average"))
	e.Static("Select(arg, func)", "What a function makes of each item.", selectEach)
	e.Static("Where(arg, func)", "The items of which a function is true.", where)
	e.Static("Contains(arg, value)", "Whether a value is among the items.", contains)
	e.Static("Aggregate(arg, func)", "Folds the items with a function, starting from the first.", aggregate)
	e.Static("AggregateWithSeed(arg, seed, func)", "Folds the items with a function, starting from the seed.", aggregateWithSeed)
	e.Static("Concat(arg1, arg2)", "One collection's items, then another's.", concat)
	e.Static("OrderBy(arg, key)", "The items, sorted by what a function makes of them.", orderBy)
	e.Static("All(arg, predicate)", "Whether a function is true of every item.", all)
	e.Static("Any(arg, predicate)", "Whether a function is true of some item.", anyOf)
}
