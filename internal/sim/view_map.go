package sim

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Point is a place on a Map, in m.
type Point [2]float64

// Map is a vessel's orbit, flat, with its body at the origin and the vessel going anticlockwise.
type Map struct {
	Body       string      `json:"body"`
	Radius     float64     `json:"radius"`
	Atmosphere float64     `json:"atmosphere"` // depth
	SOI        float64     `json:"soi"`        // 0 for the star
	Position   Point       `json:"position"`
	Path       []Point     `json:"path"` // ahead, to the ground, the edge of the SOI or once round
	Apoapsis   *Point      `json:"apoapsis"`
	Periapsis  *Point      `json:"periapsis"`
	Sun        Point       `json:"sun"` // a direction
	Moons      []MapMoon   `json:"moons"`
	Others     []MapVessel `json:"others"`
}

// MapMoon is a moon, projected onto a Map.
type MapMoon struct {
	Name     string  `json:"name"`
	Position Point   `json:"position"`
	Radius   float64 `json:"radius"`
	SOI      float64 `json:"soi"`
	Path     []Point `json:"path"`
}

// MapVessel is another vessel at the same body, projected onto a Map.
type MapVessel struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Position Point  `json:"position"`
}

const (
	pathPoints = 180
	maxOthers  = 200
)

// sheet is the plane of a map. Its axes do not depend on the apsides, which wander on a round orbit.
type sheet struct{ x, y geom.Vec }

func (s sheet) point(v geom.Vec) Point { return Point{v.Dot(s.x), v.Dot(s.y)} }

// Map draws a vessel's orbit.
func (view View) Map(id string) (Map, error) {
	v, err := view.w.Vessel(id)
	view.w.Locate()
	if err != nil {
		return Map{}, err
	}
	c, b, t := v.Conic(), v.Body, view.w.Time()
	normal := c.Momentum.Unit()
	if normal.IsZero() {
		normal = v.Pos.Unit().Perpendicular()
	}
	s := sheet{x: normal.Perpendicular()}
	s.y = normal.Cross(s.x)
	m := Map{
		Body: b.Name, Radius: b.Radius, Atmosphere: b.AirDepth(), Position: s.point(v.Pos),
		Sun: s.point(b.FromStar(t).Neg().Unit()), Path: []Point{}, Moons: []MapMoon{}, Others: []MapVessel{},
	}
	edge := 20 * v.Pos.Len()
	if b.Parent != nil {
		m.SOI, edge = b.SOI, b.SOI
	}
	if !v.Landed && !v.Destroyed() {
		m.Path = s.path(&c, b.Radius, edge)
		toward := c.Apse.Unit()
		if c.Apoapsis() < edge && (c.Periapsis() > b.Radius || v.Vel.Dot(v.Pos) > 0) && !toward.IsZero() {
			m.Apoapsis = new(s.point(toward.Scale(-c.Apoapsis())))
		}
		if c.Periapsis() > b.Radius && !math.IsInf(c.TimeToPeriapsis(), 0) && !toward.IsZero() {
			m.Periapsis = new(s.point(toward.Scale(c.Periapsis())))
		}
	}
	for _, moon := range b.Moons {
		lap := orbit.Through(moon.StateAt(t), b.Mu)
		m.Moons = append(m.Moons, MapMoon{moon.Name, s.point(lap.Pos), moon.Radius, moon.SOI, s.path(&lap, 0, math.Inf(1))})
	}
	for _, other := range view.w.Vessels {
		if other != v && other.Body == b && !other.Destroyed() && len(m.Others) < maxOthers {
			m.Others = append(m.Others, MapVessel{other.ID, other.Name, s.point(other.Pos)})
		}
	}
	return m, nil
}

// path follows a conic from its present point until it leaves the band of distances or closes.
func (s sheet) path(c *orbit.Conic, inner, outer float64) []Point {
	at := c.Arc(inner, outer)
	points := make([]Point, pathPoints+1)
	for i := range points {
		points[i] = s.point(at(float64(i) / pathPoints))
	}
	return points
}
