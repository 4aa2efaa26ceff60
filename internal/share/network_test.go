package share_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const beat = 20 * time.Millisecond

// weather is what a network does to each packet, each way.
type weather struct {
	delay, jitter time.Duration // it takes delay ± jitter
	loss          float64
}

var (
	rough   = weather{150 * time.Millisecond, 30 * time.Millisecond, 0.05}
	calm    = weather{delay: 10 * time.Millisecond}
	margins = share.Margins{Running: 1.5, Stop: 0.2}
)

type packet struct {
	due   time.Duration
	bytes []byte
}

// pipe is one way of a connection. Its stream repeats what is lost, and holds up what follows, as QUIC's does.
type pipe struct {
	session   *session
	name      string
	flying    []packet
	streamDue time.Duration
	cut       bool // nothing gets through
	deaf      bool // no datagram does
	closed    string
	bytes     int
	tamper    func([]byte) []byte
}

func (p *pipe) String() string { return p.name }

func (p *pipe) transit() time.Duration {
	s := p.session
	return s.delay + time.Duration((2*s.random.Float64()-1)*float64(s.jitter))
}

func (p *pipe) launch(due time.Duration, message []byte) {
	if p.tamper != nil {
		message = p.tamper(message)
	}
	if p.bytes += len(message); !p.cut && p.closed == "" {
		at, _ := slices.BinarySearchFunc(p.flying, due+1, func(q packet, t time.Duration) int { return int(q.due - t) })
		p.flying = slices.Insert(p.flying, at, packet{due, slices.Clone(message)})
	}
}

func (p *pipe) Send(message []byte) {
	s := p.session
	due := s.now + p.transit()
	for range 1 + len(message)/1200 {
		for s.random.Float64() < s.loss {
			due += 2*s.delay + 4*s.jitter
		}
	}
	p.streamDue = max(p.streamDue+1, due)
	p.launch(p.streamDue, message)
}

func (p *pipe) SendDatagram(message []byte) {
	if len(message) > 1100 {
		p.session.Fatalf("a datagram of %d bytes", len(message))
	}
	if !p.deaf && p.session.random.Float64() >= p.session.loss {
		p.launch(p.session.now+p.transit(), message)
	}
}

func (p *pipe) Close(reason string, _ bool) { p.closed = reason }

func (p *pipe) deliver(receive func([]byte)) {
	for len(p.flying) > 0 && p.flying[0].due <= p.session.now {
		next := p.flying[0]
		p.flying = p.flying[1:]
		receive(next.bytes)
	}
}

// node is a world and its clock, paced as package host does it.
type node struct {
	*sim.World
	monitor monitor.Monitor
	owed    float64
	crystal float64 // its wall clock's rate
	submit  func([]sim.Command) error
	watch   func() // after each tick
}

func (n *node) run(gain float64, ticked func()) {
	for n.owed += gain * n.crystal * beat.Seconds() * n.Rate * n.Warp; n.owed >= 1 && !n.Paused; n.owed-- {
		n.Advance(1)
		if ticked(); n.watch != nil {
			n.watch()
		}
	}
	if n.Paused {
		n.owed = 0.5
	}
}

// try submits one batch. A setting is "NAME=VALUE", or "ID:NAME=VALUE" for a vessel that is not the active one.
func (n *node) try(settings ...string) error { return n.submit(parse(settings...)) }

func parse(settings ...string) (commands []sim.Command) {
	for _, s := range settings {
		var c sim.Command
		if id, rest, ok := strings.Cut(s, ":"); ok {
			c.Vessel, s = id, rest
		}
		name, value, _ := strings.Cut(s, "=")
		c.Name, c.Value = name, signal.Str(value)
		commands = append(commands, c)
	}
	return commands
}

func (n *node) read(id, name string) signal.Value {
	value, err := n.View().Read(id, name)
	if err != nil {
		panic(err)
	}
	return value
}

func (n *node) state(id string) (s sim.Shared) {
	n.Find(id).Share(&s)
	return s
}

// logged counts the lines of the flight log that hold a text.
func (n *node) logged(text string) (count int) {
	for _, l := range n.Log(0) {
		if strings.Contains(l.Text, text) {
			count++
		}
	}
	return count
}

type guest struct {
	node
	*share.Peer
	up, down  *pipe
	corrected func(correct func()) // wraps all that may correct the world
}

// session is a host and its peers on a fake network. One seed makes the whole run.
type session struct {
	testing.TB
	weather
	random *rand.Rand
	now    time.Duration
	host   node
	server *share.Host
	guests []*guest
	tokens int
}

var catalog = sync.OnceValues(func() (*gamedata.Catalog, error) { return gamedata.Load() })

