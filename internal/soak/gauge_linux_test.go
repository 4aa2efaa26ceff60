package soak

import (
	"encoding/binary"
	"math"
)

// gauges streams pitch and the brakes, and reads the brakes back. The bytes are those of docs/gauge.md.
func gauges(s *session) error {
	socket, err := s.listenUDP()
	if err != nil {
		return err
	}
	const brakesOn, brakesOff = 100, 90
	be := binary.BigEndian
	return s.converse(talk{
		every: stickPeriod, send: sendTo(socket, s.gauges),
		speak: func() []byte {
			if s.speaks%50 == 1 {
				return []byte("\x41\x59\x00\x01\x00\x02\x00\x08")
			}
			values := [7]float64{0: s.stick(), 6: brakesOff}
			if s.high() {
				values[6] = brakesOn
			}
			b, _ := binary.Append([]byte("\x41\x59\x00\x01\x20\x01\x00\x44\x00\x00\x00\x41"), be, values)
			return b
		},
		ears: []ear{{readFrom(s.borrow(socket)), func(b []byte) {
			if len(b) == 136 {
				s.sawFlag(math.Float64frombits(be.Uint64(b[8+10*8:])) == brakesOn)
			}
		}}},
	})
}
