package peer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/quic-go"
	"go.uber.org/goleak"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var catalog = sync.OnceValues(func() (*gamedata.Catalog, error) { return gamedata.Load() })

func open(tb testing.TB, scenario string) *sim.World {
	tb.Helper()
	c, err := catalog()
	if err != nil {
		tb.Fatal(err)
	}
	w, err := c.Open(scenario)
	if err != nil {
		tb.Fatal(err)
	}
	return w
}

func config(name, password string) Config {
	return Config{Name: name, Password: password, Drive: share.Any, Margins: share.Margins{Running: 1.5, Stop: 0.2}}
}

// running is a world with one link.
type running struct {
	*host.Host
	stop func() error
	done chan struct{}
}

func run(tb testing.TB, w *sim.World, l host.Link) running {
	ctx, cancel := context.WithCancel(context.Background())
	r := running{Host: host.New(w), done: make(chan struct{})}
	var err error
	go func() { err = r.Run(ctx, l); close(r.done) }()
	r.stop = func() error { cancel(); <-r.done; return err }
	tb.Cleanup(func() { _ = r.stop() })
	return r
}

func (r running) read(name string) (value signal.Value) {
	r.View(func(v sim.View) { value, _ = v.Read(sim.Active, name) })
	return value
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			tb.Fatalf("it never became so that %s", what)
		}
	}
}

// site is a host on a network in memory, with real QUIC over it. It needs a synctest bubble.
type site struct {
	*testing.T
	network *network
	server  *Server
	host    running
}

func newSite(t *testing.T, scenario string, c Config) *site {
	s := &site{T: t, network: newNetwork(150 * time.Millisecond)}
	w := open(t, scenario)
	c.Scenario = scenario
	var err error
	if s.server, err = Serve(s.network.socket(), w, c); err != nil {
		t.Fatal(err)
	}
	s.host = run(t, w, s.server)
	return s
}

func (s *site) dial(c Config) (*Client, error) {
	return DialFrom(context.Background(), s.network.socket(), s.server.Addr(), c)
}

func (s *site) join(c Config) (*Client, running) {
	s.Helper()
	client, err := s.dial(c)
	if err != nil {
		s.Fatal(err)
	}
	w := open(s, client.Scenario)
	client.Follow(w, "")
	r := run(s, w, client)
	eventually(s, "the peer has joined", client.joined.Load)
	time.Sleep(time.Second)
	return client, r
}

// raw is a connection on which a test says what it likes.
func (s *site) raw() *conn {
	s.Helper()
	transport := &quic.Transport{Conn: s.network.socket()}
	s.Cleanup(func() { _, _ = transport.Close(), transport.Conn.Close() })
	q, err := transport.Dial(context.Background(), s.server.Addr(), peerTLS(), quicConfig())
	if err != nil {
		s.Fatal(err)
	}
	c := newConn(q, new(monitor.Monitor))
	if c.stream, err = q.OpenStream(); err != nil {
		s.Fatal(err)
	}
	return c
}

func wantError(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Errorf("got %v; want an error with %q", err, part)
		}
	}
}

func dedicated(password string) Config {
	c := config("Hal", password)
	c.Drive = share.None
	return c
}

func TestAPeerFliesOverALossyNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := dedicated("")
		c.Margins = share.Margins{Running: 3, Stop: 0.1}
		s := newSite(t, "cruise", c)
		s.server.Trace().Messages.Store(true)
		client, peer := s.join(config("Ann", ""))
		s.network.lose(0.05)
		if err := peer.Do(t.Context(), sim.Command{Name: "pilot.heading", Value: signal.Num(120)}); err != nil || peer.read("pilot.heading").Num != 120 {
			t.Fatalf("the command did not act at once: %v", err)
		}
		wantError(t, peer.Do(t.Context(), sim.Command{Name: sim.Revert, Value: signal.Flag(true)}), "only the host")
		wantError(t, s.host.Do(t.Context(), sim.Command{Name: sim.Correct, Value: signal.Str("{}")}), sim.Correct)
		wantError(t, s.host.Do(t.Context(), sim.Command{Name: "control.roll", Value: signal.Num(1)}), "Ann drives gull")
		time.Sleep(30 * time.Second)
		lead := peer.read("time").Num - s.host.read("time").Num
		if heading := s.host.read("flight.heading").Num; math.Abs(heading-120) > 2 || lead < 0.15 || lead > 0.3 {
			t.Errorf("the host's heading is %g, and the peer leads by %g s", heading, lead)
		}
		status := s.server.Status()
		if ann := status.Sessions[1]; ann.Name != "Ann" || ann.State != "driving" || math.Abs(ann.RoundTrip-0.32) > 0.03 || status.Clients != 1 || len(status.Errors) > 0 {
			t.Errorf("the host reports %+v", status)
		}
		if text := fmt.Sprint(client.Status().Sessions); !strings.Contains(text, "3 m running, 0.1 m standing") {
			t.Errorf("the peer reports %s", text)
		}
		if text := fmt.Sprint(s.server.Trace().Lines(0)); !strings.Contains(text, "Snapshot {Seq:") || !strings.Contains(text, "Ack {Seq:") {
			t.Errorf("the trace is %.500s", text)
		}

		if err := s.host.Do(t.Context(), sim.Command{Name: sim.Revert, Value: signal.Flag(true)}); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the peer is back at the start", func() bool { return peer.read("time").Num < 5 })
		s.network.lose(0)
		if err := s.host.stop(); err != nil {
			t.Error(err)
		}
		if <-peer.done; !errors.Is(peer.stop(), ErrHostStopped) {
			t.Errorf("the peer ended with %v", peer.stop())
		}
	})
}

func TestAPeerThatIsCutOffJoinsAgainByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, "cruise", dedicated(""))
		client, peer := s.join(config("Ann", ""))
		if err := peer.Do(t.Context(), sim.Command{Name: "control.roll", Value: signal.Num(0.01)}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
		s.network.lose(1)
		time.Sleep(20 * time.Second)
		if status := s.server.Status(); status.Sessions[1].State != "away" || status.Errors["stall"] != 1 || s.host.read("control.pilot").Text != "hold" || client.joined.Load() {
			t.Errorf("the host reports %+v", status)
		}
		s.network.lose(0)
		eventually(t, "it is back", client.joined.Load)
		if err := peer.Do(t.Context(), sim.Command{Name: "control.lights", Value: signal.Flag(true)}); err != nil {
			t.Error(err)
		}
		if err := client.Act("", "leave"); err != nil {
			t.Error(err)
		}
		eventually(t, "it watches", func() bool { return s.server.Status().Sessions[1].State == "watching" })
		if err := s.server.Act(s.server.Status().Sessions[1].ID, "drop"); err != nil {
			t.Error(err)
		}
		<-peer.done
		wantError(t, peer.stop(), "the host has dropped you")
	})
}

func TestPasswords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, "probe", dedicated("caf\u00e9"))
		s.server.Trace().Frames.Store(true)
		s.join(config("Ann", "cafe\u0301")) // as a Mac may spell it
		if text := s.server.Trace().Lines(0)[2].Text; text != "03"+strings.Repeat(" 00", 33) {
			t.Errorf("the trace shows the proof as %s", text)
		}
		_, err := s.dial(config("Bob", ""))
		wantError(t, err, "wants a password", keyPassword)

		// A go-between gets a true proof on one connection, and it is worth nothing on another.
		first := s.raw()
		for i := range freeGuesses + 1 {
			c := s.raw()
			_, _ = c.say(&wire.Hello{Protocol: 5, Snapshot: 6}), c.say(&wire.Proof{MAC: first.prove(s.server.key, "peer")})
			_, _ = expect[*wire.Challenge](c)
			if _, err = expect[*wire.Welcome](c); i < freeGuesses {
				wantError(t, err, "the password is wrong")
			}
		}
		wantError(t, err, "too many wrong passwords")
		time.Sleep(guessGap)
		_, err = s.dial(config("Bob", "cafe"))
		wantError(t, err, "the password is wrong")

		_, err = newSite(t, "probe", dedicated("")).dial(config("Bob", "secret"))
		wantError(t, err, "the host has no password")
	})
}

func TestAnImpostorLearnsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork(time.Millisecond)
		socket := n.socket()
		defer socket.Close()
		secure, _ := hostTLS()
		listener, err := quic.Listen(socket, secure, quicConfig())
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		heard := make(chan error)
		go func() {
			q, _ := listener.Accept(t.Context())
			c := newConn(q, new(monitor.Monitor))
			c.stream, _ = q.AcceptStream(t.Context())
			_, _ = expect[*wire.Hello](c)
			_ = c.say(&wire.Challenge{Salt: []byte("salt")})
			proof, _ := expect[*wire.Proof](c)
			_ = c.say(&wire.Welcome{MAC: proof.MAC, Running: 1, Stop: 1}) // the best that it has
			_, err := c.read(maxGreeting)
			heard <- err
		}()
		_, err = DialFrom(t.Context(), n.socket(), socket.LocalAddr(), config("Ann", "secret"))
		wantError(t, err, "the host does not know the password")
		wantError(t, <-heard, "does not know the password") // and no Join, with its name and token
	})
}

func TestBadConnectionsAreClosedWithAReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, "probe", dedicated(""))
		good, _ := s.join(config("Ann", ""))
		joined := func(c *conn) {
			_, _ = greet(c, "")
			_ = c.say(&wire.Join{Name: "Eve", Ground: open(t, "probe").Ground()})
		}
		for _, tc := range []struct {
			cause, reason string
			act           func(c *conn)
		}{
			{"version", "protocol version 5 and snapshot version 6, and the peer has protocol version 4 and snapshot version 6", func(c *conn) { _ = c.say(&wire.Hello{Protocol: 4, Snapshot: 6}) }},
			{"version", "snapshot version 7", func(c *conn) { _ = c.say(&wire.Hello{Protocol: 5, Snapshot: 7}) }},
			{"rubbish", "the limit is 2048", func(c *conn) { _, _ = c.stream.Write([]byte("EU07")) }},
			{"rubbish", "out of turn", func(c *conn) { _ = c.say(&wire.Join{}) }},
			{"stall", "stopped answering", func(*conn) {}},
			{"stall", "to load its scenario", func(c *conn) { _, _ = greet(c, "") }},
			{"stall", "nothing was heard", joined},
			{"rubbish", "the limit is 65536", func(c *conn) { joined(c); _, _ = c.stream.Write([]byte{0, 0, 0, 1}) }},
			{"rubbish", "unknown type", func(c *conn) { joined(c); _ = c.quic.SendDatagram([]byte{0xFF}) }},
			{"flood", "messages or", func(c *conn) {
				joined(c)
				_, _ = c.stream.Write([]byte(strings.Repeat("\x06\x00\x00\x00\x0B\x00\x00\x00\x00\x00", 5000)))
			}},
		} {
			before := s.server.Status().Errors[tc.cause]
			c := s.raw()
			tc.act(c)
			<-c.quic.Context().Done()
			wantError(t, context.Cause(c.quic.Context()), tc.reason)
			if status := s.server.Status(); status.Errors[tc.cause] != before+1 {
				t.Errorf("%s: the host counts %v", tc.reason, status.Errors)
			}
		}
		if status := good.Status(); len(status.Errors) > 0 || status.State != "connected" || s.host.Stats().LateTicks > 0 {
			t.Errorf("the good peer reports %+v, and the host %+v", status, s.host.Stats())
		}
	})
}

func TestNoHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := DialFrom(t.Context(), newNetwork(0).socket(), &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 9}, config("Ann", ""))
		wantError(t, err, "nothing answers", KeyListen, "--lan")
	})
}

func TestSettings(t *testing.T) {
	for set, want := range map[string]string{
		"multiplayer.sync.running=1,5":                   `multiplayer.sync.running takes metres from 0.001 to 1000, such as 1.5, not "1,5"`,
		"multiplayer.sync.stop=NaN":                      "multiplayer.sync.stop takes metres",
		"multiplayer.sync.stop=0":                        "multiplayer.sync.stop takes metres",
		"multiplayer.sync.stop=2":                        "(2) may not be more than multiplayer.sync.running (1.5)",
		"multiplayer.name=a\x1b[2J":                      "printable",
		"multiplayer.name=" + strings.Repeat("long", 10): "1 to 32",
	} {
		s, err := settings.Load(Keys, "", []string{set})
		if err == nil {
			_, err = ReadConfig(s, "host")
		}
		wantError(t, err, "--set", want)
	}
}

// BenchmarkStandingVehicles has the figure for a thousand, which is the same.
func TestAStandingYardCostsUnderAKilobyteASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, "shunting", dedicated(""))
		s.join(config("Ann", ""))
		time.Sleep(10 * time.Second)
		before := s.network.carried()
		time.Sleep(20 * time.Second)
		if each := (s.network.carried() - before) / 20; each == 0 || each >= 1000 {
			t.Errorf("%d bytes a second, both ways together", each)
		}
	})
}
