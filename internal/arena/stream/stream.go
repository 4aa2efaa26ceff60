// Package stream carries the arena's packets over TCP and TLS, for the proxy, universes and bots alike.
package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// ErrTooLong is the error for a packet over the connection's Limit.
var ErrTooLong = errors.New("a packet is too long")

// Sizes of the read buffer, in bytes. It grows only while reads fill it.
const (
	leastBuffer = 2 << 10
	mostBuffer  = 128 << 10
)

// Conn is a stream of packets. One goroutine may read it, while any number write.
type Conn struct {
	net.Conn
	Limit int // the longest packet that Receive waits for, in bytes; 0 for any

	in         []byte
	start, end int // of what is unread
	frame      []byte
	failed     error

	mu  sync.Mutex
	out []byte
}

// New wraps a connection.
func New(c net.Conn) *Conn { return &Conn{Conn: c, in: make([]byte, leastBuffer)} }

// Next takes a packet that has arrived already, and reports whether there was one. It never waits.
// Payloads point into the buffer, and hold until the next Receive.
func (c *Conn) Next(p *wire.Packet) bool {
	n, ok, err := p.Next(c.in[c.start:c.end])
	if err != nil {
		c.failed = err
		return false
	}
	c.frame, c.start = c.in[c.start:c.start+n], c.start+n
	return ok
}

// Frame returns the bytes of the packet that was just taken.
func (c *Conn) Frame() []byte { return c.frame }

// Receive waits for a packet. Its payload points into the buffer, and holds until the next Receive.
// After a deadline has passed, it may be called again.
func (c *Conn) Receive(p *wire.Packet) error {
	for !c.Next(p) {
		if c.failed != nil {
			return c.failed
		}
		if c.Limit > 0 && c.end-c.start >= c.Limit {
			return ErrTooLong
		}
		if err := c.fill(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Conn) fill() error {
	unread := c.in[c.start:c.end]
	if c.end == len(c.in) && len(c.in) < mostBuffer && c.Limit == 0 {
		c.in = make([]byte, 2*len(c.in))
	}
	c.start, c.end = 0, copy(c.in, unread)
	if c.end == len(c.in) {
		return ErrTooLong
	}
	n, err := c.Read(c.in[c.end:])
	if c.end += n; n > 0 {
		return nil
	}
	if errors.Is(err, io.EOF) && c.end > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Queue copies a packet for the next Flush or Send.
func (c *Conn) Queue(p wire.Packet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.out = p.Append(c.out)
}

// Send writes what is queued, and then the packets.
func (c *Conn) Send(packets ...wire.Packet) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range packets {
		c.out = packets[i].Append(c.out)
	}
	return c.flush()
}

// Flush writes what is queued.
func (c *Conn) Flush() error { return c.Send() }

// Write writes what is queued, and then whole packets that are in their wire form already.
func (c *Conn) Write(packets []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.flush(); err != nil || len(packets) == 0 {
		return 0, err
	}
	return c.Conn.Write(packets)
}

func (c *Conn) flush() error {
	if len(c.out) == 0 {
		return nil
	}
	_, err := c.Conn.Write(c.out)
	c.out = c.out[:0]
	return err
}

// Login logs in, and returns the player's id or the universe's. The packets that come before the
// verdict go to each, unless that is nil. A verdict that says no is a *wire.Refusal. After any error
// the connection is closed.
func (c *Conn) Login(ctx context.Context, who wire.Credentials, each func(*wire.Packet)) (id uint16, err error) {
	stop := context.AfterFunc(ctx, func() { c.Close() })
	defer func() {
		if !stop() {
			err = fmt.Errorf("logging in: %w", context.Cause(ctx))
		} else if err != nil {
			c.Close()
		}
	}()
	if len(who.Name) > wire.MaxPassword || len(who.Password) > wire.MaxPassword || len(who.Invitation) > wire.MaxPassword {
		return 0, fmt.Errorf("a name, password or invitation may have at most %d bytes", wire.MaxPassword)
	}
	err = c.Send(who.Packet())
	for p := new(wire.Packet); err == nil; {
		switch err = c.Receive(p); {
		case err != nil:
		case p.Refusal() != nil:
			return 0, p.Refusal()
		case p.Command == wire.Verdict:
			return p.Base, nil
		case each != nil:
			each(p)
		}
	}
	return 0, fmt.Errorf("%v gave no verdict on the login; is it an arena's proxy? (%w)", c.RemoteAddr(), err)
}
