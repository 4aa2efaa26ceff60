package sim

import (
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// sunlight caches a vessel's light. Each value follows from its key alone, so a snapshot needs none of it.
type sunlight struct {
	body     *body.Body
	second   int64
	fromStar geom.Vec // the body's position at that whole second

	tick     int64 // plus one, so that zero means never
	dir      geom.Vec
	strength float64
}

// Sunlight implements part.Place. Only the body that the vessel is at casts a shadow.
func (v *Vessel) Sunlight() (dir geom.Vec, strength float64) {
	s, w := &v.sun, v.world
	if s.tick == w.Tick+1 {
		return s.dir, s.strength
	}
	if second := int64(w.Time()); s.body != v.Body || s.second != second {
		s.body, s.second, s.fromStar = v.Body, second, v.Body.FromStar(float64(second))
	}
	to := s.fromStar.Add(v.Pos).Neg()
	distance := to.Len()
	to = to.Scale(1 / distance)
	s.tick, s.dir, s.strength = w.Tick+1, v.Attitude.Unrotate(to), w.System.HomeDistance/distance
	s.strength *= s.strength
	if along := v.Pos.Dot(to); v.Body.Parent != nil && along < 0 && v.Pos.Dot(v.Pos)-along*along < v.Body.Radius*v.Body.Radius {
		s.strength = 0
	}
	return s.dir, s.strength
}
