package aero

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The ratios are from the tables of isentropic flow and of Rayleigh's pitot formula.
func TestPitot(t *testing.T) {
	for mach, want := range map[float64]float64{0.5: 1.1862, 1: 1.8929, 2: 5.6404, 3: 12.061} {
		if got := pitot(mach, 1.4); math.Abs(got/want-1) > 1e-4 {
			t.Errorf("at Mach %g: %g; want %g", mach, got, want)
		}
		if got := Indicated(mach, seaLevelPressure, 1.4); math.Abs(got/(mach*seaLevelSound)-1) > 1e-8 {
			t.Errorf("at Mach %g at sea level it shows %g m/s", mach, got)
		}
	}
}

// Whatever the shape and the flow, the air takes energy from a hull and never gives it.
func TestHullOnlyResists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "x") }
		vector := func(size float64) geom.Vec {
			return geom.V(number(-size, size), number(-size, size), number(-size, size))
		}
		h := Hull{Faces: new(Faces)}
		for range 3 {
			var faces [6]Face
			for i := range faces {
				faces[i] = Face{number(0.1, 10), number(0.1, 1.2)}
			}
			h.Add(&faces, geom.Euler(number(0, 6), number(-1, 1), number(0, 6)), vector(5))
		}
		still := Flow{Velocity: vector(1000).Add(geom.V(0, 0, 1000.5)), Center: vector(2), Density: number(1e-6, 5), Mach: number(0, 30)}
		still.Speed = still.Velocity.Len()
		spinning := still
		spinning.Spin = vector(3)
		h.Load(&still)
		h.Load(&spinning)
		if !(still.Force.Dot(still.Velocity) < 0) || spinning.Torque.Sub(still.Torque).Dot(spinning.Spin) > 1e-9*still.Force.Len() {
			t.Fatalf("force %v, damping %v", still.Force, spinning.Torque.Sub(still.Torque))
		}
	})
}

func FuzzCube(f *testing.F) {
	f.Add("A, 1,0.7,1, 1,0.7,1, 2,0.9,1, 2,0.9,1, 1,0.7,1, 1,0.7,1, 0,0,0, 1,2,1")
	f.Fuzz(func(t *testing.T, text string) {
		var c Cube
		if c.UnmarshalText([]byte(text)) == nil && !(c.AxialDrag() >= 0 && c.Size.Finite()) {
			t.Errorf("accepted %+v", c)
		}
	})
}
