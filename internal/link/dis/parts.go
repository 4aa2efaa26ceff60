package dis

import (
	"math"
	"slices"

	"github.com/gantry-sim/gantry/internal/entity"
	"github.com/gantry-sim/gantry/internal/ig"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

// travelThreshold is how far a part slides before it is sent: in m, or as a share of its travel.
const travelThreshold = 0.1

var metrics = [...]uint32{
	wire.MetricPosition, wire.MetricX, wire.MetricY, wire.MetricZ, wire.MetricAzimuth, wire.MetricElevation, wire.MetricRotation,
}

// usualMetric is the one that is sent even while it is zero.
func usualMetric(class uint32) uint32 {
	switch class {
	case ig.LandingGear, ig.SpeedBrake:
		return wire.MetricPosition
	case ig.Rudder, ig.Turret, ig.MainRotor:
		return wire.MetricAzimuth
	}
	return wire.MetricElevation
}

// articulate appends the records of some joints, and reports whether they differ from those last sent
// by enough to send again.
func articulate(records []wire.Record, joints []ig.Joint, sent []wire.Record, angleThreshold float64) (_ []wire.Record, moved bool) {
	for i := range joints {
		j := &joints[i]
		for _, metric := range metrics {
			r, value := wire.Record{Parameter: j.Class + metric}, float32(*entity.Measure(j, metric))
			k := slices.IndexFunc(sent, func(old wire.Record) bool { return old.Parameter == r.Parameter })
			if k < 0 && value == 0 && metric != usualMetric(j.Class) || len(records) == entity.MaxRecords {
				continue
			}
			if k < 0 {
				moved = true
			} else if r = sent[k]; r.Value() != value {
				r.Change++
				moved = moved || beyond(metric, float64(r.Value()), float64(value), angleThreshold)
			}
			r.SetValue(value)
			records = append(records, r)
		}
	}
	return records, moved || len(records) != len(sent)
}

// beyond is true too for gear that has reached its stop, so that it is not left ajar until the heartbeat.
func beyond(metric uint32, from, to, angleThreshold float64) bool {
	if metric >= wire.MetricAzimuth {
		return math.Abs(math.Remainder(to-from, 2*math.Pi)) > angleThreshold
	}
	return math.Abs(to-from) > travelThreshold || metric == wire.MetricPosition && (to == 0 || to == 1)
}
