// Package gauge codes the datagrams of the remote gauge protocol, version 1; see docs/gauge.md.
//
// Every datagram is one message, big-endian throughout:
//
//	0        2        4        6        8
//	+--------+--------+--------+--------+- - - -
//	| 0x4159 | 0x0001 |  type  | length |  body
//	+--------+--------+--------+--------+- - - -
//
// The length counts the header. Decoding allocates nothing, keeps no reference to its input
// and leaves its receiver alone on error.
package gauge

import (
	"encoding/binary"
	"errors"
	"math"
)

// The protocol's fixed numbers. Sizes are in bytes.
const (
	Port       = 37868
	HeaderSize = 8
	MaxSize    = stateSize // no message is longer

	magic      = 0x4159
	version    = 1
	doubleSize = 8
)

// Type says what a message is.
type Type uint16

// The four messages. The two announces have no body.
const (
	TypeServerAnnounce Type = 0x0001
	TypeClientAnnounce Type = 0x0002
	TypeState          Type = 0x1001
	TypeInput          Type = 0x2001
)

// Why a datagram is refused.
var (
	ErrForeign   = errors.New("gauge: the datagram does not start with 0x4159")
	ErrVersion   = errors.New("gauge: the version is not 1")
	ErrType      = errors.New("gauge: unexpected message type")
	ErrShort     = errors.New("gauge: the message is too short")
	ErrLong      = errors.New("gauge: the message is too long")
	ErrFlags     = errors.New("gauge: an unknown control flag is set")
	ErrNotFinite = errors.New("gauge: a value is NaN or infinite")
)

// TypeOf checks a datagram's header against its size, and returns its type.
// An announce needs no more decoding than this.
func TypeOf(b []byte) (Type, error) {
	switch {
	case len(b) >= 2 && binary.BigEndian.Uint16(b) != magic:
		return 0, ErrForeign
	case len(b) < HeaderSize:
		return 0, ErrShort
	case binary.BigEndian.Uint16(b[2:]) != version:
		return 0, ErrVersion
	}
	t, length := Type(binary.BigEndian.Uint16(b[4:])), int(binary.BigEndian.Uint16(b[6:]))
	var least, most int
	switch t {
	case TypeServerAnnounce, TypeClientAnnounce:
		least, most = HeaderSize, HeaderSize
	case TypeState:
		least, most = stateSize, stateSize
	case TypeInput:
		least, most = inputSize(0), inputSize(int(NumControls))
	default:
		return 0, ErrType
	}
	switch {
	case len(b) > most: // first, so that the verdict is the same if a socket has cut b short
		return 0, ErrLong
	case len(b) < least, len(b) < length:
		return 0, ErrShort
	case len(b) > length:
		return 0, ErrLong
	}
	return t, nil
}

// AppendServerAnnounce adds a server's announce to b.
func AppendServerAnnounce(b []byte) []byte { return appendHeader(b, TypeServerAnnounce, HeaderSize) }

// AppendClientAnnounce adds a client's announce to b.
func AppendClientAnnounce(b []byte) []byte { return appendHeader(b, TypeClientAnnounce, HeaderSize) }

func expect(b []byte, want Type) error {
	t, err := TypeOf(b)
	if err == nil && t != want {
		return ErrType
	}
	return err
}

func appendHeader(b []byte, t Type, length int) []byte {
	for _, word := range [...]uint16{magic, version, uint16(t), uint16(length)} {
		b = binary.BigEndian.AppendUint16(b, word)
	}
	return b
}

func appendDouble(b []byte, v float64) []byte {
	return binary.BigEndian.AppendUint64(b, math.Float64bits(v))
}

func readDouble(b []byte) (v float64, finite bool) {
	v = math.Float64frombits(binary.BigEndian.Uint64(b))
	return v, !math.IsNaN(v) && !math.IsInf(v, 0)
}
