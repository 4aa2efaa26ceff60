package figure

import (
	"math"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// joint is the one part that stands for its class.
type joint struct {
	class uint32
	value *float64
	gain  float64
	merit float64 // the best of a class is kept
}

// importance orders the joints, since some protocols carry only the first few.
var importance = [...]uint32{ig.LandingGear, ig.Rudder, ig.LeftAileron, ig.RightAileron, ig.LeftFlap, ig.RightFlap, ig.Elevator}

func jointsOf(a *part.Assembly) (joints []joint) {
	best := map[uint32]joint{}
	offer := func(j joint) {
		if old, ok := best[j.class]; !ok || j.merit > old.merit {
			best[j.class] = j
		}
	}
	for _, w := range a.Wheels {
		j := joint{class: ig.LandingGear, value: &w.Position, gain: 1}
		if _, folds := find[*module.Deployment](w.Part); folds {
			j.merit = 1
		}
		offer(j)
	}
	for _, p := range a.Parts {
		arm := p.Point(p.Shape.Center).Sub(a.Mass.Center)
		if c, ok := find[*module.ControlSurface](p); ok {
			offer(surface(c, arm))
		}
		if f, _, ok := flap(p); ok {
			offer(joint{sided(arm, ig.LeftFlap, ig.RightFlap), &f.Position, flapAngle, math.Abs(arm.Y)})
		}
	}
	for _, class := range importance {
		if j, ok := best[class]; ok {
			joints = append(joints, j)
		}
	}
	return joints
}

// surface sorts a control surface by the axis about which it has the most leverage.
func surface(c *module.ControlSurface, arm geom.Vec) joint {
	axis := geom.V(1, 0, 0).Cross(c.Normal())
	switch {
	case math.Abs(axis.Z) > math.Abs(axis.Y):
		return joint{ig.Rudder, &c.Deflection, math.Copysign(1, axis.Z), -arm.X}
	case !c.IgnoreRoll && math.Abs(arm.Y) > math.Abs(arm.X):
		return joint{sided(arm, ig.LeftAileron, ig.RightAileron), &c.Deflection, math.Copysign(1, axis.Y), math.Abs(arm.Y)}
	}
	return joint{ig.Elevator, &c.Deflection, math.Copysign(1, axis.Y), -arm.X}
}

func sided(arm geom.Vec, left, right uint32) uint32 {
	if arm.Y < 0 {
		return left
	}
	return right
}

// Joints appends the vessel's articulated parts as DIS knows them, the most important first.
func (r *Rig) Joints(dst []ig.Joint) []ig.Joint {
	for _, j := range r.joints {
		out := ig.Joint{Class: j.class}
		switch value := *j.value * j.gain; j.class {
		case ig.LandingGear:
			out.Position = value
		case ig.Rudder:
			out.Azimuth = value
		default:
			out.Elevation = value
		}
		dst = append(dst, out)
	}
	return dst
}
