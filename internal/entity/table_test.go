package entity

import (
	"maps"
	"math"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/wire/dis"
)

const ms = time.Millisecond

var sender = netip.MustParseAddrPort("127.0.0.1:3000")

// rig is a table on a clock of its own.
type rig struct {
	*Table
	t   testing.TB
	now time.Time
}

func newRig(t testing.TB, o Options) *rig {
	o.Monitor = new(monitor.Monitor)
	return &rig{New(o), t, time.Unix(1e9, 0)}
}

func (r *rig) wait(d time.Duration) { r.now = r.now.Add(d) }

func (r *rig) hear(p dis.PDU) { r.Feed(p.Append(nil), sender, r.now) }

func (r *rig) scene() (s ig.Scene) {
	r.Supply(&s, r.now)
	return s
}

func (r *rig) model() ig.Model {
	r.t.Helper()
	r.wantModels(1)
	return r.scene().Models[0]
}

func (r *rig) wantModels(n int) {
	r.t.Helper()
	if got := len(r.scene().Models); got != n {
		r.t.Fatalf("%d models, want %d", got, n)
	}
}

func (r *rig) wantX(x, tolerance float64) {
	r.t.Helper()
	if got := r.model().Pos.X; math.Abs(got-x) > tolerance {
		r.t.Fatalf("at %v, want %v", got, x)
	}
}

type faults map[string]uint64

func (r *rig) wantFaults(want faults) {
	r.t.Helper()
	if s := r.options.Monitor.Report("", "", ""); !maps.Equal(s.Errors, want) {
		r.t.Errorf("faults %v, want %v: %v", s.Errors, want, s.Latest)
	}
}

// car is at x and moves along it.
func car(x float64, speed float32, stamp time.Duration) *dis.EntityState {
	return &dis.EntityState{
		Header: dis.Header{Version: 6, Exercise: 1, Time: dis.StampAt(stamp)}, ID: dis.ID{Site: 1, Application: 2, Number: 3},
		Model: dis.RVW, Position: dis.Point{x}, Velocity: dis.Vector{speed},
	}
}

func record(parameter uint32, value float32) dis.Record {
	r := dis.Record{Parameter: parameter}
	r.SetValue(value)
	return r
}

func TestACorrectionIsSmoothed(t *testing.T) {
	r, e := newRig(t, Options{}), car(0, 10, 0)
	e.Records = []dis.Record{record(4107, 6.2), record(3073, 0), record(3074, 0.25)}
	r.hear(e)
	r.wait(time.Second)
	before := r.model()

	e = car(18, 10, time.Second)
	e.Angles, e.Records = dis.Vector{0.4}, []dis.Record{record(4107, 0.1), record(3073, 1), record(3074, 0.25)}
	r.hear(e)
	turn := float64(float32(0.1)) + 2*math.Pi - float64(float32(6.2)) // the short way
	for _, done := range []float64{0, 0.75, 1, 1} {
		m, elapsed := r.model(), r.now.Sub(time.Unix(1e9+1, 0)).Seconds()
		got := []float64{m.Pos.X, m.Rot.RotationVector().Z, m.Joints[0].Position, geom.Wrap(m.Joints[1].Azimuth)}
		want := []float64{10 + 10*elapsed + 8*done, 0.4 * done, 0.25 + 0.75*done, geom.Wrap(6.2 + turn*done)}
		if m.ID != before.ID || !m.ID.Remote() || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
			t.Errorf("after %v s: got %v, want %v", elapsed, got, want)
		}
		r.wait(250 * ms)
	}
	r.hear(car(5000, 0, 2*time.Second))
	r.wantX(5000, 0) // a move, not a correction
}

func TestFrequentPDUsDoNotHoldUpACorrection(t *testing.T) {
	r := newRig(t, Options{})
	r.hear(car(0, 0, 0))
	for i := range 200 {
		r.hear(car(50, 0, time.Duration(i)*10*ms))
		r.wait(10 * ms)
	}
	r.wantX(50, 0.05)
}

func TestJitterIsTakenOut(t *testing.T) {
	r := newRig(t, Options{})
	start := r.now
	for i := range 50 {
		sent := time.Duration(i) * 200 * ms
		r.now = start.Add(sent + time.Duration(i%2)*80*ms) // 24 m at this speed
		r.hear(car(300*sent.Seconds(), 300, sent+59*time.Minute+55*time.Second))
		if got := r.List(r.now)[0].Pos.X; math.Abs(got-300*r.now.Sub(start).Seconds()) > 1 {
			t.Fatalf("PDU %d puts it at %v after %v", i, got, r.now.Sub(start))
		}
	}
	r.wantFaults(nil) // though the hour went by
}

func TestSendersWithOddClocks(t *testing.T) {
	for name, stamp := range map[string]func(i int) dis.Stamp{
		"stopped":      func(int) dis.Stamp { return 0 },
		"Unix seconds": func(i int) dis.Stamp { return dis.Stamp(1.7e9 + i/5) },
		"milliseconds": func(i int) dis.Stamp { return dis.Stamp(i * 200) },
		"fast":         func(i int) dis.Stamp { return dis.StampAt(time.Duration(i) * 400 * ms) },
		"not UTC":      func(i int) dis.Stamp { return dis.StampAt(time.Duration(i)*200*ms) | 1 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, Options{})
			for i := range 20 {
				e := car(20*float64(i), 100, 0)
				e.Time = stamp(i)
				r.hear(e)
				r.wantX(20*float64(i), 0.01)
				r.wait(200 * ms)
			}
		})
	}
}

