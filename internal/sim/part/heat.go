package part

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// DraperPoint is where solids begin to glow, in K.
const DraperPoint = 798

const (
	heatStep          = 0.5 // s: heat moves slowly, and every exchange below is stable at any step
	roomTemperature   = 288.15
	specificHeat      = 800 // J/(kg·K), as in the game
	skinDensity       = 1   // kg/m², likewise
	usualConductivity = 0.12
	skinConductance   = 30  // W/(m²·K) from skin to inside, at the usual conductivity
	jointConductance  = 500 // and across a joint
	stefanBoltzmann   = 5.670374419e-8
	suttonGraves      = 1.7415e-4 // kg^½/m: stagnation heating is this × √(density ÷ radius) × speed³
	airHeat           = 1005      // J/(kg·K)
	blastFlux         = 20000     // W/m² of heating at which only the windward skin counts
	solarFlux         = 1360      // W/m² at the home planet
)

// thermal is what heat needs to know of one part.
type thermal struct {
	*Part
	*skin
	capacity float64 // J/K inside, as of this step
}

// skin is the share of that which follows from the part's shape and joints.
type skin struct {
	open     [6]float64 // m² of each face that no joint hides
	surface  float64    // m² open to the sky
	skinHeat float64    // J/K
	inward   float64    // W/K from skin to inside
	upward   float64    // W/K to the parent
	sharp    float64    // 1 ÷ √radius
	heated   bool       // the part has a Heated module
}

func (a *Assembly) layHeat(open [][6]aero.Face) {
	a.heat = make([]thermal, len(a.Parts))
	for i, p := range a.Parts {
		size := p.Shape.Size
		whole := (size.X*size.Y + size.X*size.Z + size.Y*size.Z) * math.Pi / 2
		s := skin{
			sharp: 1 / math.Sqrt(max(size.Y, size.Z, 0.6)/2), skinHeat: whole * skinDensity * specificHeat,
			heated: roles[Heated](p) != nil, inward: whole * skinConductance * p.Def.Conductivity / usualConductivity,
		}
		for k, f := range open[i] {
			s.open[k], s.surface = f.Area, s.surface+f.Area*math.Pi/4
		}
		if q := p.Parent; q != nil {
			touching := min(size.Y*size.Z, q.Shape.Size.Y*q.Shape.Size.Z) * math.Pi / 4
			if p.Node == "" {
				touching /= 10
			}
			s.upward = touching * jointConductance * min(p.Def.Conductivity, q.Def.Conductivity) / usualConductivity
		}
		a.heat[i] = thermal{Part: p, skin: p.Def.Library.shared.skins.of(s)}
	}
}

// AddHeat warms the inside of the part, in J.
func (p *Part) AddHeat(joules float64) { p.Heat += joules }

// SkinHeatCapacity is in J/K.
func (p *Part) SkinHeatCapacity() float64 { return p.Assembly.heat[p.index].skinHeat }

// HeatCapacity is that of the inside, with its tanks' contents, in J/K.
func (p *Part) HeatCapacity() float64 {
	return max(1, p.Mass()*specificHeat*p.Def.HeatCapacity)
}

// Glow runs from 0 at the Draper point to 1 at the part's limit.
func (p *Part) Glow() float64 {
	share := func(t, limit float64) float64 { return geom.Clamp((t-DraperPoint)/max(1, limit-DraperPoint), 0, 1) }
	return max(share(p.Temperature, p.Def.MaxTemp), share(p.Skin, p.Def.SkinMaxTemp))
}

// Strain is how near the part is to burning up: it does so at 1.
func (p *Part) Strain() float64 { return max(p.Temperature/p.Def.MaxTemp, p.Skin/p.Def.SkinMaxTemp) }

// climate is the surroundings that every part's skin meets.
type climate struct {
	flow           geom.Vec // unit
	recovery       float64  // K that the air reaches when it is stopped
	forced, calm   float64  // W/(m²·K); forced is for a radius of 1 m
	blast          float64  // from 0 to 1 as the flow's heating comes to matter
	ambient4, star float64  // K⁴ radiated back, and W/m² of starlight over a whole surface
}

