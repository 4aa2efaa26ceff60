package gauge

import (
	"encoding/binary"
	"math/bits"
)

// Control is a place in an Input, and the number of its flag bit.
type Control int

// The controls, in their order on the wire. The published protocol fixes only the first.
const (
	ControlPitch    Control = iota // -1…1
	ControlRoll                    // -1…1
	ControlYaw                     // -1…1
	ControlThrottle                // percent
	ControlSAS                     // SASCode
	ControlGear                    // GearCode
	ControlBrakes                  // BrakesCode
	ControlRCS                     // RCSCode
	ControlStage                   // above 0 is pressed
	NumControls
)

const (
	flagsSize = 4
	allFlags  = 1<<NumControls - 1
)

// inputSize is the length of an input with n values, and so the offset of value n.
func inputSize(n int) int { return HeaderSize + flagsSize + n*doubleSize }

// Input is a client's command. Bit i of Flags, counted from the lowest, governs Values[i].
//
//	0        8       12         20         28         76         84
//	+--------+-------+----------+----------+- - - - - +----------+
//	| header | flags |  pitch   |   roll   |          |  stage   |
//	+--------+-------+----------+----------+- - - - - +----------+
//
// Values keep their places whatever the flags, and the body may stop after the last flagged one.
type Input struct {
	Flags  uint32
	Values [NumControls]float64
}

// Has reports whether a control's flag is set.
func (in *Input) Has(c Control) bool { return in.Flags&(1<<c) != 0 }

// Set gives a control a value and sets its flag.
func (in *Input) Set(c Control, v float64) {
	in.Flags |= 1 << c
	in.Values[c] = v
}

// Append adds the shortest form of the message to b, and allocates only if b lacks room.
func (in *Input) Append(b []byte) []byte {
	flags := in.Flags & allFlags
	n := bits.Len32(flags)
	b = appendHeader(b, TypeInput, inputSize(n))
	b = binary.BigEndian.AppendUint32(b, flags)
	for _, v := range in.Values[:n] {
		b = appendDouble(b, v)
	}
	return b
}

// Unmarshal reads a whole datagram. A value without its flag reads 0, whatever its bytes:
// a client need not fill it in.
func (in *Input) Unmarshal(b []byte) error {
	if err := expect(b, TypeInput); err != nil {
		return err
	}
	read := Input{Flags: binary.BigEndian.Uint32(b[HeaderSize:])}
	switch {
	case read.Flags&^allFlags != 0:
		return ErrFlags
	case len(b) < inputSize(bits.Len32(read.Flags)), (len(b)-inputSize(0))%doubleSize != 0:
		return ErrShort
	}
	for c := range NumControls {
		if !read.Has(c) {
			continue
		}
		v, finite := readDouble(b[inputSize(int(c)):])
		if !finite {
			return ErrNotFinite
		}
		read.Values[c] = v
	}
	*in = read
	return nil
}
