package game

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// sees appends the units in a live ship's attention area: those that touch the circle round it, and
// those whose centres lie in its beam's direction and whose discs touch the beam's range.
func (g *Game) sees(found []*unit, s *ship) []*unit {
	x, scanner, reach := g.ready(s.galaxy), s.scanner, s.scanner.Near
	if scanner.Scanning {
		reach = max(reach, scanner.Far)
	}
	kept := len(found)
	found = x.movers.Touching(x.bodies.Touching(found, s.pos, reach), s.pos, reach)
	beam, narrow := planar.Towards(scanner.Direction), math.Cos(scanner.Width/2)
	for _, u := range found[kept:] {
		if u.ship != nil && u.ship.owner == s.owner {
			continue
		}
		if away := u.pos.Sub(s.pos); scanner.Scanning {
			if distance := away.Len(); distance > scanner.Near+u.radius && away.Dot(beam) < narrow*distance {
				continue
			}
		}
		found[kept] = u
		kept++
	}
	return found[:kept]
}

// views appends all that is in the galaxies that a player views, its own and dead ships too.
func (g *Game) views(found []*unit, p *player) []*unit {
	viewed := func(x *galaxy) bool { return x != nil && p.viewing&(1<<x.id) != 0 }
	for _, x := range g.galaxies {
		if viewed(x) {
			found = append(found, g.ready(x).units...)
		}
	}
	for _, s := range g.ships {
		if viewed(s.galaxy) {
			found = append(found, &s.unit)
		}
	}
	for _, u := range g.brief {
		if viewed(u.galaxy) {
			found = append(found, u)
		}
	}
	return found
}

// attend tells a player what has left its attention, what has changed in it, and what has come into it.
// Stamps on the units stand in for sets, so it costs only as much as the player sees.
func (g *Game) attend(p *player) {
	visible := g.found[:0]
	for _, s := range p.ships {
		if s.alive() {
			visible = g.sees(visible, s)
		}
	}
	if p.viewing != 0 {
		visible = g.views(visible, p)
	}
	g.found, g.stamp = visible, g.stamp+1
	for _, u := range visible {
		u.seen = g.stamp
	}
	known := p.known[:0]
	for _, u := range p.known {
		if u.seen != g.stamp {
			g.forget(p, u)
			continue
		}
		if u.known, known = g.stamp, append(known, u); u.changed >= g.tick {
			g.tell(p, wire.ChangedUnit, u)
		}
	}
	clear(p.known[len(known):])
	for _, u := range visible {
		if u.known != g.stamp {
			u.known, known = g.stamp, append(known, u)
			g.tell(p, wire.NewUnit, u)
		}
	}
	p.known = known
}

// tell sends a unit, which is encoded once however many see it.
func (g *Game) tell(p *player, command wire.Command, u *unit) {
	if len(u.encoded) == 0 {
		if u.ship != nil {
			u.ship.show()
		}
		u.Position, u.Movement, u.Radius = point(u.pos), point(u.vel.Scale(dt)), float32(u.radius)
		u.encoded = u.Append(u.encoded)
	}
	g.send(wire.Packet{Command: command, Base: p.id, Sub: u.galaxy.id, ID: g.aside(p, u), Helper: uint8(u.Kind), Payload: u.encoded})
}

func (g *Game) forget(p *player, u *unit) {
	g.send(wire.Packet{Command: wire.GoneUnit, Base: p.id, Payload: g.keep(wire.AppendString(g.scratch(), u.Name))})
}

func (g *Game) forgetAll(p *player) {
	for _, u := range p.known {
		g.forget(p, u)
	}
	p.known = nil
}
