package rail

import (
	"errors"
	"fmt"
)

// The ends of a vehicle.
const (
	Front = 0
	Rear  = 1
)

// EndNames names them.
var EndNames = [2]string{"front", "rear"}

// outward is +1 for the front and −1 for the rear.
func outward(end int) float64 { return float64(1 - 2*end) }

// Spec is a vehicle as its parts make it. Positions are in m along its assembly's x axis.
type Spec struct {
	Body     *Body
	Bogies   []float64
	RailTop  float64 // z of the rails in its assembly
	Couplers [2]*Coupler
	Faces    [2]float64 // of the buffers
	Brake    *AirBrake
	Valve    *DriverBrake
	Motors   *Traction
	Bows     []*Bow // its pantographs, from the front
}

// Body is how a vehicle runs. Resistance is a + b·u + c·u² in ‰ of its weight, at u hundred km/h.
type Body struct {
	A        float64 `cfg:"resistanceA" range:"0,100"`
	B        float64 `cfg:"resistanceB" range:"0,100"`
	C        float64 `cfg:"resistanceC" range:"0,100"`
	Rotating float64 `cfg:"rotatingMass,t" unit:"kg" range:"0,1e6"` // what its wheels and motors add to its inertia
	Parking  float64 `cfg:"handBrakeForce,kN" unit:"N" range:"0,1e7"`
}

// Bow is a pantograph.
type Bow struct {
	At     float64
	Raised *float64 // the car's own state, once it has one
}

// Equipment is a module that is part of a rail vehicle.
type Equipment interface{ Equip(*Spec) }

// The limits of a vehicle.
const (
	shortestCar = 2   // m
	longestCar  = 100 // m
	lightestCar = 500 // kg
)

// Check says why a spec is no vehicle, or returns nil.
func (s *Spec) Check(dryMass float64) error {
	switch length := s.Faces[Front] - s.Faces[Rear]; {
	case s.Body == nil || len(s.Bogies) == 0:
		return errors.New("a rail vehicle needs a ModuleRailWagon or ModuleTraction, and a ModuleRailBogie")
	case s.Couplers[Front] == nil || s.Couplers[Rear] == nil:
		return errors.New("a rail vehicle needs a ModuleRailCoupler at each end")
	case length < shortestCar || length > longestCar || dryMass < lightestCar:
		return fmt.Errorf("a rail vehicle must be %d to %d m long and weigh %d kg or more; this is %.1f m and %.0f kg", shortestCar, longestCar, lightestCar, length, dryMass)
	case s.Valve != nil && s.Brake == nil:
		return errors.New("a ModuleDriverBrake needs a ModuleAirBrake on the same vehicle")
	}
	return nil
}

// State is all of a vehicle that changes.
type State struct {
	Place
	Speed     float64 `cfg:"speed" range:"-1000,1000"` // m/s forward; exactly 0 when it stands
	Accel     float64 `cfg:"acceleration"`             // over the last step
	Distance  float64 `cfg:"distance" range:"0,"`
	Asleep    bool    `cfg:"asleep"`
	HandBrake bool    `cfg:"handBrake"`
	Push      float64 `cfg:"push"` // N forward, from modules that know nothing of rails

	Air   Air   `cfg:"AIR"`
	Front End   `cfg:"FRONT"`
	Rear  End   `cfg:"REAR"`
	Cab   Cab   `cfg:"CAB"`
	Drive Drive `cfg:"DRIVE"`
}

// Car is a vehicle on a railway.
type Car struct {
	State
	ID string
	Spec

	half          float64 // of its length
	mass, dryMass float64
	perMass       float64 // 1 ÷ its mass with what rotates
	weight        float64 // N
	blocks        float64 // N of braking for each Pa in its cylinder

	index   int     // in the railway
	set     *set    // nil until it has been arranged
	along   [2]*Car // its neighbours on its track: towards the start, and towards the finish
	section *section
	force   float64 // scratch: N forward from its neighbours
}

// End returns one of its ends.
func (c *Car) End(end int) *End {
	if end == Front {
		return &c.Front
	}
	return &c.Rear
}

// Length is over its buffers, in m.
func (c *Car) Length() float64 { return 2 * c.half }

// Mass is in kg.
func (c *Car) Mass() float64 { return c.mass }

// Braking reports whether its train brake handle is past running; with none, whether its hand brake is on.
func (c *Car) Braking() bool {
	return c.Valve == nil && c.HandBrake || c.Cab.TrainBrake > Running+halfStep
}

// Middle is the x in its assembly of the point that its Place gives.
func (c *Car) Middle() float64 { return (c.Faces[Front] + c.Faces[Rear]) / 2 }

// HasCab reports whether it can be driven from.
func (c *Car) HasCab() bool { return c.Motors != nil || c.Valve != nil }

// NewCar makes a vehicle from a spec that has passed Check.
func NewCar(id string, s Spec, dryMass float64) *Car {
	c := &Car{ID: id}
	c.Fit(s, dryMass)
	c.Cab.RadioChannel, c.Cab.RadioVolume = 1, 0.5
	if s.Brake != nil {
		c.Air.Mode = s.Brake.Mode
	}
	return c
}

// Fit gives it another spec, as when it has lost a part. The railway must then be told by Rearrange.
func (c *Car) Fit(s Spec, dryMass float64) {
	c.Spec, c.dryMass, c.half = s, dryMass, (s.Faces[Front]-s.Faces[Rear])/2
	for i, b := range s.Bows {
		if b.Raised = &c.Drive.Rear; i == 0 {
			b.Raised = &c.Drive.Front
		}
	}
}

// Weigh sets a car's mass, in kg.
func (r *Railway) Weigh(c *Car, mass float64) {
	if c.mass != 0 && mass != c.mass {
		r.Wake(c)
	}
	c.mass, c.weight, c.perMass, c.blocks = mass, mass*r.Gravity, 1/(mass+c.Body.Rotating), 0
	if b := c.Brake; b != nil {
		if c.blocks = b.BlockForce * b.Friction / fullCylinder; b.LoadedMass > 0 {
			c.blocks *= min(1, mass/b.LoadedMass)
		}
	}
}

// Prepare leaves a vehicle as a driver wants to find it: the brakes charged and off, and a
// locomotive live. Only a train's first has its brake valve cut in.
func (r *Railway) Prepare(c *Car, first bool) {
	c.Air.Pipe, c.Air.Recent, c.Air.Control, c.Air.Auxiliary = releasedPipe, releasedPipe, releasedPipe, releasedPipe
	if c.Valve != nil {
		if c.Air.Main, c.Air.Pilot, c.Cab.Compressor = c.Valve.CutOut, releasedPipe, true; first {
			c.Cab.TrainBrake = Running
		}
	}
	if c.Motors != nil {
		cab, d := &c.Cab, &c.Drive
		cab.Battery, cab.PantographFront, cab.LineBreaker, cab.Converter = true, true, true, true
		if d.PantographAir = pantographAir; len(c.Bows) > 0 {
			d.Front, d.Voltage, d.Breaker, d.Converter = 1, r.Voltage, r.Voltage > 0, r.Voltage > 0
		}
	}
}
