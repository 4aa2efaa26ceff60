package krpc

import "strconv"

// Object is an object's id.
type Object uint64

func (o Object) String() string { return "#" + strconv.FormatUint(uint64(o), 10) }

// Decode decodes a value whose type is known only as the program runs, and allocates to do so. It
// gives a float64, float32, int32 (for an enumeration too), int64, uint32, uint64, bool, string or
// Object; nil for null; []any for a collection, where a dictionary's items are pairs; the uint64 id
// for a stream or an event; and []byte for the rest.
func Decode(t Type, b []byte) (any, error) {
	if (t.Code == TypeClass || t.Code >= TypeTuple) && IsNull(b) {
		return nil, nil
	}
	switch t.Code {
	case TypeDouble:
		return Double(b)
	case TypeFloat:
		return Float(b)
	case TypeInt32, TypeEnum:
		v, err := Int(b)
		return int32(v), err
	case TypeInt64:
		return Int(b)
	case TypeUint32:
		v, err := Uint(b)
		return uint32(v), err
	case TypeUint64:
		return Uint(b)
	case TypeBool:
		v, err := Uint(b)
		return v != 0, err
	case TypeString:
		v, err := String(b)
		return string(v), err
	case TypeBytes:
		return String(b)
	case TypeClass:
		v, err := Uint(b)
		return Object(v), err
	case TypeEvent, TypeStream:
		f := Read(b)
		if f.Next(); t.Code == TypeEvent {
			return Decode(Type{Code: TypeStream}, f.Bytes)
		}
		return f.Uint, f.Err
	case TypeTuple, TypeList, TypeSet, TypeDictionary:
		return decodeItems(t, b)
	}
	return b, nil
}

func decodeItems(t Type, b []byte) ([]any, error) {
	items, err := Items(nil, b)
	if t.Code == TypeTuple && len(items) < len(t.Types) {
		return nil, ErrValue
	}
	values := make([]any, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		if t.Code == TypeDictionary {
			values[i], err = decodeEntry(t, items[i])
		} else {
			values[i], err = Decode(t.Types[i%len(t.Types)], items[i])
		}
	}
	return values, err
}

func decodeEntry(t Type, b []byte) (pair []any, err error) {
	var parts [2][]byte
	parts[0], parts[1], err = Entry(b)
	pair = make([]any, 2)
	for i := 0; i < 2 && err == nil; i++ {
		pair[i], err = Decode(t.Types[i], parts[i])
	}
	return pair, err
}
