package terrain

import (
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
)

// The kinds of procedural ground.
const (
	flat       = "flat"
	continents = "continents"
	craters    = "craters"
)

// maxStrokes bounds the land, sea and range lines of one TERRAIN together.
const maxStrokes = 100

// Spec is a TERRAIN node.
type Spec struct {
	Pos      cfg.Pos  `cfg:",pos"`
	Kind     string   `cfg:"kind"`
	Seed     int64    `cfg:"seed"`
	Height   float64  `cfg:"height" range:"1,20000"` // m that no peak passes
	SeaShare float64  `cfg:"seaShare" range:"0,1"`
	Plain    float64  `cfg:"plain" range:"0,25000"` // m round the sites with no hills and no sea
	Land     []Stroke `cfg:"land"`
	Sea      []Stroke `cfg:"sea"`
	Ranges   []Stroke `cfg:"range"`
	Blend    float64  `cfg:"blend" range:"100,100000"` // m outside a height map in which it meets the rest
	Maps     []Map    `cfg:"MAP"`
}

// Stroke is a band between two places: latitude, longitude, latitude, longitude and half its width, in degrees.
type Stroke [5]float64

// SetDefaults is called by cfg.
func (s *Spec) SetDefaults() { s.Kind, s.Height, s.Blend = flat, 3000, 5000 }

func (s *Spec) check(radius float64) error {
	switch s.Kind = strings.ToLower(s.Kind); {
	case s.Kind != flat && s.Kind != continents && s.Kind != craters:
		return cfg.Errorf(s.Pos, "a TERRAIN's kind is %s, %s or %s, not %q", continents, craters, flat, s.Kind)
	case s.Kind != flat && s.Height > radius/4:
		return cfg.Errorf(s.Pos, "a TERRAIN's height may be a quarter of the body's radius, which is %g m, not %g m", radius/4, s.Height)
	case len(s.Land)+len(s.Sea)+len(s.Ranges) > maxStrokes:
		return cfg.Errorf(s.Pos, "a TERRAIN may have %d land, sea and range lines in all", maxStrokes)
	}
	for _, k := range slices.Concat(s.Land, s.Sea, s.Ranges) {
		if max(math.Abs(k[0]), math.Abs(k[2])) > 90 || max(math.Abs(k[1]), math.Abs(k[3])) > 360 || k[4] < 0.01 || k[4] > 45 {
			return cfg.Errorf(s.Pos, "%v is not `latitude, longitude, latitude, longitude, reach` in degrees, with a reach from 0.01 to 45", k)
		}
		if upAt(k[0], k[1]).Dot(upAt(k[2], k[3])) < 0 {
			return cfg.Errorf(s.Pos, "the ends of %v are over 90 degrees apart; split it in two", k)
		}
	}
	return nil
}
