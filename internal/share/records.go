package share

import (
	"errors"
	"math"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// This file lays a vessel's state out as the numbers of its records, and reads it back.

var errRecord = errors.New("a record of the wrong form")

func bit(b bool) float64 { return signal.Flag(b).Num }

// short rounds to what takes four bytes on the wire.
func short(f float64) float64 { return float64(float32(f)) }

func appendVec(to []float64, v geom.Vec) []float64 { return append(to, v.X, v.Y, v.Z) }
func appendShort(to []float64, values ...float64) []float64 {
	for _, f := range values {
		to = append(to, short(f))
	}
	return to
}

// The lengths of a Motion record.
const (
	railMotion     = 4
	standingMotion = 5
	flyingMotion   = 17
)

func appendMotion(to []float64, s *sim.Shared) []float64 {
	m := &s.Motion
	to = append(to, float64(m.Frame))
	switch {
	case s.Rail:
		return append(to, bit(m.Reversed), m.Offset, short(m.Speed))
	case m.Standing:
		return appendVec(append(to, 0), m.Pos)
	}
	q := m.Attitude
	return appendShort(appendVec(appendVec(to, m.Pos), m.Vel), q.X, q.Y, q.Z, q.W, m.Spin.X, m.Spin.Y, m.Spin.Z, m.Gust.X, m.Gust.Y, m.Gust.Z)
}

func readMotion(f []float64, m *sim.SharedMotion) error {
	vec := func(i int) geom.Vec { return geom.V(f[i], f[i+1], f[i+2]) }
	switch len(f) {
	case railMotion:
		*m = sim.SharedMotion{Reversed: f[1] != 0, Offset: f[2], Speed: f[3], Standing: f[3] == 0}
	case standingMotion:
		*m = sim.SharedMotion{Standing: true, Pos: vec(2)}
	case flyingMotion:
		*m = sim.SharedMotion{Pos: vec(1), Vel: vec(4), Attitude: geom.Quat{X: f[7], Y: f[8], Z: f[9], W: f[10]}, Spin: vec(11), Gust: vec(14)}
	default:
		return errRecord
	}
	m.Frame = index(f[0])
	return nil
}

func index(f float64) int { return int(geom.Clamp(f, 0, math.MaxInt32)) }

// appendCouplings gives a rail vehicle's ends, each a slot, an end and bits; or a free vessel's shape.
func appendCouplings(to []float64, s *sim.Shared, slots map[string]int) []float64 {
	if !s.Rail {
		return append(to, float64(s.Shape), bit(s.Piloted))
	}
	for _, e := range s.Ends {
		to = append(to, float64(slots[e.Vessel]), float64(e.End), float64(e.Bits))
	}
	return to
}

// readCouplings leaves the neighbours' slots in near, since their names may come later.
func readCouplings(f []float64, s *sim.Shared, near *[2]int) error {
	switch len(f) {
	case 2:
		s.Shape, s.Piloted = uint32(geom.Clamp(f[0], 0, math.MaxUint32)), f[1] != 0
	case 6:
		for i := range near {
			near[i], s.Ends[i] = index(f[3*i]), sim.SharedEnd{End: index(f[3*i+1]) & 1, Bits: uint8(index(f[3*i+2]))}
		}
	default:
		return errRecord
	}
	return nil
}

// near reports whether two lists agree within a tolerance.
func near(a, b []float64, tolerance float64) bool {
	if len(a) != len(b) {
		return false
	}
	for i, f := range a {
		if math.Abs(f-b[i]) > tolerance {
			return false
		}
	}
	return true
}
