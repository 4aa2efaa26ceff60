package arena

// System is one of a ship's, which has a level.
type System uint8

// The systems.
const (
	EngineSystem System = iota
	ThrusterSystem
	ChassisSystem
	ArmourSystem
	ShieldSystem
	BroadScannerSystem
	LongScannerSystem
	EnergySystem
	PlasmaSystem
	FrontLauncherSystem
	RearLauncherSystem
	ReactorSystem
	MaterialsSystem
	Systems
)

// Structure is what changes seldom in a ship: the payload of ShipStructure, and of ShipCreated after its name.
type Structure struct {
	Radius, EnergyMax, EngineMax, ThrusterMax, HullMax float32
	ScannerRange                                       uint16
	Galaxy                                             uint8
	Levels                                             [Systems]uint8
	Resources                                          [NoResource]uint16
}

// Append adds the payload to b.
func (s *Structure) Append(b []byte) []byte {
	b = AppendU16(AppendF32(b, s.Radius, s.EnergyMax, s.EngineMax, s.ThrusterMax, s.HullMax), s.ScannerRange)
	b = append(append(b, s.Galaxy), s.Levels[:]...)
	for _, amount := range s.Resources {
		b = AppendU16(b, amount)
	}
	return b
}

// Structure reads one.
func (r *Reader) Structure() Structure {
	s := Structure{Radius: r.F32(), EnergyMax: r.F32(), EngineMax: r.F32(), ThrusterMax: r.F32(), HullMax: r.F32(), ScannerRange: r.U16(), Galaxy: r.U8()}
	for i := range s.Levels {
		s.Levels[i] = r.U8()
	}
	for i := range s.Resources {
		s.Resources[i] = r.U16()
	}
	return s
}

// State is what changes in a ship every tick: the payload of ShipState. It lives while Hull is above 0.
type State struct {
	Position, Movement                                  Vec
	Hull, Energy, Direction, Rotation, Engine, Thruster float32
	Power, Radiation                                    float32 // energy and damage that arrive here, a tick
	Scanning                                            bool
	ScanDirection, ScanGoal                             float32
}

// Append adds the payload to b.
func (s *State) Append(b []byte) []byte {
	b = AppendF32(b, s.Position.X, s.Position.Y, s.Movement.X, s.Movement.Y,
		s.Hull, s.Energy, s.Direction, s.Rotation, s.Engine, s.Thruster, s.Power, s.Radiation)
	return AppendF32(AppendBool(b, s.Scanning), s.ScanDirection, s.ScanGoal)
}

// State reads one.
func (r *Reader) State() State {
	return State{r.Vec(), r.Vec(), r.F32(), r.F32(), r.F32(), r.F32(), r.F32(), r.F32(), r.F32(), r.F32(), r.Bool(), r.F32(), r.F32()}
}

// News is the Helper of ShipNews. Its payload is the sequence number of the target that the ship
// needs next, in a byte, and then a line of text.
type News uint8

// The news.
const (
	Launched News = iota + 1
	Scored
	Died
	Killed
	Upgraded
	Jumped
)
