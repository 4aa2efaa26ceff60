package expr

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// takes returns an error unless f is a function of these types.
func takes(f *Expression, result wire.Type, parameters ...wire.Type) error {
	if f.function && same(f.kind, result) && slices.EqualFunc(f.parameters, parameters, func(p *Expression, t wire.Type) bool { return same(p.kind, t) }) {
		return nil
	}
	return service.InvalidOperation("a function from %v to %v is needed", parameters, result)
}

// each makes an operator that applies a function to every item. result gives its type, from the
// items' and the function's; finish its value, from the items and what the function made of them.
func each(predicate bool, result func(item, made wire.Type) wire.Type, finish func(kind wire.Type, items, made []any) any) binary {
	return func(e, f *Expression) (*Expression, error) {
		item, err := itemType(e)
		if err != nil {
			return nil, err
		}
		want := f.kind
		if predicate {
			want = boolType
		}
		if err := takes(f, want, item); err != nil {
			return nil, err
		}
		return using(f, result(item, f.kind), func(r *run, v []any) any {
			items := r.items(v[0])
			made := make([]any, len(items))
			for i, x := range items {
				made[i] = r.apply(f, x)
			}
			return finish(f.kind, items, made)
		}, e)
	}
}

func listOfItems(item, _ wire.Type) wire.Type { return of(wire.TypeList, item) }
func justBool(_, _ wire.Type) wire.Type       { return boolType }

var (
	selectEach = each(false, func(_, made wire.Type) wire.Type { return of(wire.TypeList, made) }, func(_ wire.Type, _, made []any) any { return made })
	all        = each(true, justBool, func(_ wire.Type, _, made []any) any { return !slices.Contains(made, false) })
	anyOf      = each(true, justBool, func(_ wire.Type, _, made []any) any { return slices.Contains(made, true) })

	where = each(true, listOfItems, func(_ wire.Type, items, made []any) any {
		var kept []any
		for i, x := range items {
			if made[i] == true {
				kept = append(kept, x)
			}
		}
		return kept
	})

	sortBy = each(false, listOfItems, func(key wire.Type, items, made []any) any {
		pairs := make([][2]any, len(items))
		for i := range pairs {
			pairs[i] = [2]any{made[i], items[i]}
		}
		slices.SortStableFunc(pairs, func(a, b [2]any) int { return compare(key, a[0], b[0]) })
		for i := range pairs {
			made[i] = pairs[i][1]
		}
		return made
	})
)

func orderBy(e, key *Expression) (*Expression, error) {
	if !isNumber(key.kind) && !slices.Contains([]wire.Code{wire.TypeString, wire.TypeBool, wire.TypeEnum}, key.kind.Code) {
		return nil, service.InvalidOperation("values of the type %v have no order", key.kind)
	}
	return sortBy(e, key)
}

func (r *run) fold(f *Expression, total any, items []any) any {
	for _, x := range items {
		total = r.apply(f, total, x)
	}
	return total
}

func aggregate(e, f *Expression) (*Expression, error) {
	item, err := itemType(e)
	if err == nil {
		err = takes(f, item, item, item)
	}
	if err != nil {
		return nil, err
	}
	return using(f, item, func(r *run, v []any) any {
		if items := r.items(v[0]); len(items) > 0 {
			return r.fold(f, items[0], items[1:])
		}
		return r.fail(errEmpty)
	}, e)
}

func aggregateWithSeed(e, seed, f *Expression) (*Expression, error) {
	item, err := itemType(e)
	if err == nil {
		err = takes(f, seed.kind, seed.kind, item)
	}
	if err != nil {
		return nil, err
	}
	return using(f, seed.kind, func(r *run, v []any) any { return r.fold(f, v[1], r.items(v[0])) }, e, seed)
}
