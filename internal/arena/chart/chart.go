package chart

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gantry-sim/gantry/cfg"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Limits of a map.
const (
	MaxFile    = 16 << 20 // bytes
	MaxUnits   = 20000
	MaxTargets = 256 // in a galaxy
	MaxRegions = 255 // likewise
	MaxPlayers = 4096
)

// Map is a universe as its admins have made it.
type Map struct {
	wire.Universe
	Ship     string // the craft that players fly
	Teams    []wire.Team
	Galaxies []Galaxy
}

// Galaxy is one plane of a map.
type Galaxy struct {
	wire.Galaxy
	Units   []*Unit
	Regions []wire.Region
}

func name(at *string) attr { return words("Name", at, wire.ValidName, wire.NameRule).needed() }

func shorter(most int) (func(string) bool, string) {
	return func(text string) bool { return utf8.RuneCountInString(text) <= most }, fmt.Sprintf("up to %d characters", most)
}

func (m *Map) attrs() []attr {
	fits, rule := shorter(256)
	return []attr{
		name(&m.Name), words("Description", &m.Description, fits, rule), words("Ship", &m.Ship, fits, rule),
		choice("Difficulty", &m.Difficulty, []string{"Easy", "Medium", "Hard", "Insane"}),
		whole("MaxPlayers", &m.MaxPlayers, 1, MaxPlayers), whole("MaxPlayersPerTeam", &m.MaxTeamPlayers, 1, MaxPlayers),
		whole("MaxShipsPerPlayer", &m.MaxShips, 1, 255), whole("MaxShipsPerTeam", &m.MaxTeamShips, 1, 4*MaxPlayers),
	}
}

func teamAttrs(t *wire.Team) []attr {
	return []attr{name(&t.Name), {
		name: "Color", required: true, get: func() string { return fmt.Sprintf("#%02X%02X%02X", t.Red, t.Green, t.Blue) },
		set: func(text string) error {
			rgb, err := strconv.ParseUint(strings.TrimPrefix(text, "#"), 16, 24)
			if t.Red, t.Green, t.Blue = uint8(rgb>>16), uint8(rgb>>8), uint8(rgb); err != nil || len(strings.TrimPrefix(text, "#")) != 6 {
				return errors.New("#RRGGBB")
			}
			return nil
		},
	}}
}

func (g *Galaxy) attrs() []attr { return []attr{name(&g.Name), truth("Spawn", &g.Spawn)} }

func regionAttrs(r *wire.Region) []attr {
	side := func(name string, at *float32) attr { return number(name, at, -Extent, Extent).needed() }
	return []attr{
		whole("ID", &r.ID, 0, 255), words("Name", &r.Name, func(n string) bool { return n == "" || wire.ValidName(n) }, wire.NameRule), team(&r.Team),
		side("Left", &r.Left), side("Top", &r.Top), side("Right", &r.Right), side("Bottom", &r.Bottom), truth("Spawn", &r.Spawn),
	}
}

