// Package peer is the wire format of shared worlds. It is Gantry's own.
//
// A message is a type byte and its fields in order. Integers are unsigned varints, a real is a
// little-endian float64, and text and bytes follow their length. On a stream each message follows its
// length as a little-endian uint32; a datagram holds one message.
package peer

import (
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf8"
)

// Limits of the format.
const (
	MaxText     = 1024     // bytes in a name, an id, a reason or a command's value
	MaxList     = 256      // commands in a batch, seats, or vessels asked for
	MaxDatagram = 1100     // bytes; it fits QUIC's smallest packet
	MaxUp       = 64 << 10 // bytes in a message to the host
	MaxDown     = 64 << 20 // and in one from it
)

// The errors of decoding. They are fixed values, so that a flood allocates nothing.
var (
	ErrType   = errors.New("an unknown type of message")
	ErrLength = errors.New("a message of the wrong length")
	ErrField  = errors.New("a field that is out of range")
	ErrMagic  = errors.New("a greeting that is not Gantry's")
)

// Message is one of this package's message types.
type Message interface {
	kind() byte
	// code lists the fields once, for both writing and reading.
	code(c *Codec)
}

// Codec writes and reads messages. Snapshots and acks cost no allocation; the others allocate their
// text. It is for one goroutine at a time.
type Codec struct {
	b       []byte
	reading bool
	err     error

	snapshot Snapshot
	ack      Ack
}

// Append adds m's wire form to b.
func (c *Codec) Append(b []byte, m Message) []byte {
	b = append(b, m.kind())
	c.b, c.reading = b, false
	m.code(c)
	b, c.b = c.b, nil
	return b
}

// Decode reads one message. Its byte slices point into b, and a Snapshot or Ack lasts until the next call.
func (c *Codec) Decode(b []byte) (Message, error) {
	if len(b) == 0 {
		return nil, ErrLength
	}
	m := c.blank(b[0])
	if m == nil {
		return nil, ErrType
	}
	c.b, c.reading, c.err = b[1:], true, nil
	if m.code(c); len(c.b) > 0 {
		c.fail(ErrLength)
	}
	if c.err != nil {
		return nil, c.err
	}
	return m, nil
}

func (c *Codec) fail(err error) {
	if c.b = nil; c.err == nil {
		c.err = err
	}
}

// maxInteger keeps sums of decoded integers far from overflow.
const maxInteger = 1 << 53

func integer[T ~int | ~int64 | ~uint64](c *Codec, v *T, most uint64) {
	if !c.reading {
		c.b = binary.AppendUvarint(c.b, uint64(*v))
		return
	}
	switch u, n := binary.Uvarint(c.b); {
	case n == 0:
		c.fail(ErrLength)
	case n < 0 || u > most:
		c.fail(ErrField)
	default:
		*v, c.b = T(u), c.b[n:]
	}
}

func (c *Codec) flag(v *bool) {
	n := 0
	if *v {
		n = 1
	}
	integer(c, &n, 1)
	*v = n == 1
}

func (c *Codec) take(n int) (b []byte) {
	if n > len(c.b) {
		c.fail(ErrLength)
		return nil
	}
	b, c.b = c.b[:n:n], c.b[n:]
	return b
}

func (c *Codec) real(v *float64) {
	if !c.reading {
		c.b = binary.LittleEndian.AppendUint64(c.b, math.Float64bits(*v))
	} else if b := c.take(8); b != nil {
		*v = c.finite(math.Float64frombits(binary.LittleEndian.Uint64(b)))
	}
}

func (c *Codec) finite(f float64) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		c.fail(ErrField)
	}
	return f
}

// The first byte of a number that is not a small whole one.
const (
	tagFloat32 = 254
	tagFloat64 = 255
)

// number is a real in its shortest exact form: one byte up to 253, or a tag and a float32 or float64.
func (c *Codec) number(v *float64) {
	if !c.reading {
		switch f := *v; {
		case f >= 0 && f < tagFloat32 && f == math.Trunc(f):
			c.b = append(c.b, byte(f))
		case float64(float32(f)) == f:
			c.b = binary.LittleEndian.AppendUint32(append(c.b, tagFloat32), math.Float32bits(float32(f)))
		default:
			c.b = append(c.b, tagFloat64)
			c.real(v)
		}
		return
	}
	switch tag := c.take(1); {
	case tag == nil:
	case tag[0] == tagFloat64:
		c.real(v)
	case tag[0] != tagFloat32:
		*v = float64(tag[0])
	default:
		if b := c.take(4); b != nil {
			*v = c.finite(float64(math.Float32frombits(binary.LittleEndian.Uint32(b))))
		}
	}
}

func (c *Codec) bytes(v *[]byte, most uint64) {
	n := len(*v)
	if c.reading {
		n = 0
	}
	if integer(c, &n, most); c.reading {
		*v = c.take(n)
	} else {
		c.b = append(c.b, *v...)
	}
}

// text is cut to MaxText and mended as it is written, so that no sender breaks the format.
func (c *Codec) text(v *string) {
	if !c.reading {
		s := *v
		n := 0
		for _, r := range s {
			if n+utf8.RuneLen(r) > MaxText {
				break
			}
			n += utf8.RuneLen(r)
		}
		integer(c, &n, MaxText)
		for _, r := range s {
			if n -= utf8.RuneLen(r); n < 0 {
				break
			}
			c.b = utf8.AppendRune(c.b, r)
		}
		return
	}
	var b []byte
	if c.bytes(&b, MaxText); !utf8.Valid(b) {
		c.fail(ErrField)
	} else if *v != string(b) {
		*v = string(b)
	}
}

// list codes a count, and makes room for that many items.
func list[T any](c *Codec, v *[]T, most uint64) []T {
	n := len(*v)
	if c.reading {
		n = 0
	}
	if integer(c, &n, most); !c.reading {
		return *v
	}
	if n > len(c.b) { // each takes a byte at least
		c.fail(ErrLength)
		n = 0
	}
	if n > cap(*v) {
		*v = make([]T, n)
	}
	*v = (*v)[:n]
	return *v
}
