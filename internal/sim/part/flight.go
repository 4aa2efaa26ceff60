package part

import (
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Flight is what modules read and write during a tick. A vessel fills in the inputs; in any other
// assembly they stay as they are set. Vectors are in the assembly's frame.
type Flight struct {
	// Input is the controls after SAS. While the assembly is not controllable, the sticks are
	// centred and the throttle stays where it was.
	Input           control.Controls
	Air             body.Air
	Oxygen          bool
	Airspeed        geom.Vec // m/s
	Speed           float64  // its length
	DynamicPressure float64  // Pa
	Mach            float64
	Landed          bool
	GroundSpeed     float64 // m/s; kept only while Landed
	Place           Place   // nil unless the assembly is a vessel
	// Estimating asks engines for their settled thrust, with massless propellants free.
	Estimating bool

	Output
}

// Output is what the modules did in one tick.
type Output struct {
	Force     geom.Vec `cfg:"force"`     // N
	Torque    geom.Vec `cfg:"torque"`    // N·m about the centre of mass
	Authority geom.Vec `cfg:"authority"` // N·m that full stick would give about each axis
	Thrust    float64  `cfg:"thrust"`    // N from engines
	Steered   geom.Vec `cfg:"steered"`   // the share of the air's torque that control surfaces made, N·m
	Busy      bool     `cfg:"busy"`      // a module works at a rate that long steps would limit
	Stirred   bool     // something moved that could unsettle a vessel at rest
	Varying   bool     // an engine's flow changes as it burns
}

// Place answers the questions about a vessel's surroundings that are too dear to ask every tick.
type Place interface {
	// Sunlight is the direction of the star, and its strength as a share of that at the home planet.
	Sunlight() (dir geom.Vec, strength float64)
	// RadarAltitude is the height above the ground, in m.
	RadarAltitude() float64
}

// AddForce pushes the assembly for this tick. Both vectors are in its frame.
func (p *Part) AddForce(force, at geom.Vec) {
	a := p.Assembly
	a.Flight.Force = a.Flight.Force.Add(force)
	a.Flight.Torque = a.Flight.Torque.Add(at.Sub(a.Mass.Center).Cross(force))
}
