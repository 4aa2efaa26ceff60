package arena

import (
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf8"
)

// Errors of a payload.
var (
	ErrShort     = errors.New("the payload is too short")
	ErrLong      = errors.New("the payload is too long")
	ErrNotFinite = errors.New("a number in the payload is not finite")
	ErrText      = errors.New("text in the payload is not UTF-8")
)

// Vec is a position, or a movement in one tick.
type Vec struct{ X, Y float32 }

// MaxU24 is the most that a score can be.
const MaxU24 = 1<<24 - 1

// AppendU16 adds a number to b, as do its kin below.
func AppendU16(b []byte, n uint16) []byte { return binary.LittleEndian.AppendUint16(b, n) }

// AppendU24 writes the top byte first, then the low two. It saturates.
func AppendU24(b []byte, n uint32) []byte {
	n = min(n, MaxU24)
	return append(b, byte(n>>16), byte(n), byte(n>>8))
}

// AppendU32 adds four bytes.
func AppendU32(b []byte, n uint32) []byte { return binary.LittleEndian.AppendUint32(b, n) }

// AppendF32 adds each number.
func AppendF32(b []byte, numbers ...float32) []byte {
	for _, f := range numbers {
		b = AppendU32(b, math.Float32bits(f))
	}
	return b
}

// AppendBool adds one byte.
func AppendBool(b []byte, on bool) []byte {
	if on {
		return append(b, 1)
	}
	return append(b, 0)
}

// AppendString adds the count of its bytes, seven bits at a time, and then those.
func AppendString(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

// Reader takes fields from a payload. After its first error, all read as zero.
type Reader struct {
	rest []byte
	err  error
}

// Read returns a reader of a payload.
func Read(payload []byte) Reader { return Reader{rest: payload} }

// More reports whether there is anything left to read.
func (r *Reader) More() bool { return r.err == nil && len(r.rest) > 0 }

// End returns the first error, or ErrLong if bytes are left.
func (r *Reader) End() error {
	if r.More() {
		return ErrLong
	}
	return r.err
}

// Err returns the first error. Use it for a payload that a later version may make longer.
func (r *Reader) Err() error { return r.err }

func (r *Reader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

var zeros [4]byte

func (r *Reader) take(n int) []byte {
	if len(r.rest) < n {
		r.fail(ErrShort)
		return zeros[:min(n, len(zeros))]
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

// U8 reads one byte.
func (r *Reader) U8() uint8 { return r.take(1)[0] }

// Bool reads one byte.
func (r *Reader) Bool() bool { return r.U8() != 0 }

// U16 reads two bytes.
func (r *Reader) U16() uint16 { return binary.LittleEndian.Uint16(r.take(2)) }

// U24 reads three bytes.
func (r *Reader) U24() uint32 { return uint32(r.U8())<<16 | uint32(r.U16()) }

// U32 reads four bytes.
func (r *Reader) U32() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }

// F32 reads a number, which must be finite.
func (r *Reader) F32() float32 {
	f := math.Float32frombits(r.U32())
	if f-f != 0 {
		r.fail(ErrNotFinite)
		return 0
	}
	return f
}

// Vec reads two numbers.
func (r *Reader) Vec() Vec { return Vec{r.F32(), r.F32()} }

// Bytes reads text without a copy: the result points into the payload.
func (r *Reader) Bytes() []byte {
	const longestCount = 5
	size, n := binary.Uvarint(r.rest[:min(len(r.rest), longestCount)])
	if n <= 0 || size > uint64(len(r.rest)-n) {
		r.fail(ErrShort)
		return nil
	}
	text := r.take(n + int(size))[n:]
	if !utf8.Valid(text) {
		r.fail(ErrText)
		return nil
	}
	return text
}

// Text reads text.
func (r *Reader) Text() string { return string(r.Bytes()) }

// again is Text that allocates nothing if the text is what it was.
func (r *Reader) again(was string) string {
	if text := r.Bytes(); string(text) != was {
		return string(text)
	}
	return was
}
