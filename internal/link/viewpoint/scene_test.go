package viewpoint

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/igbytes"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

const frameTime = 40 * time.Millisecond

// play is a scene that changes at random, in numbers that a float32 holds exactly.
type play struct {
	*rand.Rand
	ig.Scene
	effects int
}

func newPlay(seed uint64) *play {
	p := &play{Rand: rand.New(rand.NewPCG(seed, 2))}
	p.World, p.Rate, p.Eye, p.Sky = worldOf("Kerbin", 0, 1), 1, p.motion(), ig.NaturalSky(geom.V(0, 1, 0))
	return p
}

func (p *play) number() float64 { return float64(p.IntN(64)) / 64 }
func (p *play) vec() geom.Vec   { return geom.V(p.number(), -p.number(), p.number()) }

func (p *play) motion() ig.Motion {
	m := ig.Motion{Pos: geom.V(7e5+p.Float64(), p.Float64(), -1e9*p.Float64()), Rot: geom.Quat{X: 0.5, Y: -0.5, Z: 0.5, W: 0.5}}
	if p.IntN(2) == 0 {
		m.Rot, m.Vel, m.Acc, m.Spin = geom.Identity(), p.vec(), p.vec(), p.vec()
	}
	return m
}

// size is mostly small, and sometimes enough for fragments.
func (p *play) size(large int) int { return p.IntN([]int{4, 4, 4, large}[p.IntN(4)]) }

func (p *play) model(id ig.ID) ig.Model {
	m := ig.Model{ID: id, Type: ig.Type{Kind: 1, Country: uint16(p.IntN(300)), Extra: 9}, Name: "né" + string(rune('a'+p.IntN(26)))}
	if p.IntN(3) > 0 {
		m.Figure = new(ig.Figure)
		for range p.size(120) {
			m.Figure.Pieces = append(m.Figure.Pieces, ig.Piece{
				Kind: "tank", Pos: p.vec(), Rot: geom.Identity(), Mirror: geom.V(1, float64(1-2*p.IntN(2)), -1), Center: p.vec(), Size: p.vec(),
				Box: p.IntN(2) == 0, Top: p.number(), Bottom: p.number(), Root: p.vec(), Moves: ig.Movement(p.IntN(6)), Pivot: p.vec(), Axis: p.vec(), Radius: p.number(),
			})
		}
	}
	p.move(&m)
	return m
}

func (p *play) move(m *ig.Model) {
	m.Motion, m.Appearance, m.Joints, m.Levels = p.motion(), p.Uint32(), nil, nil
	for range p.size(60) {
		m.Joints = append(m.Joints, ig.Joint{Class: ig.Gun, Offset: p.vec(), Azimuth: p.number(), Elevation: p.number(), Roll: p.number(), Position: p.number()})
	}
	for range igbytes.Moving(m.Figure) {
		m.Levels = append(m.Levels, float32(p.number()))
	}
}

func (p *play) view(channel int) ig.View {
	v := ig.View{Channel: channel, Offset: p.vec(), Yaw: p.number(), Pitch: p.number(), Roll: p.number(), Left: -p.number(), Right: 1, Top: p.number(), Bottom: -0.5}
	var marks []ig.Mark
	for range p.size(100) {
		m := ig.Mark{Shape: shapes[int(wire.OpLine)+p.IntN(4)], Color: ig.Color(p.IntN(2)), Alpha: uint8(254 + p.IntN(2)), Width: float32(p.IntN(2))}
		switch m.Points = [][2]float32{{float32(p.number()), 1}, {0, 1}, {1, 0}}; m.Shape {
		case ig.Text:
			m.Text = "<b>é"
			fallthrough
		case ig.Circle:
			m.Points, m.Size = m.Points[:1], 0.25
		}
		marks = append(marks, m)
	}
	if marks != nil {
		v.Overlay = &ig.Overlay{Marks: marks}
	}
	return v
}

