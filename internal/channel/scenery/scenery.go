package scenery

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

// Limits of what is drawn. docs/channel.md lists them.
const (
	MaxSites     = 64
	MaxStretches = 20000 // of railway, each about stretchLength long
)

// Scenery is that of one world. It never changes, and any goroutine may use it.
type Scenery struct {
	body      *body.Body
	living    bool // it has fields and woods
	woodLevel int
	sites     []site
	stretches []stretch
}

// New lays out a world's scenery. It builds no mesh.
func New(w *ig.World) *Scenery {
	s := &Scenery{body: w.Body, living: hasLife(w.Body)}
	for s.width(s.woodLevel) > woodSize {
		s.woodLevel++
	}
	for _, at := range w.Body.Sites[:min(len(w.Body.Sites), MaxSites)] {
		s.sites = append(s.sites, newSite(w.Body, at))
	}
	for _, line := range w.Tracks {
		s.stretches = appendStretches(s.stretches, w.Body, line)
	}
	return s
}

// Plan tells a page what there is to ask for, and how to shade it.
type Plan struct {
	Name       string  `json:"name"`
	Radius     float64 `json:"radius"`
	Flattening float64 `json:"flattening"`
	Mu         float64 `json:"mu"`
	// ScaleHeight is that of the air, in m, and Density is at sea level, as a share of Earth's. Both are 0 without air.
	ScaleHeight float64 `json:"scaleHeight"`
	Density     float64 `json:"density"`

	Land     body.Colour `json:"land"`
	Highland body.Colour `json:"highland"`
	Rock     body.Colour `json:"rock"`
	Sea      body.Colour `json:"sea"`
	Sky      body.Colour `json:"sky"`
	SnowLine float64     `json:"snowLine"`
	Living   bool        `json:"living"`

	WoodLevel int        `json:"woodLevel"`
	LastLevel int        `json:"lastLevel"`
	Sites     []SitePlan `json:"sites"`
	// Props are bounding spheres, with the distance from which each can be seen: x, y, z, radius, reach.
	Props [][5]float64 `json:"props"`
}

// SitePlan is a runway, or with no length a launch pad, which the page paints on the ground.
type SitePlan struct {
	At      [3]float64 `json:"at"`
	Ahead   [3]float64 `json:"ahead"`
	Right   [3]float64 `json:"right"`
	Length  float64    `json:"length"`
	Heading float64    `json:"heading"` // degrees
}

// How far off props are drawn, in m.
const (
	siteReach = 60000
	lineReach = 2000
)

// Plan describes the scenery.
func (s *Scenery) Plan() Plan {
	b, look := s.body, s.body.Look
	p := Plan{
		Name: b.Name, Radius: b.Radius, Flattening: b.Flattening, Mu: b.Mu, Living: s.living,
		Land: look.Land, Highland: look.Highland, Rock: look.Rock, Sea: look.Sea, Sky: look.Sky, SnowLine: look.SnowLine,
		WoodLevel: s.woodLevel, LastLevel: s.woodLevel + subLevels, Sites: []SitePlan{}, Props: [][5]float64{},
	}
	if air := b.Air.Sample(0); air.Density > 0 {
		p.ScaleHeight = min(air.Pressure/air.Density*b.Radius*b.Radius/b.Mu, b.Air.Depth/10)
		p.Density = air.Density / body.StandardDensity
	}
	for _, t := range s.sites {
		p.Sites = append(p.Sites, SitePlan{t.pos.Array(), t.ahead.Array(), t.right.Array(), t.length, t.heading * 180 / math.Pi})
		c := t.centre()
		p.Props = append(p.Props, [5]float64{c.X, c.Y, c.Z, t.length/2 + approachLength + 200, siteReach})
	}
	for _, t := range s.stretches {
		p.Props = append(p.Props, [5]float64{math.Round(t.centre.X), math.Round(t.centre.Y), math.Round(t.centre.Z), math.Ceil(t.radius) + 30, lineReach})
	}
	return p
}

// Props is how many props the plan lists.
func (s *Scenery) Props() int { return len(s.sites) + len(s.stretches) }

// AppendProp appends the plan's prop i, in the layout of mesh.append.
func (s *Scenery) AppendProp(dst []byte, i int) []byte {
	if i < len(s.sites) {
		return s.sites[i].build().append(dst)
	}
	return s.stretches[i-len(s.sites)].build(s).append(dst)
}
