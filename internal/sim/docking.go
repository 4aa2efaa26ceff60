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
	crowded      bool // another vessel's port is within range
}

// longestReach bounds a port's range, in m.
const longestReach = 10

// dock joins two vessels whose ports have met. Any other pair meets in the next tick.
func (w *World) dock() {
	host, guest := w.findPorts(longestReach, (*berth).captures)
	if host == nil {
		for i := range w.berths {
			*w.berths[i].Shy = *w.berths[i].Shy && w.berths[i].crowded
		}
		return
	}
	if guest.vessel == w.active || host.vessel != w.active && guest.order < host.order {
		host, guest = guest, host
	}
	w.join(host, guest)
}

// nearbyPort is the distance, in m, within which two ports might meet during the longest leap.
const nearbyPort = 50

func (w *World) portsAreNear() bool {
	found, _ := w.findPorts(nearbyPort, func(a, b *berth) bool { return a.at.Sub(b.at).Len() < nearbyPort })
	return found != nil
}

// findPorts returns free ports of two vessels at one body that pass a test, or nils. A sweep along one
// axis keeps it from trying pairs that are more than reach apart.
func (w *World) findPorts(reach float64, test func(a, b *berth) bool) (a, b *berth) {
	w.berths = w.berths[:0]
	for _, v := range w.Vessels {
		for _, port := range v.Ports {
			if d := port.Dock(); d != nil && v.car == nil {
				arm := d.At.Sub(v.Mass.Center)
				w.berths = append(w.berths, berth{
					d, v, len(w.berths), v.Pos.Add(v.Attitude.Rotate(arm)), v.Attitude.Rotate(d.Out), v.Vel.Add(v.Attitude.Rotate(v.Spin.Cross(arm))), false,
				})
			}
		}
	}
	slices.SortFunc(w.berths, func(a, b berth) int { return cmp.Or(cmp.Compare(a.at.X, b.at.X), a.order-b.order) })
	for i := range w.berths {
		for k := i + 1; k < len(w.berths) && w.berths[k].at.X-w.berths[i].at.X < reach; k++ {
			if a, b = &w.berths[i], &w.berths[k]; a.vessel != b.vessel && a.vessel.Body == b.vessel.Body && test(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// captures reports whether two ports are close, face to face and closing gently. It marks those
// that are close as crowded.
func (b *berth) captures(other *berth) bool {
	if other.at.Sub(b.at).Len() >= min(b.Range, other.Range) {
		return false
	}
	b.crowded, other.crowded = true, true
	closing := b.vel.Sub(other.vel)
	return !*b.Shy && !*other.Shy && -b.out.Dot(other.out) > max(b.Facing, other.Facing) && b.Fits(other.Dock) &&
		closing.Dot(b.out) > 0 && closing.Len() < min(b.Speed, other.Speed) && len(b.vessel.Parts)+len(other.vessel.Parts) <= part.MaxParts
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
	g.Reference.Former = &part.Former{ID: g.ID, Name: g.Name}
	v.logf("Docked with %s", g.Name)
	v.Absorb(host.Dock, guest.Dock, geom.Pose{Pos: host.At.Sub(turn.Rotate(guest.At)), Rot: turn})

	v.Pos, v.Vel = v.Pos.Along(apart, share), v.Vel.Along(drift, share)
	v.Spin = v.Mass.Inverse.Apply(v.Attitude.Unrotate(momentum))
	v.Sense()
	v.Wake()
	v.Calm, v.SAS, v.Debris = false, control.Assist{}, v.Debris && g.Debris
	delete(w.byID, g.ID)
	w.Vessels = slices.DeleteFunc(w.Vessels, func(other *Vessel) bool { return other == g })
	w.settleVessel(v)
}