func (f *Flight) climate() climate {
	speed, t2 := f.Airspeed.Len(), f.Air.Temperature*f.Air.Temperature
	root := math.Sqrt(f.Air.Density)
	c := climate{
		flow: f.Airspeed.Unit(), recovery: f.Air.Temperature + speed*speed/(2*airHeat),
		forced: suttonGraves * root * speed * 2 * airHeat, calm: 8 * root, ambient4: t2 * t2,
	}
	c.blast = min(1, c.forced*speed*speed/(2*airHeat)/blastFlux)
	if f.Place != nil && f.Air.Density < 0.01 { // thicker air sets the temperature by itself
		_, strength := f.Place.Sunlight()
		c.star = solarFlux * strength / 4
	}
	return c
}

// stepHeat moves dt seconds of heat, and destroys what has burned up.
func (a *Assembly) stepHeat(dt float64) {
	c := a.Flight.climate()
	for i := range a.heat {
		t := &a.heat[i]
		t.capacity = t.HeatCapacity()
		t.Temperature, t.Heat = max(1, t.Temperature+t.Heat/t.capacity), 0
		share := t.weather(&c, dt)
		exchange(&t.Skin, &t.Temperature, t.skinHeat, t.capacity, t.inward*share*dt)
		for k := 0; t.heated && k < len(t.Modules); k++ {
			if m, ok := t.Modules[k].(Heated); ok && t.Modules[k].Common().Enabled {
				m.OnHeat(dt)
			}
		}
	}
	for i := range a.heat {
		t := &a.heat[i]
		if t.Parent != nil {
			parent := &a.heat[t.Parent.index]
			exchange(&t.Temperature, &parent.Temperature, t.capacity, parent.capacity, t.upward*dt)
		}
		if t.Temperature > t.Def.MaxTemp || t.Skin > t.Def.SkinMaxTemp {
			if t.Destroy(); a.HasCommander() {
				a.Notes = append(a.Notes, Note{t.ID, fmt.Sprintf("%s burned up at %.0f K", t.Def.Title, max(t.Temperature, t.Skin))})
			}
		}
	}
}

// weather settles the skin against the air and the sky, by Newton's method on an implicit step.
// In a fast flow, Skin stands for the windward side alone; it returns that side's share of the whole.
func (t *thermal) weather(c *climate, dt float64) (share float64) {
	flow, facing := t.Rot.Unrotate(c.flow), 0.03*t.surface // the wake heats the rest a little
	for axis, cos := range flow.Array() {
		if cos >= 0 {
			facing += t.open[2*axis] * cos
		} else {
			facing -= t.open[2*axis+1] * cos
		}
	}
	windward := min(1, facing/max(t.surface, 1e-9))
	share = geom.Lerp(1, windward, c.blast)
	convect, shine := c.forced*t.sharp*facing+c.calm*t.surface*share, min(1, t.Def.Emissivity)*t.surface*share
	hold := t.skinHeat/dt + convect
	supply := t.skinHeat/dt*t.Skin + convect*c.recovery + shine*(stefanBoltzmann*c.ambient4+c.star)
	for range 40 {
		radiate := shine * stefanBoltzmann * t.Skin * t.Skin * t.Skin
		was := t.Skin
		if t.Skin = min(1e8, (supply+3*radiate*was)/(hold+4*radiate)); math.Abs(t.Skin-was) < 0.01*was {
			break
		}
	}
	return share
}

// exchange moves heat between two bodies, implicitly, so that they can never swap places. reach is
// their conductance times the step.
func exchange(a, b *float64, capacityA, capacityB, reach float64) {
	share := (*a - *b) * reach / (capacityA*capacityB + reach*(capacityA+capacityB))
	*a -= share * capacityB
	*b += share * capacityA
}
