package figure_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/figure"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/mesh"
	"github.com/gantry-sim/gantry/internal/model/shape"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var catalog = must(gamedata.Load())

func build(craft string) *part.Assembly { return must(part.Build(must(catalog.Craft(craft)), 0)) }

func run(a *part.Assembly, seconds float64) {
	for range int(50 * seconds) {
		a.Update(0.02)
		a.Settle(0.02)
	}
}

func TestEveryCraftIsDrawnWhereItsPartsAre(t *testing.T) {
	for _, name := range catalog.Names("CRAFT") {
		a := build(name)
		rig := figure.Of(a)
		model := &ig.Model{Levels: rig.Levels(nil), Joints: rig.Joints(nil), Motion: ig.Motion{Rot: geom.Identity()}}
		moving := slices.DeleteFunc(slices.Clone(rig.Figure.Pieces), func(p ig.Piece) bool { return p.Moves == ig.Fixed })
		if len(model.Levels) != len(moving) || !rig.Fits(a) || rig.Fits(build(name)) {
			t.Errorf("%s has %d levels for %d pieces that move, or fits the wrong assembly", name, len(model.Levels), len(moving))
		}
		if n := testing.AllocsPerRun(5, func() { rig.Levels(model.Levels[:0]); rig.Joints(model.Joints[:0]); rig.Fits(a) }); n != 0 {
			t.Errorf("%s allocates %v times a frame", name, n)
		}
		m := must(shape.Figure(rig.Figure))
		for _, p := range a.Parts {
			middle, reach := p.Point(p.Shape.Center), p.Shape.Size.Len()
			if !slices.ContainsFunc([]geom.Vec{{X: reach}, {Y: reach}, {Z: reach}}, func(way geom.Vec) bool {
				_, _, hit := m.Cast(model, middle.Sub(way), middle.Add(way))
				return hit
			}) {
				t.Errorf("%s: rays through %s meet nothing", name, p.ID)
			}
		}
	}
}

// backEdge finds the rearmost point of the surface at a place along the span, by rays along way.
func backEdge(m *mesh.Mesh, model *ig.Model, through, way geom.Vec) geom.Vec {
	for x := -10.0; x < 10; x += 0.02 {
		from := through.Along(way, -1).Add(geom.V(x, 0, 0))
		if share, _, ok := m.Cast(model, from, from.Along(way, 2)); ok {
			return from.Along(way, 2*share)
		}
	}
	return geom.V(math.NaN(), math.NaN(), math.NaN())
}

// The stick is moved, and then the joint and the drawn trailing edge must go as on any aeroplane.
func TestSurfacesMoveTheRightWay(t *testing.T) {
	down, right := geom.V(0, 0, 1), geom.V(0, 1, 0)
	for _, tc := range []struct {
		class       uint32
		part        string
		aside       geom.Vec // from that part's middle
		turn        geom.Vec
		flaps, sign float64
		edge        geom.Vec // the way that the trailing edge goes
	}{
		{ig.RightAileron, "gantry-aileron", geom.Vec{}, geom.V(1, 0, 0), 0, -1, down.Neg()},
		{ig.LeftAileron, "gantry-aileron", geom.Vec{}, geom.V(1, 0, 0), 0, 1, down},
		{ig.Elevator, "gantry-tailplane", right, geom.V(0, 1, 0), 0, -1, down.Neg()},
		{ig.Elevator, "gantry-tailplane", right.Neg(), geom.V(0, 1, 0), 0, -1, down.Neg()},
		{ig.Rudder, "gantry-rudder", geom.Vec{}, geom.V(0, 0, 1), 0, -1, right},
		{ig.RightFlap, "gantry-wing", geom.Vec{}, geom.Vec{}, 1, 1, down},
		{ig.LeftFlap, "gantry-wing", geom.Vec{}, geom.Vec{}, 1, 1, down},
	} {
		a := build("gull")
		rig := figure.Of(a)
		m, before := must(shape.Figure(rig.Figure)), &ig.Model{Levels: rig.Levels(nil)}
		a.Flight.Input.Turn, a.Flight.Input.Flaps = tc.turn, tc.flaps
		run(a, 6)
		after := &ig.Model{Levels: rig.Levels(nil), Joints: rig.Joints(nil)}
		j := after.Joints[slices.IndexFunc(after.Joints, func(j ig.Joint) bool { return j.Class == tc.class })]
		left := tc.class == ig.LeftAileron || tc.class == ig.LeftFlap
		p := a.Parts[slices.IndexFunc(a.Parts, func(p *part.Part) bool { return p.Def.Name == tc.part && (p.Pos.Y < -0.1) == left })]
		through := p.Point(p.Shape.Center).Add(tc.aside)
		through.X = 0
		moved := backEdge(m, after, through, tc.edge).Sub(backEdge(m, before, through, tc.edge)).Dot(tc.edge)
		if angle := j.Azimuth + j.Elevation; angle*tc.sign < 0.05 || !(moved > 0.03) {
			t.Errorf("class %d: the joint is at %.2f rad, and the edge went %.2f m along %v", tc.class, angle, moved, tc.edge)
		}
	}
}

