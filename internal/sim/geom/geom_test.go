package geom

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/gantry-sim/gantry/internal/seeded"
)

func TestEulerTurnsAsPilotsExpect(t *testing.T) {
	// In north, east and down: heading east, nose 30° up, right wing straight down the slope.
	q := Euler(math.Pi/2, math.Pi/6, math.Pi/2)
	if nose := q.Rotate(V(1, 0, 0)); nose.Sub(V(0, math.Sqrt(3)/2, -0.5)).Len() > 1e-15 {
		t.Errorf("nose %v", nose)
	}
	if wing := q.Rotate(V(0, 1, 0)); wing.Sub(V(0, 0.5, math.Sqrt(3)/2)).Len() > 1e-15 {
		t.Errorf("wing %v", wing)
	}
	if heading, _, roll := Euler(1, math.Pi/2+0.002, 0).Euler(); math.Abs(heading-1) > 1e-9 || roll != 0 {
		t.Errorf("just past the vertical: heading %g, roll %g", heading, roll)
	}
}

func TestRotationsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "x") }
		angles, v := V(number(0.01, 6.2), number(-1.5, 1.5), number(-3.1, 3.1)), V(number(1, 2), number(-2, 2), number(-2, 2))
		q := Euler(angles.X, angles.Y, angles.Z)
		m, turned, axis := q.Mat(), q.Rotate(v), q.RotationVector()
		inertia := Diagonal(V(1, 2, 3), q)
		inverse := inertia.Inverse()
		for name, pair := range map[string][2]Vec{
			"Euler":          {V(q.Euler()), angles},
			"Mat":            {m.Apply(v), turned},
			"Unrotate":       {q.Unrotate(turned), v},
			"FromAxes":       {FromAxes(q.Rotate(V(1, 0, 0)), q.Rotate(V(0, 1, 0)), q.Rotate(V(0, 0, 1))).Rotate(v), turned},
			"RotationVector": {AxisAngle(axis.Unit(), axis.Len()).Rotate(v), turned},
			"Step":           {Step(v.Scale(0.005)).Rotate(turned), AxisAngle(v.Unit(), v.Len()*0.005).Rotate(turned)},
			"Between":        {Between(v.Unit(), turned.Unit()).Rotate(v), turned},
			"Diagonal":       {inertia.Apply(turned), q.Rotate(v.Mul(V(1, 2, 3)))},
			"Inverse":        {inverse.Apply(inertia.Apply(v)), v},
		} {
			if pair[0].Sub(pair[1]).Len() > 1e-9 {
				t.Fatalf("%s gives %v; want %v", name, pair[0], pair[1])
			}
		}
	})
}
