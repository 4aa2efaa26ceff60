package peer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// Limits on those who have yet to join.
const (
	maxConns = 2 * share.MaxPeers
	// arrivalRate is the connections that may be opened in a second, and maxConns in a burst.
	arrivalRate = 10
	// loadTime is how long a peer may take to load its scenario.
	loadTime = time.Minute
)

// Server is the link of a shared world's host.
type Server struct {
	desk
	config    Config
	transport *quic.Transport
	listener  *quic.Listener
	salt, key []byte
	guesses   guesses
	arrivals  chan *conn

	// Only the world's goroutine uses these.
	host   *share.Host
	guests []guest
}

type guest struct {
	*conn
	came time.Duration
}

// Listen shares a world at a UDP address.
func Listen(w *sim.World, c Config) (*Server, error) {
	socket, err := net.ListenPacket("udp", c.Listen)
	if err != nil {
		return nil, host.ListenError(KeyListen, c.Listen, err)
	}
	return Serve(socket, w, c)
}

// Serve is Listen on a socket, which it closes when it is done.
func Serve(socket net.PacketConn, w *sim.World, c Config) (s *Server, err error) {
	s = &Server{config: c, arrivals: make(chan *conn, maxConns), guesses: guesses{by: map[netip.Prefix]*rate.Limiter{}}}
	if s.open(); c.Password != "" {
		s.salt = []byte(rand.Text())
		s.key = stretch(c.Password, s.salt)
	}
	if s.host, err = share.NewHost(w, share.HostOptions{Name: c.Name, Drive: c.Drive, Token: rand.Text, Monitor: &s.Monitor}); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", KeyDrive, err), socket.Close())
	}
	s.member = s.host
	s.post()
	// Past this rate a newcomer must first show that its address is its own, which costs the host next to nothing.
	unproven, proven := rate.NewLimiter(arrivalRate, arrivalRate), rate.NewLimiter(arrivalRate, maxConns)
	s.transport = &quic.Transport{
		Conn: socket, VerifySourceAddress: func(net.Addr) bool { return !unproven.Allow() },
		ConnContext: func(ctx context.Context, from *quic.ClientInfo) (context.Context, error) {
			if from.AddrVerified && !proven.Allow() {
				s.Fault("crowd", from.RemoteAddr.String())
				return nil, host.ErrBusy
			}
			return ctx, nil
		},
	}
	secure, err := hostTLS()
	if err == nil {
		s.listener, err = s.transport.Listen(secure, quicConfig())
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Addr is where it listens.
func (s *Server) Addr() net.Addr { return s.transport.Conn.LocalAddr() }

// Close frees the port of a server that will not be run.
func (s *Server) Close() error { return errors.Join(s.transport.Close(), s.transport.Conn.Close()) }

// Status implements host.Link.
func (s *Server) Status() host.LinkStatus { return s.status("listening", s.Addr().String()) }

// Act implements monitor.Actor.
func (s *Server) Act(session, action string) error {
	if vehicle, ok := seatAction(action); ok && session == share.OwnSession {
		return s.Claim(vehicle)
	}
	return s.call(func() error { return s.host.Act(session, action) })
}

// Run implements host.Link.
func (s *Server) Run(ctx context.Context, _ *host.Host) error {
	defer close(s.stopped)
	defer s.Close()
	var group sync.WaitGroup
	defer group.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	room := make(chan struct{}, maxConns)
	for {
		q, err := s.listener.Accept(ctx)
		if err != nil {
			return err
		}
		c := newConn(q, &s.Monitor)
		select {
		case room <- struct{}{}:
			group.Go(func() { s.serve(ctx, c); <-room })
		default:
			s.Fault("crowd", c.address)
			c.hangUp(&ending{"crowd", "the host has too many connections; try again soon", codeRetry})
		}
	}
}

const hostGoodbye = "the host has stopped"

func (s *Server) serve(ctx context.Context, c *conn) {
	interrupt := context.AfterFunc(ctx, func() { c.hangUp(&ending{"", hostGoodbye, codeGoodbye}) })
	opening, cancel := context.WithTimeout(ctx, share.Silence)
	var err error
	if c.stream, err = c.quic.AcceptStream(opening); err == nil {
		err = s.admit(c)
	}
	cancel()
	if interrupt(); err != nil {
		e := explain(err)
		if e.cause != "" {
			s.Fault(e.cause, c.address+": "+e.reason)
		}
		c.hangUp(e)
		return
	}
	c.messages, c.bytes = rate.NewLimiter(messageRate, 2*messageRate), rate.NewLimiter(byteRate, 2*byteRate)
	select {
	case s.arrivals <- c:
	case <-ctx.Done():
	}
	c.run(ctx, wire.MaxUp, hostGoodbye)
}

// Sharer implements host.SharingLink.
func (s *Server) Sharer() host.Sharer { return hosting{s.host, s} }

type hosting struct {
	*share.Host
	server *Server
}

func (h hosting) Beat(now time.Duration) (float64, bool) {
	s := h.server
	h.SetTime(now)
	for range len(s.arrivals) {
		s.guests = append(s.guests, guest{<-s.arrivals, now})
	}
	for _, g := range s.guests {
		g.drain(h.Receive)
	}
	h.Host.Beat()
	s.guests = slices.DeleteFunc(s.guests, func(g guest) bool {
		e, joined := g.ended(), h.Has(g.conn)
		switch {
		case e == nil && !joined && now-g.came > loadTime:
			h.Drop(g.conn, "stall", fmt.Sprintf("it took over %v to load its scenario", loadTime))
		case e == nil:
		case e.cause == "":
			h.Left(g.conn)
		case joined || e.cause != "closed" && e.cause != "lost": // else it has been counted
			h.Drop(g.conn, e.cause, e.reason)
		}
		return e != nil
	})
	called := s.attend(now)
	return 1, called || len(s.guests) > 0
}
