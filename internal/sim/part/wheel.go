package part

import "github.com/gantry-sim/gantry/internal/sim/geom"

// Wheel is a sprung wheel or foot, as the ground meets it. Its module adds it to Assembly.Wheels in
// OnLayout and keeps it up to date. Vectors are in the assembly's frame.
type Wheel struct {
	Part     *Part
	Hub      geom.Vec // with no load
	Strut    geom.Vec // unit, from the hub up
	Heading  geom.Vec // unit: the way that it rolls
	Radius   float64
	Travel   float64       // m
	Spring   float64       // N/m; 0 tunes it to the vessel's weight
	Damping  float64       // as a share of critical
	Rolls    bool          // false for a foot
	Brake    float64       // N
	Position float64       // 0 is stowed; it bears only at 1
	Contact  *WheelContact // the module's, for the ground to fill in
}

// WheelContact is what the ground did to a wheel in the last tick.
type WheelContact struct {
	Compression float64 `cfg:"compression" field:",persist" unit:"m" gui:"Compression" format:"F3" category:"Wheel"`
	Load        float64 `cfg:"load" field:",persist" unit:"N" gui:"Load" format:"N0" category:"Wheel"`
}

// Sag is the share of its travel that a tuned spring gives up under its share of the weight.
const Sag = 0.4

// Down reports whether the wheel can bear weight.
func (w *Wheel) Down() bool { return w.Position == 1 }

// GearEvent is sent through the whole assembly when the gear switch moves.
const GearEvent = "InputGearToggle"
