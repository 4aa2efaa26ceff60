package main

import (
	"context"
	"fmt"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/channel"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/link/viewpoint"
	"github.com/gantry-sim/gantry/internal/udp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type lines func(string)

func (l lines) Write(b []byte) (int, error) { l(string(b)); return len(b), nil }

// The example shares no code with the channel, so this holds the channel to its page in the manual.
func TestItRangesItsTank(t *testing.T) {
	world := &ig.World{Body: must(must(gamedata.Load()).System("kerbol")).Home}
	world.Corner.Latitude, world.Corner.Longitude = world.Body.Corner()
	screen := channel.New(channel.Options{ID: 3, World: world})
	defer screen.Close()
	conn := must(net.ListenPacket("udp4", "127.0.0.1:0"))
	defer conn.Close()
	at := viewpoint.Addresses{Listen: udp.Loopback(0), Send: []udp.Address{{AddrPort: conn.LocalAddr().(*net.UDPAddr).AddrPort()}}}
	port := must(udp.Open(udp.Options{Listen: at.Listen, Send: at.Send}))
	link := viewpoint.NewChannel(port, at, viewpoint.ChannelOptions{Screen: screen})

	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	var group sync.WaitGroup
	defer group.Wait()
	defer cancel()
	group.Go(func() { _ = link.Run(ctx) })

	var last string
	var seen channel.Summary
	h := &host{conn: conn, to: net.UDPAddrFromAddrPort(port.Addr().AddrPort)}
	h.out = lines(func(line string) {
		var distance, height float64
		last = line
		// The tank's middle is 41.8 m away, and it is a few metres wide.
		if _, err := fmt.Sscanf(line, "channel 3: model 1 at %f m, %f m", &distance, &height); err == nil && distance > 36 && distance < 42 && height > 0.9 && height < 3 {
			seen = screen.Summary()
			cancel()
		}
	})
	if err := h.run(ctx); err != nil {
		t.Fatal(err)
	}
	if len(seen.Models) != 1 || seen.Models[0].Name != "Tank" || len(seen.Marks) != 2 || seen.Sky.Visibility != 40000 || len(link.Status().Errors) != 0 {
		t.Errorf("last %q; saw %+v; errors %v", last, seen, link.Status().Latest)
	}
}
