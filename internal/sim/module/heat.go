package module

import (
	"math"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/resource"
)

// Glow is ModuleAnimateHeat: how brightly its part shines.
type Glow struct {
	part.Base
	Animation string  `cfg:"ThermalAnim"`
	Level     float64 `cfg:"glow" field:",persist" range:"0,1" gui:"Glow" format:"P0" category:"Heat"`
}

func newGlow() part.Module { return &Glow{Animation: "HeatAnimationEmissive"} }

// OnLoad forgives a semicolon after the name.
func (g *Glow) OnLoad(*cfg.Node) error {
	g.Animation = strings.TrimRight(g.Animation, "; ")
	return nil
}

// OnHeat implements part.Heated.
func (g *Glow) OnHeat(float64) { g.Level = g.Part.Glow() }

// ablatorHeat is the specific heat that the game gives its ablator, in J/(kg·K).
const ablatorHeat = 400

// Ablator cools its part's skin by boiling away a resource, faster the hotter it is.
type Ablator struct {
	part.Base
	Resource  string  `cfg:"ablativeResource"`
	Exponent  float64 `cfg:"lossExp" unit:"K" range:",0"`
	Constant  float64 `cfg:"lossConst" unit:"1/s" range:"0,1e9"`
	Pyrolysis float64 `cfg:"pyrolysisLossFactor" unit:"K" range:"0,1e12"`
	Threshold float64 `cfg:"ablationTempThresh" unit:"K" range:"0,"`
	Flux      float64 `cfg:"flux" field:",persist" unit:"W" gui:"Cooling" format:"N0" category:"Heat"`

	supply Supply
}

func newAblator() part.Module {
	return &Ablator{Resource: "Ablator", Exponent: -7500, Constant: 0.1, Pyrolysis: 6000, Threshold: 500}
}

// OnLoad finds the resource.
func (a *Ablator) OnLoad(n *cfg.Node) error {
	a.supply = Supply{{Pos: n.At("ablativeResource"), Name: a.Resource, Rate: 1, Mode: resource.Own}}
	return a.supply.resolve(a.Part)
}

// OnStart connects it.
func (a *Ablator) OnStart(part.StartState) { a.supply.connect(a.Part) }

// OnHeat implements part.Heated. The loss and the temperature that it leaves are found together, by
// bisection, since the rate is far too steep in temperature for an explicit step.
func (a *Ablator) OnHeat(dt float64) {
	p, feed := a.Part, &a.supply[0]
	left, perUnit := feed.tap.Available(), feed.def.Density*a.Pyrolysis*ablatorHeat
	if a.Flux = 0; p.Skin <= a.Threshold || left == 0 || perUnit == 0 {
		return
	}
	capacity, cool, hot := p.SkinHeatCapacity(), max(1, a.Threshold), p.Skin
	for range 20 {
		if t := (cool + hot) / 2; a.Constant*left*math.Exp(a.Exponent/t)*dt*perUnit > (p.Skin-t)*capacity {
			hot = t
		} else {
			cool = t
		}
	}
	taken := feed.tap.Request((p.Skin-hot)*capacity/perUnit) * perUnit
	p.Skin, a.Flux = p.Skin-taken/capacity, taken/dt
}
