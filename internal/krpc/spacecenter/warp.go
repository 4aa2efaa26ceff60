package spacecenter

import (
	"cmp"
	"math"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
)

type warpMode int32

const (
	railsWarp warpMode = iota
	physicsWarp
	noWarp
)

const maxPhysicsFactor = 3

// warpState maps the game's two warps onto the world's one.
type warpState struct {
	base    float64 // the world's warp when scripts first came, which to them is no warp
	physics float64 // the world's warp, if a script asked for it as physics warp
}

func (s *warpState) meet(w *sim.World) {
	if s.base == 0 || w.Warp < s.base {
		s.base = cmp.Or(w.WarpAfter, w.Warp)
	}
}

func (s *warpState) read(c *service.Call) (mode warpMode, factor int32, rate float64) {
	w := world(c)
	s.meet(w)
	switch rate = w.Warp / s.base; {
	case rate <= 1:
		return noWarp, 0, 1
	case w.Warp == s.physics:
		return physicsWarp, int32(math.Round(rate)) - 1, rate
	}
	for int(factor)+1 < len(sim.WarpRates) && (factor == 0 || sim.WarpRates[factor+1] <= rate) {
		factor++
	}
	return railsWarp, factor, rate
}

func (s *warpState) factor(c *service.Call, of warpMode) int32 {
	if mode, factor, _ := s.read(c); mode == of {
		return factor
	}
	return 0
}

func (s *warpState) order(c *service.Call, rate float64) sim.Command {
	s.meet(world(c))
	return command(sim.Active, "sim.warp", min(s.base*rate, sim.MaxWarp))
}

// mostRails is the highest factor of the game's rails warp. It allows none under thrust or in flight through air.
func mostRails(v *sim.Vessel, throttle float64) int32 {
	if !v.Landed && (throttle > 0 || v.Altitude < v.Body.AirDepth()) {
		return 0
	}
	return int32(len(sim.WarpRates) - 1)
}

func (s *center) addWarp() {
	service.NewEnum[warpMode](s.Service, "WarpMode", "How time is being sped up.", "Rails", "Physics", "None")
	s.Get("WarpMode", "How time is being sped up.", func(c *service.Call) warpMode { mode, _, _ := s.warp.read(c); return mode })
	s.Get("WarpRate", "How many times faster than usual.", func(c *service.Call) float32 { _, _, rate := s.warp.read(c); return float32(rate) })
	s.Get("WarpFactor", "The step of either warp.", func(c *service.Call) float32 { _, factor, _ := s.warp.read(c); return float32(factor) })
	s.Prop("RailsWarpFactor", "0 to 7, for 1 to 100,000 times. Setting it closes the throttle.",
		func(c *service.Call) int32 { return s.warp.factor(c, railsWarp) },
		func(c *service.Call, factor int32) error {
			v := world(c).Find(sim.Active)
			s.warp.physics = 0
			commands := []sim.Command{s.warp.order(c, sim.WarpRates[max(0, min(factor, mostRails(v, 0)))])}
			if factor > 0 && v.Controls.Throttle > 0 {
				commands = append(commands, command(v.ID, "control.throttle", 0.0))
			}
			return c.Do(commands...)
		})
	s.Prop("PhysicsWarpFactor", "0 to 3, for 1 to 4 times. The tick stays the same, so the flight does too.",
		func(c *service.Call) int32 { return s.warp.factor(c, physicsWarp) },
		func(c *service.Call, factor int32) error {
			order := s.warp.order(c, float64(1+max(0, min(factor, maxPhysicsFactor))))
			s.warp.physics = order.Value.Num
			return c.Do(order)
		})
	most := func(c *service.Call) int32 { v := world(c).Find(sim.Active); return mostRails(v, v.Controls.Throttle) }
	s.Get("MaximumRailsWarpFactor", "7, or 0 under thrust or in flight through air.", most)
	s.Method("CanRailsWarpAt(factor=1)", "Whether that factor is allowed now.", func(c *service.Call, factor int32) bool { return factor >= 0 && factor <= most(c) })
	s.Method("WarpTo(ut, maxRailsRate=100000, maxPhysicsRate=2)", "Returns at a time, having got there as fast as it can. The rates are ignored, since they would change nothing but the wait.",
		func(c *service.Call, t float64, _, _ float32) error {
			if err := finite(t); err != nil || t <= c.View.Time() {
				return err
			}
			if err := c.Do(s.warp.order(c, 1), command(sim.Active, "sim.warpTo", t)); err != nil {
				return err
			}
			end := world(c).WarpEnd
			c.Client.OnLeave(&s.warp, func(c *service.Call) {
				if end != 0 && world(c).WarpEnd == end {
					_ = set(c, sim.Active, "sim.warpTo", 0.0) // there is no one left to tell
				}
			})
			return c.Until(func() bool { return world(c).WarpEnd == 0 })
		})
}
