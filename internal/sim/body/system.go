package body

import (
	"fmt"
	"math"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/suggest"
)

// maxBodies bounds a system, and the sites of one body.
const maxBodies = 1000

// System is a star and all that orbits it.
type System struct {
	Name     string `cfg:"name,required"`
	HomeName string `cfg:"home,required"`

	Bodies []*Body // the star first; a parent before its moons
	Home   *Body
	// HomeDistance is the distance from the star at which solar panels give their rated power, in m.
	HomeDistance float64
	Config       *cfg.Node
}

// LoadSystem reads a SYSTEM node.
func LoadSystem(n *cfg.Node) (*System, error) {
	s := &System{Config: n}
	if err := cfg.Unmarshal(n, s); err != nil {
		return nil, err
	}
	for _, node := range n.Children("BODY") {
		b := new(Body)
		if err := cfg.Unmarshal(node, b); err != nil {
			return nil, err
		}
		if err := s.add(b); err != nil {
			return nil, err
		}
	}
	var err error
	if s.Home, err = s.Body(s.HomeName); err != nil {
		return nil, cfg.Errorf(n.At("home"), "%v", err)
	}
	s.HomeDistance = s.Home.Radius
	for b := s.Home; b.Parent != nil; b = b.Parent {
		s.HomeDistance = b.Orbit.SemiMajorAxis
	}
	return s, nil
}

func (s *System) add(b *Body) error {
	if len(s.Bodies) == maxBodies || len(b.Sites) > maxBodies {
		return cfg.Errorf(b.Pos, "a SYSTEM may have %d bodies, each with %d sites", maxBodies, maxBodies)
	}
	if s.Find(b.Name) != nil {
		return cfg.Errorf(b.Pos, "there is already a body called %q", b.Name)
	}
	if b.Air != nil {
		if err := b.Air.check(); err != nil {
			return err
		}
	}
	if b.Day != 0 {
		if math.Abs(b.Day) < 1 {
			return cfg.Errorf(b.Pos, "body %q: rotationPeriod must be at least 1 s, or 0 for no spin", b.Name)
		}
		b.Spin = 2 * math.Pi / b.Day
	}
	if b.Look == nil {
		b.Look = b.plainLook()
	}
	if err := b.makeGround(); err != nil {
		return err
	}
	if len(s.Bodies) == 0 {
		b.SOI = math.Inf(1)
	} else if err := s.link(b); err != nil {
		return cfg.Errorf(b.Pos, "body %q: %v", b.Name, err)
	}
	s.Bodies = append(s.Bodies, b)
	return nil
}

func (s *System) link(b *Body) error {
	if b.Parent = s.Find(b.ParentName); b.Parent == nil || b.Orbit == nil || b.Orbit.Eccentricity >= 1 {
		return fmt.Errorf("every body but the first needs a closed ORBIT and a parent that is listed before it")
	}
	if b.SOI == 0 {
		b.SOI = b.Orbit.SemiMajorAxis * math.Pow(b.Mu/b.Parent.Mu, 0.4)
	}
	b.Parent.Moons = append(b.Parent.Moons, b)
	return b.Orbit.Check()
}

// Find returns the body with a name, in any letter case, or nil.
func (s *System) Find(name string) *Body {
	for _, b := range s.Bodies {
		if strings.EqualFold(b.Name, name) {
			return b
		}
	}
	return nil
}

// Body finds a body by name, in any letter case.
func (s *System) Body(name string) (*Body, error) {
	if b := s.Find(name); b != nil {
		return b, nil
	}
	names := make([]string, len(s.Bodies))
	for i, b := range s.Bodies {
		names[i] = b.Name
	}
	return nil, fmt.Errorf("no body %q%s; the system %q has %s", name, suggest.Hint(name, names), s.Name, strings.Join(names, ", "))
}

// Site finds a site by name, in any letter case.
func (b *Body) Site(name string) (Site, error) {
	var names []string
	for _, s := range b.Sites {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	if names == nil {
		return Site{}, fmt.Errorf("%s has no sites; give a latitude and longitude instead", b.Name)
	}
	return Site{}, fmt.Errorf("%s has no site %q; it has %s", b.Name, name, strings.Join(names, ", "))
}
