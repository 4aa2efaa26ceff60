package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const (
	// stiffLimit is the most that the fastest aerodynamic motion may advance in one step, in radians.
	stiffLimit = 0.5
	// turnLimit is the most that the vessel may turn in one step, in radians.
	turnLimit = 0.1
	maxSteps  = 200 // in one tick
)

// integrate advances by the midpoint rule, in as many steps as the air and the spin call for.
// Angular momentum, not spin, is integrated, so that it is kept exactly where no torque acts.
//
// The load that carries the state to the middle of a step need only be right to first order, so in
// smooth flight the last tick's serves, and the air is worked out once a tick instead of twice.
func (f *Free) integrate(r *Rigid, dt float64) {
	steps, ease, flow := 1, 1.0, &f.flow
	if flow.Force, flow.Torque = f.AirForce, r.Upset; !f.Smooth {
		f.load(r, &r.Surroundings, r.Attitude, r.Spin)
		steps, ease = f.steps(r, dt)
	}
	h, perMass := dt/float64(steps), 1/r.Mass.Total
	momentum := r.Mass.Inertia.Apply(r.Spin)
	for i := range steps {
		if i > 0 {
			f.load(r, &r.Surroundings, r.Attitude, r.Spin)
			momentum = r.Mass.Inertia.Apply(r.Spin)
		}
		// Gravity is wanted only at the middle, which is known well enough before any force is.
		pos := r.Pos.Along(r.Vel, h/2)
		gravity := r.Body.Gravity(pos)
		vel := r.Vel.Along(gravity, h/2).Along(r.Attitude.Rotate(r.Flight.Force.Along(flow.Force, ease)), perMass*h/2)
		half := geom.Step(r.Spin.Scale(h / 2))
		attitude := r.Attitude.Mul(half)
		var mid Surroundings
		r.sense(&mid, pos, vel)
		f.load(r, &mid, attitude, r.Mass.Inverse.Apply(half.Unrotate(momentum.Along(r.Flight.Torque.Along(flow.Torque, ease), h/2))))

		r.Felt, r.Upset = r.Flight.Force.Along(flow.Force, ease).Scale(perMass), flow.Torque
		accel := gravity.Add(attitude.Rotate(r.Felt))
		r.Pos, r.Vel = r.Pos.Along(r.Vel, h).Along(accel, h*h/2), r.Vel.Along(accel, h)
		r.turn(momentum, half.Rotate(r.Flight.Torque.Along(flow.Torque, ease)), h)
		r.Sense()
	}
	f.AirForce, f.Smooth = flow.Force, steps == 1 && f.gentle(r, dt)
}

// load finds the air's force and torque, in f.flow.
func (f *Free) load(r *Rigid, s *Surroundings, attitude geom.Quat, spin geom.Vec) {
	flow := &f.flow
	flow.Force, flow.Torque, flow.Area, flow.Leverage, flow.Density = geom.Vec{}, geom.Vec{}, 0, geom.Vec{}, 0
	if s.Air.Density == 0 {
		return
	}
	flow.Velocity = attitude.Unrotate(s.Airspeed)
	flow.Spin = spin.Sub(attitude.Unrotate(geom.V(0, 0, r.Body.Spin))) // the air turns with the body
	flow.Center, flow.Density, flow.Speed = r.Mass.Center, s.Air.Density, flow.Velocity.Len()
	flow.Mach = flow.Speed / s.Air.SpeedOfSound
	if flow.Speed > 1e-9 {
		r.Hull.Load(flow)
	}
	if len(r.Wings.List) > 0 {
		r.Wings.Load(flow)
	}
	for _, d := range r.Drags {
		if d.Area > 0 {
			d.Load(flow)
		}
	}
	for _, l := range r.AirLoads {
		l.AirLoad(flow)
	}
}

