package viewpoint

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// flat lays the flat frame on a round body. It is the azimuthal equidistant map about the corner: a
// point lies at its distance and bearing from there, along the ground, and z is always the height
// above sea level. Level is the local level, and north is the corner's, carried along that bearing.
type flat struct {
	body        *body.Body
	corner      geom.Quat // from its north, east and down to the fixed frame
	north, east float64   // radii of curvature there, in m
}

func newFlat(w *ig.World) flat {
	lat, b := w.Corner.Latitude, w.Body
	e2 := b.Flattening * (2 - b.Flattening)
	k := 1 - e2*math.Sin(lat)*math.Sin(lat)
	east := b.Radius / math.Sqrt(k)
	// These turns, unlike a compass, give a north at the poles too.
	corner := geom.AxisAngle(geom.V(0, 0, 1), w.Corner.Longitude).Mul(geom.AxisAngle(geom.V(0, 1, 0), -lat-math.Pi/2))
	return flat{body: b, corner: corner, north: east * (1 - e2) / k, east: east}
}

// place returns a point in the fixed frame, and the turn from the map's north, east and down there.
func (f *flat) place(p wire.Point) (at geom.Vec, level geom.Quat) {
	level = f.corner
	if turn := geom.V(p[0]/f.east, -p[1]/f.north, 0); turn.Len() > 0 {
		level = level.Mul(geom.AxisAngle(turn.Unit(), turn.Len()))
	}
	return f.body.Place(level.Rotate(geom.V(0, 0, -1)), p[2]), level
}

// pose places something that has an azimuth, an elevation and a roll.
func (f *flat) pose(p wire.Point, attitude [3]float32) (geom.Vec, geom.Quat) {
	at, level := f.place(p)
	return at, level.Mul(geom.Euler(float64(attitude[0]), float64(attitude[1]), float64(attitude[2])))
}

// locate is place's inverse.
func (f *flat) locate(at geom.Vec) wire.Point {
	height, up := f.body.Locate(at)
	u := f.corner.Unrotate(up)
	across := math.Hypot(u.X, u.Y)
	if across == 0 {
		return wire.Point{0, math.Atan2(0, -u.Z) * f.north, height}
	}
	angle := math.Atan2(across, -u.Z) / across
	return wire.Point{u.Y * angle * f.east, u.X * angle * f.north, height}
}

// direction gives a direction at a point as the map's east, north and up.
func (f *flat) direction(p wire.Point, d geom.Vec) geom.Vec {
	_, level := f.place(p)
	d = level.Unrotate(d)
	return geom.V(d.Y, d.X, -d.Z)
}

func vec(p wire.Point) geom.Vec { return geom.V(p[0], p[1], p[2]) }
