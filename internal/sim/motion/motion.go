// Package motion moves assemblies.
package motion

import (
	"fmt"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Motion is one way of moving. Each vessel has its own, whose state is fields with cfg tags.
type Motion interface {
	// Kind is its name in a snapshot.
	Kind() string
	// Advance moves r from time t by dt, under the forces in its Flight.
	Advance(r *Rigid, t, dt float64)
	// Horizon is the longest Leap that misses nothing, in s: 0 if it needs every tick.
	Horizon(r *Rigid, t float64) float64
	// Leap moves r with no forces from its modules.
	Leap(r *Rigid, t, dt float64)
	// Fork returns the motion for a piece of this one's vessel.
	Fork(piece *Rigid, t float64) Motion
}

// New returns a blank motion of a kind, for a snapshot to fill.
func New(kind string) (Motion, error) {
	if kind == new(Free).Kind() {
		return new(Free), nil
	}
	return nil, fmt.Errorf("unknown motion %q", kind)
}

// Rigid is an assembly at a place.
type Rigid struct {
	*part.Assembly
	Body *body.Body
	Wind *body.Wind
	Kinematics
	Surroundings
	Shifting bool // its mass is changing in the present tick
}

// Move advances r by a tick in which its mass may have changed from was. To stay second order, the
// motion sees the mass of the middle of the tick.
func (r *Rigid) Move(m Motion, was *part.Mass, shifting bool, t, dt float64) {
	if r.Shifting = shifting; !shifting {
		m.Advance(r, t, dt)
		return
	}
	now := r.Mass
	r.Mass.Halfway(was)
	r.Flight.Torque = r.Flight.Torque.Add(was.Center.Sub(r.Mass.Center).Cross(r.Flight.Force))
	r.Recenter(was.Center)
	m.Advance(r, t, dt)
	middle := r.Mass.Center
	r.Mass = now
	r.Recenter(middle)
	r.Sense()
}

// Kinematics is the state of a Rigid. Its position and velocity are those of the centre of mass, in
// the body's inertial frame.
type Kinematics struct {
	orbit.State
	Attitude geom.Quat `cfg:"attitude"`                      // from the assembly's frame to the inertial
	Spin     geom.Vec  `cfg:"spin"`                          // rad/s, in the assembly's frame
	Gust     geom.Vec  `cfg:"gust"`                          // m/s north, east and down
	Shelter  float64   `cfg:"shelter,omitempty" range:"0,1"` // the share of the vertical gust that uneven ground stills
	Landed   bool      `cfg:"landed"`
	Felt     geom.Vec  `cfg:"felt"`  // what an accelerometer read over the last tick, m/s² in the assembly's frame
	Upset    geom.Vec  `cfg:"upset"` // the air's torque in the last tick, in the assembly's frame
}

// Surroundings follow from the Kinematics; Sense brings them up to date.
type Surroundings struct {
	Altitude float64
	Up       geom.Vec
	Air      body.Air
	Airspeed geom.Vec // inertial
}

// Sense looks up the surroundings.
func (r *Rigid) Sense() { r.sense(&r.Surroundings, r.Pos, r.Vel) }

func (r *Rigid) sense(s *Surroundings, pos, vel geom.Vec) {
	b := r.Body
	s.Altitude, s.Up = b.Locate(pos)
	s.Air = b.Air.Sample(s.Altitude)
	s.Airspeed = vel.Sub(b.GroundVelocity(pos))
	if s.Air.Density == 0 {
		return
	}
	if r.Wind.Blows() {
		s.Airspeed = s.Airspeed.Sub(r.Wind.At(s.Up, s.Altitude))
	}
	if !r.Gust.IsZero() {
		north, east := body.Compass(s.Up)
		rise := 1 - r.Shelter
		if b.Terrain.Flat() {
			rise = geom.Clamp((s.Altitude-b.Terrain.Top())/gustFloor, 0, 1)
		}
		s.Airspeed = s.Airspeed.Along(north, -r.Gust.X).Along(east, -r.Gust.Y).Along(s.Up, r.Gust.Z*rise)
	}
}

// gustFloor is the height, in m, below which the ground stills vertical gusts.
const gustFloor = 50

// GroundSpeed is the velocity over the ground, in inertial axes.
func (r *Rigid) GroundSpeed() geom.Vec { return r.Vel.Sub(r.Body.GroundVelocity(r.Pos)) }

// Clearance is the height of the centre of mass above the ground at time t.
func (r *Rigid) Clearance(t float64) float64 {
	return r.Altitude - r.Body.Terrain.Height(r.Body.Turn(t).Unrotate(r.Up))
}

// Recenter follows the centre of mass from where it was in the assembly to where it is now.
func (r *Rigid) Recenter(was geom.Vec) {
	shift := r.Mass.Center.Sub(was)
	r.Pos, r.Vel = r.Pos.Add(r.Attitude.Rotate(shift)), r.Vel.Add(r.Attitude.Rotate(r.Spin.Cross(shift)))
}

// Piece returns the state of a piece of r, whose centre of mass was at center.
func (r *Rigid) Piece(center geom.Vec, p *part.Piece) Rigid {
	at := p.Frame.Point(p.Mass.Center)
	arm := at.Sub(center)
	twist := p.Frame.Rot.Unrotate(p.Twist.Sub(at.Cross(p.Impulse)))

	piece := Rigid{Assembly: p.Assembly, Body: r.Body, Wind: r.Wind, Kinematics: r.Kinematics}
	piece.Pos = r.Pos.Add(r.Attitude.Rotate(arm))
	piece.Vel = r.Vel.Add(r.Attitude.Rotate(r.Spin.Cross(arm).Along(p.Impulse, 1/p.Mass.Total)))
	piece.Attitude = r.Attitude.Mul(p.Frame.Rot).Unit()
	piece.Spin = p.Frame.Rot.Unrotate(r.Spin).Add(p.Mass.Inverse.Apply(twist))
	piece.Upset = geom.Vec{}
	piece.Sense()
	return piece
}
