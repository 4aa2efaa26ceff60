package krpc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/settings"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// These are the bytes that kRPC's Python client sends.
func TestAConversationByHand(t *testing.T) {
	s := serve(t, true, krpc.Options{})
	say := func(c net.Conn, message string, n int) string {
		answer := make([]byte, n)
		for _, b := range []byte(message) { // however it is cut up
			_, _ = c.Write([]byte{b})
		}
		if _, err := io.ReadFull(c, answer); err != nil {
			t.Fatal(err)
		}
		return string(answer)
	}
	calls := s.Connect(t, wire.ForCalls)
	welcome := say(calls, "\x03\x12\x01t", 19)
	is(t, welcome[:3], "\x12\x1a\x10")
	is(t, say(s.Connect(t, wire.ForStreams), "\x14\x08\x01\x1a\x10"+welcome[3:], 1), "\x00")
	is(t, say(calls, "\x17\x0a\x15\x0a\x04KRPC\x12\x0dGetClientName", 7), "\x06\x12\x04\x12\x02\x01t")
	is(t, say(calls, "\x06\x0a\x04\x20\x01\x28\x02", 7), "\x06\x12\x04\x12\x02\x01t") // by ids
	is(t, say(calls, "\x00", 1), "\x00")
	is(t, say(s.Connect(t, wire.ForCalls), "\x02\x20\x01", 21)[19:], "\x20\x01") // 0.7 names its protocol
}

func TestBadHandshakes(t *testing.T) {
	t.Parallel() // one of them takes three seconds
	c := start(t)
	for _, tc := range []struct {
		port               uint16
		sent, status, says string
	}{
		{wire.ForCalls, "\x02\x08\x01", "\x08\x03", "wrong port"},
		{wire.ForStreams, "\x03\x12\x01t", "\x08\x03", "wrong port"},
		{wire.ForStreams, "\x05\x08\x01\x1a\x01x", "\x08\x01", "no client has that identifier"},
		{wire.ForStreams, "\x14\x08\x01\x1a\x10" + string(c.ID), "\x08\x01", "has a stream connection already"},
		{wire.ForCalls, "\x02\xff\xff", "\x08\x01", "not a connection request"},
		{wire.ForCalls, "\xff\xff\xff\x7f", "\x08\x01", "too long"},
		{wire.ForCalls, "\x02\x20\x02", "\x08\x04", "0.5.4, 0.6 or 0.7"},
		{wire.ForCalls, "\x04\x22\x02\x20\x02", "\x2a", "0.5.4, 0.6 or 0.7"},
		{wire.ForCalls, "\x09\x12", "\x08\x02", "within 3s"},
	} {
		conn := c.Connect(t, tc.port)
		_, _ = conn.Write([]byte(tc.sent))
		answer := fmt.Sprint(text(conn.Receive()))
		is(t, answer[:len(tc.status)], tc.status)
		has(t, answer, tc.says)
		is(t, text(conn.Receive()), io.EOF)
	}
	is(t, c.Link.Status().Errors, "map[handshake:9]")
	is(t, either(c.Next(c.Stream("Probe.Tick"))), 0)
}

func TestBadRequests(t *testing.T) {
	c := start(t)
	has(t, text(c.Calls.Exchange([]byte("\x0a\x09"))), "not a well-formed")
	has(t, c.Request(make([]wire.Call, wire.MaxCalls+1)...).Error, "4096 calls")
	has(t, c.Request(slices.Repeat([]wire.Call{c.Build("Probe.Big")}, 20)...).Error, "the first 16 calls were made")

	r := c.Request(wire.Call{Service: []byte("Probe"), Procedure: []byte("Tock")}, wire.Call{Service: []byte("RemoteTech"), Procedure: []byte("Comms")},
		wire.Call{ServiceID: 9, ProcedureID: 99}, c.Build("Probe.Tick", 0), c.Build("KRPC.set_GameScene", "EditorVAB"), c.Build("KRPC.GetClientName"))
	for i, want := range []string{"does not have the procedure Probe.Tock", `no service "RemoteTech"`, "no procedure with the id 99", "divide by zero", "only the flight scene", "<nil>"} {
		has(t, r.Results[i].Error, want)
	}

	has(t, text(c.Calls.Exchange(make([]byte, 8<<20))), "over the limit of 1048576 bytes")
	is(t, text(c.Calls.Receive()), io.EOF)
	is(t, c.Link.Status().Errors, "map[call:1 malformed:1 oversize:3 panic:1 unknown:3]")
}

