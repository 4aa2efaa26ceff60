package uart2

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/desk"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/serialport"
	wire "github.com/gantry-sim/gantry/internal/wire/uart2"
)

const pingPeriod = 5 * time.Second

// connection serves an open port, through any number of sessions.
type connection struct {
	link   *Link
	port   *port
	conn   *serialport.Conn
	host   *host.Host
	driver *desk.Driver

	scanner wire.Scanner
	encoder wire.Encoder
	payload [wire.MaxFrame]byte

	frames, bytes, commands serialport.Budget
	lookups                 *rate.Limiter // of Gantry's signals, for which the world waits

	opened, now time.Time
	sequence    uint32 // of the next frame out
	noise       int    // bytes since the last good frame

	status
	session
}

func newConnection(l *Link, p *port, conn *serialport.Conn, h *host.Host, d *desk.Driver) *connection {
	c := &connection{link: l, port: p, conn: conn, host: h, driver: d, lookups: rate.NewLimiter(lookupRate, lookupBurst)}
	c.scanner.Limit, c.frameSize = l.config.frameSize, l.config.frameSize
	c.frames.Limit, c.bytes.Limit, c.commands.Limit = l.config.frames, l.config.bytes, l.config.commands
	c.now = time.Now()
	c.opened, c.heard = c.now, c.now
	return c
}

// serve sleeps until bytes come, the world moves or something falls due.
func (c *connection) serve(ctx context.Context) error {
	defer c.end("")
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	var served time.Time
	for !c.frames.Flooded() && !c.bytes.Flooded() {
		c.publish()
		var changed <-chan struct{}
		if c.id != 0 {
			changed = c.driver.Changed()
		}
		select {
		case <-ctx.Done():
			return nil
		case data := <-c.conn.In():
			c.now = time.Now()
			c.receive(data)
		case <-changed:
		case <-alarm.C:
		}
		c.now = time.Now()
		next := served.Add(c.link.config.poll)
		if !c.now.Before(next) {
			served, next = c.now, c.service()
		}
		alarm.Reset(next.Sub(c.now))
	}
	return fmt.Errorf("%w: over twice %s for %d s", serialport.ErrFlood, keyRate, serialport.FloodSeconds)
}

func (c *connection) publish() {
	c.handles, c.subscriptions = len(c.symbols), len(c.feeds)
	c.port.mu.Lock()
	defer c.port.mu.Unlock()
	c.port.status = c.status
}

func (c *connection) receive(data []byte) {
	for len(data) > 0 {
		found, rest := c.scanner.Next(data)
		c.noise, data = c.noise+len(data)-len(rest), rest
		switch {
		case errors.Is(found.Fault, wire.ErrCRC):
			c.link.Fault("crc", c.port.Name)
		case errors.Is(found.Fault, wire.ErrLength):
			c.link.Fault("length", c.port.Name)
		case found.Fault != nil:
			c.link.Fault("framing", c.port.Name)
		}
		if found.Wire == nil {
			continue
		}
		c.link.Received(c.port, found.Wire)
		c.heard, c.noise = c.now, 0
		if frames, bytes := c.frames.Spend(c.now, 1), c.bytes.Spend(c.now, len(found.Packet.Payload)); !frames || !bytes {
			c.link.Fault("rate", c.port.Name)
			continue
		}
		c.trace(monitor.In, found.Packet)
		c.handle(found.Packet)
	}
}

// service does what is due, and returns when to come back.
func (c *connection) service() time.Time {
	config := &c.link.config
	if !c.now.Before(c.heard.Add(config.timeout)) {
		switch c.heard = c.now; {
		case c.noise >= wire.Overhead:
			c.drop("rubbish", "it sends bytes but no frames; check the baud rate, and that it speaks Hardware Protocol v2")
		case c.id != 0:
			c.drop("silent", fmt.Sprintf("silent for %.3g s", config.timeout.Seconds()))
		}
		c.noise = 0
	}
	next := c.heard.Add(config.timeout)
	if c.id == 0 {
		return next
	}
	if c.driver.Refresh(); c.driver.Vessel() != c.vessel {
		c.vessel = c.driver.Vessel()
		c.context++
		c.send(wire.ContextChanged, 0, c.writer().U32(c.context))
	}
	if !c.now.Before(c.nextBeat) {
		state := uint16(wire.Established)
		if c.ready {
			state = wire.Ready
		}
		c.nextBeat = c.now.Add(config.heartbeat)
		c.send(wire.Heartbeat, 0, c.writer().U32(c.uptime()).U32(c.received).U16(state))
		if c.now.Sub(c.pinged) >= pingPeriod {
			c.token, c.pinged = c.token+1, c.now
			c.send(wire.Ping, 0, c.writer().U32(c.token))
		}
	}
	return earliest(earliest(next, c.nextBeat), c.feed())
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// drop ends the session. The port stays open for the next HELLO.
func (c *connection) drop(cause, reason string) {
	c.link.Fault(cause, c.port.Name+": "+reason)
	c.port.Say("the device is dropped: %s", reason)
	c.end(reason)
}

func (c *connection) end(reason string) {
	if moved := c.driver.LetGo(); moved != nil {
		c.port.Say("made safe: %s", strings.Join(moved, ", "))
	}
	for i := range c.feeds {
		c.feeds[i].close()
	}
	c.session = session{}
	c.status = status{name: c.name, dropped: reason, diagnostics: c.diagnostics, frameSize: c.link.config.frameSize, heard: c.heard}
	c.publish()
}

func (c *connection) uptime() uint32 { return uint32(c.now.Sub(c.opened).Milliseconds()) }

// writer starts a payload, which must be sent before the next is started.
func (c *connection) writer() wire.Writer { return c.payload[:0] }

// room is the size of the largest payload that the device takes.
func (c *connection) room() int { return c.frameSize - wire.Overhead }

func (c *connection) send(t wire.Type, flags wire.Flags, payload wire.Writer) {
	p := wire.Packet{
		Header:  wire.Header{Major: wire.Major, Minor: wire.Minor, Flags: flags, Type: t, Session: c.id, Sequence: c.sequence, Time: c.uptime()},
		Payload: payload,
	}
	c.sequence++
	frame := c.encoder.Encode(p)
	c.conn.Send(frame)
	c.link.Sent(c.port, frame)
	c.trace(monitor.Out, p)
}

func (c *connection) trace(way monitor.Direction, p wire.Packet) {
	if c.link.Decoding() {
		c.link.Message(way, c.port, "%s", wire.Describe(p, func(handle uint16) string {
			if s := c.symbol(handle); s != nil {
				return s.name
			}
			return ""
		}))
	}
}
