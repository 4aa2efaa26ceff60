package entity

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

// freedom is one way in which an articulated part moves.
type freedom struct {
	parameter   uint32 // class + metric, never a rate's
	value, rate float64
	off         float64 // what was shown less the truth, when the last PDU came
}

func (f *freedom) metric() uint32 { return f.parameter & dis.MetricBits }

func (f *freedom) at(t float64) float64 {
	if f.metric() == dis.MetricPosition {
		return geom.Clamp(f.value+f.rate*t, 0, 1)
	}
	return f.value + f.rate*t
}

// gap is a − b, the short way round for an angle.
func (f *freedom) gap(a, b float64) float64 {
	if f.metric() >= dis.MetricAzimuth {
		return math.Remainder(a-b, 2*math.Pi)
	}
	return a - b
}

// findFreedom relies on the freedoms being sorted.
func findFreedom(all []freedom, parameter uint32) (int, bool) {
	return slices.BinarySearchFunc(all, parameter, func(f freedom, p uint32) int { return int(int64(f.parameter>>1) - int64(p>>1)) })
}

// readFreedoms pairs each value with its rate. It reports whether every one was a number.
func readFreedoms(all []freedom, records []dis.Record) (_ []freedom, ok bool) {
	all, ok = all[:0], true
	for _, r := range records {
		metric, x := r.Parameter&dis.MetricBits, float64(r.Value())
		if r.Kind != dis.Articulated || metric == 0 || metric > dis.MetricRotation+1 {
			continue
		}
		if !(math.Abs(x) <= maxRate) {
			ok = false
			continue
		}
		parameter := (r.Parameter - 1) | 1
		i, found := findFreedom(all, parameter)
		if !found {
			all = slices.Insert(all, i, freedom{parameter: parameter})
		}
		if parameter == r.Parameter {
			all[i].value = x
		} else {
			all[i].rate = x
		}
	}
	return all, ok
}

// appendJoints adds a joint for each class, t seconds on, with a share of what is being smoothed away.
func appendJoints(joints []ig.Joint, all []freedom, t, share float64) []ig.Joint {
	first := len(joints)
	for i := range all {
		f := &all[i]
		if class := f.parameter &^ dis.MetricBits; len(joints) == first || joints[len(joints)-1].Class != class {
			joints = append(joints, ig.Joint{Class: class})
		}
		*Measure(&joints[len(joints)-1], f.metric()) += f.at(t) + f.off*share
	}
	return joints
}

// Measure is the field of a joint that a metric moves. A part extends along its own x.
func Measure(j *ig.Joint, metric uint32) *float64 {
	switch metric {
	case dis.MetricPosition:
		return &j.Position
	case dis.MetricY:
		return &j.Offset.Y
	case dis.MetricZ:
		return &j.Offset.Z
	case dis.MetricAzimuth:
		return &j.Azimuth
	case dis.MetricElevation:
		return &j.Elevation
	case dis.MetricRotation:
		return &j.Roll
	}
	return &j.Offset.X
}
