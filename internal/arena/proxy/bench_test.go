package proxy

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// bench is a proxy on loopback with TLS at every end, a universe, and players who have joined it.
// All run in this process, so each figure includes the work of the ends.
type bench struct {
	universe *stream.Conn
	players  []*stream.Conn
	ids      []uint16
}

func crowd() int {
	if testing.Short() {
		return 5
	}
	return 500
}

func dial(b *testing.B, l *Listener, who wire.Credentials) (*stream.Conn, uint16) {
	c := stream.New(must(stream.Dial(context.Background(), l.Addr.String()+"/"+l.Fingerprint)))
	b.Cleanup(func() { c.Close() })
	return c, must(c.Login(context.Background(), who, nil))
}

// await reads up to a command, and answers echoes on the way.
func await(c *stream.Conn, command wire.Command) (p wire.Packet) {
	for p.Command != command {
		if must(0, c.Receive(&p)); p.Command == wire.Echo {
			must(0, c.Send(p))
		}
	}
	return p
}

func newBench(b *testing.B, players int, role wire.Role) *bench {
	r, m := start(b, Options{}), new(bench)
	l := must(r.Listen(ListenOptions{Addr: "127.0.0.1:0"}))
	m.universe, _ = dial(b, l, wire.Credentials{As: wire.AsUniverse, Slot: 1, Password: secret})
	must(0, m.universe.Send(announcement(ordinary)...))
	for i := range players {
		c, id := dial(b, l, wire.Credentials{Name: r.account(fmt.Sprint("Bot ", i), role).Name, Password: password})
		must(0, c.Send(wire.Packet{Command: wire.Join, Base: 1, HasSession: true}))
		join := await(m.universe, wire.NewPlayer)
		must(0, m.universe.Send(join.Answer()))
		await(c, wire.Join)
		m.players, m.ids = append(m.players, c), append(m.ids, id)
	}
	return m
}

// An operation is a tick in lock-step: each of 500 players is sent 50 units, and answers with two commands and "done".
func BenchmarkTicks(b *testing.B) {
	players, units := crowd(), 50
	m := newBench(b, players, wire.PlayerRole)
	var tick []byte
	for _, id := range m.ids {
		for i := range units {
			unit := wire.Unit{Kind: wire.Ship, Flags: wire.Mobile, Name: fmt.Sprint("Bot ", i, ":ship")}
			tick = (&wire.Packet{Command: wire.ChangedUnit, Base: id, Helper: uint8(wire.Ship), Payload: unit.Append(nil)}).Append(tick)
		}
	}
	tick = (&wire.Packet{Command: wire.Heartbeat, Helper: 1}).Append(tick)
	var bots sync.WaitGroup
	for _, c := range m.players {
		bots.Go(func() {
			for await(c, wire.Heartbeat).Helper == 1 {
				value := wire.AppendF32(nil, 1)
				must(0, c.Send(wire.Packet{Command: wire.SetEngine, Payload: value}, wire.Packet{Command: wire.SetThrusters, Payload: value}, wire.Packet{Command: wire.Heartbeat}))
			}
		})
	}
	for b.Loop() {
		must(m.universe.Write(tick))
		for range players {
			await(m.universe, wire.Heartbeat)
		}
	}
	must(0, m.universe.Send(wire.Packet{Command: wire.Heartbeat}))
	bots.Wait()
	b.ReportMetric(float64(b.N*players*(units+4))/b.Elapsed().Seconds(), "packets/s")
}

// An operation is 1,000 commands from an admin, who has no limit on its rate.
func BenchmarkCommands(b *testing.B) {
	const commands = 1000
	m := newBench(b, 1, wire.AdminRole)
	batch := append(slices.Repeat([]wire.Packet{{Command: wire.SetEngine, Payload: wire.AppendF32(nil, 1)}}, commands-1), wire.Packet{Command: wire.Heartbeat})
	for b.Loop() {
		must(0, m.players[0].Send(batch...))
		await(m.universe, wire.Heartbeat)
	}
	b.ReportMetric(float64(b.N*commands)/b.Elapsed().Seconds(), "packets/s")
}

// An operation is a request and its answer, so the proxy is crossed twice. The times are of the whole round trip.
func BenchmarkRoundTrip(b *testing.B) {
	m := newBench(b, 1, wire.AdminRole)
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		must(0, m.players[0].Send(wire.Packet{Command: wire.ContinueShip, HasSession: true}))
		request := await(m.universe, wire.ContinueShip)
		must(0, m.universe.Send(request.Answer()))
		await(m.players[0], wire.ContinueShip)
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e6, "µs-median")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e6, "µs-p99")
}

// An operation is 500 bots that log in at once, with hashes of the real cost: with passwords that Gantry
// issued; with their own, which makes their accounts; and with those again.
func BenchmarkLogins(b *testing.B) {
	bots := crowd()
	took := map[string]time.Duration{}
	for b.Loop() {
		store := must(accounts.Open(""))
		b.Cleanup(func() { store.Close() })
		var issued, own []wire.Credentials
		for i := range bots {
			name := fmt.Sprint("Bot ", i)
			issued = append(issued, wire.Credentials{Name: name, Password: must(store.Issue(name, wire.PlayerRole))})
			own = append(own, wire.Credentials{Name: "Own " + name, Password: password})
		}
		for i, logins := range [][]wire.Credentials{issued, own, own} {
			r := start(b, Options{Accounts: store, Register: true})
			l, began := must(r.Listen(ListenOptions{Addr: "127.0.0.1:0"})), time.Now()
			var all sync.WaitGroup
			for _, who := range logins {
				all.Go(func() { dial(b, l, who) })
			}
			all.Wait()
			took[[]string{"s-issued", "s-own", "s-again"}[i]] += time.Since(began)
			r.Close()
		}
	}
	for unit, sum := range took {
		b.ReportMetric(sum.Seconds()/float64(b.N), unit)
	}
}