// stiffness returns how fast the air could slow the vessel or its spin, in 1/s, and the fourth power
// of how fast it could swing it: no weathercock is faster, by Cauchy's inequality on area and leverage.
func (f *Free) stiffness(r *Rigid) (slow, swing4 float64) {
	flow, inverse := &f.flow, &r.Mass.Inverse
	rate := flow.Density * flow.Speed / 2
	damp := rate * greater(flow.Leverage.X*inverse.XX, greater(flow.Leverage.Y*inverse.YY, flow.Leverage.Z*inverse.ZZ))
	return greater(rate*flow.Area/r.Mass.Total, damp), flow.Speed * flow.Speed * damp * rate * flow.Area * greater(inverse.YY, inverse.ZZ)
}

// greater is cheaper than the built-in max, which orders NaN and ±0.
func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

// gentle reports whether steps would return 1, without its square roots.
func (f *Free) gentle(r *Rigid, dt float64) bool {
	slow, swing4 := f.stiffness(r)
	k := dt / stiffLimit
	return slow*k < 1 && swing4*k*k*k*k < 1 && r.Spin.Dot(r.Spin)*dt*dt < turnLimit*turnLimit
}

// steps divides a tick. If even maxSteps would be unstable, as for a weightless scrap at speed,
// ease weakens the air's loads until they are not.
func (f *Free) steps(r *Rigid, dt float64) (steps int, ease float64) {
	slow, swing4 := f.stiffness(r)
	need := max(slow, math.Sqrt(math.Sqrt(swing4))) * dt / stiffLimit
	if !(need < maxSteps) {
		return maxSteps, maxSteps / need * maxSteps / need
	}
	return max(1+int(need), r.turns(dt)), 1
}

func (r *Rigid) turns(dt float64) int {
	return 1 + int(geom.Clamp(r.Spin.Len()*dt/turnLimit, 0, maxSteps-1))
}

// slowTurn is the angle in one step, in radians, below which the midpoint rule turns a body as
// truly as Runge-Kutta 4 would, to within 1e-9 rad.
const slowTurn = 0.002

// turn advances attitude and spin by h under a steady torque. The angular momentum and the torque
// are given in the assembly's frame as it is at the start, which stays still for the step.
func (r *Rigid) turn(momentum, torque geom.Vec, h float64) {
	spinAt := func(q geom.Quat, momentum geom.Vec) geom.Vec { return r.Mass.Inverse.Apply(q.Unrotate(momentum)) }
	mid, end := momentum.Along(torque, h/2), momentum.Along(torque, h)
	var q geom.Quat
	if r.Spin.Dot(r.Spin)*h*h < slowTurn*slowTurn {
		q = geom.Step(spinAt(geom.Step(r.Spin.Scale(h/2)), mid).Scale(h))
	} else {
		q = geom.Identity()
		k1 := q.Rate(r.Spin)
		p := q.Along(k1, h/2)
		k2 := p.Rate(spinAt(p, mid))
		p = q.Along(k2, h/2)
		k3 := p.Rate(spinAt(p, mid))
		p = q.Along(k3, h)
		k4 := p.Rate(spinAt(p, end))
		q = q.Along(k1, h/6).Along(k2, h/3).Along(k3, h/3).Along(k4, h/6).Unit()
	}
	r.Attitude, r.Spin = r.Attitude.Mul(q).Renormalised(), spinAt(q, end)
}

// tumble turns a coasting vessel under its modules' torque.
func (r *Rigid) tumble(dt float64) {
	if r.Spin.IsZero() && r.Flight.Torque.IsZero() {
		return
	}
	steps := r.turns(dt)
	h := dt / float64(steps)
	for range steps {
		r.turn(r.Mass.Inertia.Apply(r.Spin), geom.Step(r.Spin.Scale(h/2)).Rotate(r.Flight.Torque), h)
	}
}

// AirLoad returns the force and the torque, in inertial axes, that some air would put on the
// assembly at an inertial airspeed, an attitude and a spin. It leaves the flight as it is.
func (r *Rigid) AirLoad(b *body.Body, air *body.Air, airspeed geom.Vec, attitude geom.Quat, spin geom.Vec) (force, torque geom.Vec) {
	var trial Free
	trial.load(&Rigid{Assembly: r.Assembly, Body: b}, &Surroundings{Air: *air, Airspeed: airspeed}, attitude, spin)
	return attitude.Rotate(trial.flow.Force), attitude.Rotate(trial.flow.Torque)
}
