package expr

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

func of(code wire.Code, items ...wire.Type) wire.Type { return wire.Type{Code: code, Types: items} }

// items returns a collection's, and counts them as steps. Null has none.
func (r *run) items(v any) []any {
	items, _ := v.([]any)
	if !r.spend(len(items)) {
		return nil
	}
	return items
}

// itemType returns the type of a list's or a set's items, or of a dictionary's pairs.
func itemType(e *Expression) (wire.Type, error) {
	switch e.kind.Code {
	case wire.TypeList, wire.TypeSet:
		return e.kind.Types[0], nil
	case wire.TypeDictionary:
		return of(wire.TypeTuple, e.kind.Types...), nil
	}
	return wire.Type{}, service.InvalidOperation("a list, a set or a dictionary is needed, not %s", e.describe())
}

func commonType(values []*Expression) (wire.Type, error) {
	if len(values) == 0 || slices.ContainsFunc(values, func(e *Expression) bool { return !same(e.kind, values[0].kind) }) {
		return wire.Type{}, service.InvalidOperation("a collection needs at least one value, and all of one type")
	}
	return values[0].kind, nil
}

func (r *run) contains(items []any, v any) bool {
	return slices.ContainsFunc(items, func(item any) bool { return r.equal(item, v) })
}

// gather makes a list or a set of some values.
func (r *run) gather(code wire.Code, values []any) []any {
	if code != wire.TypeSet {
		return values
	}
	set := []any{}
	for _, v := range values {
		if r.err == nil && !r.contains(set, v) {
			set = append(set, v)
		}
	}
	return set
}

func create(code wire.Code, values []*Expression) (*Expression, error) {
	item, err := commonType(values)
	if err != nil {
		return nil, err
	}
	return strict(of(code, item), func(r *run, v []any) any { return r.gather(code, v) }, values...)
}

func createTuple(elements []*Expression) (*Expression, error) {
	if len(elements) == 0 || len(elements) > maxTuple {
		return nil, service.Argument("a tuple has 1 to %d elements, not %d", maxTuple, len(elements))
	}
	kind := of(wire.TypeTuple)
	for _, e := range elements {
		kind.Types = append(kind.Types, e.kind)
	}
	return strict(kind, func(_ *run, v []any) any { return v }, elements...)
}

func (r *run) findKey(pairs []any, key any) int {
	return slices.IndexFunc(pairs, func(pair any) bool { return r.equal(pair.([]any)[0], key) })
}

func createDictionary(keys, values []*Expression) (*Expression, error) {
	key, err := commonType(keys)
	if err != nil {
		return nil, err
	}
	value, err := commonType(values)
	if err != nil {
		return nil, err
	}
	if len(keys) != len(values) {
		return nil, service.InvalidOperation("there are %d keys but %d values", len(keys), len(values))
	}
	return strict(of(wire.TypeDictionary, key, value), func(r *run, v []any) any {
		var pairs []any
		for i := 0; i < len(keys) && r.err == nil; i++ {
			if pair, old := []any{v[i], v[len(keys)+i]}, r.findKey(pairs, v[i]); old >= 0 {
				pairs[old] = pair
			} else {
				pairs = append(pairs, pair)
			}
		}
		return pairs
	}, slices.Concat(keys, values)...)
}

type unary = func(*Expression) (*Expression, error)

func convert(code wire.Code) unary {
	return func(e *Expression) (*Expression, error) {
		item, err := itemType(e)
		if err != nil {
			return nil, err
		}
		return strict(of(code, item), func(r *run, v []any) any { return r.gather(code, r.items(v[0])) }, e)
	}
}

func get(c *service.Call, e, index *Expression) (*Expression, error) {
	at := func(r *run, v []any) any {
		items, _ := v[0].([]any)
		if i := as[int64](v[1]); i >= 0 && i < int64(len(items)) {
			return items[i]
		}
		return r.fail(service.OutOfRange("there is no item %v among %d", v[1], len(items)))
	}
	switch {
	case e.kind.Code == wire.TypeDictionary && same(index.kind, e.kind.Types[0]):
		return strict(e.kind.Types[1], func(r *run, v []any) any {
			pairs := r.items(v[0])
			if i := r.findKey(pairs, v[1]); i >= 0 {
				return pairs[i].([]any)[1]
			}
			return r.fail(service.Argument("the dictionary has no key %.80v", v[1]))
		}, e, index)
	case e.kind.Code == wire.TypeList && isWhole(index.kind):
		return strict(e.kind.Types[0], at, e, index)
	case e.kind.Code == wire.TypeTuple && isWhole(index.kind) && len(index.free) == 0 && !index.function:
		// The index gives the type, so it is worked out once, now.
		passive := *c
		passive.Passive = true
		r := run{call: &passive}
		i := as[int64](r.value(index))
		if i < 0 || i >= int64(len(e.kind.Types)) {
			r.fail(service.OutOfRange("there is no element %d in a %v", i, e.kind))
		}
		if r.err != nil {
			return nil, r.err
		}
		return strict(e.kind.Types[i], func(r *run, v []any) any { return at(r, []any{v[0], i}) }, e)
	}
	return mismatch("Get", e, index)
}

func count(e *Expression) (*Expression, error) {
	if _, err := itemType(e); err != nil {
		return nil, err
	}
	return strict(intType, func(r *run, v []any) any { return int32(len(r.items(v[0]))) }, e)
}

var errEmpty = service.InvalidOperation("the collection is empty")

// statistic makes Sum, Average, Min or Max.
func statistic(name string) unary {
	return func(e *Expression) (*Expression, error) {
		item, err := itemType(e)
		if err != nil || !isNumber(item) {
			return nil, service.InvalidOperation("%s needs a collection of numbers, not %s", name, e.describe())
		}
		kind := item
		if name == "Average" && isWhole(item) {
			kind = of(wire.TypeDouble)
		}
		order := func(a, b any) int { return compare(item, a, b) }
		return strict(kind, func(r *run, v []any) any {
			items := r.items(v[0])
			var whole int64
			var sum float64
			for _, x := range items {
				whole, sum = whole+as[int64](x), sum+as[float64](x)
			}
			switch {
			case name == "Sum" && isWhole(item):
				return to(kind, whole)
			case name == "Sum":
				return to(kind, sum)
			case len(items) == 0:
				return r.fail(errEmpty)
			case name == "Min":
				return slices.MinFunc(items, order)
			case name == "Max":
				return slices.MaxFunc(items, order)
			}
			return to(kind, sum/float64(len(items)))
		}, e)
	}
}

func contains(e, value *Expression) (*Expression, error) {
	if item, err := itemType(e); err != nil || !same(item, value.kind) {
		return mismatch("Contains", e, value)
	}
	return strict(boolType, func(r *run, v []any) any { return r.contains(r.items(v[0]), v[1]) }, e, value)
}

func concat(a, b *Expression) (*Expression, error) {
	first, err := itemType(a)
	if second, _ := itemType(b); err != nil || !same(first, second) {
		return mismatch("Concat", a, b)
	}
	return strict(of(wire.TypeList, first), func(r *run, v []any) any { return slices.Concat(r.items(v[0]), r.items(v[1])) }, a, b)
}
