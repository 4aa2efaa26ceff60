package game

import (
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// ship is a player's controllable, through all its lives.
type ship struct {
	unit
	*hull
	owner *player
	id    uint8
	label string // as its player named it; others see "player:label"

	launched         int64 // the tick; it is shielded for a while after
	shielded         bool
	goal             uint8 // the sequence of the target that it needs
	scored           *unit // the last target, which it must leave for another
	inWormhole       bool
	power, radiation float64 // arriving, a second

	told     wire.Structure
	dying    bool         // its last state has yet to be sent
	leaves   int64        // the tick at which it goes, or 0
	farewell *wire.Packet // the answer that waits for that
}

func (s *ship) alive() bool { return s.Flags&wire.Phased == 0 }

func (g *Game) register(request, answer *wire.Packet) error {
	p := g.player(request.Base)
	if !p.playing() {
		return refuse(wire.NotJoined)
	}
	label, err := text(request)
	team := 0
	for _, s := range g.ships {
		if s.Team == p.standing.Team {
			team++
		}
	}
	switch {
	case err != nil || !wire.ValidName(label):
		return refuse(wire.IllegalName)
	case slices.ContainsFunc(p.ships, func(s *ship) bool { return chart.Key(s.label) == chart.Key(label) }):
		return badArgument("name", "you have a ship called %q already", label)
	case len(p.ships) >= int(g.head.MaxShips) || team >= int(g.head.MaxTeamShips):
		return refuse(wire.TooMany)
	}
	s := &ship{owner: p, label: label}
	if s.hull, err = buildHull(g.craft); err != nil {
		return err
	}
	for int(s.id) < len(p.ships) && p.ships[s.id].id == s.id {
		s.id++
	}
	s.unit = unit{ship: s, radius: s.armour.Radius, Unit: wire.Unit{
		Kind: wire.Ship, Flags: wire.Phased | wire.Mobile | wire.Solid, Name: p.standing.Name + ":" + label, Team: p.standing.Team,
	}}
	p.ships, g.ships, s.told = slices.Insert(p.ships, int(s.id), s), append(g.ships, s), s.structure()
	g.send(wire.Packet{Command: wire.ShipCreated, Base: p.id, Sub: s.id, Payload: g.keep(s.told.Append(wire.AppendString(g.scratch(), label)))})
	g.sendState(s)
	answer.Sub = s.id
	return nil
}

func (g *Game) unregister(s *ship, request, answer *wire.Packet) error {
	if g.dismiss(s); request.HasSession {
		farewell := *answer
		s.farewell = &farewell
	}
	g.retire()
	return errLater
}

// shieldTicks is how long a new ship takes no harm from others, unless it shoots.
const shieldTicks = 3 * wire.TickRate

// launch gives a ship a new life. Helper, unless it is 0, is one more than the galaxy to start in.
func (g *Game) launch(s *ship, request, _ *wire.Packet) (err error) {
	if s.alive() {
		return refuse(wire.WrongState)
	}
	open := slices.DeleteFunc(slices.Clone(g.galaxies), func(x *galaxy) bool {
		return !x.spawn || request.Helper != 0 && x.id != request.Helper-1
	})
	if len(open) == 0 {
		return refuse(wire.NoGalaxy)
	}
	if s.galaxy != nil { // its first life has the hull that it was registered with
		if s.hull, err = buildHull(g.craft); err != nil {
			return err
		}
	}
	s.Flags &^= wire.Phased
	s.launched, s.shielded, s.dying, s.power, s.radiation = g.tick, true, false, 0, 0
	g.arrive(s, open[g.random.IntN(len(open))], nil)
	if t := s.galaxy.target(s.Team, 0); t != nil {
		s.Heading = t.pos.Sub(s.pos).Heading()
	}
	s.scanner.Direction, s.scanner.Goal = s.Heading, s.Heading
	g.reportShip(s)
	g.news(s, wire.Launched, "launched in %s", g.head.Galaxies[s.galaxy.id].Name)
	return nil
}

// arrive puts a ship in a galaxy: at a wormhole, or else at rest at a clear place in one of its team's spawn regions.
func (g *Game) arrive(s *ship, x *galaxy, by *unit) {
	s.galaxy, s.scored, s.inWormhole = g.ready(x), nil, true
	s.aim(0)
	if by != nil {
		s.moveTo(by.pos, s.Vel, g.tick)
		return
	}
	regions := slices.DeleteFunc(slices.Clone(x.regions), func(r wire.Region) bool { return !r.Spawn || r.Team != wire.NoTeam && r.Team != s.Team })
	if len(regions) == 0 {
		regions = []wire.Region{{Left: -1000, Top: -1000, Right: 1000, Bottom: 1000}}
	}
	const tries, room = 32, 30 // m round the ship
	var at planar.Vec
	for range tries {
		r := regions[g.random.IntN(len(regions))]
		at = planar.Vec{X: geom.Lerp(float64(r.Left), float64(r.Right), g.random.Float64()), Y: geom.Lerp(float64(r.Top), float64(r.Bottom), g.random.Float64())}
		g.found = x.bodies.Touching(g.found[:0], at, s.radius+room)
		crowding := func(other *ship) bool {
			return other != s && other.alive() && other.galaxy == x && other.pos.Sub(at).Len() < s.radius+other.radius
		}
		if len(g.found) == 0 && !slices.ContainsFunc(g.ships, crowding) {
			break
		}
	}
	s.moveTo(at, planar.Vec{}, g.tick)
}

func (s *ship) moveTo(pos, vel planar.Vec, tick int64) {
	s.Pos, s.Vel, s.pos, s.vel = pos, vel, pos, vel
	s.touch(tick)
}

// aim has the ship need the first target from a sequence on.
func (s *ship) aim(from int) {
	if t := s.galaxy.target(s.Team, from); t != nil {
		s.goal = t.Sequence
	}
}

func (g *Game) news(s *ship, what wire.News, format string, args ...any) {
	payload := wire.AppendString(append(g.scratch(), s.goal), fmt.Sprintf(format, args...))
	g.send(wire.Packet{Command: wire.ShipNews, Base: s.owner.id, Sub: s.id, Helper: uint8(what), Payload: g.keep(payload)})
}

// setting reads a payload that is one number.
func setting(request *wire.Packet) (float64, error) {
	r := wire.Read(request.Payload)
	return float64(r.F32()), r.End()
}

// A setting past what the ship can do counts as the most that it can.
func setEngine(_ *Game, s *ship, request, _ *wire.Packet) error {
	value, err := setting(request)
	if err == nil {
		s.Flight.Input.Throttle = geom.Clamp(value/s.engineMax(), 0, 1)
	}
	return err
}

func setThrusters(_ *Game, s *ship, request, _ *wire.Packet) error {
	value, err := setting(request)
	if err == nil {
		s.Flight.Input.Turn.Z = geom.Clamp(value/s.thrusterMax(), -1, 1)
	}
	return err
}

func setScanner(_ *Game, s *ship, request, _ *wire.Packet) error {
	r := wire.Read(request.Payload)
	on, goal := r.Bool(), r.F32()
	if r.End() == nil {
		s.scanner.On, s.scanner.Goal = on, geom.Wrap(math.Mod(float64(goal), 360)*geom.Degree)
	}
	return r.End()
}

func (s *ship) structure() wire.Structure {
	_, capacity := s.Holds(s.battery.Def)
	st := wire.Structure{
		Radius: float32(s.radius), EnergyMax: float32(capacity), EngineMax: float32(s.engineMax()), ThrusterMax: float32(s.thrusterMax()),
		HullMax: float32(s.armour.Strength), ScannerRange: uint16(s.scanner.Far), Levels: s.levels, Resources: s.cargo,
	}
	if s.galaxy != nil {
		st.Galaxy = s.galaxy.id
	}
	return st
}

func point(v planar.Vec) wire.Vec { return wire.Vec{X: float32(v.X), Y: float32(v.Y)} }

// show fills in what others see of the ship.
func (s *ship) show() {
	s.Direction, s.Rotation = degrees(s.Heading), float32(s.Spin*dt/geom.Degree)
	s.Engine, s.Thruster = float32(s.Thrust*dt*dt), float32(s.Twist*dt*dt/geom.Degree)
	s.Scanning, s.ScanDirection = s.scanner.Scanning, degrees(s.scanner.Direction)
}

func (g *Game) sendState(s *ship) {
	s.show()
	state := wire.State{
		Position: point(s.pos), Movement: point(s.vel.Scale(dt)), Energy: float32(s.collector.Available()),
		Direction: s.Direction, Rotation: s.Rotation, Engine: s.Engine, Thruster: s.Thruster,
		Power: float32(s.power * dt), Radiation: float32(s.radiation * dt),
		Scanning: s.Scanning, ScanDirection: s.ScanDirection, ScanGoal: degrees(s.scanner.Goal),
	}
	if s.alive() {
		state.Hull = max(float32(s.armour.Strength-s.armour.Damage), math.SmallestNonzeroFloat32)
	}
	g.send(wire.Packet{Command: wire.ShipState, Base: s.owner.id, Sub: s.id, Payload: g.keep(state.Append(g.scratch()))})
}

func (g *Game) reportShip(s *ship) {
	if now := s.structure(); now != s.told {
		s.told = now
		g.send(wire.Packet{Command: wire.ShipStructure, Base: s.owner.id, Sub: s.id, Payload: g.keep(now.Append(g.scratch()))})
	}
	g.sendState(s)
}

func (g *Game) reportShips(p *player) {
	for _, s := range p.ships {
		if s.alive() || s.dying {
			s.dying = false
			g.reportShip(s)
		}
	}
}
