// Package uart is the codec of MaSzyna's UART v1 desk protocol; see docs/desks.md. Both frames are
// a preamble and a fixed little-endian body, with no length, checksum or escaping.
package uart

import (
	"encoding/binary"
	"time"
)

// Sizes in bytes, with the preamble.
const (
	StateSize = 52
	InputSize = 20
)

const (
	mark     = 0xEF
	preamble = "\xEF\xEF\xEF\xEF"
)

// Pins is the number of switches in an Input.
const Pins = 48

// State is the frame to the desk. Offsets count from after the preamble. Gauges are in the desk's own counts.
type State struct {
	Speed         uint16    // 0
	Lamps         [5]byte   // 2
	BrakeCylinder uint16    // 7
	BrakePipe     uint16    // 9
	MainReservoir uint16    // 11
	HighVoltage   uint16    // 13
	Currents      [3]uint16 // 15
	Clock         Clock     // 21
	Odometer      uint32    // 27, in 0.1 m
	LowVoltage    uint16    // 31
	RadioChannel  uint8     // 33
	PantographAir uint16    // 34; then 12 zeros
}

// Clock is a date and time as desks take it.
type Clock struct {
	Month       uint16 // since January of the year 1
	Minute      uint16 // of the month
	Millisecond uint16 // of the minute
}

// ClockAt converts a time, in its own zone.
func ClockAt(t time.Time) Clock {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return Clock{uint16((year-1)*12 + int(month) - 1), uint16((day-1)*1440 + hour*60 + minute), uint16(second*1000 + t.Nanosecond()/1e6)}
}

// Append adds the frame to b.
func (s *State) Append(b []byte) []byte {
	le := binary.LittleEndian
	b = append(le.AppendUint16(append(b, preamble...), s.Speed), s.Lamps[:]...)
	for _, word := range [...]uint16{
		s.BrakeCylinder, s.BrakePipe, s.MainReservoir, s.HighVoltage, s.Currents[0], s.Currents[1], s.Currents[2],
		s.Clock.Month, s.Clock.Minute, s.Clock.Millisecond,
	} {
		b = le.AppendUint16(b, word)
	}
	b = append(le.AppendUint16(le.AppendUint32(b, s.Odometer), s.LowVoltage), s.RadioChannel)
	var unused [12]byte
	return append(le.AppendUint16(b, s.PantographAir), unused[:]...)
}

// Input is the frame from the desk.
type Input struct {
	Switches     uint64 // 0; pin n is bit n
	Controller   uint8  // 6
	Shunt        int8   // 7
	TrainBrake   uint16 // 8
	LocalBrake   uint16 // 10
	RadioChannel uint8  // 12, low half
	RadioVolume  uint8  // 12, high half; then 3 unused bytes
}

// DecodeInput reads a frame that a Scanner found.
func DecodeInput(frame *[InputSize]byte) Input {
	le, b := binary.LittleEndian, frame[len(preamble):]
	return Input{
		Switches: le.Uint64(b) & (1<<Pins - 1), Controller: b[6], Shunt: int8(b[7]),
		TrainBrake: le.Uint16(b[8:]), LocalBrake: le.Uint16(b[10:]), RadioChannel: b[12] & 0xF, RadioVolume: b[12] >> 4,
	}
}
