package arena

// Command says what a packet is. Those marked "own" are Gantry's.
type Command uint8

// The commands. Between a proxy and a universe, Base is always the player.
const (
	Login         Command = 0x01 // own
	Echo          Command = 0x02 // own
	ScoresUpdate  Command = 0x09
	PlayerRemoved Command = 0x0A
	NewPlayer     Command = 0x0B
	Renumbered    Command = 0x0C
	Ping          Command = 0x0D
	Assignment    Command = 0x0E
	Verdict       Command = 0x0F
	UniverseInfo  Command = 0x10
	TeamInfo      Command = 0x11
	GalaxyInfo    Command = 0x12
	SystemsInfo   Command = 0x13
	Join          Command = 0x1A
	Part          Command = 0x1B

	QueryAccount   Command = 0x40
	FindAccounts   Command = 0x41
	SetPassword    Command = 0x42
	ListPrivileges Command = 0x44
	SetPrivileges  Command = 0x45
	CreateAccount  Command = 0x48 // own
	SetRole        Command = 0x49 // own

	QueryUnit    Command = 0x60
	UpdateUnit   Command = 0x61
	DeleteUnit   Command = 0x62
	CheckXML     Command = 0x63
	CheckName    Command = 0x64
	SayPlayer    Command = 0x65
	SayUniverse  Command = 0x66
	SayTeam      Command = 0x67
	QueryRegions Command = 0x68
	UpdateRegion Command = 0x69
	DeleteRegion Command = 0x6A
	QueryMap     Command = 0x6B // own
	QueryScores  Command = 0x6C // own
	ResetScores  Command = 0x6D // own

	Heartbeat    Command = 0x80
	ChatPlayer   Command = 0x81
	ChatUniverse Command = 0x82
	ChatTeam     Command = 0x83
	StartViewing Command = 0x84
	StopViewing  Command = 0x85
	NewUnit      Command = 0x88
	ChangedUnit  Command = 0x89
	Skipped      Command = 0x8F // own
	GoneUnit     Command = 0x90

	RegisterShip   Command = 0xB0
	UnregisterShip Command = 0xB1
	ContinueShip   Command = 0xB2
	SetThrusters   Command = 0xB4
	SetEngine      Command = 0xB5
	SetScanner     Command = 0xB6 // own
	ShootAhead     Command = 0xB8
	ShootAstern    Command = 0xB9

	ShipCreated   Command = 0xC0
	ShipStructure Command = 0xC1
	ShipGone      Command = 0xC2
	ShipState     Command = 0xC3
	ShipNews      Command = 0xC4 // own

	Failure Command = 0xFF
)
