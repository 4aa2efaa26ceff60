package sparring

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gantry-sim/gantry/bot"
)

// The rules that a pilot relies on, and its habits.
const (
	shotSpeed   = 6   // a tick
	coronaReach = 3   // radii
	burnReach   = 1.5 // radii
	topLevel    = 3

	shotPause  = 16   // ticks between its shots
	fightTicks = 160  // after which it races for as long
	errandTime = 1500 // ticks that it gives to finding and mining a resource
	lowEnergy  = 0.12 // of the battery, where it goes to charge
	fairEnergy = 0.4  // and where it stops, or will fight
)

type pilot struct {
	Character
	random *rand.Rand
	bot    *bot.Bot
	ship   *bot.Ship

	landmarks []bot.Unit // the suns, targets, wormholes and mines that it has seen
	seen      []int      // the tick of each
	born      int        // the tick
	lastShot  int
	fighting  int // ticks spent; negative while it rests
	aimError  float64
	charging  bool
}

func (p *pilot) tick(b *bot.Bot, s *bot.Ship) {
	if p.ship != s {
		*p = pilot{Character: p.Character, random: p.random, bot: b, ship: s, born: b.Tick}
	}
	if slices.ContainsFunc(b.Events, func(e bot.Event) bool { return e.Kind == bot.Launched }) {
		p.born = b.Tick
	}
	p.remember()
	if !p.charge() && !p.fight() && !p.mine() && !p.travel() {
		p.race()
	}
}

// maxLandmarks bounds the memory, and so the work of a tick.
const maxLandmarks = 128

func (p *pilot) remember() {
	s := p.ship
	for i := len(p.landmarks) - 1; i >= 0; i-- { // what is not where it was has been moved or deleted
		if u := &p.landmarks[i]; p.seen[i] < p.bot.Tick-1 && u.Galaxy == s.Galaxy && u.Position.Sub(s.Position).Len() < u.Radius+20 {
			p.landmarks, p.seen = slices.Delete(p.landmarks, i, i+1), slices.Delete(p.seen, i, i+1)
		}
	}
	for i := range p.bot.Units {
		u := &p.bot.Units[i]
		if u.Kind != bot.Sun && u.Kind != bot.Target && u.Kind != bot.Wormhole && !slices.Contains(p.Mines, u.Resource) {
			continue
		}
		at := 0
		for at < len(p.landmarks) && p.landmarks[at].Name != u.Name {
			at++
		}
		switch {
		case at < len(p.landmarks):
			p.landmarks[at], p.seen[at] = *u, p.bot.Tick
		case at == maxLandmarks:
			at = slices.Index(p.seen, slices.Min(p.seen))
			p.landmarks[at], p.seen[at] = *u, p.bot.Tick
		default:
			p.landmarks, p.seen = append(p.landmarks, *u), append(p.seen, p.bot.Tick)
		}
	}
}

// recall returns the nearest landmark in this galaxy that passes a test, or nil.
func (p *pilot) recall(passes func(*bot.Unit) bool) (nearest *bot.Unit) {
	for i := range p.landmarks {
		if u := &p.landmarks[i]; u.Galaxy == p.ship.Galaxy && passes(u) && (nearest == nil || p.wayTo(u).Len() < p.wayTo(nearest).Len()) {
			nearest = u
		}
	}
	return nearest
}

func (p *pilot) wayTo(u *bot.Unit) bot.Vec { return u.Position.Sub(p.ship.Position) }

func (p *pilot) sweep() { p.ship.Scan(p.ship.ScanDirection + 30) }

func (p *pilot) race() {
	s := p.ship
	target := p.recall(func(u *bot.Unit) bool {
		return u.Kind == bot.Target && u.Sequence == s.Goal && (u.Team == bot.NoTeam || u.Team == p.bot.Team)
	})
	if target == nil {
		p.explore()
		return
	}
	if p.Galaxy != s.Galaxy || p.Range > 0 || p.looking() {
		p.sweep()
	} else {
		s.StopScan()
	}
	p.steer(bot.Polar(p.wayTo(target).Angle(), p.Speed).Add(target.Movement), nil)
}

