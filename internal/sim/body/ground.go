package body

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Cast finds where the segment between two points of the fixed frame first meets ground or sea: how
// far along, in m, and the surface's unit normal there. A start under the ground hits at 0.
func (b *Body) Cast(from, to geom.Vec) (distance float64, normal geom.Vec, hit bool) {
	length, dir := to.Sub(from).Len(), to.Sub(from).Unit()
	for i := 0; distance <= length && i < 10000; i++ {
		altitude, up := b.Locate(from.Along(dir, distance))
		gap := altitude - b.Terrain.Height(up)
		if gap < 1e-3 {
			return distance, up, true
		}
		distance += gap / (max(0, -dir.Dot(up)) + 0.01)
	}
	return 0, geom.Vec{}, false
}

// cornerOffset is how far south and west of the first site a database with no height map begins, in m.
const cornerOffset = 50000

// Corner is the south-west corner of the terrain's database, in radians: that of the height map, or
// else a point 50 km south and west of the first site (at most 5° each way), or else 0, 0.
func (b *Body) Corner() (latitude, longitude float64) {
	if len(b.Sites) == 0 {
		return 0, 0
	}
	s, angle := b.Sites[0], cornerOffset/b.Radius
	return max(s.Latitude-min(angle, 5*geom.Degree), -math.Pi/2), math.Remainder(s.Longitude-min(angle/math.Abs(math.Cos(s.Latitude)), 5*geom.Degree), 2*math.Pi)
}
