package proxy

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	greetingTime = 10 * time.Second // for the TLS handshake and the login packet
	checkingTime = time.Minute      // for a turn at the hashing
	lingerTime   = 5 * time.Second  // for the account's last visit to end
)

// Reasons that have no more to say.
var (
	closing  = &wire.Refusal{Reason: wire.Closing}
	replaced = &wire.Refusal{Reason: wire.Replaced}
	banned   = &wire.Refusal{Reason: wire.Banned}
	full     = &wire.Refusal{Reason: wire.Full}
	tooSlow  = &wire.Refusal{Reason: wire.TooSlow, Message: "too much was waiting for this connection to read it"}
	hung     = &wire.Refusal{Reason: wire.TooSlow, Message: fmt.Sprintf("the universe answered no echo for %v", hungRounds*round)}
)

func badPacket(format string, args ...any) *wire.Refusal {
	return &wire.Refusal{Reason: wire.BadPacket, Message: fmt.Sprintf(format, args...)}
}

// entrance is the way by which a connection came.
type entrance struct {
	trusted bool
	tls     *tls.Config
}

// caller is a connection that has not logged in.
type caller struct {
	entrance
	socket  net.Conn
	conn    *stream.Conn
	from    netip.Addr
	arrival uint64 // the later one wins an account, however long each waited
	counted bool   // among its address's strangers
}

func (s *Proxy) accept(socket net.Conn, by entrance) {
	c := &caller{entrance: by, socket: socket, from: stream.IP(socket.RemoteAddr())}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		socket.Close()
		return
	}
	if !c.trusted && (len(s.conns) >= maxConnections || s.strangers[accounts.Network(c.from)] >= maxStrangers) {
		s.fault("crowd", c.String(), errors.New("too many connections"))
		socket.Close()
		return
	}
	s.arrivals++
	s.conns[socket], c.arrival = true, s.arrivals
	s.countStranger(c, true)
	s.running.Go(func() {
		s.serve(c)
		socket.Close()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.conns, socket)
		s.countStranger(c, false)
	})
}

func (c *caller) String() string { return c.socket.RemoteAddr().String() }

func (s *Proxy) countStranger(c *caller, counted bool) {
	network := accounts.Network(c.from)
	switch {
	case counted == c.counted:
	case counted:
		s.strangers[network]++
	case s.strangers[network] == 1:
		delete(s.strangers, network)
	default:
		s.strangers[network]--
	}
	c.counted = counted
}

func (s *Proxy) serve(c *caller) {
	stop := context.AfterFunc(s.ctx, func() { c.socket.Close() })
	who, err := c.greet()
	stop()
	switch {
	case err != nil:
	case who.As == wire.AsUniverse:
		err = s.serveUniverse(c, who)
	default:
		err = s.servePlayer(c, who)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return
	}
	label := c.String()
	if who.Name != "" {
		label = fmt.Sprintf("%.32q at %s", who.Name, label)
	}
	s.fault("login", label, err)
	if why := new(wire.Refusal); errors.As(err, &why) && c.socket.SetDeadline(time.Now().Add(closingTime)) == nil && c.conn.Send(why.Packet()) == nil {
		hangUp(c.conn.Conn, c.socket)
		drain(c.socket)
	}
}

// peeked is a connection whose first byte has been read.
type peeked struct {
	net.Conn
	first []byte
}

func (p *peeked) Read(b []byte) (int, error) {
	if len(p.first) == 0 {
		return p.Conn.Read(b)
	}
	n := copy(b, p.first)
	p.first = p.first[n:]
	return n, nil
}

func (p *peeked) CloseWrite() error {
	if tcp, ok := p.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}

// tlsHandshake is the first byte of TLS. As a flag byte it has no command, so no login begins with it.
const tlsHandshake = 0x16

