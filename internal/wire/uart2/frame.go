// Package uart2 is the codec of MaSzyna's Hardware Protocol v2; see docs/hardware-protocol.md.
//
// A frame is COBS(header, payload, CRC-32C) and then a zero. Everything is little-endian.
//
//	0     2     3     4     5    6    8       12       16   20     22  24
//	"M2"  major minor flags size type session sequence time length 0   payload… CRC
package uart2

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/gantry-sim/gantry/internal/wire/cobs"
)

// The version that this package speaks.
const (
	Major = 2
	Minor = 0
)

// Sizes in bytes. A frame's size counts its header and CRC, before COBS.
const (
	HeaderSize   = 24
	Overhead     = HeaderSize + crc32.Size
	MinFrame     = 64
	DefaultFrame = 1024
	MaxFrame     = 4096

	maxEncoded = MaxFrame + MaxFrame/cobs.MaxRun + 1
)

const magic = "M2"

// Why a frame was lost.
var (
	ErrFraming = errors.New("not a frame")
	ErrLength  = errors.New("wrong length")
	ErrCRC     = errors.New("wrong CRC")
)

var (
	le         = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// Header is what every message carries.
type Header struct {
	Major, Minor uint8
	Flags        Flags
	Type         Type
	Session      uint32
	Sequence     uint32
	Time         uint32 // the sender's, in ms
}

// Packet is a frame's content.
type Packet struct {
	Header
	Payload []byte
}

// Encoder makes frames. The zero value is ready.
type Encoder struct {
	plain [MaxFrame]byte
	wire  [maxEncoded + 1]byte
}

// Encode returns a packet's frame, which lasts until the next call.
func (e *Encoder) Encode(p Packet) []byte {
	b := append(append(e.plain[:0], magic...), p.Major, p.Minor, byte(p.Flags), HeaderSize)
	b = le.AppendUint16(b, uint16(p.Type))
	b = le.AppendUint32(le.AppendUint32(le.AppendUint32(b, p.Session), p.Sequence), p.Time)
	b = append(append(le.AppendUint16(b, uint16(len(p.Payload))), 0, 0), p.Payload...)
	b = le.AppendUint32(b, crc32.Checksum(b, castagnoli))
	return append(cobs.Encode(e.wire[:0], b), 0)
}

func parse(b []byte) (Packet, error) {
	if len(b) < Overhead {
		return Packet{}, ErrLength
	}
	if string(b[:2]) != magic {
		return Packet{}, ErrFraming
	}
	start, end := int(b[5]), len(b)-crc32.Size
	if start < HeaderSize || start+int(le.Uint16(b[20:])) != end {
		return Packet{}, ErrLength
	}
	if crc32.Checksum(b[:end], castagnoli) != le.Uint32(b[end:]) {
		return Packet{}, ErrCRC
	}
	return Packet{Header{b[2], b[3], Flags(b[4]), Type(le.Uint16(b[6:])), le.Uint32(b[8:]), le.Uint32(b[12:]), le.Uint32(b[16:])}, b[start:end]}, nil
}
