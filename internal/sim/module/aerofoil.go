package module

import (
	"math"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// Aerofoil is ModuleAerodynamicLift, the first wing module. Its curves run from 0, flat to the flow,
// to 1, edge on; its factors give kilonewtons; and it lifts towards its top whichever side the air meets.
type Aerofoil struct {
	part.Base
	Area       float64        `cfg:"planformArea" unit:"m²" range:"0,1e6"`
	LiftFactor float64        `cfg:"liftFactor" range:"-1e6,1e6"`
	DragFactor float64        `cfg:"dragFactor" range:"0,1e6"`
	LiftCurve  cfg.FloatCurve `cfg:"liftAoA"`
	DragCurve  cfg.FloatCurve `cfg:"dragAoA"`
	Transform  string         `cfg:"centerOfLiftTransformName|liftTransformName"`

	center part.Transform
}

func newAerofoil() part.Module { return &Aerofoil{Area: 10, LiftFactor: 1, DragFactor: 1} }

// OnLayout finds the centre of lift.
func (a *Aerofoil) OnLayout() {
	a.center = a.Part.Transforms(a.Transform, part.Transform{Pos: a.Part.Def.LiftOffset, Up: geom.V(0, 0, -1)})[0]
}

// AirLoad implements part.AirLoad.
func (a *Aerofoil) AirLoad(f *aero.Flow) {
	if !a.Part.Active {
		return
	}
	v := f.VelocityAt(a.center.Pos)
	dir := v.Unit()
	edge := 1 - math.Abs(dir.Dot(a.center.Up))
	lift, drag := 1000*a.Area*a.LiftFactor*a.LiftCurve.Evaluate(edge), 1000*a.Area*a.DragFactor*a.DragCurve.Evaluate(edge)
	f.Push(a.center.Up.Scale(lift).Along(dir, -drag).Scale(f.Density*v.Dot(v)/2), a.center.Pos, 2*(math.Abs(lift)+math.Abs(drag)))
}

// Arrows shows its lift and drag.
func (a *Aerofoil) Arrows() []part.Arrow { return a.Part.AirArrows(a.center.Pos, a.AirLoad) }
