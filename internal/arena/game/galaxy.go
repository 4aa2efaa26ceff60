package game

import (
	"math"

	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/planar"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// unit is anything that a player can see.
type unit struct {
	pos, vel planar.Vec
	radius   float64
	changed  int64  // the last tick in which it did
	seen     uint64 // stamps of Game.attend
	known    uint64
	encoded  []byte // its payload; empty when that is out of date
	galaxy   *galaxy

	wire.Unit // but for its position and movement
	charted   *chart.Unit
	ship      *ship
	shot      *shot
	next      *unit // the target after this one
}

// touch has the unit sent again at the end of a tick.
func (u *unit) touch(tick int64) { u.changed, u.encoded = tick, u.encoded[:0] }

// galaxy is one plane. Its map moves only while someone is there to tell.
type galaxy struct {
	id      uint8
	spawn   bool
	regions []wire.Region
	units   []*unit // the map's
	edited  bool

	// The rest follows from the units.
	orbiting, targets []*unit
	at                int64 // the tick that they are placed for
	bodies, fields    planar.Index[*unit]
	movers            planar.Index[*unit] // ships, shots and explosions
}

// How far a body's effects reach, in its radii from its centre.
const (
	gravityReach   = 10
	coronaReach    = 3
	radiationReach = 1.5
)

func (g *Game) place(x *galaxy, c *chart.Unit) {
	u := &unit{galaxy: x}
	u.chart(c, g.tick)
	x.units, x.edited, g.byName[chart.Key(c.Name)] = append(x.units, u), true, u
}

// chart makes a unit what the map says, from the tick after one.
func (u *unit) chart(c *chart.Unit, tick int64) {
	u.charted, u.Unit, u.radius, u.vel = c, c.Unit, float64(c.Radius), planar.Vec{}
	u.pos, u.Flags = planar.Vec{X: float64(c.Position.X), Y: float64(c.Position.Y)}, wire.Editable|wire.Persistent
	if c.Orbits != nil {
		u.Flags |= wire.Steady
	}
	if c.Kind != wire.Target && c.Kind != wire.Buoy && c.Kind != wire.Wormhole {
		u.Flags |= wire.Solid
	}
	u.touch(tick + 1)
}

func (u *unit) orbit(tick int64) {
	c := u.charted
	u.pos, u.vel = planar.Vec{X: float64(c.Position.X), Y: float64(c.Position.Y)}, planar.Vec{}
	for _, o := range c.Orbits {
		turns := float64(tick)/float64(o.Period) + float64(o.Angle)/360
		out := planar.Towards(2 * math.Pi * (turns - math.Floor(turns))).Scale(float64(o.Distance))
		u.pos, u.vel = u.pos.Along(out, 1), u.vel.Along(planar.Vec{X: -out.Y, Y: out.X}, 2*math.Pi/(float64(o.Period)*dt))
	}
	u.touch(tick)
}

// reach is how far from its centre a unit acts on ships without touching them.
func (u *unit) reach() float64 {
	switch {
	case u.Gravity != 0:
		return gravityReach * u.radius
	case u.Power != 0:
		return coronaReach * u.radius
	case u.Radiation != 0:
		return radiationReach * u.radius
	}
	return 0
}

// ready brings a galaxy's map to the present tick.
func (g *Game) ready(x *galaxy) *galaxy {
	if !x.edited && (x.at == g.tick || x.orbiting == nil) {
		return x
	}
	if x.edited {
		g.survey(x)
	}
	x.at, x.edited = g.tick, false
	for _, u := range x.orbiting {
		u.orbit(g.tick)
	}
	for _, t := range x.targets {
		hint := t.charted.Hint
		if hint == chart.NoHint && t.next != nil {
			hint = degrees(t.next.pos.Sub(t.pos).Heading())
		}
		if hint != t.Hint {
			t.Hint = hint
			t.touch(g.tick + 1) // whether this tick's reports have gone or not, the next has it
		}
	}
	x.bodies.Reset()
	x.fields.Reset()
	for _, u := range x.units {
		if x.bodies.Add(u.pos, u.radius, u); u.reach() > 0 {
			x.fields.Add(u.pos, u.reach(), u)
		}
	}
	x.bodies.Build()
	x.fields.Build()
	return x
}

// degrees is a direction for the wire, from 0 up to 360.
func degrees(angle float64) float32 {
	if d := float32(angle / geom.Degree); d < 360 {
		return d
	}
	return 0
}

// survey lists what an edit may have changed.
func (g *Game) survey(x *galaxy) {
	x.orbiting, x.targets = nil, nil
	for _, u := range x.units {
		if u.charted.Orbits != nil {
			x.orbiting = append(x.orbiting, u)
		}
		if u.Kind == wire.Target {
			x.targets = append(x.targets, u)
		}
	}
	for _, t := range x.targets {
		if t.next = x.target(t.Team, int(t.Sequence)+1); t.next != nil && t.next.Sequence == t.Sequence {
			t.next = nil
		}
	}
	for _, s := range g.ships {
		if s.galaxy == x {
			s.aim(int(s.goal))
		}
	}
}

// target returns the first that a team can score whose sequence is not below one, or else the lowest, or nil.
func (x *galaxy) target(team uint8, from int) (best *unit) {
	rank := func(t *unit) int { return (int(t.Sequence) - from + 256) % 256 }
	for _, t := range x.targets {
		if (t.Team == wire.NoTeam || t.Team == team) && (best == nil || rank(t) < rank(best)) {
			best = t
		}
	}
	return best
}

func (g *Game) indexMovers() {
	for _, x := range g.galaxies {
		x.movers.Reset()
	}
	for _, s := range g.ships {
		if s.alive() {
			s.galaxy.movers.Add(s.pos, s.radius, &s.unit)
		}
	}
	for _, u := range g.brief {
		u.galaxy.movers.Add(u.pos, u.radius, u)
	}
	for _, x := range g.galaxies {
		x.movers.Build()
	}
}
