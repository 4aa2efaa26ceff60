package krpc

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Session is one client.
type Session struct {
	service.Client
	link      *Link
	transport string
	ctx       context.Context
	end       context.CancelFunc

	calls       atomic.Uint64
	streamCount atomic.Int32
	streams     streams
}

// SessionOf returns the client that made a call.
func SessionOf(c *service.Call) *Session { return *service.State[*Session](c.Client) }

// String names it in the trace.
func (s *Session) String() string { return s.Address }

// serve runs a connection that has said a good hello. It calls accept unless it returns why not.
func (l *Link) serve(ctx context.Context, socket net.Conn, transport string, hello wire.Hello, accept func(id []byte) (pipe, error)) error {
	if hello.Kind == wire.ForStreams {
		for _, s := range l.Sessions() {
			if string(s.ID[:]) == string(hello.ID) {
				return s.serveStreams(socket, accept)
			}
		}
		return errors.New("no client has that identifier: connect to the port for calls first, and send the 16 bytes that it gives")
	}
	s := &Session{link: l, transport: transport, streams: streams{wake: make(chan struct{}, 1)}}
	s.Name, s.Address = fmt.Sprintf("%.*s", maxName, strings.ToValidUTF8(string(hello.Name), "\uFFFD")), socket.RemoteAddr().String()
	_, _ = rand.Read(s.ID[:])
	*service.State[*Session](&s.Client) = s
	s.ctx, s.end = context.WithCancel(ctx)
	defer s.end()
	if err := l.join(s); err != nil {
		return err
	}
	defer context.AfterFunc(s.ctx, func() { _ = socket.Close() })()
	p, err := accept(s.ID[:])
	if err == nil {
		err = s.answerAll(p)
	}
	if errors.Is(err, errTooLong) {
		why := fmt.Sprintf("the request is over the limit of %d bytes", maxRequest)
		l.refused(s, "oversize", why)
		if l.send(p, s, wire.AppendFailure(nil, &wire.Error{Description: why})) == nil {
			linger(socket)
		}
	}
	l.leave(ctx, s)
	return nil
}

func (l *Link) join(s *Session) error {
	l.mu.Lock()
	if len(l.sessions) == maxClients {
		l.mu.Unlock()
		return fmt.Errorf("%d clients are connected, which is the limit", maxClients)
	}
	l.sessions = append(l.sessions, s)
	l.mu.Unlock()
	l.Message(monitor.In, s, "%q connects by %s", s.Name, s.transport)
	if l.options.Joined != nil {
		l.options.Joined(s)
	}
	return nil
}

func (l *Link) leave(ctx context.Context, s *Session) {
	s.end()
	c := &service.Call{Client: &s.Client, Context: ctx, World: l.host, View: l.host.Look()}
	l.hold.release(s)
	s.streams.list, s.streams.closed = nil, true
	if err := l.registry.Leave(c); err != nil {
		l.fail(err)
	}
	l.host.Release()

	l.mu.Lock()
	l.sessions = slices.DeleteFunc(l.sessions, func(other *Session) bool { return other == s })
	l.mu.Unlock()
	l.Message(monitor.In, s, "%q has left", s.Name)
	if l.options.Left != nil {
		l.options.Left(s)
	}
}

func (l *Link) send(p pipe, peer fmt.Stringer, message []byte) error {
	l.Sent(peer, message)
	return p.write(message)
}

func (l *Link) refused(peer fmt.Stringer, cause, why string) {
	l.Fault(cause, why)
	l.Message(monitor.Out, peer, "refused: %s", why)
}

// reader reads requests, and is the context of their calls. Only a read can tell that a client has
// gone, so a call that starts to wait has the next request read meanwhile. The others are spared
// a second goroutine.
type reader struct {
	context.Context
	end     context.CancelFunc
	pipe    pipe
	buffers [2][]byte // the request in hand, and the next
	err     error

	idle  atomic.Bool   // a request is in hand, and no one is reading
	ahead chan struct{} // is told when a read made meanwhile has ended
}

func (r *reader) read() { r.buffers[1], r.err = r.pipe.read(r.buffers[1], maxRequest) }

func (r *reader) Done() <-chan struct{} {
	if r.idle.Swap(false) {
		go func() {
			if r.read(); r.err != nil && !errors.Is(r.err, errTooLong) {
				r.end()
			}
			r.ahead <- struct{}{}
		}()
	}
	return r.Context.Done()
}

func (r *reader) next() ([]byte, error) {
	if r.idle.Swap(false) {
		r.read()
	} else {
		<-r.ahead
	}
	r.buffers[0], r.buffers[1] = r.buffers[1], r.buffers[0]
	message, err := r.buffers[0], r.err
	r.idle.Store(err == nil)
	return message, err
}
