package aero

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The game's wing curves: by the sine of the angle of attack, and by Mach number.
var (
	wingLift     = Table{{0, 0}, {0.259, 0.511}, {0.5, 0.903}, {0.707, 0.593}, {1, 0}}
	wingLiftMach = Table{{0, 1}, {0.3, 0.5}, {1, 0.125}, {5, 0.0625}, {25, 0.05}}
	wingDrag     = Table{{0, 0.01}, {0.342, 0.06}, {0.5, 0.24}, {0.707, 1.7}, {1, 2.4}}
	wingDragMach = Table{{0, 0.35}, {0.15, 0.125}, {0.9, 0.275}, {1.1, 0.75}, {1.4, 0.4}, {2, 0.3}, {5, 0.22}}
)

// The areas that one unit of deflectionLiftCoeff stands for, in m².
const (
	wingLiftArea = 36
	wingDragArea = 15
)

// Wing is a flat lifting surface, in the vessel's frame.
type Wing struct {
	At, Normal geom.Vec
	Lift, Drag float64 // in units of deflectionLiftCoeff
}

// Load adds the wing's lift, along its normal, and its drag, along the flow.
func (w *Wing) Load(f *Flow) {
	v := f.VelocityAt(w.At)
	speed := v.Len()
	if speed == 0 {
		return
	}
	sine := v.Dot(w.Normal) / speed
	q, area := 0.5*f.Density*speed*speed, w.Lift*wingLiftArea*wingLiftMach.At(f.Mach)
	lift := -math.Copysign(q*area*wingLift.At(math.Abs(sine)), sine)
	drag := -q * w.Drag * wingDragArea * wingDragMach.At(f.Mach) * wingDrag.At(math.Abs(sine))
	f.Push(w.Normal.Scale(lift).Along(v, drag/speed), w.At, 2*area)
}
