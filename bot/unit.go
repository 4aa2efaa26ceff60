package bot

import (
	"math"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Vec is a position, or a movement in one tick.
type Vec struct{ X, Y float64 }

// Polar returns the vector of a direction and a length.
func Polar(direction, length float64) Vec {
	y, x := math.Sincos(direction * math.Pi / 180)
	return Vec{x * length, y * length}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v − w: the way from w to v.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v × k.
func (v Vec) Scale(k float64) Vec { return Vec{v.X * k, v.Y * k} }

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Angle returns the direction, from −180 to 180.
func (v Vec) Angle() float64 { return math.Atan2(v.Y, v.X) * 180 / math.Pi }

// Turn returns the shorter turn from one direction to another, from −180 to 180.
func Turn(from, to float64) float64 { return math.Remainder(to-from, 360) }

func vec(v wire.Vec) Vec { return Vec{float64(v.X), float64(v.Y)} }

// Kind is what a unit is, as a map spells it. It is empty for one that this package does not know.
type Kind string

// The kinds.
const (
	OtherShip Kind = "Ship"
	Shot      Kind = "Shot"
	Explosion Kind = "Explosion"
	Target    Kind = "Target"
	Sun       Kind = "Sun"
	Planet    Kind = "Planet"
	Moon      Kind = "Moon"
	Meteoroid Kind = "Meteoroid"
	Buoy      Kind = "Buoy"
	Wormhole  Kind = "Wormhole"
)

var kinds = [256]Kind{
	wire.Ship: OtherShip, wire.Shot: Shot, wire.Explosion: Explosion, wire.Target: Target, wire.Sun: Sun,
	wire.Planet: Planet, wire.Moon: Moon, wire.Meteoroid: Meteoroid, wire.Buoy: Buoy, wire.Wormhole: Wormhole,
}

// NoTeam is the team of what belongs to none.
const NoTeam = -1

func team(id uint8) int {
	if id == wire.NoTeam {
		return NoTeam
	}
	return int(id)
}

// Unit is something that the bot sees.
type Unit struct {
	Kind               Kind
	Name               string // unique in its universe; a ship's is "account:ship"
	Galaxy, Team       int
	Position, Movement Vec
	Radius             float64
	Solid              bool // ships and shots hit it
	Dead               bool // a ship that is out of play; only a view has those

	Gravity, Radiation, Power float64 // a body's, as its map gives them
	Resource                  string  // what a body yields, such as "Iron", or empty

	Direction, Rotation, Engine, Thrusters float64 // a ship's
	Scanning                               bool
	ScanDirection                          float64

	Sequence    int     // a target's
	Hint        float64 // the direction from a target to the next, or −1
	Ammunition  int     // a shot's or an explosion's
	Message     string  // a buoy's
	Destination int     // the galaxy that a wormhole leads to
}

func unit(u *wire.Unit, galaxy uint8) Unit {
	n := Unit{
		Kind: kinds[u.Kind], Name: u.Name, Galaxy: int(galaxy), Team: team(u.Team), Position: vec(u.Position), Movement: vec(u.Movement),
		Radius: float64(u.Radius), Solid: u.Flags&wire.Solid != 0, Dead: u.Flags&wire.Phased != 0,
		Gravity: float64(u.Gravity), Radiation: float64(u.Radiation), Power: float64(u.Power),
		Direction: float64(u.Direction), Rotation: float64(u.Rotation), Engine: float64(u.Engine), Thrusters: float64(u.Thruster),
		Scanning: u.Scanning, ScanDirection: float64(u.ScanDirection),
		Sequence: int(u.Sequence), Hint: float64(u.Hint), Ammunition: int(u.Ammunition), Message: u.Message, Destination: int(u.Destination),
	}
	if u.Kind >= wire.Sun && u.Kind <= wire.Meteoroid && u.Resource < wire.NoResource {
		n.Resource = wire.ResourceNames[u.Resource]
	}
	return n
}
