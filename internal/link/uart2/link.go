// Package uart2 serves devices that speak MaSzyna's Hardware Protocol v2; see docs/hardware-protocol.md.
// Each port has a goroutine of its own, and shares only the counters with the others.
package uart2

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
)

const name = "uart2"

// Link serves every port of the uart2 setting. It is a host.Link and a monitor.Actor.
type Link struct {
	monitor.Monitor
	config config
	ports  []*port
}

// port is what outlasts a connection.
type port struct {
	*serialport.Line
	listed map[*desk.Command]bool // the commands that the user knows are not simulated

	mu     sync.Mutex
	status status
}

// New reads the settings. It returns nil, nil if they name no port. The ports are opened by Run,
// and need not be there yet.
func New(s *settings.Settings, tell func(message string)) (*Link, error) {
	return newLink(s, tell, nil)
}

func newLink(s *settings.Settings, tell func(string), open serialport.Opener) (*Link, error) {
	c, err := readConfig(s, tell)
	if err != nil || c.ports == nil {
		return nil, err
	}
	l := &Link{config: c}
	l.Trace().Messages.Store(c.debug)
	l.Trace().Frames.Store(c.debugFrames)
	for _, address := range c.ports {
		line := serialport.New(serialport.Config{Address: address, Retry: c.reconnect, MaxRate: c.lineRate(), Monitor: &l.Monitor, Tell: tell, Open: open})
		l.ports = append(l.ports, &port{Line: line, listed: map[*desk.Command]bool{}})
	}
	return l, nil
}

// Ports lists the link's ports.
func (l *Link) Ports() []serialport.Address { return l.config.ports }

// Close does nothing, since a link that has not run has no port open.
func (l *Link) Close() error { return nil }

// Run serves the active vessel until ctx ends.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	var group sync.WaitGroup
	errs := make([]error, len(l.ports))
	for i, p := range l.ports {
		group.Go(func() { errs[i] = l.runPort(ctx, h, p) })
	}
	group.Wait()
	return errors.Join(errs...)
}

func (l *Link) runPort(ctx context.Context, h *host.Host, p *port) error {
	driver, err := desk.NewDriver(h, name)
	if err != nil {
		return err
	}
	defer driver.Close()
	p.Run(ctx, func(ctx context.Context, conn *serialport.Conn) error {
		return newConnection(l, p, conn, h, driver).serve(ctx)
	})
	return nil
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

// Status implements host.Link. The link's state is its ports', or "connected" if any has a device.
func (l *Link) Status() monitor.Status {
	s := l.Report(name, "", "")
	var names []string
	for _, p := range l.ports {
		p.mu.Lock()
		device := p.status
		p.mu.Unlock()
		session := p.Session(device.describe(l.config.heartbeat))
		if session.State == greeted || session.State == healthy || session.State == degraded {
			s.Clients++
		}
		if s.State == "" {
			s.State = session.State
		} else if s.State != session.State {
			s.State = waiting
		}
		s.Sessions, s.RoundTrip, names = append(s.Sessions, session), max(s.RoundTrip, session.RoundTrip), append(names, p.Name)
	}
	if s.Address = strings.Join(names, ", "); s.Clients > 0 {
		s.State = "connected"
	}
	return s
}
