package rail

import (
	"cmp"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// Limits of a layout.
const (
	MaxTracks   = 5000
	MaxSections = 50000
	MaxLength   = 1e6 // m of track in all
	leastTrack  = 10  // m
	leastRadius = 30  // m
	steepest    = 100 // ‰
)

// trackSpec is a TRACK node. Its shape keys may repeat, and count in the order written.
type trackSpec struct {
	ID       string   `cfg:"id,required"`
	From     string   `cfg:"from"`
	To       string   `cfg:"to"`
	Backward bool     `cfg:"backward"`
	North    *float64 `cfg:"north" range:"-1e6,1e6"`
	East     *float64 `cfg:"east" range:"-1e6,1e6"`
	Height   *float64 `cfg:"height" range:"-1e4,1e4"`
	Heading  *float64 `cfg:"heading,deg"`
	Straight []string `cfg:"straight"`
	Left     []string `cfg:"left"`
	Right    []string `cfg:"right"`
}

// point is a named place where tracks end. Its heading is that of the first track there.
type point struct {
	id    string
	at    Spot
	sides [2][]tip // the tips that lead away against its heading, and with it
}

// survey lays tracks one by one.
type survey struct {
	*Layout
	byName   map[string]*point
	points   []*point
	ids      map[string]bool
	sections int
	length   float64
}

// Load reads a RAILWAY node.
func Load(n *cfg.Node) (*Layout, error) {
	l := &Layout{Gauge: 1.435, Voltage: 3000, Resistance: 0.1, Adhesion: 0.15, Config: n}
	if err := readAll(n, l); err != nil {
		return nil, err
	}
	if len(l.TrackNodes) == 0 || len(l.TrackNodes) > MaxTracks {
		return nil, cfg.Errorf(n.Pos, "a RAILWAY needs from 1 to %d TRACK nodes", MaxTracks)
	}
	s := survey{Layout: l, byName: map[string]*point{}, ids: map[string]bool{}}
	for _, node := range l.TrackNodes {
		if err := s.lay(node); err != nil {
			return nil, err
		}
	}
	for _, p := range s.points {
		s.connect(p)
	}
	return l, nil
}

// readAll is cfg.Unmarshal that refuses an unknown key.
func readAll(n *cfg.Node, v any) error {
	if unknown := cfg.UnknownKeys(n, v); len(unknown) > 0 {
		return cfg.Errorf(unknown[0].Pos, "%s", unknown[0].Msg)
	}
	return cfg.Unmarshal(n, v)
}

func (s *survey) lay(n *cfg.Node) error {
	var spec trackSpec
	if err := readAll(n, &spec); err != nil {
		return err
	}
	for _, id := range []string{spec.ID, cmp.Or(spec.From, spec.ID), cmp.Or(spec.To, spec.ID)} {
		if !signal.ValidID(id) {
			return cfg.Errorf(n.Pos, "the name %q must be up to 64 letters, digits, _ or -", id)
		}
	}
	if s.ids[strings.ToLower(spec.ID)] {
		return cfg.Errorf(n.At("id"), "there is already a track called %q", spec.ID)
	}
	s.ids[strings.ToLower(spec.ID)] = true
	index := len(s.Tracks)
	start, err := s.start(n, &spec)
	if err == nil {
		err = s.attach(n, spec.From, start, tip{index, 0})
	}
	if err != nil {
		return err
	}
	pen := pen{at: start}
	if err := pen.draw(n); err != nil {
		return err
	}
	if goal := s.byName[strings.ToLower(spec.To)]; goal != nil {
		if err := pen.close(goal.at); err != nil {
			return cfg.Errorf(n.At("to"), "track %q cannot reach %q: %v", spec.ID, spec.To, err)
		}
	}
	if pen.length < leastTrack {
		return cfg.Errorf(n.Pos, "track %q must be at least %d m long; give it a shape, such as straight = 500", spec.ID, leastTrack)
	}
	if s.sections, s.length = s.sections+len(pen.sections), s.length+pen.length; s.sections > MaxSections || s.length > MaxLength {
		return cfg.Errorf(n.Pos, "a railway may have %d straights and curves, of %.0f km in all", MaxSections, MaxLength/1000)
	}
	s.Tracks = append(s.Tracks, Track{ID: spec.ID, Length: pen.length, sections: pen.sections})
	return s.attach(n, spec.To, pen.at, tip{index, 1})
}

// start is where a track begins: at a point that is placed already, or else where it says.
func (s *survey) start(n *cfg.Node, spec *trackSpec) (at Spot, err error) {
	from := s.byName[strings.ToLower(spec.From)]
	given := cmp.Or(spec.North, spec.East, spec.Height, spec.Heading) != nil
	switch {
	case from != nil && given:
		return at, cfg.Errorf(n.Pos, "track %q starts at %q, which is placed already; leave out north, east, height and heading", spec.ID, spec.From)
	case from != nil:
		at = from.at
	case !given && len(s.Tracks) > 0:
		return at, cfg.Errorf(n.At("from"), "track %q starts nowhere: name in from a point that a track above has, or give north, east and heading", spec.ID)
	default:
		value := func(f *float64) float64 { return *cmp.Or(f, new(float64)) }
		at = Spot{value(spec.North), value(spec.East), value(spec.Height), value(spec.Heading)}
	}
	if spec.Backward {
		at.Heading += math.Pi
	}
	return at, nil
}

// attach enters a track's tip, which is at a spot, at the point of a name. With no name it is a buffer stop.
func (s *survey) attach(n *cfg.Node, name string, at Spot, t tip) error {
	if name == "" {
		return nil
	}
	p := s.byName[strings.ToLower(name)]
	if p == nil {
		p = &point{id: name, at: at}
		s.byName[strings.ToLower(name)], s.points = p, append(s.points, p)
	}
	side := 0
	if (math.Cos(at.Heading-p.at.Heading) > 0) == (t.side == 0) {
		side = 1
	}
	if p.sides[side] = append(p.sides[side], t); len(p.sides[side]) > 2 || len(p.sides[0])+len(p.sides[1]) > 3 {
		return cfg.Errorf(n.Pos, "too many tracks meet at %q: a switch has one on one side and two on the other", p.id)
	}
	return nil
}

// connect makes a joint or a switch of a point. Tracks with nothing opposite end in buffer stops.
func (s *survey) connect(p *point) {
	few, many := p.sides[0], p.sides[1]
	if len(few) > len(many) {
		few, many = many, few
	}
	at := func(t tip) *exit { return &s.Tracks[t.track].exits[t.side] }
	switch {
	case len(few) == 0:
	case len(many) == 1:
		*at(few[0]), *at(many[0]) = exit{kind: plain, to: [2]tip{many[0]}}, exit{kind: plain, to: [2]tip{few[0]}}
	default:
		junction := len(s.Switches)
		s.Switches = append(s.Switches, Switch{p.id, p.at, [3]tip{few[0], many[0], many[1]}})
		*at(few[0]) = exit{kind: facing, to: [2]tip(many), junction: junction}
		for i, route := range many {
			*at(route) = exit{kind: trailing, to: [2]tip{few[0]}, junction: junction, diverging: i == 1}
		}
	}
}

// turnBetween is the angle from one heading to another, the short way round.
func turnBetween(from, to float64) float64 { return geom.Wrap(to-from+math.Pi) - math.Pi }