func TestAnAbsoluteStampGivesTheDelay(t *testing.T) {
	r := newRig(t, Options{})
	e := car(0, 100, time.Duration(r.now.Add(-300*ms).UnixNano()))
	e.Time |= 1
	r.hear(e)
	r.wantX(30, 0.01)
}

func TestStragglersAndRestarts(t *testing.T) {
	r := newRig(t, Options{})
	r.hear(car(1, 0, time.Minute))
	r.hear(car(900, 0, time.Minute-ms))
	r.wantX(1, 0)
	r.wait(reorderFor)
	r.hear(car(900, 0, 0)) // its owner has started again
	r.wantX(900, 0)

	last := car(900, 0, time.Second)
	last.Appearance = ig.Deactivated
	r.hear(last)
	r.wait(time.Second)
	r.wantModels(0)
	r.hear(car(900, 0, 500*ms))
	r.wantModels(0)
	r.hear(car(910, 0, 2*time.Second))
	r.wantX(910, 0)
	r.wantFaults(faults{straggler: 2})
}

func TestTimeouts(t *testing.T) {
	for _, tc := range []struct {
		version   uint8
		speed     float32
		set, want time.Duration
	}{{6, 0, 0, 12 * time.Second}, {7, 1, 0, 12 * time.Second}, {7, 0, 0, 144 * time.Second}, {7, 0, time.Second, time.Second}} {
		r, e := newRig(t, Options{Timeout: tc.set}), car(0, tc.speed, 0)
		e.Version = tc.version
		r.hear(e)
		r.wait(tc.want)
		r.wantModels(1)
		r.wait(ms)
		r.wantModels(0)
		if r.Sweep(r.now.Add(reorderFor)); len(r.byKey)+len(r.list) != 0 {
			t.Errorf("%+v: it is still kept", tc)
		}
	}
}

func TestFrozenStaysPut(t *testing.T) {
	r, e := newRig(t, Options{}), car(5, 100, 0)
	e.Appearance, e.Spin, e.Records = ig.Frozen, dis.Vector{1}, []dis.Record{record(4108, 1)}
	r.hear(e)
	r.wait(time.Second)
	if m := r.model(); m.Motion != (ig.Motion{Pos: geom.V(5, 0, 0), Rot: geom.Identity()}) || m.Joints[0].Azimuth != 0 {
		t.Errorf("it moved: %+v", m)
	}
}

func TestAnUpdateKeepsWhatItLeavesOut(t *testing.T) {
	r, e := newRig(t, Options{}), car(0, 0, 0)
	u := &dis.Update{Header: e.Header, ID: e.ID, Position: dis.Point{1000}, Velocity: dis.Vector{2}, Records: []dis.Record{record(4429, 0.5)}}
	r.hear(u)
	r.wantModels(0)
	e.Marking, e.Records = dis.MarkingOf("Tank"), []dis.Record{record(4107, 1), record(4108, 0.25), record(4429, 0)}
	r.hear(e)
	r.wait(time.Second)
	r.hear(u)
	r.wait(time.Second)
	want := []ig.Joint{{Class: ig.Turret, Azimuth: 1.5}, {Class: ig.Gun, Elevation: 0.5}}
	if m := r.model(); m.Name != "Tank" || m.Pos.X != 1002 || !slices.Equal(m.Joints, want) {
		t.Errorf("got %+v", m)
	}
	r.wantFaults(faults{unknownEntity: 1})
}

func TestEffects(t *testing.T) {
	r, e := newRig(t, Options{Range: 1000}), car(100, 0, 0)
	r.hear(e)
	r.hear(&dis.Fire{Header: e.Header, Position: dis.Point{7}})
	r.wait(2 * effectLife) // no one was looking
	r.hear(&dis.Fire{Header: e.Header, Parties: dis.Parties{Firer: e.ID}})
	r.hear(&dis.Detonation{Header: e.Header, Parties: dis.Parties{Target: e.ID}, Offset: dis.Vector{3}})
	r.hear(&dis.Detonation{Header: e.Header, Position: dis.Point{9}, Result: dis.Dud})
	r.hear(&dis.Detonation{Header: e.Header, Position: dis.Point{1001}})
	want := []ig.Effect{
		{Index: ig.Flash, At: geom.V(100, 0, 0), Remote: true}, {Index: ig.Explosion, At: geom.V(103, 0, 0), Remote: true},
		{Index: ig.Dust, At: geom.V(9, 0, 0), Remote: true},
	}
	if got := r.scene().Effects; !slices.Equal(got, want) || r.scene().Effects != nil {
		t.Errorf("got %v, want %v once", got, want)
	}
}

