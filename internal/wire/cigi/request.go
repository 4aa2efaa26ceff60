package cigi

// What a HeightRequest asks for.
const (
	HAT      = iota // the point's height above the terrain
	HOT             // the height of the terrain
	Extended        // both, and the slope
)

// HeightRequest is HAT/HOT Request.
type HeightRequest struct {
	Request  uint16
	Kind     uint8
	InEntity bool
	Period   uint8 // 0 asks once, and n every nth frame
	Entity   uint16
	At       Point
}

func (p *HeightRequest) fields(c *coder) {
	c.u16(2, &p.Request)
	c.code(4, 0, 2, &p.Kind, Extended)
	c.flags(4, 2, &p.InEntity)
	c.u8(5, &p.Period)
	c.u16(6, &p.Entity)
	c.point(8, &p.At)
}

// Append implements Packet.
func (p HeightRequest) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idHeightRequest, 32)
	p.fields(&c)
	return b
}

// SegmentRequest is Line of Sight Segment Request.
type SegmentRequest struct {
	Request                                            uint16
	Extended, FromInEntity, ToInEntity, AnswerInEntity bool
	ToEntityValid                                      bool // otherwise both ends use Entity
	Alpha                                              uint8
	Entity, ToEntity                                   uint16
	From, To                                           Point
	Materials                                          uint32
	Period                                             uint8
}

func (p *SegmentRequest) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Extended, &p.FromInEntity, &p.ToInEntity, &p.AnswerInEntity, &p.ToEntityValid)
	c.u8(5, &p.Alpha)
	c.u16(6, &p.Entity)
	c.point(8, &p.From)
	c.point(32, &p.To)
	c.u32(56, &p.Materials)
	c.u8(60, &p.Period)
	c.u16(62, &p.ToEntity)
}

// Append implements Packet.
func (p SegmentRequest) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idSegmentRequest, 64)
	p.fields(&c)
	return b
}

// VectorRequest is Line of Sight Vector Request.
type VectorRequest struct {
	Request                                uint16
	Extended, FromInEntity, AnswerInEntity bool
	Alpha                                  uint8
	Entity                                 uint16
	Azimuth, Elevation                     float32 // azimuth is −180…180
	MinRange, MaxRange                     float32
	From                                   Point
	Materials                              uint32
	Period                                 uint8
}

func (p *VectorRequest) fields(c *coder) {
	c.u16(2, &p.Request)
	c.flags(4, 0, &p.Extended, &p.FromInEntity, &p.AnswerInEntity)
	c.u8(5, &p.Alpha)
	c.u16(6, &p.Entity)
	c.f32(8, &p.Azimuth, &p.Elevation, &p.MinRange, &p.MaxRange)
	c.point(24, &p.From)
	c.u32(48, &p.Materials)
	c.u8(52, &p.Period)
}

// Append implements Packet.
func (p VectorRequest) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idVectorRequest, 56)
	p.fields(&c)
	return b
}
