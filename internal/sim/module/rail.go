package module

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

// The modules of a rail vehicle only describe it. The railway steps whole trains, and holds their state.

// Wagon is the body of a vehicle with no motors.
type Wagon struct {
	part.Base
	rail.Body
	Style string `cfg:"style"` // how it is drawn
}

func newWagon() part.Module {
	return &Wagon{Body: rail.Body{A: 1.4, C: 3.9, Rotating: 2500, Parking: 20e3}}
}

// Equip implements rail.Equipment.
func (w *Wagon) Equip(s *rail.Spec) { s.Body = cmp.Or(s.Body, &w.Body) }

// Traction is the body of an electric locomotive, with its motors.
type Traction struct {
	part.Base
	rail.Body
	rail.Traction
}

func newTraction() part.Module {
	return &Traction{Body: rail.Body{A: 2.5, C: 6, Rotating: 7200, Parking: 30e3}, Traction: rail.Traction{
		Count: 4, Notches: 43, SeriesNotches: 28, ShuntNotches: 6, WeakestField: 0.22, Flux: 172, Knee: 250, Winding: 0.22,
		Series: 22, Parallel: 3.2, Efficiency: 0.97, Trip: 600, HighTrip: 750,
	}}
}

// OnLoad checks that the notches and motors can be grouped.
func (t *Traction) OnLoad(n *cfg.Node) error {
	if t.Count%2 != 0 || t.SeriesNotches > t.Notches {
		return cfg.Errorf(n.Pos, "ModuleTraction needs an even number of motors, and no more seriesNotches than notches")
	}
	return nil
}

// Equip implements rail.Equipment.
func (t *Traction) Equip(s *rail.Spec) { s.Body, s.Motors = &t.Body, &t.Traction }

// Bogie carries a vehicle. The rails are at the bottom of its shape.
type Bogie struct{ part.Base }

func newBogie() part.Module { return new(Bogie) }

// Equip implements rail.Equipment.
func (b *Bogie) Equip(s *rail.Spec) {
	s.Bogies = append(s.Bogies, b.Part.Point(b.Part.Shape.Center).X)
	for _, corner := range b.Part.Shape.Corners() {
		s.RailTop = max(s.RailTop, b.Part.Point(corner).Z)
	}
}

// Coupler is buffers, a screw coupling, hoses and a cable. The buffers' faces are the end of its shape.
type Coupler struct {
	part.Base
	rail.Coupler
}

func newCoupler() part.Module {
	return &Coupler{Coupler: rail.Coupler{Slack: 0.02, Stroke: 0.105, Buffers: 9.2e6, DrawGear: 4.8e6, Strength: 850e3, Has: rail.Hook | rail.Hose}}
}

// Equip implements rail.Equipment.
func (c *Coupler) Equip(s *rail.Spec) {
	end, way := rail.Front, 1.0
	if c.Part.Point(c.Part.Shape.Center).X < c.Part.Assembly.Mass.Center.X {
		end, way = rail.Rear, -1
	}
	for _, corner := range c.Part.Shape.Corners() {
		if x := c.Part.Point(corner).X; s.Couplers[end] == nil || (x-s.Faces[end])*way > 0 {
			s.Couplers[end], s.Faces[end] = &c.Coupler, x
		}
	}
}

// AirBrake is the automatic brake of one vehicle.
type AirBrake struct {
	part.Base
	rail.AirBrake
}

func newAirBrake() part.Module {
	return &AirBrake{AirBrake: rail.AirBrake{BlockForce: 478e3, Friction: 0.12}}
}

// Equip implements rail.Equipment.
func (b *AirBrake) Equip(s *rail.Spec) { s.Brake = &b.AirBrake }

// DriverBrake is a cab's brake valves, with the main reservoir and its compressor.
type DriverBrake struct {
	part.Base
	rail.DriverBrake
}

func newDriverBrake() part.Module {
	return &DriverBrake{DriverBrake: rail.DriverBrake{Volume: 1, CutIn: 850e3, CutOut: 1000e3, Pump: 0.07}}
}

// Equip implements rail.Equipment.
func (b *DriverBrake) Equip(s *rail.Spec) { s.Valve = &b.DriverBrake }

// Pantograph takes current from the overhead line.
type Pantograph struct {
	part.Base
	bow rail.Bow
}

func newPantograph() part.Module { return new(Pantograph) }

// Equip implements rail.Equipment.
func (p *Pantograph) Equip(s *rail.Spec) {
	p.bow.At, s.Bows = p.Part.Pos.X, append(s.Bows, &p.bow)
	slices.SortStableFunc(s.Bows, func(a, b *rail.Bow) int { return cmp.Compare(b.At, a.At) })
}

// Raised is 0 when it is down and 1 at the wire.
func (p *Pantograph) Raised() float64 {
	if p.bow.Raised == nil {
		return 0
	}
	return *p.bow.Raised
}
