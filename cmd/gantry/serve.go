package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/link/web"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

type serve struct {
	*inputs
	start
	http string
	warp float64
	lan  bool
}

func serveCommand(in *inputs) *cobra.Command {
	s := &serve{inputs: in}
	c := &cobra.Command{
		Use:   "serve [SCENARIO|CRAFT]",
		Short: "Run in real time, with the cockpit page and the links on",
		Long: `Run in real time, with the cockpit page and the links on.

With no argument, a built-in rocket flies itself to orbit until someone takes the controls.`,
		Args: arguments(0, 1),
		RunE: func(c *cobra.Command, args []string) error { return s.run(c.Context(), append(args, "orbit")[0]) },
	}
	s.start.register(c.Flags())
	c.Flags().StringVar(&s.http, "http", "", "serve the cockpit and the HTTP API at `ADDR`, or off (default 127.0.0.1:8370)")
	c.Flags().Float64Var(&s.warp, "warp", 1, "run `N` times faster than real time")
	c.Flags().BoolVar(&s.lan, "lan", false, "open the links to the local network")
	return c
}

func (s *serve) run(ctx context.Context, name string) error {
	if s.http != "" {
		s.sets = append(s.sets, keyHTTP+"="+s.http)
	}
	scenario, world, err := s.open(s.inputs, name)
	if err != nil {
		return err
	}
	if err := world.Apply(sim.Command{Name: "sim.warp", Value: signal.Num(s.warp), Source: "flag"}); err != nil {
		return fmt.Errorf("--warp: %w", err)
	}
	links, banner, err := s.listen()
	if err != nil {
		for _, l := range links {
			_ = l.(io.Closer).Close() // the error that matters is the one above
		}
		return err
	}
	ctx, stop := interruptible(ctx)
	tell("%s", strings.TrimSpace("Flying "+scenario.Name+". "+scenario.Description))
	tell("%s\nCtrl-C stops.", strings.Join(banner, "\n"))

	h := host.New(world)
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	group.Go(func() { echoLog(ctx, h) })
	return h.Run(ctx, links...)
}

// listen opens the links, and returns the lines that tell the user where they are.
func (s *serve) listen() (links []host.Link, banner []string, err error) {
	if addr := s.settings.Get(keyHTTP); !strings.EqualFold(addr, "off") {
		page, err := web.Listen(web.Options{Addr: addr, LAN: s.lan})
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
