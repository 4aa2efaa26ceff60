package simpit

// Reading is a channel to the panel.
type Reading byte

// Command is a channel from the panel. Its number means something else as a Reading.
type Command byte

// The channels to the panel. Those from 52 on were added for the second game.
const (
	Sync            Reading = 0
	EchoReply       Reading = 2
	Scene           Reading = 3
	Altitude        Reading = 8
	Apsides         Reading = 9
	LiquidFuel      Reading = 10
	LiquidFuelStage Reading = 11
	Oxidizer        Reading = 12
	OxidizerStage   Reading = 13
	SolidFuel       Reading = 14
	SolidFuelStage  Reading = 15
	MonoPropellant  Reading = 16
	Charge          Reading = 17
	EVAPropellant   Reading = 18
	Ore             Reading = 19
	Ablator         Reading = 20
	AblatorStage    Reading = 21
	Velocity        Reading = 22
	ApsidesTime     Reading = 24
	Target          Reading = 25
	BodyName        Reading = 26
	Airspeed        Reading = 27
	Xenon           Reading = 28
	XenonStage      Reading = 29
	LifeSupport     Reading = 30
	Waste           Reading = 31
	Custom1         Reading = 32
	Custom2         Reading = 33
	Maneuver        Reading = 34
	SASInfo         Reading = 35
	Orbit           Reading = 36
	Groups          Reading = 37
	DeltaV          Reading = 38
	DeltaVByPlace   Reading = 39
	BurnTime        Reading = 40
	CustomGroups    Reading = 41
	Heat            Reading = 42
	FlightStatus    Reading = 43
	Atmosphere      Reading = 44
	Attitude        Reading = 45
	VesselName      Reading = 46
	RotationNow     Reading = 47
	TranslationNow  Reading = 48
	WheelsNow       Reading = 49
	ThrottleNow     Reading = 50
	VesselChange    Reading = 51
	IntakeAir       Reading = 52
	Hydrogen        Reading = 53
	HydrogenStage   Reading = 54
	Uranium         Reading = 55
	GroupStates     Reading = 56
	CustomStates    Reading = 57
	Intersects      Reading = 60
)

// The channels from the panel.
const (
	Handshake         Command = 0
	Echo              Command = 1
	EchoAnswer        Command = 2
	ClosePort         Command = 7
	Subscribe         Command = 8
	Unsubscribe       Command = 9
	CustomOn          Command = 10
	CustomOff         Command = 11
	CustomToggle      Command = 12
	GroupsOn          Command = 13
	GroupsOff         Command = 14
	GroupsToggle      Command = 15
	Rotation          Command = 16
	Translation       Command = 17
	Wheels            Command = 18
	Throttle          Command = 19
	SASMode           Command = 20
	CameraMode        Command = 21
	CameraRotation    Command = 22
	CameraTranslation Command = 23
	Warp              Command = 24
	Log               Command = 25
	Key               Command = 26
	CustomAxes        Command = 27
	NavballMode       Command = 28
	Resend            Command = 29
	WarpTo            Command = 30
	SetGroup          Command = 58
	SetCustom         Command = 59
)

const (
	channels = 256

	tank      = "max:f amount:f"
	fourTanks = "first:f max:f second:f max:f third:f max:f fourth:f max:f"
)

