package viewpoint

import (
	"encoding/binary"
	"math"
	"slices"
)

// coder reads or writes fields, so that each layout is stated once for both ways. After an error,
// reading gives zeros.
type coder struct {
	b       []byte // what is left to read, or what has been written
	writing bool
	err     error
}

func (c *coder) fail(err error) {
	if c.err == nil && !c.writing {
		c.err, c.b = err, nil
	}
}

// require refuses what is being read unless ok.
func (c *coder) require(ok bool) {
	if !ok {
		c.fail(ErrValue)
	}
}

// end wants everything to have been read.
func (c *coder) end() error {
	if len(c.b) > 0 {
		c.fail(ErrLong)
	}
	return c.err
}

var zeros [8]byte

// take reads n bytes, at most 8.
func (c *coder) take(n int) []byte {
	if len(c.b) < n {
		c.fail(ErrShort)
		return zeros[:n]
	}
	b := c.b[:n]
	c.b = c.b[n:]
	return b
}

func (c *coder) pad(n int) {
	if c.writing {
		c.b = append(c.b, zeros[:n]...)
	} else {
		c.take(n)
	}
}

func (c *coder) u8(v *uint8) {
	if c.writing {
		c.b = append(c.b, *v)
	} else {
		*v = c.take(1)[0]
	}
}

func (c *coder) u16(v *uint16) {
	if c.writing {
		c.b = binary.LittleEndian.AppendUint16(c.b, *v)
	} else {
		*v = binary.LittleEndian.Uint16(c.take(2))
	}
}

func (c *coder) u32(v *uint32) {
	if c.writing {
		c.b = binary.LittleEndian.AppendUint32(c.b, *v)
	} else {
		*v = binary.LittleEndian.Uint32(c.take(4))
	}
}

func (c *coder) f32(v *float32) {
	if c.writing {
		c.b = binary.LittleEndian.AppendUint32(c.b, math.Float32bits(*v))
	} else if *v = math.Float32frombits(binary.LittleEndian.Uint32(c.take(4))); !(math.Abs(float64(*v)) <= MaxNumber) {
		c.fail(ErrNumber)
	}
}

func (c *coder) f64(v *float64) {
	if c.writing {
		c.b = binary.LittleEndian.AppendUint64(c.b, math.Float64bits(*v))
	} else if *v = math.Float64frombits(binary.LittleEndian.Uint64(c.take(8))); !(math.Abs(*v) <= MaxNumber) {
		c.fail(ErrNumber)
	}
}

func (c *coder) f32s(v []float32) {
	for i := range v {
		c.f32(&v[i])
	}
}

func (c *coder) u32s(v []uint32) {
	for i := range v {
		c.u32(&v[i])
	}
}

func (c *coder) point(p *Point) {
	for i := range p {
		c.f64(&p[i])
	}
}

// bytes codes n bytes. Reading copies them.
func (c *coder) bytes(v *[]byte, n int) {
	switch {
	case c.writing:
		c.b = append(c.b, (*v)[:n]...)
	case n > len(c.b) || n < 0:
		c.fail(ErrShort)
	default:
		*v, c.b = append((*v)[:0], c.b[:n]...), c.b[n:]
	}
}

// tail codes the bytes that end a message.
func (c *coder) tail(v *[]byte) {
	if c.writing {
		c.bytes(v, len(*v))
	} else {
		c.bytes(v, len(c.b))
	}
}

// sized readies a list for n entries of at least size bytes. A count that the bytes cannot hold
// fails before any memory is spent on it.
func sized[T any](c *coder, list *[]T, n uint32, size int) []T {
	if !c.writing {
		if uint64(n)*uint64(size) > uint64(len(c.b)) {
			c.fail(ErrShort)
			n = 0
		}
		*list = slices.Grow((*list)[:0], int(n))[:n]
	}
	return (*list)[:n]
}

// counted codes a list's count as a u32, and returns its entries to be coded.
func counted[T any](c *coder, list *[]T, size int) []T {
	n := uint32(len(*list))
	c.u32(&n)
	return sized(c, list, n, size)
}
