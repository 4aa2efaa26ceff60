package universe

import (
	"context"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/content"
	"github.com/gantry-sim/gantry/internal/arena/chart"
	"github.com/gantry-sim/gantry/internal/arena/game"
	"github.com/gantry-sim/gantry/internal/arena/recording"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/gamedata"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var catalog = sync.OnceValue(func() *gamedata.Catalog { return must(gamedata.Load()) })

func ember(seed uint64) *recording.Setup {
	return &recording.Setup{Map: must(chart.Parse("ember", []byte(content.Arena))), Ship: must(recording.ResolveShip(catalog(), "dart")), Seed: seed}
}

// heard is a packet from the universe, with when it came.
type heard struct {
	wire.Packet
	at time.Time
}

// fakeProxy is the other end of a universe's connections, inside a synctest bubble.
type fakeProxy struct {
	t       *testing.T
	refusal *wire.Refusal     // of logins
	mute    bool              // it sends no echoes
	react   func(wire.Packet) // on the reader's goroutine

	mu     sync.Mutex
	conn   *stream.Conn
	outbox chan wire.Packet
	logins int
	heard  []heard
	notes  []string
}

func (f *fakeProxy) options(setup *recording.Setup) Options {
	o := Options{Slot: 3, Secret: "hush", Dial: func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		go f.serve(stream.New(far))
		return near, nil
	}, Notify: func(message string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.notes = append(f.notes, message)
	}}
	o.Game = must(setup.Game(catalog()))
	return o
}

func (f *fakeProxy) serve(c *stream.Conn) {
	defer c.Close()
	var p wire.Packet
	if c.Receive(&p) != nil {
		return
	}
	if who, err := p.Credentials(); err != nil || who != (wire.Credentials{As: wire.AsUniverse, Slot: 3, Password: "hush"}) {
		f.t.Errorf("the login is %+v, %v", who, err)
	}
	outbox, closed := make(chan wire.Packet, 4096), make(chan struct{})
	defer close(closed)
	f.mu.Lock()
	f.conn, f.outbox, f.logins = c, outbox, f.logins+1
	refusal := f.refusal
	f.mu.Unlock()
	if refusal != nil {
		_ = c.Send(refusal.Packet())
		return
	}
	_ = c.Send(wire.Packet{Command: wire.Verdict, Base: 3})
	go f.write(c, outbox, closed)
	for c.Receive(&p) == nil {
		p.Payload = slices.Clone(p.Payload)
		f.mu.Lock()
		f.heard = append(f.heard, heard{p, time.Now()})
		f.mu.Unlock()
		if f.react != nil {
			f.react(p)
		}
	}
}

func (f *fakeProxy) write(c *stream.Conn, outbox chan wire.Packet, closed chan struct{}) {
	for echo := time.Tick(2 * time.Second); ; {
		select {
		case <-closed:
			return
		case p := <-outbox:
			_ = c.Send(p)
		case <-echo:
			if !f.mute {
				_ = c.Send(wire.Packet{Command: wire.Echo, ID: 7})
			}
		}
	}
}

// refuse sets the answer to later logins, and forgets what has been heard.
func (f *fakeProxy) refuse(why *wire.Refusal) {
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refusal, f.heard = why, nil
}

func (f *fakeProxy) post(packets ...wire.Packet) {
	f.mu.Lock()
	outbox := f.outbox
	f.mu.Unlock()
	for _, p := range packets {
		outbox <- p
	}
}

// send returns when the universe has done all that it can without time passing.
func (f *fakeProxy) send(packets ...wire.Packet) {
	synctest.Wait()
	f.post(packets...)
	synctest.Wait()
}

// all returns what has been heard of some commands.
func (f *fakeProxy) all(commands ...wire.Command) []heard {
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.heard), func(h heard) bool { return !slices.Contains(commands, h.Command) })
}

func (f *fakeProxy) count(commands ...wire.Command) int { return len(f.all(commands...)) }

func request(command wire.Command, player uint16, text string) wire.Packet {
	p := wire.Packet{Command: command, Base: player, HasSession: true, Session: uint8(command)}
	if text != "" {
		p.Payload = wire.AppendString(nil, text)
	}
	return p
}

func join(player uint16, name string, team uint8) wire.Packet {
	p := request(wire.NewPlayer, player, name)
	p.ID, p.Sub = uint32(player)+100, team
	return p
}

func launch(player uint16) []wire.Packet {
	return []wire.Packet{request(wire.RegisterShip, player, "ship"), request(wire.ContinueShip, player, "")}
}

// slowStore takes its time over each commit.
type slowStore struct {
	delay time.Duration
	err   error

	mu      sync.Mutex
	tick    int64
	commits int
	units   map[string]time.Time // when each was safe
}

func (s *slowStore) Save(tick int64, changes []game.Change) error {
	time.Sleep(s.delay)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil && len(changes) > 0 {
		return s.err
	}
	if s.tick, s.commits = tick, s.commits+1; s.units == nil {
		s.units = map[string]time.Time{}
	}
	for _, c := range changes {
		s.units[c.Unit] = time.Now()
	}
	return nil
}

// background runs until it is stopped or ends, and then gives its error.
func background(t *testing.T, run func(context.Context) error) (stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- run(ctx) }()
	stop = sync.OnceValue(func() error {
		synctest.Wait()
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = stop() })
	synctest.Wait()
	return stop
}
