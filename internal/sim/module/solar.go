package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The states of a solar panel, by the game's names.
const (
	retracted = "RETRACTED"
	extended  = "EXTENDED"
	broken    = "BROKEN"
)

// SolarPanel makes charge from the starlight that falls on it.
type SolarPanel struct {
	part.Base
	Resource    string  `cfg:"resourceName"`
	Rate        float64 `cfg:"chargeRate" unit:"units/s" range:"0,1e12"` // facing the star, at the home planet
	Tracking    bool    `cfg:"isTracking|sunTracking"`
	Type        string  `cfg:"panelType"`
	Transform   string  `cfg:"raycastTransformName|secondaryTransformName"`
	Animation   string  `cfg:"animationName"` // a panel with none is fixed open
	Retractable bool    `cfg:"retractable"`
	Breakable   bool    `cfg:"isBreakable"`
	Strength    float64 `cfg:"windResistance,kPa" unit:"Pa" range:"0,"` // the dynamic pressure that breaks it
	State       string  `cfg:"deployState" field:",persist" gui:"State" category:"Solar panel"`
	Flow        float64 `cfg:"flowRate" field:",persist" unit:"units/s" gui:"Output" format:"F2" category:"Solar panel"`

	output          Supply
	face            part.Transform
	extend, retract *part.Event
}

func newSolarPanel() part.Module {
	return &SolarPanel{Resource: "ElectricCharge", Tracking: true, Retractable: true, Breakable: true, Strength: 3000, State: retracted}
}

// OnAwake declares the events.
func (s *SolarPanel) OnAwake() {
	s.extend = s.AddEvent("Extend", "Extend panel", func() { s.enter(extended) }, "ExtendAction")
	s.retract = s.AddEvent("Retract", "Retract panel", func() { s.enter(retracted) }, "RetractAction")
	s.extend.IsDefault, s.retract.IsDefault = true, true
	s.AddEvent("Toggle", "", func() { _ = s.Fire(s.extend) || s.Fire(s.retract) }, "ExtendPanelsAction")
}

func (s *SolarPanel) enter(state string) {
	if s.State = state; s.Animation == "" && state != broken {
		s.State = extended
	}
	s.extend.Active = s.State != extended && s.State != broken
	s.retract.Active = s.State == extended && s.Retractable && s.Animation != ""
}

// OnLoad finds the resource.
func (s *SolarPanel) OnLoad(n *cfg.Node) error {
	s.enter(s.State)
	s.output = Supply{{Pos: n.At("resourceName"), Name: s.Resource, Rate: 1}}
	return s.output.resolve(s.Part)
}

// OnStart connects it.
func (s *SolarPanel) OnStart(part.StartState) { s.output.connect(s.Part) }

// OnLayout finds the way that it faces: by default, away from the surface that it is fixed to.
func (s *SolarPanel) OnLayout() {
	s.face = s.Part.Transforms(s.Transform, part.Transform{Forward: geom.V(1, 0, 0)})[0]
	if p := s.Part; p.Parent != nil && !p.HasTransform(s.Transform) {
		_, s.face.Forward = p.Joint()
	}
}

// Update gathers the tick's light.
func (s *SolarPanel) Update(dt float64) {
	f := s.Part.Flight()
	if s.Flow = 0; s.State != extended || f.Place == nil {
		return
	}
	if s.Breakable && s.Animation != "" && f.DynamicPressure > s.Strength {
		s.enter(broken)
		s.Logf("The airflow broke %s", s.Part.Def.Title)
		return
	}
	star, strength := f.Place.Sunlight()
	if s.Flow = s.Rate * strength * s.facing(star); s.Flow > 0 {
		s.output.give(s.Flow * dt)
	}
}

// facing is the share of its rating that light from a direction gives.
func (s *SolarPanel) facing(star geom.Vec) float64 {
	facing := star.Dot(s.face.Forward)
	switch {
	case s.Type == "SPHERICAL":
		facing = 0.25
	case s.Tracking && s.Animation != "": // it turns about its boom
		facing = math.Sqrt(geom.Clamp(1-facing*facing, 0, 1))
	}
	return geom.Clamp(facing, 0, 1)
}
