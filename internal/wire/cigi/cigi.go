// Package cigi reads and writes the packets of the Common Image Generator Interface, version 3.3,
// and Gantry's own user-defined ones.
//
// A datagram is a run of packets, each of which starts with its id and its size. The first is IG
// Control from a host and Start of Frame from an image generator, and tells the byte order of all.
// Angles are degrees and lengths metres, as on the wire.
//
// Each packet lists its fields once, by offset, and that list both writes and reads it.
package cigi

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The version that is written.
const (
	Major = 3
	Minor = 3
)

// MaxPacket is the greatest size of a packet: a multiple of 8 that fits the size byte.
const MaxPacket = 248

const magic = 0x8000

// Order is a datagram's byte order.
type Order bool

// The byte orders.
const (
	BigEndian    Order = false
	LittleEndian Order = true
)

// Errors that spoil a whole datagram.
var (
	ErrStart   = errors.New("the first packet is neither IG Control nor Start of Frame")
	ErrVersion = errors.New("the major version is not 3")
	ErrMagic   = errors.New("the byte-order mark is not 0x8000")
	ErrLength  = errors.New("a packet's size disagrees with the datagram's")
)

// Errors that spoil one packet.
var (
	ErrUnknown = errors.New("the id is not known")
	ErrShort   = errors.New("the size is too small for the id")
	ErrValue   = errors.New("a number is not finite, or a code or count is out of range")
)

// Packet is any of this package's packets.
type Packet interface {
	// Append adds the wire form to b, and allocates only if b lacks room.
	Append(b []byte, o Order) []byte
	fields(c *coder)
}

// coder moves fields between a packet's bytes and its struct, one way or the other.
type coder struct {
	b       []byte // the packet
	order   Order
	writing bool
	bad     bool
}

// begin adds a packet of zeros to b.
func begin(b []byte, o Order, id uint8, size int) ([]byte, coder) {
	start := len(b)
	b = slices.Grow(b, size)[:start+size]
	clear(b[start:])
	b[start], b[start+1] = id, uint8(size)
	return b, coder{b: b[start:], order: o, writing: true}
}

// padded rounds a size up to a multiple of 8.
func padded(size int) int { return (size + 7) &^ 7 }

func (c *coder) u8(at int, v *uint8) { c.bits(at, 0, 8, v) }

func (c *coder) i8(at int, v *int8) {
	u := uint8(*v)
	c.u8(at, &u)
	*v = int8(u)
}

func (c *coder) bits(at int, low, width uint, v *uint8) {
	if mask := uint8(1<<width - 1); c.writing {
		c.b[at] |= *v & mask << low
	} else {
		*v = c.b[at] >> low & mask
	}
}

// code is bits for an enumeration that does not use all of its values.
func (c *coder) code(at int, low, width uint, v *uint8, greatest uint8) {
	c.bits(at, low, width, v)
	c.bad = c.bad || *v > greatest
}

// flags moves one bit for each of its arguments, from low upwards.
func (c *coder) flags(at int, low uint, flags ...*bool) {
	for i, v := range flags {
		if bit := uint8(1) << (low + uint(i)); !c.writing {
			*v = c.b[at]&bit != 0
		} else if *v {
			c.b[at] |= bit
		}
	}
}

func (c *coder) u16(at int, v *uint16) {
	switch b := c.b[at:]; {
	case c.writing && c.order == BigEndian:
		binary.BigEndian.PutUint16(b, *v)
	case c.writing:
		binary.LittleEndian.PutUint16(b, *v)
	case c.order == BigEndian:
		*v = binary.BigEndian.Uint16(b)
	default:
		*v = binary.LittleEndian.Uint16(b)
	}
}

func (c *coder) u32(at int, v *uint32) {
	switch b := c.b[at:]; {
	case c.writing && c.order == BigEndian:
		binary.BigEndian.PutUint32(b, *v)
	case c.writing:
		binary.LittleEndian.PutUint32(b, *v)
	case c.order == BigEndian:
		*v = binary.BigEndian.Uint32(b)
	default:
		*v = binary.LittleEndian.Uint32(b)
	}
}

func (c *coder) u64(at int, v *uint64) {
	switch b := c.b[at:]; {
	case c.writing && c.order == BigEndian:
		binary.BigEndian.PutUint64(b, *v)
	case c.writing:
		binary.LittleEndian.PutUint64(b, *v)
	case c.order == BigEndian:
		*v = binary.BigEndian.Uint64(b)
	default:
		*v = binary.LittleEndian.Uint64(b)
	}
}

// f32 moves floats that lie one after another.
func (c *coder) f32(at int, values ...*float32) {
	for i, v := range values {
		u := math.Float32bits(*v)
		c.u32(at+4*i, &u)
		*v = math.Float32frombits(u)
		c.bad = c.bad || *v*0 != 0
	}
}

func (c *coder) f64(at int, values ...*float64) {
	for i, v := range values {
		u := math.Float64bits(*v)
		c.u64(at+8*i, &u)
		*v = math.Float64frombits(u)
		c.bad = c.bad || *v*0 != 0
	}
}

// Point is latitude, longitude and altitude above sea level; or x, y and z in an entity's axes.
type Point [3]float64

func (c *coder) point(at int, p *Point) { c.f64(at, &p[0], &p[1], &p[2]) }

// Freedoms are the six values that place a part or a view, indexed by X to Yaw.
type Freedoms [6]float32

// The indices of Freedoms.
const (
	X = iota
	Y
	Z
	Roll
	Pitch
	Yaw
)

// All enables each of six values.
const All = 1<<6 - 1

func (c *coder) six(at int, f *Freedoms) { c.f32(at, &f[0], &f[1], &f[2], &f[3], &f[4], &f[5]) }

// Update takes the values of from whose bits are set in enabled.
func (f *Freedoms) Update(from Freedoms, enabled uint8) {
	for i := range f {
		if enabled>>i&1 != 0 {
			f[i] = from[i]
		}
	}
}
