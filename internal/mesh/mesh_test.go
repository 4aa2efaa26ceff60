package mesh_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

var v = geom.V

func first(m *ig.Model) float64 { return float64(m.Levels[0]) }

func TestRaysMeetAMovedBlockWhereTheyShould(t *testing.T) {
	for _, tc := range []struct {
		name         string
		bone         mesh.Bone
		level        float32
		from, to, at geom.Vec // at is zero for a miss
		normal       geom.Vec
	}{
		{"at rest", mesh.Bone{Op: mesh.Glow}, 1, v(10, 0, 0), v(0, 0, 0), v(4, 0, 0), v(1, 0, 0)},
		{"too short", mesh.Bone{Op: mesh.Glow}, 1, v(10, 0, 0), v(4.01, 0, 0), v(0, 0, 0), v(0, 0, 0)},
		{"from inside", mesh.Bone{Op: mesh.Glow}, 1, v(3, 0, 0), v(3, 9, 0), v(3, 1, 0), v(0, -1, 0)},
		{"turned", mesh.Bone{Op: mesh.Turn, Axis: v(0, 0, 1), Pivot: v(1, 0, 0)}, math.Pi / 2, v(1, 10, 0), v(1, 0, 0), v(1, 3, 0), v(0, 1, 0)},
		{"turned away", mesh.Bone{Op: mesh.Turn, Axis: v(0, 0, 1)}, math.Pi / 2, v(10, 0, 0), v(0, 0, 0), v(0, 0, 0), v(0, 0, 0)},
		{"slid", mesh.Bone{Op: mesh.Slide, Axis: v(20, 0, 0)}, 0.5, v(20, 0, 0), v(0, 0, 0), v(14, 0, 0), v(1, 0, 0)},
		{"shrunk", mesh.Bone{Op: mesh.Grow}, 0.5, v(1.5, 0, -9), v(1.5, 0, 9), v(1.5, 0, -0.5), v(0, 0, -1)},
		{"gone", mesh.Bone{Op: mesh.Grow}, 0, v(10, 0, 0), v(-10, 0, 0), v(0, 0, 0), v(0, 0, 0)},
		{"stretched", mesh.Bone{Op: mesh.Stretch, Axis: v(1, 0, 0)}, 0.5, v(10, 0.9, 0), v(0, 0.9, 0), v(2, 0.9, 0), v(1, 0, 0)},
		{"spread", mesh.Bone{Op: mesh.Spread, Axis: v(1, 0, 0)}, 0.25, v(3.9, 9, 0), v(3.9, 0, 0), v(3.9, 0.25, 0), v(0, 1, 0)},
		{"not a number", mesh.Bone{Op: mesh.Turn, Axis: v(0, 0, 1)}, float32(math.NaN()), v(10, 0, 0), v(0, 0, 0), v(4, 0, 0), v(1, 0, 0)},
	} {
		b := mesh.New(8)
		tc.bone.Drive = first
		b.On(tc.bone).Box(v(3, 0, 0), v(2, 2, 2), mesh.Paint{})
		share, normal, ok := b.Done().Cast(&ig.Model{Levels: []float32{tc.level}}, tc.from, tc.to)
		at := tc.from.Along(tc.to.Sub(tc.from), share)
		if ok == tc.at.IsZero() || ok && (at.Sub(tc.at).Len() > 1e-6 || normal.Sub(tc.normal).Len() > 1e-6) {
			t.Errorf("%s: hit %v at %v facing %v; want %v facing %v", tc.name, ok, at, normal, tc.at, tc.normal)
		}
	}
}

func ball(sides int) *mesh.Mesh {
	var rings []mesh.Ring
	for i := range sides/2 + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		rings = append(rings, mesh.Ring{X: cos, Radius: sin})
	}
	b := mesh.New(sides)
	b.Lathe(rings...)
	return b.Done()
}

// The faces of a ball of radius 1 lie between two spheres, so its ranges lie between theirs.
func TestRaysMeetABallBetweenItsTwoSpheres(t *testing.T) {
	const sides = 64
	m, random, inner := ball(sides), rand.New(rand.NewPCG(1, 2)), math.Pow(math.Cos(math.Pi/sides), 2)
	somewhere := func() geom.Vec { return v(random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Unit() }
	for range 10000 {
		from := somewhere().Scale(1000)
		way := somewhere().Scale(1.3 * random.Float64()).Sub(from).Unit()
		miss := from.Across(way).Len()
		sphere := func(r float64) float64 { return -from.Dot(way) - math.Sqrt(max(0, r*r-miss*miss)) }
		share, normal, ok := m.Cast(&ig.Model{}, from, from.Along(way, 2000))
		switch r := 2000 * share; {
		case miss > 1 && ok, miss < inner && !ok:
			t.Fatalf("a ray that passes %g from the centre: hit is %v", miss, ok)
		case miss < inner && (r < sphere(1)-1e-5 || r > sphere(inner)+1e-5 || normal.Angle(from.Along(way, r)) > 2*math.Pi/sides):
			t.Fatalf("range %g and normal %v; want %g to %g", r, normal, sphere(1), sphere(inner))
		}
	}
	model := &ig.Model{}
	if n := testing.AllocsPerRun(10, func() { m.Cast(model, v(5, 0, 0), v(0, 0, 0)) }); n != 0 {
		t.Errorf("a ray allocates %v times", n)
	}
}

func TestAMirroredHingeTurnsAsItsMirrorImage(t *testing.T) {
	b := mesh.New(8)
	for _, side := range b.Both() {
		side.On(mesh.Bone{Op: mesh.Turn, Axis: v(1, 0, 0), Drive: first}).Panel(mesh.Paint{}, v(-1, 0, 0), v(1, 0, 0), v(1, 4, 0), v(-1, 4, 0))
	}
	m := b.Done()
	for _, y := range []float64{-2, 2} {
		if share, _, _ := m.Cast(&ig.Model{Levels: []float32{math.Pi / 4}}, v(0, y, 0), v(0, y, 10)); math.Abs(share-0.2) > 1e-6 {
			t.Errorf("at y = %g the panel is %g m down; want 2", y, 10*share)
		}
	}
}

func TestAHullIsMeasuredAboutItsOriginAndItsMiddle(t *testing.T) {
	b := mesh.New(8)
	b.Box(v(-3, 0, 0), v(2, 4, 8), mesh.Paint{})
	if m := b.Done(); m.Size != 6 || m.Radius != 6 || m.Middle != v(-3, 0, 0) || m.Reach != math.Sqrt(21) {
		t.Errorf("size %g, radius %g, and %g about %v", m.Size, m.Radius, m.Reach, m.Middle)
	}
}

func BenchmarkCast(b *testing.B) {
	m, model := ball(320), &ig.Model{} // about 100,000 triangles
	m.Prepare()
	for i := 0; b.Loop(); i++ {
		m.Cast(model, v(100, 70, 30), v(0, float64(i%100)/100, float64(i%7)/14))
	}
}
