package scenery

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// An airfield's layout, in m. web/channel/paving.js paints the ground to the same figures.
const (
	runwayHalfWidth = 23.0
	overrun         = 60.0 // from a threshold to the site, where an aircraft starts
	taxiway         = -110.0
	approachLength  = 720.0
	glidePath       = 3 * geom.Degree
)

const (
	white    paint = 0xFFF0D8
	red      paint = 0xFF2814
	green    paint = 0x20FF70
	blue     paint = 0x2850FF
	amber    paint = 0xFFB030
	concrete paint = 0xB4B0A8
	cladding paint = 0xD2D4D6
	roofing  paint = 0x707C88
	steel    paint = 0x6C7074
	oxide    paint = 0x9A3C2C
	glass    paint = 0x1C3038 | glazed
)

type site struct {
	body                  *body.Body
	pos, up, ahead, right geom.Vec
	length, heading       float64
}

func newSite(b *body.Body, s body.Site) site {
	up, ahead := s.Axes()
	return site{b, b.Place(up, b.Terrain.Height(up)), up, ahead, ahead.Cross(up), s.Length, s.Heading}
}

func (s *site) centre() geom.Vec { return s.pos.Along(s.ahead, s.length/2) }

// distance is from the runway and its approaches, or from the pad.
func (s *site) distance(pos geom.Vec) float64 {
	off, approach := pos.Sub(s.pos), min(s.length, approachLength)
	return off.Along(s.ahead, -geom.Clamp(off.Dot(s.ahead), -approach, s.length+approach)).Len()
}

// at is a point that is ahead of the site, to its right, and above the ground.
func (s *site) at(ahead, right, above float64) geom.Vec {
	_, up := s.body.Locate(s.pos.Along(s.ahead, ahead).Along(s.right, right))
	return s.body.Place(up, s.body.Terrain.Height(up)+above)
}

// block is a box on the ground, from low to high.
func (s *site) block(m *mesh, p paint, ahead, right, length, width, low, high float64) {
	m.box(p, s.at(ahead, right, low), s.ahead.Scale(length/2), s.right.Scale(width/2), s.up.Scale(high-low))
}

func (s *site) build() *mesh {
	m := &mesh{centre: s.centre()}
	if s.length == 0 {
		s.buildPad(m)
		return m
	}
	s.lightRunway(m)
	s.lightApproach(m, -overrun, 1)
	s.lightApproach(m, s.length+overrun, -1)
	if s.length >= 800 {
		s.buildApron(m)
	}
	return m
}

func (s *site) lightRunway(m *mesh) {
	span := s.length + 2*overrun
	count := min(math.Ceil(span/60), 200)
	for i := 0.0; i <= count; i++ {
		x := span*i/count - overrun
		for _, side := range [2]float64{-1, 1} {
			m.lamp(white, s.at(x, side*(runwayHalfWidth+1), 0.3), geom.Vec{}, allRound)
			if s.length >= 800 {
				m.lamp(blue, s.at(x, taxiway+side*12, 0.3), geom.Vec{}, allRound)
			}
		}
	}
}

// lightApproach lights the end whose threshold is at x. way is 1 if one lands there heading ahead, or else −1.
func (s *site) lightApproach(m *mesh, x, way float64) {
	out := s.ahead.Scale(-way)
	for y := -runwayHalfWidth; y <= runwayHalfWidth; y += runwayHalfWidth / 6 {
		m.lamp(green, s.at(x-way, y, 0.3), out, oneWay)
		m.lamp(red, s.at(x-way, y, 0.3), out.Neg(), oneWay)
	}
	for d := 30.0; d <= approachLength; d += 30 {
		half := 2.0
		if d == 300 {
			half = 14
		}
		for y := -half; y <= half; y += 2 {
			m.lamp(white, s.at(x-way*d, y, 1), out, oneWay)
		}
	}
	// Four lamps to the left, aimed a third of a degree apart: two white and two red is on the path.
	for i := range 4 {
		pos := s.at(x+way*min(300, s.length/3), -way*(runwayHalfWidth+15+9*float64(i)), 0.8)
		_, up := s.body.Locate(pos)
		sin, cos := math.Sincos(glidePath + (1.5-float64(i))*geom.Degree/3)
		m.lamp(white, pos, out.Across(up).Unit().Scale(cos).Along(up, sin), glideSlope)
	}
}

