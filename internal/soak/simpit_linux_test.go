package soak

import (
	"bytes"
	"encoding/binary"
	"math"

	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// panel subscribes to the usual channels, and translates sideways.
func panel(s *session) error {
	const syn, ack, maskX = 0, 2, 1
	var channels []byte
	for _, c := range []wire.Reading{
		wire.TranslationNow, wire.Altitude, wire.Apsides, wire.ApsidesTime, wire.Velocity, wire.Airspeed, wire.Attitude, wire.Orbit, wire.Heat,
		wire.DeltaV, wire.BurnTime, wire.LiquidFuel, wire.LiquidFuelStage, wire.Charge, wire.Groups, wire.SASInfo, wire.FlightStatus,
	} {
		channels = append(channels, byte(c))
	}
	frame := func(b []byte, c wire.Command, payload ...byte) []byte { return wire.AppendFrame(b, byte(c), payload) }
	var in, out wire.Scanner
	greeted, subscribed := false, false
	return s.onSerial(talk{every: stickPeriod, speak: func() []byte {
		switch {
		case !greeted:
			return frame(nil, wire.Handshake, syn, '2', '.', '4', '.', '0', 0)
		case !subscribed:
			subscribed = true
			return frame(frame(nil, wire.Handshake, ack, '2', '.', '4', '.', '0', 0), wire.Subscribe, channels...)
		case s.speaks%50 == 0: // in case that was lost
			return frame(nil, wire.Subscribe, channels...)
		}
		x := binary.LittleEndian.AppendUint16(nil, uint16(s.stick()*math.MaxInt16))
		return frame(nil, wire.Translation, append(x, 0, 0, 0, 0, maskX)...)
	}}, func(b []byte) {
		for len(b) > 0 {
			var found wire.Found
			switch found, b = in.Next(b); {
			case found.Wire == nil:
			case wire.Reading(found.Channel) == wire.Sync:
				greeted, subscribed = true, false
			case wire.Reading(found.Channel) == wire.TranslationNow && len(found.Payload) >= 2:
				s.saw(float64(int16(binary.LittleEndian.Uint16(found.Payload))) / math.MaxInt16)
			}
		}
	}, func(b []byte) []byte {
		// The checksum is one byte, so some garbage is a real order to warp or to close the port.
		for rest := b; len(rest) > 0; {
			var found wire.Found
			found, rest = out.Next(rest)
			if c := wire.Command(found.Channel); found.Wire != nil && c != wire.Handshake && c != wire.Subscribe && c != wire.Translation {
				out = wire.Scanner{}
				return append(bytes.Repeat([]byte{0xFF}, wire.MaxFrame), 0)
			}
		}
		return b
	})
}
