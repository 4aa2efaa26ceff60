// Package krpctest is a kRPC server and a small client, for tests.
//
// Arguments are plain Go values: any number for any kind of number, a string for an enumeration's
// value, a slice, an array or a struct for a collection, nil for null, and Default to leave one out.
// Results are those of wire.Decode.
package krpctest

import (
	"context"
	"net/netip"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Server is a host with a kRPC link, which runs until the test ends.
type Server struct {
	Host *host.Host
	Link *krpc.Link

	registry *service.Registry // a twin of the link's, for the signatures
}

// Start serves a scenario, by file or built-in name, in lock-step, and connects to it.
func Start(tb testing.TB, scenario string, register func(*service.Registry)) *Client {
	tb.Helper()
	return Serve(tb, World(tb, scenario), host.Options{Lockstep: true}, krpc.Options{Register: register}).Dial(tb, "test")
}

// World opens a scenario, by file or built-in name.
func World(tb testing.TB, scenario string) *sim.World {
	tb.Helper()
	catalog, err := gamedata.Load()
	must(tb, err)
	world, err := catalog.Open(scenario)
	must(tb, err)
	return world
}

// Serve serves a world on two free ports of loopback.
func Serve(tb testing.TB, world *sim.World, options host.Options, link krpc.Options) *Server {
	tb.Helper()
	link.Addr = netip.MustParseAddrPort("127.0.0.1:0")
	s := &Server{Host: host.NewWith(world, options)}
	var err error
	s.registry, err = krpc.Registry(link)
	must(tb, err)
	s.Link, err = krpc.Listen(link)
	must(tb, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- s.Host.Run(ctx, s.Link) }()
	tb.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			tb.Errorf("host: %v", err)
		}
	})
	must(tb, s.Host.Do(ctx))
	return s
}

// Step advances a world in lock-step, or waits for one that runs by the clock.
func (s *Server) Step(ticks int64) {
	s.Host.View(func(v sim.View) { ticks += v.Tick() })
	_ = s.Host.UntilTick(context.Background(), ticks, nil) // it fails only once the test has ended
}

func must(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}
