package viewpoint

import (
	"maps"
	"math"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// started is a channel over Earth that a host has started with message 1.
func started() *rig {
	r := newRig(newNetwork(0).open(false, false), 2)
	r.hear(wire.TypeStartClient, 1, &wire.Order{Channel: 2})
	return r
}

func (r *rig) frame() ig.Scene {
	r.hear(wire.TypeClientUpdate, 0, &wire.ClientUpdate{At: wire.Point{0, 0, 100}})
	return r.shown()
}

func tank(id uint32, name string) *wire.CreateModel {
	return &wire.CreateModel{ID: id, Name: []byte(name), Parts: []uint32{0, ig.Turret, ig.LandingGear + 1}}
}

func lift(id uint32, z float32) *wire.UpdateModel {
	return &wire.UpdateModel{Models: []wire.Change{{ID: id, Mask: 4, Values: [30]float32{2: z}}}}
}

func TestFlatFrame(t *testing.T) {
	// A degree of the meridian about 45° is 111,131.8 m on WGS 84, and one of the equator 111,319.5 m.
	f := newFlat(worldOf("Earth", 44.5*geom.Degree, 0))
	at, _ := f.place(wire.Point{0, 111131.8, 0})
	if miss := at.Sub(f.body.Place(body.Up(45.5*geom.Degree, 0), 0)).Len(); miss > 10 {
		t.Errorf("a degree north is off by %g m", miss)
	}
	f = newFlat(worldOf("Earth", 0, 0))
	at, rot := f.pose(wire.Point{90 * 111319.4908, 0, 1000}, [3]float32{math.Pi / 2})
	if at.Sub(geom.V(0, 6379137, 0)).Len() > 0.01 || rot.Rotate(geom.V(1, 0, 0)).Angle(geom.V(-1, 0, 0)) > 1e-6 {
		t.Errorf("a quarter of the way round, facing east: %v, %v", at, rot)
	}
	rapid.Check(t, func(t *rapid.T) {
		between := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "") }
		f := newFlat(worldOf(rapid.SampledFrom([]string{"Earth", "Kerbin"}).Draw(t, "body"), between(-math.Pi/2, math.Pi/2), between(-3, 3)))
		p, azimuth := wire.Point{between(-2e5, 2e5), between(-2e5, 2e5), between(0, 1e5)}, between(-3, 3)
		at, rot := f.pose(p, [3]float32{float32(azimuth)})
		height, up := f.body.Locate(at)
		ahead, _ := f.place(wire.Point{p[0] + math.Sin(azimuth), p[1] + math.Cos(azimuth), p[2]})
		if math.Abs(height-p[2]) > 1e-3 || rot.Rotate(geom.V(0, 0, -1)).Angle(up) > 1e-6 || vec(f.locate(at)).Sub(vec(p)).Len() > 0.01 {
			t.Fatalf("height %g, and back at %v", height, f.locate(at))
		}
		if slip := rot.Rotate(geom.V(1, 0, 0)).Angle(ahead.Sub(at)); slip > 1.2*geom.Degree {
			t.Fatalf("it moves %g rad off its nose", slip)
		}
	})
}

func TestUpdateModelKeepsWhatIsLeftOut(t *testing.T) {
	r := started()
	r.hear(wire.TypeCreateModel, 0, tank(7, "a"))
	if len(r.frame().Models) != 0 {
		t.Error("a model is drawn before it has a place")
	}
	r.hear(wire.TypeUpdateModel, 0, &wire.UpdateModel{Origin: wire.Point{5e5, 4e5, 10}, Models: []wire.Change{
		{ID: 7, Mask: 7 | 1<<9 | 1<<12 | wire.AppearanceBit, Values: [30]float32{0.125, 2, 3, 9: 0.5, 12: 0.75}, Appearance: ig.Smoking}}})
	r.hear(wire.TypeCreateModel, 0, tank(7, "a")) // a repeat, with no number to show it
	r.hear(wire.TypeUpdateModel, 0, lift(7, 50))
	m := r.frame().Models[0]
	if at := vec(r.link.scene.flat.locate(m.Pos)); at.Sub(geom.V(500000.125, 400002, 50)).Len() > 1e-3 || m.Appearance != ig.Smoking ||
		!slices.Equal(m.Joints, []ig.Joint{{Class: ig.Turret, Azimuth: 0.5}, {Class: ig.LandingGear, Position: 0.75}}) {
		t.Errorf("at %v: %+v", at, m)
	}
	r.hear(wire.TypeCreateModel, 0, tank(7, "b"))
	r.hear(wire.TypeUpdateModel, 0, lift(7, 50))
	if models := r.frame().Models; len(models) != 1 || models[0].Name != "b" || models[0].Appearance != 0 || models[0].Joints[0].Azimuth != 0 {
		t.Errorf("after a replacement: %+v", models)
	}
}

