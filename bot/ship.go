package bot

import (
	"errors"
	"fmt"
	"math"
	"slices"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Ship is one of the bot's own. Its settings hold until they are changed, or it dies.
type Ship struct {
	Name string
	Status

	bot    *Bot
	id     uint8
	latest Status // which Next shows
	gone   bool
}

// Status is a ship in one tick.
type Status struct {
	Galaxy             int
	Goal               int // the sequence of the target that it needs
	Position, Movement Vec
	Radius             float64

	Direction, Rotation     float64
	Engine, EngineMax       float64
	Thrusters, ThrustersMax float64
	Hull, HullMax           float64
	Energy, EnergyMax       float64
	Power, Radiation        float64 // the energy and the damage that arrive here in a tick

	Scanning                 bool
	ScanDirection, ScanRange float64

	levels [wire.Systems]uint8
	cargo  [wire.NoResource]uint16
}

// Alive reports whether the ship is in play. One that is not needs Continue.
func (s Status) Alive() bool { return s.Hull > 0 }

// Cargo returns how much the ship holds of a resource, such as "Iron" or "AmmunitionYellow".
func (s Status) Cargo(resource string) int {
	if i := slices.Index(wire.ResourceNames[:wire.NoResource], resource); i >= 0 {
		return int(s.cargo[i])
	}
	return 0
}

var upgrades = map[string]wire.System{
	"Iron": wire.ArmourSystem, "Copper": wire.EngineSystem, "Gold": wire.ThrusterSystem,
	"Platinum": wire.FrontLauncherSystem, "Lithium": wire.EnergySystem, "Silicon": wire.LongScannerSystem,
}

// Level returns how many upgrades a resource has given the ship.
func (s Status) Level(resource string) int {
	if system, ok := upgrades[resource]; ok {
		return int(s.levels[system])
	}
	return 0
}

func (s *Status) setState(w *wire.State) {
	s.Position, s.Movement, s.Direction, s.Rotation = vec(w.Position), vec(w.Movement), float64(w.Direction), float64(w.Rotation)
	s.Engine, s.Thrusters, s.Hull, s.Energy = float64(w.Engine), float64(w.Thruster), float64(w.Hull), float64(w.Energy)
	s.Power, s.Radiation, s.Scanning, s.ScanDirection = float64(w.Power), float64(w.Radiation), w.Scanning, float64(w.ScanDirection)
}

func (s *Status) setStructure(w *wire.Structure) {
	s.Galaxy, s.Radius, s.ScanRange, s.levels, s.cargo = int(w.Galaxy), float64(w.Radius), float64(w.ScannerRange), w.Levels, w.Resources
	s.EngineMax, s.ThrustersMax, s.HullMax, s.EnergyMax = float64(w.EngineMax), float64(w.ThrusterMax), float64(w.HullMax), float64(w.EnergyMax)
}

// Register makes a ship, which Continue then launches.
func (b *Bot) Register(name string) (*Ship, error) {
	answer, err := b.askUniverse(fmt.Sprintf("register the ship %q", name), wire.Packet{Command: wire.RegisterShip, Payload: wire.AppendString(nil, name)})
	if err != nil {
		return nil, err
	}
	s := b.world.ship(answer.Sub)
	if s == nil {
		return nil, errors.New("the arena has registered a ship, but not described it")
	}
	s.Status, b.Ships = s.latest, append(b.Ships, s)
	return s, nil
}

// Unregister gives the ship up, and waits until it has gone: 40 ticks, if it is alive.
func (s *Ship) Unregister() error {
	if s.gone {
		return nil
	}
	_, err := s.bot.askUniverse("unregister "+s.Name, wire.Packet{Command: wire.UnregisterShip, Sub: s.id})
	return err
}

// end keeps the ship from commanding another that gets its id.
func (s *Ship) end() { s.gone, s.latest.Hull = true, 0 }

// Continue gives a new or dead ship a life. It does nothing to one that is alive.
func (s *Ship) Continue() { s.ContinueIn(-1) }

// ContinueIn is Continue in one galaxy, if ships may start there.
func (s *Ship) ContinueIn(galaxy int) {
	launching := func(r *request) bool { return r != nil && r.ship == s && r.what == "continue" }
	if !s.latest.Alive() && !slices.ContainsFunc(s.bot.open[:], launching) {
		s.post("continue", wire.Packet{Command: wire.ContinueShip, Helper: uint8(min(max(galaxy+1, 0), math.MaxUint8))})
	}
}

func (s *Ship) post(what string, p wire.Packet) {
	if p.Sub = s.id; !s.gone {
		s.bot.post(p, &request{what: what, ship: s})
	}
}

// set sends a setting, in no session: only a dead ship refuses one.
func (s *Ship) set(what string, command wire.Command, value float64, before ...byte) {
	switch b := s.bot; {
	case math.IsNaN(value):
		b.refused(&request{what: what, ship: s}, errors.New("the value is not a number"))
	case !s.gone:
		b.payload = wire.AppendF32(append(b.payload[:0], before...), float32(value))
		b.link.conn.Queue(wire.Packet{Command: command, Sub: s.id, Payload: b.payload})
	}
}

// SetEngine sets what each tick adds to the movement, along the direction. It is held to 0 … EngineMax.
func (s *Ship) SetEngine(value float64) {
	s.set("set the engine", wire.SetEngine, min(max(value, 0), s.EngineMax))
}

// SetThrusters sets what each tick adds to the rotation. It is held to ±ThrustersMax.
func (s *Ship) SetThrusters(value float64) {
	s.set("set the thrusters", wire.SetThrusters, min(max(value, -s.ThrustersMax), s.ThrustersMax))
}

// Face sets the thrusters for one tick of a turn that comes to rest at a direction. Call it in every tick.
func (s *Ship) Face(direction float64) {
	// It asks for less than the thrusters can stop, so it stays stable if a command lands a tick late.
	turn := Turn(s.Direction, direction)
	rotation := min(math.Abs(turn)/4, math.Sqrt(s.ThrustersMax*math.Abs(turn)/2))
	s.SetThrusters((math.Copysign(rotation, turn) - s.Rotation) * 0.6)
}

// Scan switches the beam on, and has it turn to a direction.
func (s *Ship) Scan(direction float64) { s.set("scan", wire.SetScanner, math.Mod(direction, 360), 1) }

// StopScan switches the beam off. The ship still sees what is near.
func (s *Ship) StopScan() { s.set("scan", wire.SetScanner, s.ScanDirection, 0) }

// Shoot fires ahead. The shot bursts on what it hits, or after a fuse of 1 to 200 ticks. Ammunition 0
// is plain and never runs out; 1 to 6 need cargo.
func (s *Ship) Shoot(fuse, ammunition int) { s.shoot(wire.ShootAhead, fuse, ammunition) }

// ShootAstern is Shoot from the other launcher.
func (s *Ship) ShootAstern(fuse, ammunition int) { s.shoot(wire.ShootAstern, fuse, ammunition) }

func (s *Ship) shoot(command wire.Command, fuse, ammunition int) {
	if fuse < 0 || fuse > math.MaxUint16 {
		fuse = 0 // which the universe refuses, naming the range
	}
	if ammunition < 0 || ammunition > math.MaxUint8 {
		ammunition = math.MaxUint8 // likewise
	}
	s.post("shoot", wire.Packet{Command: command, Payload: wire.AppendU16([]byte{uint8(ammunition)}, uint16(fuse))})
}

// Target returns the nearest target that the ship needs, if the bot sees one.
func (s *Ship) Target() (Unit, bool) {
	return s.Nearest(func(u *Unit) bool {
		return u.Kind == Target && u.Sequence == s.Goal && (u.Team == NoTeam || u.Team == s.bot.Team)
	})
}

// Enemy returns the nearest ship of another team, if the bot sees one.
func (s *Ship) Enemy() (Unit, bool) {
	return s.Nearest(func(u *Unit) bool { return u.Kind == OtherShip && u.Team != s.bot.Team && !u.Dead })
}

// Nearest returns the nearest unit in the ship's galaxy that passes a test, if the bot sees one.
func (s *Ship) Nearest(passes func(*Unit) bool) (nearest Unit, seen bool) {
	least := math.Inf(1)
	for i := range s.bot.Units {
		if u := &s.bot.Units[i]; u.Galaxy == s.Galaxy && passes(u) {
			if distance := u.Position.Sub(s.Position).Len(); distance < least {
				nearest, seen, least = *u, true, distance
			}
		}
	}
	return nearest, seen
}
