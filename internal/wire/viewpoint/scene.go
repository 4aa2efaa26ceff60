package viewpoint

// Point is a place. In the flat frame it is east and north of the terrain's south-west corner,
// then above sea level; in the fixed frame it is from the body's centre.
type Point [3]float64

// Order is the body of StartClient, Exit and Restart.
type Order struct {
	Channel uint16
	Timeout uint16 // StartClient: s of the host's silence after which the channel restarts; 0 is never
}

func (m *Order) code(c *coder) {
	c.u16(&m.Channel)
	c.u16(&m.Timeout)
}

// Ping does nothing but keep the channels, and draw an Ack if it asks for one.
type Ping struct{}

func (*Ping) code(*coder) {}

// ClientUpdate places the platform in the flat frame, and ends a frame.
type ClientUpdate struct {
	Time     float64 // 0 leaves it to the channel's clock
	At       Point
	Attitude [3]float32 // azimuth, elevation, roll
	Own      uint32     // the platform's model, or 0
}

func (m *ClientUpdate) code(c *coder) {
	c.f64(&m.Time)
	c.point(&m.At)
	c.f32s(m.Attitude[:])
	c.u32(&m.Own)
}

// Motion is a pose in the fixed frame, and its rates.
type Motion struct {
	At                           Point
	Rotation                     [4]float32 // a quaternion: x, y, z, w
	Velocity, Acceleration, Spin [3]float32
}

const motionSize = 76

func (m *Motion) code(c *coder) {
	c.point(&m.At)
	c.f32s(m.Rotation[:])
	c.f32s(m.Velocity[:])
	c.f32s(m.Acceleration[:])
	c.f32s(m.Spin[:])
}

// FixedUpdate is ClientUpdate in the fixed frame.
type FixedUpdate struct {
	Time  float64
	Eye   Motion
	Rate  float32 // of Time against the wall clock
	Own   uint32
	World uint32 // the sequence number of the World that the frame needs, or 0
}

func (m *FixedUpdate) code(c *coder) {
	c.f64(&m.Time)
	m.Eye.code(c)
	c.f32(&m.Rate)
	c.u32(&m.Own)
	c.u32(&m.World)
	c.require(m.Rate >= 0)
}

// Natural in place of a colour leaves it to the channel.
const Natural = 0xFF000000

// TimeOfDay sets the light. Colours are 0x00RRGGBB.
type TimeOfDay struct {
	Ambient, Diffuse, Sky, Fog uint32
	Visibility                 float32    // 0 is clear air
	Light                      [3]float32 // azimuth, elevation and 0; or if Fixed, a vector towards it
	Turn                       float64    // of the body against the stars
}

func (m *TimeOfDay) code(c *coder) {
	c.u32(&m.Ambient)
	c.u32(&m.Diffuse)
	c.u32(&m.Sky)
	c.u32(&m.Fog)
	c.f32(&m.Visibility)
	c.f32s(m.Light[:])
	c.f64(&m.Turn)
	c.require(m.Visibility >= 0)
}

// ShowEffect starts an effect.
type ShowEffect struct {
	At    Point
	Index uint32  // in the channel's ClientMap.ini, from 0
	Size  float32 // 0 leaves it to the map
}

func (m *ShowEffect) code(c *coder) {
	c.point(&m.At)
	c.u32(&m.Index)
	c.f32(&m.Size)
	c.require(m.Size >= 0 && m.Index <= 0xFFFF)
}

// Views says where every channel looks.
type Views struct{ Views []View }

// View is one channel's, relative to the platform.
type View struct {
	Channel  uint16
	Offset   [3]float32 // forward, right, down
	Attitude [3]float32 // yaw, pitch, roll
	Frustum  [4]float32 // half-angles: left, right, top, bottom
}

func (m *Views) code(c *coder) {
	for i := range counted(c, &m.Views, 44) {
		v := &m.Views[i]
		c.u16(&v.Channel)
		c.pad(2)
		c.f32s(v.Offset[:])
		c.f32s(v.Attitude[:])
		c.f32s(v.Frustum[:])
	}
}

// World is the ground.
type World struct {
	Latitude, Longitude float64 // of the flat frame's corner
	Body                []byte  // as ConfigNode text; empty keeps the channel's own
	Tracks              [][]Point
}

func (m *World) code(c *coder) {
	c.f64(&m.Latitude)
	c.f64(&m.Longitude)
	n := uint32(len(m.Body))
	c.u32(&n)
	c.bytes(&m.Body, int(n))
	const leastTrack = 4 + 24 // so that a list of empty ones cannot cost six times its bytes
	for i := range counted(c, &m.Tracks, leastTrack) {
		for j := range counted(c, &m.Tracks[i], 24) {
			c.point(&m.Tracks[i][j])
		}
		c.require(len(m.Tracks[i]) > 0)
	}
}

// Fragment is a piece of a long message, whose flags and sequence number its header has.
type Fragment struct {
	Type  Type
	Index uint16 // the piece starts at Index × PieceSize
	Total uint32 // bytes in the whole body
	Piece []byte
}

// Pieces is how many fragments a long body makes.
func Pieces(total int) int { return (total + PieceSize - 1) / PieceSize }

func (m *Fragment) code(c *coder) {
	c.u8((*uint8)(&m.Type))
	c.pad(1)
	c.u16(&m.Index)
	c.u32(&m.Total)
	c.tail(&m.Piece)
	left := int64(m.Total) - int64(m.Index)*PieceSize
	c.require(m.Type.MayBeLong() && m.Total <= MaxLong && left > 0 && int64(len(m.Piece)) == min(left, PieceSize))
}
