package part

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// Arrow is a force, for drawing. Its vectors are in the assembly's frame.
type Arrow struct {
	Kind      string // "thrust", "lift", "drag" or "ground"
	At, Force geom.Vec
}

// arrowed is a module that can show its present forces. It is asked only when someone looks.
type arrowed interface{ Arrows() []Arrow }

// ArrowsOf returns the forces that a module puts on its part now. It changes nothing.
func ArrowsOf(m Module) []Arrow {
	if a, ok := m.(arrowed); ok && m.Common().Enabled {
		return a.Arrows()
	}
	return nil
}

// AirArrows splits what an air load does in the present flight into lift and drag.
func (p *Part) AirArrows(at geom.Vec, load func(*aero.Flow)) []Arrow {
	f := p.Flight()
	flow := aero.Flow{Velocity: f.Airspeed, Center: p.Assembly.Mass.Center, Speed: f.Airspeed.Len(), Density: f.Air.Density, Mach: f.Mach}
	if flow.Speed*flow.Density == 0 {
		return nil
	}
	if load(&flow); flow.Force.IsZero() {
		return nil
	}
	lift := flow.Force.Across(f.Airspeed.Unit())
	return []Arrow{{"lift", at, lift}, {"drag", at, flow.Force.Sub(lift)}}
}
