package entity

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/ig"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

func drawVector(t *rapid.T, name string, size float32) dis.Vector {
	g := rapid.Float32Range(-size, size)
	return dis.Vector{g.Draw(t, name), g.Draw(t, name), g.Draw(t, name)}
}

// axesOf is the standard's matrix, whose rows are the entity's axes. It shares no code with Track.
func axesOf(angles dis.Vector) [3]geom.Vec {
	sψ, cψ := math.Sincos(float64(angles[0]))
	sθ, cθ := math.Sincos(float64(angles[1]))
	sφ, cφ := math.Sincos(float64(angles[2]))
	return [3]geom.Vec{
		geom.V(cθ*cψ, cθ*sψ, -sθ),
		geom.V(sφ*sθ*cψ-cφ*sψ, sφ*sθ*sψ+cφ*cψ, sφ*cθ),
		geom.V(cφ*sθ*cψ+sφ*sψ, cφ*sθ*sψ-sφ*cψ, cφ*cθ),
	}
}

func axesGap(q geom.Quat, axes [3]geom.Vec) (gap float64) {
	for i, unit := range []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		gap = max(gap, q.Rotate(unit).Sub(axes[i]).Len())
	}
	return gap
}

// integrate steps a PDU's equations of motion by Runge–Kutta.
func integrate(e *dis.EntityState, seconds float64) (pos geom.Vec, axes [3]geom.Vec) {
	number := int(e.Model)
	in := func(models ...int) float64 {
		for _, m := range models {
			if m == number {
				return 1
			}
		}
		return 0
	}
	v, w, a := vec(e.Velocity).Scale(1-in(1)), vec(e.Spin), vec(e.Acceleration)
	a = a.Along(w.Cross(v), -in(8, 9)).Scale(in(4, 5, 8, 9))

	type state [4]geom.Vec // three axes and a position
	rate := func(s state, t float64) (d state) {
		world := func(u geom.Vec) geom.Vec { return s[0].Scale(u.X).Along(s[1], u.Y).Along(s[2], u.Z) }
		for i := range 3 {
			d[i] = world(w).Cross(s[i])
		}
		if d[3] = v.Along(a, t); number >= 6 {
			d[3] = world(d[3])
		}
		return d
	}
	along := func(s, d state, k float64) state {
		for i := range s {
			s[i] = s[i].Along(d[i], k)
		}
		return s
	}
	axes = axesOf(e.Angles)
	s, h := state{axes[0], axes[1], axes[2], PointVec(e.Position)}, seconds/1000
	for i := range 1000 {
		t := float64(i) * h
		k1 := rate(s, t)
		k2 := rate(along(s, k1, h/2), t+h/2)
		k3 := rate(along(s, k2, h/2), t+h/2)
		s = along(along(along(along(s, k1, h/6), k2, h/3), k3, h/3), rate(along(s, k3, h), t+h), h/6)
	}
	if in(3, 4, 7, 8) == 1 {
		axes = [3]geom.Vec(s[:3])
	}
	return s[3], axes
}

func TestEveryModelAgreesWithIntegration(t *testing.T) {
	for model := dis.Static; model <= dis.FVB; model++ {
		t.Run(model.String(), rapid.MakeCheck(func(t *rapid.T) {
			e := dis.EntityState{
				Model: model, Position: dis.Point{4e6, 1e6, -4e6}, Angles: drawVector(t, "angle", 7),
				Velocity: drawVector(t, "velocity", 300), Acceleration: drawVector(t, "acceleration", 50),
				Spin: drawVector(t, "spin", rapid.SampledFrom([]float32{0, 1e-7, 0.02, 1}).Draw(t, "most spin")),
			}
			seconds, track := float64(rapid.IntRange(0, 50).Draw(t, "tenths"))/10, TrackOf(&e)
			got := track.At(seconds)
			pos, axes := integrate(&e, seconds)
			if miss, gap := got.Pos.Sub(pos).Len(), axesGap(got.Rot, axes); miss > 1e-5 || gap > 1e-8 {
				t.Fatalf("off by %g m and %g rad", miss, gap)
			}
			const h = 1e-3
			before, after := track.At(seconds-h), track.At(seconds+h)
			if miss := after.Pos.Sub(before.Pos).Scale(0.5 / h).Sub(got.Vel).Len(); miss > 0.01 {
				t.Fatalf("the velocity is not the position's rate, by %g m/s", miss)
			}
			if miss := after.Vel.Sub(before.Vel).Scale(0.5 / h).Sub(got.Acc).Len(); miss > 0.01 {
				t.Fatalf("the acceleration is not the velocity's rate, by %g m/s²", miss)
			}
		}))
	}
}

// A level turn's true acceleration is all centripetal, so the body-axis models must fly a circle.
func TestASteadyTurnCloses(t *testing.T) {
	for _, model := range []dis.Model{dis.RPB, dis.RVB} {
		track := TrackOf(&dis.EntityState{Model: model, Velocity: dis.Vector{100}, Spin: dis.Vector{2: 0.25}, Acceleration: dis.Vector{1: 25}})
		if half, whole := track.Position(4*math.Pi), track.Position(8*math.Pi); half.Sub(geom.V(0, 800, 0)).Len() > 1e-9 || whole.Len() > 1e-9 {
			t.Errorf("%v: at %v half way round, and then %v", model, half, whole)
		}
	}
}

func TestAnglesSurviveTheEquator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		near := rapid.SampledFrom([]float64{0, 1e-15, -1e-9, 1e-5, -0.008, 0.7})
		up := body.Up(near.Draw(t, "latitude"), rapid.Float64Range(-4, 4).Draw(t, "longitude"))
		heading := near.Draw(t, "heading") + math.Pi*float64(rapid.IntRange(0, 1).Draw(t, "south"))
		q := body.Horizon(up).Mul(geom.Euler(heading, 0, rapid.Float64Range(-4, 4).Draw(t, "roll")))
		var e dis.EntityState
		if SetMotion(&e, ig.Motion{Rot: q}); axesGap(q, axesOf(e.Angles)) > 5e-7 {
			t.Fatalf("%v is off by %g rad", e.Angles, axesGap(q, axesOf(e.Angles)))
		}
	})
}
