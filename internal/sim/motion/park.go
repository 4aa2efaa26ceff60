package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// A vessel on the ground is parked once it has been this still for restTime.
const (
	restSpeed = 0.005 // m/s
	restSpin  = 0.001 // rad/s
	restTime  = 1.0   // s
)

// Park fixes r to the ground where it is at time t.
func (f *Free) Park(r *Rigid, t float64) {
	turn := r.Body.Turn(t)
	f.Parked, f.Coasting, f.Smooth, f.Still = true, false, false, 0
	f.Spot, f.Stance = turn.Unrotate(r.Pos.Sub(r.Attitude.Rotate(r.Mass.Center))), turn.Inverse().Mul(r.Attitude).Unit()
	f.stand(r, t)
}

// stand carries a parked vessel round with the ground.
func (f *Free) stand(r *Rigid, t float64) {
	turn := r.Body.Turn(t)
	r.Attitude = turn.Mul(f.Stance)
	r.Pos = turn.Rotate(f.Spot.Add(f.Stance.Rotate(r.Mass.Center)))
	r.Vel, r.Spin = r.Body.GroundVelocity(r.Pos), r.Attitude.Unrotate(geom.V(0, 0, r.Body.Spin))
	r.Landed, r.Upset = true, geom.Vec{}
	r.Felt = r.Attitude.Unrotate(r.Body.GroundVelocity(r.Vel).Sub(r.Body.Gravity(r.Pos)))
	r.Sense()
}

// A parked vessel wakes when its modules' force changes by this share of its weight, or their
// torque by its weight times this many metres.
const (
	wakeForce  = 0.001
	wakeTorque = 0.02
)

// disturbed reports whether a vessel that was at rest might now move.
func (f *Free) disturbed(r *Rigid) bool {
	perMass, gravity := 1/r.Mass.Total, r.Body.Mu/r.Pos.Dot(r.Pos)
	return r.Flight.Stirred || f.Push.Along(r.Flight.Force, -perMass).Len() > wakeForce*gravity ||
		f.Twist.Along(r.Flight.Torque, -perMass).Len() > wakeTorque*gravity
}

// rest counts the time that a vessel has been still under a steady load, and then parks it.
func (f *Free) rest(r *Rigid, vel, spin geom.Vec, t, dt float64) {
	if f.Still += dt; vel.Len() > restSpeed || spin.Len() > restSpin || f.disturbed(r) {
		f.Still, f.Push, f.Twist = 0, r.Flight.Force.Scale(1/r.Mass.Total), r.Flight.Torque.Scale(1/r.Mass.Total)
	} else if f.Still >= restTime {
		f.Park(r, t)
	}
}

// Depth is how far the assembly reaches below its centre of mass, when up in its frame is up.
func (r *Rigid) Depth(up geom.Vec) float64 {
	depth := math.Inf(-1)
	for _, p := range r.Parts {
		for _, c := range p.Shape.Corners() {
			depth = max(depth, r.Mass.Center.Sub(p.Point(c)).Dot(up))
		}
	}
	for _, w := range r.Wheels {
		if w.Down() {
			depth = max(depth, r.Mass.Center.Sub(w.Hub).Dot(up)+w.Radius-part.Sag*w.Travel)
		}
	}
	return depth
}
