package part

import (
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Mass is an assembly's mass and how it is spread, in the assembly's frame.
type Mass struct {
	Total   float64  // kg
	Center  geom.Vec `cfg:"centerOfMass"`
	Inertia geom.Sym `cfg:"INERTIA"` // kg·m² about Center
	Inverse geom.Sym
}

// leastMass stands in for the mass of a weightless part, so that any piece can be integrated, in kg.
const leastMass = 1e-6

// moments are sums about the assembly's origin.
type moments struct {
	mass   float64
	first  geom.Vec
	second geom.Sym
}

// load is the tanks of one part that weigh something.
type load struct {
	tanks []resource.Tank
	at    geom.Vec
	each  geom.Sym // inertia of each kilogram, about the origin
}

// massCenter is at the part's origin, as in the game, unless its file moves it.
func (p *Part) massCenter() geom.Vec { return p.Point(p.Def.MassOffset.Add(p.MassShift)) }

func (a *Assembly) sumMass() {
	for _, p := range a.Parts {
		at, dry := p.massCenter(), max(p.DryMass(), leastMass)
		each, point := geom.Diagonal(p.gyration(), p.Rot), geom.PointInertia(at)
		each.Accumulate(&point, 1)
		a.dry.add(dry, at, &each)
		for _, t := range p.Tanks {
			if t.Def.Density > 0 && t.Max > 0 {
				a.loads = append(a.loads, load{p.Tanks, at, each})
				break
			}
		}
	}
	a.weigh()
}

func (m *moments) add(kg float64, at geom.Vec, each *geom.Sym) {
	m.mass += kg
	m.first = m.first.Along(at, kg)
	m.second.Accumulate(each, kg)
}

// Below slowChange of the mass a second, the centre and inertia wait until staleMass of it has moved.
const (
	slowChange = 1e-4
	staleMass  = 2e-5
)

func (a *Assembly) weigh() {
	a.unweighed = 0
	sum := a.dry
	for i := range a.loads {
		l := &a.loads[i]
		kg := tankMass(l.tanks)
		// This is sum.add, which the compiler does not inline.
		sum.mass, sum.first = sum.mass+kg, sum.first.Along(l.at, kg)
		sum.second.Accumulate(&l.each, kg)
	}
	m := &a.Mass
	m.Total, m.Center, m.Inertia = sum.mass, sum.first.Scale(1/sum.mass), sum.second
	shift := geom.PointInertia(m.Center)
	m.Inertia.Accumulate(&shift, -sum.mass)
	m.Inverse = m.Inertia.Inverse()
}

// Halfway makes m the mean of itself and other.
func (m *Mass) Halfway(other *Mass) {
	m.Total, m.Center = (m.Total+other.Total)/2, m.Center.Add(other.Center).Scale(0.5)
	var inertia geom.Sym
	inertia.Accumulate(&m.Inertia, 0.5)
	inertia.Accumulate(&other.Inertia, 0.5)
	m.Inertia, m.Inverse = inertia, inertia.Inverse()
}

// MassCenter is the part's own centre of mass, in the assembly's frame.
func (p *Part) MassCenter() geom.Vec { return p.Point(p.Def.MassOffset) }

// Inertia is about the part's own axes and centre of mass, in kg·m².
func (p *Part) Inertia() geom.Vec { return p.gyration().Scale(p.Mass()) }

// gyration is the inertia of each kilogram.
func (p *Part) gyration() geom.Vec {
	if s := p.Def.shape; s != nil && s.Inertia.X > 0 && s.Inertia.Y > 0 && s.Inertia.Z > 0 {
		return FromGame(s.Inertia).Scale(1000 / max(p.DryMass(), leastMass))
	}
	return p.Shape.gyration()
}
