package cigi

// These packets are Gantry's own, with ids that CIGI leaves to users. Others use those ids too, so
// Reader takes them for unknown ones until a Hello has come in the same datagram.

// signature is "GNTRY", and the version of these packets.
const signature = 0x474E5452_59000001

// Limits of the packets that vary in size.
const (
	MaxName   = 64
	MaxValues = (MaxPacket - 8) / 4
	MaxChunk  = MaxPacket - 24
)

// Rates are an entity's velocity and acceleration in the body's fixed frame, and its spin in rad/s
// in its own axes.
type Rates struct{ Vel, Acc, Spin [3]float32 }

func (c *coder) rates(at int, r *Rates) {
	c.f32(at, &r.Vel[0], &r.Vel[1], &r.Vel[2], &r.Acc[0], &r.Acc[1], &r.Acc[2], &r.Spin[0], &r.Spin[1], &r.Spin[2])
}

// counted moves a count of the items that end a packet, and returns 0 if they would not fit.
func (c *coder) counted(at int, n *uint8, start, each, most int) int {
	if c.u8(at, n); int(*n) > most || start+int(*n)*each > len(c.b) {
		c.bad = true
		return 0
	}
	return int(*n)
}

// bytes moves the first n bytes of an array, whose rest is zero once it has been read.
func (c *coder) bytes(at int, array []byte, n int) {
	if c.writing {
		copy(c.b[at:], array[:n])
	} else {
		clear(array[copy(array, c.b[at:at+n]):])
	}
}

// Hello follows the first packet, from one end that is Gantry's to another.
type Hello struct {
	Channel uint16 // an image generator's number
}

func (p *Hello) fields(c *coder) {
	c.u16(2, &p.Channel)
	mark := uint64(signature)
	c.u64(8, &mark)
	c.bad = mark != signature
}

// Append implements Packet.
func (p Hello) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idHello, 16)
	p.fields(&c)
	return b
}

// Scene ends a frame, with what CIGI has no field for.
type Scene struct {
	Viewed     bool   // the host has a view for this channel
	Serial     uint32 // the same in frames that repeat a scene
	World      uint64 // a blob
	Time, Rate float64
	Sun        [3]float64
	Turn       float64    // rad
	Eye        [3]float64 // in the fixed frame
	EyeRot     [4]float64 // a quaternion's x, y, z and w
	EyeRates   Rates
	Visibility float32
	Colors     [4]uint32 // ambient, diffuse, zenith and fog
	Own        uint32
}

func (p *Scene) fields(c *coder) {
	c.flags(2, 0, &p.Viewed)
	c.u32(4, &p.Serial)
	c.u64(8, &p.World)
	c.f64(16, &p.Time, &p.Rate, &p.Sun[0], &p.Sun[1], &p.Sun[2], &p.Turn)
	c.f64(64, &p.Eye[0], &p.Eye[1], &p.Eye[2], &p.EyeRot[0], &p.EyeRot[1], &p.EyeRot[2], &p.EyeRot[3])
	c.rates(120, &p.EyeRates)
	c.f32(156, &p.Visibility)
	for i := range p.Colors {
		c.u32(160+4*i, &p.Colors[i])
	}
	c.u32(176, &p.Own)
}

// Append implements Packet.
func (p Scene) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idScene, 184)
	p.fields(&c)
	return b
}

// Model follows an EntityControl, with what that has no field for.
type Model struct {
	Entity             uint16
	ID                 uint32
	Figure             uint64  // a blob, or 0
	Time               float64 // the scene's
	Type               uint64  // of DIS, with the kind highest
	Appearance         uint32
	Rates              Rates
	Size               float32 // of an effect
	Levels             uint16  // how many of its Values are levels; eight for each joint follow them
	Joints, NameLength uint8
	Name               [MaxName]byte
}

func (p *Model) fields(c *coder) {
	c.u16(2, &p.Entity)
	c.u32(4, &p.ID)
	c.u64(8, &p.Figure)
	c.f64(16, &p.Time)
	c.u64(24, &p.Type)
	c.u32(32, &p.Appearance)
	c.rates(36, &p.Rates)
	c.f32(72, &p.Size)
	c.u16(76, &p.Levels)
	c.u8(78, &p.Joints)
	c.bytes(80, p.Name[:], c.counted(79, &p.NameLength, 80, 1, MaxName))
}

// Append implements Packet.
func (p Model) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idModel, padded(80+min(int(p.NameLength), MaxName)))
	p.fields(&c)
	return b
}

// Values is a run of a Model's levels and joints.
type Values struct {
	Entity, First uint16
	Count         uint8
	Values        [MaxValues]float32
}

func (p *Values) fields(c *coder) {
	c.u16(2, &p.Entity)
	c.u16(4, &p.First)
	n := c.counted(6, &p.Count, 8, 4, MaxValues)
	for i := range n {
		c.f32(8+4*i, &p.Values[i])
	}
	clear(p.Values[n:])
}

// Append implements Packet.
func (p Values) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idValues, padded(8+4*min(int(p.Count), MaxValues)))
	p.fields(&c)
	return b
}

// Want asks the host for a blob, which is named by a hash of its bytes.
type Want struct {
	Offset uint32 // how much the image generator has
	Blob   uint64
}

func (p *Want) fields(c *coder) {
	c.u32(4, &p.Offset)
	c.u64(8, &p.Blob)
}

// Append implements Packet.
func (p Want) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idWant, 16)
	p.fields(&c)
	return b
}

// Chunk is a piece of a blob.
type Chunk struct {
	Length        uint8
	Offset, Total uint32
	Blob          uint64
	Bytes         [MaxChunk]byte
}

func (p *Chunk) fields(c *coder) {
	c.u32(4, &p.Offset)
	c.u64(8, &p.Blob)
	c.u32(16, &p.Total)
	c.bytes(24, p.Bytes[:], c.counted(2, &p.Length, 24, 1, MaxChunk))
}

// Append implements Packet.
func (p Chunk) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idChunk, padded(24+min(int(p.Length), MaxChunk)))
	p.fields(&c)
	return b
}

// Ignore goes before a SegmentRequest whose ray passes through a model.
type Ignore struct {
	Request uint16
	ID      uint32
}

func (p *Ignore) fields(c *coder) {
	c.u16(2, &p.Request)
	c.u32(4, &p.ID)
}

// Append implements Packet.
func (p Ignore) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idIgnore, 8)
	p.fields(&c)
	return b
}