func TestFlatFramesGetRates(t *testing.T) {
	r := started()
	r.hear(wire.TypeClientUpdate, 0, &wire.ClientUpdate{Time: 1, At: wire.Point{0, 0, 0}})
	r.hear(wire.TypeClientUpdate, 0, &wire.ClientUpdate{Time: 1.5, At: wire.Point{0, 50, 0}, Attitude: [3]float32{0, 0, 0.25}})
	if eye := r.shown().Eye; math.Abs(eye.Rot.Unrotate(eye.Vel).X-100) > 1e-3 || math.Abs(eye.Spin.X-0.5) > 1e-4 {
		t.Errorf("%+v", eye)
	}
}

func TestRepeatsAndLatecomersChangeNothing(t *testing.T) {
	type message struct {
		kind wire.Type
		body wire.Message
	}
	all := &wire.Order{Channel: wire.AllChannels}
	circle := (&wire.Op{Code: wire.OpCircle, Points: make([][2]float32, 1)}).Append(nil)
	script := []message{
		2: {wire.TypeCreateModel, tank(1, "before the restart")}, {wire.TypeUpdateModel, lift(1, 1)}, {wire.TypeRestart, all}, {wire.TypeStartClient, all},
		{wire.TypeCreateModel, tank(2, "old")}, {wire.TypeCreateModel, tank(2, "new")}, {wire.TypeUpdateModel, lift(2, 1)}, {wire.TypeUpdateModel, lift(2, 9)},
		{wire.TypeCreateModel, tank(3, "removed")}, {wire.TypeUpdateModel, lift(3, 1)}, {wire.TypeRemoveModel, &wire.RemoveModel{ID: 3}},
		{wire.TypeShowEffect, &wire.ShowEffect{}}, {wire.TypeTimeOfDay, &wire.TimeOfDay{Fog: 1}}, {wire.TypeTimeOfDay, &wire.TimeOfDay{Fog: 2}},
		{wire.TypeOverlayCommand, &wire.OverlayCommand{Buffer: circle}},
	}
	rapid.Check(t, func(t *rapid.T) {
		r := started()
		for i := 2; i < len(script); i++ {
			r.hear(script[i].kind, uint32(i), script[i].body)
			for _, j := range rapid.SliceOfN(rapid.IntRange(2, i), 0, 6).Draw(t, "repeats") {
				r.hear(script[j].kind, uint32(j), script[j].body)
			}
		}
		s := r.frame()
		if len(s.Models) != 1 || s.Models[0].Name != "new" || math.Abs(r.link.scene.flat.locate(s.Models[0].Pos)[2]-9) > 1e-3 ||
			len(r.effects) != 1 || s.Sky.Fog != 2 || r.starts != 2 || len(s.Views[0].Overlay.Marks) != 1 {
			t.Fatalf("%+v, %d effects, %d starts", s, len(r.effects), r.starts)
		}
	})
}

