package soak

import (
	"bytes"
	"encoding/binary"
	"time"

	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const deskPins = "0 toggle generictoggle0 generictoggle0\n"

// desk moves the master controller, which is the throttle, and reads it back on the ammeter.
func desk(s *session) error {
	const (
		preamble     = "\xEF\xEF\xEF\xEF"
		fullNotch    = 43
		fullThrottle = 600.0 / 10000 * 65535 // on the ammeter
	)
	var heard []byte
	return s.onSerial(talk{every: 30 * time.Millisecond, speak: func() []byte {
		frame := [wire.InputSize]byte{0: byte(s.speaks / 100 % 2), 6: byte(s.stick() * fullNotch)}
		return append([]byte(preamble), frame[:]...)
	}}, func(b []byte) {
		for heard = append(heard, b...); ; {
			_, frame, _ := bytes.Cut(heard, []byte(preamble))
			if len(frame) < wire.StateSize-len(preamble) {
				return
			}
			s.saw(float64(binary.LittleEndian.Uint16(frame[15:])) / fullThrottle)
			heard = frame
		}
	}, nil)
}
