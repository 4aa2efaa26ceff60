// Package nav looks ahead of a coasting vessel: where its conics lead, what a planned burn will do,
// and how near it comes to something else. It also has the frames that directions are given in.
package nav

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Path is a conic round a body, through a state at a time.
type Path struct {
	Body  *body.Body
	Epoch float64
	orbit.State
}

// PathOf is the orbit of a body that has a parent.
func PathOf(b *body.Body, t float64) Path { return Path{b.Parent, t, b.StateAt(t)} }

// Conic has the path's elements, as they are at its epoch.
func (p Path) Conic() *orbit.Conic { return new(orbit.Through(p.State, p.Body.Mu)) }

// At is the same conic at another time, whatever lies in its way.
func (p Path) At(t float64) Path { return Path{p.Body, t, p.After(p.Body.Mu, t-p.Epoch)} }

// Around gives the path's state relative to another body. It climbs no higher than the body that
// both are under, since distances from the star would cost it precision.
func (p Path) Around(b *body.Body) orbit.State {
	s, from := p.State, p.Body
	for from != b {
		sign, moving := 1.0, &from
		if depth(b) > depth(from) {
			sign, moving = -1, &b
		}
		by := (*moving).StateAt(p.Epoch)
		s.Pos, s.Vel, *moving = s.Pos.Along(by.Pos, sign), s.Vel.Along(by.Vel, sign), (*moving).Parent
	}
	return s
}

func depth(b *body.Body) (parents int) {
	for ; b.Parent != nil; b = b.Parent {
		parents++
	}
	return parents
}

// Next returns the path from its next change of sphere of influence, if that comes within one lap
// and before it meets sea level.
func (p Path) Next() (Path, bool) {
	c := p.Conic()
	span, into := c.Period(), (*body.Body)(nil)
	if p.Body.Parent != nil && c.Apoapsis() > p.Body.SOI {
		span, into = 0, p.Body.Parent
		if p.Pos.Len() < p.Body.SOI || p.Pos.Dot(p.Vel) < 0 {
			span = c.TimeTo(c.AnomalyAt(p.Body.SOI))
		}
	}
	if c.Periapsis() < p.Body.Radius {
		if impact := c.TimeTo(-c.AnomalyAt(p.Body.Radius)); impact >= 0 && impact < span {
			span, into = impact, nil
		}
	}
	for _, moon := range p.Body.Moons {
		if wait, meets := p.meet(c, moon, span); meets {
			span, into = wait, moon
		}
	}
	if into == nil || !(span >= 0 && span < math.Inf(1)) {
		return Path{}, false
	}
	end := p.At(p.Epoch + span)
	return Path{into, end.Epoch, end.Around(into)}, true
}

const (
	// leastStride, as a share of a sphere's radius, bounds the steps of a search, so that it leaves
	// the edge that it may start on. A graze shallower than its square is missed.
	leastStride = 0.01
	maxStrides  = 20000
)

// meet finds when the path first enters a moon's sphere. Each stride is the gap over the greatest
// speed of approach, so it cannot step through.
func (p Path) meet(c *orbit.Conic, moon *body.Body, span float64) (wait float64, meets bool) {
	orbiting := PathOf(moon, p.Epoch)
	theirs := orbiting.Conic()
	near, far := theirs.Periapsis()-moon.SOI, theirs.Apoapsis()+moon.SOI
	if c.Apoapsis() < near || c.Periapsis() > far {
		return 0, false
	}
	if c.Alpha <= 0 {
		span = min(span, c.TimeTo(c.AnomalyAt(far)))
	}
	low := max(near, p.Body.Radius)
	fastest := math.Sqrt(c.Mu*max(0, 2/max(low, c.Periapsis())-c.Alpha)) + math.Sqrt(2*c.Mu/theirs.Periapsis())
	steepest := math.Sqrt(c.Mu * max(0, 2/max(p.Body.Radius, c.Periapsis())-c.Alpha))
	gap := func(wait float64) (apart, radius float64) {
		pos := p.After(c.Mu, wait).Pos
		return pos.Sub(orbiting.After(c.Mu, wait).Pos).Len() - moon.SOI, pos.Len()
	}
	outside := 0.0
	for i := 0; i < maxStrides && wait < span; i++ {
		apart, radius := gap(wait)
		if apart < 0 && i > 0 {
			for range 50 {
				middle := (outside + wait) / 2
				if apart, _ := gap(middle); apart < 0 {
					wait = middle
				} else {
					outside = middle
				}
			}
			return wait, true
		}
		stride := max(apart, leastStride*moon.SOI) / fastest
		if radius < low { // down here it is faster than that, but must first climb to the moon's band
			stride = max((low-radius)/steepest, apart/(fastest+steepest))
		}
		outside, wait = wait, wait+stride
	}
	return 0, false
}

// maxPatches bounds how many spheres a look ahead passes through.
const maxPatches = 8

// Follow is At through the changes of sphere of influence on the way.
func (p Path) Follow(t float64) Path {
	for range maxPatches {
		next, changes := p.Next()
		if !changes || next.Epoch > t {
			break
		}
		p = next
	}
	return p.At(t)
}

// Lap is the time of one orbit or, on an open path, a time in which it has left for good.
func (p Path) Lap() float64 {
	c := p.Conic()
	if c.Alpha > 0 {
		return c.Period()
	}
	return 100 / max(c.MeanMotion(), 1e-12)
}

// Closest finds when, in the lap from a time, the path comes nearest to another, and how near.
func (p Path) Closest(other Path, from float64) (when, distance float64) {
	apart := func(t float64) float64 { return p.At(t).Pos.Sub(other.At(t).Around(p.Body).Pos).Len() }
	const samples = 120
	lap := p.Lap()
	at := func(i int) float64 {
		share := geom.Clamp(float64(i)/samples, 0, 1)
		if p.Conic().Alpha <= 0 {
			share *= share * share // most of an open path's lap is spent far away
		}
		return from + share*lap
	}
	best, distance := 0, math.Inf(1)
	for i := range samples + 1 {
		if d := apart(at(i)); d < distance {
			best, distance = i, d
		}
	}
	early, late := at(best-1), at(best+1)
	for range 60 {
		if third := (late - early) / 3; apart(early+third) <= apart(late-third) {
			late -= third
		} else {
			early += third
		}
	}
	return early, apart(early)
}
