package viewpoint

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

var bodies = sync.OnceValue(func() map[string]*body.Body {
	all := map[string]*body.Body{}
	catalog, err := gamedata.Load()
	for _, name := range []string{"kerbol", "earth"} {
		var system *body.System
		if err == nil {
			system, err = catalog.System(name)
		}
		if err != nil {
			panic(err)
		}
		for _, b := range system.Bodies {
			all[b.Name] = b
		}
	}
	return all
})

func worldOf(name string, latitude, longitude float64) *ig.World {
	w := &ig.World{Body: bodies()[name]}
	w.Corner.Latitude, w.Corner.Longitude = latitude, longitude
	return w
}

// network is a fake broadcast network, for use under synctest.
type network struct {
	mu           sync.Mutex
	random       *rand.Rand
	loss, repeat float64
	delay        time.Duration // at most, which reorders
	ports        []*port
	longest      int
	sent         int // bytes, by hosts
}

func newNetwork(seed uint64) *network { return &network{random: rand.New(rand.NewPCG(seed, 1))} }

func (n *network) faults(loss, repeat float64, delay time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.loss, n.repeat, n.delay = loss, repeat, delay
}

// traffic returns the bytes that hosts have sent since the last call.
func (n *network) traffic() (sent int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	sent, n.sent = n.sent, 0
	return sent
}

type port struct {
	*network
	host, deaf, cut bool
	addr            netip.AddrPort
	in              chan packet
	closed          chan struct{}
	once            sync.Once
}

type packet struct {
	data []byte
	from netip.AddrPort
}

func (n *network) open(host, deaf bool) *port {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := &port{network: n, host: host, deaf: deaf, addr: udp.Loopback(uint16(1 + len(n.ports))).AddrPort, in: make(chan packet, 1024), closed: make(chan struct{})}
	n.ports = append(n.ports, p)
	return p
}

func (p *port) Send(b []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.longest = max(p.longest, len(b)); p.host {
		p.sent += len(b)
	}
	sent := packet{slices.Clone(b), p.addr}
	for _, to := range p.ports {
		for again := to.host != p.host && !to.deaf && !p.cut; again; again = p.random.Float64() < p.repeat {
			arrive := func() {
				select {
				case to.in <- sent:
				default:
				}
			}
			switch {
			case p.random.Float64() < p.loss:
			case p.delay == 0:
				arrive()
			default:
				time.AfterFunc(time.Duration(p.random.Int64N(int64(p.delay))), arrive)
			}
		}
	}
	return nil
}

func (p *port) Serve(handle func([]byte, netip.AddrPort)) {
	for {
		select {
		case got := <-p.in:
			handle(got.data, got.from)
		case <-p.closed:
			return
		}
	}
}

func (p *port) SendTo([]byte, netip.AddrPort) error { panic("everything is broadcast") }
func (p *port) Close() error                        { p.once.Do(func() { close(p.closed) }); return nil }

// unplug makes a host's end a crash.
func (p *port) unplug() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = true
}

var somewhere = Addresses{Listen: udp.Loopback(1), Send: []udp.Address{udp.Loopback(2)}}

// background runs something until it is stopped or the test ends.
func background(t *testing.T, run func(context.Context) error) (stop func(), ended chan struct{}) {
	ctx, cancel := context.WithCancel(t.Context())
	ended = make(chan struct{})
	go func() {
		defer close(ended)
		if err := run(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-ended }
	t.Cleanup(stop)
	return stop, ended
}

func (n *network) host(t *testing.T, deaf bool) (*Host, func()) {
	a := somewhere
	if deaf {
		a.Listen = udp.Address{}
	}
	h := NewHost(n.open(true, deaf), a)
	stop, _ := background(t, func(ctx context.Context) error { return h.Run(ctx, nil) })
	return h, stop
}

type rig struct {
	*screen
	link  *Channel
	stop  func()
	ended chan struct{}
}

func (n *network) channel(t *testing.T, id int) *rig {
	r := newRig(n.open(false, false), id)
	r.stop, r.ended = background(t, r.link.Run)
	return r
}

func newRig(conn udp.Conn, id int) *rig {
	s := &screen{id: id, mode: ig.Dashboard, own: worldOf("Earth", 0.8, 0.1)}
	return &rig{screen: s, link: NewChannel(conn, somewhere, ChannelOptions{Screen: s})}
}

// hear hands the channel one message, with no network.
func (r *rig) hear(t wire.Type, sequence uint32, m wire.Message) {
	r.link.receive(wire.Header{Type: t, Sequence: sequence}.Append(nil, new(wire.Codec).Append(nil, m)), netip.AddrPort{})
}

// screen keeps a copy of what it is shown. A ray hits half-way, and a pixel's range is its azimuth.
type screen struct {
	id      int
	own     *ig.World
	mu      sync.Mutex
	mode    ig.Mode
	scene   ig.Scene
	effects []ig.Effect
	starts  int
	check   func(*ig.Scene)
	slow    time.Duration // that a ray takes
}

func (s *screen) ID() int          { return s.id }
func (s *screen) Couple() bool     { return s.set(ig.Coupled) }
func (s *screen) Restart()         { s.set(ig.Dashboard) }
func (s *screen) World() *ig.World { return cmp.Or(s.shown().World, s.own) }

func (s *screen) set(mode ig.Mode) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if mode == ig.Coupled && s.mode != ig.Dashboard {
		return s.mode == mode
	}
	if s.mode, s.scene = mode, (ig.Scene{}); mode == ig.Coupled {
		s.starts++
	}
	return true
}

func (s *screen) Mode() ig.Mode {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mode
}

func (s *screen) shown() ig.Scene {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scene
}

func (s *screen) Show(scene *ig.Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.check != nil {
		s.check(scene)
	}
	s.scene, s.effects = *scene, append(s.effects, scene.Effects...)
	s.scene.Views, s.scene.Models, s.scene.Effects = slices.Clone(scene.Views), slices.Clone(scene.Models), nil
	for i := range s.scene.Models {
		m := &s.scene.Models[i]
		m.Joints, m.Levels = slices.Clone(m.Joints), slices.Clone(m.Levels)
	}
}

func (s *screen) Cast(r ig.Ray) ig.Hit {
	time.Sleep(s.slow)
	way := r.To.Sub(r.From)
	return ig.Hit{Hit: !way.IsZero(), Range: way.Len() / 2, At: r.From.Along(way, 0.5), Normal: way.Unit().Neg(), Model: r.Ignore}
}

func (s *screen) Laser(p ig.Pixel) ig.Hit {
	return ig.Hit{Hit: true, Range: p.Azimuth, At: geom.V(7e6, 0, 0), Model: ig.ID(s.id)}
}
