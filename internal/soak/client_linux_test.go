package soak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// links has a client for each way into the server.
var links = []struct {
	name string
	work func(*session) error
}{
	{"api", api}, {"cockpit", cockpit}, {"window", window}, {"gauge", gauges},
	{"krpc-tcp", scriptOnTCP}, {"krpc-websocket", scriptOnWebSocket},
	{"simpit", panel}, {"uart", desk}, {"uart2", device},
	{"viewpoint", screen}, {"cigi", generator}, {"dis", exercise}, {"peer", peer},
}

// client works one link, in one session after another. It commands a level, waits until the link
// shows it, and then commands the other level; each such trip proves both directions.
type client struct {
	*rig
	name string

	fault         atomic.Uint32
	trips, starts atomic.Int64
	last          atomic.Pointer[session]
	slowest       time.Duration // of its proofs, which never overlap

	mu      sync.Mutex
	random  *rand.Rand // for what a fault does to each message
	trouble error      // why the last session ended
}

// session is one connection, or one run of a program.
type session struct {
	*client
	ctx    context.Context
	end    context.CancelCauseFunc
	api    *http.Client
	closes []func()

	// Only the goroutine that sends uses these.
	speaks  int
	garbled bool
}

var errVanished = errors.New("it vanished")

// own has something closed as the session ends.
func (s *session) own(c io.Closer) {
	once := sync.OnceFunc(func() { _ = c.Close() })
	context.AfterFunc(s.ctx, once)
	s.closes = append(s.closes, once)
}

// high tells which level is wanted.
func (c *client) high() bool { return c.trips.Load()%2 == 0 }

func (c *client) level() float64 {
	if c.high() {
		return 0.75
	}
	return 0.25
}

// stick is the level with a tremor, so that no command is passed over as a repeat.
func (s *session) stick() float64 { return s.level() + 0.01*math.Sin(float64(s.speaks)) }

// saw takes the value that the link shows.
func (c *client) saw(value float64) {
	if math.Abs(value-c.level()) < 0.05 {
		c.trips.Add(1)
	}
}

// sawFlag is saw for a switch.
func (c *client) sawFlag(on bool) {
	if on == c.high() {
		c.trips.Add(1)
	}
}

func (c *client) run(ctx context.Context, work func(*session) error) {
	for pause(ctx, 20*time.Millisecond) {
		s := &session{client: c, api: &http.Client{Transport: new(http.Transport)}}
		s.ctx, s.end = context.WithCancelCause(ctx)
		c.last.Store(s)
		c.starts.Add(1)
		s.end(work(s))
		for _, closeOne := range s.closes {
			closeOne()
		}
		s.api.CloseIdleConnections()
		c.mu.Lock()
		c.trouble = context.Cause(s.ctx)
		c.mu.Unlock()
	}
}

// prove waits for three more trips. The first may have been under way already.
func (c *client) prove() error {
	want, began := c.trips.Load()+3, time.Now()
	defer func() { c.slowest = max(c.slowest, time.Since(began)) }()
	return await(c.server.alive, func() error {
		if c.trips.Load() >= want {
			return nil
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		return fmt.Errorf("%s does not work, after %d trips in %d sessions; the last ended with: %w", c.name, c.trips.Load(), c.starts.Load(), c.trouble)
	})
}

// connect starts every client, and returns once they all work. leave waits for them to go.
func (r *rig) connect(seed uint64) (clients []*client, leave func()) {
	ctx, stop := context.WithCancel(r.server.alive)
	var group sync.WaitGroup
	leave = func() { stop(); group.Wait() }
	r.tb.Cleanup(leave)
	for i, l := range links {
		c := &client{rig: r, name: l.name, random: rand.New(rand.NewPCG(seed, uint64(i))), trouble: errors.New("nothing yet")}
		clients = append(clients, c)
		group.Go(func() { c.run(ctx, l.work) })
	}
	r.prove(clients)
	return clients, leave
}

// prove stops the test unless every client works.
func (r *rig) prove(clients []*client) {
	r.tb.Helper()
	var group sync.WaitGroup
	errs := make([]error, len(clients))
	for i, c := range clients {
		group.Go(func() { errs[i] = c.prove() })
	}
	group.Wait()
	check(r.tb, errors.Join(errs...))
}
