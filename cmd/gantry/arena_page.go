package main

import (
	"cmp"
	"fmt"
	"net"
	"time"

	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/arena/page"
	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/host"
)

const (
	defaultArenaPage = "127.0.0.1:8391"
	// In usualDelay a ship at full speed flies 500, well past the 300 that it sees all round.
	usualDelay = 10 * time.Second
)

// pageFlags are those of the arena's page.
type pageFlags struct {
	http, spectators string
	closed           bool // no one can join, so the page does not say how
	replay           bool // no one can cheat, so the page is not late
}

func (f *pageFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.http, "http", "", "serve the map, the scores and the editor at `ADDR`, or off (default "+defaultArenaPage+")")
	flags.StringVar(&f.spectators, "spectators", "",
		fmt.Sprintf("show the map `WHEN`: live, after a delay, or to admins (default: live, or %v if other machines can connect)", usualDelay))
}

// open serves the page and prints its addresses.
func (f *pageFlags) open(_ *inputs, p *runningProxy, lan bool) (stop func(), err error) {
	o := page.Options{Proxy: p.Proxy, TLS: p.TLS, Replay: f.replay}
	if o.Audience, err = page.ParseAudience(cmp.Or(f.spectators, "live")); err != nil {
		return nil, fmt.Errorf("--spectators: %w", err)
	}
	if f.http == "off" {
		return func() {}, nil
	}
	l, err := f.listen(lan)
	if err != nil {
		return nil, err
	}
	open := !l.Addr().(*net.TCPAddr).IP.IsLoopback()
	if f.spectators == "" && !f.replay && (open || p.TLS != nil) {
		o.Audience.Delay = usualDelay
	}
	if !f.closed {
		o.Join = p.Addresses
	}
	s := page.Serve(l, o)
	for _, url := range s.URLs() {
		tell("Page:     %s", url)
	}
	switch {
	case o.Audience.AdminsOnly:
		tell("          Only admins see the map.")
	case o.Audience.Delay > 0:
		tell("          Ships are shown %v late, except to admins; --spectators changes that.", o.Audience.Delay)
	}
	return s.Close, nil
}

// listen takes a free port if the usual one is in use, and the user chose none.
func (f *pageFlags) listen(lan bool) (net.Listener, error) {
	addr, err := door.BindAddress(cmp.Or(f.http, defaultArenaPage), lan)
	if err != nil {
		return nil, fmt.Errorf("--http: %w, such as %s", err, defaultArenaPage)
	}
	l, err := net.Listen("tcp", addr)
	if host.InUse(err) && f.http == "" {
		name, _, _ := net.SplitHostPort(addr) // BindAddress has checked it
		l, err = net.Listen("tcp", net.JoinHostPort(name, "0"))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot serve the page: %w; choose another address with --http HOST:PORT", err)
	}
	return l, nil
}
