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
}

// The ground is level for plateauRadius metres round a site, and back at sea level by skirtRadius.
const (
	plateauRadius = 600.0
	skirtRadius   = 30000.0
)

// plains is ground at sea level that rises smoothly to meet each site.
type plains struct {
	radius float64
	sites  []geom.Vec // directions
	tops   []float64
	top    float64
}

func newPlains(b *Body) *plains {
	p := &plains{radius: b.Radius}
	for _, s := range b.Sites {
		p.sites, p.tops = append(p.sites, Up(s.Latitude, s.Longitude)), append(p.tops, s.Altitude)
		p.top = max(p.top, s.Altitude)
	}
	return p
}

func (p *plains) Top() float64 { return p.top }

// Height blends the sites by inverse distance, so that neighbours keep their own heights.
func (p *plains) Height(up geom.Vec) float64 {
	var sum, weights float64
	nearest := math.Inf(1)
	for i, site := range p.sites {
		d := up.Sub(site).Len()*p.radius - plateauRadius
		if d <= 0 {
			return p.tops[i]
		}
		sum, weights, nearest = sum+p.tops[i]/(d*d), weights+1/(d*d), min(nearest, d)
	}
	if nearest >= skirtRadius {
		return 0
	}
	x := 1 - nearest/skirtRadius
	return sum / weights * x * x * (3 - 2*x)
}