func (c *caller) greet() (who wire.Credentials, err error) {
	plain := &peeked{Conn: c.socket, first: make([]byte, 1)}
	if err := c.socket.SetDeadline(time.Now().Add(greetingTime)); err != nil {
		return who, err
	}
	if _, err := io.ReadFull(c.socket, plain.first); err != nil {
		return who, err
	}
	if plain.first[0] == tlsHandshake && c.tls != nil {
		c.conn = stream.New(tls.Server(plain, c.tls))
	} else if c.conn = stream.New(plain); !c.trusted && !c.from.IsLoopback() {
		return who, &wire.Refusal{Reason: wire.NeedsTLS}
	}
	var first wire.Packet
	c.conn.Limit = wire.MaxLogin
	if err := c.conn.Receive(&first); broken(err) {
		return who, badPacket("the login: %v", err)
	} else if err != nil {
		return who, err
	}
	c.conn.Limit = 0
	if who, err = first.Credentials(); err != nil {
		return who, badPacket("%v; this is Gantry's arena, of protocol version %d", err, wire.Version)
	}
	return who, c.socket.SetDeadline(time.Time{})
}

// broken reports whether an error of reading is the fault of what was sent.
func broken(err error) bool {
	return errors.Is(err, wire.ErrFlags) || errors.Is(err, stream.ErrTooLong)
}

// Authenticate checks a name and password as a login does, and is slowed likewise. Its error is a *wire.Refusal.
// holds reports whether that is still the account's password.
func (s *Proxy) Authenticate(ctx context.Context, from netip.Addr, name, password string) (_ wire.Account, holds func() bool, _ error) {
	a, err := s.store.Login(ctx, accounts.Attempt{From: from, Name: name, Password: password})
	if err != nil {
		return wire.Account{}, nil, s.refusal(err)
	}
	if a.Role == wire.BannedRole {
		return wire.Account{}, nil, banned
	}
	return wire.Account{ID: a.ID, Name: a.Name, Role: a.Role}, func() bool {
		now, err := s.store.Get(a.ID)
		return err == nil && now.Hash == a.Hash
	}, nil
}

// identify finds a caller's account. A spectator's is empty.
func (s *Proxy) identify(c *caller, who wire.Credentials) (a accounts.Account, err error) {
	switch {
	case who.As == wire.AsSpectator && c.trusted:
		return accounts.Account{Name: "spectator", Role: wire.PlayerRole}, nil
	case who.As == wire.AsSpectator:
		return a, badPacket("spectators watch through the arena's page")
	case c.trusted && who.As == wire.AsPlayer:
		a, err = s.store.Ensure(who.Name)
	case c.trusted:
		a, err = s.store.Named(who.Name)
	default:
		ctx, cancel := context.WithTimeout(s.ctx, checkingTime)
		defer cancel()
		invited := s.options.Register
		if s.options.Invitation != "" {
			invited = accounts.Same(who.Invitation, s.options.Invitation)
		}
		a, err = s.store.Login(ctx, accounts.Attempt{From: c.from, Name: who.Name, Password: who.Password, Register: invited})
	}
	if err != nil {
		refusal := s.refusal(err)
		if s.options.Invitation != "" && errors.Is(err, accounts.ErrWrong) {
			refusal.Message = "wrong name or password; a new account needs the right invitation code"
		}
		return a, refusal
	}
	return a, nil
}

// refusal words an error of the store for a caller.
func (s *Proxy) refusal(err error) *wire.Refusal {
	switch {
	case s.ctx.Err() != nil:
		return &wire.Refusal{Reason: wire.Closing}
	case errors.Is(err, accounts.ErrWrong), errors.Is(err, accounts.ErrNoAccount):
		return &wire.Refusal{Reason: wire.WrongLogin}
	case errors.Is(err, accounts.ErrName), errors.Is(err, accounts.ErrPassword), errors.Is(err, accounts.ErrFull):
		return &wire.Refusal{Reason: wire.WrongLogin, Message: "no account was made: " + err.Error()}
	case errors.Is(err, accounts.ErrBusy):
		return &wire.Refusal{Reason: wire.TryLater}
	}
	s.fault("store", "the database", err)
	return &wire.Refusal{Reason: wire.TryLater, Message: "the proxy's database failed"}
}
