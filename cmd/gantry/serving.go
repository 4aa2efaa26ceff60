package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/link/web"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// serving is what serve and replay --serve share: the clock and the links.
type serving struct {
	*inputs
	http        string
	warp        float64
	lan, warped bool
}

func (s *serving) register(flags *pflag.FlagSet) {
	flags.StringVar(&s.http, "http", "", "serve the cockpit and the HTTP API at `ADDR`, or off (default 127.0.0.1:8370)")
	flags.Float64Var(&s.warp, "warp", 1, "run `N` times faster than real time")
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
	links, banner, err := s.listen()
	var o host.Options
	if err == nil {
		o, err = options()
	}
	if err != nil {
		for _, l := range links {
			_ = l.(io.Closer).Close() // the error that matters is the one above
		}
		return err
	}
	o.Notify = func(message string) { tell("%s", message) }
	h := host.NewWith(world, o)
	ctx, stop := interruptible(ctx)
	tell("%s\n%s\nCtrl-C stops.", title, strings.Join(banner, "\n"))

	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	group.Go(func() { echoLog(ctx, h) })
	return h.Run(ctx, links...)
}

// listen opens the links, and returns the lines that tell the user where they are.
func (s *serving) listen() (links []host.Link, banner []string, err error) {
	if addr := s.settings.Get(keyHTTP); !strings.EqualFold(addr, "off") {
		page, err := web.Listen(web.Options{Addr: addr, LAN: s.lan, Editor: editor.New(s.catalog)})
		if err != nil {
			return links, nil, err
		}
		links, banner = append(links, page), append(banner, "Cockpit: "+strings.Join(page.URLs(), "\n         "))
	}
	gauges, err := gauge.Listen(s.settings, s.lan)
	if err != nil {
		return links, nil, err
	}
	if gauges != nil {
		links, banner = append(links, gauges), append(banner, fmt.Sprintf("Gauges:  udp %v", gauges.Addr()))
	}
	if s.lan {
		return links, append(banner, "--lan: anyone on your network can read and fly the vessel over the gauge link, which has no password.",
			"       The page and the API want the token in the address above, and are not encrypted."), nil
	}
	return links, append(banner, "To reach these from a tablet or another machine, add --lan."), nil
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
