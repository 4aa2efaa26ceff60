package viewpoint

// MaxQuestions is how many questions of any kind fit in a message, and how many answers.
const MaxQuestions = 24

// Question starts each entry of a request.
type Question struct {
	ID      uint32 // comes back in the answer
	Channel uint16 // which is to answer
}

func (q *Question) code(c *coder) {
	c.u32(&q.ID)
	c.u16(&q.Channel)
	c.pad(2)
}

// LosRequest asks for laser ranges.
type LosRequest struct{ Pixels []Pixel }

// Pixel is a direction from the centre of a channel's view; right and up are positive.
type Pixel struct {
	Question
	Azimuth, Elevation float32
}

func (m *LosRequest) code(c *coder) {
	for i := range counted(c, &m.Pixels, 16) {
		p := &m.Pixels[i]
		p.code(c)
		c.f32(&p.Azimuth)
		c.f32(&p.Elevation)
	}
}

// SightRequest asks what lies between pairs of points.
type SightRequest struct{ Rays []Ray }

// Ray is a line of sight.
type Ray struct {
	Question
	From, To Point
	Ignore   uint32 // a model that it passes through, or 0
}

func (m *SightRequest) code(c *coder) {
	for i := range counted(c, &m.Rays, 60) {
		r := &m.Rays[i]
		r.code(c)
		c.point(&r.From)
		c.point(&r.To)
		c.u32(&r.Ignore)
	}
}

// TerrainRequest asks for the height of the ground under points.
type TerrainRequest struct{ Spots []Spot }

// Spot is one such point.
type Spot struct {
	Question
	At Point
}

func (m *TerrainRequest) code(c *coder) {
	for i := range counted(c, &m.Spots, 32) {
		m.Spots[i].code(c)
		c.point(&m.Spots[i].At)
	}
}

// Sender starts every reply.
type Sender struct {
	Channel uint16
	Life    uint16 // rises whenever the channel starts with an empty scene
	Run     uint32 // random, for each run of its program
}

func (s *Sender) code(c *coder) {
	c.u16(&s.Channel)
	c.u16(&s.Life)
	c.u32(&s.Run)
}

// State is what a channel is to the host that it answers.
type State uint32

// The states.
const (
	Waiting State = iota // at its dashboard
	Coupled
	Taken // by another host
)

// Ack says that messages have arrived whole, and need not be sent again.
type Ack struct {
	Sender
	State     State
	Sequences []uint32
}

// MaxAcks is how many sequence numbers fit in an Ack.
const MaxAcks = (MaxBody - 16) / 4

func (m *Ack) code(c *coder) {
	m.Sender.code(c)
	c.u32((*uint32)(&m.State))
	c.require(m.State <= Taken)
	c.u32s(counted(c, &m.Sequences, 4))
}

// Ranges is the body of LaserRange and SightReply.
type Ranges struct {
	Sender
	Ranges []Range
}

// Range is where one ray ended.
type Range struct {
	ID       uint32
	Hit      uint32 // 1, or 0 if it met nothing
	Distance float64
	At       Point
	Normal   [3]float32
	Model    uint32 // 0 for the ground
}

func (m *Ranges) code(c *coder) {
	m.Sender.code(c)
	for i := range counted(c, &m.Ranges, 56) {
		r := &m.Ranges[i]
		c.u32(&r.ID)
		c.u32(&r.Hit)
		c.f64(&r.Distance)
		c.point(&r.At)
		c.f32s(r.Normal[:])
		c.u32(&r.Model)
	}
}

// TerrainReply answers a TerrainRequest.
type TerrainReply struct {
	Sender
	Heights []Height
}

// Height is the ground at one point.
type Height struct {
	ID     uint32
	Height float64 // above sea level
	Normal [3]float32
}

func (m *TerrainReply) code(c *coder) {
	m.Sender.code(c)
	for i := range counted(c, &m.Heights, 24) {
		h := &m.Heights[i]
		c.u32(&h.ID)
		c.f32s(h.Normal[:])
		c.f64(&h.Height)
	}
}
