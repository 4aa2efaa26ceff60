package rail

import (
	"fmt"
	"math"
	"slices"
)

// sight is the first thing beyond a free end.
type sight struct {
	car     *Car // nil for a buffer stop, or a switch that another train stands on
	end     int  // the car's
	gap     float64
	against *exit // or else a clear switch that is set against it
}

// lookOut follows the track from an end of a car, for some metres beyond its buffers.
func (r *Railway) lookOut(c *Car, end int, metres float64) sight {
	side := 1
	if (end == Front) == c.Reversed {
		side = 0
	}
	track, next := c.Track, c.along[side]
	behind := -c.Offset // the distance from the car to offset 0, were the track to run that way
	for way := float64(2*side - 1); ; way = float64(2*side - 1) {
		if next != nil {
			s := sight{car: next, end: Rear, gap: (behind+next.Offset)*way - c.half - next.half}
			if next.facing() != way {
				s.end = Front
			}
			return s
		}
		t := &r.Tracks[track]
		gone, e := (behind+float64(side)*t.Length)*way, &t.exits[side]
		switch {
		case e.kind == bufferStop:
			return sight{gap: gone - c.half}
		case gone > c.half+r.longest+metres:
			return sight{gap: math.Inf(1)}
		case e.kind == trailing && e.diverging != r.Diverging[e.junction]:
			if r.standingOn(e.junction, c) != nil {
				return sight{gap: gone - c.half}
			}
			return sight{gap: gone - c.half, against: e}
		}
		to := r.route(e)
		track, side, next = to.track, 1-to.side, r.outer[to.track][to.side]
		if behind = gone; to.side == 1 {
			behind = -gone - r.Tracks[track].Length
		}
	}
}

// clearance is how far from a switch's point every vehicle must be for it to move, in m.
const clearance = 1

// standingOn returns a vehicle, other than one, that keeps a switch from moving; or nil.
func (r *Railway) standingOn(junction int, except *Car) *Car {
	for _, t := range r.Switches[junction].tips {
		for gone := 0.0; gone < r.longest+clearance; { // a long vehicle may reach over a short track
			track := &r.Tracks[t.track]
			if c := r.outer[t.track][t.side]; c != nil {
				if c != except && gone+math.Abs(c.Offset-float64(t.side)*track.Length) < c.half+clearance {
					return c
				}
				break
			}
			e := &track.exits[1-t.side]
			if e.kind == bufferStop {
				break
			}
			gone, t = gone+track.Length, r.route(e)
		}
	}
	return nil
}

// Occupant returns the vehicle that stands on a switch, or nil.
func (r *Railway) Occupant(junction int) *Car {
	r.arrange()
	return r.standingOn(junction, nil)
}

// CanThrow says why a switch cannot be left one way, or returns nil.
func (r *Railway) CanThrow(junction int, diverging bool) error {
	if c := r.Occupant(junction); c != nil && diverging != r.Diverging[junction] {
		return fmt.Errorf("%s stands on that switch", c.ID)
	}
	return nil
}

// Overlap returns a vehicle that stands where another does, or through a buffer stop, and says so.
func (r *Railway) Overlap() (*Car, error) {
	r.arrange()
	for _, c := range slices.Backward(r.Cars) {
		for end := range 2 {
			switch seen := r.lookOut(c, end, 0); {
			case seen.gap > -pressed || seen.against != nil:
			case seen.car != nil:
				return c, fmt.Errorf("%s overlaps %s by %.2f m; move one of them", c.ID, seen.car.ID, -seen.gap)
			default:
				return c, fmt.Errorf("%s stands %.2f m beyond the end of its track, or fouls a switch; move it", c.ID, -seen.gap)
			}
		}
	}
	return nil, nil
}

// hardBlow is the closing speed, in m/s, above which a meeting is logged as a collision.
const hardBlow = 3

// meet lists the sets that are awake, with those that they touch, and applies the buffers at their free ends.
func (r *Railway) meet(dt float64) {
	r.awake = r.awake[:0]
	for _, s := range r.sets {
		if !s.asleep {
			r.awake = append(r.awake, s)
		}
	}
	for i := 0; i < len(r.awake); i++ { // touching appends
		s := r.awake[i]
		for k, c := range [2]*Car{s.cars[0], s.cars[len(s.cars)-1]} {
			if c.End(s.ends[k]).other == nil {
				r.bump(c, s.ends[k], dt)
			}
		}
	}
}

// bump applies to a car what its free end touches. A car that it touches does the same for itself.
func (r *Railway) bump(c *Car, end int, dt float64) {
	seen, e := r.lookOut(c, end, 0), c.End(end)
	was := e.Force
	if e.Force = 0; seen.gap >= 0 {
		return
	}
	if x := seen.against; x != nil {
		r.Diverging[x.junction] = x.diverging
		r.Logf(c, "%s ran through the switch %s, and pushed it over", c.ID, r.Switches[x.junction].ID)
		return
	}
	closing, gear, what := c.Speed*outward(end), c.Couplers[end], "the end of its track"
	s, perMass := springBetween(gear, gear, c.dryMass, c.dryMass), c.perMass
	if other := seen.car; other != nil {
		closing, what, perMass = closing+other.Speed*outward(seen.end), other.ID, perMass+other.perMass
		if s = springBetween(gear, other.Couplers[seen.end], c.dryMass, other.dryMass); other.set.asleep {
			r.Wake(other)
			r.awake = append(r.awake, other.set)
		}
	}
	if e.Force = s.force(seen.gap, -closing, math.Inf(1)); seen.gap < -s.stroke {
		e.Force = s.crush(e.Force, -closing, perMass*dt)
	}
	if c.force += e.Force * outward(end); was == 0 && closing > hardBlow && (seen.car == nil || c.index < seen.car.index) {
		r.Logf(c, "%s hit %s at %.1f m/s", c.ID, what, closing)
	}
}
