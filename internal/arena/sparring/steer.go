package sparring

import (
	"iter"
	"math"

	"github.com/gantry-sim/gantry/bot"
)

const (
	lookAhead = 70 // ticks
	berth     = 14 // m that it leaves between itself and a body
)

// bodies yields the solid ones that it sees, and the suns that it remembers.
func (p *pilot) bodies() iter.Seq[*bot.Unit] {
	return func(yield func(*bot.Unit) bool) {
		for i := range p.bot.Units {
			if u := &p.bot.Units[i]; u.Solid && u.Kind != bot.Sun && u.Kind != bot.OtherShip && !yield(u) {
				return
			}
		}
		for i := range p.landmarks {
			if u := &p.landmarks[i]; u.Kind == bot.Sun && u.Galaxy == p.ship.Galaxy && !yield(u) {
				return
			}
		}
	}
}

// clearance is how near a body's centre it dares to go.
func (p *pilot) clearance(u *bot.Unit) float64 {
	if u.Radiation > 0 {
		return burnReach*u.Radius + p.ship.Radius + berth
	}
	return u.Radius + p.ship.Radius + berth
}

// threat returns the nearest body that a movement would soon bring too near, or nil.
func (p *pilot) threat(movement bot.Vec, but *bot.Unit) (nearest *bot.Unit) {
	least := math.Inf(1)
	for u := range p.bodies() {
		way, closing := p.wayTo(u), movement.Sub(u.Movement)
		if but != nil && u.Name == but.Name || way.Dot(closing) <= 0 {
			continue
		}
		ticks := min(way.Dot(closing)/closing.Dot(closing), lookAhead)
		if gap := way.Len() - p.clearance(u); gap < least && way.Sub(closing.Scale(ticks)).Len() < p.clearance(u) {
			nearest, least = u, gap
		}
	}
	return nearest
}

func (p *pilot) endangered() bool {
	return p.ship.Radiation > 0 || p.threat(p.ship.Movement, nil) != nil
}

// steer works towards a movement, bent to graze the clearance of a body in the way, but for one.
func (p *pilot) steer(want bot.Vec, but *bot.Unit) {
	s := p.ship
	if u := p.threat(want, but); u != nil {
		way, closing := p.wayTo(u), want.Sub(u.Movement)
		off := 120.0 // degrees from the body: outwards, once it is too near
		if ratio := p.clearance(u) / way.Len(); ratio < 1 {
			off = math.Asin(ratio)*180/math.Pi + 3
		}
		side := bot.Turn(way.Angle(), closing.Add(s.Movement.Sub(u.Movement)).Angle())
		want = bot.Polar(way.Angle()+math.Copysign(off, side), closing.Len()).Add(u.Movement)
	}
	push := want.Sub(s.Movement).Scale(1.0 / 8).Sub(p.gravity())
	s.Face(push.Angle())
	if off := bot.Turn(s.Direction, push.Angle()); math.Abs(off) < 40 {
		s.SetEngine(push.Dot(bot.Polar(s.Direction, 1)))
	} else {
		s.SetEngine(0)
	}
}

func (p *pilot) gravity() (pull bot.Vec) {
	for u := range p.bodies() {
		if way := p.wayTo(u); u.Gravity != 0 && way.Len() > u.Radius {
			pull = pull.Add(way.Scale(u.Gravity * max(0, u.Radius*u.Radius/way.Dot(way)-0.01) / 20 / way.Len()))
		}
	}
	return pull
}
