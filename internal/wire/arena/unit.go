package arena

// Kind is what a unit is. A client ignores one that it does not know.
type Kind uint8

// The kinds. Wormhole is Gantry's own.
const (
	Ship      Kind = 0x01
	Shot      Kind = 0x02
	Explosion Kind = 0x03
	Target    Kind = 0x04
	Sun       Kind = 0x08
	Planet    Kind = 0x10
	Moon      Kind = 0x11
	Meteoroid Kind = 0x12
	Buoy      Kind = 0x20
	Wormhole  Kind = 0x40
)

// Flags describe a unit. Append works out the lowest four, which announce its optional fields.
type Flags uint16

// The flags.
const (
	hasGravity Flags = 1 << iota
	hasRadiation
	hasPower
	hasTeam
	Phased // out of play; only an admin's view has it
	Editable
	Steady // on a fixed course
	Mobile
	Solid
	Masking
	Persistent

	announcing = hasGravity | hasRadiation | hasPower | hasTeam
)

// NoTeam is the team of what belongs to none.
const NoTeam = 0xFF

// Resource is something that a ship can gather.
type Resource uint8

// The resources that the rules name. Ammunition is followed by its six other colours.
const (
	Iron       Resource = 7
	Copper     Resource = 8
	Gold       Resource = 9
	Platinum   Resource = 10
	Lithium    Resource = 11
	Silicon    Resource = 12
	Ammunition Resource = 14
	NoResource Resource = 21
)

// ResourceNames names them all, as XML does.
var ResourceNames = [...]string{
	"PlasmaRed", "PlasmaOrange", "PlasmaYellow", "PlasmaGreen", "PlasmaCyan", "PlasmaBlue", "PlasmaMagenta",
	"Iron", "Copper", "Gold", "Platinum", "Lithium", "Silicon", "SpaceCrystal",
	"AmmunitionRed", "AmmunitionOrange", "AmmunitionYellow", "AmmunitionGreen", "AmmunitionCyan", "AmmunitionBlue", "AmmunitionMagenta",
	"None",
}

// Unit is the payload of NewUnit and ChangedUnit, whose Helper is its Kind and whose Sub is its galaxy.
type Unit struct {
	Kind                              Kind
	Flags                             Flags
	Name                              string
	Position, Movement                Vec
	Radius, Gravity, Radiation, Power float32
	Team                              uint8

	Direction, Engine, Rotation, Thruster float32 // a ship's
	Scanning                              bool
	ScanDirection                         float32

	Ammunition  uint8    // a shot's or an explosion's
	Sequence    uint8    // a target's
	Hint        float32  // the direction from a target to the next, or −1
	Resource    Resource // a sun's, planet's, moon's or meteoroid's
	Message     string   // a buoy's
	Destination uint8    // the galaxy that a wormhole leads to
}

// Append adds the payload to b.
func (u *Unit) Append(b []byte) []byte {
	flags, optional := u.Flags&^announcing, [...]float32{u.Gravity, u.Radiation, u.Power}
	for i, f := range optional {
		if f != 0 {
			flags |= hasGravity << i
		}
	}
	if u.Team != NoTeam {
		flags |= hasTeam
	}
	b = AppendF32(AppendString(AppendU16(b, uint16(flags)), u.Name), u.Position.X, u.Position.Y)
	if flags&(Steady|Mobile) != 0 {
		b = AppendF32(b, u.Movement.X, u.Movement.Y)
	}
	b = AppendF32(b, u.Radius)
	for _, f := range optional {
		if f != 0 {
			b = AppendF32(b, f)
		}
	}
	if u.Team != NoTeam {
		b = append(b, u.Team)
	}
	switch u.Kind {
	case Ship:
		if b = AppendBool(AppendF32(b, u.Direction, u.Engine, u.Rotation, u.Thruster), u.Scanning); u.Scanning {
			b = AppendF32(b, u.ScanDirection)
		}
	case Shot, Explosion:
		b = append(b, u.Ammunition)
	case Target:
		b = AppendF32(append(b, u.Sequence), u.Hint)
	case Sun, Planet, Moon, Meteoroid:
		b = append(b, byte(u.Resource))
	case Buoy:
		b = AppendString(b, u.Message)
	case Wormhole:
		b = append(b, u.Destination)
	}
	return b
}

// UnitName returns the name in a unit's payload, or nil. It points into the payload.
func UnitName(payload []byte) []byte {
	r := Read(payload)
	r.U16()
	return r.Bytes()
}

// Unmarshal leaves u alone on error, and allocates nothing if u's name is the payload's already.
func (u *Unit) Unmarshal(kind Kind, payload []byte) error {
	r := Read(payload)
	flags := Flags(r.U16())
	n := Unit{Kind: kind, Flags: flags &^ announcing, Name: r.again(u.Name), Position: r.Vec(), Team: NoTeam}
	if flags&(Steady|Mobile) != 0 {
		n.Movement = r.Vec()
	}
	n.Radius = r.F32()
	for i, f := range [...]*float32{&n.Gravity, &n.Radiation, &n.Power} {
		if flags&(hasGravity<<i) != 0 {
			*f = r.F32()
		}
	}
	if flags&hasTeam != 0 {
		n.Team = r.U8()
	}
	switch kind {
	case Ship:
		if n.Direction, n.Engine, n.Rotation, n.Thruster, n.Scanning = r.F32(), r.F32(), r.F32(), r.F32(), r.Bool(); n.Scanning {
			n.ScanDirection = r.F32()
		}
	case Shot, Explosion:
		n.Ammunition = r.U8()
	case Target:
		n.Sequence, n.Hint = r.U8(), r.F32()
	case Sun, Planet, Moon, Meteoroid:
		n.Resource = Resource(r.U8())
	case Buoy:
		n.Message = r.again(u.Message)
	case Wormhole:
		n.Destination = r.U8()
	}
	return keep(u, n, r.Err())
}

// keep stores what was read, unless that failed.
func keep[T any](at *T, read T, err error) error {
	if err == nil {
		*at = read
	}
	return err
}
