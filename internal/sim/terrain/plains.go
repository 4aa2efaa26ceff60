package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The ground is level for plateauRadius metres round a site, and back at sea level by skirtRadius.
const (
	plateauRadius = 200.0
	skirtRadius   = 30000.0
)

// Site is a level strip that begins where Up points up, and runs Length metres towards Ahead.
type Site struct {
	Up, Ahead      geom.Vec
	Length, Height float64
}

// plains is ground at sea level that rises smoothly to meet each site. Old saves stand on it, so its
// arithmetic must not change.
type plains struct {
	radius float64
	sites  []Site
}

// at returns the height, and the distance in m to the nearest level ground. It blends the sites by
// inverse distance, so that neighbours keep their own heights.
func (p *plains) at(up geom.Vec) (height, nearest float64) {
	var sum, weights float64
	nearest = math.Inf(1)
	for i := range p.sites {
		s := &p.sites[i]
		off := up.Sub(s.Up)
		d := off.Along(s.Ahead, -geom.Clamp(off.Dot(s.Ahead), 0, s.Length/p.radius)).Len()*p.radius - plateauRadius
		if d <= 0 {
			return s.Height, 0
		}
		sum, weights, nearest = sum+s.Height/(d*d), weights+1/(d*d), min(nearest, d)
	}
	if nearest >= skirtRadius {
		return 0, nearest
	}
	x := 1 - nearest/skirtRadius
	return sum / weights * x * x * (3 - 2*x), nearest
}

// span returns the heights of the lowest site and the highest, or zeros.
func (p *plains) span() (low, high float64) {
	for i, s := range p.sites {
		if high = max(high, s.Height); i == 0 || s.Height < low {
			low = s.Height
		}
	}
	return low, high
}
