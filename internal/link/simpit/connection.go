package simpit

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

const (
	maxCommands = 200 // a second, of those that change something; axes are merged instead
	maxNoise    = 100 // bytes with no good frame, before the user is told

	watchEvery = 100 * time.Millisecond // for another vessel or a quickload
	// setUpTime lets a sketch finish subscribing, during which it reads nothing.
	setUpTime = 100 * time.Millisecond

	screenRate  = 2 // log lines a second that reach the terminal
	screenBurst = 20
)

// connection serves an open port, through any number of the panel's restarts.
type connection struct {
	link *Link
	port *port
	conn *serialport.Conn
	host *host.Host

	scanner  wire.Scanner
	commands serialport.Budget
	screen   *rate.Limiter
	now      time.Time
	noise    int  // bytes since the last good frame
	met      bool // a good frame has come
	closing  bool // the panel has asked for the port to be closed
	staged   bool // the stage group, which only a panel can see

	reader
	outbox
	seen    sight
	watched time.Time
}

// sight is what the events of a panel follow from.
type sight struct {
	vessel string
	loads  uint64
	docked int // vessels that are part of it
}

func newConnection(l *Link, p *port, conn *serialport.Conn, h *host.Host) *connection {
	c := &connection{link: l, port: p, conn: conn, host: h, screen: rate.NewLimiter(screenRate, screenBurst), now: time.Now()}
	c.commands.Limit, c.reader = maxCommands, newReader(h)
	c.seen = c.look()
	return c
}

