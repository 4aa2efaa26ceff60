package dis

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/dis"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var peer = netip.MustParseAddrPort("127.0.0.1:4000")

func load(tb testing.TB, sets ...string) *settings.Settings {
	tb.Helper()
	s, err := settings.Load(Keys, "", sets)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// tap keeps datagrams.
type tap struct {
	mu  sync.Mutex
	all [][]byte
}

func (t *tap) put(b []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.all, slices.Clone(b))
}

func (t *tap) take() (all [][]byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	all, t.all = t.all, nil
	return all
}

// fakePort hears nothing: a test calls receive itself.
type fakePort struct {
	tap
	refusal error
}

func (*fakePort) Serve(func([]byte, netip.AddrPort))  {}
func (p *fakePort) Send(b []byte) error               { p.put(b); return p.refusal }
func (*fakePort) SendTo([]byte, netip.AddrPort) error { return nil }
func (*fakePort) Close() error                        { return nil }
func (*fakePort) Own(netip.AddrPort) bool             { return false }
func (*fakePort) Dropped() uint64                     { return 0 }

func fakeLink(t *testing.T, sets ...string) (*Link, *fakePort) {
	t.Helper()
	c, err := readConfig(load(t, append([]string{"dis.listen=local", "dis.send=local", "dis.site=4", "dis.application=5"}, sets...)...))
	if err != nil {
		t.Fatal(err)
	}
	p := new(fakePort)
	return newLink(c, p), p
}

// start serves a link until stop is called or the test ends.
func start(tb testing.TB, l *Link) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = l.Serve(ctx) })
	stop = func() { cancel(); running.Wait() }
	tb.Cleanup(stop)
	return stop
}

func openLink(tb testing.TB, sets ...string) *Link {
	tb.Helper()
	l, err := Open(load(tb, sets...))
	if err != nil {
		tb.Fatal(err)
	}
	return l
}

func plane() ig.Model {
	return ig.Model{ID: 1, Type: ig.AircraftType, Name: "Trainer", Motion: ig.Motion{Pos: geom.V(6e5, 0, 0), Rot: geom.Identity()}}
}

func remote(number uint16, x float64) *wire.EntityState {
	return &wire.EntityState{
		Header: wire.Header{Version: 6, Exercise: 1}, ID: wire.ID{Site: 1, Application: 2, Number: number}, Model: wire.RVW, Position: wire.Point{x},
	}
}

func states(t *testing.T, datagrams [][]byte) (all []wire.EntityState) {
	t.Helper()
	for _, b := range datagrams {
		var e wire.EntityState
		if err := e.Unmarshal(b); err != nil {
			t.Fatalf("% x: %v", b, err)
		}
		all = append(all, e)
	}
	return all
}
