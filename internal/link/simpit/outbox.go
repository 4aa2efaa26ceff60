package simpit

import (
	"bytes"
	"slices"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/simpit"
)

// An Arduino's 64-byte buffer holds 63 bytes. No more than that arrive within window, so a sketch
// that reads so often loses nothing, whatever it subscribes to.
const (
	panelBuffer = 63
	window      = 12 * time.Millisecond

	maxLag    = 30 * time.Millisecond // of the turns, that is made up for
	maxQueued = 64                    // echoes and events
)

// outbox decides what a panel is sent, and when. Answers and events go first. The channels then
// take turns, spread evenly over the refresh period, and each is read only when its turn has come.
type outbox struct {
	queued   []message
	feeds    []feed
	turn     int
	nextTurn time.Time
	recent   []sent // within window

	payload [wire.MaxPayload]byte
	encoded [wire.MaxFrame]byte
}

type message struct {
	channel wire.Reading
	size    int
	bytes   [wire.MaxPayload]byte
}

func newMessage(channel wire.Reading, payload []byte) message {
	m := message{channel: channel}
	m.size = copy(m.bytes[:], payload)
	return m
}

func (m *message) payload() []byte { return m.bytes[:m.size] }

// feed is a subscription, with what it was last sent. An empty payload makes it due.
type feed = message

type sent struct {
	arrived time.Time // its last byte
	size    int
}

func (o *outbox) find(channel wire.Reading) int {
	return slices.IndexFunc(o.feeds, func(f feed) bool { return f.channel == channel })
}

func (o *outbox) subscribed(channel wire.Reading) bool { return o.find(channel) >= 0 }

func (o *outbox) channels() (list []wire.Reading) {
	for i := range o.feeds {
		list = append(list, o.feeds[i].channel)
	}
	return list
}

func (c *connection) subscribe(channel wire.Reading) {
	switch {
	case c.subscribed(channel), channel == wire.Sync, channel == wire.EchoReply:
	case readings[channel].write == nil && channel != wire.Scene && channel != wire.VesselChange:
		if channel.Known() {
			c.unsimulated(channel.String())
		} else {
			c.link.Fault("unknown", c.port.Name+": cannot subscribe to "+channel.String())
		}
	default:
		c.feeds = append(c.feeds, feed{channel: channel})
		c.port.change(func(s *status) { s.channels = append(s.channels, channel) })
		if channel == wire.Scene { // a panel may sleep until the flight begins, and here it already has
			c.queue(wire.Scene, wire.Writer{}.U32(wire.SceneEntered))
		}
	}
}

func (c *connection) unsubscribe(channel wire.Reading) {
	if i := c.find(channel); i >= 0 {
		c.feeds = slices.Delete(c.feeds, i, i+1)
		c.port.change(func(s *status) { s.channels = c.channels() })
	}
}

// resend makes a channel due on its next turn, or all of them for 0.
func (o *outbox) resend(channel wire.Reading) {
	for i := range o.feeds {
		if f := &o.feeds[i]; channel == 0 || f.channel == channel {
			f.size = 0
		}
	}
}

func (c *connection) queue(channel wire.Reading, payload []byte) {
	if len(c.queued) == maxQueued {
		c.link.Fault("overflow", c.port.Name+": it asks for answers faster than it could read them")
		c.queued = slices.Delete(c.queued, 0, 1)
	}
	c.queued = append(c.queued, newMessage(channel, payload))
}

func (c *connection) announce(channel wire.Reading, payload []byte) {
	if c.subscribed(channel) {
		c.queue(channel, payload)
	}
}

// hurry sends a change ahead of its turn. A sketch may repeat a command until it sees the result.
func (c *connection) hurry(channel wire.Reading) {
	if i := c.find(channel); i >= 0 {
		if payload := c.read(&c.feeds[i]); payload != nil {
			c.feeds[i] = newMessage(channel, payload)
			c.queue(channel, payload)
		}
	}
}

// read returns a feed's payload, or nil if there is nothing to send.
func (c *connection) read(f *feed) []byte {
	r := &readings[f.channel]
	if r.write == nil {
		return nil
	}
	c.refresh()
	payload := r.write(c, c.payload[:0])
	if !r.always && bytes.Equal(payload, f.payload()) {
		return nil
	}
	return payload
}

// deliver sends what is due and fits, and returns when to come back.
func (c *connection) deliver() time.Time {
	for len(c.queued) > 0 {
		m := &c.queued[0]
		if at := c.roomFor(m.size); at.After(c.now) {
			return at
		}
		c.send(m.channel, m.payload())
		c.queued = slices.Delete(c.queued, 0, 1)
	}
	if len(c.feeds) == 0 {
		return c.now.Add(watchEvery)
	}
	if c.now.Sub(c.nextTurn) > maxLag {
		c.nextTurn = c.now.Add(-maxLag)
	}
	for !c.nextTurn.After(c.now) {
		c.turn %= len(c.feeds)
		f := &c.feeds[c.turn]
		if payload := c.read(f); payload != nil {
			if at := c.roomFor(len(payload)); at.After(c.now) {
				return at
			}
			*f = newMessage(f.channel, payload)
			c.send(f.channel, payload)
		}
		c.turn, c.nextTurn = c.turn+1, c.nextTurn.Add(c.link.config.refresh/time.Duration(len(c.feeds)))
	}
	return c.nextTurn
}

// roomFor returns when the line is free and the panel's buffer has room for a payload.
func (c *connection) roomFor(payload int) time.Time {
	at, held := c.conn.Free(), payload+wire.Overhead
	for _, s := range slices.Backward(c.recent) {
		if held += s.size; held > panelBuffer {
			if read := s.arrived.Add(window); read.After(at) {
				return read
			}
			break
		}
	}
	return at
}

func (c *connection) send(channel wire.Reading, payload []byte) {
	frame := wire.AppendFrame(c.encoded[:0], byte(channel), payload)
	c.conn.Send(frame)
	c.recent = slices.DeleteFunc(c.recent, func(s sent) bool { return c.now.Sub(s.arrived) >= window })
	c.recent = append(c.recent, sent{c.conn.Free(), len(frame)})
	c.link.Sent(c.port, frame)
	if c.link.Decoding() {
		c.link.Message(monitor.Out, c.port, "%s", channel.Describe(payload))
	}
}