func (s *site) buildApron(m *mesh) {
	const row = taxiway - 78
	for _, x := range [3]float64{330, 395, 460} {
		s.block(m, cladding, x, row, 48, 36, -1, 10)
		s.block(m, steel, x, row+18, 40, 0.4, 0, 8.5)
		for _, side := range [2]float64{-1, 1} {
			eave, ridge := s.at(x+side*25, row, 9.9), s.at(x, row, 15)
			gable := s.right.Scale(18)
			m.quad(roofing, eave.Sub(gable), eave.Add(gable), ridge.Add(gable), ridge.Sub(gable))
			wall := s.right.Scale(18 * side)
			m.quad(cladding, s.at(x-24, row, 10).Add(wall), s.at(x+24, row, 10).Add(wall), ridge.Add(wall), ridge.Add(wall))
		}
		m.lamp(amber, s.at(x, row+19, 11), geom.Vec{}, allRound)
	}
	s.block(m, concrete, 560, row, 70, 22, -1, 8)
	s.block(m, glass, 560, row, 70.4, 22.4, 4, 6.4)
	foot := s.at(620, row, 0)
	m.turned(concrete, foot, s.up, [2]float64{3.5, -1}, [2]float64{3, 24}, [2]float64{5.5, 27})
	m.turned(glass, foot, s.up, [2]float64{5.5, 27}, [2]float64{6.5, 30.5})
	m.turned(cladding, foot, s.up, [2]float64{6.8, 30.5}, [2]float64{6.8, 31.3}, [2]float64{0, 32.5})
	m.lamp(red, foot.Along(s.up, 33.5), geom.Vec{}, allRound)
}

// buildPad stands its tower to one side, clear of a rocket that pitches over ahead.
func (s *site) buildPad(m *mesh) {
	const side, half, storey, storeys = -17.0, 2.2, 4.0, 8
	leg := func(i, floor int) geom.Vec {
		x, y := [4]float64{-1, 1, 1, -1}[i%4], [4]float64{-1, -1, 1, 1}[i%4]
		return s.at(x*half, side+y*half, float64(floor)*storey)
	}
	for i := range 4 {
		m.strut(oxide, leg(i, 0), leg(i, storeys), 0.4)
		for floor := range storeys {
			m.strut(oxide, leg(i, floor+1), leg(i+1, floor+1), 0.25)
			m.strut(oxide, leg(i+floor%2, floor), leg(i+1-floor%2, floor+1), 0.18)
		}
	}
	s.block(m, steel, 0, side, 1.6, 1.6, 0, storey*storeys)
	s.block(m, steel, 0, side, 5.6, 5.6, storey*storeys, storey*storeys+0.4)
	m.strut(cladding, s.at(0, side, storey*storeys), s.at(0, side, storey*storeys+9), 0.3)
	m.lamp(red, s.at(0, side, storey*storeys+9.3), geom.Vec{}, allRound)

	for _, c := range [4][2]float64{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}} {
		m.turned(cladding, s.at(48*c[0], 48*c[1], 0), s.up, [2]float64{0.5, 0}, [2]float64{0.2, 22})
		s.block(m, steel, 48*c[0], 48*c[1], 2, 2, 22, 22.8)
		m.lamp(white, s.at(47*c[0], 47*c[1], 21.6), geom.Vec{}, allRound)
	}
	for _, x := range [3]float64{70, 88, 106} {
		m.turned(cladding, s.at(x, -105, 0), s.up, [2]float64{6, -1}, [2]float64{6, 11}, [2]float64{4.4, 13.2}, [2]float64{0, 14.2})
	}
	tower := s.at(-40, -130, 0)
	m.turned(cladding, tower, s.up, [2]float64{2.4, -1}, [2]float64{1.3, 5}, [2]float64{1.3, 26}, [2]float64{5.5, 30},
		[2]float64{6.2, 33}, [2]float64{4.5, 36}, [2]float64{0, 37.2})
	s.block(m, concrete, -150, 30, 26, 16, -1, 6)
	s.block(m, glass, -150, 30, 26.3, 12, 3, 4.4)
}
