package sim

import (
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Sighting is a vessel as someone who stands on its body sees it. Its motion is that of its
// assembly's origin, in the body's fixed frame.
type Sighting struct {
	ID, Name string
	Type     string // as the signal vessel.type has it
	Debris   bool
	Body     *body.Body
	geom.Pose
	Vel, Acc geom.Vec
	Spin     geom.Vec // rad/s, in its own axes
	Groups   control.Groups
	// Assembly may be read, but only while the View lasts. It has no parts if the vessel is destroyed.
	Assembly *part.Assembly
}

// Sight returns the active vessel.
func (view View) Sight() Sighting {
	v := view.w.active
	return v.sighting(v.Body.Turn(view.Time()))
}

// Sightings appends the vessels at a body that have parts, oldest first.
func (view View) Sightings(list []Sighting, b *body.Body) []Sighting {
	turn := b.Turn(view.Time())
	for _, v := range view.w.Vessels {
		if v.Body == b && !v.Destroyed() {
			list = append(list, v.sighting(turn))
		}
	}
	return list
}

func (v *Vessel) sighting(turn geom.Quat) Sighting {
	v.locate()
	b, arm := v.Body, v.Attitude.Rotate(v.Mass.Center)
	pos := v.Pos.Sub(arm)
	spin := v.Attitude.Rotate(v.Spin).Sub(geom.V(0, 0, b.Spin))
	vel := v.GroundSpeed().Sub(spin.Cross(arm))
	// GroundVelocity is a cross product with the body's spin: these are the Coriolis and centrifugal shares.
	acc := b.Gravity(v.Pos).Add(v.Attitude.Rotate(v.Felt)).Sub(b.GroundVelocity(v.GroundSpeed().Scale(2).Add(b.GroundVelocity(v.Pos))))
	return Sighting{
		ID: v.ID, Name: v.Name, Type: v.kind(), Debris: v.Debris, Body: b, Groups: v.Controls.Groups, Assembly: v.Assembly,
		Pose: geom.Pose{Pos: turn.Unrotate(pos), Rot: turn.Inverse().Mul(v.Attitude)},
		Vel:  turn.Unrotate(vel), Acc: turn.Unrotate(acc.Sub(spin.Cross(spin.Cross(arm)))), Spin: v.Attitude.Unrotate(spin),
	}
}

// Pace is the world's seconds in a real one: its warp, or 0 while it is paused.
func (view View) Pace() float64 {
	if view.w.Paused {
		return 0
	}
	return view.w.Warp
}

// Blast is the loss of some parts. Like the flight log, it changes nothing; unlike it, it is not saved.
type Blast struct {
	Body *body.Body
	At   geom.Vec // in its fixed frame
	Size float64  // m, of the largest part
}

// blasts keeps the latest, in a ring.
type blasts struct {
	count uint64
	ring  [32]Blast
}

// Blasts appends those that are kept of the blasts after the first seen, and returns how many there have been.
func (view View) Blasts(list []Blast, seen uint64) ([]Blast, uint64) {
	b := &view.w.blasts
	size := uint64(len(b.ring))
	for i := max(seen, b.count-min(b.count, size)); i < b.count; i++ {
		list = append(list, b.ring[i%size])
	}
	return list, b.count
}

// blast notes a part that a vessel has lost. Its centre of mass was at center.
func (w *World) blast(v *Vessel, center geom.Vec, lost *part.Part) {
	at := v.Pos.Add(v.Attitude.Rotate(lost.Point(lost.Shape.Center).Sub(center)))
	b := &w.blasts
	b.ring[b.count%uint64(len(b.ring))] = Blast{v.Body, v.Body.Turn(w.Time()).Unrotate(at), lost.Shape.Size.Len()}
	b.count++
}
