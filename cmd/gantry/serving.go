package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/peer"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// serving is what serve, join and replay --serve share: the clock and the links.
type serving struct {
	*inputs
	http        string
	warp        float64
	lan, warped bool
	scenario    string                            // its name; empty in a replay
	client      *peer.Client                      // if this is a peer
	beside      func(context.Context, *host.Host) // if set, it runs for as long as the host
}

func (s *serving) register(flags *pflag.FlagSet) {
	flags.Float64Var(&s.warp, "warp", 1, "run `N` times faster than real time")
	s.registerLinks(flags)
}

func (s *serving) registerLinks(flags *pflag.FlagSet) {
	flags.StringVar(&s.http, "http", "", "serve the cockpit and the HTTP API at `ADDR`, or off (default 127.0.0.1:8370)")
	flags.BoolVar(&s.lan, "lan", false, "open the links to the local network")
}

// prepare comes before the settings are loaded.
func (s *serving) prepare(flags *pflag.FlagSet) {
	if s.warped = flags.Changed("warp"); s.http != "" {
		s.sets = append(s.sets, keyHTTP+"="+s.http)
	}
}

// setWarp sets the clock directly, since a command would stir a saved or recorded vessel.
func (s *serving) setWarp(world *sim.World) error {
	control, err := world.Resolve("sim.warp")
	if err == nil {
		_, err = control.Accept(signal.Num(s.warp))
	}
	if err != nil {
		return fmt.Errorf("--warp: %w", err)
	}
	world.Warp = s.warp
	return nil
}

// serve runs a world until ctx ends. It calls options once the links are open, so that a port in
// use costs no file.
func (s *serving) serve(ctx context.Context, world *sim.World, title string, options func() (host.Options, error)) error {
	wired, err := s.openWhereFree(world)
	if err != nil {
		return err
	}
	o, err := options()
	if err != nil {
		wired.close()
		return err
	}
	o.Notify = func(message string) { tell("%s", message) }
	defer shrink(world)()
	h := host.NewWith(world, o)
	ctx, stop := interruptible(ctx)
	tell("%s\n%s\nCtrl-C stops.", title, strings.Join(wired.banner, "\n"))

	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	group.Go(func() { echoLog(ctx, h) })
	if s.beside != nil {
		group.Go(func() { s.beside(ctx, h) })
	}
	return h.Run(ctx, wired.links...)
}

// echoLog copies the flight log to the terminal.
func echoLog(ctx context.Context, h *host.Host) {
	beat := time.NewTicker(250 * time.Millisecond)
	defer beat.Stop()
	for seen := uint64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
		}
		var lines []sim.LogLine
		h.View(func(v sim.View) { lines = v.Log(seen) })
		for _, l := range lines {
			seen = l.Seq
			tell("%s", report.LogLine(l))
		}
	}
}
