package rail

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/network"
)

// The brake pipe is 32 mm across. Its air has mass, so that a fall travels as a wave.
const (
	pipeBore     = 0.032 // m
	pipeArea     = math.Pi / 4 * pipeBore * pipeBore
	branched     = 1.5                                                               // its volume with branch pipes and the distributor's chambers, over that without
	airStiffness = 287.05 * 288                                                      // Pa per kg/m³: the pipe's wall keeps its air at one temperature
	pipeDensity  = 6                                                                 // kg/m³, for friction
	pipeFriction = 0.03                                                              // Darcy's factor, with hoses and cocks
	pipeDrag     = pipeFriction / pipeBore / (2 * pipeDensity * pipeArea * pipeArea) // Pa per (kg/s)² and m
	pipeSeepage  = 200                                                               // Pa per kg/s and m: laminar loss, which stills the last ripples
	hoseTime     = 0.03                                                              // s in which an open hose would empty its own vehicle's pipe
)

// Below these, the air counts as still.
const (
	stillPressure = 0.5  // Pa/s
	stillFlow     = 1e-6 // kg/s
)

func (c *Car) pipeVolume() float64 { return branched * pipeArea * 2 * c.half }

// plumb lays the set's brake pipe: a node for each vehicle, and a branch for each hose.
func (s *set) plumb() {
	nodes, branches := make([]network.Node, len(s.cars)), make([]network.Branch, len(s.joints))
	for i, c := range s.cars {
		nodes[i].Capacity = c.pipeVolume() / airStiffness
	}
	for i, j := range s.joints {
		branches[i] = network.Branch{From: i, To: i + 1, Shut: j.near.Links&Hose == 0, Inertance: (j.a.half + j.b.half) / pipeArea}
	}
	s.pipe, _ = network.New(nodes, branches) // a chain is never too tangled
}

// brake steps a set's air, and reports whether any is still moving.
func (r *Railway) brake(s *set, dt float64) (busy bool) {
	if s.pipe == nil {
		s.plumb()
	}
	for _, c := range s.cabs {
		if c.Valve != nil {
			before := c.Air
			r.driverBrake(c.Car, dt)
			busy = busy || math.Abs(c.Air.Main-before.Main)+math.Abs(c.Air.Pilot-before.Pilot)+math.Abs(c.Air.Local-before.Local)+
				math.Abs(c.Air.Pipe-before.Pipe) > stillPressure*dt
		}
	}
	if s.mains {
		busy = s.shareMains(dt) || busy
	}
	nodes, branches := s.pipe.Nodes, s.pipe.Branches
	for i, c := range s.cars {
		a := &c.Air
		pipe, cylinder, control := a.Pipe, a.Cylinder, a.Control
		if c.Brake != nil {
			a.distribute(auxiliaryVolume/c.pipeVolume(), dt)
		}
		if c.Front.Venting || c.Rear.Venting {
			a.Pipe *= hoseTime / (hoseTime + dt)
		}
		nodes[i].Potential = a.Pipe
		busy = busy || a.Dumping > 0 || math.Abs(a.Pipe-pipe)+math.Abs(a.Cylinder-cylinder)+math.Abs(a.Control-control) > stillPressure*dt
	}
	if len(branches) == 0 {
		return busy
	}
	for i := range branches {
		// The air's inertia outweighs its friction within a step, so the last flow can set the friction,
		// and the solver needs one pass.
		b, flow := &branches[i], s.joints[i].near.Flow
		b.Flow, b.Resistance = flow, b.Inertance*pipeArea*(pipeSeepage+pipeDrag*math.Abs(flow))
	}
	s.pipe.Step(dt)
	for i := range branches {
		j, flow := &s.joints[i], branches[i].Flow
		j.near.Flow, j.far.Flow = flow, -flow
		busy = busy || math.Abs(flow) > stillFlow
	}
	for i, c := range s.cars {
		c.Air.Pipe = nodes[i].Potential
	}
	return busy
}

// leaks reports whether a hose is open on the length of brake pipe that a car is on.
func (c *Car) leaks() bool {
	for end := range 2 {
		for at, e := c, c.End(end); ; e = at.End(1 - e.OtherEnd) {
			if e.Venting {
				return true
			}
			if at = e.other; e.Links&Hose == 0 || at == c {
				break
			}
		}
	}
	return false
}

// mainHoseRate is the volume a second, in m³, that a main hose passes for each unit of difference.
const mainHoseRate = 0.1

func (c *Car) mainVolume() float64 {
	if c.Valve != nil {
		return c.Valve.Volume
	}
	return c.pipeVolume()
}

// shareMains lets main reservoirs even out through their hoses. A main hose that parts seals itself.
func (s *set) shareMains(dt float64) (busy bool) {
	for i := range s.joints {
		if j := &s.joints[i]; j.near.Links&MainHose != 0 {
			a, b, apart := j.a.mainVolume(), j.b.mainVolume(), j.a.Air.Main-j.b.Air.Main
			moved := apart * min(mainHoseRate*dt, a*b/(a+b))
			j.a.Air.Main, j.b.Air.Main = j.a.Air.Main-moved/a, j.b.Air.Main+moved/b
			busy = busy || math.Abs(apart) > 1
		}
	}
	return busy
}
