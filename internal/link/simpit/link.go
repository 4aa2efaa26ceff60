// Package simpit serves Kerbal Simpit panels on serial ports; see docs/simpit.md.
// Each port has a goroutine of its own. They share the counters and the estimates of delta-v.
package simpit

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

const (
	name = "simpit"

	retryAfter = time.Second
	// maxRate is in bytes a second. Many sketches send their sticks on every loop, and a board with
	// its own USB ignores the baud rate, so this is all that full-speed USB can carry.
	maxRate = 1200 << 10
)

// Link serves every port of the simpit setting. It is a host.Link and a monitor.Actor.
type Link struct {
	monitor.Monitor
	config    config
	ports     []*port
	estimates estimates

	customSignals []string
}

// port is what outlasts a connection.
type port struct {
	*serialport.Line
	axes   axes
	before []wire.Reading // the subscriptions when the port was last lost

	mu     sync.Mutex
	status status
}

// New reads the settings. It returns nil, nil if they name no port. The ports are opened by Run,
// and need not be there yet.
func New(s *settings.Settings, tell func(message string)) (*Link, error) {
	return newLink(s, tell, nil)
}

func newLink(s *settings.Settings, tell func(string), open serialport.Opener) (*Link, error) {
	c, err := readConfig(s)
	if err != nil || c.ports == nil {
		return nil, err
	}
	l := &Link{config: c, customSignals: amounts(c.resources[:]...)}
	for _, address := range c.ports {
		line := serialport.New(serialport.Config{Address: address, Retry: retryAfter, MaxRate: maxRate, Monitor: &l.Monitor, Tell: tell, Open: open})
		l.ports = append(l.ports, &port{Line: line})
	}
	return l, nil
}

// Ports lists the link's ports.
func (l *Link) Ports() []serialport.Address { return l.config.ports }

// Close does nothing, since a link that has not run has no port open.
func (l *Link) Close() error { return nil }

// Run serves the active vessel until ctx ends.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	l.checkResources(h)
	var group sync.WaitGroup
	for _, p := range l.ports {
		group.Go(func() {
			p.Run(ctx, func(ctx context.Context, conn *serialport.Conn) error {
				if asked := newConnection(l, p, conn, h).serve(ctx); asked {
					group.Go(func() { _ = p.Act(serialport.Release) }) // which ends ctx, and waits for this function
					<-ctx.Done()
				}
				return nil
			})
		})
	}
	group.Wait()
	return nil
}

func (l *Link) checkResources(h *host.Host) {
	for _, resource := range l.config.resources {
		var err error
		h.View(func(view sim.View) { _, err = view.Describe("resource." + resource + ".amount") })
		if resource != "" && err != nil {
			l.ports[0].Tell(fmt.Sprintf("warning: %s: %v; it reads 0", keyResources, err))
		}
	}
}

// Act releases or reconnects a port.
func (l *Link) Act(session, action string) error {
	for _, p := range l.ports {
		if p.Name == serialport.Canonical(session) {
			return p.Act(action)
		}
	}
	return fmt.Errorf("%s has no port %.60q", name, session)
}

// Status implements host.Link. The link's state is its ports', or "connected" if any has a panel.
func (l *Link) Status() monitor.Status {
	s := l.Report(name, "", "")
	var names []string
	for _, p := range l.ports {
		session := p.Session(p.describe())
		if session.State == connected || session.State == idle {
			s.Clients++
		}
		if s.State == "" {
			s.State = session.State
		} else if s.State != session.State {
			s.State = waiting
		}
		s.Sessions, names = append(s.Sessions, session), append(names, p.Name)
	}
	if s.Address = strings.Join(names, ", "); s.Clients > 0 {
		s.State = connected
	}
	return s
}
