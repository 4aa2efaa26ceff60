package game

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// The rules of flight. docs/arena-rules.md explains them.
const (
	speedLimit  = 2.5 / dt // m/s; a tenth of the excess goes in each tick
	speedGain   = 0.1      // the share that each level of the engine adds to that
	speedCap    = 20 / dt  // whatever pulls
	mostSpin    = 30 * geom.Degree / dt
	bounce      = 0.5               // the share of a closing speed that comes back
	gentleTouch = 0.5 / dt          // m/s that do no harm
	blowDamage  = 10 * dt           // for each m/s above that
	gatherGap   = 25                // m
	gatherTicks = 10                // for one unit of a resource
	mostCargo   = 1000              // units of each
	edge        = 10 * chart.Extent // m from the origin, past which a ship is lost
)

// feel sums the fields at a place: the pull in m/s², and the energy and damage a second.
func (g *Game) feel(x *galaxy, at planar.Vec) (pull planar.Vec, power, radiation float64) {
	g.found = g.ready(x).fields.Touching(g.found[:0], at, 0)
	for _, u := range g.found {
		towards, distance := u.pos.Sub(at).Unit()
		radii := max(1, distance/u.radius)
		const atReach = 1.0 / (gravityReach * gravityReach) // taken off, so that the pull ends with no step
		pull = pull.Along(towards, float64(u.Gravity)/dt*max(0, 1/(radii*radii)-atReach))
		power += float64(u.Power) * max(0, (coronaReach-radii)/(coronaReach-1))
		radiation += float64(u.Radiation) * max(0, (radiationReach-radii)/(radiationReach-1))
	}
	return pull, power, radiation
}

// fly is one tick of a live ship among the map's units.
func (g *Game) fly(s *ship) {
	var pull planar.Vec
	pull, s.power, s.radiation = g.feel(s.galaxy, s.pos)
	s.collector.Offer(s.power * dt)
	from := s.Pos
	s.Step(pull, mostSpin, dt)
	limit := speedLimit * (1 + float64(speedGain*float64(s.levels[wire.EngineSystem])))
	if ahead, speed := s.Vel.Unit(); speed > limit {
		s.Vel = ahead.Scale(min(speed-(speed-limit)/10, speedCap))
		s.Pos = from.Along(s.Vel, dt)
	}
	s.moveTo(s.Pos, s.Vel, g.tick)
	s.shielded = s.shielded && g.tick < s.launched+shieldTicks
	switch {
	case !(s.pos.Len() < edge):
		s.moveTo(from, planar.Vec{}, g.tick)
		g.crash(s, math.Inf(1), "left the map")
	case s.radiation > 0:
		g.crash(s, s.radiation*dt, "burnt by radiation")
	}
	if s.alive() {
		g.meetMap(s)
	}
}

func (g *Game) meetMap(s *ship) {
	var wormhole *unit
	g.found = s.galaxy.bodies.Touching(g.found[:0], s.pos, s.radius+gatherGap)
	for _, u := range g.found {
		away, distance := s.pos.Sub(u.pos).Unit()
		if u.Flags&wire.Solid != 0 && u.Resource != wire.NoResource && g.tick%gatherTicks == 0 {
			g.gather(s, u.Resource)
		}
		switch {
		case distance > u.radius+s.radius:
		case u.Flags&wire.Solid != 0:
			closing := max(0, u.vel.Sub(s.vel).Dot(away))
			s.moveTo(u.pos.Along(away, u.radius+s.radius), s.vel.Along(away, (1+bounce)*closing), g.tick)
			if closing > gentleTouch {
				if g.crash(s, (closing-gentleTouch)*blowDamage, "hit "+u.Name); !s.alive() {
					return
				}
			}
		case u.Kind == wire.Wormhole:
			wormhole = u
		case u.Kind == wire.Target && u.Sequence == s.goal && u != s.scored && (u.Team == wire.NoTeam || u.Team == s.Team) && s.leaves == 0:
			s.scored = u
			s.aim(int(s.goal) + 1)
			s.owner.score(func(s *wire.Scores) *uint32 { return &s.Mission })
			g.news(s, wire.Scored, "reached %s", u.Name)
		}
	}
	if wormhole != nil && !s.inWormhole {
		g.jump(s, wormhole)
	} else {
		s.inWormhole = wormhole != nil
	}
}

// jump takes a ship out of the wormhole that leads back, or to a spawn region if there is none.
func (g *Game) jump(s *ship, in *unit) {
	to := g.ready(g.galaxies[in.Destination])
	var out *unit
	if i := slices.IndexFunc(to.units, func(u *unit) bool { return u.Kind == wire.Wormhole && u.Destination == s.galaxy.id && u != in }); i >= 0 {
		out = to.units[i]
	}
	g.arrive(s, to, out)
	g.news(s, wire.Jumped, "jumped to %s", g.head.Galaxies[to.id].Name)
}

func (g *Game) gather(s *ship, r wire.Resource) {
	if s.cargo[r] < mostCargo {
		s.cargo[r]++
	}
	if u, ok := upgrades[r]; ok && s.cargo[r] >= upgradeCost && s.levels[u.system] < topLevel {
		s.cargo[r] -= upgradeCost
		s.levels[u.system]++
		u.apply(s.hull)
		g.news(s, wire.Upgraded, "%s at level %d", u.name, s.levels[u.system])
	}
}

// hurt damages a live ship, and reports whether that was its end.
func (g *Game) hurt(s *ship, damage float64, how string) bool {
	if s.armour.Damage += damage; s.armour.Damage < s.armour.Strength {
		return false
	}
	s.Flags |= wire.Phased
	s.Spin, s.Thrust, s.Twist, s.scanner.Scanning, s.dying = 0, 0, 0, false, true
	s.moveTo(s.pos, planar.Vec{}, g.tick)
	s.owner.score(func(s *wire.Scores) *uint32 { return &s.Deaths })
	g.news(s, wire.Died, "%s", how)
	g.flash(s.galaxy, s.pos, 2*s.radius, 0, s.Team)
	return true
}

// crash is harm that no one shot.
func (g *Game) crash(s *ship, damage float64, how string) {
	if g.hurt(s, damage, how) {
		s.owner.score(func(s *wire.Scores) *uint32 { return &s.Crashes })
	}
}

// collideShips parts ships that overlap, keeping their momentum. Only enemies damage each other.
func (g *Game) collideShips() {
	for _, a := range g.ships {
		if !a.alive() {
			continue
		}
		g.found = a.galaxy.movers.Touching(g.found[:0], a.pos, a.radius)
		for _, u := range g.found {
			if b := u.ship; b != nil && b != a && a.alive() && b.alive() {
				g.collide(a, b)
			}
		}
	}
}

func (g *Game) collide(a, b *ship) {
	away, distance := a.pos.Sub(b.pos).Unit()
	overlap, closing := a.radius+b.radius-distance, max(0, b.vel.Sub(a.vel).Dot(away))
	if overlap <= 0 {
		return
	}
	harmless := a.Team == b.Team || a.shielded || b.shielded || closing <= gentleTouch
	share := b.Mass.Total / (a.Mass.Total + b.Mass.Total)
	for _, side := range [2]struct {
		own, other *ship
		share      float64
	}{{a, b, share}, {b, a, share - 1}} {
		s := side.own
		s.moveTo(s.pos.Along(away, overlap*side.share), s.vel.Along(away, (1+bounce)*closing*side.share), g.tick)
		if !harmless {
			g.crash(s, (closing-gentleTouch)*blowDamage*math.Abs(side.share), "hit "+side.other.Name)
		}
	}
}
