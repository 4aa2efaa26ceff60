// Package krpc encodes and decodes the messages and values of kRPC's protocol 1, which are protocol
// buffers. What it decodes points into the bytes that it was given.
package krpc

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// Errors of the decoders.
var (
	ErrMalformed = errors.New("not a well-formed protocol buffer")
	ErrValue     = errors.New("not a value of that type")
	ErrTooMany   = errors.New("too many calls or arguments")
)

// Fields reads a message's fields in turn.
type Fields struct {
	Number protowire.Number
	Uint   uint64 // of a varint or fixed field
	Bytes  []byte // of a length-delimited field
	Err    error

	kind protowire.Type
	rest []byte
}

// Read starts on a message.
func Read(message []byte) Fields { return Fields{rest: message} }

// Next moves to the next field. It returns false at the end, and after an error.
func (f *Fields) Next() bool {
	if len(f.rest) == 0 || f.Err != nil {
		return false
	}
	var n int
	if f.Number, f.kind, n = protowire.ConsumeTag(f.rest); n > 0 {
		f.rest, f.Uint, f.Bytes = f.rest[n:], 0, nil
		switch f.kind {
		case protowire.VarintType:
			f.Uint, n = protowire.ConsumeVarint(f.rest)
		case protowire.BytesType:
			f.Bytes, n = protowire.ConsumeBytes(f.rest)
		case protowire.Fixed64Type:
			f.Uint, n = protowire.ConsumeFixed64(f.rest)
		case protowire.Fixed32Type:
			var v uint32
			v, n = protowire.ConsumeFixed32(f.rest)
			f.Uint = uint64(v)
		default: // groups, which kRPC never had
			n = -1
		}
	}
	if n < 0 {
		f.Err = ErrMalformed
		return false
	}
	f.rest = f.rest[n:]
	return true
}

// IsBytes reports whether this is the given field, and length-delimited.
func (f *Fields) IsBytes(n protowire.Number) bool {
	return f.Number == n && f.kind == protowire.BytesType
}

// IsVarint reports whether this is the given field, and a varint.
func (f *Fields) IsVarint(n protowire.Number) bool {
	return f.Number == n && f.kind == protowire.VarintType
}

// Begin starts a length-delimited field whose length is not known yet. Append its content, then call End.
func Begin(b []byte, n protowire.Number) (_ []byte, mark int) {
	b = append(protowire.AppendTag(b, n, protowire.BytesType), 0)
	return b, len(b)
}

// End fills in the length that Begin left open.
func End(b []byte, mark int) []byte {
	size := len(b) - mark
	if extra := protowire.SizeVarint(uint64(size)) - 1; extra > 0 {
		var room [10]byte
		b = append(b, room[:extra]...)
		copy(b[mark+extra:], b[mark:])
	}
	protowire.AppendVarint(b[:mark-1], uint64(size))
	return b
}

// The helpers below leave out a field that has its zero value, as proto3 does.

func appendText[T string | []byte](b []byte, n protowire.Number, v T) []byte {
	if len(v) == 0 {
		return b
	}
	return append(protowire.AppendVarint(protowire.AppendTag(b, n, protowire.BytesType), uint64(len(v))), v...)
}

func appendUint(b []byte, n protowire.Number, v uint64) []byte {
	if v == 0 {
		return b
	}
	return protowire.AppendVarint(protowire.AppendTag(b, n, protowire.VarintType), v)
}

func appendFlag(b []byte, n protowire.Number, v bool) []byte {
	return appendUint(b, n, protowire.EncodeBool(v))
}

func appendEach[T interface{ Append([]byte) []byte }](b []byte, n protowire.Number, messages ...T) []byte {
	for _, m := range messages {
		var mark int
		b, mark = Begin(b, n)
		b = End(m.Append(b), mark)
	}
	return b
}