func TestTooManyClients(t *testing.T) {
	s := serve(t, true, krpc.Options{})
	for range 64 {
		_, _ = s.Connect(t, wire.ForCalls).Exchange(nil)
	}
	has(t, text(s.Connect(t, wire.ForCalls).Exchange(nil)), "64 clients are connected")
}

func TestAClientThatVanishesInAWaitIsCleanedUp(t *testing.T) {
	waiting := make(chan struct{}, 1)
	s := serve(t, false, krpc.Options{Register: probe(waiting)})
	c, other := s.Dial(t, "pilot"), s.Dial(t, "watcher")
	c.Call("Probe.Brake")
	c.Stream("Probe.Tick")
	object := c.Call("KRPC.Expression_static_ConstantInt", 1)
	is(t, other.Call("Probe.get_Braking"), true)
	has(t, other.Call("KRPC.get_Clients"), "pilot 127.0.0.1:")

	_ = c.Calls.Send(wire.Request{Calls: []wire.Call{c.Build("Probe.Forever")}}.Append(nil))
	<-waiting
	c.Close()
	is(t, other.Call("Probe.get_Braking"), false)
	is(t, len(other.List("KRPC.get_Clients")), 1)
	has(t, either(other.Try("KRPC.Expression_static_Not", object)), "no Expression has the id 1")
}

func TestRequestsSentAheadAreAnsweredInOrder(t *testing.T) {
	c := start(t)
	for range 50 {
		_ = c.Calls.Send(wire.Request{Calls: []wire.Call{c.Build("Probe.Sleep", 1), c.Build("Probe.Tick")}}.Append(nil))
	}
	for i := range 50 {
		is(t, text(c.Calls.Receive()), "\x12\x00\x12\x03\x12\x01"+string(rune(2*i+2)))
	}
}

func TestHooksAndThePanel(t *testing.T) {
	seen := make(chan string, 8)
	s := serve(t, true, krpc.Options{
		Joined: func(s *krpc.Session) { seen <- "joined " + s.Name },
		Left:   func(*krpc.Session) { seen <- "left" },
		Before: func(_ context.Context, _ *krpc.Session, p *service.Procedure, _ []wire.Argument) error {
			if seen <- p.String(); p.Name == "Big" {
				return errors.New("not now")
			}
			return nil
		},
	})
	s.Link.Trace().Messages.Store(true)
	c := s.Dial(t, "Jeb")
	c.Call("Probe.Tick", 3)
	is(t, either(c.Try("Probe.Big")), "not now")
	has(t, s.Link.Trace().Lines(0), "Probe.Tick(per=3)")
	has(t, s.Link.Trace().Lines(0), "Probe.Big: error: not now")
	session := s.Link.Status().Sessions[0]
	has(t, session, "Jeb connected 0 [{transport TCP} {calls 2} {streams 0}]")
	is(t, s.Host.Act("krpc", session.ID, "disconnect"), nil)
	is(t, text(c.Streams.Receive()), io.EOF)
	is(t, []string{<-seen, <-seen, <-seen, <-seen}, "[joined Jeb Probe.Tick Probe.Big left]")
}

func TestSettings(t *testing.T) {
	for _, tc := range []struct {
		set  string
		lan  bool
		want string
	}{
		{"krpc.origin=http://localhost:8080/", false, "127.0.0.1:50000 [http://localhost:8080]"},
		{"krpc.origin=http://a", true, "0.0.0.0:50000"},
		{"krpc.listen=localhost:6000", true, "127.0.0.1:6000"},
		{"krpc.listen=OFF", true, "invalid"},
		{"krpc.listen=127.0.0.1:65535", false, "streams need the next port"},
		{"krpc.listen=far.away:1", false, `krpc.listen "far.away:1"`},
		{"krpc.origin=*", false, "an origin is a scheme"},
	} {
		s, err := settings.Load(krpc.Keys, "", []string{tc.set})
		if err != nil {
			t.Fatal(err)
		}
		o, err := krpc.ReadOptions(s, tc.lan)
		has(t, either(fmt.Sprint(o.Addr, o.Origins), err), tc.want)
	}
}

func TestABusyPortIsNamed(t *testing.T) {
	at := serve(t, true, krpc.Options{}).Link.Addr()
	_, err := krpc.Listen(krpc.Options{Addr: netip.AddrPortFrom(at.Addr(), at.Port()+1)})
	is(t, host.InUse(err), true)
	has(t, err, "--set krpc.listen=")
}