func (p *play) change() {
	id := ig.ID(1 + p.IntN(12))
	i, found := slices.BinarySearchFunc(p.Models, id, func(m ig.Model, id ig.ID) int { return int(m.ID) - int(id) })
	switch choice := p.IntN(20); {
	case choice == 0:
		p.World = worldOf([]string{"Kerbin", "Mun"}[p.IntN(2)], p.number(), p.number())
		p.World.Tracks = [][]geom.Vec{slices.Repeat([]geom.Vec{p.vec()}, 1+p.size(800))}
	case choice == 1:
		p.Sky = ig.Sky{Sun: geom.V(0, 0, 1), Turn: p.Float64(), Ambient: 1, Diffuse: ig.Natural, Zenith: 3, Fog: ig.Color(p.IntN(99)), Visibility: p.number()}
	case choice < 5:
		p.Views = nil
		for _, channel := range p.Perm(3)[p.IntN(2):] {
			p.Views = append(p.Views, p.view(channel))
		}
	case choice < 7:
		p.effects++
		p.Effects = append(p.Effects, ig.Effect{Index: p.effects, At: p.vec(), Size: p.number()})
	case !found:
		p.Models = slices.Insert(p.Models, i, p.model(id))
	case choice < 10:
		p.Models = slices.Delete(p.Models, i, i+1)
	case choice < 13:
		p.Models[i] = p.model(id)
	default:
		p.move(&p.Models[i])
	}
	p.Eye, p.Own = p.motion(), id
}

// run shows frames for a while, with so many changes in each.
func (p *play) run(h *Host, d time.Duration, changes int) {
	for range d / frameTime {
		time.Sleep(frameTime)
		p.Time += frameTime.Seconds()
		for range changes {
			p.change()
		}
		h.Show(&p.Scene)
		p.Effects = nil
	}
	synctest.Wait()
}

func (p *play) wantAt(t *testing.T, r *rig) {
	t.Helper()
	want, got := p.Scene, r.shown()
	want.Views = slices.Clone(want.Views)
	for i := range want.Views {
		if want.Views[i].Channel != r.id {
			want.Views[i].Overlay = nil // a channel keeps only its own
		}
	}
	sameBody := cmp.Comparer(func(a, b *body.Body) bool { return a.Name == b.Name && a.Radius == b.Radius })
	figure := cmp.Comparer(func(a, b *ig.Figure) bool { return a == b || a != nil && b != nil && slices.Equal(a.Pieces, b.Pieces) })
	// cmp is slow on long lists, so their entries are compared whole.
	quick := cmp.Options{
		cmp.Comparer(func(a, b ig.Joint) bool { return a == b }), cmp.Comparer(func(a, b ig.Motion) bool { return a == b }),
		cmp.Comparer(func(a, b ig.Mark) bool { return reflect.DeepEqual(a, b) }), cmp.Comparer(slices.Equal[[]geom.Vec]),
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), sameBody, figure, quick); diff != "" {
		t.Fatalf("channel %d: %.3000s", r.id, diff)
	}
}

// First the faults run, with channels and hosts that come and go. Then they stop, and every channel must have the scene.
func TestSceneConverges(t *testing.T) {
	seeds := rapid.Uint64()
	for trial := range 12 {
		seed, deaf := seeds.Example(trial)+uint64(trial), trial%4 == 3
		synctest.Test(t, func(t *testing.T) {
			t.Logf("seed %d, deaf %v", seed, deaf)
			n, p := newNetwork(seed), newPlay(seed)
			n.faults(0.4*p.Float64(), 0.3*p.Float64(), time.Duration(p.IntN(300))*time.Millisecond)
			h, stop := n.host(t, deaf)
			rigs := []*rig{n.channel(t, 0), n.channel(t, 1)}
			p.run(h, time.Second, 3)
			rigs[1].stop()
			rigs[1] = n.channel(t, 1)
			rigs = append(rigs, n.channel(t, 2))
			switch trial % 3 {
			case 0:
				rigs[0].Restart()
			case 1:
				h.conn.(*port).unplug()
				stop()
				h, _ = n.host(t, deaf)
			default:
				_, _ = h.Order(t.Context(), ig.Restart), h.Order(t.Context(), ig.Start) // the channel that was stopped cannot answer
			}
			p.run(h, 2*time.Second, 3)
			n.faults(0, 0, 0)
			p.run(h, 2600*time.Millisecond, 0)
			for _, r := range rigs {
				p.wantAt(t, r)
				seen := map[int]bool{}
				for _, e := range r.effects {
					if seen[e.Index] {
						t.Errorf("channel %d showed effect %d twice", r.id, e.Index)
					}
					seen[e.Index] = true
				}
			}
			if n.longest > 1472 {
				t.Errorf("a datagram of %d bytes", n.longest)
			}
		})
	}
}

func TestEveryFrameArrivesAsItWasShown(t *testing.T) {
	if n := reflect.TypeFor[ig.Piece]().NumField() + reflect.TypeFor[ig.Model]().NumField(); n != 14+8 {
		t.Error("a piece or a model has a new field, which the protocol must carry")
	}
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		h, _ := n.host(t, false)
		r := n.channel(t, 1)
		p.run(h, 600*time.Millisecond, 0)
		for range 150 {
			p.run(h, frameTime, 2)
			p.wantAt(t, r)
		}
		if len(r.effects) != p.effects || len(r.link.Status().Errors) != 0 {
			t.Errorf("%d effects of %d; errors %v", len(r.effects), p.effects, r.link.Status().Latest)
		}
	})
}