// load opens a built-in scenario, or one that is given as text.
func load(tb testing.TB, scenario string) *sim.World {
	tb.Helper()
	c, err := catalog()
	if err == nil && strings.Contains(scenario, "{") {
		path := filepath.Join(tb.TempDir(), "scenario.cfg")
		err, scenario = os.WriteFile(path, []byte(strings.ReplaceAll(scenario, ";", "\n")), 0o600), path
	}
	if err != nil {
		tb.Fatal(err)
	}
	w, err := c.Open(scenario)
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

func newSession(tb testing.TB, seed uint64, w weather, world *sim.World, drive string) *session {
	tb.Helper()
	s := &session{TB: tb, weather: w, random: rand.New(rand.NewPCG(seed, 0)), host: node{World: world, owed: 0.5, crystal: 1}}
	token := func() string { s.tokens++; return fmt.Sprint("token", s.tokens) }
	var err error
	if s.server, err = share.NewHost(world, share.HostOptions{Name: "Hal", Drive: drive, Token: token, Monitor: &s.host.monitor}); err != nil {
		tb.Fatal(err)
	}
	s.host.submit = s.server.Submit
	return s
}

// add connects a peer, whose clock is up to 0.1 % out.
func (s *session) add(world *sim.World, o share.PeerOptions) *guest {
	g := &guest{node: node{World: world, owed: 0.5, crystal: 0.999 + 0.002*s.random.Float64()}, corrected: func(correct func()) { correct() }}
	o.Monitor = &g.monitor
	g.Peer = share.NewPeer(world, o)
	g.submit, s.guests = g.Submit, append(s.guests, g)
	s.connect(g)
	return g
}

func (s *session) connect(g *guest) {
	g.up, g.down = &pipe{session: s, name: "host"}, &pipe{session: s, name: fmt.Sprint("peer@", s.now, "#", len(s.guests))}
	g.SetTime(s.now)
	g.Connect(g.up, margins)
}

// join is add, and waits until the peer is up to speed.
func (s *session) join(world *sim.World, name, drive string) *guest {
	s.Helper()
	g := s.add(world, share.PeerOptions{Name: name, Drive: drive})
	s.until(5, name+" has joined", g.Joined)
	s.run(1)
	return g
}

func (s *session) step() {
	s.now += beat
	s.stepHost()
	s.stepGuests()
}

func (s *session) stepHost() {
	s.server.SetTime(s.now)
	for _, g := range s.guests {
		g.up.deliver(func(b []byte) {
			if g.down.closed == "" {
				s.server.Receive(g.down, b)
			}
		})
	}
	s.server.Beat()
	s.host.run(1, s.server.Ticked)
}

func (s *session) stepGuests() {
	for _, g := range s.guests {
		var gain float64
		g.corrected(func() {
			g.SetTime(s.now)
			g.down.deliver(func(b []byte) { g.Receive(g.up, b) })
			gain = g.Beat()
		})
		g.run(gain, g.Ticked)
	}
}

func (s *session) run(seconds float64) {
	for range int(seconds/beat.Seconds() + 0.5) {
		s.step()
	}
}

func (s *session) until(seconds float64, what string, done func() bool) {
	s.Helper()
	for end := s.now + time.Duration(seconds*float64(time.Second)); !done(); s.step() {
		if s.now > end {
			s.Fatalf("after %g s it is not so that %s", seconds, what)
		}
	}
}

func (s *session) do(n *node, settings ...string) {
	s.Helper()
	if err := n.try(settings...); err != nil {
		s.Fatalf("%v: %v", settings, err)
	}
}

func (s *session) refused(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v; want an error with %q", err, want)
	}
}

// faultless fails if anyone has counted an error, other than of these causes.
func (s *session) faultless(but ...string) {
	s.Helper()
	monitors := []*monitor.Monitor{&s.host.monitor}
	for _, g := range s.guests {
		monitors = append(monitors, &g.monitor)
	}
	for i, m := range monitors {
		status := m.Report("", "", "")
		for cause, n := range status.Errors {
			if !slices.Contains(but, cause) {
				s.Errorf("node %d has %d of %s: %s", i, n, cause, status.Latest[cause])
			}
		}
	}
}

// gauge measures how far a peer's vessel was from the host's, tick for tick, as its driver saw it.
type gauge struct {
	worst, last float64
	ticks       int
}

func (s *session) gauge(g *guest, id string) *gauge {
	result, seen := new(gauge), map[int64]sim.Shared{}
	chain := func(n *node, watch func()) {
		before := n.watch
		n.watch = func() {
			if before != nil {
				before()
			}
			if n.Find(id) != nil {
				watch()
			}
		}
	}
	chain(&g.node, func() {
		if v := g.Find(id); v.OnRails() {
			seen[g.Tick] = g.state(id)
		} else {
			seen[g.Tick] = sim.Shared{Motion: sim.SharedMotion{Pos: v.Pos}}
		}
	})
	chain(&s.host, func() {
		if own, ok := seen[s.host.Tick]; ok {
			if result.last = own.Motion.Pos.Sub(s.host.Find(id).Pos).Len(); own.Rail {
				truth := s.host.state(id)
				result.last = math.Abs(s.host.Between(&truth.Motion, &own.Motion))
			}
			result.worst, result.ticks = max(result.worst, result.last), result.ticks+1
			delete(seen, s.host.Tick)
		}
	})
	return result
}
