package module

import (
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The states of folding gear, by the game's names.
const (
	gearDown     = "Deployed"
	gearUp       = "Retracted"
	gearLowering = "Deploying"
	gearRaising  = "Retracting"
)

// Deployment is ModuleWheelDeployment: it folds its part's wheel or leg away.
type Deployment struct {
	part.Base
	Time     float64 `cfg:"deployTime" unit:"s" range:"0.01,1e4"`
	State    string  `cfg:"stateString" field:",persist" gui:"Gear" category:"Wheel"`
	Position float64 `cfg:"position" field:",persist" range:"0,1"`

	toggle *part.Event
	want   float64
}

func newDeployment() part.Module { return &Deployment{Time: 3, State: gearDown} }

// OnAwake declares the events.
func (d *Deployment) OnAwake() {
	d.toggle = d.AddEvent("Toggle", "Retract", func() { d.send(d.want == 0) }, "ActionToggle")
	d.toggle.IsDefault, d.toggle.GUIIcon, d.toggle.Category = true, "gear", "Wheel"
	d.AddEvent(part.GearEvent, "", func() { d.send(d.Part.Flight().Input.Groups.Has(control.Gear)) })
}

// OnLoad takes the position from the state, unless it is on its way.
func (d *Deployment) OnLoad(*cfg.Node) error {
	switch d.State {
	case gearDown:
		d.Position = 1
	case gearUp:
		d.Position = 0
	}
	d.send(strings.HasPrefix(d.State, "Deploy"))
	return nil
}

func (d *Deployment) send(down bool) {
	if d.want, d.toggle.GUIName = 0, "Extend"; down {
		d.want, d.toggle.GUIName = 1, "Retract"
	}
	d.name()
}

func (d *Deployment) name() {
	switch {
	case d.Position < d.want:
		d.State = gearLowering
	case d.Position > d.want:
		d.State = gearRaising
	case d.want == 1:
		d.State = gearDown
	default:
		d.State = gearUp
	}
}

// move reports whether the gear moved.
func (d *Deployment) move(dt float64) bool {
	if d.Position == d.want {
		return false
	}
	d.Position = geom.Clamp(d.want, d.Position-dt/d.Time, d.Position+dt/d.Time)
	d.name()
	return true
}

// GearAnimator is ModuleAnimatorLandingGear, the first form of folding gear: each move of the gear
// switch flips it at once. A ModuleWheelBase on its part follows it.
type GearAnimator struct {
	part.Base
	Extension float64 `cfg:"gearExtension" field:",persist" range:"0,1" gui:"Extension" format:"P0" category:"Wheel"`

	toggle *part.Event
}

func newGearAnimator() part.Module { return new(GearAnimator) }

// OnAwake declares the event.
func (g *GearAnimator) OnAwake() {
	g.toggle = g.AddEvent(part.GearEvent, "Toggle Gear", func() {
		if g.Extension == 0 {
			g.Extension = 1
		} else {
			g.Extension = 0
		}
		_ = g.OnLoad(nil) // it never fails
	})
	g.toggle.GUIIcon, g.toggle.Category = "gear", "Wheel"
}

// OnLoad names the event for what it will do.
func (g *GearAnimator) OnLoad(*cfg.Node) error {
	if g.toggle.GUIName = "Retract gear"; g.Extension == 0 {
		g.toggle.GUIName = "Extend gear"
	}
	return nil
}

// GearPosition is 0 when it is up and 1 when down.
func (g *GearAnimator) GearPosition() float64 { return g.Extension }