var readings = [channels]layout{
	Sync:            {"handshake", "step:b game:x"},
	EchoReply:       {"echo reply", "data:d"},
	Scene:           {"scene", "leaving:i"},
	Altitude:        {"altitude", "sea:f surface:f"},
	Apsides:         {"apsides", "periapsis:f apoapsis:f"},
	LiquidFuel:      {"liquid fuel", tank},
	LiquidFuelStage: {"stage's liquid fuel", tank},
	Oxidizer:        {"oxidizer", tank},
	OxidizerStage:   {"stage's oxidizer", tank},
	SolidFuel:       {"solid fuel", tank},
	SolidFuelStage:  {"stage's solid fuel", tank},
	MonoPropellant:  {"monopropellant", tank},
	Charge:          {"charge", tank},
	EVAPropellant:   {"EVA propellant", tank},
	Ore:             {"ore", tank},
	Ablator:         {"ablator", tank},
	AblatorStage:    {"stage's ablator", tank},
	Velocity:        {"velocity", "orbital:f surface:f vertical:f"},
	ApsidesTime:     {"time to apsides", "periapsis:i apoapsis:i"},
	Target:          {"target", "distance:f speed:f heading:f pitch:f velocityHeading:f velocityPitch:f"},
	BodyName:        {"body", "name:t"},
	Airspeed:        {"airspeed", "ias:f mach:f g:f"},
	Xenon:           {"xenon", tank},
	XenonStage:      {"stage's xenon", tank},
	LifeSupport:     {"life support", "food:f max:f water:f max:f oxygen:f max:f"},
	Waste:           {"waste", "solid:f max:f liquid:f max:f co2:f max:f"},
	Custom1:         {"custom resources 1", fourTanks},
	Custom2:         {"custom resources 2", fourTanks},
	Maneuver:        {"manoeuvre", "in:f deltaV:f duration:f total:f heading:f pitch:f"},
	SASInfo:         {"SAS", "mode:b available:w"},
	Orbit:           {"orbit", "eccentricity:f semiMajorAxis:f inclination:f node:f argument:f trueAnomaly:f meanAnomaly:f period:f"},
	Groups:          {"action groups", "on:x"},
	DeltaV:          {"delta-v", "stage:f total:f"},
	DeltaVByPlace:   {"delta-v by place", "stageSea:f totalSea:f stageVacuum:f totalVacuum:f"},
	BurnTime:        {"burn time", "stage:f total:f"},
	CustomGroups:    {"custom groups", "on:w"},
	Heat:            {"heat", "core:b skin:b"},
	FlightStatus:    {"flight status", "flags:x situation:b warp:b seats:b crew:b signal:b stage:b type:b"},
	Atmosphere:      {"atmosphere", "flags:x density:f temperature:f pressure:f"},
	Attitude:        {"attitude", "heading:f pitch:f roll:f orbitalHeading:f orbitalPitch:f surfaceHeading:f surfacePitch:f"},
	VesselName:      {"vessel", "name:t"},
	RotationNow:     {"rotation", "pitch:h roll:h yaw:h"},
	TranslationNow:  {"translation", "x:h y:h z:h"},
	WheelsNow:       {"wheels", "steer:h throttle:h"},
	ThrottleNow:     {"throttle", "throttle:h"},
	VesselChange:    {"vessel change", "how:b"},
	IntakeAir:       {"intake air", tank},
	Hydrogen:        {"hydrogen", tank},
	HydrogenStage:   {"stage's hydrogen", tank},
	Uranium:         {"uranium", tank},
	GroupStates:     {"action group states", "states:d"},
	CustomStates:    {"custom group states", "states:d"},
	Intersects:      {"intersects", "data:d"},
}

var commands = [channels]layout{
	Handshake:         {"handshake", "step:b version:t"},
	Echo:              {"echo", "data:d"},
	EchoAnswer:        {"echo reply", "data:d"},
	ClosePort:         {"close the port", "data:d"},
	Subscribe:         {"subscribe", "channels:l"},
	Unsubscribe:       {"unsubscribe", "channels:l"},
	CustomOn:          {"custom groups on", "groups:l"},
	CustomOff:         {"custom groups off", "groups:l"},
	CustomToggle:      {"toggle custom groups", "groups:l"},
	GroupsOn:          {"action groups on", "mask:x"},
	GroupsOff:         {"action groups off", "mask:x"},
	GroupsToggle:      {"toggle action groups", "mask:x"},
	Rotation:          {"rotation", "pitch:h roll:h yaw:h mask:x"},
	Translation:       {"translation", "x:h y:h z:h mask:x"},
	Wheels:            {"wheels", "steer:h throttle:h mask:x"},
	Throttle:          {"throttle", "throttle:h"},
	SASMode:           {"SAS mode", "mode:b"},
	CameraMode:        {"camera mode", "mode:b"},
	CameraRotation:    {"camera rotation", "data:d"},
	CameraTranslation: {"camera translation", "data:d"},
	Warp:              {"warp", "rate:b"},
	Log:               {"log", "flags:x text:t"},
	Key:               {"key press", "modifiers:x key:w"},
	CustomAxes:        {"custom axes", "a:h b:h c:h d:h mask:x"},
	NavballMode:       {"navball mode", "data:d"},
	Resend:            {"resend", "channel:b"},
	WarpTo:            {"warp to", "instant:b offset:f"},
	SetGroup:          {"set an action group", "setting:x"},
	SetCustom:         {"set a custom group", "setting:x"},
}
