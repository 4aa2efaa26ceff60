package service

import (
	"fmt"
	"reflect"
	"strings"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// The protocol's messages that can be values, as their bytes.
type (
	// ProcedureCall is a call to be made later. It is the procedure's own copy.
	ProcedureCall []byte
	// Stream holds a stream's id.
	Stream []byte
	// Event holds the Stream of an event.
	Event []byte
	// Status is the answer to GetStatus.
	Status []byte
	// Services is the answer to GetServices.
	Services []byte
)

// codec carries one Go type over the wire. decode's into is addressable, and zero.
type codec struct {
	wire.Type
	encode func(c *Call, b []byte, v reflect.Value) ([]byte, error)
	decode func(c *Call, b []byte, into reflect.Value) error

	optional bool     // it is a *T
	enum     *Enum    // for defaults
	items    []*codec // likewise
}

func messageCodecs() map[reflect.Type]*codec {
	message := func(code wire.Code) *codec {
		return scalar(code,
			func(b []byte, v reflect.Value) []byte { return append(b, v.Bytes()...) },
			func(b []byte) ([]byte, error) { return b, nil }, setBytes)
	}
	return map[reflect.Type]*codec{
		reflect.TypeFor[ProcedureCall](): message(wire.TypeCall), reflect.TypeFor[Stream](): message(wire.TypeStream),
		reflect.TypeFor[Event](): message(wire.TypeEvent), reflect.TypeFor[Status](): message(wire.TypeStatus),
		reflect.TypeFor[Services](): message(wire.TypeServices),
	}
}

// scalar makes a codec. set reports whether the value fits.
func scalar[T any](code wire.Code, put func([]byte, reflect.Value) []byte, get func([]byte) (T, error), set func(reflect.Value, T) bool) *codec {
	return &codec{
		Type:   wire.Type{Code: code},
		encode: func(_ *Call, b []byte, v reflect.Value) ([]byte, error) { return put(b, v), nil },
		decode: func(_ *Call, b []byte, into reflect.Value) error {
			value, err := get(b)
			if err == nil && !set(into, value) {
				return wire.ErrValue
			}
			return err
		},
	}
}

func setBytes(v reflect.Value, b []byte) bool { v.SetBytes(append([]byte{}, b...)); return true }

func signed(code wire.Code) *codec {
	return scalar(code, func(b []byte, v reflect.Value) []byte { return wire.AppendInt(b, v.Int()) }, wire.Int,
		func(v reflect.Value, n int64) bool {
			v.SetInt(n)
			return code == wire.TypeInt64 || n == int64(int32(n))
		})
}

func unsigned(code wire.Code) *codec {
	return scalar(code, func(b []byte, v reflect.Value) []byte { return wire.AppendUint(b, v.Uint()) }, wire.Uint,
		func(v reflect.Value, n uint64) bool { v.SetUint(n); return !v.OverflowUint(n) })
}

var scalars = map[reflect.Kind]*codec{
	reflect.Float64: scalar(wire.TypeDouble, func(b []byte, v reflect.Value) []byte { return wire.AppendDouble(b, v.Float()) },
		wire.Double, func(v reflect.Value, x float64) bool { v.SetFloat(x); return true }),
	reflect.Float32: scalar(wire.TypeFloat, func(b []byte, v reflect.Value) []byte { return wire.AppendFloat(b, float32(v.Float())) },
		wire.Float, func(v reflect.Value, x float32) bool { v.SetFloat(float64(x)); return true }),
	reflect.Int: signed(wire.TypeInt32), reflect.Int32: signed(wire.TypeInt32), reflect.Int64: signed(wire.TypeInt64),
	reflect.Uint32: unsigned(wire.TypeUint32), reflect.Uint64: unsigned(wire.TypeUint64),
	reflect.Bool: scalar(wire.TypeBool, func(b []byte, v reflect.Value) []byte { return wire.AppendBool(b, v.Bool()) },
		wire.Uint, func(v reflect.Value, n uint64) bool { v.SetBool(n != 0); return true }),
	reflect.String: scalar(wire.TypeString, func(b []byte, v reflect.Value) []byte { return wire.AppendString(b, clean(v.String())) },
		wire.String, func(v reflect.Value, s []byte) bool { v.SetString(clean(string(s))); return true }),
}

var bytesCodec = scalar(wire.TypeBytes, func(b []byte, v reflect.Value) []byte { return wire.AppendString(b, v.Bytes()) }, wire.String, setBytes)

// clean makes text UTF-8, since clients refuse a whole message otherwise.
func clean(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func isNull(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil()
}

// hasNull reports whether wire.Null stands for null in this type, and not for a value.
func (k *codec) hasNull() bool { return k.Code == wire.TypeClass || k.Code >= wire.TypeTuple }

func (r *Registry) codec(t reflect.Type) (k *codec, err error) {
	if k, seen := r.codecs[t]; k != nil {
		return k, nil
	} else if seen {
		return nil, fmt.Errorf("%v holds itself, and is not a class", t)
	}
	r.codecs[t] = nil
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[referrer]()):
		k, err = r.ref(t)
	case scalars[kind] != nil:
		k = scalars[kind]
	case kind == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		k = bytesCodec
	case kind == reflect.Slice:
		k, err = r.list(t)
	case kind == reflect.Map:
		k, err = r.dictionary(t)
	case kind == reflect.Array, kind == reflect.Struct:
		k, err = r.tuple(t)
	case kind == reflect.Pointer:
		k, err = r.optional(t)
	default:
		err = fmt.Errorf("kRPC has no type for %v", t)
	}
	if r.codecs[t] = k; err != nil {
		delete(r.codecs, t)
	}
	return k, err
}

func (r *Registry) optional(t reflect.Type) (*codec, error) {
	inner, err := r.codec(t.Elem())
	if err != nil {
		return nil, err
	}
	k := *inner
	k.optional = true
	k.encode = func(c *Call, b []byte, v reflect.Value) ([]byte, error) {
		switch {
		case !v.IsNil():
			return inner.encode(c, b, v.Elem())
		case inner.hasNull():
			return append(b, wire.Null...), nil
		}
		return inner.encode(c, b, reflect.Zero(t.Elem())) // what a client sees that knows no flag
	}
	k.decode = func(c *Call, b []byte, into reflect.Value) error {
		if inner.hasNull() && wire.IsNull(b) {
			return nil
		}
		into.Set(reflect.New(t.Elem()))
		return inner.decode(c, b, into.Elem())
	}
	return &k, nil
}
