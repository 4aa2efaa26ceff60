package cigi

import (
	"context"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

var (
	hostAddr    = netip.MustParseAddrPort("127.0.0.1:8005")
	channelAddr = netip.MustParseAddrPort("127.0.0.1:8004")
)

const frameTime = time.Second / 60

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func planet(fields string) *body.Body {
	return must(body.FromDescription("BODY\n{\ngravParameter = 3e12\n"+fields+"\n}", nil))
}

var (
	earth = planet("name = Earth\nradius = 6378137\nflattening = 0.0033528106647474805\nTERRAIN\n{\nkind = flat\n}")
	hilly = planet("name = Hilly\nradius = 600000\nTERRAIN\n{\nkind = continents\nseed = 3\nheight = 6000\nseaShare = 0.1\n}")
)

// network is a fake one, which may lose, repeat and delay datagrams.
type network struct {
	sync.Mutex
	conns  map[netip.AddrPort]*conn
	random *rand.Rand
	loss   float64
	// foreign strips Hello, so that each end takes the other for another's.
	foreign bool
	log     map[netip.AddrPort][][]byte // by sender
}

func newNetwork() *network {
	return &network{conns: map[netip.AddrPort]*conn{}, random: rand.New(rand.NewPCG(1, 2)), log: map[netip.AddrPort][][]byte{}}
}

func (n *network) lose(share float64) {
	n.Lock()
	defer n.Unlock()
	n.loss = share
}

// take returns the datagrams that an address has sent since the last call.
func (n *network) take(from netip.AddrPort) [][]byte {
	synctest.Wait()
	n.Lock()
	defer n.Unlock()
	defer delete(n.log, from)
	return n.log[from]
}

type datagram struct {
	b    []byte
	from netip.AddrPort
}

type conn struct {
	*network
	addr   netip.AddrPort
	in     chan datagram
	closed chan struct{}
	held   []byte
}

func (n *network) listen(addr netip.AddrPort) *conn {
	n.Lock()
	defer n.Unlock()
	n.conns[addr] = &conn{network: n, addr: addr, in: make(chan datagram, 4096), closed: make(chan struct{})}
	return n.conns[addr]
}

func (c *conn) Serve(handle func([]byte, netip.AddrPort)) {
	for {
		select {
		case d := <-c.in:
			handle(d.b, d.from)
		case <-c.closed:
			return
		}
	}
}

func (c *conn) Send([]byte) error { panic("CIGI names each destination") }
func (c *conn) Close() error      { close(c.closed); return nil }

func (c *conn) SendTo(b []byte, to netip.AddrPort) error {
	c.Lock()
	defer c.Unlock()
	if b = slices.Clone(b); c.foreign && len(b) > 24 && b[24] == 201 {
		b = slices.Delete(b, 24, 40)
	}
	c.log[c.addr] = append(c.log[c.addr], b)
	deliver := func(b []byte) {
		if other := c.conns[to]; other != nil && b != nil && len(other.in) < cap(other.in) {
			other.in <- datagram{b, c.addr}
		}
	}
	switch luck := c.random.Float64(); {
	case luck < c.loss:
	case luck < 1.3*c.loss: // it comes again, after a later one
		deliver(b)
		deliver(c.held)
		c.held = b
	default:
		deliver(b)
	}
	return nil
}

// screen keeps what it is shown. Its models are balls of radius 5 m.
type screen struct {
	sync.Mutex
	id      int
	mode    ig.Mode
	scene   ig.Scene
	effects []ig.Effect
}

func (s *screen) Show(scene *ig.Scene) {
	s.Lock()
	defer s.Unlock()
	s.scene, s.effects = *scene, append(s.effects, scene.Effects...)
	s.scene.Views, s.scene.Models, s.scene.Effects = slices.Clone(scene.Views), slices.Clone(scene.Models), nil
	for i := range s.scene.Models {
		m := &s.scene.Models[i]
		m.Joints, m.Levels = slices.Clone(m.Joints), slices.Clone(m.Levels)
	}
}

func (s *screen) shown() ig.Scene {
	synctest.Wait()
	s.Lock()
	defer s.Unlock()
	return s.scene
}

func (s *screen) ID() int { return s.id }

func (s *screen) Mode() ig.Mode {
	s.Lock()
	defer s.Unlock()
	return s.mode
}

func (s *screen) Couple() bool {
	s.Lock()
	defer s.Unlock()
	if s.mode != ig.Stealth {
		s.mode = ig.Coupled
	}
	return s.mode == ig.Coupled
}

func (s *screen) Restart() {
	s.Lock()
	defer s.Unlock()
	s.mode, s.scene = ig.Dashboard, ig.Scene{}
}

func (s *screen) World() *ig.World      { panic("the link knows the world itself") }
func (s *screen) Laser(ig.Pixel) ig.Hit { panic("CIGI has no pixels") }

func (s *screen) Cast(r ig.Ray) (hit ig.Hit) {
	s.Lock()
	defer s.Unlock()
	way := r.To.Sub(r.From).Unit()
	if hit.Range, hit.Normal, hit.Hit = s.scene.World.Body.Cast(r.From, r.To); !hit.Hit {
		hit.Range = r.To.Sub(r.From).Len()
	}
	for _, m := range s.scene.Models {
		to := m.Pos.Sub(r.From)
		half := math.Sqrt(25 - to.Across(way).Dot(to.Across(way)))
		for _, distance := range []float64{to.Dot(way) - half, to.Dot(way) + half} {
			if m.ID != r.Ignore && distance >= 0 && distance < hit.Range {
				hit = ig.Hit{Hit: true, Range: distance, Model: m.ID, Normal: way.Scale(distance).Sub(to).Unit()}
			}
		}
	}
	if !hit.Hit {
		return ig.Hit{}
	}
	hit.At = r.From.Along(way, hit.Range)
	return hit
}

func configure(own, other netip.AddrPort, sets ...string) config {
	s := must(settings.Load(Keys, "", append([]string{"cigi.send=" + other.String()}, sets...)))
	return must(readConfig(s, false, own.Port(), other.Port()))
}

// launch runs an end until the test ends, or the returned function is called.
func launch(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := run(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-done }
	t.Cleanup(stop)
	return stop
}

func (n *network) host(t *testing.T, sets ...string) (*Host, func()) {
	h := newHost(configure(hostAddr, channelAddr, sets...), n.listen(hostAddr))
	return h, launch(t, func(ctx context.Context) error { return h.Run(ctx, nil) })
}

func (n *network) channel(t *testing.T, addr netip.AddrPort, s *screen, sets ...string) (*Channel, func()) {
	c := newChannel(configure(addr, hostAddr, sets...), n.listen(addr), s, []*body.Body{earth, hilly})
	time.Sleep(frameTime / 3) // so that the ends do not tick at the same instant
	return c, launch(t, c.Run)
}

func encode(packets ...packet) (b []byte) {
	for _, p := range packets {
		b = p.Append(b, wire.BigEndian)
	}
	return b
}

// find returns the packets of one kind.
func find[P any](datagrams [][]byte) (found []P) {
	var r wire.Reader
	for _, b := range datagrams {
		_ = r.Reset(b) // Next then finds nothing
		for p, err := r.Next(); err == nil; p, err = r.Next() {
			if p, ok := reflect.ValueOf(p).Elem().Interface().(P); ok {
				found = append(found, p)
			}
		}
	}
	return found
}

// at is a pose over the ground, with angles in degrees.
func at(b *body.Body, latitude, longitude, altitude, heading, pitch, roll float64) ig.Motion {
	up := body.Up(latitude*geom.Degree, longitude*geom.Degree)
	return ig.Motion{Pos: b.Place(up, altitude), Rot: body.Horizon(up).Mul(geom.Euler(heading*geom.Degree, pitch*geom.Degree, roll*geom.Degree))}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v; want %v ± %v", what, got, want, tolerance)
	}
}

func samePose(t *testing.T, what string, got, want geom.Pose) {
	t.Helper()
	near(t, what+"'s distance", got.Pos.Sub(want.Pos).Len(), 0, 1e-4)
	near(t, what+"'s angle", got.Rot.Inverse().Mul(want.Rot).RotationVector().Len(), 0, 1e-6)
}
