package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

func (f *Free) coast(r *Rigid, t, dt float64) {
	if !f.Coasting || r.Shifting {
		f.Coasting, f.Epoch, f.Start = true, t, r.State
	}
	r.State = f.Start.After(r.Body.Mu, t-f.Epoch+dt)
	r.Landed, r.Felt, r.Upset = false, geom.Vec{}, geom.Vec{}
	r.Sense()
}

// handOver passes the vessel to the body whose sphere of influence it is in at time t.
func (f *Free) handOver(r *Rigid, t float64) {
	distance := r.Pos.Len()
	if b := r.Body; distance > b.SOI {
		f.rebase(r, b.Parent, b.StateAt(t), 1)
		return
	}
	for _, moon := range r.Body.Moons {
		if near, far := reach(moon); distance > near && distance < far {
			if s := moon.StateAt(t); r.Pos.Sub(s.Pos).Len() < moon.SOI {
				f.rebase(r, moon, s, -1)
				return
			}
		}
	}
}

func (f *Free) rebase(r *Rigid, to *body.Body, by orbit.State, sign float64) {
	r.Body, r.Pos, r.Vel = to, r.Pos.Along(by.Pos, sign), r.Vel.Along(by.Vel, sign)
	f.Coasting = false
	r.Sense()
}

// reach is the band of distances from its parent that a moon's sphere of influence can cover.
func reach(moon *body.Body) (near, far float64) {
	o := moon.Orbit
	return o.SemiMajorAxis*(1-o.Eccentricity) - moon.SOI, o.SemiMajorAxis*(1+o.Eccentricity) + moon.SOI
}

// Horizon implements Motion. Each boundary that the orbit can reach allows its distance divided by
// the greatest speed of approach, so a leap never passes through one.
func (f *Free) Horizon(r *Rigid, t float64) float64 {
	if f.Parked {
		return math.Inf(1)
	}
	if !f.Coasting {
		return 0
	}
	c, b := orbit.Through(r.State, r.Body.Mu), r.Body
	distance, floor := r.Pos.Len(), b.Radius+r.floor()
	fastest := math.Sqrt(max(b.Mu*(2/max(c.Periapsis(), b.Radius)-c.Alpha), 1e-9))
	seconds := math.Inf(1)
	if c.Periapsis() < floor {
		seconds = (distance - floor) / fastest
	}
	if c.Apoapsis() > b.SOI {
		seconds = min(seconds, (b.SOI-distance)/fastest)
	}
	for _, moon := range b.Moons {
		if near, far := reach(moon); c.Apoapsis() > near && c.Periapsis() < far {
			gap := r.Pos.Sub(moon.StateAt(t).Pos).Len() - moon.SOI
			seconds = min(seconds, gap/(fastest+math.Sqrt(2*b.Mu/(near+moon.SOI))))
		}
	}
	return max(0, seconds)
}

// Leap implements Motion.
func (f *Free) Leap(r *Rigid, t, dt float64) {
	if f.Parked {
		f.stand(r, t+dt)
		return
	}
	f.coast(r, t, dt)
	f.handOver(r, t+dt)
}
