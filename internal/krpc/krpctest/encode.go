package krpctest

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

type defaulted struct{}

// Default leaves an argument out.
var Default defaulted

func (c *Client) enum(t wire.Type) []wire.EnumValue {
	for _, s := range c.registry.Services {
		for _, e := range s.Enums {
			if s.Name == t.Service && e.Name == t.Name {
				return e.Values
			}
		}
	}
	return nil
}

func (c *Client) encode(t wire.Type, v reflect.Value) (b []byte, err error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		return []byte(wire.Null), nil
	}
	defer func() {
		if recover() != nil { // reflect does the checking
			err = fmt.Errorf("%v is not a %v", v, t)
		}
	}()
	switch t.Code {
	case wire.TypeDouble:
		return wire.AppendDouble(nil, v.Convert(reflect.TypeFor[float64]()).Float()), nil
	case wire.TypeFloat:
		return wire.AppendFloat(nil, float32(v.Convert(reflect.TypeFor[float64]()).Float())), nil
	case wire.TypeInt32, wire.TypeInt64, wire.TypeEnum:
		for _, e := range c.enum(t) {
			if e.Name == v.String() {
				return wire.AppendInt(nil, int64(e.Value)), nil
			}
		}
		return wire.AppendInt(nil, v.Convert(reflect.TypeFor[int64]()).Int()), nil
	case wire.TypeUint32, wire.TypeUint64, wire.TypeClass:
		return wire.AppendUint(nil, v.Convert(reflect.TypeFor[uint64]()).Uint()), nil
	case wire.TypeBool:
		return wire.AppendBool(nil, v.Bool()), nil
	case wire.TypeString, wire.TypeBytes:
		return wire.AppendString(nil, v.Convert(reflect.TypeFor[[]byte]()).Bytes()), nil
	case wire.TypeCall:
		return v.Interface().(wire.Call).Append(nil), nil
	}
	field := func(n protowire.Number, t wire.Type, v reflect.Value) {
		item, itemErr := c.encode(t, v)
		if b = wire.AppendString(protowire.AppendTag(b, n, protowire.BytesType), item); itemErr != nil {
			err = itemErr
		}
	}
	switch v.Kind() {
	case reflect.Map:
		for key, value := range v.Seq2() {
			var mark int
			b, mark = wire.Begin(b, wire.Item)
			field(wire.Key, t.Types[0], key)
			field(wire.Value, t.Types[1], value)
			b = wire.End(b, mark)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field(wire.Item, t.Types[i], v.Field(i))
		}
	default:
		for i := range v.Len() {
			field(wire.Item, t.Types[i%len(t.Types)], v.Index(i))
		}
	}
	return b, err
}
