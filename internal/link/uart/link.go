// Package uart serves a train desk that speaks MaSzyna's UART v1; see docs/desks.md.
package uart

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/settings"
	wire "github.com/gantry-sim/gantry/internal/wire/uart"
)

const (
	name = "uart"

	retry   = time.Second
	maxRate = 256 << 10 // bytes a second; a desk at 2 Mbaud cannot reach it
)

// Link is the desk's link, a host.Link and a monitor.Actor.
type Link struct {
	monitor.Monitor
	config config
	pins   pins
	line   *serialport.Line
	hands  hands

	mu   sync.Mutex
	desk deskStatus
}

// deskStatus is what is known of the desk on an open port.
type deskStatus struct {
	active    bool
	dropped   string // why it is not
	roundTrip time.Duration
	input     wire.Input
}

// New reads the settings and the pin file, and tells what it skips. It returns nil, nil if uart is off.
// The port is opened by Run, and need not be there yet.
func New(s *settings.Settings, tell func(message string)) (*Link, error) {
	return newLink(s, tell, nil)
}

func newLink(s *settings.Settings, tell func(string), open serialport.Opener) (*Link, error) {
	if port := s.Get(keyPort); port == "" || strings.EqualFold(port, "off") {
		return nil, nil
	}
	l := new(Link)
	var err error
	if l.config, err = readConfig(s); err != nil {
		return nil, err
	}
	if l.pins, err = findPins(s); err != nil {
		return nil, err
	}
	for _, problem := range l.pins.problems {
		tell("warning: " + problem)
	}
	if l.pins.unsimulated != nil {
		tell(fmt.Sprintf("note: %s: accepted but not simulated: %s", l.pins.file, strings.Join(l.pins.unsimulated, ", ")))
	}
	l.Trace().Messages.Store(l.config.debug)
	l.Trace().Frames.Store(l.config.debug)
	l.line = serialport.New(serialport.Config{Address: l.config.port, Retry: retry, MaxRate: maxRate, Monitor: &l.Monitor, Tell: tell, Open: open})
	return l, nil
}

// Ports lists the link's one port.
func (l *Link) Ports() []serialport.Address { return []serialport.Address{l.config.port} }

// Close does nothing, since a link that has not run has no port open.
func (l *Link) Close() error { return nil }

// Run serves the active vessel until ctx ends.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	driver, err := desk.NewDriver(h, name)
	if err != nil {
		return err
	}
	defer driver.Close()
	l.line.Run(ctx, func(ctx context.Context, conn *serialport.Conn) error {
		return (&session{Link: l, conn: conn, driver: driver}).serve(ctx)
	})
	return nil
}

// Act releases or reconnects the port.
func (l *Link) Act(session, action string) error {
	if serialport.Canonical(session) != l.line.Name {
		return fmt.Errorf("the desk is on %s, not %.60q", l.line.Name, session)
	}
	return l.line.Act(action)
}

// Status implements host.Link.
func (l *Link) Status() monitor.Status {
	l.mu.Lock()
	d := l.desk
	l.mu.Unlock()
	device := monitor.Session{Name: "desk", State: "waiting"}
	detail := func(name, value string) {
		if value != "" {
			device.Details = append(device.Details, monitor.Detail{Name: name, Value: value})
		}
	}
	if d.active {
		device.State, device.RoundTrip = "connected", d.roundTrip.Seconds()
		detail("Input", describeInput(d.input))
	} else if d.dropped != "" {
		device.State = "dropped"
		detail("Reason", d.dropped)
	}
	detail("Pin file", l.pins.file)
	detail("Not simulated", strings.Join(l.pins.unsimulated, ", "))

	session := l.line.Session(device)
	s := l.Report(name, session.State, l.line.Name)
	s.Sessions, s.RoundTrip = []monitor.Session{session}, session.RoundTrip
	if session.State == "connected" {
		s.Clients = 1
	}
	return s
}