func TestRemoteThingsAreLeftToDIS(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		r := n.channel(t, 0)
		h, _ := n.host(t, false)
		p.Models, p.Effects = []ig.Model{p.model(ig.RemoteIDs + 1), p.model(5)}, []ig.Effect{{Remote: true}, {Index: 2}}
		p.run(h, time.Second, 0)
		if models := r.shown().Models; len(models) != 1 || models[0].ID != 5 || len(r.effects) != 1 || r.effects[0].Index != 2 {
			t.Errorf("%d models, and effects %v", len(models), r.effects)
		}
	})
}

// Forty craft fly in formation at orbital speed, over three datagrams a frame.
func TestNoJitterInOrbitUnderLoss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(3), newPlay(3)
		n.faults(0.2, 0.1, 60*time.Millisecond)
		r, worst, checked := newRig(n.open(false, false), 0), 0.0, 0
		offset := func(id ig.ID) geom.Vec { return geom.V(0, 0, float64(id*id*id)*100) }
		r.check = func(s *ig.Scene) {
			for _, m := range s.Models {
				worst, checked = max(worst, m.Pos.Sub(s.Eye.Pos).Sub(offset(m.ID)).Len()), checked+1
			}
		}
		background(t, r.link.Run)
		h, _ := n.host(t, false)
		p.Models = make([]ig.Model, 40)
		for range 100 {
			const radius, speed = 6.8e6, 7660.0
			turn := geom.AxisAngle(geom.V(0, 0, 1), (p.Time+frameTime.Seconds())*speed/radius)
			p.Eye = ig.Motion{Pos: turn.Rotate(geom.V(radius, 0, 0)), Rot: turn, Vel: turn.Rotate(geom.V(0, speed, 0)), Acc: turn.Rotate(geom.V(-speed*speed/radius, 0, 0))}
			for i := range p.Models {
				p.Models[i] = ig.Model{ID: ig.ID(i + 1), Motion: p.Eye}
				p.Models[i].Pos = p.Eye.Pos.Add(offset(ig.ID(i + 1)))
			}
			p.run(h, frameTime, 0)
		}
		r.Mode() // orders what follows after the last Show
		if t.Logf("worst %.3g m of %d", worst, checked); worst > 1e-3 || checked < 1000 {
			t.Errorf("a model was off by %g m, in %d checks", worst, checked)
		}
	})
}

func TestLateChannelIsPacedAndThenTheLinkIsQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, p := newNetwork(1), newPlay(1)
		p.World.Tracks = [][]geom.Vec{make([]geom.Vec, 40000)}
		for id := range ig.ID(800) { // more than one Roster holds
			p.Models = append(p.Models, ig.Model{ID: id + 1, Motion: ig.Motion{Rot: geom.Identity()}})
		}
		n.channel(t, 0)
		h, _ := n.host(t, false)
		p.run(h, 3*time.Second, 0)
		late := n.channel(t, 1)
		for n.traffic(); len(late.shown().Models) < 800; {
			if p.run(h, frameTime, 0); n.traffic() > 200e3 || p.Time > 6 {
				t.Fatalf("a flood, or no scene, at %g s", p.Time)
			}
		}
		p.run(h, time.Second, 0)
		n.traffic()
		p.run(h, 2*time.Second, 0)
		if p.wantAt(t, late); n.traffic() > 2*85e3 { // 88 bytes a model a second, and the frames
			t.Error("what was acknowledged is still being sent")
		}
	})
}

func BenchmarkFrame(b *testing.B) {
	r, p := newRig(newNetwork(0).open(false, false), 0), newPlay(1)
	r.link.Screen = blank{r.screen}
	h := NewHost(nil, somewhere)
	h.deliver = func(datagram []byte) { r.link.receive(datagram, h.from) }
	r.link.deliver = func([]byte) {}
	for id := range ig.ID(1000) {
		p.Models = append(p.Models, ig.Model{ID: id + 1, Motion: ig.Motion{Vel: geom.V(1, 0, 0)}})
	}
	h.tick(time.Now())
	h.Show(&p.Scene)
	for b.Loop() {
		p.Time++
		h.Show(&p.Scene)
	}
	if len(r.link.scene.frame.Models) != 1000 {
		b.Fatal("the scene did not arrive")
	}
}

type blank struct{ *screen }

func (blank) Show(*ig.Scene) {}