func TestWheelsAreWhereTheGroundMeetsThemUntilTheyFold(t *testing.T) {
	a := build("gull")
	rig := figure.Of(a)
	m := must(shape.Figure(rig.Figure))
	for _, w := range a.Wheels {
		below := w.Hub.Along(w.Strut, -1)
		gap := func() float64 {
			if share, _, ok := m.Cast(&ig.Model{Levels: rig.Levels(nil)}, below, w.Hub); ok {
				return share
			}
			return math.Inf(1)
		}
		w.Position, w.Contact.Compression = 1, 0.125
		if got, want := gap(), 1-w.Radius+0.125; math.Abs(got-want) > 0.01 {
			t.Errorf("%s: the tyre is %.3f m up; want %.3f", w.Part.ID, got, want)
		}
		if w.Position = 0; gap() < 1 {
			t.Errorf("%s is still there when it is stowed", w.Part.ID)
		}
	}
	if j := rig.Joints(nil)[0]; j != (ig.Joint{Class: ig.LandingGear}) {
		t.Errorf("the first joint is %+v; want stowed gear", j)
	}
}

func TestAPlumeFollowsTheThrottle(t *testing.T) {
	a := build("plover")
	rig := figure.Of(a)
	m := must(shape.Figure(rig.Figure))
	if m.Plumes[0].Fuel != mesh.Liquid || m.Plumes[0].Way.X > -0.99 {
		t.Fatalf("the plumes are %+v; want the engine's first, to the tail", m.Plumes)
	}
	flame := func() float64 { return float64(m.Pose(nil, &ig.Model{Levels: rig.Levels(nil)})[m.Plumes[0].Bone-1]) }
	a.Flight.Input.Throttle = 0.4
	if run(a, 1); flame() != 0 {
		t.Errorf("an engine that is not lit burns at %g", flame())
	}
	for _, p := range a.Parts {
		if p.ID == "engine" {
			p.StagingEvent().Run()
		}
	}
	if run(a, 5); math.Abs(flame()-0.4) > 0.001 {
		t.Errorf("it burns at %g; want 0.4", flame())
	}
}

func TestThrustersPlumesAddUpToTheirPush(t *testing.T) {
	a := build("plover")
	rig := figure.Of(a)
	m := must(shape.Figure(rig.Figure))
	a.Flight.Input.Groups, a.Flight.Input.Turn, a.Flight.Input.Shift = control.RCS, geom.V(0.3, -0.5, 0), geom.V(0.5, 0.4, 0)
	run(a, 0.1)
	var push geom.Vec
	pose := m.Pose(nil, &ig.Model{Levels: rig.Levels(nil)})
	for _, p := range m.Plumes {
		push = push.Along(p.Way, -float64(pose[p.Bone-1]))
	}
	if push.IsZero() || a.Flight.Force.IsZero() || push.Angle(a.Flight.Force) > 3*geom.Degree {
		t.Errorf("the plumes push along %v, and the vessel is pushed along %v", push.Unit(), a.Flight.Force.Unit())
	}
}

func TestARaisedPantographMeetsTheWire(t *testing.T) {
	const wire = 5.5 // m over the rails, as the channel strings it
	a := build("stork")
	rig := figure.Of(a)
	m, model := must(shape.Figure(rig.Figure)), &ig.Model{Levels: rig.Levels(nil)}
	for i := range model.Levels {
		model.Levels[i] = 1
	}
	rails, top := math.Inf(-1), math.Inf(1)
	for _, p := range a.Parts {
		rails = max(rails, p.Point(p.Shape.Center).Z+p.Shape.Size.Z/2)
	}
	for x := -10.0; x < 10; x += 0.05 {
		if share, _, ok := m.Cast(model, geom.V(x, 0.3, -10), geom.V(x, 0.3, 0)); ok {
			top = min(top, 10*share-10)
		}
	}
	if math.Abs(rails-top-wire) > 0.05 {
		t.Errorf("its head is %.2f m over the rails", rails-top)
	}
}

func TestStagingNeedsANewRig(t *testing.T) {
	w := must(catalog.Open("orbit"))
	a := w.Vessels[0].Assembly
	rig, parts := figure.Of(a), len(a.Parts)
	for i := 0; len(a.Parts) == parts; i++ {
		if !rig.Fits(a) || i > 50*200 {
			t.Fatalf("at tick %d, with no part lost, the rig's fit is %v", i, rig.Fits(a))
		}
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	if rig.Fits(a) {
		t.Error("the rig still fits after staging")
	}
}
