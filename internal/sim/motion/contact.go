package motion

import (
	"fmt"
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

const (
	friction    = 0.8
	rolling     = 0.02 // resistance of a free wheel, as a share of its load
	scrape      = 0.25 // the share of its speed along the ground that counts against a part that does not roll
	skin        = 0.02 // m above the ground within which a corner counts as touching
	maxContacts = 24   // the deepest are kept
	maxPasses   = 60
)

// contact is a corner at the ground. Its vectors are in the assembly's frame.
type contact struct {
	arm    geom.Vec // from the centre of mass
	up     geom.Vec // the ground's normal
	height float64  // along that
	least  float64  // the least upward speed that it may end with
	press  float64  // impulse so far, N·s
	grip   geom.Vec

	// A wheel presses like a spring: its impulse is bias − yield × its upward speed.
	wheel       *part.Wheel
	bias, yield float64
	heading     geom.Vec // along the ground; zero for a foot
}

// contacts solves for the ground's impulses. Impulses, unlike springs, are stable at any tick rate.
type contacts struct {
	*Rigid
	footing
	vel, spin geom.Vec // relative to the ground
	depth     float64  // of the deepest corner that holds
	out       geom.Vec // and the ground's normal there
	n         int
	list      [maxContacts]contact
}

// touch applies the ground after a tick of free flight that ended at time t.
func (f *Free) touch(r *Rigid, t, dt float64) {
	if r.Landed {
		for _, w := range r.Wheels {
			*w.Contact = part.WheelContact{}
		}
	}
	r.Landed = false
	if clearance, near := f.approach(r, t); near {
		f.collide(r, clearance, t, dt)
	}
}

func (f *Free) collide(r *Rigid, clearance, t, dt float64) {
	c := contacts{
		Rigid: r, footing: f.footing(r, clearance, t), vel: r.Attitude.Unrotate(r.GroundSpeed()),
		spin: r.Spin.Sub(r.Attitude.Unrotate(geom.V(0, 0, r.Body.Spin))),
	}
	c.gatherWheels(dt)
	for _, p := range r.Parts {
		c.gather(p, dt)
	}
	if r.Landed = c.n > 0; !r.Landed {
		f.Still = 0
		return
	}
	vel, spin := c.vel, c.spin
	c.solve(dt)
	vel, spin = c.vel.Sub(vel), c.spin.Sub(spin)
	for _, k := range c.list[:c.n] {
		if k.wheel != nil {
			eased := vel.Add(spin.Cross(k.arm)).Dot(k.up) * dt / 2
			*k.wheel.Contact = part.WheelContact{Load: k.press / dt, Compression: max(0, k.wheel.Contact.Compression-eased)}
		}
	}

	// The ground pushed all through the tick, so it also takes back half a tick of travel. Without
	// that, a vessel that friction should hold would creep.
	lift := 0.0
	if c.depth > 0 {
		lift = max(0, c.depth-vel.Dot(c.out)*dt/2)
	}
	r.Pos = r.Pos.Add(r.Attitude.Rotate(vel.Scale(dt/2).Along(c.out, lift)))
	r.Vel, r.Spin = r.Vel.Add(r.Attitude.Rotate(vel)), r.Spin.Add(spin)
	r.Attitude = r.Attitude.Along(r.Attitude.Rate(spin), dt/2).Unit()
	r.Felt = r.Flight.Force.Add(f.flow.Force).Scale(1/r.Mass.Total).Along(vel, 1/dt)
	r.Sense()

	f.rest(r, c.vel, c.spin, t, dt)
}

// gather adds a part's corners that are at the ground, and destroys it if one hit too fast. A part
// that is crushed slows the rest by no more than it could bear.
func (c *contacts) gather(p *part.Part, dt float64) {
	if c.clears(p.Point(p.Shape.Center).Sub(c.Mass.Center), p.Shape.Size.Len()/2+skin) {
		return
	}
	var hardest float64
	for _, corner := range p.Shape.Corners() {
		arm := p.Point(corner).Sub(c.Mass.Center)
		sunk, up := c.under(arm, 0)
		hardest = max(hardest, c.strike(p, arm, up, -sunk, scrape, dt))
	}
	c.crush(p, hardest)
}

// strike adds a rigid point of a part if it is at the ground, and returns its speed if the blow is
// too hard. Its speed along the ground counts towards the blow by a share.
func (c *contacts) strike(p *part.Part, arm, up geom.Vec, height, share, dt float64) (excess float64) {
	if height > skin {
		return 0
	}
	vel := c.velocityAt(arm)
	k, fall := contact{arm: arm, up: up, height: height, least: -max(0, height) / dt}, -vel.Dot(up)
	switch {
	case fall < 0 && -fall > share*vel.Len() || math.Hypot(fall, share*vel.Across(up).Len()) <= p.Def.CrashTolerance:
		if -height > c.depth {
			c.depth, c.out = -height, up
		}
	case height > 0:
		return 0 // it hits in the next tick, at its full speed
	default:
		excess, k.least = vel.Len(), min(0, p.Def.CrashTolerance-fall)
	}
	c.keep(k)
	return excess
}

func (c *contacts) crush(p *part.Part, speed float64) {
	if speed == 0 {
		return
	}
	if p.Destroy(); c.HasCommander() {
		c.Notes = append(c.Notes, part.Note{Part: p.ID, Text: fmt.Sprintf("%s hit the ground at %.1f m/s", p.Def.Title, speed)})
	}
}

func (c *contacts) keep(k contact) {
	if c.n < maxContacts {
		c.list[c.n] = k
		c.n++
		return
	}
	highest := 0
	for i := range c.list {
		if c.list[i].height > c.list[highest].height {
			highest = i
		}
	}
	if k.height < c.list[highest].height {
		c.list[highest] = k
	}
}
