package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

func (c *contacts) velocityAt(arm geom.Vec) geom.Vec { return c.vel.Add(c.spin.Cross(arm)) }

// massAlong is the mass that an impulse along the unit vector dir meets at arm.
func (c *contacts) massAlong(arm, dir geom.Vec) float64 {
	lever := arm.Cross(dir)
	return 1 / (1/c.Mass.Total + lever.Dot(c.Mass.Inverse.Apply(lever)))
}

func (c *contacts) push(arm, impulse geom.Vec) {
	c.vel = c.vel.Along(impulse, 1/c.Mass.Total)
	c.spin = c.spin.Add(c.Mass.Inverse.Apply(arm.Cross(impulse)))
}

// solve is projected Gauss-Seidel: each corner in turn gets the impulse that it lacks, within what
// the ground and Coulomb's friction can give, until none lacks any.
func (c *contacts) solve(dt float64) {
	for range maxPasses {
		var change float64
		for i := range c.list[:c.n] {
			k := &c.list[i]
			rise, mass := c.velocityAt(k.arm).Dot(k.up), c.massAlong(k.arm, k.up)
			press := max(0, k.press+(k.least-rise)*mass)
			if k.wheel != nil {
				press = max(0, k.press+(k.bias-k.yield*rise-k.press)/(1+k.yield/mass))
			}
			c.push(k.arm, k.up.Scale(press-k.press))

			grip := c.hold(k, press, dt)
			c.push(k.arm, grip.Sub(k.grip))
			change += math.Abs(press-k.press) + grip.Sub(k.grip).Len()
			k.press, k.grip = press, grip
		}
		if change < 1e-7*c.Mass.Total {
			return
		}
	}
}

// hold returns the friction impulse that would stop a contact sliding, as far as the ground allows.
func (c *contacts) hold(k *contact, press, dt float64) geom.Vec {
	slip := c.velocityAt(k.arm).Across(k.up)
	var grip geom.Vec
	if k.heading.IsZero() {
		grip = k.grip.Along(slip, -c.massAlong(k.arm, slip.Unit()))
	} else {
		side, most := k.up.Cross(k.heading), rolling*press
		if k.wheel != nil {
			most = min(friction*press, most+k.wheel.Brake*dt)
		}
		along := geom.Clamp(k.grip.Dot(k.heading)-slip.Dot(k.heading)*c.massAlong(k.arm, k.heading), -most, most)
		grip = k.heading.Scale(along).Along(side, k.grip.Dot(side)-slip.Dot(side)*c.massAlong(k.arm, side))
	}
	if size := grip.Len(); size > friction*press {
		return grip.Scale(friction * press / size)
	}
	return grip
}
