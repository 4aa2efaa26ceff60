package cigi

// The modes of an image generator.
const (
	Standby = iota // from a host, the order to reset
	Operate
	Debug
	Offline // from an image generator only
)

// TickSeconds is the unit of a timestamp.
const TickSeconds = 10e-6

// Header is what the first packets of both ends share.
type Header struct {
	Minor uint8 // 0 in CIGI 3.0 and 3.1, whose first packets end before LastFrame
	// Database is, from a host, one to load, or 0. An image generator negates it while it loads.
	Database         int8
	Mode             uint8
	TimestampValid   bool
	Frame, Timestamp uint32
	LastFrame        uint32 // the latest that the sender has had from the other end
}

// Size is that of the packet.
func (h Header) Size() int {
	if h.Minor < 2 {
		return 16
	}
	return 24
}

// header moves h; the two ends keep its bits in different bytes.
func (c *coder) header(bits int, h *Header) {
	major, mark := uint8(Major), uint16(magic)
	c.u8(2, &major)
	c.i8(3, &h.Database)
	c.bits(bits, 0, 2, &h.Mode)
	c.flags(bits, 2, &h.TimestampValid)
	c.bits(bits, 4, 4, &h.Minor)
	c.u16(6, &mark)
	c.u32(8, &h.Frame)
	c.u32(12, &h.Timestamp)
	if len(c.b) >= 24 && h.Minor >= 2 {
		c.u32(16, &h.LastFrame)
	} else {
		h.LastFrame = 0
	}
}

// IGControl starts a host's datagram.
type IGControl struct {
	Header
	Extrapolate bool
}

func (p *IGControl) fields(c *coder) {
	c.header(4, &p.Header)
	c.flags(4, 3, &p.Extrapolate)
}

// Append implements Packet.
func (p IGControl) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idIGControl, p.Size())
	p.fields(&c)
	return b
}

// StartOfFrame starts an image generator's datagram.
type StartOfFrame struct {
	Header
	Status      uint8 // 0 is no fault
	CustomEarth bool
}

func (p *StartOfFrame) fields(c *coder) {
	c.header(5, &p.Header)
	c.u8(4, &p.Status)
	c.flags(5, 3, &p.CustomEarth)
}

// Append implements Packet.
func (p StartOfFrame) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idStartOfFrame, p.Size())
	p.fields(&c)
	return b
}
