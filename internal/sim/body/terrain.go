package body

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Terrain gives the height of the ground. It must be safe for use from many goroutines.
type Terrain interface {
	// Height is in metres above sea level, where up points up in the body's fixed frame.
	Height(up geom.Vec) float64
	// Top is a height that the ground never exceeds.
	Top() float64
	// Sample is Height without detail finer than spacing, in m, and the depth of the sea there, or 0.
	Sample(up geom.Vec, spacing float64) (height, depth float64)
}

// The ground is level for plateauRadius metres round a site, and back at sea level by skirtRadius.
const (
	plateauRadius = 200.0
	skirtRadius   = 30000.0
)

// plains is ground at sea level that rises smoothly to meet each site.
type plains struct {
	radius float64
	sites  []plateau
	top    float64
}

// plateau is the level strip of a site. Its length is an angle at the body's centre.
type plateau struct {
	up, ahead      geom.Vec
	length, height float64
}

func newPlains(b *Body) *plains {
	p := &plains{radius: b.Radius}
	for _, s := range b.Sites {
		up, ahead := s.Axes()
		p.sites, p.top = append(p.sites, plateau{up, ahead, s.Length / b.Radius, s.Altitude}), max(p.top, s.Altitude)
	}
	return p
}

func (p *plains) Sample(up geom.Vec, _ float64) (height, depth float64) { return p.Height(up), 0 }

func (p *plains) Top() float64 { return p.top }

// Height blends the sites by inverse distance, so that neighbours keep their own heights.
func (p *plains) Height(up geom.Vec) float64 {
	var sum, weights float64
	nearest := math.Inf(1)
	for i := range p.sites {
		s := &p.sites[i]
		off := up.Sub(s.up)
		d := off.Along(s.ahead, -geom.Clamp(off.Dot(s.ahead), 0, s.length)).Len()*p.radius - plateauRadius
		if d <= 0 {
			return s.height
		}
		sum, weights, nearest = sum+s.height/(d*d), weights+1/(d*d), min(nearest, d)
	}
	if nearest >= skirtRadius {
		return 0
	}
	x := 1 - nearest/skirtRadius
	return sum / weights * x * x * (3 - 2*x)
}
