package game

import (
	"fmt"
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// shot is what a shot or an explosion has beyond a unit.
type shot struct {
	from          *ship
	ends          int64 // the tick
	blast, damage float64
}

const (
	shotRadius    = 1 // m
	longestFuse   = 10 * wire.TickRate
	flashTicks    = 3
	strongestAmmo = 6
	ammoGain      = 0.25 // of a plain shot's damage, for each grade
)

// briefName has a colon, which no unit of a map may, and starts with a sign that no player's name may.
// Flattiverse's clients want a shot's name to have ten bytes or more.
func (g *Game) briefName(kind string) string {
	g.fired++
	return fmt.Sprintf("#%s:%06d", kind, g.fired)
}

func (g *Game) shoot(s *ship, request, answer *wire.Packet) error {
	r := wire.Read(request.Payload)
	ammo, fuse := r.U8(), r.U16()
	l, way := s.launchers[request.Command-wire.ShootAhead], planar.Towards(s.Heading)
	switch {
	case r.End() != nil:
		return r.End()
	case fuse < 1 || fuse > longestFuse:
		return badArgument("fuse", "the fuse must be from 1 to %d ticks", longestFuse)
	case ammo > strongestAmmo:
		return badArgument("ammunition", "the ammunition must be from 0 to %d", strongestAmmo)
	case l == nil:
		return invalid("the ship has no launcher there")
	case l.Loading > 0:
		return invalid("the launcher is loading for another %.0f ticks", math.Ceil(l.Loading/dt-1e-6))
	case ammo > 0 && s.cargo[wire.Ammunition+wire.Resource(ammo)] == 0:
		return invalid("the ship has no %s", wire.ResourceNames[wire.Ammunition+wire.Resource(ammo)])
	case !l.Fire():
		return invalid("the ship has too little energy")
	case ammo > 0:
		s.cargo[wire.Ammunition+wire.Resource(ammo)]--
	}
	if s.shielded = false; l.Astern {
		way = way.Scale(-1)
	}
	u := &unit{
		galaxy: s.galaxy, pos: s.pos.Along(way, s.radius+shotRadius), vel: s.vel.Along(way, l.Speed), radius: shotRadius,
		Unit: wire.Unit{Kind: wire.Shot, Flags: wire.Mobile, Name: g.briefName("shot"), Team: s.Team, Ammunition: ammo},
		shot: &shot{from: s, ends: g.tick + int64(fuse), blast: l.Blast, damage: l.Damage * (1 + ammoGain*float64(ammo))},
	}
	g.brief, answer.Payload = append(g.brief, u), g.keep(wire.AppendString(g.scratch(), u.Name))
	return nil
}

// flash shows an explosion.
func (g *Game) flash(x *galaxy, at planar.Vec, radius float64, ammo, team uint8) {
	g.brief = append(g.brief, &unit{
		galaxy: x, pos: at, radius: radius, shot: &shot{ends: g.tick + flashTicks},
		Unit: wire.Unit{Kind: wire.Explosion, Name: g.briefName("blast"), Team: team, Ammunition: ammo},
	})
}

// flyShots moves the shots, which feel gravity, and sets off those that meet something or burn down.
func (g *Game) flyShots() {
	for i := range len(g.brief) { // what is added meanwhile is no shot
		u := g.brief[i]
		if u.Kind != wire.Shot {
			continue
		}
		pull, _, _ := g.feel(u.galaxy, u.pos)
		ahead, speed := u.vel.Along(pull, dt).Unit()
		u.vel = ahead.Scale(min(speed, 4*speedCap))
		share := g.strike(u)
		u.pos = u.pos.Along(u.vel, dt*min(1, share))
		if u.touch(g.tick); share <= 1 || g.tick >= u.shot.ends {
			g.explode(u)
		}
	}
	g.brief = slices.DeleteFunc(g.brief, func(u *unit) bool { return g.tick >= u.shot.ends })
}

// strike is how much of its step a shot makes before it hits a body or an enemy, or +Inf.
// They have made their own steps already.
func (g *Game) strike(u *unit) float64 {
	x, share, reach := u.galaxy, math.Inf(1), u.vel.Len()*dt+speedCap*dt+shotRadius
	g.found = x.movers.Touching(x.bodies.Touching(g.found[:0], u.pos, reach), u.pos, reach)
	for _, other := range g.found {
		if other.Flags&(wire.Solid|wire.Phased) == wire.Solid && (other.ship == nil || other.Team != u.Team) {
			share = min(share, planar.Reach(u.pos.Sub(other.pos).Along(other.vel, dt), u.vel.Sub(other.vel).Scale(dt), other.radius+shotRadius))
		}
	}
	return share
}

// explode harms enemies by how deep in the blast they are: fully if they touch its centre.
func (g *Game) explode(u *unit) {
	by := u.shot
	by.ends = g.tick
	g.flash(u.galaxy, u.pos, by.blast, u.Ammunition, u.Team)
	g.found = u.galaxy.movers.Touching(g.found[:0], u.pos, by.blast)
	for _, other := range g.found {
		s := other.ship
		if s == nil || !s.alive() || s.Team == u.Team || s.shielded {
			continue
		}
		depth := 1 - max(0, s.pos.Sub(u.pos).Len()-s.radius-shotRadius)/by.blast
		if depth > 0 && g.hurt(s, by.damage*depth, "shot by "+by.from.Name) && slices.Contains(by.from.owner.ships, by.from) {
			by.from.owner.score(func(s *wire.Scores) *uint32 { return &s.Kills })
			g.news(by.from, wire.Killed, "destroyed %s", s.Name)
		}
	}
}
