package cigi

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/cigi"
)

// A datagram whose frame is behind the last is dropped, unless none has been taken for this long,
// which means that the host has started again.
const reorderWindow = 250 * time.Millisecond

// Channel is an image generator that draws on a Screen.
type Channel struct {
	end
	// Notify, if set before Run, is told of each new host.
	Notify func(message string)

	screen ig.Screen
	bodies []*body.Body
	nearby func(netip.Addr) bool

	host      netip.AddrPort
	control   wire.IGControl // its latest
	hostOrder wire.Order
	heard     time.Time
	clock     hostClock

	mode   uint8
	loaded int8 // the database, negated for the frame after it is asked for
	frame  uint32

	stage
	shape  wire.EarthModel // that world has
	world  *ig.World
	scene  ig.Scene
	joints []ig.Joint // of all the scene's models
	store  store
	flight chan ig.Hit // of the ray that is being cast, or nil
}

// OpenChannel opens an image generator's port, or returns nil if the settings leave it off. The ground
// for another's host is the first of bodies that has the shape that the host announces.
func OpenChannel(s *settings.Settings, lan bool, screen ig.Screen, bodies []*body.Body) (*Channel, error) {
	config, err := readConfig(s, lan, generatorPort, hostPort)
	if err != nil || config.off() {
		return nil, err
	}
	if len(config.send) > 1 {
		return nil, fmt.Errorf("%s: a channel has one host, and %s names %d", s.Where(keySend), keySend, len(config.send))
	}
	port, err := config.open()
	if err != nil {
		return nil, err
	}
	config.listen = port.Addr()
	c := newChannel(config, port, screen, bodies)
	c.nearby = port.Nearby
	return c, nil
}

func newChannel(config config, conn udp.Conn, screen ig.Screen, bodies []*body.Body) *Channel {
	c := &Channel{screen: screen, bodies: bodies, nearby: netip.Addr.IsLoopback, stage: newStage()}
	c.config, c.conn, c.began = config, conn, time.Now()
	c.control.Minor = wire.Minor
	return c
}

// Run serves until ctx ends, and closes the port.
func (c *Channel) Run(ctx context.Context) error {
	if c.run(ctx, c.receive, c.tick, func() {}); c.flight != nil {
		<-c.flight
	}
	return nil
}

// admit reports whether the datagram in hand may be from the host. There is one at a time.
func (c *Channel) admit(now time.Time) bool {
	switch addr := c.from.Addr(); {
	case c.from == c.host:
		return true
	case len(c.send) > 0 && addr != c.send[0].Addr() && !addr.IsLoopback() || len(c.send) == 0 && !c.nearby(addr):
		c.Fault(faultStranger, fmt.Sprintf("%v is not named in %s", c.from, keySend))
	case now.Sub(c.heard) < silence && c.operating():
		c.Fault(faultStranger, fmt.Sprintf("%v sends while %v is the host", c.from, c.host))
	default:
		return true
	}
	return false
}

func (c *Channel) receive(b []byte, now time.Time) {
	if !c.admit(now) {
		return
	}
	first := c.first(b)
	control, ok := first.(*wire.IGControl)
	switch {
	case first == nil:
		return
	case !ok:
		c.Fault(faultDatagram, fmt.Sprintf("%v is an image generator, not a host", c.from))
		return
	case c.from != c.host:
		c.host, c.stage, c.clock = c.from, newStage(), hostClock{}
		if c.Notify != nil && now.Sub(c.heard) >= silence { // so that hosts that take turns do not flood the terminal
			c.Notify(fmt.Sprintf("Driven by the CIGI host at %v.", c.from))
		}
	case int32(control.Frame-c.control.Frame) < 0 && now.Sub(c.heard) < reorderWindow:
		c.Fault(faultLate, "")
		return
	}
	c.control, c.hostOrder, c.heard = *control, c.reader.Order(), now
	c.clock.set(&control.Header, now.Sub(c.began).Seconds())
	if c.obey(control); !c.operating() {
		return
	}
	gantry := false
	for p := c.next(); p != nil; p = c.next() {
		if _, hello := p.(*wire.Hello); hello {
			gantry = true
		} else if !c.apply(p, now) && !c.applyRequest(p) && !c.applyGantry(p, now) {
			c.skip()
		}
	}
	if c.gantry = gantry; gantry || c.greeted.IsZero() {
		c.greeted = now
	}
}

