package body

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// Cast finds where the segment between two points of the fixed frame first meets ground or sea: how
// far along, in m, and the surface's unit normal there. A start under the ground hits at 0.
func (b *Body) Cast(from, to geom.Vec) (distance float64, normal geom.Vec, hit bool) {
	return b.Terrain.Cast(from, to)
}

func (b *Body) makeGround() (err error) {
	sites := make([]terrain.Site, len(b.Sites))
	for i, s := range b.Sites {
		up, ahead := s.Axes()
		sites[i] = terrain.Site{Up: up, Ahead: ahead, Length: s.Length, Height: s.Altitude}
	}
	b.Terrain, err = terrain.New(b.Relief, terrain.Globe{Radius: b.Radius, Flattening: b.Flattening, Locate: b.Locate}, sites)
	return err
}

// cornerOffset is how far south and west of the first site a database with no height map begins, in m.
const cornerOffset = 50000

// Corner is the south-west corner of the terrain's database, in radians: that of the height map, or
// else a point 50 km south and west of the first site (at most 5° each way), or else 0, 0.
func (b *Body) Corner() (latitude, longitude float64) {
	if latitude, longitude, mapped := b.Terrain.Corner(); mapped {
		return latitude, longitude
	}
	if len(b.Sites) == 0 {
		return 0, 0
	}
	s, angle := b.Sites[0], cornerOffset/b.Radius
	return max(s.Latitude-min(angle, 5*geom.Degree), -math.Pi/2), math.Remainder(s.Longitude-min(angle/math.Abs(math.Cos(s.Latitude)), 5*geom.Degree), 2*math.Pi)
}
