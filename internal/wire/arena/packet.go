// Package arena is the arena's wire format: Flattiverse's packets of protocol version 9, and what
// Gantry adds to them. Numbers are little-endian, angles are degrees, and rates are per tick.
package arena

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

// Version is the protocol's, and TickRate its ticks a second.
const (
	Version  = 9
	TickRate = 20
)

// Limits of a packet, in bytes.
const (
	MaxPayload = 65536
	MaxHeader  = 13
)

// Packet is one message. On the wire, a flag byte announces the fields that follow it, in this
// order; one that is absent is 0.
//
//	0x30  the payload's length less 1, in one byte (0x10) or two (0x20)
//	0x80  Command   0x40  Session   0x08  Base   0x04  Sub   0x02  ID   0x01  Helper
//
// A flag byte of 0x3n is padding, and so are the n bytes after it.
type Packet struct {
	Command    Command
	HasSession bool // session 0 is a session too
	Session    uint8
	Base       uint16 // a player or a universe
	Sub        uint8  // a ship, a galaxy or a team
	ID         uint32 // an account
	Helper     uint8
	Payload    []byte
}

const (
	hasCommand = 0x80
	hasSession = 0x40
	longSize   = 0x20
	shortSize  = 0x10
	hasBase    = 0x08
	hasSub     = 0x04
	hasID      = 0x02
	hasHelper  = 0x01
	padding    = longSize | shortSize
)

// ErrFlags is the error for a flag byte that is neither a packet's nor padding. The stream is lost then.
var ErrFlags = errors.New("a packet's flag byte announces two lengths")

// Append adds p's wire form to b. Its payload must not be over MaxPayload.
func (p *Packet) Append(b []byte) []byte {
	at, flags := len(b), byte(0)
	b = append(b, 0)
	switch n := len(p.Payload); {
	case n > MaxPayload:
		panic("arena: the payload is too long")
	case n > 256:
		flags, b = longSize, binary.LittleEndian.AppendUint16(b, uint16(n-1))
	case n > 0:
		flags, b = shortSize, append(b, byte(n-1))
	}
	if p.Command != 0 {
		flags, b = flags|hasCommand, append(b, byte(p.Command))
	}
	if p.HasSession {
		flags, b = flags|hasSession, append(b, p.Session)
	}
	if p.Base != 0 {
		flags, b = flags|hasBase, binary.LittleEndian.AppendUint16(b, p.Base)
	}
	if p.Sub != 0 {
		flags, b = flags|hasSub, append(b, p.Sub)
	}
	if p.ID != 0 {
		flags, b = flags|hasID, binary.LittleEndian.AppendUint32(b, p.ID)
	}
	if p.Helper != 0 {
		flags, b = flags|hasHelper, append(b, p.Helper)
	}
	b[at] = flags
	return append(b, p.Payload...)
}

// Next reads the first packet in b, and returns how many bytes it has finished with. If ok is false,
// those were only padding, the rest is not yet a whole packet, and p is left alone. The payload points
// into b, so that a proxy can pass it on without a copy.
func (p *Packet) Next(b []byte) (n int, ok bool, err error) {
	for n < len(b) && b[n]&0xF0 == padding {
		skip := 1 + int(b[n]&0x0F)
		if n+skip > len(b) {
			return n, false, nil
		}
		n += skip
	}
	if b = b[n:]; len(b) == 0 {
		return n, false, nil
	}
	flags := b[0]
	if flags&padding == padding {
		return n, false, ErrFlags
	}
	lengthBytes := int(flags & padding >> 4)
	header := 1 + lengthBytes + bits.OnesCount8(flags&^padding) + int(flags&hasBase>>3) + 3*int(flags&hasID>>1)
	if len(b) < header {
		return n, false, nil
	}
	size := 0
	switch lengthBytes {
	case 1:
		size = 1 + int(b[1])
	case 2:
		size = 1 + int(binary.LittleEndian.Uint16(b[1:]))
	}
	if len(b) < header+size {
		return n, false, nil
	}
	*p = Packet{HasSession: flags&hasSession != 0}
	if size > 0 {
		p.Payload = b[header : header+size : header+size]
	}
	f := b[1+lengthBytes:]
	if flags&hasCommand != 0 {
		p.Command, f = Command(f[0]), f[1:]
	}
	if p.HasSession {
		p.Session, f = f[0], f[1:]
	}
	if flags&hasBase != 0 {
		p.Base, f = binary.LittleEndian.Uint16(f), f[2:]
	}
	if flags&hasSub != 0 {
		p.Sub, f = f[0], f[1:]
	}
	if flags&hasID != 0 {
		p.ID, f = binary.LittleEndian.Uint32(f), f[4:]
	}
	if flags&hasHelper != 0 {
		p.Helper = f[0]
	}
	return n + header + size, true, nil
}

// Answer returns an empty answer to p: its command, its session and its base address.
func (p *Packet) Answer() Packet {
	return Packet{Command: p.Command, HasSession: p.HasSession, Session: p.Session, Base: p.Base}
}
