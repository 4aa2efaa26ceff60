// Package pilot has the built-in autopilots. They read the vessel, and act only through its controls.
package pilot

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// Pilot flies a vessel. Its settings and all its state are fields with cfg tags.
type Pilot interface {
	// Fly sets the controls for the coming tick.
	Fly(s *Sense, c *control.Controls, dt float64) Outcome
}

// Choosy is a Pilot whose settings may not suit a body.
type Choosy interface{ Suits(b *body.Body) error }

// Outcome is what a pilot has to say beyond the levers.
type Outcome struct {
	Phase   string
	Stage   bool // press the stage button
	Release bool // it has finished, well or badly
}

// Sense is what a pilot may read. Its vectors are in the body's inertial frame.
type Sense struct {
	orbit.State
	Time     float64
	Targets  *Targets // it may change these, to show what it is aiming at
	Attitude geom.Quat
	Body     *body.Body
	Up       geom.Vec
	Altitude float64
	Airspeed geom.Vec
	Plant    control.Plant
	Assembly *part.Assembly // not to be changed
	Car      *rail.Car      // a train's controls are in its cab
	Railway  *rail.Railway
}

// Targets are the settings of an aircraft's autopilot panel.
type Targets struct {
	Heading  float64 `cfg:"heading" range:"0,360"` // degrees
	Altitude float64 `cfg:"altitude"`              // m above sea level
	Speed    float64 `cfg:"speed" range:"0,"`      // m/s, indicated
}

var pilots = map[string]func() Pilot{"ascent": newAscent, "hold": newHold, "circuit": newCircuit, DriverName: newDriver}

// Names lists the autopilots.
func Names() []string { return slices.Sorted(maps.Keys(pilots)) }

// New makes an autopilot with its default settings.
func New(name string) (Pilot, error) {
	if maker := pilots[name]; maker != nil {
		return maker(), nil
	}
	return nil, fmt.Errorf("no autopilot %q; there is: %s", name, strings.Join(Names(), ", "))
}

// unlit reports whether an engine waits in a stage that has not fired.
func unlit(s *Sense) bool {
	for _, e := range s.Assembly.Propulsors {
		if stage := e.Common().Part.Stage; stage >= 0 && stage < s.Assembly.Stage {
			return true
		}
	}
	return false
}
