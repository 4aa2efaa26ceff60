// Package hosttest runs a host for the tests of links.
package hosttest

import (
	"context"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/host"
)

// Start serves a scenario, by file or built-in name, to the links until the test ends.
func Start(tb testing.TB, scenario string, links ...host.Link) *host.Host {
	tb.Helper()
	catalog, err := gamedata.Load()
	if err != nil {
		tb.Fatal(err)
	}
	world, err := catalog.Open(scenario)
	if err != nil {
		tb.Fatal(err)
	}
	h := host.New(world)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- h.Run(ctx, links...) }()
	tb.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			tb.Errorf("host: %v", err)
		}
	})
	// Once a batch has been applied, the host is running and knows its links.
	if err := h.Do(ctx); err != nil {
		tb.Fatal(err)
	}
	return h
}
