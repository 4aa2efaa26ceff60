package bot_test

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"

	"github.com/gantry-sim/gantry/bot"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// BenchmarkTick is a bot's whole cost for a tick in which 50 units move, the pipe's included.
func BenchmarkTick(b *testing.B) {
	var tick []byte
	for i := range 50 {
		u := wire.Unit{Kind: wire.Meteoroid, Flags: wire.Steady, Name: fmt.Sprint("Rock ", i), Team: wire.NoTeam}
		tick = (&wire.Packet{Command: wire.ChangedUnit, Helper: uint8(u.Kind), Payload: u.Append(nil)}).Append(tick)
	}
	tick = (&wire.Packet{Command: wire.Heartbeat, Helper: 1}).Append(tick)
	near, far := net.Pipe()
	var server sync.WaitGroup
	defer server.Wait()
	server.Go(func() {
		c := stream.New(far)
		var p wire.Packet
		for c.Receive(&p) == nil {
			switch p.Command {
			case wire.Login:
				c.Queue(wire.Packet{Command: wire.UniverseInfo, Base: 1, Payload: (&wire.Universe{Name: "Rocks"}).Append(nil)})
				_ = c.Send(wire.Packet{Command: wire.Verdict, Base: 1})
			case wire.Echo:
				_ = c.Send(p.Answer())
			case wire.Join:
				_ = c.Send(wire.Packet{Command: wire.Assignment, Base: 1, Payload: wire.Place{Universe: 1}.Append(nil)}, p.Answer())
				fallthrough
			default:
				_, _ = c.Write(tick)
			}
		}
	})
	ada := must(bot.Connect(b.Context(), bot.Options{Name: "ada", Dial: func(context.Context) (net.Conn, error) { return near, nil }}))
	defer ada.Close()
	check(b, ada.Join("", ""))
	b.ReportAllocs()
	for b.Loop() {
		if err := ada.Next(); err != nil || len(ada.Units) != 50 {
			b.Fatal(err, len(ada.Units))
		}
	}
}
