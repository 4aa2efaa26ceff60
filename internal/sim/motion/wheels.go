package motion

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/part"
)

// leastUpright is the cosine of the lean past which a strut no longer bears.
const leastUpright = 0.3

// gatherWheels adds the wheels that touch. Their springs are solved implicitly along with the rigid
// contacts, so a stiff one needs no shorter step.
func (c *contacts) gatherWheels(dt float64) {
	down := 0.0
	for _, w := range c.Wheels {
		if w.Down() {
			down++
		}
	}
	for _, w := range c.Wheels {
		if !w.Down() {
			continue
		}
		arm := w.Hub.Sub(c.Mass.Center)
		squeeze, up := c.under(arm, w.Radius)
		if squeeze <= 0 || w.Strut.Dot(up) < leastUpright {
			continue
		}
		w.Contact.Compression = min(squeeze, w.Travel)
		arm = arm.Along(up, w.Contact.Compression-w.Radius)
		mass, spring := c.Mass.Total/down, w.Spring
		if spring == 0 {
			spring = mass * c.Body.Mu / c.Pos.Dot(c.Pos) / (part.Sag * w.Travel)
		}
		k := contact{arm: arm, up: up, height: -squeeze, wheel: w}
		k.bias = dt * spring * (w.Contact.Compression + c.velocityAt(arm).Dot(up)*dt/2)
		k.yield = dt * (2*w.Damping*math.Sqrt(spring*mass) + spring*dt/2)
		if w.Rolls {
			k.heading = w.Heading.Across(up).Unit()
		} else if speed := c.velocityAt(arm).Len(); scrape*speed > w.Part.Def.CrashTolerance {
			c.crush(w.Part, speed)
		}
		c.keep(k)
		if squeeze > w.Travel { // it has hit its stop, which still lets it roll
			first := c.n
			c.crush(w.Part, c.strike(w.Part, arm, up, w.Travel-squeeze, 0, dt))
			if c.n > first {
				c.list[first].heading = k.heading
			}
		}
	}
}
