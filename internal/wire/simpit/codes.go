package simpit

// The steps of the handshake, and the byte after SynAck that names the first game.
const (
	Syn = iota
	SynAck
	Ack

	FirstGame = 0x37
)

// The action groups' numbers. In a mask, a group is the bit of its number.
const (
	GroupStage = iota
	GroupGear
	GroupLights
	GroupRCS
	GroupSAS
	GroupBrakes
	GroupAbort
)

// Switch is what to do to a group. SetGroup and SetCustom carry one in the two low bits, under the
// group's number. GroupStates and CustomStates carry On, Off or Leave (there is no such group) in
// two bits for each group.
type Switch byte

// The switches.
const (
	Leave Switch = iota
	On
	Off
	Toggle
)

// SASOff is the mode in SASInfo while SAS is off.
const SASOff = 255

// The values of Scene and of VesselChange.
const (
	SceneEntered = 0
	SceneLeft    = 1

	Switched = 1
	Docked   = 2
	Undocked = 3
)

// The flags of FlightStatus.
const (
	InFlight    = 1
	Recoverable = 4
	PhysicsWarp = 8
	FullControl = 16 | 32
	HasTarget   = 64
)

// The situations of FlightStatus.
const (
	Landed = 1 << iota
	Splashed
	Prelaunch
	Flying
	Suborbital
	Orbiting
	Escaping
)

// The vessel types of FlightStatus that Gantry can tell apart.
const (
	Debris = 0
	Probe  = 3
	Rover  = 5
	Ship   = 7
	Plane  = 8
)

// The flags of Atmosphere.
const (
	HasAir = 1 << iota
	HasOxygen
	InAir
)

// The values of Warp. Those under WarpPhysics pick a rate on rails, and those from there to WarpUp
// a rate with physics.
const (
	WarpPhysics = 8
	WarpUp      = 12
	WarpDown    = 13
	WarpCancel  = 255
)

// The instants of WarpTo.
const (
	ToNow = iota
	ToNode
	ToBurn
	ToNextSphere
	ToApoapsis
	ToPeriapsis
	ToMorning
)

// OnScreen is the flag of a Log line that the pilot is meant to see.
const OnScreen = 2

// The modifier of Key for a key that is held down, and two of its keys, as Windows numbers them.
const (
	KeyDown = 8

	KeyF5 = 0x74
	KeyF9 = 0x78
)
