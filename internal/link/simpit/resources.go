package simpit

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// amounts names the amount and then the capacity of each resource.
func amounts(resources ...string) (signals []string) {
	for _, r := range resources {
		signals = append(signals, "resource."+r+".amount", "resource."+r+".max")
	}
	return signals
}

// held is for the channels of one resource, where the capacity comes first.
func held(resource string) writer {
	signals := amounts(resource)
	return floats(signals[1], signals[0])
}

func customResources(channel int) writer {
	const signals = 8 // of four resources
	return func(c *connection, w wire.Writer) wire.Writer {
		return c.floats(w, c.link.customSignals[channel*signals:][:signals]...)
	}
}

// heldByStage counts those tanks of a resource that will be dropped first. No signal has that, so a pin
// on the whole vessel's amount shows here too.
func heldByStage(resource string) writer {
	signals, whole := amounts(resource), held(resource)
	return func(c *connection, w wire.Writer) wire.Writer {
		if c.pinned(signals[0]) || c.pinned(signals[1]) {
			return whole(c, w)
		}
		var amount, capacity float64
		c.inspect(func(v *sim.Vessel) {
			first := math.MinInt
			for _, p := range v.Parts {
				for _, t := range p.Tanks {
					if t.Def.Name != resource || p.Leaves() < first {
						continue
					}
					if p.Leaves() > first {
						first, amount, capacity = p.Leaves(), 0, 0
					}
					amount, capacity = amount+t.Amount, capacity+t.Max
				}
			}
		})
		return w.F32(capacity, amount)
	}
}
