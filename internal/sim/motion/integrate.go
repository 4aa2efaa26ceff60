package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/aero"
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
func (f *Free) integrate(r *Rigid, dt float64) {
	f.flow.Probing = true
	f.load(r, &r.Surroundings, r.Attitude, r.Spin)
	f.flow.Probing = false
	steps, ease := f.steps(r, dt)
	h, perMass := dt/float64(steps), 1/r.Mass.Total
	momentum := r.Attitude.Rotate(r.Mass.Inertia.Apply(r.Spin))
	flow := &f.flow
	for i := range steps {
		if i > 0 {
			f.load(r, &r.Surroundings, r.Attitude, r.Spin)
		}
		pos := r.Pos.Along(r.Vel, h/2)
		accel := r.Body.Gravity(r.Pos).Along(r.Attitude.Rotate(r.Flight.Force.Along(flow.Force, ease)), perMass)
		vel := r.Vel.Along(accel, h/2)
		attitude := r.Attitude.Along(r.Attitude.Rate(r.Spin), h/2).Unit()
		torque := r.Attitude.Rotate(r.Flight.Torque.Along(flow.Torque, ease))
		var mid Surroundings
		r.sense(&mid, pos, vel)
		f.load(r, &mid, attitude, r.spinFor(attitude, momentum.Along(torque, h/2)))

		felt := r.Flight.Force.Along(flow.Force, ease).Scale(perMass)
		accel = r.Body.Gravity(pos).Add(attitude.Rotate(felt))
		r.Pos, r.Vel = r.Pos.Along(r.Vel, h).Along(accel, h*h/2), r.Vel.Along(accel, h)
		momentum = r.turn(momentum, attitude.Rotate(r.Flight.Torque.Along(flow.Torque, ease)), h)
		r.Felt, r.Upset = felt, flow.Torque
		r.Sense()
	}
}

// load finds the air's force and torque, in f.flow.
func (f *Free) load(r *Rigid, s *Surroundings, attitude geom.Quat, spin geom.Vec) {
	flow := &f.flow
	*flow = aero.Flow{Probing: flow.Probing}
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

// steps divides a tick. If even maxSteps would be unstable, as for a weightless scrap at speed,
// ease weakens the air's loads until they are not.
func (f *Free) steps(r *Rigid, dt float64) (steps int, ease float64) {
	flow, inverse := &f.flow, &r.Mass.Inverse
	rate := flow.Density * flow.Speed / 2
	slide := rate * flow.Area / r.Mass.Total
	damp := rate * max(flow.Leverage.X*inverse.XX, flow.Leverage.Y*inverse.YY, flow.Leverage.Z*inverse.ZZ)
	// No weathercock's swing is faster than this, by Cauchy's inequality on area and leverage.
	swing := math.Sqrt(flow.Speed * math.Sqrt(damp*rate*flow.Area*max(inverse.YY, inverse.ZZ)))
	need := max(slide, damp, swing) * dt / stiffLimit
	if !(need < maxSteps) {
		return maxSteps, maxSteps / need * maxSteps / need
	}
	return max(1+int(need), r.turns(dt)), 1
}

func (r *Rigid) turns(dt float64) int {
	return 1 + int(geom.Clamp(r.Spin.Len()*dt/turnLimit, 0, maxSteps-1))
}

func (r *Rigid) spinFor(attitude geom.Quat, momentum geom.Vec) geom.Vec {
	return r.Mass.Inverse.Apply(attitude.Unrotate(momentum))
}

// turn advances attitude and spin by h under a steady inertial torque, with Runge-Kutta 4, and
// returns the new angular momentum. It needs no forces, so the higher order is cheap.
func (r *Rigid) turn(momentum, torque geom.Vec, h float64) geom.Vec {
	q := r.Attitude
	mid, end := momentum.Along(torque, h/2), momentum.Along(torque, h)
	k1 := q.Rate(r.Spin)
	p := q.Along(k1, h/2)
	k2 := p.Rate(r.spinFor(p, mid))
	p = q.Along(k2, h/2)
	k3 := p.Rate(r.spinFor(p, mid))
	p = q.Along(k3, h)
	k4 := p.Rate(r.spinFor(p, end))
	r.Attitude = q.Along(k1, h/6).Along(k2, h/3).Along(k3, h/3).Along(k4, h/6).Unit()
	r.Spin = r.spinFor(r.Attitude, end)
	return end
}

// tumble turns a coasting vessel under its modules' torque.
func (r *Rigid) tumble(dt float64) {
	if r.Spin.IsZero() && r.Flight.Torque.IsZero() {
		return
	}
	steps := r.turns(dt)
	h := dt / float64(steps)
	momentum := r.Attitude.Rotate(r.Mass.Inertia.Apply(r.Spin))
	for range steps {
		mid := r.Attitude.Along(r.Attitude.Rate(r.Spin), h/2).Unit()
		momentum = r.turn(momentum, mid.Rotate(r.Flight.Torque), h)
	}
}