func TestFaultsAreNamedAndThePictureGoesOn(t *testing.T) {
	raw := func(kind wire.Type, body ...byte) func(*rig) {
		return func(r *rig) { r.link.receive(wire.Header{Type: kind}.Append(nil, body), netip.AddrPort{}) }
	}
	many := func(n uint32, kind wire.Type, m func(uint32) wire.Message) func(*rig) {
		return func(r *rig) {
			for i := range n {
				r.hear(kind, i+2, m(i+1))
			}
		}
	}
	one := func(kind wire.Type, m wire.Message) func(*rig) { return func(r *rig) { r.hear(kind, 0, m) } }
	for _, tc := range []struct {
		cause, names string
		do           func(*rig)
	}{
		{"foreign", "header", func(r *rig) { r.link.receive([]byte("hello"), netip.AddrPort{}) }},
		{"type", "250", raw(250)},
		{"short", "RemoveModel", raw(wire.TypeRemoveModel, 1)},
		{"long", "Ping", raw(wire.TypePing, 1)},
		{"number", "ClientUpdate", one(wire.TypeClientUpdate, &wire.ClientUpdate{Time: math.NaN()})},
		{"opcode", "99", raw(wire.TypeOverlayCommand, 99, 0, 0, 0)},
		{"id", "model 44", one(wire.TypeUpdateModel, lift(44, 1))},
		{"id", "CreateModel 0", one(wire.TypeCreateModel, tank(0, ""))},
		{"figure", "model 4", one(wire.TypeCreateModel, &wire.CreateModel{ID: 4, Parts: []uint32{0}, Figure: []byte{9}})},
		{"world", "BODY", one(wire.TypeWorld, &wire.World{Body: []byte("a = b")})},
		{"value", "radians", one(wire.TypeViews, &wire.Views{Views: []wire.View{{Frustum: [4]float32{-30, 30}}}})},
		{"full", "20001", many(ig.MaxModels+1, wire.TypeCreateModel, func(i uint32) wire.Message { return tank(i, "") })},
		{"full", "effects", many(ig.MaxEffects+1, wire.TypeShowEffect, func(uint32) wire.Message { return &wire.ShowEffect{} })},
		{"incomplete", "World #2", many(maxPartials+1, wire.TypeFragment, func(uint32) wire.Message {
			return &wire.Fragment{Type: wire.TypeWorld, Total: wire.MaxLong, Piece: make([]byte, wire.PieceSize)}
		})},
	} {
		r := started()
		tc.do(r)
		if s := r.link.Status(); !maps.Equal(s.Errors, map[string]uint64{tc.cause: 1}) || !strings.Contains(s.Latest[tc.cause], tc.names) {
			t.Errorf("%s: %v, %v", tc.cause, s.Errors, s.Latest)
		}
		if s := r.frame(); s.World != r.own || s.Eye.Pos.IsZero() {
			t.Errorf("%s: no picture", tc.cause)
		}
	}
}

func FuzzChannel(f *testing.F) {
	h, p := NewHost(nil, somewhere), newPlay(1)
	h.session, h.deliver = 0, func(datagram []byte) { f.Add(slices.Clone(datagram)) }
	for range 12 {
		p.change()
		h.Show(&p.Scene)
	}
	for kind, m := range map[wire.Type]wire.Message{
		wire.TypeUpdateModel: lift(1, 2), wire.TypeRoster: &wire.Roster{Last: 9}, wire.TypeTerrainRequest: &wire.TerrainRequest{Spots: []wire.Spot{{Question: wire.Question{Channel: 2}}}},
	} {
		f.Add(wire.Header{Type: kind}.Append(nil, new(wire.Codec).Append(nil, m)))
	}
	f.Fuzz(func(t *testing.T, datagram []byte) {
		r := started()
		r.link.Trace().Messages.Store(true)
		r.hear(wire.TypeCreateModel, 0, tank(1, ""))
		r.link.receive(datagram, netip.AddrPort{})
		r.link.takeTurn()
		NewHost(nil, somewhere).receive(datagram, netip.AddrPort{})
		for _, m := range r.frame().Models {
			if !m.Pos.Finite() || !m.Rot.IsUnit() {
				t.Errorf("%+v", m)
			}
		}
	})
}
