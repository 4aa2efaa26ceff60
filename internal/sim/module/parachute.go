package module

import (
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The states of a parachute, by the game's names.
const (
	stowed = "STOWED"
	armed  = "ACTIVE"
	reefed = "SEMIDEPLOYED"
	open   = "DEPLOYED"
	cut    = "CUT"
)

// Parachute waits to be armed. It then opens a little when the air is thick enough, and fully near the ground.
type Parachute struct {
	part.Base
	MinPressure float64 `cfg:"minAirPressureToOpen" field:",persist,control" unit:"atm" range:"0,1000" gui:"Least pressure" format:"F2" category:"Parachute"`
	Altitude    float64 `cfg:"deployAltitude" field:",persist,control" unit:"m" range:"0,1e7" gui:"Opens at" format:"N0" category:"Parachute"`
	ReefSpeed   float64 `cfg:"semiDeploymentSpeed" unit:"1/s" range:"0.001,"`
	OpenSpeed   float64 `cfg:"deploymentSpeed" unit:"1/s" range:"0.001,"`
	CutSpeed    float64 `cfg:"autoCutSpeed" unit:"m/s" range:"0,"`
	ReefedDrag  float64 `cfg:"semiDeployedDrag" range:"0,1e9"`
	OpenDrag    float64 `cfg:"fullyDeployedDrag" range:"0,1e9"`
	State       string  `cfg:"deploymentState" field:",persist" gui:"State" category:"Parachute"`
	Opening     float64 `cfg:"opening" field:",persist" range:"0,2"` // 1 is reefed, 2 fully open
	Area        float64 `cfg:"dragArea" field:",persist" unit:"m²" range:"0,1e15" gui:"Drag area" format:"F1" category:"Parachute"`

	reefedArea, openArea float64
	canopy               *aero.Drag
	deploy, disarm, snip *part.Event
}

func newParachute() part.Module {
	return &Parachute{MinPressure: 0.01, Altitude: 1000, ReefSpeed: 0.5, OpenSpeed: 0.12, CutSpeed: 0.5, ReefedDrag: 1, OpenDrag: 500, State: stowed}
}

// OnAwake declares the events.
func (p *Parachute) OnAwake() {
	p.deploy = p.AddEvent("Deploy", "Deploy parachute", func() { p.enter(armed) }, "DeployAction")
	p.deploy.AutoStaging, p.deploy.IsDefault, p.deploy.GUIIcon = true, true, "parachute"
	p.disarm = p.AddEvent("Disarm", "Disarm", func() { p.enter(stowed) })
	p.snip = p.AddEvent("CutParachute", "Cut parachute", func() { p.enter(cut) }, "CutAction")
	p.snip.GUIIcon = "stop"
}

// OnLoad offers the events that suit the state.
func (p *Parachute) OnLoad(n *cfg.Node) error {
	states := []string{stowed, armed, reefed, open, cut}
	if !slices.Contains(states, strings.ToUpper(p.State)) {
		return cfg.Errorf(n.At("deploymentState"), "deploymentState is %q; expected one of %s", p.State, strings.Join(states, ", "))
	}
	p.enter(strings.ToUpper(p.State))
	return nil
}

// OnLayout sizes the canopy and finds its riser.
func (p *Parachute) OnLayout() {
	p.reefedArea, p.openArea = p.area(reefed, p.ReefedDrag), p.area(open, p.OpenDrag)
	p.canopy = p.Part.Assembly.Drags.Add(p.Part.Point(p.Part.Shape.Center.Add(geom.V(p.Part.Shape.Size.X/2, 0, 0))))
	p.canopy.Area = p.Area
}

// area is drag ÷ dynamic pressure, from the state's drag cube if there is one. Otherwise it follows
// the game's older rule: 8 m² for each tonne of the part, times its drag figure.
func (p *Parachute) area(state string, drag float64) float64 {
	cube := p.Part.Def.Cube(state)
	if cube == nil {
		return 0.008 * p.Part.Def.Mass * drag
	}
	area := cube.AxialDrag()
	for _, m := range p.Part.Modules {
		// A cube that the game wrote out has the modifier in it already, which takes its Cd past 1.
		if d, ok := m.(*DragModifier); ok && strings.EqualFold(d.Cube, state) && cube.Faces[0].Cd <= 1 {
			area *= d.Factor
		}
	}
	return area
}

func (p *Parachute) enter(state string) {
	p.State = state
	p.deploy.Active, p.disarm.Active, p.snip.Active = state == stowed, state == armed, state == reefed || state == open
	if !p.snip.Active {
		p.Opening, p.Area = 0, 0
	}
}

// FixedUpdate opens the canopy, and cuts it after landing. It trails in the flow, so it only drags.
func (p *Parachute) FixedUpdate(dt float64) {
	if p.State != stowed && p.State != cut {
		p.unfold(dt)
	}
	p.canopy.Area = p.Area
}

func (p *Parachute) unfold(dt float64) {
	f := p.Part.Flight()
	if p.disarm.Active && !f.Landed && f.Air.Pressure > p.MinPressure*body.StandardPressure {
		p.enter(reefed)
		p.Logf("Parachute out")
	}
	if !p.snip.Active {
		return
	}
	if f.Landed && f.GroundSpeed < p.CutSpeed {
		p.enter(cut)
		return
	}
	if p.State == reefed && p.Opening >= 1 && f.Place != nil && f.Place.RadarAltitude() < p.Altitude {
		p.enter(open)
		p.Logf("Parachute open")
	}
	if p.State == reefed {
		p.Opening = min(1, p.Opening+p.ReefSpeed*dt)
		p.Area = p.reefedArea * p.Opening * p.Opening
		return
	}
	p.Opening = geom.Clamp(p.Opening+p.OpenSpeed*dt, 1, 2)
	x := p.Opening - 1
	p.Area = geom.Lerp(p.reefedArea, p.openArea, x*x) // the area goes as the square of the canopy's radius
}

// Arrows shows its drag.
func (p *Parachute) Arrows() []part.Arrow { return p.Part.AirArrows(p.canopy.At, p.canopy.Load) }

// DragModifier scales one of a parachute's drag cubes.
type DragModifier struct {
	part.Base
	Cube   string  `cfg:"dragCubeName"`
	Factor float64 `cfg:"dragModifier" range:"0,1e6"`
}

func newDragModifier() part.Module { return &DragModifier{Factor: 1} }
