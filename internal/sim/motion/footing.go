package motion

import (
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/terrain"
)

// lookout spares a vessel that is well above uneven ground from asking for its height in every tick.
// It only ever skips work that would have found nothing, so it need not be saved.
type lookout struct {
	probe *terrain.Probe // nil well above the ground, where it would be most of the motion's memory

	// Where and when the ground was last looked up, and its height there.
	body         *body.Body
	up           geom.Vec // inertial
	time, height float64
	// Within lowland metres of there, if that is positive, the ground is no higher than lowTop.
	lowland, lowTop float64
}

// above reports whether all within reach of r is surely more than gustFloor above the ground at time
// t, however steeply that has risen since the last look.
func (l *lookout) above(r *Rigid, reach, t float64) bool {
	b := r.Body
	if b != l.body {
		return false
	}
	turned := b.Spin * (t - l.time)
	moved := r.Up.Sub(l.up).Along(geom.V(-l.up.Y, l.up.X, 0), -turned).Len() + turned*turned/2
	moved, bottom := moved*b.Radius+reach, r.Altitude-reach-gustFloor
	return moved < l.lowland && bottom > l.lowTop || bottom > l.height+moved*b.Terrain.Steepest()
}

// probeHeight is the gap to the ground, in m, within which a vessel keeps a probe.
const probeHeight = 200

func (l *lookout) equip(gap float64) {
	if gap < probeHeight && l.probe == nil {
		l.probe = new(terrain.Probe)
	} else if gap > 2*probeHeight {
		l.probe = nil
	}
}

// approach reports whether any of r might touch the ground at time t, and if so the clearance of its
// centre of mass. It also keeps r.Shelter up to date.
func (f *Free) approach(r *Rigid, t float64) (clearance float64, near bool) {
	ground, l := r.Body.Terrain, &f.lookout
	reach := r.Radius + r.Mass.Center.Len() + skin
	if ground.Flat() {
		if r.Altitude-reach > ground.Top() {
			return 0, false
		}
		clearance = r.Clearance(t)
		return clearance, clearance < reach
	}
	shelter := 0.0
	if r.Altitude-reach-gustFloor <= ground.Top() && !l.above(r, reach, t) {
		up := r.Body.Turn(t).Unrotate(r.Up)
		l.body, l.up, l.time, l.height = r.Body, r.Up, t, l.probe.Height(ground, up)
		if clearance, l.lowland = r.Altitude-l.height, 0; clearance > gustFloor+reach {
			l.lowland, l.lowTop = ground.Lowland(up)
		}
		l.equip(clearance - reach*(1+ground.Steepest()))
		near = clearance < reach*(1+ground.Steepest()) && r.Altitude-reach < l.probe.Highest(ground, up, reach)
		shelter = geom.Clamp(1-clearance/gustFloor, 0, 1)
	}
	if !r.Gust.IsZero() && shelter != r.Shelter {
		r.Shelter = shelter
		r.Sense()
	}
	return clearance, near
}

// footing is the ground as seen from a vessel's centre of mass, in the assembly's frame.
type footing struct {
	vertical  geom.Vec
	clearance float64

	// For uneven ground; probe is nil on flat.
	probe  *terrain.Probe
	body   *body.Body
	pos    geom.Vec  // in the body's fixed frame
	stance geom.Quat // from the assembly's frame to that
	height float64   // of the ground under pos
}

func (f *Free) footing(r *Rigid, clearance, t float64) footing {
	g := footing{vertical: r.Attitude.Unrotate(r.Up), clearance: clearance}
	if !r.Body.Terrain.Flat() {
		turn := r.Body.Turn(t)
		g.probe, g.body, g.height = f.lookout.probe, r.Body, f.lookout.height
		g.pos, g.stance = turn.Unrotate(r.Pos), turn.Inverse().Mul(r.Attitude)
	}
	return g
}

// under returns how far a ball at arm is sunk into the ground beneath it, and that ground's normal.
func (g *footing) under(arm geom.Vec, radius float64) (sunk float64, normal geom.Vec) {
	rise := 0.0
	if g.probe != nil {
		_, up := g.body.Locate(g.pos.Add(g.stance.Rotate(arm)))
		height, normal := g.probe.Surface(g.body.Terrain, up)
		if rise = height - g.height; normal != up {
			return radius - (g.clearance+arm.Dot(g.vertical)-rise)*normal.Dot(up), g.stance.Unrotate(normal)
		}
	}
	return radius - (g.clearance - rise) - arm.Dot(g.vertical), g.vertical
}

// clears reports whether a ball at arm is clear of the ground. Uneven ground may turn upward under
// the ball, so there it must clear it by as much again.
func (g *footing) clears(arm geom.Vec, radius float64) bool {
	if g.probe == nil {
		return g.clearance+arm.Dot(g.vertical) > radius
	}
	sunk, _ := g.under(arm, 2*radius)
	return sunk < 0
}

// Lean tilts r from the vertical to the ground's normal under it at time t, and returns that normal.
func (r *Rigid) Lean(t float64) geom.Vec {
	var probe terrain.Probe
	turn := r.Body.Turn(t)
	up := turn.Unrotate(r.Up)
	_, normal := probe.Surface(r.Body.Terrain, up)
	if normal == up {
		return r.Up
	}
	normal = turn.Rotate(normal)
	r.Attitude = geom.Between(r.Up, normal).Mul(r.Attitude).Unit()
	return normal
}
