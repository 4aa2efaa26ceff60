package rail

import (
	"errors"
	"slices"
	"strings"
)

const bar = 1e5 // Pa

// The UIC brake's pressures.
const (
	releasedPipe = 5 * bar
	fullService  = 1.5 * bar // the fall that gives a full cylinder
	fullCylinder = 3.8 * bar
)

// AirBrake is a vehicle's distributor, reservoir, cylinder and blocks.
type AirBrake struct {
	BlockForce float64 `cfg:"blockForce,kN" unit:"N" range:"0,1e8"` // on all blocks, with a full cylinder
	Friction   float64 `cfg:"blockFriction" range:"0,1"`
	LoadedMass float64 `cfg:"loadedMass,t" unit:"kg" range:"0,1e7"` // a lighter vehicle brakes less in proportion; 0 for none
	Mode       Mode    `cfg:"mode"`
}

// Mode is how quickly a distributor acts.
type Mode int

// The modes.
const (
	Passenger Mode = iota
	Goods
	Rapid
)

// ModeNames names them.
var ModeNames = []string{"passenger", "goods", "rapid"}

// MarshalText gives the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(ModeNames[m]), nil }

// UnmarshalText reads a mode's name or initial.
func (m *Mode) UnmarshalText(text []byte) error {
	word := strings.ToLower(string(text))
	i := slices.IndexFunc(ModeNames, func(name string) bool { return word == name || word == name[:1] })
	if i < 0 {
		return errors.New("expected passenger, goods or rapid")
	}
	*m = Mode(i)
	return nil
}

// chokes are the rates at which a cylinder fills and empties, in Pa/s, by mode.
var chokes = [...]struct{ fill, release float64 }{
	Passenger: {fullCylinder / 4, fullCylinder / 19.5},
	Goods:     {fullCylinder / 27, fullCylinder / 58},
	Rapid:     {fullCylinder / 3.4, fullCylinder / 18},
}

// Air is the state of a vehicle's brakes. Pressures are in Pa.
type Air struct {
	Mode      Mode    `cfg:"mode"`
	Pipe      float64 `cfg:"pipe" range:"-1e6,1e7"`
	Recent    float64 `cfg:"recent" range:"-1e6,1e7"`    // the pipe a moment ago, against which a sharp fall shows
	Control   float64 `cfg:"control" range:"-1e6,1e7"`   // what the distributor takes for released
	Auxiliary float64 `cfg:"auxiliary" range:"-1e6,1e7"` // feeds the cylinder
	Cylinder  float64 `cfg:"cylinder" range:"0,1e7"`
	Applied   bool    `cfg:"applied,omitempty"`
	Chamber   float64 `cfg:"chamber,omitempty" range:"0,1e7"` // of the pipe's pressure, that quick service has taken
	Dumping   float64 `cfg:"dumping,omitempty" range:"0,100"` // s for which the emergency vent stays open

	// A locomotive's.
	Main    float64 `cfg:"main,omitempty" range:"0,1e7"`
	Pilot   float64 `cfg:"pilot,omitempty" range:"-1e6,1e7"` // what the driver's valve holds the pipe to
	Local   float64 `cfg:"local,omitempty" range:"0,1e7"`    // from the independent brake
	Locked  bool    `cfg:"locked,omitempty"`                 // the valve does not feed
	Pumping bool    `cfg:"pumping,omitempty"`
}

// Pressing is the pressure in its cylinders, from either brake.
func (a *Air) Pressing() float64 {
	if a.Local > a.Cylinder {
		return a.Local
	}
	return a.Cylinder
}

// Release pulls the cord that empties a vehicle's brake, so that it can be shunted with no air.
func (a *Air) Release() { a.Control, a.Applied = min(a.Control, a.Pipe), false }

// braking is the force of the blocks at the rails, in N.
func (c *Car) braking() float64 {
	force := c.blocks * c.Air.Pressing()
	if c.HandBrake && force < c.Body.Parking {
		return c.Body.Parking
	}
	return force
}

// The distributor's figures. With them it applies within 1.2 s on a fall of 0.6 bar in 6 s, and
// ignores one of 0.3 bar in 60 s.
const (
	sensitivity = 0.1 * bar  // the fall that applies it
	releasedAt  = 0.05 * bar // and that releases it
	controlTime = 15         // s in which the control reservoir follows the pipe while it is released
	inshot      = 0.4 * bar  // fills at once, whatever the mode
	chargeTime  = 30         // s in which the auxiliary reservoir follows the pipe

	auxiliaryVolume = 0.1   // m³
	cylinderShare   = 0.2   // the cylinder's volume over that
	quickService    = 25000 // Pa that it takes out of its own length of pipe as it applies, to hurry the fall along
	quickRate       = 4 * bar

	sharpFall  = 0.55 * bar // within recentTime, it opens the emergency vent
	recentTime = 0.5        // s
	dumpTime   = 3          // s that the vent stays open
	ventTime   = 0.4        // s in which it would empty its own length of pipe
)

// distribute steps a distributor by dt, which is short beside all its times. perPipe is the
// auxiliary reservoir's volume over that of the vehicle's pipe.
func (a *Air) distribute(perPipe, dt float64) {
	fall := a.Control - a.Pipe
	switch {
	case fall > sensitivity:
		a.Applied = true
	case fall < releasedAt:
		a.Applied = false
	}
	want := 0.0
	if a.Applied {
		if want = (fall - releasedAt) * (fullCylinder / (fullService - releasedAt)); want > fullCylinder {
			want = fullCylinder
		}
		if a.Chamber < quickService {
			taken := min(quickService-a.Chamber, quickRate*dt)
			a.Chamber, a.Pipe = a.Chamber+taken, a.Pipe-taken
		}
	} else if a.Control -= fall * dt * (1.0 / controlTime); a.Cylinder == 0 {
		a.Chamber = 0
	}
	if want != a.Cylinder {
		a.fill(want, dt)
	}
	if lack := a.Pipe - a.Auxiliary; lack > 0 {
		gain := lack * dt * (1.0 / chargeTime)
		a.Auxiliary, a.Pipe = a.Auxiliary+gain, a.Pipe-gain*perPipe
	}
	if a.Recent-a.Pipe > sharpFall && a.Dumping == 0 && a.Control > fullService {
		a.Dumping = dumpTime
	}
	if a.Recent += (a.Pipe - a.Recent) * dt * (1 / recentTime); a.Dumping > 0 {
		a.Dumping, a.Pipe = max(0, a.Dumping-dt), a.Pipe-a.Pipe*dt*(1/ventTime)
	}
}

// fill moves the cylinder towards a pressure, as fast as the chokes allow.
func (a *Air) fill(want, dt float64) {
	choke := chokes[a.Mode]
	if want < a.Cylinder {
		a.Cylinder = max(want, a.Cylinder-choke.release*dt)
		return
	}
	if a.Cylinder < inshot {
		choke.fill = max(choke.fill, chokes[Passenger].fill)
	}
	if gain := min(want-a.Cylinder, choke.fill*dt, (a.Auxiliary-a.Cylinder)/(1+cylinderShare)); gain > 0 {
		a.Cylinder, a.Auxiliary = a.Cylinder+gain, a.Auxiliary-gain*cylinderShare
	}
}
