package proxy

import (
	"io"
	"net"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Bounds of a connection's queue, in bytes.
const (
	behindAt   = 256 << 10 // a player's events are merged, and no longer queued
	congested  = 512 << 10 // whoever fills the queue is not read until it empties
	mostQueued = 8 << 20   // a player is dropped
)

const (
	longestHold  = 50 * time.Millisecond // that events wait for their tick's end, to leave in one write
	farewellTime = time.Minute           // that a dropped connection has to read why
)

// peer is what players and universes share: a connection and its queue.
type peer struct {
	label  string
	socket net.Conn // under any TLS
	conn   *stream.Conn
	wake   chan struct{}
	room   sync.Cond // the queue has emptied, or the connection has ended

	out          []byte
	backlog      *backlog // nil unless it is behind
	urgent, held bool     // in the proxy's lists
	ended        bool

	echoes    uint32
	echoed    time.Time // zero once it has come back
	roundTrip time.Duration
}

func (q *peer) String() string { return q.label }

func (s *Proxy) connect(q *peer, c *caller, label string) {
	q.label, q.socket, q.conn, q.wake, q.room.L = label, c.socket, c.conn, make(chan struct{}, 1), &s.mu
}

// send queues a packet, which leaves when the lock is let go.
func (s *Proxy) send(to *peer, p *wire.Packet) {
	s.queue(to, p)
	s.hurry(to)
}

func (s *Proxy) queue(to *peer, p *wire.Packet) {
	if to.ended {
		return
	}
	start := len(to.out)
	to.out = p.Append(to.out)
	s.Sent(to, to.out[start:])
	s.traceMessage(monitor.Out, to, p)
}

func (s *Proxy) hurry(q *peer) {
	if !q.urgent {
		q.urgent, s.urgent = true, append(s.urgent, q)
	}
}

// hold lets a queue wait for the tick's end.
func (s *Proxy) hold(q *peer) {
	if len(q.out) >= behindAt/4 {
		s.hurry(q)
	} else if !q.held {
		if len(s.held) == 0 {
			s.holding.Reset(longestHold)
		}
		q.held, s.held = true, append(s.held, q)
	}
}

func (s *Proxy) release() {
	for _, q := range s.held {
		q.held = false
		s.hurry(q)
	}
	clear(s.held)
	s.held = s.held[:0]
	s.holding.Stop()
}

func (s *Proxy) wakeWriters() {
	for _, q := range s.urgent {
		q.urgent = false
		signal(q.wake)
	}
	clear(s.urgent)
	s.urgent = s.urgent[:0]
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (s *Proxy) unlock() {
	s.wakeWriters()
	s.mu.Unlock()
}

// awaitRoom lets go of the lock while a queue is congested.
func (s *Proxy) awaitRoom(q *peer) {
	for len(q.out) > congested && !q.ended {
		s.hurry(q)
		s.wakeWriters()
		q.room.Wait()
	}
}

// end closes a queue, after the reason if there is one.
func (s *Proxy) end(q *peer, why *wire.Refusal) {
	if q.ended {
		return
	}
	wait := closingTime
	if why != nil {
		last := why.Packet()
		s.queue(q, &last)
		wait = farewellTime
	}
	q.ended, q.backlog = true, nil
	_ = q.socket.SetWriteDeadline(time.Now().Add(wait)) // it fails only if it is closed already
	q.room.Broadcast()
	s.hurry(q)
}

// converse runs a connection to its end. handle and leave are called with the lock, and handle may let
// go of it meanwhile. leave must end the peer; it is given the error that stopped the reading or writing.
func (s *Proxy) converse(q *peer, handle func(*wire.Packet), leave func(error)) {
	var writing sync.WaitGroup
	writing.Go(func() {
		if err := s.write(q); err != nil {
			s.mu.Lock()
			leave(err)
			s.unlock()
			q.socket.Close()
			return
		}
		hangUp(q.conn.Conn, q.socket)
	})
	for p, ended := new(wire.Packet), false; !ended; {
		err := q.conn.Receive(p)
		s.mu.Lock()
		if err != nil {
			leave(err)
		}
		for more := err == nil; more && !q.ended; more = q.conn.Next(p) {
			s.trace(q, p)
			handle(p)
		}
		ended = q.ended
		s.unlock()
	}
	drain(q.socket)
	writing.Wait()
}

func (s *Proxy) write(q *peer) error {
	var batch []byte
	for {
		<-q.wake
		s.mu.Lock()
		s.catchUp(q)
		batch, q.out = q.out, batch[:0]
		ended := q.ended
		q.room.Broadcast()
		s.mu.Unlock()
		if _, err := q.conn.Write(batch); err != nil || ended {
			return err
		}
		if cap(batch) > 2*congested {
			batch = nil
		}
	}
}

// hangUp says that nothing more will be written, and gives the other end a moment to close.
func hangUp(c, socket net.Conn) {
	half, ok := c.(interface{ CloseWrite() error })
	if !ok || half.CloseWrite() != nil || socket.SetReadDeadline(time.Now().Add(closingTime)) != nil {
		socket.Close()
	}
}

// drain reads what is still coming. To close with that unread would reset the connection, and the
// other end might lose the reason.
func drain(socket net.Conn) { _, _ = io.CopyN(io.Discard, socket, mostQueued) }
