package uart2

import (
	"bytes"

	"github.com/gantry-sim/gantry/internal/wire/cobs"
)

// maxTries bounds the places in a bad frame at which a good one is looked for.
const maxTries = 8

// Scanner finds frames in a stream. Noise or a cut frame has no zero to end it, and so runs into
// the next frame; the scanner finds that one too, by its magic and its CRC.
type Scanner struct {
	Limit int // the largest frame to take, from MinFrame to MaxFrame

	held     [2 * maxEncoded]byte
	n        int
	overflow bool // the start of what is held has been dropped
	plain    [maxEncoded]byte
}

// Found is what came before a zero: a frame, a fault, or a fault and then a frame.
// Its slices last until the scanner's next call.
type Found struct {
	Fault  error
	Wire   []byte // the frame with its zero; nil if there is none
	Packet Packet
}

// Next takes bytes up to the next zero, and returns those after it.
func (s *Scanner) Next(data []byte) (found Found, rest []byte) {
	for i, b := range data {
		if s.n == len(s.held) {
			s.n, s.overflow = copy(s.held[:], s.held[maxEncoded:]), true
		}
		s.held[s.n] = b
		s.n++
		if b != 0 {
			continue
		}
		wire, overflow := s.held[:s.n], s.overflow
		s.n, s.overflow = 0, false
		if len(wire) > 1 {
			return s.search(wire, overflow), data[i+1:]
		}
	}
	return Found{}, nil
}

func (s *Scanner) search(wire []byte, overflow bool) Found {
	p, fault := s.decode(wire)
	switch {
	case overflow:
		fault = ErrLength
	case fault == nil:
		return Found{Wire: wire, Packet: p}
	}
	for end, tries := len(wire), 0; tries < maxTries; tries++ {
		if end = bytes.LastIndex(wire[:end], []byte(magic)); end < 1 {
			break
		}
		if p, err := s.decode(wire[end-1:]); err == nil {
			return Found{fault, wire[end-1:], p}
		}
	}
	return Found{Fault: fault}
}

func (s *Scanner) decode(wire []byte) (Packet, error) {
	coded := wire[:len(wire)-1]
	if len(coded) > maxEncoded {
		return Packet{}, ErrLength
	}
	plain, ok := cobs.Decode(s.plain[:0], coded)
	switch {
	case !ok:
		return Packet{}, ErrFraming
	case len(plain) > s.Limit:
		return Packet{}, ErrLength
	}
	return parse(plain)
}
