package scenery

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// A railway's measures, in m. Heights count from the top of the rails.
const (
	stretchLength = 250.0
	longestStep   = 12.5 // between two sections, so that the bank follows the ground
	shortestStep  = 5.0  // which cuts a curve of 150 m radius by 2 cm

	halfGauge   = 0.7175
	railWidth   = 0.07
	railHeight  = 0.16
	bedHalf     = 1.75 // the ballast's top
	bedDepth    = 0.6  // and its foot
	bankHalf    = 3.0
	bankSlope   = 1.5  // out for each metre down
	highestBank = 14.0 // above this the line is on a viaduct

	mastSpacing  = 50.0
	mastOffset   = 3.1
	mastClearing = 2.6 // from any line
	wireHeight   = 5.5
	sleeperPitch = 0.6
)

const (
	stone    paint = 0x7C766E | ballast
	railHead paint = 0xC8C8CC | shiny
	rust     paint = 0x54392A
	copper   paint = 0x24282A
	mast     paint = 0x7C8684
)

// stretch is a piece of a line. It shares its ends with its neighbours.
type stretch struct {
	points []section
	centre geom.Vec
	radius float64
}

// section is a cut across the line.
type section struct {
	pos, up, right geom.Vec
	along          float64 // m from the line's start
}

func (s *section) at(right, above float64) geom.Vec {
	return s.pos.Along(s.right, right).Along(s.up, above)
}

// appendStretches cuts a line up, until there are MaxStretches.
func appendStretches(list []stretch, b *body.Body, line []geom.Vec) []stretch {
	points := sections(b, line, float64(MaxStretches-len(list))*stretchLength)
	for start := 0; start < len(points)-1 && len(list) < MaxStretches; {
		end := start + 1
		for end < len(points)-1 && points[end].along-points[start].along < stretchLength {
			end++
		}
		t := stretch{points: points[start : end+1], centre: points[(start+end)/2].pos}
		for _, p := range t.points {
			t.radius = max(t.radius, p.pos.Sub(t.centre).Len())
		}
		list, start = append(list, t), end
	}
	return list
}

// sections steps along a line, for at most limit metres.
func sections(b *body.Body, line []geom.Vec, limit float64) (points []section) {
	for i, pos := range line {
		if len(points) == 0 {
			if pos.Finite() {
				points = append(points, section{pos: pos})
			}
			continue
		}
		last := points[len(points)-1]
		step := pos.Sub(last.pos)
		length := step.Len()
		if wanted := length >= shortestStep || i == len(line)-1 && length > railWidth; !wanted || last.along+length > limit {
			continue
		}
		for j, n := 1.0, math.Ceil(length/longestStep); j <= n; j++ {
			points = append(points, section{pos: last.pos.Along(step, j/n), along: last.along + length*j/n})
		}
	}
	for i := range points {
		p := &points[i]
		_, p.up = b.Locate(p.pos)
		p.right = points[min(i+1, len(points)-1)].pos.Sub(points[max(i-1, 0)].pos).Cross(p.up).Unit()
	}
	return points
}

// clearance is how far the ground lies below the rails, to one side.
func (s *section) clearance(b *body.Body, right float64) float64 {
	altitude, up := b.Locate(s.at(right, 0))
	return altitude - b.Terrain.Height(up)
}

