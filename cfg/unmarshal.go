package cfg

import (
	"cmp"
	"reflect"
)

// Loader is a type that reads itself from a node.
type Loader interface{ Load(*Node) error }

// Unmarshal sets the tagged fields of the struct that v points to from n. Absent keys leave their
// fields alone and unknown keys are ignored. Faults in the text are returned as an *[Error]; fields
// before the fault may have been set. v's own Load method is not called, so it may call Unmarshal.
//
// A tag is `cfg:"key,option,…"`, and "a|b" gives a key two spellings. Embedded structs (not
// pointers) are flattened. Keys match exactly or, failing that, ignoring case; of a repeated key the
// last wins. The options are:
//
//	required     the key must be present
//	omitempty    Marshal leaves out a zero value
//	t, kN, kPa, atm, deg, percent
//	             the file's unit; the field is in kg, N, Pa, radians or a fraction
//
// A second tag, `range:"min,max"`, bounds numbers in the field's units; either side may be empty.
// A [Pos] tagged `cfg:",pos"` receives n's position.
//
// These types are values: strings, booleans, integers, finite floats, [encoding.TextUnmarshaler]s
// and vectors (arrays of float64, and structs of two to four untagged float64 fields). These are
// nodes: [Loader]s, other structs, and [Node] itself, which is copied. A slice takes every value or
// node with its key, and is replaced if there is any. A pointer is set only if its key is present.
// New elements of slices and pointers first have their SetDefaults() method called, if they have one.
//
// Unmarshal does not write through the slices and pointers that v already holds, so a shallow copy
// of a struct can be overlaid without changing the original.
func Unmarshal(n *Node, v any) error {
	p := reflect.ValueOf(v)
	if p.Kind() != reflect.Pointer || p.IsNil() {
		return Errorf(Pos{}, "cfg: Unmarshal needs a pointer to a struct, not %T", v)
	}
	if n == nil {
		n = new(Node)
	}
	return loadStruct(n, p.Elem())
}

// UnmarshalText reads one value, by [Unmarshal]'s rules, into what v points to.
// Its errors are *[Error]s with no position.
func UnmarshalText(text string, v any) error {
	p := reflect.ValueOf(v)
	if p.Kind() != reflect.Pointer || p.IsNil() || !isScalar(p.Type().Elem()) {
		return Errorf(Pos{}, "cfg: UnmarshalText needs a pointer to a scalar or a vector, not %T", v)
	}
	if err := anyScalar.load(text, p.Elem()); err != nil {
		return &Error{Msg: err.Error()}
	}
	return nil
}

// match is what a node holds for one field.
type match struct {
	at           int // the winner's place in Node.Values or Node.Nodes
	found, exact bool
}

func loadStruct(n *Node, v reflect.Value) error {
	l := layoutOf(v.Type())
	if l.err != nil {
		return l.err
	}
	for _, index := range l.positions {
		*v.FieldByIndex(index).Addr().Interface().(*Pos) = n.Pos
	}
	var few [48]match // on the stack
	matches := append(few[:0], make([]match, len(l.fields))...)
	visit := func(x keyIndex, key string, at int) error {
		i, exact, ok := x.find(key)
		if !ok {
			return nil
		}
		f, m := &l.fields[i], &matches[i]
		first := !m.found
		if exact || !m.exact {
			*m = match{at, true, exact}
		}
		if !f.isList {
			return nil
		}
		return f.load(n, at, grow(v.FieldByIndex(f.index), first))
	}
	for i := range n.Values {
		if err := visit(l.values, n.Values[i].Key, i); err != nil {
			return err
		}
	}
	for i, c := range n.Nodes {
		if err := visit(l.nodes, c.Name, i); err != nil {
			return err
		}
	}
	for i, m := range matches {
		switch f := &l.fields[i]; {
		case m.found && !f.isList:
			if err := f.load(n, m.at, v.FieldByIndex(f.index)); err != nil {
				return err
			}
		case !m.found && f.required && f.isNode:
			return Errorf(n.Pos, "%s needs a node %s { }", cmp.Or(n.Name, "the file"), f.keys[0])
		case !m.found && f.required:
			return Errorf(n.Pos, "%s needs a value for %s", cmp.Or(n.Name, "the file"), f.keys[0])
		}
	}
	return nil
}

// grow adds an element to a slice and returns it. The first one starts a new slice.
func grow(list reflect.Value, first bool) reflect.Value {
	if first {
		list.SetZero()
	}
	list.Grow(1)
	list.SetLen(list.Len() + 1)
	element := list.Index(list.Len() - 1)
	setDefaults(element)
	return element
}

func setDefaults(v reflect.Value) {
	if d, ok := v.Addr().Interface().(interface{ SetDefaults() }); ok {
		d.SetDefaults()
	}
}

// load reads n's value or node number at into v.
func (f *field) load(n *Node, at int, v reflect.Value) error {
	if v.Kind() == reflect.Pointer {
		fresh := reflect.New(v.Type().Elem())
		if v.IsNil() {
			setDefaults(fresh.Elem())
		} else {
			fresh.Elem().Set(v.Elem())
		}
		v.Set(fresh)
		v = fresh.Elem()
	}
	if !f.isNode {
		val := &n.Values[at]
		if err := f.scalar.load(val.Text, v); err != nil {
			return Errorf(n.posOf(val), "%s: %v", val.Key, err)
		}
		return nil
	}
	child := n.Nodes[at]
	switch target := v.Addr().Interface().(type) {
	case *Node:
		*target = *child.Clone()
		return nil
	case Loader:
		return locate(target.Load(child), child.Pos, child.Name)
	default:
		return loadStruct(child, v)
	}
}
