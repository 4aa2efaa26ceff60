package cfg

import (
	"math"
	"reflect"
)

// Saver is a type that writes itself into an empty node.
type Saver interface{ Save(*Node) }

// Marshal appends to n the tagged fields of v, a struct or a pointer to one; see [Unmarshal] for the
// tags. Nil pointers are left out, and NaN and infinities are errors. v's own Save method is not
// called, so it may call Marshal.
//
// Numbers load back to the same bits, except that in atm and deg some floats are the product of no
// file's number: those load back as a neighbouring float.
func Marshal(n *Node, v any) error {
	s := reflect.Indirect(reflect.ValueOf(v))
	if n == nil || !s.IsValid() {
		return Errorf(Pos{}, "cfg: Marshal needs a node and a struct, not nil")
	}
	if !s.CanAddr() { // methods may have pointer receivers
		copied := reflect.New(s.Type()).Elem()
		copied.Set(s)
		s = copied
	}
	return saveStruct(n, s)
}

func saveStruct(n *Node, v reflect.Value) error {
	l := layoutOf(v.Type())
	if l.err != nil {
		return l.err
	}
	for i := range l.fields {
		f := &l.fields[i]
		var err error
		switch value := v.FieldByIndex(f.index); {
		case f.isList:
			for j := 0; j < value.Len() && err == nil; j++ {
				err = f.save(n, value.Index(j))
			}
		case !f.omitEmpty || !value.IsZero() || hasNegativeZero(value):
			err = f.save(n, value)
		}
		if err != nil {
			return Errorf(Pos{}, "%s: %v", f.keys[0], err)
		}
	}
	return nil
}

// hasNegativeZero looks in a value that reflect calls zero for the sign that omitting it would lose.
func hasNegativeZero(v reflect.Value) bool {
	if v.Kind() != reflect.Array && v.Kind() != reflect.Struct {
		return v.CanFloat() && math.Signbit(v.Float())
	}
	count, at := components(v)
	for i := range count {
		if hasNegativeZero(at(i)) {
			return true
		}
	}
	return false
}

func (f *field) save(n *Node, v reflect.Value) error {
	if v = reflect.Indirect(v); !v.IsValid() {
		return nil
	}
	if !f.isNode {
		text, err := f.scalar.save(v)
		if err == nil {
			n.Add(f.keys[0], text)
		}
		return err
	}
	child := n.AddNode(f.keys[0])
	switch source := v.Addr().Interface().(type) {
	case *Node:
		*child = *source.Clone()
		child.Name = f.keys[0]
	case Saver:
		source.Save(child)
	default:
		return saveStruct(child, v)
	}
	return nil
}
