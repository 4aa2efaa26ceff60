// Package chart is an arena's map, and its form in XML: one unit as an admin edits it, or a whole universe.
package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/internal/suggest"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Limits of a unit.
const (
	MaxUnitXML = 8192 // characters
	MaxOrbits  = 4
	Extent     = 100000 // of a position, either way
	maxRadius  = 5000
	fastest    = 10 // a tick, on one orbit
)

// Unit is a piece of a map. Position is the centre of its orbits, if it has any.
type Unit struct {
	wire.Unit
	Orbits []Orbit
}

// Orbit is a circle. A unit's orbits add up, so a moon has its planet's and then its own.
type Orbit struct {
	Distance float32
	Angle    float32 // degrees, at tick 0
	Period   float32 // ticks; a negative one goes the other way
}

var (
	kinds     = []wire.Kind{wire.Sun, wire.Planet, wire.Moon, wire.Meteoroid, wire.Target, wire.Buoy, wire.Wormhole}
	kindNames = []string{"Sun", "Planet", "Moon", "Meteoroid", "Target", "Buoy", "Wormhole"}
	radii     = []float32{300, 80, 25, 8, 30, 4, 40} // if none is given
)

// NoHint leaves a target's hint to the game.
const NoHint = -1

func team(at *uint8) attr {
	return whole("Team", at, 0, wire.MaxTeams-1).unless(fmt.Sprint(wire.NoTeam))
}

func (u *Unit) attrs() []attr {
	list := []attr{
		words("Name", &u.Name, wire.ValidName, wire.NameRule).needed(),
		number("PositionX", &u.Position.X, -Extent, Extent), number("PositionY", &u.Position.Y, -Extent, Extent), number("Radius", &u.Radius, 1, maxRadius),
	}
	fields := []attr{number("Gravity", &u.Gravity, -100, 100).unless("0"), number("Radiation", &u.Radiation, 0, 1000).unless("0")}
	resource := choice("Resource", &u.Resource, wire.ResourceNames[:]).unless("None")
	switch u.Kind {
	case wire.Sun:
		return append(append(list, fields...), number("PowerOutput", &u.Power, 0, 1e5).unless("0"), resource)
	case wire.Target:
		return append(list, whole("Sequence", &u.Sequence, 0, 255), team(&u.Team), number("Hint", &u.Hint, NoHint, 360).unless("-1"))
	case wire.Buoy:
		return append(list, fields...)
	case wire.Wormhole:
		return append(list, whole("Galaxy", &u.Destination, 0, wire.MaxGalaxies-1).needed())
	default:
		return append(append(list, fields...), resource)
	}
}

func (o *Orbit) attrs() []attr {
	return []attr{number("Distance", &o.Distance, 0, Extent).needed(), number("Angle", &o.Angle, -360, 360), number("Period", &o.Period, -1e7, 1e7).needed()}
}

// ParseUnit reads one unit's XML.
func ParseUnit(text string) (*Unit, error) {
	if n := utf8.RuneCountInString(text); n > MaxUnitXML {
		return nil, fmt.Errorf("a unit's XML may have %d characters; this has %d", MaxUnitXML, n)
	}
	e, err := parse(strings.TrimPrefix(text, "\uFEFF"), 2)
	if err != nil {
		return nil, err
	}
	return unitOf(e)
}

func unitOf(e *element) (*Unit, error) {
	i := slices.IndexFunc(kindNames, e.is)
	if i < 0 {
		return nil, e.errorf("it is no kind of unit%s; there are %s", suggest.Hint(e.name, kindNames), strings.Join(kindNames, ", "))
	}
	u := &Unit{Unit: wire.Unit{Kind: kinds[i], Radius: radii[i], Team: wire.NoTeam, Hint: NoHint, Resource: wire.NoResource}}
	if err := e.read(u.attrs()); err != nil {
		return nil, err
	}
	u.Message = strings.TrimSpace(e.text)
	switch n := utf8.RuneCountInString(u.Message); {
	case u.Kind != wire.Buoy && n > 0:
		return nil, e.errorf("only a Buoy holds text")
	case u.Kind == wire.Buoy && (n < 2 || n > 128):
		return nil, e.errorf("its message, between its tags, must have 2 to 128 characters")
	case u.Hint < 0 && u.Hint != NoHint:
		return nil, e.errorf("Hint must be a direction from 0 to 360, or -1")
	}
	for _, c := range e.children {
		var o Orbit
		if !c.is("Orbit") || len(u.Orbits) == MaxOrbits {
			return nil, c.errorf("a unit may hold up to %d Orbit elements, and no other", MaxOrbits)
		}
		if err := c.leaf(o.attrs()); err != nil {
			return nil, err
		}
		if least := max(1, math.Ceil(2*math.Pi*float64(o.Distance)/fastest)); math.Abs(float64(o.Period)) < least {
			return nil, c.errorf("at that Distance, the Period must be at least %.0f ticks", least)
		}
		u.Orbits = append(u.Orbits, o)
	}
	return u, nil
}

// XML is the unit in the form that ParseUnit reads.
func (u *Unit) XML() string {
	var inside, b strings.Builder
	inside.WriteString(escape(u.Message))
	for i := range u.Orbits {
		write(&inside, "Orbit", u.Orbits[i].attrs(), "")
	}
	write(&b, kindNames[slices.Index(kinds, u.Kind)], u.attrs(), inside.String())
	return b.String()
}

// Key is the same for two names that a universe cannot both have.
func Key(name string) string { return strings.ToLower(name) }
