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

// Coefficients is a body whose drag and damping are known as an engineer would give them. They act
// at the part's origin and about its axes.
type Coefficients struct {
	part.Base
	Area  float64 `cfg:"referenceArea" unit:"m²" range:"0,1e6"`
	Span  float64 `cfg:"span" unit:"m" range:"0,1e4"`
	Chord float64 `cfg:"chord" unit:"m" range:"0,1e4"`
	Drag  float64 `cfg:"dragCoefficient" range:"0,1e3"`
	Roll  float64 `cfg:"rollDamping" range:"-1e3,1e3"` // Clp, Cmq and Cnr, per radian: negative damps
	Pitch float64 `cfg:"pitchDamping" range:"-1e3,1e3"`
	Yaw   float64 `cfg:"yawDamping" range:"-1e3,1e3"`
}

func newCoefficients() part.Module { return new(Coefficients) }

// AirLoad implements part.AirLoad.
func (c *Coefficients) AirLoad(f *aero.Flow) {
	p := c.Part
	v := f.VelocityAt(p.Pos)
	half := f.Density * v.Len() / 2 * c.Area
	f.Push(v.Scale(-half*c.Drag), p.Pos, 2*c.Area*c.Drag)
	arms := geom.V(c.Roll*c.Span*c.Span, c.Pitch*c.Chord*c.Chord, c.Yaw*c.Span*c.Span).Scale(0.5)
	f.Torque = f.Torque.Add(p.Rot.Rotate(arms.Mul(p.Rot.Unrotate(f.Spin)).Scale(half)))
	f.Leverage = f.Leverage.Along(p.Rot.Rotate(arms).Abs(), c.Area)
}

// Arrows shows its drag.
func (c *Coefficients) Arrows() []part.Arrow { return c.Part.AirArrows(c.Part.Pos, c.AirLoad) }
