package terrain_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// amended is a built-in body under the contents of a BODY node, in which ; ends a line, and with height maps.
func amended(name, text string, maps ...terrain.Map) (*body.Body, error) {
	c := must(gamedata.Load())
	root, _, err := cfg.Parse("test.cfg", []byte(strings.ReplaceAll("BODY { name = "+name+";"+text+"}", ";", "\n")))
	if err != nil {
		return nil, err
	}
	for i := range maps {
		if root.Nodes[0].Child("TERRAIN") == nil {
			root.Nodes[0].AddNode("TERRAIN")
		}
		if err := cfg.Marshal(root.Nodes[0].Child("TERRAIN").AddNode("MAP"), &maps[i]); err != nil {
			return nil, err
		}
	}
	s, err := must(c.System(c.SystemOf(name, ""))).Amended(root.Nodes)
	if err != nil {
		return nil, err
	}
	return s.Body(name)
}

func builtIn(name string, maps ...terrain.Map) *body.Body { return must(amended(name, "", maps...)) }

func at(latitude, longitude float64) geom.Vec {
	return body.Up(latitude*geom.Degree, longitude*geom.Degree)
}

// grid is a square height map, in whole metres. Row 0 is the northern one.
func grid(south, west, degrees float64, side int, height func(column, row int) float64) terrain.Map {
	m := terrain.Map{Name: "grid", South: south, West: west, North: south + degrees, East: west + degrees, Columns: side, Rows: side, Offset: -1000, Scale: 1}
	posts := make([]uint16, side*side)
	for i := range posts {
		posts[i] = uint16(math.Round(height(i%side, i/side) + 1000))
	}
	m.Pack(posts)
	return m
}

// alps has valleys 2 km deep, and up to 25 m of roughness from post to post.
func alps(column, row int) float64 {
	x, y := float64(column), float64(row)
	return math.Round(1800 + 900*math.Sin(x/53+math.Sin(y/71))*math.Cos(y/47) + 200*math.Sin(x/9)*math.Sin(y/11) + float64(uint32(column*7919+row*104729)*2654435761>>16%25))
}

// area is a part of a body to try things in: a square round a place.
type area struct {
	name                         string
	body                         *body.Body
	latitude, longitude, degrees float64
}

func (a area) point(r *rand.Rand) geom.Vec {
	return at(a.latitude+a.degrees*(r.Float64()-0.5), a.longitude+a.degrees*(r.Float64()-0.5))
}

// areas has each kind of ground, and each kind of seam.
func areas() []area {
	kerbin := builtIn("Kerbin")
	return []area{
		{"mountains", kerbin, 0, -79.4, 1.5},
		{"sites and coast", kerbin, 0, -73.6, 2},
		{"flattened", builtIn("Earth"), 30, 85, 0.1},
		{"corner of the cube", builtIn("Mun"), 35.264, 135, 2},
		{"pole", builtIn("Tylo"), 89.9, 0, 1.5},
		{"tiny moon", builtIn("Gilly"), 40, 60, 5},
		{"height map", builtIn("Earth", grid(46, 7, 0.2, 721, alps)), 46.1, 7.1, 0.1},
		{"edge of a height map", builtIn("Earth", grid(46, 7, 0.1, 121, alps)), 46.13, 7.12, 0.1},
		{"map across 180 far north", builtIn("Kerbin", grid(70, 179, 2, 301, alps)), 71, 180, 3},
		{"flat", must(amended("Kerbin", "TERRAIN { kind = flat }")), 0, -74.6, 1},
	}
}

// toward is the level unit vector on a bearing, in radians.
func toward(up geom.Vec, bearing float64) geom.Vec {
	north, east := body.Compass(up)
	return north.Scale(math.Cos(bearing)).Along(east, math.Sin(bearing))
}

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s = %.10g; want %.10g ± %g", what, got, want, tolerance)
	}
}
