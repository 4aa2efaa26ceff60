package module

import (
	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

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
