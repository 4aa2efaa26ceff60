package plugin

// Flight is the vessel in the present tick. It is all zero in OnLoad, OnStart, OnLayout, OnSave and OnDestroy.
type Flight struct {
	Time float64 // s since the scenario's start

	// The controls, after SAS and the autopilot.
	Throttle         float64 // 0…1
	Roll, Pitch, Yaw float64 // −1…1
	Shift            Vec     // translation, each −1…1

	Density         float64 // of the air, kg/m³
	Pressure        float64 // Pa
	Temperature     float64 // K
	SpeedOfSound    float64 // m/s
	Mach            float64
	DynamicPressure float64 // Pa

	Airspeed Vec     // of the centre of mass, m/s
	Spin     Vec     // rad/s
	Up       Vec     // away from the planet
	Center   Vec     // of mass
	Mass     float64 // kg
	Altitude float64 // m above sea level

	Groups       Groups // the action groups that are on
	Controllable bool
	Landed       bool
	Oxygen       bool
	// Estimating is set while a copy is burnt for its delta-v: give the settled thrust at once.
	Estimating bool
}

// AirspeedAt is the motion through the air of a point on the vessel.
func (f *Flight) AirspeedAt(at Vec) Vec { return f.Airspeed.Add(f.Spin.Cross(at.Sub(f.Center))) }

// Groups is a set of action groups.
type Groups uint32

// The action groups. Custom01 is followed by the nine others.
const (
	SAS Groups = 1 << iota
	RCS
	Gear
	Brakes
	Light
	Abort
	_
	Custom01
)

// Has reports whether any of these groups is on.
func (g Groups) Has(these Groups) bool { return g&these != 0 }

// StartState tells OnStart where the vessel begins.
type StartState uint32

// The flags of a StartState. A craft that is only being looked at starts in Editor.
const (
	Editor StartState = 1 << iota
	PreLaunch
	Landed
	Docked
	Flying
	Splashed
	SubOrbital
	Orbital
)
