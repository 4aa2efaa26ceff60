package meter

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var errCutShort = errors.New("it is cut short or damaged")

// reader walks bytes. After its first error it reads zeros and is empty, so loops over it end.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

func (r *reader) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.fail(errCutShort)
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) uint() uint32 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || n > 5 || v > 1<<32-1 {
		r.fail(errCutShort)
		return 0
	}
	r.rest = r.rest[n:]
	return uint32(v)
}

// skipSigned passes over a signed number.
func (r *reader) skipSigned() {
	for more := true; more; {
		more = r.byte() >= 0x80
	}
}

// count reads the length of a vector, each of whose items takes a byte or more.
func (r *reader) count() uint32 {
	n := r.uint()
	if uint64(n) > uint64(len(r.rest)) {
		r.fail(errCutShort)
		return 0
	}
	return n
}

// each reads a vector.
func (r *reader) each(item func()) (n uint32) {
	n = r.count()
	for i := uint32(0); i < n && r.err == nil; i++ {
		item()
	}
	return n
}

func (r *reader) sized() []byte { return r.take(r.uint()) }

// The value types that a plug-in may use: the four numbers.
const (
	typeI32 = 0x7f
	typeI64 = 0x7e
	typeF64 = 0x7c
)

func (r *reader) valueType() {
	if t := r.byte(); t < typeF64 || t > typeI32 {
		r.failf("it uses the type %#x; only numbers are allowed, not SIMD or references", t)
	}
}

// constant passes over an expression that is one number.
func (r *reader) constant() {
	switch r.byte() {
	case opI32Const, opI64Const:
		r.skipSigned()
	case opF32Const:
		r.take(4)
	case opF64Const:
		r.take(8)
	default:
		r.fail(errNotConstant)
	}
	if r.byte() != opEnd {
		r.fail(errNotConstant)
	}
}

var errNotConstant = errors.New("an initial value is not a plain number")

func appendUint(b []byte, v uint32) []byte { return binary.AppendUvarint(b, uint64(v)) }

func appendSized(b, item []byte) []byte { return append(appendUint(b, uint32(len(item))), item...) }
