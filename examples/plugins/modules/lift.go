package main

import (
	"math"

	"github.com/gantry-sim/gantry/plugin"
)

// Lift is a wing. Its curves run from 0, flat to the flow, to 1, edge on, and its factors give kilonewtons.
type Lift struct {
	plugin.Base
	Area       float64      `cfg:"planformArea" unit:"m²" range:"0,1e6"`
	LiftFactor float64      `cfg:"liftFactor"`
	DragFactor float64      `cfg:"dragFactor" range:"0,"`
	LiftCurve  plugin.Curve `cfg:"liftAoA"`
	DragCurve  plugin.Curve `cfg:"dragAoA"`
	Transform  string       `cfg:"centerOfLiftTransformName|liftTransformName"`
	Force      float64      `field:"lift" unit:"N" gui:"Lift" format:"N0"`

	center plugin.Transform
}

// OnLayout finds the centre of lift.
func (l *Lift) OnLayout() { l.center = l.Transforms(l.Transform)[0] }

// OnFixedUpdate pushes with the air that meets that point.
func (l *Lift) OnFixedUpdate(float64) {
	f := l.Flight()
	air := f.AirspeedAt(l.center.Pos)
	heading := air.Unit()
	edge := 1 - math.Abs(heading.Dot(l.center.Up))
	load := 1000 * l.Area * f.Density * air.Dot(air) / 2
	l.Force = load * l.LiftFactor * l.LiftCurve.Evaluate(edge)
	drag := load * l.DragFactor * l.DragCurve.Evaluate(edge)
	l.AddForce(l.center.Up.Scale(l.Force).Sub(heading.Scale(drag)), l.center.Pos)
}