func (t *stretch) build(s *Scenery) *mesh {
	m, b, lines := &mesh{centre: t.centre}, s.body, s.linesNear(t.centre, t.radius+lineClearing)
	origin := math.Floor(t.points[0].along/sleeperPitch) * sleeperPitch
	for i := 1; i < len(t.points); i++ {
		from, to := &t.points[i-1], &t.points[i]
		strip := func(p paint, x0, y0, x1, y1 float64) {
			m.face(p, [4]corner{
				{from.at(x0, y0), x0, from.along - origin}, {from.at(x1, y1), x1, from.along - origin},
				{to.at(x1, y1), x1, to.along - origin}, {to.at(x0, y0), x0, to.along - origin},
			})
		}
		strip(stone, -bedHalf, -railHeight, bedHalf, -railHeight)
		for _, side := range [2]float64{-1, 1} {
			inner, outer := side*halfGauge, side*(halfGauge+railWidth)
			strip(railHead, inner, 0, outer, 0)
			strip(rust, inner, 0, inner, -railHeight)
			strip(rust, outer, 0, outer, -railHeight)
			strip(stone, side*bedHalf, -railHeight, side*(bedHalf+0.8), -bedDepth)
		}
		if drop := min(from.clearance(b, 0), to.clearance(b, 0)); drop > highestBank {
			strip(concrete, -bankHalf, -bedDepth, bankHalf, -bedDepth)
			strip(concrete, -bankHalf, 0.3, -bankHalf, -2.5)
			strip(concrete, bankHalf, 0.3, bankHalf, -2.5)
			if passes(from, to, mastSpacing/2) {
				m.box(concrete, to.at(0, -1), to.right.Scale(2.2), to.up.Cross(to.right), to.up.Scale(-to.clearance(b, 0)-5))
			}
		} else {
			strip(earth, -bankHalf, -bedDepth, bankHalf, -bedDepth)
			bank(m, b, from, to, origin)
		}
		electrify(m, from, to, lines)
	}
	return m
}

func passes(from, to *section, spacing float64) bool {
	return math.Floor(from.along/spacing) != math.Floor(to.along/spacing)
}

// bank slopes down on both sides to a little under the ground, which a coarse tile may draw lower than it is.
func bank(m *mesh, b *body.Body, from, to *section, origin float64) {
	for _, side := range [2]float64{-1, 1} {
		edge := func(s *section) (top, foot corner) {
			drop := max(0, s.clearance(b, 0))
			drop = max(bedDepth, s.clearance(b, side*(bankHalf+drop*bankSlope))) + 2
			out := side * (bankHalf + (drop-bedDepth)*bankSlope)
			return corner{s.at(side*bankHalf, -bedDepth), side * bankHalf, s.along - origin}, corner{s.at(out, -drop), out, s.along - origin}
		}
		var c [4]corner
		c[0], c[1] = edge(from)
		c[3], c[2] = edge(to)
		m.face(earth, c)
	}
}

// electrify hangs the contact wire from a catenary, and stands a mast where the line passes a multiple of their spacing.
func electrify(m *mesh, from, to *section, lines []*stretch) {
	between := func(along float64) section {
		s := *from
		s.pos, s.along = from.pos.Along(to.pos.Sub(from.pos), (along-from.along)/(to.along-from.along)), along
		return s
	}
	carrier := func(s *section) geom.Vec {
		x := 2*math.Mod(s.along, mastSpacing)/mastSpacing - 1
		return s.at(0, wireHeight+0.45+0.85*x*x)
	}
	m.wire(copper, from.at(0, wireHeight), to.at(0, wireHeight), to.up)
	m.wire(copper, to.at(0, wireHeight), carrier(to), to.up)
	if !passes(from, to, mastSpacing) {
		m.wire(copper, carrier(from), carrier(to), to.up)
		return
	}
	s := between(math.Floor(to.along/mastSpacing) * mastSpacing)
	top := s.at(0, wireHeight+1.3)
	m.wire(copper, carrier(from), top, s.up)
	m.wire(copper, top, carrier(to), s.up)
	for _, side := range [2]float64{mastOffset, -mastOffset} {
		if beside(lines, s.at(side, 0), mastClearing) {
			continue
		}
		m.box(mast, s.at(side, -2), s.right.Scale(0.12), s.up.Cross(s.right).Scale(0.1), s.up.Scale(wireHeight+4))
		m.strut(mast, s.at(side, wireHeight+1.4), top, 0.05)
		m.strut(mast, s.at(side, wireHeight-0.3), top, 0.06)
		m.strut(mast, s.at(side*0.7, wireHeight+0.2), s.at(0, wireHeight+0.05), 0.04)
		return
	}
}
