// Package viewpoint is the codec of the multi-channel viewpoint protocol. The layouts are Gantry's
// own; docs/viewpoint.md gives them. Everything is little-endian, in metres, seconds and radians.
//
// Nothing here allocates, once the slices of a message that is used again have grown.
package viewpoint

import (
	"encoding/binary"
	"errors"
)

// The customary ports.
const (
	ChannelPort = 5069
	HostPort    = 5070
)

// Sizes, in bytes.
const (
	HeaderSize  = 12
	MaxDatagram = 1472
	MaxBody     = MaxDatagram - HeaderSize
	PieceSize   = 1440     // of a long body, in each Fragment but the last
	MaxLong     = 16 << 20 // a body that travels in fragments
)

// The bytes that mark the protocol: the version of DIS 2.0.4, and a family that DIS does not have.
const (
	version = 4
	family  = 200
)

// AllChannels addresses every channel.
const AllChannels = 0xFFFF

// MaxNumber bounds the size of any real number, so that a receiver's sums stay finite.
const MaxNumber = 1e15

// What can be wrong with a message.
var (
	ErrForeign = errors.New("not a viewpoint message")
	ErrShort   = errors.New("shorter than its lengths and counts say")
	ErrLong    = errors.New("longer than its lengths and counts say")
	ErrNumber  = errors.New("a number is NaN, infinite or above 1e15")
	ErrValue   = errors.New("a field is out of range")
	ErrOpcode  = errors.New("unknown opcode")
)

// Flags qualify a message.
type Flags uint8

// The flags.
const (
	WantAck Flags = 1 << iota
	Fixed         // its points are in the body's fixed frame, not the flat one
)

// Header starts every message.
//
//	0 version   1 flags   2 type   3 family   4 u32 sequence   8 u16 length   10 u16 session
type Header struct {
	Flags    Flags
	Type     Type
	Sequence uint32 // rises with each new message, and stays in a resend; 0 is unnumbered
	Session  uint16 // one run of a host
}

// Is reports whether a datagram is of this protocol, and so not DIS.
func Is(b []byte) bool { return len(b) >= 4 && b[0] == version && b[3] == family }

// Append adds a whole message to b. The body must be at most MaxBody bytes.
func (h Header) Append(b, body []byte) []byte {
	b = append(b, version, byte(h.Flags), byte(h.Type), family)
	b = binary.LittleEndian.AppendUint32(b, h.Sequence)
	b = binary.LittleEndian.AppendUint16(b, uint16(HeaderSize+len(body)))
	b = binary.LittleEndian.AppendUint16(b, h.Session)
	return append(b, body...)
}

// Next splits the first message off a datagram. The body and the rest are parts of b.
func Next(b []byte) (h Header, body, rest []byte, err error) {
	if !Is(b) {
		return Header{}, nil, nil, ErrForeign
	}
	if len(b) < HeaderSize {
		return Header{}, nil, nil, ErrShort
	}
	n := int(binary.LittleEndian.Uint16(b[8:]))
	switch {
	case n < HeaderSize || n > MaxDatagram:
		return Header{}, nil, nil, ErrValue
	case n > len(b):
		return Header{}, nil, nil, ErrShort
	}
	h = Header{Flags(b[1]), Type(b[2]), binary.LittleEndian.Uint32(b[4:]), binary.LittleEndian.Uint16(b[10:])}
	return h, b[HeaderSize:n], b[n:], nil
}
