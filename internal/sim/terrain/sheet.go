package terrain

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Limits on the box round a body's height maps and their blend, in degrees.
const (
	maxLatitude = 85
	maxWidth    = 180
)

const (
	widestCell = 100.0 // m; a coarser map's cells are divided, so that a site can be levelled in it
	mapSkirt   = 600.0 // m in which a height map leaves a site's level
)

// sheet is a grid of latitude and longitude that holds all of a body's height maps, on the posts of
// the finest. Its angles are in degrees, and its longitudes run on through 180.
type sheet struct {
	lattice
	ground        *Ground
	maps          []Map
	blend         float64 // m
	south, west   float64
	tall, wide    float64 // a cell
	columns, rows float64 // cells
	perDegree     float64 // m of latitude
	narrowest     float64 // the cosine of its highest latitude
	// hem is the width in m of the band inside its edge where the cube is not yet sunk. By twice that, it is all sunk.
	hem float64
}

// lay puts the spec's height maps on the ground.
func (g *Ground) lay(spec *Spec) error {
	if err := unpackAll(spec.Maps); err != nil {
		return err
	}
	s := &sheet{ground: g, maps: append([]Map(nil), spec.Maps...), blend: spec.Blend, perDegree: g.globe.Radius * geom.Degree}
	finest, lowest := &s.maps[0], -spec.Height
	south, west, north, east := finest.South, finest.West, finest.North, finest.East
	for i := range s.maps {
		m := &s.maps[i]
		turns := 360 * math.Round((m.West-s.maps[0].West)/360)
		m.West, m.East = m.West-turns, m.East-turns
		south, west, north, east = min(south, m.South), min(west, m.West), max(north, m.North), max(east, m.East)
		if g.top, lowest = max(g.top, m.highest), min(lowest, m.lowest); m.tall() < finest.tall() {
			finest = m
		}
	}
	s.tall = finest.tall() / math.Ceil(finest.tall()*s.perDegree/widestCell)
	s.wide = finest.wide() / math.Ceil(finest.wide()*s.perDegree/widestCell)
	s.hem = 4 * max(g.cell, s.tall*s.perDegree, s.wide*s.perDegree)
	margin := (s.blend + 2*s.hem) / s.perDegree
	south, north = south-margin, north+margin
	s.narrowest = math.Cos(max(-south, north) * geom.Degree)
	west, east = west-margin/s.narrowest, east+margin/s.narrowest
	if max(-south, north) > maxLatitude || east-west > maxWidth {
		return cfg.Errorf(spec.Pos, "a body's height maps, with their blend of %g m, must lie within %d degrees of the equator and span at most %d degrees of longitude", s.blend, maxLatitude, maxWidth)
	}
	s.south = finest.South - s.tall*math.Ceil((finest.South-south)/s.tall)
	s.west = finest.West - s.wide*math.Ceil((finest.West-west)/s.wide)
	s.rows, s.columns = math.Ceil((north-s.south)/s.tall), math.Ceil((east-s.west)/s.wide)
	squash := 1 - g.globe.Flattening
	s.chart, s.cell = s, min(s.tall, s.wide*s.narrowest)*s.perDegree*squash*squash
	if s.cell < leastSpacing {
		return cfg.Errorf(spec.Pos, "the posts of %s are %.2g m apart, and the least is %g m; check its bounds", finest.Name, s.cell, leastSpacing)
	}
	g.sheet, g.steepest = s, max(g.steepest, 2*(g.top-lowest)/s.cell) // a map may have any cliff
	return nil
}

// Corner is the south-west corner of the height maps, in radians, if there are any.
func (g *Ground) Corner() (latitude, longitude float64, mapped bool) {
	if g.sheet == nil {
		return 0, 0, false
	}
	latitude, longitude = math.Inf(1), math.Inf(1)
	for i := range g.sheet.maps {
		latitude, longitude = min(latitude, g.sheet.maps[i].South), min(longitude, g.sheet.maps[i].West)
	}
	return latitude * geom.Degree, math.Remainder(longitude, 360) * geom.Degree, true
}

