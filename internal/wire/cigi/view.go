package cigi

// Celestial is Celestial Sphere Control.
type Celestial struct {
	Hour, Minute              uint8
	Running, Sun, Moon, Stars bool
	DateValid                 bool    // and the time with it
	Date                      uint32  // MMDDYYYY in decimal
	StarIntensity             float32 // per cent
}

func (p *Celestial) fields(c *coder) {
	c.u8(2, &p.Hour)
	c.u8(3, &p.Minute)
	c.flags(4, 0, &p.Running, &p.Sun, &p.Moon, &p.Stars, &p.DateValid)
	c.u32(8, &p.Date)
	c.f32(12, &p.StarIntensity)
}

// Append implements Packet.
func (p Celestial) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idCelestial, 16)
	p.fields(&c)
	return b
}

// Atmosphere is Atmosphere Control.
type Atmosphere struct {
	Model                             bool    // a spectral one, for sensors
	Humidity                          uint8   // per cent
	Temperature                       float32 // °C
	Visibility                        float32
	Wind, VerticalWind, WindDirection float32
	Pressure                          float32 // mbar
}

func (p *Atmosphere) fields(c *coder) {
	c.flags(2, 0, &p.Model)
	c.u8(3, &p.Humidity)
	c.f32(4, &p.Temperature, &p.Visibility, &p.Wind, &p.VerticalWind, &p.WindDirection, &p.Pressure)
}

// Append implements Packet.
func (p Atmosphere) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idAtmosphere, 32)
	p.fields(&c)
	return b
}

// EarthModel is Earth Reference Model Definition. Unless it is custom, the shape is WGS 84.
type EarthModel struct {
	Custom             bool
	Radius, Flattening float64
}

func (p *EarthModel) fields(c *coder) {
	c.flags(2, 0, &p.Custom)
	c.f64(8, &p.Radius, &p.Flattening)
}

// Append implements Packet.
func (p EarthModel) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idEarthModel, 24)
	p.fields(&c)
	return b
}

// ViewControl fixes a view to an entity; or, if Group is not 0, that group of views.
type ViewControl struct {
	View    uint16
	Group   uint8
	Enabled uint8 // a bit for each of the values
	Entity  uint16
	Values  Freedoms
}

func (p *ViewControl) fields(c *coder) {
	c.u16(2, &p.View)
	c.u8(4, &p.Group)
	c.bits(5, 0, 6, &p.Enabled)
	c.u16(6, &p.Entity)
	c.six(8, &p.Values)
}

// Append implements Packet.
func (p ViewControl) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idViewControl, 32)
	p.fields(&c)
	return b
}

// The indices of a frustum: two distances and four half-angles, of which left and bottom are
// negative in a centred view.
const (
	Near = iota
	Far
	Left
	Right
	Top
	Bottom
)

// ViewDefinition sets a view's projection and group.
type ViewDefinition struct {
	View                uint16
	Group               uint8
	Enabled             uint8 // a bit for each value of the frustum
	Mirror, Replication uint8
	Orthographic, ToTop bool
	Type                uint8
	Frustum             Freedoms
}

func (p *ViewDefinition) fields(c *coder) {
	c.u16(2, &p.View)
	c.u8(4, &p.Group)
	c.bits(5, 0, 6, &p.Enabled)
	c.bits(5, 6, 2, &p.Mirror)
	c.bits(6, 0, 3, &p.Replication)
	c.flags(6, 3, &p.Orthographic, &p.ToTop)
	c.bits(6, 5, 3, &p.Type)
	c.six(8, &p.Frustum)
}

// Append implements Packet.
func (p ViewDefinition) Append(b []byte, o Order) []byte {
	b, c := begin(b, o, idViewDefinition, 32)
	p.fields(&c)
	return b
}
