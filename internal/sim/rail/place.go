package rail

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Place is where a vehicle's middle is, and which way it faces.
type Place struct {
	Track    int     `cfg:"track" range:"0,"` // in Layout.Tracks
	Offset   float64 `cfg:"offset" range:"-1000,1001000"`
	Reversed bool    `cfg:"reversed"` // its front is towards the track's start
}

// facing is +1 if going forward raises the offset, else −1.
func (p *Place) facing() float64 {
	if p.Reversed {
		return -1
	}
	return 1
}

// Turned is the same place, facing the other way.
func (p Place) Turned() Place { return Place{p.Track, p.Offset, !p.Reversed} }

// beyond returns the side by which a place has left its track, and by how far; or −1.
func (r *Railway) beyond(p Place) (side int, past float64) {
	if p.Offset < 0 {
		return 0, -p.Offset
	}
	if past := p.Offset - r.Tracks[p.Track].Length; past > 0 {
		return 1, past
	}
	return -1, 0
}

// enter carries a place that has gone past one side of its track onto a tip of the next.
func (r *Railway) enter(p Place, side int, past float64, to tip) Place {
	if to.side == 1 {
		past = r.Tracks[to.track].Length - past
	}
	return Place{to.track, past, p.Reversed != (side == to.side)}
}

// route is the tip that an exit leads to, as the switches lie.
func (r *Railway) route(e *exit) tip {
	if e.kind == facing && r.Diverging[e.junction] {
		return e.to[1]
	}
	return e.to[0]
}

// Moved is a place some metres forward of p, as the switches lie. Past a buffer stop its offset is
// off the track.
func (r *Railway) Moved(p Place, metres float64) Place {
	for p.Offset += metres * p.facing(); ; {
		side, past := r.beyond(p)
		if side < 0 || r.Tracks[p.Track].exits[side].kind == bufferStop {
			return p
		}
		p = r.enter(p, side, past, r.route(&r.Tracks[p.Track].exits[side]))
	}
}

// SetBack is the place some metres behind p. It sets the switches between them, so that a vehicle
// there can follow one at p.
func (r *Railway) SetBack(p Place, metres float64) Place {
	for p.Offset -= metres * p.facing(); ; {
		side, past := r.beyond(p)
		if side < 0 || r.Tracks[p.Track].exits[side].kind == bufferStop {
			return p
		}
		p = r.enter(p, side, past, r.pass(&r.Tracks[p.Track].exits[side]))
	}
}

// pass is route for a vehicle that goes through, and so pushes a trailing switch its own way.
func (r *Railway) pass(e *exit) tip {
	if e.kind == trailing {
		r.Diverging[e.junction] = e.diverging
	}
	return r.route(e)
}

// farApart is how far Between looks, in m.
const farApart = 300

// Between is how far b lies forward of a, by the shortest route and however the switches lie. It is
// +Inf if they are on different tracks and over 300 m apart.
func (r *Railway) Between(a, b Place) float64 {
	best := math.Inf(1)
	if a.Track == b.Track {
		best = (b.Offset - a.Offset) * a.facing()
	}
	for side, gone := range [2]float64{a.Offset, r.Tracks[a.Track].Length - a.Offset} {
		budget := searchBudget
		if d := r.search(tip{a.Track, side}, gone, min(math.Abs(best), farApart), b, &budget); d < math.Abs(best) {
			best = d * float64(2*side-1) * a.facing()
		}
	}
	return best
}

// searchBudget bounds the tracks that one search enters, however tangled the layout.
const searchBudget = 256

// search returns the distance to b beyond a tip that is gone metres away, if that is under limit; or +Inf.
func (r *Railway) search(from tip, gone, limit float64, b Place, budget *int) float64 {
	best, e := math.Inf(1), &r.Tracks[from.track].exits[from.side]
	if *budget--; gone >= limit || e.kind == bufferStop || *budget < 0 {
		return best
	}
	routes := e.to[:1]
	if e.kind == facing {
		routes = e.to[:]
	}
	for _, to := range routes {
		length, d := r.Tracks[to.track].Length, 0.0
		switch {
		case to.track != b.Track:
			d = r.search(tip{to.track, 1 - to.side}, gone+length, min(limit, best), b, budget)
		case to.side == 0:
			d = gone + b.Offset
		default:
			d = gone + length - b.Offset
		}
		if d < min(limit, best) {
			best = d
		}
	}
	return best
}

// Spot is where a place is on the map, and the way that it faces.
func (l *Layout) Spot(p Place) Spot {
	s := l.Tracks[p.Track].At(p.Offset)
	if p.Reversed {
		s.Heading += math.Pi
	}
	return s
}

// Slope is the rise over length going forward from a place, and the curvature to the right, in 1/m.
func (l *Layout) Slope(p Place) (grade, curvature float64) {
	s := l.Tracks[p.Track].sectionAt(p.Offset)
	return s.grade * p.facing(), s.curvature * p.facing()
}

// Ground ties a layout's map to a round body.
type Ground struct {
	Up geom.Vec // at the origin, in the body's fixed frame
	// North and East are how far up tips for a metre that way, in rad: a flattened body curves more one way.
	North, East geom.Vec
	Altitude    float64 // of the origin
}

// Locate returns the direction of up at a spot, and its altitude. Distances from the origin are true.
func (g *Ground) Locate(s Spot) (up geom.Vec, altitude float64) {
	away := g.North.Scale(s.North).Along(g.East, s.East)
	sin, cos := math.Sincos(away.Len())
	return g.Up.Scale(cos).Along(away.Unit(), sin), g.Altitude + s.Height
}