// serve sleeps until bytes come or something falls due. It reports whether the panel asked to close.
func (c *connection) serve(ctx context.Context) bool {
	defer c.end()
	alarm := time.NewTimer(watchEvery)
	defer alarm.Stop()
	for !c.closing {
		select {
		case <-ctx.Done():
			return false
		case data := <-c.conn.In():
			c.now = time.Now()
			c.receive(ctx, data)
		case <-alarm.C:
		}
		c.now = time.Now()
		next := earliest(c.watch(), c.steerWhenDue(ctx))
		c.now = time.Now() // steering waits for the world
		alarm.Reset(time.Until(earliest(next, c.deliver())))
	}
	c.port.Say("the panel asks for its port to be closed")
	return true
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (c *connection) end() {
	if c.letGo(); c.subscribed(wire.Scene) {
		c.send(wire.Scene, wire.Writer{}.U32(wire.SceneLeft))
	}
	if c.met {
		c.port.before = c.channels()
	}
	c.stopReading()
	c.port.change(func(s *status) { *s = status{} })
}

func (c *connection) receive(ctx context.Context, data []byte) {
	for len(data) > 0 && !c.closing {
		found, rest := c.scanner.Next(data)
		c.noise, data = c.noise+len(data)-len(rest), rest
		switch {
		case found.Wire != nil:
			c.accept(ctx, found)
		case errors.Is(found.Fault, wire.ErrVersion1):
			c.noise = 0
			c.link.Fault("version", c.port.Name)
			c.trouble("the panel uses version 1 of the Simpit library; build its sketch with Kerbal Simpit Revamped, version 2")
		case errors.Is(found.Fault, wire.ErrChecksum):
			c.link.Fault("checksum", c.port.Name)
		case errors.Is(found.Fault, wire.ErrLength):
			c.link.Fault("length", c.port.Name)
		case found.Fault != nil:
			c.link.Fault("framing", c.port.Name)
		}
	}
	if c.noise >= maxNoise {
		c.noise = 0
		c.link.Fault("rubbish", c.port.Name)
		c.trouble("it sends bytes but no frames; check the baud rate, and that the sketch does not print to Simpit's port")
	}
}

func (c *connection) trouble(text string) {
	c.port.change(func(s *status) { s.trouble = text })
	c.port.Say("%s", text)
}

func (c *connection) accept(ctx context.Context, found wire.Found) {
	channel, payload := wire.Command(found.Channel), found.Payload
	c.link.Received(c.port, found.Wire)
	if c.link.Decoding() {
		c.link.Message(monitor.In, c.port, "%s", channel.Describe(payload))
	}
	c.noise = 0
	c.port.change(func(s *status) { s.heard = c.now })
	switch {
	case !channel.Known():
		c.link.Fault("unknown", fmt.Sprintf("%s: %v", c.port.Name, channel))
	case len(payload) < channel.Size():
		c.link.Fault("length", fmt.Sprintf("%s: %v needs %d bytes, not %d", c.port.Name, channel, channel.Size(), len(payload)))
	case channel == wire.Handshake:
		c.met = true
		c.shakeHands(payload[0], payload[1:])
	default:
		if !c.met {
			c.resume()
		}
		c.handle(ctx, channel, payload)
	}
}

func (c *connection) shakeHands(step byte, rest []byte) {
	version := printable(rest)
	switch step {
	case wire.Syn: // the panel has restarted
		c.letGo()
		c.outbox, c.staged = outbox{recent: c.recent}, false
		c.forgetSignals()
		c.queue(wire.Sync, wire.Writer{wire.SynAck, wire.FirstGame})
		c.port.change(func(s *status) { *s = status{state: greeting, version: version, heard: c.now, log: s.log} })
	case wire.SynAck:
		c.queue(wire.Sync, wire.Writer{wire.Ack, wire.FirstGame})
	case wire.Ack:
		c.nextTurn = c.now.Add(setUpTime)
		c.port.change(func(s *status) { s.state, s.version = connected, version })
		c.port.Say("a panel has connected, with Simpit %q", version)
	}
}

// resume serves a panel that has run on while its port was closed, and so will not shake hands again.
func (c *connection) resume() {
	c.met = true
	c.port.change(func(s *status) { s.state, s.trouble = connected, "" })
	if len(c.port.before) == 0 {
		c.trouble("the panel has not shaken hands; its controls work, but its displays may need it to be reset")
	}
	for _, channel := range c.port.before {
		c.subscribe(channel)
	}
}

func printable(b []byte) string { return strings.ToValidUTF8(string(wire.Text(b)), "\uFFFD") }

func (c *connection) log(flags byte, text string) {
	c.port.change(func(s *status) { s.addLog(c.now, text) })
	if flags&wire.OnScreen != 0 && c.screen.AllowN(c.now, 1) {
		c.port.Tell(fmt.Sprintf("%s says %q", c.port.Name, text))
	}
}

func (c *connection) unsimulated(what string) {
	c.port.change(func(s *status) { s.addUnsimulated(what) })
}

func (c *connection) look() (now sight) {
	c.refresh()
	now.loads = c.frame.Loads
	c.inspect(func(v *sim.Vessel) {
		now.vessel = v.ID
		for _, p := range v.Parts {
			if p.Former != nil {
				now.docked++
			}
		}
	})
	return now
}

// watch sends the events, and returns when to come back.
func (c *connection) watch() time.Time {
	if next := c.watched.Add(watchEvery); c.now.Before(next) {
		return next
	}
	was := c.seen
	c.seen, c.watched = c.look(), c.now
	switch {
	case c.seen.loads != was.loads:
		c.announce(wire.Scene, wire.Writer{}.U32(wire.SceneLeft))
		c.announce(wire.Scene, wire.Writer{}.U32(wire.SceneEntered))
		c.resend(0)
	case c.seen.vessel != was.vessel:
		c.announce(wire.VesselChange, wire.Writer{wire.Switched})
	case c.seen.docked > was.docked:
		c.announce(wire.VesselChange, wire.Writer{wire.Docked})
	case c.seen.docked < was.docked:
		c.announce(wire.VesselChange, wire.Writer{wire.Undocked})
	}
	c.port.axes.moved = c.port.axes.moved || c.port.axes.inUse() // the vessel may have changed, or left the ground
	return c.now.Add(watchEvery)
}
