package service

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Set is a list that clients see as a set.
type Set[T any] []T

func (Set[T]) isSet() {}

func (r *Registry) collection(code wire.Code, types ...reflect.Type) (*codec, error) {
	k := &codec{Type: wire.Type{Code: code}}
	for _, t := range types {
		item, err := r.codec(t)
		if err != nil {
			return nil, err
		}
		k.items, k.Types = append(k.items, item), append(k.Types, item.Type)
	}
	return k, nil
}

func (k *codec) field(c *Call, b []byte, n protowire.Number, v reflect.Value) ([]byte, error) {
	b, mark := wire.Begin(b, n)
	b, err := k.encode(c, b, v)
	return wire.End(b, mark), err
}

func (r *Registry) list(t reflect.Type) (*codec, error) {
	code := wire.TypeList
	if t.Implements(reflect.TypeFor[interface{ isSet() }]()) {
		code = wire.TypeSet
	}
	k, err := r.collection(code, t.Elem())
	if err != nil {
		return nil, err
	}
	k.encode = func(c *Call, b []byte, v reflect.Value) (_ []byte, err error) {
		for i := 0; i < v.Len() && err == nil; i++ {
			b, err = k.items[0].field(c, b, wire.Item, v.Index(i))
		}
		return b, err
	}
	k.decode = func(c *Call, b []byte, into reflect.Value) error {
		items, err := wire.Items(nil, b)
		into.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i := 0; i < len(items) && err == nil; i++ {
			err = k.items[0].decode(c, items[i], into.Index(i))
		}
		return err
	}
	return k, nil
}

func (r *Registry) tuple(t reflect.Type) (*codec, error) {
	var types []reflect.Type
	at, extra := reflect.Value.Field, 0
	if t.Kind() == reflect.Array {
		types, at = slices.Repeat([]reflect.Type{t.Elem()}, t.Len()), reflect.Value.Index
	} else {
		for f := range t.Fields() {
			if !f.IsExported() || f.Anonymous {
				return nil, fmt.Errorf("%v is not a class, and its field %s keeps it from being a tuple", t, f.Name)
			}
			if types = append(types, f.Type); f.Tag.Get("krpc") == "extra" {
				extra = 1
			}
		}
	}
	k, err := r.collection(wire.TypeTuple, types...)
	if err != nil {
		return nil, err
	}
	k.Types = k.Types[:len(types)-extra]
	k.encode = func(c *Call, b []byte, v reflect.Value) (_ []byte, err error) {
		for i := 0; i < len(types) && err == nil && (i < len(k.Types) || !at(v, i).IsNil()); i++ {
			b, err = k.items[i].field(c, b, wire.Item, at(v, i))
		}
		return b, err
	}
	k.decode = func(c *Call, b []byte, into reflect.Value) error {
		items, err := wire.Items(make([][]byte, 0, 4), b)
		if len(items) < len(k.Types) || len(items) > len(types) {
			return wire.ErrValue
		}
		for i := 0; i < len(items) && err == nil; i++ {
			err = k.items[i].decode(c, items[i], at(into, i))
		}
		return err
	}
	return k, nil
}

func (r *Registry) dictionary(t reflect.Type) (*codec, error) {
	k, err := r.collection(wire.TypeDictionary, t.Key(), t.Elem())
	if err != nil {
		return nil, err
	}
	k.encode = func(c *Call, b []byte, v reflect.Value) (_ []byte, err error) {
		keys := v.MapKeys()
		slices.SortFunc(keys, func(x, y reflect.Value) int { return k.items[0].compare(c, x, y) })
		for i := 0; i < len(keys) && err == nil; i++ {
			var mark int
			b, mark = wire.Begin(b, wire.Item)
			if b, err = k.items[0].field(c, b, wire.Key, keys[i]); err == nil {
				b, err = k.items[1].field(c, b, wire.Value, v.MapIndex(keys[i]))
			}
			b = wire.End(b, mark)
		}
		return b, err
	}
	k.decode = func(c *Call, b []byte, into reflect.Value) error {
		items, err := wire.Items(nil, b)
		if err != nil {
			return err
		}
		into.Set(reflect.MakeMap(t))
		for _, item := range items {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			keyBytes, valueBytes, err := wire.Entry(item)
			if err = cmp.Or(err, k.items[0].decode(c, keyBytes, key), k.items[1].decode(c, valueBytes, value)); err != nil {
				return err
			}
			into.SetMapIndex(key, value)
		}
		return nil
	}
	return k, nil
}

// compare orders a dictionary's keys, so that a stream sees no change where there is none.
func (k *codec) compare(c *Call, x, y reflect.Value) int {
	switch {
	case x.Kind() == reflect.String:
		return cmp.Compare(x.String(), y.String())
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	}
	a, _ := k.encode(c, nil, x) // an error shows when the key is written
	b, _ := k.encode(c, nil, y)
	return bytes.Compare(a, b)
}
