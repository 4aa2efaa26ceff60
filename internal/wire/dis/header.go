// Package dis is the codec of the PDUs of IEEE 1278.1, versions 5 to 7, that Gantry uses; see
// docs/dis.md. All is big-endian, in metres, seconds and radians.
//
// An Append allocates only if its buffer lacks room. An Unmarshal takes exactly one PDU, keeps no
// reference to it, reuses its receiver's records, and leaves the receiver alone on error.
package dis

import (
	"encoding/binary"
	"errors"
	"math"
	"time"
)

// Figures of the protocol.
const (
	Port       = 3000
	MinVersion = 5
	MaxVersion = 7
	HeaderSize = 12
	MaxRecords = 255
)

// Kind is a PDU's type.
type Kind uint8

// The kinds that have a codec. Those from KindVendor up are for anyone's own use.
const (
	KindEntityState Kind = 1
	KindFire        Kind = 2
	KindDetonation  Kind = 3
	KindUpdate      Kind = 67
	KindVendor      Kind = 129
	KindHostNotice  Kind = 255
)

const (
	familyOther   = 0
	familyEntity  = 1
	familyWarfare = 2
)

// The errors are fixed values, so that a flood of bad datagrams allocates nothing.
var (
	ErrShort     = errors.New("it is shorter than a header")
	ErrVersion   = errors.New("its version is not 5, 6 or 7")
	ErrNoLength  = errors.New("its length field is under 12; the sender must fill it in")
	ErrCut       = errors.New("its length field runs past the end of the datagram")
	ErrLength    = errors.New("its length disagrees with its type and its count of records")
	ErrKind      = errors.New("it is of another type")
	ErrNotFinite = errors.New("it holds a NaN or an infinity")
)

var be = binary.BigEndian

// Header is what a sender chooses of the first 12 bytes:
//
//	0 version  1 exercise  2 type  3 family  4 u32 timestamp  8 u16 length  10 status  11 padding
type Header struct {
	Version, Exercise uint8
	Time              Stamp
	Status            uint8 // padding before version 7
}

// Next splits the first PDU from a datagram, whatever its type. After an error nothing further in
// the datagram can be trusted.
func Next(datagram []byte) (pdu, rest []byte, err error) {
	if len(datagram) < HeaderSize {
		return nil, nil, ErrShort
	}
	size := int(be.Uint16(datagram[8:]))
	switch {
	case datagram[0] < MinVersion || datagram[0] > MaxVersion:
		return nil, nil, ErrVersion
	case size < HeaderSize:
		return nil, nil, ErrNoLength
	case size > len(datagram):
		return nil, nil, ErrCut
	}
	// Some senders pad to 8 bytes and some do not. No PDU starts with a zero, so both can be read.
	end := size
	for end%8 != 0 && end < len(datagram) && datagram[end] == 0 {
		end++
	}
	return datagram[:size], datagram[end:], nil
}

// Peek reads the header of a PDU that Next has returned.
func Peek(pdu []byte) (Header, Kind) {
	return Header{Version: pdu[0], Exercise: pdu[1], Time: Stamp(be.Uint32(pdu[4:])), Status: pdu[10]}, Kind(pdu[2])
}

// open checks a PDU of a fixed size, plus as many records as the byte at countAt says, if that is not 0.
func open(b []byte, want Kind, size, countAt int) (Header, error) {
	pdu, _, err := Next(b)
	if err != nil {
		return Header{}, err
	}
	h, kind := Peek(pdu)
	if countAt != 0 && countAt < len(b) {
		size += recordSize * int(b[countAt])
	}
	switch {
	case kind != want:
		return Header{}, ErrKind
	case len(pdu) != size || len(b) != size:
		return Header{}, ErrLength
	}
	return h, nil
}

func (h Header) append(b []byte, kind Kind, family uint8, size int) []byte {
	b = be.AppendUint32(append(b, h.Version, h.Exercise, byte(kind), family), uint32(h.Time))
	return append(be.AppendUint16(b, uint16(size)), h.Status, 0)
}

// Stamp is a time past the hour in its upper 31 bits. The lowest says that the clock is UTC.
type Stamp uint32

const stampUnit = float64(time.Hour) / (1 << 31) // ns

// StampAt is the relative stamp of a time since any origin.
func StampAt(t time.Duration) Stamp {
	if t %= time.Hour; t < 0 {
		t += time.Hour
	}
	return Stamp(uint32(math.Round(float64(t)/stampUnit)) << 1)
}

// Absolute reports whether the sender says that its clock is synchronised.
func (s Stamp) Absolute() bool { return s&1 != 0 }

// Relative is the same time, with no such claim.
func (s Stamp) Relative() Stamp { return s &^ 1 }

// PastHour is the time that it stands for.
func (s Stamp) PastHour() time.Duration { return time.Duration(float64(s>>1) * stampUnit) }

// Sub is the time since another stamp, the short way round the hour.
func (s Stamp) Sub(earlier Stamp) time.Duration {
	return time.Duration(float64(int32(s.Relative()-earlier.Relative())/2) * stampUnit)
}
