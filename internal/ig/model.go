package ig

import (
	"fmt"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// ID names a model in a scene. A host counts its own from 1; those of a Source have RemoteIDs set.
type ID uint32

// Special ids.
const (
	None      ID = 0
	RemoteIDs ID = 1 << 31
)

// Remote reports whether the model came by DIS, so that a channel that hears DIS has it already.
func (id ID) Remote() bool { return id&RemoteIDs != 0 }

// Model is something that moves.
type Model struct {
	ID   ID
	Type Type
	Name string
	// Figure, which is shared, is what it is built of; a new pointer means other parts. If it is nil,
	// the channel looks Type up in its ModelMap.ini.
	Figure *Figure
	Motion // of the figure's origin
	// Appearance has the bits of a DIS platform.
	Appearance uint32
	Joints     []Joint   // for a model that is drawn by its type
	Levels     []float32 // one for each piece of its figure that Moves, in order
}

// Bits of an appearance.
const (
	Destroyed     = 3 << 3
	Smoking       = 1 << 5
	Trailing      = 3 << 7
	LandingLights = 1 << 12
	NavLights     = 1 << 13
	Flaming       = 1 << 15
	Afterburner   = 1 << 16
	Frozen        = 1 << 21
	PowerOn       = 1 << 22
	Deactivated   = 1 << 23
	GearDown      = 1 << 25
)

// Type is a DIS enumeration.
type Type struct {
	Kind, Domain                           uint8
	Country                                uint16
	Category, Subcategory, Specific, Extra uint8
}

func (t Type) String() string {
	return fmt.Sprintf("%d:%d:%d:%d:%d:%d:%d", t.Kind, t.Domain, t.Country, t.Category, t.Subcategory, t.Specific, t.Extra)
}

// The types of Gantry's own vessels.
var (
	AircraftType   = Type{Kind: 1, Domain: 2}
	SpacecraftType = Type{Kind: 1, Domain: 5}
	DebrisType     = Type{Kind: 1, Domain: 5, Category: 255}
	LocomotiveType = Type{Kind: 1, Domain: 1, Category: 21} // "train, engine"
	WagonType      = Type{Kind: 1, Domain: 1, Category: 22} // "train, car"
)

// Joint is an articulated part, relative to its place at rest on its parent.
type Joint struct {
	Class                    uint32 // of DIS: a multiple of 32
	Offset                   geom.Vec
	Azimuth, Elevation, Roll float64
	Position                 float64 // 0 is retracted and 1 extended
}

// Classes of joint. A rudder turns in azimuth, to the right for a yaw to the left; flaps, ailerons
// and the elevator turn in elevation, trailing edge down; gear goes by position.
const (
	Rudder       = 1024
	LeftFlap     = 1056
	RightFlap    = 1088
	LeftAileron  = 1120
	RightAileron = 1152
	MainRotor    = 1184
	TailRotor    = 1216
	Elevator     = 1248 // "other aircraft control surface"
	LandingGear  = 3072
	SpeedBrake   = 3136
	Turret       = 4096
	Gun          = 4416
)

// Figure is a vessel drawn from its parts. It never changes once it has been shown.
type Figure struct{ Pieces []Piece }

// MaxPieces bounds a figure.
const MaxPieces = 10000

// Piece is one part of a figure, or one nozzle's plume: a box, or a cut cone along its x axis.
type Piece struct {
	// Kind is what it is for, as inspect.Kind says, or "plume".
	Kind string
	// Pos and Rot place it in the figure. Mirror is ±1 along each of its own axes, and applies first.
	Pos    geom.Vec
	Rot    geom.Quat
	Mirror geom.Vec
	// The rest is in its own frame, before the mirror.
	Center, Size geom.Vec // of its bounding box
	Box          bool
	Top, Bottom  float64  // a cone's radii at +x and at −x
	Root         geom.Vec // where it is fixed to a surface
	// Moves says whether it has a level, and what that is. Pivot and Axis are a hinge, a wheel's hub
	// and axle, or a nozzle and the way of its exhaust; Pivot is also where a canopy's lines meet, or a
	// strut's far end. Radius is the wheel's, nozzle's or canopy's, the chord that a hinge moves, or
	// the height of a clamp's mast.
	Moves       Movement
	Pivot, Axis geom.Vec
	Radius      float64
}

// Movement is what a piece's level means.
type Movement uint8

// The movements.
const (
	Fixed   Movement = iota
	Hinged           // rad about the axis
	Folding          // gear, a panel or a pantograph: 0 is stowed and 1 out; what is over 1 is a spring's compression, in m
	Burning          // 0…1 of full thrust
	Opening          // a canopy: 0 is packed, 1 reefed and 2 full
	Glowing          // 0…1 with heat
)
