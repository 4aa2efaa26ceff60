package sim

import (
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Conic is the vessel's present orbit.
func (v *Vessel) Conic() orbit.Conic { return orbit.Through(v.State, v.Body.Mu) }

// Situation says in a word where the vessel is.
func (v *Vessel) Situation() string {
	switch {
	case v.Destroyed():
		return "destroyed"
	case v.Prelaunch:
		return "prelaunch"
	case v.Landed:
		return "landed"
	case v.Body.Air != nil && v.Altitude < v.Body.Air.Depth:
		return "flying"
	}
	c := v.Conic()
	low := c.Periapsis() < v.Body.Radius+v.Body.AirDepth()
	if apoapsis := c.Apoapsis(); apoapsis >= v.Body.SOI && (!low || v.Vel.Dot(v.Pos) > 0) {
		return "escaping"
	}
	if low {
		return "suborbital"
	}
	return "orbiting"
}

func (v *Vessel) startState() part.StartState {
	switch {
	case v.Prelaunch:
		return part.PreLaunch | part.Landed
	case v.Landed:
		return part.Landed
	case v.Air.Density > 0:
		return part.Flying
	}
	if c := v.Conic(); c.Periapsis() < v.Body.Radius+v.Body.AirDepth() {
		return part.SubOrbital
	}
	return part.Orbital
}

// MissionTime is the time since the vessel left its site, in s.
func (v *Vessel) MissionTime() float64 {
	if v.Prelaunch {
		return 0
	}
	return v.world.Time() - v.Launched
}

// Seats is how many crew its parts hold. Every seat counts as taken.
func (v *Vessel) Seats() (seats int) {
	for _, p := range v.Parts {
		seats += p.Def.Seats
	}
	return seats
}

// RadarAltitude is the height of the centre of mass above the ground.
func (v *Vessel) RadarAltitude() float64 { return v.Clearance(v.world.Time()) }

func (v *Vessel) kind() string {
	if v.car != nil {
		return "train"
	}
	if v.Aircraft {
		return "aircraft"
	}
	return "rocket"
}
