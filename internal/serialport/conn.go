package serialport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// FloodSeconds is how long a device may stay over a limit of rate before it is dropped.
	FloodSeconds = 3

	chunkSize   = 4 << 10                // bytes in one read
	maxPending  = 64 << 10               // bytes that wait to be written
	stallAfter  = 2 * time.Second        // that a write may take, beyond its time on the line
	lastWords   = 200 * time.Millisecond // that closing waits for a write
	bitsPerByte = 10                     // with the start and stop bits
)

// Conn is an open port that never makes its user wait. It reads no more than the line's MaxRate in
// a second, and ends its context if the device stays over that, stops reading or is unplugged.
// One goroutine may use it.
type Conn struct {
	port    io.ReadWriteCloser
	baud    int
	fail    context.CancelCauseFunc
	in      chan []byte
	wake    chan struct{}
	written chan struct{} // closes when the writer has ended
	loops   sync.WaitGroup
	free    time.Time

	mu      sync.Mutex
	pending []byte
}

func newConn(ctx context.Context, fail context.CancelCauseFunc, port io.ReadWriteCloser, baud, maxRate int) *Conn {
	c := &Conn{port: port, baud: baud, fail: fail, in: make(chan []byte), wake: make(chan struct{}, 1), written: make(chan struct{})}
	c.loops.Go(func() { fail(c.read(ctx, maxRate)) })
	c.loops.Go(func() {
		defer close(c.written)
		fail(c.write())
	})
	return c
}

// In delivers what the device sends. A slice lasts until the next receive.
func (c *Conn) In() <-chan []byte { return c.in }

// Send queues a copy of b.
func (c *Conn) Send(b []byte) {
	if now := time.Now(); c.free.Before(now) {
		c.free = now
	}
	c.free = c.free.Add(c.onLine(len(b)))
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pending)+len(b) > maxPending {
		c.fail(fmt.Errorf("%w: %d KiB wait for it", ErrStall, maxPending>>10))
		return
	}
	c.pending = append(c.pending, b...)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Free is when the line, at its baud rate, will have carried all that has been sent. State that is
// sent earlier only grows old in a buffer.
func (c *Conn) Free() time.Time { return c.free }

func (c *Conn) onLine(bytes int) time.Duration {
	return time.Duration(bytes) * bitsPerByte * time.Second / time.Duration(c.baud)
}

func (c *Conn) read(ctx context.Context, maxRate int) error {
	var (
		buffers       [2][chunkSize]byte // one is being filled while the user has the other
		secondEnds    time.Time
		bytes, strike int
	)
	for turn := 0; ; turn ^= 1 {
		n, err := c.port.Read(buffers[turn][:])
		if err != nil {
			return unplugged(err)
		}
		select {
		case c.in <- buffers[turn][:n]:
		case <-ctx.Done():
			return nil
		}
		if now := time.Now(); !now.Before(secondEnds) {
			if bytes <= maxRate || now.Sub(secondEnds) > time.Second {
				strike = 0
			}
			secondEnds, bytes = now.Add(time.Second), 0
		}
		if bytes += n; bytes <= maxRate {
			continue
		}
		if strike++; strike == FloodSeconds {
			return fmt.Errorf("%w: over %d bytes a second for %d s", ErrFlood, maxRate, FloodSeconds)
		}
		select {
		case <-time.After(time.Until(secondEnds)):
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *Conn) write() error {
	watchdog := time.AfterFunc(time.Hour, func() { c.fail(ErrStall) })
	watchdog.Stop()
	defer watchdog.Stop()
	var batch []byte
	for range c.wake {
		c.mu.Lock()
		batch, c.pending = c.pending, batch[:0]
		c.mu.Unlock()
		watchdog.Reset(stallAfter + c.onLine(len(batch)))
		for rest := batch; len(rest) > 0; {
			n, err := c.port.Write(rest)
			if err != nil {
				return unplugged(err)
			}
			rest = rest[n:]
		}
		watchdog.Stop()
	}
	return nil
}

func unplugged(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the path
	}
	return fmt.Errorf("unplugged (%w)", err)
}

// close lets the last frame out, and waits for both loops. The context has ended.
func (c *Conn) close() {
	close(c.wake)
	select {
	case <-c.written:
	case <-time.After(lastWords):
	}
	_ = c.port.Close() // an unplugged port may well complain
	c.loops.Wait()
}