// Middle is that of the first height map, in radians, if there is one.
func (g *Ground) Middle() (latitude, longitude float64, mapped bool) {
	if g.sheet == nil {
		return 0, 0, false
	}
	m := &g.sheet.maps[0]
	return (m.South + m.North) / 2 * geom.Degree, math.Remainder((m.West+m.East)/2, 360) * geom.Degree, true
}

// Mapped reports whether a place is within the bounds of the height maps and their blend.
func (g *Ground) Mapped(up geom.Vec) bool {
	if g.sheet == nil {
		return false
	}
	u, v := g.sheet.project(0, up)
	return 0 <= u && u <= g.sheet.columns && 0 <= v && v <= g.sheet.rows
}

func (s *sheet) project(_ int, up geom.Vec) (u, v float64) {
	east, middle := math.Atan2(up.Y, up.X)/geom.Degree-s.west, s.columns*s.wide/2
	east -= 360 * math.Floor((east-middle)/360+0.5)
	return east / s.wide, (math.Atan2(up.Z, math.Sqrt(up.X*up.X+up.Y*up.Y))/geom.Degree - s.south) / s.tall
}

func (s *sheet) gradient(_ int, up geom.Vec, alongU, alongV float64) geom.Vec {
	east := geom.V(-up.Y, up.X, 0)
	cos := east.Len()
	return east.Scale(alongU/(s.wide*geom.Degree*cos*cos)).Along(up.Cross(east), alongV/(s.tall*geom.Degree*cos))
}

// outside is about how far a place lies outside the sheet, in m, erring towards 0. It is negative inside.
func (s *sheet) outside(u, v float64) float64 {
	return max(max(-u, u-s.columns)*s.wide*s.narrowest, max(-v, v-s.rows)*s.tall) * s.perDegree
}

// covers reports whether the cube gives way to the sheet at up.
func (s *sheet) covers(up geom.Vec) bool { return s.outside(s.project(0, up)) < -s.hem }

func (s *sheet) post(at index) float64 {
	u, v := float64(at.i), float64(at.j)
	if s.outside(u, v) >= 0 {
		return sunk
	}
	return s.height(u, v, 0)
}

// sample averages four points, so that a coarse picture does not glitter with single posts.
func (s *sheet) sample(up geom.Vec, spacing float64) float64 {
	u, v := s.project(0, up)
	du, dv := spacing/4/(s.wide*s.perDegree*s.narrowest), spacing/4/(s.tall*s.perDegree)
	return (s.height(u-du, v-dv, spacing) + s.height(u+du, v-dv, spacing) + s.height(u-du, v+dv, spacing) + s.height(u+du, v+dv, spacing)) / 4
}

// height is the maps' own, blended outside them into the natural ground, with the sites levelled.
func (s *sheet) height(u, v, spacing float64) float64 {
	latitude, longitude := s.south+v*s.tall, s.west+u*s.wide
	up := upAt(latitude, longitude)
	height, share := s.mapped(latitude, longitude, math.Sqrt(1-up.Z*up.Z))
	if level, distance := s.ground.plains.at(up); distance < mapSkirt {
		height = geom.Lerp(level, height, smooth(distance/mapSkirt))
	}
	if share == 1 {
		return height
	}
	return geom.Lerp(s.ground.natural(up, spacing), height, share)
}

// mapped returns the maps' height and how much it counts. Outside them, it is that of their nearest edges.
func (s *sheet) mapped(latitude, longitude, cos float64) (height, share float64) {
	var sum, weights float64
	for i := range s.maps {
		m := &s.maps[i]
		y, x := geom.Clamp(latitude, m.South, m.North), geom.Clamp(longitude, m.West, m.East)
		north, east := latitude-y, (longitude-x)*cos
		d := math.Sqrt(north*north+east*east) * s.perDegree / s.blend
		if d < 1e-9 {
			return m.at(y, x), 1
		}
		if d < 1 {
			fade := smooth(1 - d)
			sum, weights, share = sum+m.at(y, x)*fade/(d*d), weights+fade/(d*d), max(share, fade)
		}
	}
	if weights == 0 {
		return 0, 0
	}
	return sum / weights, share
}
