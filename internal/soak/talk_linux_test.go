package soak

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const (
	stickPeriod = 20 * time.Millisecond // how often a client that has a stick sends it
	maxBehind   = 100                   // answers that a healthy client may wait for,
	catchUp     = 3 * time.Second       // for longer than this
)

// talk is a protocol as its client speaks it. speak and hear are never called at once.
type talk struct {
	every time.Duration
	speak func() []byte
	send  func([]byte) error
	ears  []ear
	// pipelined is a stream whose first ear has an answer to each message. Its client starts again
	// after garbage, which leaves it out of step, and when it stays far behind its own flood.
	pipelined bool
}

type ear struct {
	receive func() ([]byte, error)
	hear    func([]byte)
}

// converse works until the session ends, with the client's faults.
func (s *session) converse(t talk) error {
	var mu sync.Mutex
	var group sync.WaitGroup
	defer group.Wait()
	var behind atomic.Int64
	for i, e := range t.ears {
		group.Go(func() {
			for s.ctx.Err() == nil {
				if s.is(deaf) {
					pause(s.ctx, stickPeriod)
					continue
				}
				b, err := e.receive()
				if i == 0 {
					behind.Add(-1)
				}
				if err != nil {
					s.end(err)
				} else if !s.loses() {
					mu.Lock()
					e.hear(b)
					mu.Unlock()
				}
			}
		})
	}
	out := sender{session: s, send: t.send}
	beat := time.NewTicker(t.every)
	defer beat.Stop()
	for abreast := time.Now(); s.ctx.Err() == nil; <-beat.C {
		if behind.Load() <= maxBehind || s.fault.Load() != 0 {
			abreast = time.Now()
		}
		if err := out.say(func() []byte {
			mu.Lock()
			defer mu.Unlock()
			s.speaks++
			behind.Add(1)
			return t.speak()
		}); err != nil {
			s.end(err)
		} else if t.pipelined && (s.garbled && !s.is(garbling) || time.Since(abreast) > catchUp) {
			s.end(errors.New("it was out of step, or far behind"))
		}
	}
	return nil
}

// dial opens a connection that ends with a reset.
func (s *session) dial(to netip.AddrPort) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(s.ctx, "tcp", to.String())
	if err != nil {
		return nil, err
	}
	s.own(conn)
	return conn, conn.(*net.TCPConn).SetLinger(0)
}

func writeTo(conn net.Conn) func([]byte) error {
	return func(b []byte) error {
		_, err := conn.Write(b)
		return err
	}
}

// readFrom returns what each read gives, which lasts until the next.
func readFrom(conn interface{ Read([]byte) (int, error) }) func() ([]byte, error) {
	b := make([]byte, 64<<10)
	return func() ([]byte, error) {
		n, err := conn.Read(b)
		return b[:n], err
	}
}

// messages is a connection that keeps messages apart.
type messages struct {
	send    func([]byte) error
	receive func() ([]byte, error)
}

func (s *session) webSocket(to netip.AddrPort, route string, kind websocket.MessageType) (messages, error) {
	conn, err := s.dial(to)
	if err != nil {
		return messages{}, err
	}
	over := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }}
	socket, _, err := websocket.Dial(s.ctx, "ws://"+to.String()+route, &websocket.DialOptions{HTTPClient: &http.Client{Transport: over}})
	if err != nil {
		return messages{}, err
	}
	socket.SetReadLimit(-1)
	return messages{
		send: func(b []byte) error { return socket.Write(s.ctx, kind, b) },
		receive: func() ([]byte, error) {
			_, b, err := socket.Read(s.ctx)
			return b, err
		},
	}, nil
}

func sendTo(socket *net.UDPConn, to netip.AddrPort) func([]byte) error {
	return func(b []byte) error {
		_, err := socket.WriteToUDPAddrPort(b, to)
		return err
	}
}

// borrowed is a socket that outlives its session.
type borrowed struct{ *net.UDPConn }

func (b borrowed) Close() error { return b.SetReadDeadline(time.Now()) }

func (s *session) borrow(socket *net.UDPConn) borrowed {
	_ = socket.SetReadDeadline(time.Time{}) // if this fails, so does the next read
	s.own(borrowed{socket})
	return borrowed{socket}
}
