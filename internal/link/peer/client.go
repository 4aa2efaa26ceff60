package peer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/share"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// ErrHostStopped ends a peer's run when its host has said goodbye.
var ErrHostStopped = errors.New(hostGoodbye)

// retryGap is the pause between tries to join again. They go on for as long as the seat is kept.
const retryGap = time.Second

// Client is the link of a peer.
type Client struct {
	desk
	// Scenario is the name that the host gave. It may be anything, so it must never be taken for a path.
	Scenario string
	// Seated, if set, is called with the token that wins the seat back, whenever that is new.
	Seated func(token string)

	config    Config
	address   net.Addr
	transport *quic.Transport
	first     arrival
	arrivals  chan arrival
	tokens    chan string
	joined    atomic.Bool

	// Only the world's goroutine uses these.
	peer  *share.Peer
	conn  *conn
	token string
}

type arrival struct {
	*conn
	margins share.Margins
}

// Dial greets the host at an address, whose port may be left out. Follow must come before Run.
func Dial(ctx context.Context, address string, c Config) (*Client, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		address = net.JoinHostPort(strings.Trim(address, "[]"), DefaultPort)
	}
	to, err := net.ResolveUDPAddr("udp", address)
	if err != nil || to.Port == 0 {
		return nil, fmt.Errorf("cannot find the host %q; give its address as HOST or HOST:PORT, such as 192.168.1.5:%s", address, DefaultPort)
	}
	if to.IP == nil || to.IP.IsUnspecified() {
		to.IP = net.IPv4(127, 0, 0, 1)
	}
	from := new(net.UDPAddr)
	if to.IP.IsLoopback() {
		from.IP = to.IP // so that nothing listens beyond this machine
	}
	socket, err := net.ListenUDP("udp", from)
	if err != nil {
		return nil, err
	}
	return DialFrom(ctx, socket, to, c)
}

// DialFrom is Dial from a socket, which it closes when it is done.
func DialFrom(ctx context.Context, socket net.PacketConn, to net.Addr, c Config) (*Client, error) {
	l := &Client{config: c, address: to, transport: &quic.Transport{Conn: socket}, arrivals: make(chan arrival), tokens: make(chan string, 1)}
	l.open()
	var err error
	if l.first, l.Scenario, err = l.dial(ctx); err != nil {
		_ = l.Close() // the first error is the one that matters
		return nil, fmt.Errorf("cannot join %v: %w", to, err)
	}
	return l, nil
}

func (l *Client) dial(ctx context.Context) (arrival, string, error) {
	q, err := l.transport.Dial(ctx, l.address, peerTLS(), quicConfig())
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return arrival{}, "", ctx.Err()
	case explain(err).cause == "stall":
		return arrival{}, "", &ending{"stall", "nothing answers there; the host must run \"gantry serve\" with " + KeyListen +
			" set, with --lan if it is another machine, and its firewall must let UDP in", codeRetry}
	default:
		return arrival{}, "", explain(err)
	}
	c := newConn(q, &l.Monitor)
	defer context.AfterFunc(ctx, func() { c.hangUp(&ending{}) })()
	var welcome *wire.Welcome
	if c.stream, err = q.OpenStream(); err == nil {
		welcome, err = greet(c, l.config.Password)
	}
	if err != nil {
		c.hangUp(explain(err))
		return arrival{}, "", explain(err)
	}
	return arrival{c, share.Margins{Running: welcome.Running, Stop: welcome.Stop}}, welcome.Scenario, nil
}

// Follow gives the link the peer's own world, and the token of an earlier visit, if any.
func (l *Client) Follow(w *sim.World, token string) {
	l.peer = share.NewPeer(w, share.PeerOptions{Name: l.config.Name, Drive: l.config.Drive, Token: token, Host: l.address.String(), Monitor: &l.Monitor})
	l.member = l.peer
	l.post()
}

// Addr is the host's.
func (l *Client) Addr() net.Addr { return l.address }

// Close says goodbye, if Run has not.
func (l *Client) Close() error {
	if l.first.conn != nil {
		l.first.hangUp(&ending{})
	}
	return errors.Join(l.transport.Close(), l.transport.Conn.Close())
}

// Status implements host.Link.
func (l *Client) Status() host.LinkStatus {
	if l.joined.Load() {
		return l.status("connected", l.address.String())
	}
	return l.status("joining", l.address.String())
}

// Act implements monitor.Actor.
func (l *Client) Act(_, action string) error {
	if vehicle, ok := seatAction(action); ok {
		return l.Claim(vehicle)
	}
	return fmt.Errorf("a peer has no action %q", action)
}

// Run implements host.Link. It joins again whenever it is cut off.
func (l *Client) Run(ctx context.Context, _ *host.Host) error {
	defer close(l.stopped)
	defer l.Close()
	var group sync.WaitGroup
	defer group.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group.Go(func() { l.tellTokens(ctx) })
	for next := l.first; ; {
		select {
		case l.arrivals <- next:
		case <-ctx.Done():
		}
		next.run(ctx, wire.MaxDown, "")
		var err error
		switch e := next.ended(); {
		case ctx.Err() != nil:
			return nil
		case e.code == codeGoodbye:
			return ErrHostStopped
		case e.code == codeFinal:
			return fmt.Errorf("the session is over: %w", e)
		}
		if next, err = l.redial(ctx); err != nil {
			return err
		}
	}
}

func (l *Client) tellTokens(ctx context.Context) {
	for {
		select {
		case token := <-l.tokens:
			if l.Seated != nil {
				l.Seated(token)
			}
		case <-ctx.Done():
			return
		}
	}
}

func (l *Client) redial(ctx context.Context) (arrival, error) {
	for began := time.Now(); ; {
		select {
		case <-time.After(retryGap):
		case <-ctx.Done():
			return arrival{}, ctx.Err()
		}
		next, _, err := l.dial(ctx)
		if err == nil || ctx.Err() != nil {
			return next, ctx.Err()
		}
		if explain(err).code == codeFinal || time.Since(began) > share.SeatKept {
			return next, fmt.Errorf("cannot join %v again: %w", l.address, err)
		}
	}
}

// Sharer implements host.SharingLink.
func (l *Client) Sharer() host.Sharer { return following{l.peer, l} }

type following struct {
	*share.Peer
	client *Client
}

// Replaced has nothing to do, since Submit refuses a peer's quickload.
func (following) Replaced() {}

func (f following) Beat(now time.Duration) (float64, bool) {
	l := f.client
	f.SetTime(now)
	if c := l.conn; c != nil {
		if c.drain(f.Receive); c.ended() != nil {
			if e := c.ended(); e.code == codeRetry && f.Lost(e.reason) {
				l.Fault(e.cause, e.reason)
			}
			l.conn = nil
		}
	} else {
		select {
		case next := <-l.arrivals:
			l.conn = next.conn
			f.Connect(next.conn, next.margins)
		default:
		}
	}
	gain := f.Peer.Beat()
	if l.joined.Store(f.Joined()); f.Joined() && f.Token() != l.token && len(l.tokens) == 0 {
		l.token = f.Token()
		l.tokens <- l.token
	}
	l.attend(now)
	return gain, true
}
