package krpc

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A value has no tag: its procedure's signature gives its type. A tuple, a list or a set is a
// message that repeats field Item. A dictionary's items are messages of a Key and a Value.
const (
	Item  protowire.Number = 1
	Key   protowire.Number = 1
	Value protowire.Number = 2
)

// Null is how clients before 0.7 write an object or a collection that is not there.
const Null = "\x00"

// AppendDouble adds a double.
func AppendDouble(b []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
}

// AppendFloat adds a float.
func AppendFloat(b []byte, v float32) []byte {
	return binary.LittleEndian.AppendUint32(b, math.Float32bits(v))
}

// AppendInt adds a signed integer or an enumeration's value.
func AppendInt(b []byte, v int64) []byte { return protowire.AppendVarint(b, protowire.EncodeZigZag(v)) }

// AppendUint adds an unsigned integer or an object's id.
func AppendUint(b []byte, v uint64) []byte { return protowire.AppendVarint(b, v) }

// AppendBool adds a bool.
func AppendBool(b []byte, v bool) []byte { return append(b, byte(protowire.EncodeBool(v))) }

// AppendString adds a string or bytes.
func AppendString[T string | []byte](b []byte, v T) []byte {
	return append(protowire.AppendVarint(b, uint64(len(v))), v...)
}

// The decoders ignore bytes after the value, as kRPC does: krpc-node pads every argument to 16.

// IsNull reports whether an object or a collection is Null.
func IsNull(b []byte) bool { return len(b) > 0 && b[0] == 0 }

// Double decodes a double.
func Double(b []byte) (float64, error) {
	if len(b) < 8 {
		return 0, ErrValue
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(b)), nil
}

// Float decodes a float. It refuses eight bytes, which are a double.
func Float(b []byte) (float32, error) {
	if len(b) < 4 || len(b) == 8 {
		return 0, ErrValue
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(b)), nil
}

// Uint decodes an unsigned integer, a bool or an object's id.
func Uint(b []byte) (uint64, error) {
	v, n := protowire.ConsumeVarint(b)
	if n < 0 {
		return 0, ErrValue
	}
	return v, nil
}

// Int decodes a signed integer or an enumeration's value.
func Int(b []byte) (int64, error) {
	v, err := Uint(b)
	return protowire.DecodeZigZag(v), err
}

// String decodes a string or bytes.
func String(b []byte) ([]byte, error) {
	v, n := protowire.ConsumeBytes(b)
	if n < 0 {
		return nil, ErrValue
	}
	return v, nil
}

// Items adds the items of a collection to a list.
func Items(list [][]byte, b []byte) ([][]byte, error) {
	f := Read(b)
	for f.Next() {
		if !f.IsBytes(Item) {
			return list, ErrValue
		}
		list = append(list, f.Bytes)
	}
	return list, f.Err
}

// Entry splits one of a dictionary's items.
func Entry(b []byte) (key, value []byte, err error) {
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsBytes(Key):
			key = f.Bytes
		case f.IsBytes(Value):
			value = f.Bytes
		}
	}
	return key, value, f.Err
}

// AppendStream adds a value of the type Stream.
func AppendStream(b []byte, id uint64) []byte { return appendUint(b, 1, id) }

// AppendEvent adds a value of the type Event.
func AppendEvent(b []byte, stream uint64) []byte {
	b, mark := Begin(b, 1)
	return End(AppendStream(b, stream), mark)
}
