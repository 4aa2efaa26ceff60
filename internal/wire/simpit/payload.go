package simpit

import (
	"encoding/binary"
	"math"
)

// FullScale is an axis at its end.
const FullScale = math.MaxInt16

var le = binary.LittleEndian

// Writer builds a payload. A number that does not fit its field is held at the field's limit, and
// one that is not finite becomes 0.
type Writer []byte

func fit(v, lo, hi float64) float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return 0
	}
	return min(max(v, lo), hi)
}

// Byte appends flags or a code.
func (w Writer) Byte(b byte) Writer { return append(w, b) }

// U8 appends a number, rounded.
func (w Writer) U8(v float64) Writer { return append(w, byte(math.Round(fit(v, 0, math.MaxUint8)))) }

// U16 appends flags.
func (w Writer) U16(v uint16) Writer { return le.AppendUint16(w, v) }

// U32 appends flags.
func (w Writer) U32(v uint32) Writer { return le.AppendUint32(w, v) }

// I32 appends a number without its fraction.
func (w Writer) I32(v float64) Writer {
	return w.U32(uint32(int32(fit(v, math.MinInt32, math.MaxInt32))))
}

// F32 appends floats.
func (w Writer) F32(values ...float64) Writer {
	for _, v := range values {
		w = w.U32(math.Float32bits(float32(fit(v, -math.MaxFloat32, math.MaxFloat32) + 0))) // + 0 turns −0 into 0
	}
	return w
}

// Axis appends a position from −1 to 1.
func (w Writer) Axis(v float64) Writer {
	return w.U16(uint16(int16(math.Round(fit(v, -1, 1) * FullScale))))
}

// Text fills the payload with ASCII, with a question mark for any other character. It never leaves
// the payload empty, since a frame needs one.
func (w Writer) Text(text string) Writer {
	if text == "" {
		return append(w, 0)
	}
	for _, r := range text {
		if len(w) >= MaxPayload {
			break
		}
		if r < ' ' || r > '~' {
			r = '?'
		}
		w = append(w, byte(r))
	}
	return w
}

// Axis reads a position from −1 to 1 from the start of b.
func Axis(b []byte) float64 { return max(-1, float64(int16(le.Uint16(b)))/FullScale) }

// F32 reads a float from the start of b.
func F32(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }
