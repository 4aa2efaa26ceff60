// Package krpc serves kRPC's clients, 0.5.4 to 0.7, over TCP and WebSocket: calls on one port, and
// streams on the next. It holds the service KRPC; the others come from Options.Register.
package krpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/monitor"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// Limits. docs/krpc.md gives them to users.
const (
	maxClients  = 64
	maxSockets  = 256 // counting those that have not said hello
	maxHello    = 16 << 10
	maxRequest  = 1 << 20
	maxResponse = 16 << 20
	maxStreams  = 4096
	maxName     = 100 // characters kept of a client's name

	helloTime = 3 * time.Second
)

// Options say where a link listens and what it serves.
type Options struct {
	Addr     netip.AddrPort // for calls; port 0 takes any two free ports in a row
	Origins  []string       // of the web pages that may connect
	Register func(*service.Registry)

	// The hooks run on the client's goroutine, with the world unlocked. Before may wait; its error is the call's.
	Before       func(ctx context.Context, s *Session, p *service.Procedure, arguments []wire.Argument) error
	Joined, Left func(*Session)
}

// Link is a kRPC server.
type Link struct {
	monitor.Monitor
	options   Options
	listeners [2]net.Listener // by wire.ForCalls and wire.ForStreams
	registry  *service.Registry
	host      *host.Host

	mu       sync.Mutex // may be taken with the world locked
	sessions []*Session

	sockets            atomic.Int32
	calls, streamCalls atomic.Uint64

	// The world's lock guards these.
	hold     tickHold
	services service.Services
	meter    meter
}

// Listen opens both ports. host.InUse tells whether an error is that of a busy one.
func Listen(o Options) (*Link, error) {
	l := &Link{options: o}
	var err error
	if l.registry, err = l.register(); err != nil {
		return nil, err
	}
	for tries := 100; ; tries-- {
		if err = l.listen(); err == nil {
			return l, nil
		} else if o.Addr.Port() != 0 || tries == 0 {
			return nil, err
		}
	}
}

// Registry returns the services that a link with these options has.
func Registry(o Options) (*service.Registry, error) { return (&Link{options: o}).register() }

func (l *Link) register() (*service.Registry, error) {
	r := service.New()
	l.registerCore(r)
	if l.options.Register != nil {
		l.options.Register(r)
	}
	return r, r.Build()
}

func (l *Link) listen() error {
	network := "tcp"
	if l.options.Addr.Addr().Is4() {
		network = "tcp4"
	}
	calls, err := net.Listen(network, l.options.Addr.String())
	if err != nil {
		return host.ListenError(keyListen, l.options.Addr.String(), err)
	}
	next := *calls.Addr().(*net.TCPAddr)
	next.Port++
	streams, err := net.Listen(network, next.String())
	if err != nil {
		_ = calls.Close()
		return fmt.Errorf("kRPC's streams need the next port: %w", host.ListenError(keyListen, next.String(), err))
	}
	l.listeners = [2]net.Listener{calls, streams}
	return nil
}

// Addr returns the address for calls. Streams are on the next port.
func (l *Link) Addr() netip.AddrPort {
	a := l.listeners[wire.ForCalls].Addr().(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

// Close frees the ports of a link that will not be run.
func (l *Link) Close() error { return errors.Join(l.listeners[0].Close(), l.listeners[1].Close()) }

// Run implements host.Link.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	l.host, l.meter.began, l.meter.at = h, time.Now(), time.Now()
	var group sync.WaitGroup
	for kind := range l.listeners {
		group.Go(func() { l.accept(ctx, uint64(kind), &group) })
	}
	<-ctx.Done()
	_ = l.Close()
	group.Wait()
	return nil
}

func (l *Link) accept(ctx context.Context, kind uint64, group *sync.WaitGroup) {
	for ctx.Err() == nil {
		socket, err := l.listeners[kind].Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of files, most likely
			l.Fault("accept", err.Error())
			sleep(ctx, 100*time.Millisecond)
		case l.sockets.Load() >= maxSockets:
			l.Fault("full", fmt.Sprintf("more than %d connections", maxSockets))
			_ = socket.Close()
		default:
			l.sockets.Add(1)
			group.Go(func() {
				defer l.sockets.Add(-1)
				defer socket.Close()
				defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
				l.greet(ctx, socket, kind)
			})
		}
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// Sessions returns the clients, oldest first.
func (l *Link) Sessions() []*Session {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.sessions)
}

// Status implements host.Link.
func (l *Link) Status() host.LinkStatus {
	status := l.Report("krpc", "listening", "tcp "+l.Addr().String())
	for _, s := range l.Sessions() {
		status.Clients++
		status.Sessions = append(status.Sessions, monitor.Session{
			ID: s.Address, Name: s.Name, State: "connected", Actions: []string{actionDisconnect},
			Details: []monitor.Detail{
				{Name: "transport", Value: s.transport},
				{Name: "calls", Value: fmt.Sprint(s.calls.Load())},
				{Name: "streams", Value: fmt.Sprint(s.streamCount.Load())},
			},
		})
	}
	return status
}

const actionDisconnect = "disconnect"

// Act implements monitor.Actor.
func (l *Link) Act(session, action string) error {
	for _, s := range l.Sessions() {
		if s.Address == session && action == actionDisconnect {
			s.end()
			return nil
		}
	}
	return host.ErrNoLink
}