func (c *Channel) operating() bool { return c.mode == wire.Operate || c.mode == wire.Debug }

// obey follows the host's mode and database.
func (c *Channel) obey(p *wire.IGControl) {
	switch {
	case p.Mode == wire.Standby || p.Mode == wire.Offline:
		if c.operating() {
			if c.stage, c.mode = newStage(), wire.Standby; c.screen.Mode() == ig.Coupled {
				c.screen.Restart()
			}
		}
		return
	case c.screen.Mode() != ig.Coupled && !c.screen.Couple():
		c.mode = wire.Offline
		return
	}
	// The ground is made from the body, so any database is there at once.
	if c.mode = p.Mode; p.Database > 0 && p.Database != c.loaded {
		c.loaded = -p.Database
	}
}

// tick draws a frame for another's host, and sends Start of Frame with the responses that are due.
func (c *Channel) tick(now time.Time) {
	if stealth := c.screen.Mode() == ig.Stealth; stealth && c.mode != wire.Offline {
		c.stage, c.mode = newStage(), wire.Offline
	} else if !stealth && c.mode == wire.Offline {
		c.mode = wire.Standby
	}
	if !c.gantry && c.screen.Mode() == ig.Coupled && (len(c.list) > 0 || !c.shown.IsZero()) {
		c.showForeign(now)
	}
	to := udp.Loopback(hostPort).AddrPort
	if len(c.send) > 0 {
		to = c.send[0]
	} else if c.host.IsValid() {
		to = netip.AddrPortFrom(c.host.Addr(), hostPort)
	}
	c.begin(to)
	c.out.b = wire.StartOfFrame{CustomEarth: c.earth.Custom, Header: wire.Header{
		Minor: min(c.control.Minor, wire.Minor), Database: c.loaded, Mode: c.mode, TimestampValid: true,
		Frame: c.frame, Timestamp: c.timestamp(now), LastFrame: c.control.Frame,
	}}.Append(c.out.b, c.order)
	// A host that has not greeted back is another's, and may have its own use for the packet's id.
	if c.greeted.IsZero() || c.gantry || now.Sub(c.greeted) < silence {
		c.out.b = wire.Hello{Channel: uint16(c.screen.ID())}.Append(c.out.b, c.order)
	}
	c.headed()
	c.sendWants(now)
	c.sendResponses()
	c.finish()
	c.frame, c.loaded = c.frame+1, max(c.loaded, -c.loaded)
}

// Status reports in the shape that all links share.
func (c *Channel) Status() monitor.Status {
	s := c.Report("cigi", "waiting", c.listen.String())
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.host.IsValid() {
		return s
	}
	session := monitor.Session{ID: c.host.String(), Name: "host", State: "silent", Details: []monitor.Detail{
		{Name: "version", Value: fmt.Sprintf("3.%d, %s", c.control.Minor, orderName(c.hostOrder))},
		{Name: "frame", Value: fmt.Sprint(c.control.Frame)},
		{Name: "database", Value: fmt.Sprint(c.loaded)},
		{Name: "entities", Value: strconv.Itoa(len(c.entities))},
	}}
	if c.gantry {
		session.Name = "Gantry host"
	}
	if time.Since(c.heard) < silence {
		s.State, s.Clients, session.State = "connected", 1, modeNames[c.mode]
	}
	s.Sessions = []monitor.Session{session}
	return s
}

// hostClock puts the host's timestamps on the channel's clock, without the network's jitter.
type hostClock struct {
	running bool
	stamp   uint32
	frame   uint32
	at      float64 // s by the channel's clock, when the latest frame was sent
}

// drift is how much faster the channel's clock may run than the host's.
const drift = 1e-3

func (k *hostClock) set(h *wire.Header, arrived float64) {
	if k.running && h.Frame == k.frame && h.Timestamp == k.stamp && arrived-k.at < maxLead {
		return // more of the same frame
	}
	// The quickest datagram so far tells the offset best. Some hosts call a timestamp valid and never move it.
	step := float64(h.Timestamp-k.stamp) * wire.TickSeconds
	at := min(k.at+step*(1+drift), arrived)
	if !k.running || !h.TimestampValid || step == 0 || arrived-at > maxLead {
		at = arrived
	}
	*k = hostClock{running: true, stamp: h.Timestamp, frame: h.Frame, at: at}
}
