// Package rail is the railway: its track, the vehicles on it, their couplings, brakes and motors.
//
// A vehicle is a point on a line, with a length. Coupled vehicles form a set, which shares one brake
// pipe and sleeps as one. All that changes is in a Car's State and the switches; the rest follows
// from those, so a restored railway goes on bit for bit. Pressures are above the open air's.
package rail

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// Layout is the track, as a RAILWAY node lays it on a map of metres north and east. It never changes.
type Layout struct {
	Name       string   `cfg:"name"`
	Body       string   `cfg:"body"`
	Latitude   *float64 `cfg:"latitude,deg" range:"-1.55,1.55"`
	Longitude  *float64 `cfg:"longitude,deg"`
	Altitude   *float64 `cfg:"altitude" range:"0,1e5"` // of the rails at the origin
	Gauge      float64  `cfg:"gauge" range:"0.1,10"`
	Voltage    float64  `cfg:"voltage" range:"0,1e5"`
	Resistance float64  `cfg:"lineResistance" range:"0,100"` // Ω, from a substation to any train
	Adhesion   float64  `cfg:"adhesion" range:"0.01,1"`      // at high speed; twice that at rest

	TrackNodes []*cfg.Node `cfg:"TRACK"`

	Tracks   []Track
	Switches []Switch
	Config   *cfg.Node
}

// Track is a length of line from one named point to another. Offsets count from its start.
type Track struct {
	ID       string
	Length   float64
	sections []section
	exits    [2]exit // at its start and its finish
}

// section is a stretch of one curvature and one grade.
type section struct {
	from, to  float64 // offsets
	curvature float64 // 1/m; positive turns right
	grade     float64 // rise over length
	start     Spot
}

// Spot is a place on the map, and a direction.
type Spot struct{ North, East, Height, Heading float64 }

// tip is one end of a track: 0 its start, 1 its finish.
type tip struct{ track, side int }

// exit is what lies beyond a tip.
type exit struct {
	kind      exitKind
	to        [2]tip // the second is a facing switch's diverging route
	junction  int    // in Switches
	diverging bool   // a trailing tip is that route
}

type exitKind uint8

const (
	bufferStop exitKind = iota
	plain
	facing
	trailing
)

// Switch is a point where one track meets two.
type Switch struct {
	ID   string
	At   Spot
	tips [3]tip // the toe, then the straight and the diverging route
}

// Routes returns the tracks that a switch leads to, straight first.
func (s *Switch) Routes() [2]int { return [2]int{s.tips[1].track, s.tips[2].track} }

// along is the spot some way into the section.
func (s *section) along(d float64) Spot {
	turn, chord := s.curvature*d, d
	if turn != 0 {
		chord = 2 * math.Sin(turn/2) / s.curvature
	}
	sin, cos := math.Sincos(s.start.Heading + turn/2)
	return Spot{s.start.North + chord*cos, s.start.East + chord*sin, s.start.Height + s.grade*d, s.start.Heading + turn}
}

// sectionAt returns the section that holds an offset; the first and last go on past the track's ends.
func (t *Track) sectionAt(offset float64) *section {
	i, _ := slices.BinarySearchFunc(t.sections[:len(t.sections)-1], offset, func(s section, offset float64) int {
		if s.to <= offset {
			return -1
		}
		return 1
	})
	return &t.sections[i]
}

// At is the spot at an offset, heading towards the finish.
func (t *Track) At(offset float64) Spot {
	s := t.sectionAt(offset)
	return s.along(offset - s.from)
}

// Trace returns spots along the track: at most longest m apart, and close enough on a curve that
// the line between two strays from it by no more than tolerance m.
func (t *Track) Trace(longest, tolerance float64) []Spot {
	spots := []Spot{t.At(0)}
	for i := range t.sections {
		s := &t.sections[i]
		steps := math.Ceil((s.to - s.from) / min(longest, math.Sqrt(8*tolerance/math.Abs(s.curvature))))
		for k := 1.0; k <= steps; k++ {
			spots = append(spots, s.along((s.to-s.from)*k/steps))
		}
	}
	return spots
}

// Track finds a track by its id, in any letter case.
func (l *Layout) Track(id string) (int, error) {
	ids := make([]string, len(l.Tracks))
	for i := range l.Tracks {
		if ids[i] = l.Tracks[i].ID; strings.EqualFold(ids[i], id) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("the railway has no track %q%s", id, suggest.Hint(id, ids))
}
