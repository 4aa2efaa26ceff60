package cigi

// The states of an entity.
const (
	Hidden = iota
	Active
	Destroyed
)

// The ways to clamp an entity to the ground, after which its altitude counts from there.
const (
	Unclamped = iota
	Upright
	Conformal // its attitude counts from the slope
)

// The states of an animation.
const (
	Stop = iota
	Pause
	Play // from the start
	Continue
)

// EntityControl makes, moves or destroys an entity. Entity 0 is the ownship.
type EntityControl struct {
	Entity                             uint16
	State                              uint8
	Attached, Collisions, InheritAlpha bool
	Clamp                              uint8
	Backward, Loop                     bool
	Animation                          uint8
	Extrapolate                        bool
	Alpha                              uint8 // 255 is opaque
	Type, Parent                       uint16
	Roll, Pitch, Yaw                   float32 // from north, east and down, or from its parent; yaw is 0…360
	At                                 Point
}

func (p *EntityControl) fields(c *coder) {
	c.u16(2, &p.Entity)
	c.code(4, 0, 2, &p.State, Destroyed)
	c.flags(4, 2, &p.Attached, &p.Collisions, &p.InheritAlpha)
	c.code(4, 5, 2, &p.Clamp, Conformal)
	c.flags(5, 0, &p.Backward, &p.Loop)
	c.bits(5, 2, 2, &p.Animation)
	c.flags(5, 4, &p.Extrapolate)
	c.u8(6, &p.Alpha)
	c.u16(8, &p.Type)
	c.u16(10, &p.Parent)
	c.f32(12, &p.Roll, &p.Pitch, &p.Yaw)
	c.point(24, &p.At)
}

// Append implements Packet.
func (p EntityControl) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idEntityControl, 48)
	p.fields(&c)
	return b
}

// Part is Articulated Part Control.
type Part struct {
	Entity  uint16
	Part    uint8
	Shown   bool
	Enabled uint8 // a bit for each of the values
	Values  Freedoms
}

func (p *Part) fields(c *coder) {
	c.u16(2, &p.Entity)
	c.u8(4, &p.Part)
	c.flags(5, 0, &p.Shown)
	c.bits(5, 1, 6, &p.Enabled)
	c.six(8, &p.Values)
}

// Append implements Packet.
func (p Part) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idPart, 32)
	p.fields(&c)
	return b
}

// Select returns ShortPart's code for an index of Freedoms. The angles run the other way there.
func Select(freedom int) uint8 { return [...]uint8{1, 2, 3, 6, 5, 4}[freedom] }

// Selected is the inverse of Select. It is negative for 0, which selects nothing.
func Selected(code uint8) int { return [...]int{-1, X, Y, Z, Yaw, Pitch, Roll}[code] }

// ShortPart is Short Articulated Part Control: two values, of one part or of two.
type ShortPart struct {
	Entity uint16
	Part   [2]uint8
	Select [2]uint8
	Shown  [2]bool
	Value  [2]float32
}

func (p *ShortPart) fields(c *coder) {
	c.u16(2, &p.Entity)
	c.u8(4, &p.Part[0])
	c.u8(5, &p.Part[1])
	c.code(6, 0, 3, &p.Select[0], 6)
	c.code(6, 3, 3, &p.Select[1], 6)
	c.flags(6, 6, &p.Shown[0], &p.Shown[1])
	c.f32(8, &p.Value[0], &p.Value[1])
}

// Append implements Packet.
func (p ShortPart) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idShortPart, 16)
	p.fields(&c)
	return b
}
