package cigi

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// Host drives image generators. It is an ig.Generator and a host.Link.
type Host struct {
	end
	generators []*generator
	stopped    bool // by an order, so the generators are kept in standby
	watching   atomic.Bool
	scene      *copied // the one being sent
	serial     uint32
	blobs      shelf
	questions  map[uint16]*question
	request    uint16
	values     []float32 // scratch

	// The mailbox has its own lock, so that Show never waits for the network.
	mail    sync.Mutex
	newest  *copied
	unread  bool
	effects []ig.Effect
}

// copied is a scene whose slices are the host's own.
type copied struct {
	ig.Scene
	at time.Time
}

// OpenHost opens the host's port, or returns nil if the settings leave the link off.
func OpenHost(s *settings.Settings, lan bool) (*Host, error) {
	c, err := readConfig(s, lan, hostPort, generatorPort)
	if err != nil || c.off() {
		return nil, err
	}
	if !s.IsSet(keySend) {
		c.send = []netip.AddrPort{udp.Loopback(generatorPort).AddrPort}
	}
	port, err := c.open()
	if err != nil {
		return nil, err
	}
	c.listen = port.Addr()
	return newHost(c, port), nil
}

func newHost(c config, conn udp.Conn) *Host {
	h := &Host{scene: new(copied), newest: new(copied), questions: map[uint16]*question{}}
	h.config, h.conn, h.began = c, conn, time.Now()
	for _, to := range c.send {
		g := &generator{addr: to}
		h.reset(g)
		h.generators = append(h.generators, g)
	}
	h.watching.Store(!c.synchronous)
	return h
}

// Generators are the addresses that it drives.
func (h *Host) Generators() []netip.AddrPort { return h.send }

// Run implements host.Link. As it ends it puts the generators in standby, which clears their scenes.
func (h *Host) Run(ctx context.Context, _ *host.Host) error {
	h.run(ctx, h.receive, h.tick, func() {
		h.stopped = true
		for _, g := range h.generators {
			for range repeats {
				h.frame(g, time.Now())
			}
		}
	})
	return nil
}

// Watching implements ig.Audience.
func (h *Host) Watching() bool { return h.watching.Load() }

// Show implements ig.Audience.
func (h *Host) Show(s *ig.Scene) {
	h.mail.Lock()
	defer h.mail.Unlock()
	c := h.newest
	views, models := c.Views, c.Models[:cap(c.Models)]
	c.Scene, c.at, h.unread = *s, time.Now(), true
	views = append(views[:0], s.Views[:min(len(s.Views), ig.MaxViews)]...)
	c.Views, c.Effects = views, nil
	count := min(len(s.Models), ig.MaxModels)
	if len(models) < count {
		models = append(models, make([]ig.Model, count-len(models))...)
	}
	c.Models = models[:count]
	for i := range c.Models {
		m := &c.Models[i]
		joints, levels := m.Joints[:0], m.Levels[:0]
		*m = s.Models[i]
		m.Joints, m.Levels = append(joints, m.Joints...), append(levels, m.Levels...)
	}
	h.effects = append(h.effects, s.Effects[:min(len(s.Effects), ig.MaxEffects-len(h.effects))]...)
}

// collect takes the newest scene from the mailbox.
func (h *Host) collect(now time.Time) {
	h.mail.Lock()
	defer h.mail.Unlock()
	if h.unread {
		h.scene, h.newest, h.unread = h.newest, h.scene, false
		h.serial++
	}
	for _, g := range h.generators {
		for _, e := range h.effects {
			h.beginEffect(g, e, now)
		}
	}
	h.effects = h.effects[:0]
}

// Order implements ig.Generator. CIGI cannot end a generator's program, so Exit is standby too.
func (h *Host) Order(_ context.Context, order ig.Order) error {
	if order != ig.Start && order != ig.Restart && order != ig.Exit {
		return fmt.Errorf("unknown order %.40q", order)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if stop := order != ig.Start; stop != h.stopped {
		h.stopped = stop
		for _, g := range h.generators {
			h.reset(g)
		}
	}
	return nil
}

func (h *Host) tick(now time.Time) {
	h.collect(now)
	watching := false
	for _, g := range h.generators {
		alive := g.alive(now)
		watching = watching || alive || !h.synchronous
		// A synchronous host calls now and then to a generator that is silent, which may be waiting to learn its address.
		if !h.synchronous || !alive && now.Sub(g.sent) >= time.Second {
			h.frame(g, now)
		}
	}
	h.watching.Store(watching && !h.stopped)
	h.blobs.sweep(now)
}

func (h *Host) receive(b []byte, now time.Time) {
	g := h.sender()
	if g == nil {
		h.Fault(faultStranger, fmt.Sprintf("%v is not named in %s", h.from, keySend))
		return
	}
	first := h.first(b)
	start, ok := first.(*wire.StartOfFrame)
	if !ok {
		if first != nil {
			h.Fault(faultDatagram, fmt.Sprintf("%v is a host, not an image generator", h.from))
		}
		return
	}
	fresh := h.started(g, start, now)
	gantry := false
	for p := h.next(); p != nil; p = h.next() {
		switch p := p.(type) {
		case *wire.Hello:
			gantry, g.channel = true, int(p.Channel)
		case *wire.Want:
			if len(g.wants) < maxWants {
				g.wants = append(g.wants, *p)
			}
		default:
			if !h.answered(g, p) {
				h.skip()
			}
		}
	}
	if gantry != g.gantry {
		g.gantry = gantry
		g.epoch++
	}
	if h.synchronous && fresh {
		h.collect(now)
		h.frame(g, now)
	}
}

// sender finds the generator that the datagram in hand is from. Many send from another port than
// they listen on, so the address alone will do where it names only one.
func (h *Host) sender() *generator {
	var near *generator
	count := 0
	for _, g := range h.generators {
		if g.addr == h.from {
			return g
		}
		if g.addr.Addr() == h.from.Addr() {
			near, count = g, count+1
		}
	}
	if count != 1 {
		return nil
	}
	return near
}

// Status implements host.Link.
func (h *Host) Status() monitor.Status {
	s := h.Report("cigi", "waiting", h.listen.String())
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	for _, g := range h.generators {
		s.Sessions = append(s.Sessions, g.session(now))
		if g.alive(now) {
			s.State, s.RoundTrip = "connected", max(s.RoundTrip, g.roundTrip)
			s.Clients++
		}
	}
	return s
}
