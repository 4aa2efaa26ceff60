package viewpoint

// MaxParts is how many parts an UpdateModel can move, the hull among them.
const MaxParts = 5

// MaxName bounds a model's name, and a piece's kind, in bytes.
const MaxName = 255

// EntityType is a DIS enumeration.
type EntityType struct {
	Kind, Domain                           uint8
	Country                                uint16
	Category, Subcategory, Specific, Extra uint8
}

// CreateModel makes a model, or replaces the one with its id.
type CreateModel struct {
	ID     uint32
	Type   EntityType
	Parts  []uint32 // DIS articulated part ids; the first is the hull's, 0
	Name   []byte   // UTF-8
	Figure []byte   // a Figure; empty leaves it to the channel's ModelMap.ini
}

func (m *CreateModel) code(c *coder) {
	c.u32(&m.ID)
	t := &m.Type
	c.u8(&t.Kind)
	c.u8(&t.Domain)
	c.u16(&t.Country)
	c.u8(&t.Category)
	c.u8(&t.Subcategory)
	c.u8(&t.Specific)
	c.u8(&t.Extra)
	parts, name := uint8(len(m.Parts)), uint8(min(len(m.Name), MaxName))
	c.u8(&parts)
	c.u8(&name)
	c.pad(2)
	c.require(parts >= 1 && parts <= MaxParts)
	c.u32s(sized(c, &m.Parts, uint32(parts), 4))
	c.bytes(&m.Name, int(name))
	c.tail(&m.Figure)
}

// RemoveModel takes a model out of the scene.
type RemoveModel struct{ ID uint32 }

func (m *RemoveModel) code(c *coder) { c.u32(&m.ID) }

// UpdateModel moves models in the flat frame.
type UpdateModel struct {
	Origin Point // of the hulls' positions
	Models []Change
}

// Change is what has changed of one model. A value is coded only if Mask has its bit.
type Change struct {
	ID, Mask   uint32
	Values     [6 * MaxParts]float32 // by bit: x, y, z, azimuth, elevation and roll of each part
	Appearance uint32
}

// The bits of a mask that announce no value of a part.
const (
	unusedBit     = 1 << 30
	AppearanceBit = 1 << 31
)

func (m *UpdateModel) code(c *coder) {
	n := uint32(len(m.Models))
	c.u32(&n)
	c.point(&m.Origin)
	for i := range sized(c, &m.Models, n, 8) {
		u := &m.Models[i]
		if !c.writing {
			*u = Change{}
		}
		c.u32(&u.ID)
		c.u32(&u.Mask)
		c.require(u.Mask&unusedBit == 0)
		for bit := range u.Values {
			if u.Mask>>bit&1 != 0 {
				c.f32(&u.Values[bit])
			}
		}
		if u.Mask&AppearanceBit != 0 {
			c.u32(&u.Appearance)
		}
	}
}

// PlaceModels gives the whole state of models, in the fixed frame.
type PlaceModels struct {
	Time   float64
	Models []Placement
}

// Placement is one model's state.
type Placement struct {
	ID, Appearance uint32
	Motion         Motion
	Joints         []Joint
	Levels         []float32 // one for each piece of its figure that moves
}

// Joint is an articulated part, relative to its place at rest.
type Joint struct {
	Class    uint32
	Values   [6]float32 // x, y, z, azimuth, elevation, roll
	Position float32    // 0 is retracted and 1 extended
}

// Sizes in a PlaceModels, in bytes.
const (
	PlaceModelsSize = 12 // before its first model
	placementSize   = 12 + motionSize
	jointSize       = 32
)

// Size is the bytes that it takes.
func (p *Placement) Size() int { return placementSize + jointSize*len(p.Joints) + 4*len(p.Levels) }

func (m *PlaceModels) code(c *coder) {
	c.f64(&m.Time)
	for i := range counted(c, &m.Models, placementSize) {
		p := &m.Models[i]
		c.u32(&p.ID)
		c.u32(&p.Appearance)
		p.Motion.code(c)
		joints, levels := uint16(len(p.Joints)), uint16(len(p.Levels))
		c.u16(&joints)
		c.u16(&levels)
		for j := range sized(c, &p.Joints, uint32(joints), jointSize) {
			c.u32(&p.Joints[j].Class)
			c.f32s(p.Joints[j].Values[:])
			c.f32(&p.Joints[j].Position)
		}
		c.f32s(sized(c, &p.Levels, uint32(levels), 4))
	}
}

// Roster lists every model whose id is in First…Last, in rising order. Any other there is removed.
type Roster struct {
	First, Last uint32
	IDs         []uint32
}

// MaxRoster is how many ids fit in a Roster.
const MaxRoster = (MaxBody - 12) / 4

func (m *Roster) code(c *coder) {
	c.u32(&m.First)
	c.u32(&m.Last)
	c.u32s(counted(c, &m.IDs, 4))
	c.require(m.First <= m.Last)
	for i, id := range m.IDs {
		c.require(id >= m.First && id <= m.Last && (i == 0 || id > m.IDs[i-1]))
	}
}

// Figure is a vessel drawn from its parts. It is no message of its own, but the end of a CreateModel.
type Figure struct{ Pieces []Piece }

// Piece is a box or a cut cone.
type Piece struct {
	Kind                []byte
	Flags               uint8
	Moves               uint8
	Position            [3]float32
	Rotation            [4]float32
	Center, Size, Root  [3]float32
	Pivot, Axis         [3]float32
	Top, Bottom, Radius float32
}

// The flags of a piece.
const (
	MirrorX = 1 << iota
	MirrorY
	MirrorZ
	Box
)

func (m *Figure) code(c *coder) {
	for i := range counted(c, &m.Pieces, 103) {
		p := &m.Pieces[i]
		c.f32s(p.Position[:])
		c.f32s(p.Rotation[:])
		c.f32s(p.Center[:])
		c.f32s(p.Size[:])
		c.f32s(p.Root[:])
		c.f32s(p.Pivot[:])
		c.f32s(p.Axis[:])
		c.f32(&p.Top)
		c.f32(&p.Bottom)
		c.f32(&p.Radius)
		c.u8(&p.Flags)
		c.u8(&p.Moves)
		n := uint8(min(len(p.Kind), MaxName))
		c.u8(&n)
		c.bytes(&p.Kind, int(n))
	}
}
