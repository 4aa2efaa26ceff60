package motion

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

// Free is flight with six degrees of freedom. It integrates only when it must: a vessel that
// nothing pushes follows its conic, and one at rest on the ground is fixed to it.
type Free struct {
	Coasting bool        `cfg:"coasting"`
	Epoch    float64     `cfg:"epoch"` // when the coast began
	Start    orbit.State `cfg:"START"` // and from where, so that errors do not add up

	Parked bool      `cfg:"parked"`
	Spot   geom.Vec  `cfg:"spot"`   // the assembly's origin, in the body's fixed frame
	Stance geom.Quat `cfg:"stance"` // and its attitude there
	Push   geom.Vec  `cfg:"push"`   // the modules' force and torque per kilogram, which the ground was holding
	Twist  geom.Vec  `cfg:"twist"`
	Still  float64   `cfg:"still"` // s that it has been nearly at rest

	// The air's load in the middle of the last tick, if that tick took one step and nothing has happened since.
	Smooth   bool     `cfg:"smooth"`
	AirForce geom.Vec `cfg:"airForce"`

	flow    aero.Flow // scratch
	lookout lookout
}

// Kind implements Motion.
func (*Free) Kind() string { return "free" }

// Advance implements Motion.
func (f *Free) Advance(r *Rigid, t, dt float64) {
	before := r.Kinematics
	if f.Parked && !r.Anchored && f.disturbed(r) {
		f.Parked = false
	}
	switch {
	case f.Parked:
		f.stand(r, t+dt)
	case r.Flight.Force.IsZero() && r.Altitude > r.floor():
		f.Smooth = false
		f.coast(r, t, dt)
		r.tumble(dt)
	default:
		f.Coasting = false
		f.integrate(r, dt)
		f.touch(r, t+dt, dt)
	}
	if !r.Sound() {
		r.Kinematics = before
		r.Sense()
		r.Wreck("its motion is no longer finite; check its parts' masses and forces")
		return
	}
	f.handOver(r, t+dt)
}

// Past these, a state is taken for a numerical failure.
const (
	farthest   = 1e20 // m
	lightSpeed = 299792458
)

// Sound reports whether the state is one that can be flown on from.
func (k *Kinematics) Sound() bool {
	return k.Pos.Dot(k.Pos) < farthest*farthest && k.Vel.Dot(k.Vel) < lightSpeed*lightSpeed && k.Spin.Dot(k.Spin) < lightSpeed*lightSpeed
}

// Fork implements Motion. The pieces of a parked vessel are let go, unless a clamp holds them.
func (f *Free) Fork(piece *Rigid, t float64) Motion {
	fork := new(Free)
	if f.Parked && piece.Anchored {
		fork.Park(piece, t)
	}
	return fork
}

// floor is the altitude below which air or ground may act.
func (r *Rigid) floor() float64 {
	return max(r.Body.AirDepth(), r.Body.Terrain.Top()+2*r.Radius+r.Vel.Len()) // with a second of travel to spare
}