// explore follows the nearest target's hint, or else heads for the middle of the galaxy.
func (p *pilot) explore() {
	p.sweep()
	want := bot.Polar(p.ship.Position.Angle()+120, p.Speed)
	if last := p.recall(func(u *bot.Unit) bool { return u.Kind == bot.Target && u.Hint >= 0 }); last != nil {
		want = bot.Polar(last.Hint, p.Speed)
	}
	p.steer(want, nil)
}

// charge circles in a corona, outside its radiation, while the battery is low.
func (p *pilot) charge() bool {
	s := p.ship
	p.charging = s.Energy < lowEnergy*s.EnergyMax || p.charging && s.Energy < fairEnergy*s.EnergyMax
	if !p.charging {
		return false
	}
	sun := p.recall(func(u *bot.Unit) bool { return u.Power > 0 })
	if sun == nil {
		return false
	}
	way := p.wayTo(sun)
	inwards := min(max((way.Len()-(burnReach+coronaReach)*0.42*sun.Radius)/60, -1), 1)
	s.StopScan()
	p.steer(bot.Polar(way.Angle()+math.Copysign(90-80*inwards, bot.Turn(way.Angle(), s.Movement.Angle())), p.Speed), nil)
	return true
}

// fight turns on an enemy nearby, for a while, and leaves alone one that has just been launched beside it.
func (p *pilot) fight() bool {
	s := p.ship
	if p.fighting < 0 {
		p.fighting++
		return false
	}
	if p.Range == 0 || s.Energy < fairEnergy*s.EnergyMax || p.bot.Tick < p.born+2*fightTicks {
		return false
	}
	enemy, seen := s.Enemy()
	if !seen || p.wayTo(&enemy).Len() > p.Range || p.endangered() {
		return false
	}
	if p.fighting++; p.fighting > fightTicks {
		p.fighting = -fightTicks
	}
	way, drift := p.wayTo(&enemy), enemy.Movement.Sub(s.Movement)
	meet := way
	for range 3 {
		meet = way.Add(drift.Scale(meet.Len() / shotSpeed))
	}
	aim := meet.Angle() + p.aimError
	s.Face(aim)
	s.SetEngine((way.Len() - p.Range/2) / 1000)
	if math.Abs(bot.Turn(s.Direction, aim)) < 4 && p.bot.Tick >= p.lastShot+shotPause {
		s.Shoot(min(1+int(meet.Len()/shotSpeed), 200), 0)
		p.lastShot, p.aimError = p.bot.Tick, p.Spread*(2*p.random.Float64()-1)
	}
	return true
}

func (p *pilot) wants(resource string) bool {
	return slices.Contains(p.Mines, resource) && p.ship.Level(resource) < topLevel
}

// looking reports whether it still wants a resource, and has time for it.
func (p *pilot) looking() bool {
	return slices.ContainsFunc(p.Mines, p.wants) && p.bot.Tick < p.born+2*errandTime
}

// mine hovers just above a body that has what it wants.
func (p *pilot) mine() bool {
	if !p.looking() {
		return false
	}
	body := p.recall(func(u *bot.Unit) bool { return p.wants(u.Resource) })
	if body == nil {
		return false
	}
	const hover = 14 // m between their edges
	way := p.wayTo(body)
	gap := way.Len() - body.Radius - p.ship.Radius - hover
	p.ship.Scan(way.Angle())
	p.steer(bot.Polar(way.Angle(), min(gap/50, p.Speed)).Add(body.Movement), body)
	return true
}

// travel heads for a wormhole to its galaxy, once it has mined.
func (p *pilot) travel() bool {
	if p.ship.Galaxy == p.Galaxy || p.looking() {
		return false
	}
	hole := p.recall(func(u *bot.Unit) bool { return u.Kind == bot.Wormhole && u.Destination == p.Galaxy })
	if hole != nil {
		p.steer(bot.Polar(p.wayTo(hole).Angle(), p.Speed).Add(hole.Movement), nil)
	}
	return hole != nil
}
