package sim

import (
	"cmp"
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// berth is a free port, in its body's inertial frame.
type berth struct {
	*part.Dock
	vessel       *Vessel
	order        int
	at, out, vel geom.Vec
}

// longestReach bounds a port's range, in m.
const longestReach = 10

// dock joins vessels whose ports have met. A sweep along one axis keeps it from trying every pair.
func (w *World) dock() {
	w.berths = w.berths[:0]
	for _, v := range w.Vessels {
		for _, port := range v.Ports {
			if d := port.Dock(); d != nil {
				arm := d.At.Sub(v.Mass.Center)
				w.berths = append(w.berths, berth{
					d, v, len(w.berths), v.Pos.Add(v.Attitude.Rotate(arm)), v.Attitude.Rotate(d.Out), v.Vel.Add(v.Attitude.Rotate(v.Spin.Cross(arm))),
				})
			}
		}
	}
	if len(w.berths) < 2 {
		return
	}
	slices.SortFunc(w.berths, func(a, b berth) int { return cmp.Or(cmp.Compare(a.at.X, b.at.X), a.order-b.order) })
	for i := range w.berths {
		for k := i + 1; k < len(w.berths) && w.berths[k].at.X-w.berths[i].at.X < longestReach; k++ {
			host, guest := &w.berths[i], &w.berths[k]
			if !host.captures(guest) {
				continue
			}
			if guest.vessel == w.active || host.vessel != w.active && guest.order < host.order {
				host, guest = guest, host
			}
			w.join(host, guest)
			return // the list is now out of date; any other pair meets in the next tick
		}
	}
}

// captures reports whether two ports are close, face to face and closing gently. Ports that have
// just parted are moving apart, so they do not catch again.
func (b *berth) captures(other *berth) bool {
	if b.vessel == other.vessel || b.vessel.Body != other.vessel.Body || len(b.vessel.Parts)+len(other.vessel.Parts) > part.MaxParts {
		return false
	}
	closing := b.vel.Sub(other.vel)
	return other.at.Sub(b.at).Len() < min(b.Range, other.Range) && -b.out.Dot(other.out) > max(b.Facing, other.Facing) &&
		closing.Dot(b.out) > 1e-3 && closing.Len() < min(b.Speed, other.Speed) && b.Fits(other.Dock)
}

// join pulls the guest square onto the host's port and makes one vessel of them, with the same
// centre of mass, momentum and angular momentum that the two had.
func (w *World) join(host, guest *berth) {
	v, g := host.vessel, guest.vessel
	share := g.Mass.Total / (v.Mass.Total + g.Mass.Total)
	apart, drift := g.Pos.Sub(v.Pos), g.Vel.Sub(v.Vel)
	momentum := v.Attitude.Rotate(v.Mass.Inertia.Apply(v.Spin)).Add(g.Attitude.Rotate(g.Mass.Inertia.Apply(g.Spin))).
		Along(apart.Cross(drift), v.Mass.Total*share)

	turn := v.Attitude.Inverse().Mul(geom.Between(guest.out, host.out.Neg())).Mul(g.Attitude).Unit()
	g.Reference.FormerID, g.Reference.FormerName = g.ID, g.Name
	v.logf("Docked with %s", g.Name)
	v.Absorb(host.Dock, guest.Dock, geom.Pose{Pos: host.At.Sub(turn.Rotate(guest.At)), Rot: turn})

	v.Pos, v.Vel = v.Pos.Along(apart, share), v.Vel.Along(drift, share)
	v.Spin = v.Mass.Inverse.Apply(v.Attitude.Unrotate(momentum))
	v.Sense()
	v.motion, v.Calm, v.SAS, v.Debris = v.motion.Fork(&v.Rigid, w.Time()), false, control.Assist{}, v.Debris && g.Debris
	delete(w.byID, g.ID)
	w.Vessels = slices.DeleteFunc(w.Vessels, func(other *Vessel) bool { return other == g })
	w.settleVessel(v)
}
