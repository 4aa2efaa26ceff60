package uart2

import (
	"math"
	"unicode/utf8"
)

// Writer builds a payload, as append does.
type Writer []byte

// U8 adds a byte.
func (w Writer) U8(v uint8) Writer { return append(w, v) }

// U16 adds two.
func (w Writer) U16(v uint16) Writer { return le.AppendUint16(w, v) }

// U32 adds four.
func (w Writer) U32(v uint32) Writer { return le.AppendUint32(w, v) }

// F32 adds a number in single precision.
func (w Writer) F32(v float64) Writer { return w.U32(math.Float32bits(float32(v))) }

// Str adds a length and text, cut between characters if it is over MaxString bytes.
func (w Writer) Str(text string) Writer {
	text = Clip(text, MaxString)
	return append(w.U8(uint8(len(text))), text...)
}

// Clip cuts text between characters, to at most size bytes.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:max(size, 0)]
}

// Value is one reading in a STATE_UPDATE.
type Value struct {
	Type    ValueType
	Quality Quality
	Num     float64
	Text    string // of Str and Bytes
}

// Item adds a value under its handle.
func (w Writer) Item(handle uint16, v Value) Writer {
	w = w.U16(handle).U8(uint8(v.Type)).U8(uint8(v.Quality))
	switch v.Type {
	case F32:
		return w.F32(v.Num)
	case F64:
		return le.AppendUint64(w, math.Float64bits(v.Num))
	case Str, Bytes:
		return w.Str(v.Text)
	}
	whole := int64(v.Num)
	for i := range wholeSize(v.Type) {
		w = w.U8(uint8(whole >> (8 * i)))
	}
	return w
}

// wholeSize is the size of a whole number's type, and 0 for any other.
func wholeSize(t ValueType) int {
	switch t {
	case Bool, U8, I8, Enum:
		return 1
	case U16, I16:
		return 2
	case U32, I32, Bits:
		return 4
	case U64, I64:
		return 8
	}
	return 0
}

// Reader takes a payload apart. Past its end every field reads as zero, and Short is set.
type Reader struct {
	Rest  []byte
	Short bool
}

// More reports whether an optional field follows.
func (r *Reader) More() bool { return len(r.Rest) > 0 }

func (r *Reader) take(n int) []byte {
	if n > len(r.Rest) {
		*r = Reader{Short: true}
		return nil
	}
	b := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return b
}

func (r *Reader) whole(size int) (v uint64) {
	for i, b := range r.take(size) {
		v |= uint64(b) << (8 * i)
	}
	return v
}

// U8 reads a byte.
func (r *Reader) U8() uint8 { return uint8(r.whole(1)) }

// U16 reads two.
func (r *Reader) U16() uint16 { return uint16(r.whole(2)) }

// U32 reads four.
func (r *Reader) U32() uint32 { return uint32(r.whole(4)) }

// F32 reads a number, which need not be finite.
func (r *Reader) F32() float32 { return math.Float32frombits(r.U32()) }

// Str reads text, which points into the payload and need not be UTF-8.
func (r *Reader) Str() []byte {
	n := int(r.U8())
	if n > MaxString {
		*r = Reader{Short: true}
		return nil
	}
	return r.take(n)
}

// Item reads what Writer.Item wrote. Only text allocates.
func (r *Reader) Item() (handle uint16, v Value) {
	handle, v.Type, v.Quality = r.U16(), ValueType(r.U8()), Quality(r.U8())
	switch size := wholeSize(v.Type); v.Type {
	case F32:
		v.Num = float64(r.F32())
	case F64:
		v.Num = math.Float64frombits(r.whole(8))
	case Str, Bytes:
		v.Text = string(r.Str())
	case I8, I16, I32, I64:
		v.Num = float64(int64(r.whole(size)<<(64-8*size)) >> (64 - 8*size))
	default:
		v.Num = float64(r.whole(size))
	}
	return handle, v
}
