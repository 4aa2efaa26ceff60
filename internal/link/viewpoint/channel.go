package viewpoint

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/udp"
	wire "github.com/gantry-sim/gantry/internal/wire/viewpoint"
)

// ChannelOptions connect a channel's end to the rest of its program.
type ChannelOptions struct {
	Screen ig.Screen    // its World must not be nil
	Bodies []*body.Body // at hand, for their height maps
	// Other takes the datagrams that are not of this protocol, and reports whether it knew them. It may be nil.
	Other func(datagram []byte, from netip.AddrPort) bool
	// Notify tells of a change of host. It may be nil.
	Notify func(message string)
}

// Channel puts a host's scene together, shows it to a screen, and answers the host's questions.
type Channel struct {
	end
	ChannelOptions
	exit   chan struct{}
	driven atomic.Bool

	mu     sync.Mutex
	self   wire.Sender
	runs   []*hostRun // the latest few, so that their late orders are known for late
	host   *hostRun   // that it is coupled to, or nil
	scene  scene
	long   reassembly
	ack    wire.Ack // being gathered
	ackFor uint16   // its session
	exited bool

	backlog backlog
}

// NewChannel makes a channel's end on a port, which Run closes.
func NewChannel(conn udp.Conn, a Addresses, o ChannelOptions) *Channel {
	c := &Channel{ChannelOptions: o, exit: make(chan struct{}), self: wire.Sender{Channel: uint16(o.Screen.ID()), Run: rand.Uint32()}}
	c.conn, c.address, c.to = conn, a.Listen.String(), monitor.Name(a.Destinations())
	c.backlog = backlog{waiting: map[question]bool{}, wake: make(chan struct{}, 1)}
	c.deliver = func(datagram []byte) {
		if len(a.Send) > 0 {
			c.transmit(datagram)
		}
	}
	return c
}

// Run serves until ctx ends or a host orders an Exit.
func (c *Channel) Run(ctx context.Context) error {
	var group sync.WaitGroup
	defer group.Wait()
	defer c.conn.Close()
	group.Go(func() { c.conn.Serve(c.receive) })
	done := make(chan struct{})
	defer close(done)
	group.Go(func() { c.answer(done) })
	ticks := time.NewTicker(beaconEvery)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-c.exit:
			return nil
		case <-ticks.C:
			c.mu.Lock()
			c.watch(time.Now())
			c.mu.Unlock()
		}
	}
}

func (c *Channel) receive(datagram []byte, from netip.AddrPort) {
	if !wire.Is(datagram) && c.Other != nil && c.Other(datagram, from) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.from = from
	c.Received(&c.from, datagram)
	if c.heed() == ig.Stealth || c.exited {
		return
	}
	now := time.Now()
	c.each(datagram, func(h wire.Header, body []byte) { c.handle(h, body, now) })
	c.putAck()
	if c.flush(); c.exited {
		close(c.exit)
	}
}

func (c *Channel) handle(h wire.Header, body []byte, now time.Time) {
	m := c.decode(&c.bodies, h.Type, body)
	if m == nil || h.Type.Reply() {
		return
	}
	if order, ok := m.(*wire.Order); ok {
		if c.addressed(order.Channel) {
			c.obey(h, order, now)
			c.acknowledge(h)
		}
		return
	}
	run := c.run(h.Session)
	if run != nil {
		run.hear(h.Sequence, c.from, now)
	}
	if h.Type == wire.TypePing {
		c.acknowledge(h)
	}
	if h.Type == wire.TypePing || run == nil || run != c.host || !newer(h.Sequence, run.restarted) {
		return
	}
	if piece, ok := m.(*wire.Fragment); ok {
		c.scene.busy = now
		if body = c.long.add(h, piece, c.Fault); body == nil {
			return
		}
		// Its own room, so that the lists which are used again stay small.
		h.Type = piece.Type
		m = c.decode(new(wire.Bodies), h.Type, body)
	}
	if c.apply(h, m, body, now) {
		c.acknowledge(h)
	}
}

func (c *Channel) addressed(channel uint16) bool {
	return channel == c.self.Channel || channel == wire.AllChannels
}

// newer reports whether a message overrides the one numbered last.
func newer(sequence, last uint32) bool { return sequence == 0 || sequence > last }

func (c *Channel) acknowledge(h wire.Header) {
	if h.Flags&wire.WantAck == 0 {
		return
	}
	if h.Session != c.ackFor || len(c.ack.Sequences) == wire.MaxAcks {
		c.putAck()
	}
	c.ackFor, c.ack.Sequences = h.Session, append(c.ack.Sequences, h.Sequence)
}

func (c *Channel) putAck() {
	if len(c.ack.Sequences) == 0 {
		return
	}
	switch c.ack.Sender = c.self; {
	case c.host != nil && c.host.session == c.ackFor:
		c.ack.State = wire.Coupled
	case c.Screen.Mode() == ig.Dashboard:
		c.ack.State = wire.Waiting
	default:
		c.ack.State = wire.Taken
	}
	c.put(wire.Header{Type: wire.TypeAck, Session: c.ackFor}, c.encode(&c.ack))
	c.ack.Sequences = c.ack.Sequences[:0]
}

// Driven reports whether a host has started the channel. It takes no lock, so a screen's sources may ask.
func (c *Channel) Driven() bool { return c.driven.Load() }

// Status may be called from any goroutine.
func (c *Channel) Status() monitor.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.Report("viewpoint", "waiting", c.address)
	switch {
	case c.Screen.Mode() == ig.Stealth:
		s.State = "ignoring"
	case c.host != nil:
		s.State, s.Clients = "connected", 1
		s.Sessions = []monitor.Session{{ID: c.host.addr.String(), Name: "host", State: "driving", Details: []monitor.Detail{
			{Name: "session", Value: fmt.Sprint(c.host.session)}, {Name: "models", Value: fmt.Sprint(len(c.scene.models))},
		}}}
	}
	return s
}
