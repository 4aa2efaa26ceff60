// Package simpit is the codec of Kerbal Simpit 2; see docs/simpit.md.
//
// A frame is COBS(channel, payload, checksum) and then a zero. The checksum is the XOR of the bytes
// before it. A payload is packed and little-endian.
package simpit

import (
	"bytes"
	"errors"

	"github.com/gantry-sim/gantry/internal/wire/cobs"
)

// Sizes in bytes. The Arduino library does not check them: a longer frame corrupts its memory.
const (
	MaxPayload = 32
	Overhead   = 4 // the channel, the checksum, COBS and the zero
	MaxFrame   = MaxPayload + Overhead
)

// Why a frame was lost.
var (
	ErrFraming  = errors.New("not a frame")
	ErrLength   = errors.New("wrong length")
	ErrChecksum = errors.New("wrong checksum")
	ErrVersion1 = errors.New("a frame of version 1")
)

const version1Start = "\xAA\x50"

// AppendFrame appends a message's frame. It cuts a payload to MaxPayload.
func AppendFrame(b []byte, channel byte, payload []byte) []byte {
	var room [MaxPayload + 2]byte
	plain := append(append(room[:0], channel), payload[:min(len(payload), MaxPayload)]...)
	return append(cobs.Encode(b, append(plain, checksum(plain))), 0)
}

func checksum(b []byte) (sum byte) {
	for _, c := range b {
		sum ^= c
	}
	return sum
}

// Found is a frame, a fault or, if it is zero, neither. Its slices last until the scanner's next call.
type Found struct {
	Wire    []byte
	Channel byte
	Payload []byte
	Fault   error
}

// Scanner finds frames in a stream. The zero value is ready.
type Scanner struct {
	wire, plain [MaxFrame]byte
	n           int // bytes since the last zero, counted up to one past what fits
}

// Next reads up to the end of the next frame, and returns what is left of data.
func (s *Scanner) Next(data []byte) (found Found, rest []byte) {
	end := bytes.IndexByte(data, 0) + 1
	whole := end > 0
	if !whole {
		end = len(data)
	}
	copy(s.wire[min(s.n, MaxFrame):], data[:end])
	if s.n = min(s.n+end, MaxFrame+1); whole {
		found, s.n = s.finish(), 0
	}
	return found, data[end:]
}

func (s *Scanner) finish() Found {
	switch {
	case s.n == 1: // a lone zero, as a line gives when a board resets
		return Found{}
	case string(s.wire[:len(version1Start)]) == version1Start:
		return Found{Fault: ErrVersion1}
	case s.n <= Overhead || s.n > MaxFrame:
		return Found{Fault: ErrLength}
	}
	plain, ok := cobs.Decode(s.plain[:0], s.wire[:s.n-1])
	if !ok {
		return Found{Fault: ErrFraming}
	}
	if checksum(plain) != 0 {
		return Found{Fault: ErrChecksum}
	}
	return Found{Wire: s.wire[:s.n], Channel: plain[0], Payload: plain[1 : len(plain)-1]}
}
