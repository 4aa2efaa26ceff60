package sim

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/pilot"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

func aircraftSignals() []*Signal {
	wind := func(name, unit, help string, most float64, at func(*body.Wind) *float64) *Signal {
		s := number(name, unit, help, func(v *Vessel) float64 { return *at(v.Wind) })
		return s.within(0, most).settable(func(v *Vessel, value signal.Value) {
			changed := *v.Wind
			*at(&changed) = value.Num
			v.world.SetWind(changed)
		})
	}
	target := func(name, unit, help string, most float64, at func(*pilot.Targets) *float64) *Signal {
		s := number(name, unit, help, func(v *Vessel) float64 { return min(most, max(0, *at(&v.Targets))) })
		return s.within(0, most).settable(func(v *Vessel, value signal.Value) { *at(&v.Targets) = value.Num })
	}
	return []*Signal{
		wind("wind.speed", "m/s", "at sea level", 500, func(w *body.Wind) *float64 { return &w.Speed }),
		wind("wind.direction", "deg", "where it blows from", 360, func(w *body.Wind) *float64 { return &w.Direction }),
		wind("wind.turbulence", "m/s", "root mean square of the gusts, along each axis", 50, func(w *body.Wind) *float64 { return &w.Turbulence }),
		target("pilot.heading", "deg", "for the hold autopilot", 360, func(t *pilot.Targets) *float64 { return &t.Heading }),
		target("pilot.altitude", "m", "for the hold autopilot", 1e6, func(t *pilot.Targets) *float64 { return &t.Altitude }),
		target("pilot.speed", "m/s", "indicated, for the hold autopilot", 1e4, func(t *pilot.Targets) *float64 { return &t.Speed }),
	}
}

// gearPosition is the mean of all the gear; fixed gear is down, and a vessel with none reads 0.
func (v *Vessel) gearPosition() float64 {
	var sum, count float64
	for _, w := range v.Wheels {
		sum, count = sum+w.Position, count+1
	}
	for i := 0; len(v.Wheels) == 0 && i < len(v.Parts); i++ { // gear that only folds, with no wheel
		for _, m := range v.Parts[i].Modules {
			if g, ok := m.(interface{ GearPosition() float64 }); ok {
				sum, count = sum+g.GearPosition(), count+1
			}
		}
	}
	return sum / max(1, count)
}

func (v *Vessel) gearMoving() bool {
	return slices.ContainsFunc(v.Wheels, func(w *part.Wheel) bool { return w.Position > 0 && w.Position < 1 })
}
