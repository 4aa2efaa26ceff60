package shape_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/geom"
)

var kinds = strings.Fields(`wing control gear leg parachute solar engine jet booster intake rcs line clamp command tank structure decoupler shield
	port plume locomotive hopper tanker boxcar flatcar coach bogie coupler pantograph other`)

// A figure comes off the network, so its pieces may have any measures, and its model any levels.
func TestAnyFigureMakesASoundMesh(t *testing.T) {
	size := rapid.SampledFrom([]float64{0, 0, 1e-300, 0.1, 1, 1, 2, 7, 5e4})
	signed := rapid.SampledFrom([]float64{0, 0, 1, -1, 3, -1e4})
	vector := func(of *rapid.Generator[float64]) *rapid.Generator[geom.Vec] {
		return rapid.Custom(func(t *rapid.T) geom.Vec { return geom.V(of.Draw(t, "x"), of.Draw(t, "y"), of.Draw(t, "z")) })
	}
	piece := rapid.Custom(func(t *rapid.T) ig.Piece {
		place := func() geom.Vec { return vector(signed).Draw(t, "place") }
		return ig.Piece{
			Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Pos: place(), Center: place(), Root: place(), Pivot: place(), Axis: place(),
			Rot: geom.Euler(signed.Draw(t, "yaw"), signed.Draw(t, "pitch"), 0), Mirror: geom.V(1, math.Copysign(1, signed.Draw(t, "mirror")), 1),
			Size: vector(size).Draw(t, "size"), Box: rapid.Bool().Draw(t, "box"), Top: size.Draw(t, "top"), Bottom: size.Draw(t, "bottom"),
			Radius: size.Draw(t, "radius"), Moves: ig.Movement(rapid.IntRange(0, 6).Draw(t, "moves")),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		m, err := shape.Figure(&ig.Figure{Pieces: rapid.SliceOfN(piece, 20, 40).Draw(t, "pieces")})
		if err != nil || !(m.Radius < 1e9) {
			t.Fatalf("radius %g: %v", m.Radius, err)
		}
		for i, b := range m.Bones {
			if !b.Axis.Finite() || !b.Pivot.Finite() {
				t.Fatalf("bone %d is %+v", i, b)
			}
		}
		levels := rapid.SliceOf(rapid.SampledFrom([]float32{0, 0.5, 2, -1e30, float32(math.NaN()), float32(math.Inf(1))})).Draw(t, "levels")
		for _, x := range m.Pose(nil, &ig.Model{Levels: levels}) {
			if !(math.Abs(float64(x)) < 3.1416) {
				t.Fatalf("a bone's amount is %g", x)
			}
		}
	})
}

func TestAnUnsoundPieceIsLeftOutAndTheRestKeepTheirLevels(t *testing.T) {
	good := ig.Piece{Kind: "tank", Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Size: geom.V(1, 1, 1), Box: true, Moves: ig.Glowing}
	bad := good
	bad.Pos.X = math.NaN()
	m, err := shape.Figure(&ig.Figure{Pieces: []ig.Piece{bad, good}})
	pose := m.Pose(nil, &ig.Model{Levels: []float32{0.25, 0.5}})
	if err == nil || !strings.Contains(err.Error(), "piece 0") || len(pose) != 1 || pose[0] != 0.5 {
		t.Errorf("got the pose %v and %v", pose, err)
	}
}

func TestTheLargestFigureIsBounded(t *testing.T) {
	f := &ig.Figure{}
	for range ig.MaxPieces + 1 {
		f.Pieces = append(f.Pieces, ig.Piece{Kind: "bogie", Rot: geom.Identity(), Mirror: geom.V(1, 1, 1), Size: geom.V(1, 1, 1), Box: true, Moves: ig.Glowing})
	}
	if m, err := shape.Figure(f); err == nil || len(m.Bones) > mesh.MaxBones || len(m.Vertices) > 500_000 {
		t.Errorf("%d bones and %d vertices: %v", len(m.Bones), len(m.Vertices), err)
	}
}

func TestStandInsAreSmallAndTheirJointsMove(t *testing.T) {
	meshes := map[string]*mesh.Mesh{}
	for _, name := range shape.Names() {
		b := mesh.New(16)
		shape.StandIn(b, name)
		if meshes[name] = b.Done(); len(b.Mesh.Indices) == 0 || len(b.Mesh.Indices) > 3*4000 {
			t.Errorf("%s has %d triangles", name, len(b.Mesh.Indices)/3)
		}
	}
	for _, tc := range []struct {
		name     string
		model    ig.Model
		from, to geom.Vec // which is clear at rest
	}{
		{"tank", ig.Model{Joints: []ig.Joint{{Class: ig.Turret, Azimuth: math.Pi / 2}}}, geom.V(0, 5, -9), geom.V(0, 5, 0)},
		{"tank", ig.Model{Joints: []ig.Joint{{Class: ig.Gun, Elevation: math.Pi / 4}}}, geom.V(4.4, -9, -4.95), geom.V(4.4, 9, -4.95)},
		{"jet", ig.Model{Appearance: ig.GearDown}, geom.V(3.6, -9, 1.7), geom.V(3.6, 9, 1.7)},
		{"jet", ig.Model{Joints: []ig.Joint{{Class: ig.LandingGear, Position: 1}}}, geom.V(3.6, -9, 1.7), geom.V(3.6, 9, 1.7)},
		{"jet", ig.Model{Joints: []ig.Joint{{Class: ig.LeftFlap, Elevation: 0.6}}}, geom.V(-9, -2, 0.35), geom.V(9, -2, 0.35)},
		{"jet", ig.Model{Joints: []ig.Joint{{Class: ig.Rudder, Azimuth: 0.6}}}, geom.V(-9, -0.25, -2), geom.V(9, -0.25, -2)},
	} {
		_, _, atRest := meshes[tc.name].Cast(&ig.Model{}, tc.from, tc.to)
		if _, _, moved := meshes[tc.name].Cast(&tc.model, tc.from, tc.to); atRest || !moved {
			t.Errorf("%s with %+v: hit at rest is %v, and moved %v", tc.name, tc.model.Joints, atRest, moved)
		}
	}
}