func TestBadInputIsCountedAndTheRestGoesOn(t *testing.T) {
	r := newRig(t, Options{Exercise: 1, Own: dis.ID{Site: 9, Application: 9}})
	var bundle []byte
	for _, spoil := range []func(*dis.EntityState){
		func(e *dis.EntityState) { e.Exercise = 2 },
		func(e *dis.EntityState) { e.ID = dis.ID{Site: 9, Application: 9, Number: 1} },
		func(e *dis.EntityState) { e.Position[1] = math.NaN() },
		func(e *dis.EntityState) { e.Position[1] = 1e300 },
		func(e *dis.EntityState) { e.Spin[1] = 1e38 },
		func(e *dis.EntityState) {
			e.Model, e.Records = 77, make([]dis.Record, 255)
			e.Records[0] = record(4107, float32(math.NaN()))
		},
	} {
		e := car(1, 5, 0)
		spoil(e)
		bundle = e.Append(bundle)
	}
	miscounted := car(2, 0, 0).Append(nil)
	miscounted[19] = 1
	for _, datagram := range [][]byte{slices.Concat(miscounted, bundle, []byte{1, 2, 3}), nil, []byte("GET / HTTP/1.1")} {
		r.Feed(datagram, sender, r.now)
	}
	r.wait(time.Second)
	r.wantX(1, 0)
	r.wantFaults(faults{otherExercise: 1, clash: 1, badValue: 5, tableFull: 1, badLength: 3, badVersion: 1})
}

func TestTablesAreBounded(t *testing.T) {
	r, e := newRig(t, Options{}), car(0, 0, 0)
	for i := range MaxEntities + 5 {
		e.ID.Number = uint16(i)
		r.hear(e)
	}
	for range ig.MaxEffects + 2 {
		r.hear(&dis.Fire{Header: e.Header})
	}
	s := ig.Scene{Models: make([]ig.Model, 3), Effects: make([]ig.Effect, 3)}
	if r.Supply(&s, r.now); len(s.Models) != ig.MaxModels || len(s.Effects) != ig.MaxEffects {
		t.Errorf("%d models and %d effects", len(s.Models), len(s.Effects))
	}
	r.wait(time.Minute)
	r.hear(e)
	r.wantModels(1)
	r.wantFaults(faults{tableFull: 7})
}

func TestACoupledChannelHidesItsHost(t *testing.T) {
	coupled := true
	r, e := newRig(t, Options{Coupled: func() bool { return coupled }}), car(0, 0, 0)
	r.hear(e)
	r.hear(&dis.HostNotice{Header: e.Header, Host: dis.ID{Site: 1, Application: 2}})
	r.wantModels(0)
	coupled = false
	r.wantModels(1)
	coupled = true
	r.wait(noticeLife)
	r.wantModels(1)
}

func TestAKnownEntityAllocatesNothing(t *testing.T) {
	r, e := newRig(t, Options{Range: 100}), car(0, 1, 0)
	r.Relay(func([]byte) {})
	e.Marking, e.Records = dis.MarkingOf("Tank"), []dis.Record{record(4107, 1)}
	pdu := e.Append(nil)
	if n := testing.AllocsPerRun(20, func() { r.wait(time.Second); r.Feed(pdu, sender, r.now) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzFeed(f *testing.F) {
	e := car(1, 2, 3)
	e.Model, e.Spin, e.Records = dis.RVB, dis.Vector{1}, []dis.Record{record(4107, 1), record(4108, 1)}
	f.Add((&dis.Detonation{Header: e.Header}).Append((&dis.Update{Header: e.Header, ID: e.ID}).Append(e.Append(nil))))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		r := newRig(t, Options{})
		r.Relay(func(pdu []byte) {
			if _, err := dis.Decode(pdu); err != nil {
				t.Fatalf("relayed %x: %v", pdu, err)
			}
		})
		for range 2 {
			r.Feed(datagram, sender, r.now)
			for _, m := range r.scene().Models {
				if !m.Pos.Finite() || !m.Vel.Finite() || !m.Rot.IsUnit() {
					t.Fatalf("%+v", m)
				}
			}
			r.wait(10 * time.Second)
		}
	})
}

func BenchmarkSupply10000(b *testing.B) {
	r, e := newRig(b, Options{Range: 1e5}), car(0, 100, 0)
	e.Spin = dis.Vector{0.1}
	for i := range 10000 {
		e.ID.Number = uint16(i)
		r.hear(e)
	}
	r.wait(100 * ms)
	var s ig.Scene
	for b.Loop() {
		s.Models = s.Models[:0]
		r.Supply(&s, r.now)
	}
}

func TestTwoTablesSupplyEachEntityOnceUnderItsOwnID(t *testing.T) {
	direct, forwarded := newRig(t, Options{}), newRig(t, Options{})
	forwarded.Yield(direct.Table)
	other := car(9, 0, 0)
	other.ID.Number++
	direct.hear(car(5, 0, 0))
	forwarded.hear(other)
	forwarded.hear(car(5, 0, 0))
	if a, b := direct.model(), forwarded.model(); a.ID == b.ID || !b.ID.Remote() || b.Pos.X != 9 {
		t.Errorf("%+v and %+v", a, b)
	}
}
