package module

import (
	"math"

	"github.com/gantry-sim/gantry/internal/sim/aero"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// ControlSurface is a wing of which a share turns with the stick. Where it lies decides which
// axes it serves, and which way it moves.
type ControlSurface struct {
	LiftingSurface
	Range       float64 `cfg:"ctrlSurfaceRange,deg" unit:"deg" range:"-3.2,3.2"`
	Share       float64 `cfg:"ctrlSurfaceArea" range:"0,100"`
	Speed       float64 `cfg:"actuatorSpeed,deg" unit:"rad/s" range:"0,"`
	Limit       float64 `cfg:"authorityLimiter" field:",persist,control" unit:"%" range:"-150,150" gui:"Authority" format:"F0" category:"Control surface"`
	IgnoreRoll  bool    `cfg:"ignoreRoll" field:",persist,control"`
	IgnorePitch bool    `cfg:"ignorePitch" field:",persist,control"`
	IgnoreYaw   bool    `cfg:"ignoreYaw" field:",persist,control"`
	Stuck       bool    `cfg:"stuck" field:",persist,control" gui:"Stuck" category:"Faults"`
	Deflection  float64 `cfg:"deflectionRadians" field:"deflection,persist" unit:"deg" range:"-1,1" gui:"Deflection" format:"F1" category:"Control surface"`

	moving        *aero.Wing
	normal, ahead geom.Vec // at rest
	// What follows from where it lies, worked out again when the centre of mass or a setting changes.
	center      geom.Vec
	mixed       bool
	ways        geom.Vec // ±1 for each axis that it serves, else 0
	lever, arms geom.Vec // torque per unit of force about those axes, without and with its sign
	reach       float64  // rad at full stick
}

// greatestDeflection is well past the stall, where more would only give less, in radians.
const greatestDeflection = 0.6

func newControlSurface() part.Module {
	return &ControlSurface{LiftingSurface: LiftingSurface{Coefficient: 1.5, OwnDrag: true}, Range: 15 * geom.Degree, Share: 1, Speed: 25 * geom.Degree, Limit: 100}
}

// OnLayout adds the fixed share and the moving one.
func (c *ControlSurface) OnLayout() {
	if c.Share < 1 {
		c.lay(1-c.Share, c.Share)
	} else {
		c.lay(1)
	}
	moving := &c.wings()[c.last-c.first]
	nose := c.Part.Assembly.Home().Rot.Rotate(geom.V(1, 0, 0))
	c.mixed, c.normal, c.ahead = false, moving.Normal, nose.Across(moving.Normal).Unit()
	c.turn(moving)
}

// turn sets the moving share's angle: a positive deflection lifts along the normal.
func (c *ControlSurface) turn(w *aero.Wing) {
	// The half-angle form needs no sine, and always gives a unit vector.
	t := c.Deflection / 2
	t += t * t * t / 3
	k := 1 / (1 + t*t)
	w.Normal = c.normal.Scale((1-t*t)*k).Along(c.ahead, -2*t*k)
}

// OnChange has the axes worked out again.
func (c *ControlSurface) OnChange(string) { c.mixed = false }

// mix has it serve each axis that gets a fair share of its torque.
func (c *ControlSurface) mix() {
	a := c.Part.Assembly
	c.moving, c.center, c.mixed = &a.Wings.List[c.last], a.Mass.Center, true
	arm := c.moving.At.Sub(c.center).Cross(c.normal)
	least := 0.04 * arm.Dot(arm)
	way := func(arm float64, ignored bool) float64 {
		if ignored || arm*arm <= least {
			return 0
		}
		return math.Copysign(1, arm)
	}
	c.ways = geom.V(way(arm.X, c.IgnoreRoll), way(arm.Y, c.IgnorePitch), way(arm.Z, c.IgnoreYaw))
	c.reach = geom.Clamp(c.Range*c.Limit*0.01, -greatestDeflection, greatestDeflection)
	c.lever, c.arms = arm.Mul(c.ways).Scale(math.Abs(c.reach)), arm.Mul(c.ways.Abs())
}

// Update follows the stick.
func (c *ControlSurface) Update(dt float64) {
	a := c.Part.Assembly
	if !c.mixed || c.center != a.Mass.Center {
		c.mix()
	}
	if c.Stuck {
		return
	}
	f := &a.Flight
	trim := c.ways.Y * f.Input.Trim
	if want := c.reach * geom.Clamp(c.ways.Dot(f.Input.Turn)+trim, -1, 1); want != c.Deflection {
		c.Deflection = geom.Clamp(want, c.Deflection-c.Speed*dt, c.Deflection+c.Speed*dt)
		c.turn(c.moving)
	}
	strength := f.DynamicPressure * c.moving.Steepness(f.Mach)
	f.Authority = f.Authority.Along(c.lever, strength)
	// What it does to one axis for the sake of another is, to that axis, an upset like any other.
	own := c.ways.Mul(f.Input.Turn).Scale(c.reach)
	lag := c.Deflection - c.reach*trim - own.X - own.Y - own.Z
	f.Steered = f.Steered.Along(c.arms.Mul(own.Add(geom.V(lag, lag, lag))), strength)
}

// Fault implements part.Faulty.
func (c *ControlSurface) Fault() (kind string, failed *bool) { return "surface", &c.Stuck }