// Parse reads a map's file. Its errors start with the file's name.
func Parse(file string, data []byte) (*Map, error) {
	m, err := parseMap(data)
	if at := (*Error)(nil); errors.As(err, &at) {
		return nil, fmt.Errorf("%s:%d: %s", file, at.Line, at.Text)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

func parseMap(data []byte) (*Map, error) {
	if len(data) > MaxFile {
		return nil, fmt.Errorf("a map may have %d bytes", MaxFile)
	}
	text, err := cfg.Text(data)
	if err != nil {
		return nil, err
	}
	root, err := parse(strings.TrimLeft(text, " \t"), 4)
	if err != nil {
		return nil, err
	}
	if !root.is("Universe") {
		return nil, root.errorf("a map's outermost element is Universe")
	}
	m := &Map{Ship: "dart", Universe: wire.Universe{MaxPlayers: 1024, MaxTeamPlayers: 1024, MaxShips: 4, MaxTeamShips: 4096, Privileges: wire.MayJoin}}
	if err := root.read(m.attrs()); err != nil {
		return nil, err
	}
	var galaxies []*element
	for _, e := range root.children {
		switch {
		case e.is("Team") && len(m.Teams) < wire.MaxTeams:
			m.Teams = append(m.Teams, wire.Team{})
			err = e.leaf(teamAttrs(&m.Teams[len(m.Teams)-1]))
		case e.is("Galaxy") && len(galaxies) < wire.MaxGalaxies:
			galaxies, m.Galaxies = append(galaxies, e), append(m.Galaxies, Galaxy{Galaxy: wire.Galaxy{Spawn: true}})
			g := &m.Galaxies[len(m.Galaxies)-1]
			err = e.read(g.attrs())
		default:
			err = e.errorf("a Universe holds up to %d Team and %d Galaxy elements, and no other", wire.MaxTeams, wire.MaxGalaxies)
		}
		if err != nil {
			return nil, err
		}
	}
	if m.Teams == nil || !slices.ContainsFunc(m.Galaxies, func(g Galaxy) bool { return g.Spawn }) || root.text != "" {
		return nil, root.errorf("it needs a Team, and a Galaxy that ships can spawn in, and holds no text")
	}
	lines := map[string]int{}
	for i, e := range galaxies {
		if err := m.fill(&m.Galaxies[i], e, lines); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// fill reads a galaxy's regions and units. lines has those of the units so far, by their keys.
func (m *Map) fill(g *Galaxy, from *element, lines map[string]int) error {
	if from.text != "" {
		return from.errorf("it holds the text %.40q, outside any element", strings.TrimSpace(from.text))
	}
	targets := 0
	for _, e := range from.children {
		if e.is("Region") {
			r := wire.Region{ID: uint8(len(g.Regions)), Team: wire.NoTeam}
			if err := e.leaf(regionAttrs(&r)); err != nil {
				return err
			}
			if err := m.CheckRegion(&r); err != nil {
				return e.errorf("%v", err)
			}
			if len(g.Regions) == MaxRegions || slices.ContainsFunc(g.Regions, func(other wire.Region) bool { return other.ID == r.ID }) {
				return e.errorf("a galaxy may have %d regions, each with an ID of its own", MaxRegions)
			}
			g.Regions = append(g.Regions, r)
			continue
		}
		u, err := unitOf(e)
		if err != nil {
			return err
		}
		if u.Kind == wire.Target {
			targets++
		}
		switch line, repeated := lines[Key(u.Name)]; {
		case repeated:
			return e.errorf("the name %q is already used at line %d", u.Name, line)
		case len(lines) == MaxUnits || targets > MaxTargets:
			return e.errorf("a map may have %d units, and a galaxy %d targets", MaxUnits, MaxTargets)
		case m.CheckUnit(u) != nil:
			return e.errorf("%v", m.CheckUnit(u))
		}
		g.Units, lines[Key(u.Name)] = append(g.Units, u), e.line
	}
	return nil
}

// CheckUnit says what a unit refers to that the map lacks, or returns nil.
func (m *Map) CheckUnit(u *Unit) error {
	if u.Kind == wire.Wormhole && int(u.Destination) >= len(m.Galaxies) {
		return fmt.Errorf("there is no galaxy %d; they count from 0 to %d", u.Destination, len(m.Galaxies)-1)
	}
	return m.checkTeam(u.Team)
}

func (m *Map) checkTeam(id uint8) error {
	if id != wire.NoTeam && int(id) >= len(m.Teams) {
		return fmt.Errorf("there is no team %d; they count from 0 to %d", id, len(m.Teams)-1)
	}
	return nil
}

// CheckRegion says why the map cannot have a region, or returns nil.
func (m *Map) CheckRegion(r *wire.Region) error {
	switch {
	case r.Name != "" && !wire.ValidName(r.Name):
		return fmt.Errorf("a region's name is empty, or %s", wire.NameRule)
	case !(r.Left < r.Right && r.Top < r.Bottom) || min(r.Left, r.Top) < -Extent || max(r.Right, r.Bottom) > Extent:
		return fmt.Errorf("a region's left must be less than its right, and its top less than its bottom, all within %d", Extent)
	}
	return m.checkTeam(r.Team)
}

// XML is the map in the form that Parse reads.
func (m *Map) XML() string {
	var inside, b strings.Builder
	for i := range m.Teams {
		inside.WriteString("\n\t")
		write(&inside, "Team", teamAttrs(&m.Teams[i]), "")
	}
	for i := range m.Galaxies {
		g := &m.Galaxies[i]
		var pieces strings.Builder
		for k := range g.Regions {
			pieces.WriteString("\n\t\t")
			write(&pieces, "Region", regionAttrs(&g.Regions[k]), "")
		}
		for _, u := range g.Units {
			pieces.WriteString("\n\t\t" + u.XML())
		}
		inside.WriteString("\n\t")
		write(&inside, "Galaxy", g.attrs(), pieces.String()+"\n\t")
	}
	write(&b, "Universe", m.attrs(), inside.String()+"\n")
	return b.String() + "\n"
}
