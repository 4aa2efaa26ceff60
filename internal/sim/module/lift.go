package module

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// LiftingSurface is a wing or fin.
type LiftingSurface struct {
	part.Base
	Coefficient float64 `cfg:"deflectionLiftCoeff" range:"0,1e6" gui:"Lift rating" format:"F2" category:"Wing"`
	OwnDrag     bool    `cfg:"useInternalDragModel"`
	Transform   string  `cfg:"liftTransformName"`
	Axis        string  `cfg:"transformDir"`

	wing aero.Wing
}

func newLiftingSurface() part.Module { return &LiftingSurface{Coefficient: 1.5, OwnDrag: true} }

// OnLayout places the wing. By default its normal is the part file's z axis.
func (l *LiftingSurface) OnLayout() {
	normal, ok := map[string]geom.Vec{"X": {Y: 1}, "Y": {X: 1}}[l.Axis]
	if !ok {
		normal = geom.V(0, 0, 1)
	}
	t := l.Part.Transforms(l.Transform, part.Transform{Pos: l.Part.Def.LiftOffset, Up: normal})[0]
	if l.wing = (aero.Wing{At: t.Pos, Normal: t.Up, Lift: l.Coefficient}); l.OwnDrag {
		l.wing.Drag = l.Coefficient
	}
}

// AirLoad implements part.AirLoad.
func (l *LiftingSurface) AirLoad(f *aero.Flow) { l.wing.Load(f) }

// Arrows shows its lift and drag.
func (l *LiftingSurface) Arrows() []part.Arrow { return l.Part.AirArrows(l.wing.At, l.AirLoad) }
