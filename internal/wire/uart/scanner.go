package uart

import "bytes"

// Scanner finds a desk's frames in a stream. The zero value is ready.
//
// A frame that holds the start of another is either cut short or has switches that happen to look
// like a preamble. What follows tells which: after a whole frame comes a preamble, or a pause.
type Scanner struct {
	Skipped uint64 // bytes that were in no frame

	held  [InputSize + len(preamble)]byte
	n     int
	frame [InputSize]byte
}

// Next takes bytes until it has a frame, and returns it with the bytes that it has not taken.
// The frame is nil once they have run out, and otherwise lasts until the next call.
func (s *Scanner) Next(data []byte) (frame *[InputSize]byte, rest []byte) {
	for i, b := range data {
		s.held[s.n] = b
		s.n++
		if s.settle() {
			return s.take(), data[i+1:]
		}
	}
	return nil, nil
}

// InDoubt reports whether a frame waits for more bytes or for Pause.
func (s *Scanner) InDoubt() bool { return s.n >= InputSize }

// Pause says that the line has gone quiet, and returns the frame that was in doubt, or nil.
func (s *Scanner) Pause() *[InputSize]byte {
	if !s.InDoubt() {
		return nil
	}
	return s.take()
}

// settle drops what cannot start a frame, and reports whether a whole one is left.
func (s *Scanner) settle() bool {
	for {
		switch held := s.held[:s.n]; {
		case !opens(held):
		case s.n < InputSize:
			return false
		case held[InputSize-1] != mark && !bytes.Contains(held[1:InputSize], []byte(preamble)):
			return true
		case opens(held[InputSize:]):
			return s.n == len(s.held)
		}
		s.n = copy(s.held[:], s.held[1:s.n])
		s.Skipped++
	}
}

// opens reports whether b starts as a preamble does, as far as it goes.
func opens(b []byte) bool {
	n := min(len(b), len(preamble))
	return string(b[:n]) == preamble[:n]
}

func (s *Scanner) take() *[InputSize]byte {
	copy(s.frame[:], s.held[:])
	s.n = copy(s.held[:], s.held[InputSize:s.n])
	return &s.frame
}
