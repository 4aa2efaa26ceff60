package rail

import "math"

// pull applies the couplings within a set, and parts those that give way.
func (r *Railway) pull(s *set, dt float64) {
	for i := range s.joints {
		j := &s.joints[i]
		a, b, e := j.a, j.b, j.near
		outA, outB := outward(j.endA), outward(j.endB)
		gap, slack := r.gap(a, j.endA, b), math.Inf(1)
		if e.Links&Hook != 0 {
			if slack = e.Slack; slack != j.slack {
				slack = max(j.slack, min(slack, gap))
				e.Slack, j.far.Slack = slack, slack
			}
		}
		rate := -a.Speed*outA - b.Speed*outB
		force := j.force(gap, rate, slack)
		if gap < -j.stroke {
			force = j.crush(force, rate, (a.perMass+b.perMass)*dt)
		}
		if force > j.strength || gap > hoseReach && e.Links&Hook == 0 || gap < -a.half-b.half {
			r.tear(j, force)
			continue
		}
		e.Force, j.far.Force = force, force
		a.force += force * outA
		b.force += force * outB
	}
}

// tear breaks a joint's hook, or else pulls its hoses and cables apart.
func (r *Railway) tear(j *joint, force float64) {
	left := j.near.Links &^ Hook
	if left != j.near.Links {
		r.Logf(j.a, "The coupling between %s and %s broke at %.0f kN", j.a.ID, j.b.ID, min(force, 1e12)/1000)
	} else {
		r.Logf(j.a, "Torn apart between %s and %s: %v", j.a.ID, j.b.ID, left)
		if left&Hose != 0 {
			j.near.Venting, j.far.Venting = true, true
		}
		left = 0
	}
	j.near.Force, j.far.Force = 0, 0
	r.Force(j.a, j.endA, j.b, j.endB, left)
}

const (
	hundredKmh = 100 / 3.6 // m/s
	// curveDrag times the gauge over the radius is a curve's resistance, as a share of weight.
	curveDrag = 0.5
	// sliding is the share of its adhesion that a wheel keeps in a full slide.
	sliding = 0.25
)

// grip is the coefficient of adhesion at a speed.
func (r *Railway) grip(speed float64) float64 { return r.Adhesion * (28 + speed) / (14 + speed) }

// roll moves a set's cars by a leapfrog step, and reports whether any moved. Brakes and resistance
// are dry friction: they stop a car dead, and hold it against any lesser force.
func (r *Railway) roll(s *set, dt float64) (moved bool) {
	rate := 1 / dt
	for _, c := range s.cars {
		on := c.section
		if on == nil || c.Offset < on.from || c.Offset >= on.to {
			on = r.Tracks[c.Track].sectionAt(c.Offset)
			c.section = on
		}
		facing, speed := c.facing(), math.Abs(c.Speed)
		u := speed * (1 / hundredKmh)
		drag := c.weight * ((c.Body.A+u*(c.Body.B+u*c.Body.C))*0.001 + curveDrag*r.Gauge*math.Abs(on.curvature))
		push, hold := c.force+c.Push-c.weight*on.grade*facing, c.braking()
		if c.force = 0; c.Motors != nil {
			var effort float64
			effort, hold = r.wheels(c, hold, dt)
			push += effort
		} else if hold > c.weight*r.Adhesion && hold > c.weight*r.grip(speed) {
			hold = c.weight * r.grip(speed) * slide(speed)
		}
		was, kick := c.Speed, dt*c.perMass
		switch free, most := was+push*kick, (drag+hold)*kick; {
		case free > most:
			c.Speed = free - most
		case free < -most:
			c.Speed = free + most
		default:
			c.Speed = 0
		}
		if c.Accel = (c.Speed - was) * rate; c.Speed == 0 {
			moved = moved || was != 0
			continue
		}
		moved, c.Distance = true, c.Distance+math.Abs(c.Speed)*dt
		if c.Offset += c.Speed * dt * facing; c.Offset < on.from || c.Offset > on.to {
			r.cross(c)
		}
	}
	return moved
}

// slide is the share of its adhesion that a wheel keeps while it slips at a speed.
func slide(speed float64) float64 { return sliding + (1-sliding)/(1+speed/2) }

// fastest bounds a speed, in m/s, whatever pushes.
const fastest = 300

// cross carries a car that has left its track onto the next.
func (r *Railway) cross(c *Car) {
	c.Speed = max(-fastest, min(c.Speed, fastest))
	for {
		side, past := r.beyond(c.Place)
		if side < 0 {
			return
		}
		t := &r.Tracks[c.Track]
		e := &t.exits[side]
		if e.kind == bufferStop { // it has crushed its buffers, and half of itself
			c.Offset, c.Speed = float64(side)*t.Length, 0
			return
		}
		to := r.pass(e)
		r.leave(c)
		c.Place, c.section = r.enter(c.Place, side, past, to), nil
		r.join(c, to.side)
	}
}
