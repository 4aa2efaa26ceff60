package cigi

// HeightResponse is HAT/HOT Response.
type HeightResponse struct {
	Request          uint16
	Valid, OfTerrain bool
	Frame            uint8 // the low four bits of the last host frame
	Height           float64
}

func (p *HeightResponse) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Valid, &p.OfTerrain)
	c.bits(4, 4, 4, &p.Frame)
	c.f64(8, &p.Height)
}

// Append implements Packet.
func (p HeightResponse) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idHeightResponse, 16)
	p.fields(&c)
	return b
}

// HeightExtended is HAT/HOT Extended Response.
type HeightExtended struct {
	Request            uint16
	Valid              bool
	Frame              uint8
	HAT, HOT           float64
	Material           uint32
	Azimuth, Elevation float32 // of the normal
}

func (p *HeightExtended) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Valid)
	c.bits(4, 4, 4, &p.Frame)
	c.f64(8, &p.HAT, &p.HOT)
	c.u32(24, &p.Material)
	c.f32(28, &p.Azimuth, &p.Elevation)
}

// Append implements Packet.
func (p HeightExtended) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idHeightExtended, 40)
	p.fields(&c)
	return b
}

// SightResponse is Line of Sight Response.
type SightResponse struct {
	Request            uint16
	Valid, EntityValid bool
	Visible            bool // a segment's end, from its start
	Frame              uint8
	Count              uint8 // of the responses to this request
	Entity             uint16
	Range              float64
}

func (p *SightResponse) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Valid, &p.EntityValid, &p.Visible)
	c.bits(4, 4, 4, &p.Frame)
	c.u8(5, &p.Count)
	c.u16(6, &p.Entity)
	c.f64(8, &p.Range)
}

// Append implements Packet.
func (p SightResponse) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idSightResponse, 16)
	p.fields(&c)
	return b
}

// SightExtended is Line of Sight Extended Response.
type SightExtended struct {
	Request                                 uint16
	Valid, EntityValid, RangeValid, Visible bool
	Frame, Count                            uint8
	Entity                                  uint16
	Range                                   float64
	At                                      Point
	Color                                   [4]uint8 // red, green, blue and alpha
	Material                                uint32
	Azimuth, Elevation                      float32 // of the normal
}

func (p *SightExtended) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Valid, &p.EntityValid, &p.RangeValid, &p.Visible)
	c.bits(4, 4, 4, &p.Frame)
	c.u8(5, &p.Count)
	c.u16(6, &p.Entity)
	c.f64(8, &p.Range)
	c.point(16, &p.At)
	for i := range p.Color {
		c.u8(40+i, &p.Color[i])
	}
	c.u32(44, &p.Material)
	c.f32(48, &p.Azimuth, &p.Elevation)
}

// Append implements Packet.
func (p SightExtended) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idSightExtended, 56)
	p.fields(&c)
	return b
}
