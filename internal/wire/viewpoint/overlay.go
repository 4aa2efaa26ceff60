package viewpoint

import "encoding/binary"

// OverlayCommand is a program for the overlay processor.
type OverlayCommand struct{ Buffer []byte }

func (m *OverlayCommand) code(c *coder) { c.tail(&m.Buffer) }

// Opcode is a kind of instruction.
type Opcode uint16

// The opcodes, and the fields of an Op that each uses.
const (
	OpSelect  Opcode = 1 + iota // Channel
	OpClear                     // none
	OpColor                     // Color, Alpha
	OpWidth                     // Size
	OpLine                      // Points: two or more
	OpPolygon                   // Points: three or more
	OpCircle                    // one point, Size
	OpText                      // one point, Size, Text
)

// Limits of an instruction.
const (
	MaxPoints = 256
	MaxText   = 256 // bytes
)

// Op is one instruction: a u16 opcode, a u16 count of the bytes that follow, and its operands.
type Op struct {
	Code    Opcode
	Channel uint16
	Color   uint32
	Alpha   uint8
	Size    float32
	Points  [][2]float32
	Text    []byte
}

// Append adds the instruction to a stream.
func (o *Op) Append(b []byte) []byte {
	start := len(b)
	c := coder{b: append(binary.LittleEndian.AppendUint16(b, uint16(o.Code)), 0, 0), writing: true}
	o.operands(&c)
	binary.LittleEndian.PutUint16(c.b[start+2:], uint16(len(c.b)-start-4))
	return c.b
}

// Next reads the first instruction of a stream. After an error, rest is what can still be read.
func (o *Op) Next(stream []byte) (rest []byte, err error) {
	*o = Op{Points: o.Points[:0], Text: o.Text[:0]}
	if len(stream) < 4 {
		return nil, ErrShort
	}
	o.Code = Opcode(binary.LittleEndian.Uint16(stream))
	end := 4 + int(binary.LittleEndian.Uint16(stream[2:]))
	if end > len(stream) {
		return nil, ErrShort
	}
	c := coder{b: stream[4:end]}
	o.operands(&c)
	return stream[end:], c.end()
}

func (o *Op) operands(c *coder) {
	switch o.Code {
	case OpSelect:
		c.u16(&o.Channel)
		c.pad(2)
	case OpClear:
	case OpColor:
		c.u32(&o.Color)
		c.u8(&o.Alpha)
		c.pad(3)
	case OpWidth:
		c.f32(&o.Size)
	case OpLine, OpPolygon:
		n := len(c.b) / 8
		if c.writing {
			n = len(o.Points)
		}
		c.require(n <= MaxPoints && (n >= 3 || n == 2 && o.Code == OpLine))
		o.points(c, n)
	case OpCircle:
		o.points(c, 1)
		c.f32(&o.Size)
	case OpText:
		o.points(c, 1)
		c.f32(&o.Size)
		c.require(len(c.b) <= MaxText)
		c.tail(&o.Text)
	default:
		c.fail(ErrOpcode)
	}
	c.require(o.Size >= 0)
}

func (o *Op) points(c *coder, n int) {
	for i := range sized(c, &o.Points, uint32(n), 8) {
		c.f32s(o.Points[i][:])
	}
}
