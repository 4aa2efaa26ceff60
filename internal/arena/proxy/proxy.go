// Package proxy is the arena's front door. Players and universes log in to it; it answers what is
// about accounts, players and chat, and forwards the rest with the sender's true id.
//
// Each connection has a goroutine that reads and one that writes. One lock guards all the state: a
// reader takes it for a batch of packets, which only ever append to queues, so no connection can
// make another wait.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/arena/accounts"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// Limits of the tables.
const (
	MaxPlayers   = 4096 // with observers, spectators and those who linger
	MaxUniverses = 256  // slots are from 1 to this

	maxConnections = 8192
	maxStrangers   = 1024 // connections from one address that are not logged in
)

// Options set up a proxy.
type Options struct {
	Accounts   *accounts.Store // the caller closes it, after the proxy
	Secret     string          // opens a universe's slot; if it is empty, only a Pipe does
	Register   bool            // a first login makes its account
	Invitation string          // if it is not empty, a first login with this code makes its account
	Log        *slog.Logger    // may be nil
}

// Proxy is a running proxy. Any goroutine may use it.
type Proxy struct {
	monitor.Monitor
	options Options
	store   *accounts.Store
	log     *slog.Logger
	noise   *rate.Limiter // of the lines that a stranger can cause
	notes   chan slog.Record

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	refreshing sync.Mutex // taken before mu, from reading an account until it is in force
	revision   int64      // of the accounts that are in force

	mu        sync.Mutex
	listeners []*Listener
	conns     map[net.Conn]bool
	strangers map[netip.Addr]int
	players   map[uint16]*player
	playing   map[uint32]*player   // by account; no observers
	links     map[uint16]*universe // by slot: those that are connected
	universes map[uint16]*universe // by slot: the last that announced itself
	lastID    uint16
	arrivals  uint64
	urgent    []*peer // to be woken when the lock is let go
	held      []*peer // to be woken at the end of the tick
	holding   *time.Timer
}

// New starts a proxy, which has no connections until Listen or Pipe.
func New(o Options) (*Proxy, error) {
	if o.Accounts == nil {
		return nil, errors.New("a proxy needs accounts")
	}
	s := &Proxy{
		options: o, store: o.Accounts, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), noise: rate.NewLimiter(1, 20),
		conns: map[net.Conn]bool{}, strangers: map[netip.Addr]int{}, players: map[uint16]*player{}, playing: map[uint32]*player{},
		links: map[uint16]*universe{}, universes: map[uint16]*universe{},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.holding = time.NewTimer(longestHold)
	s.notes = make(chan slog.Record, maxNotes)
	s.running.Go(s.keepHouse)
	s.running.Go(s.watchAccounts)
	s.running.Go(s.writeNotes)
	return s, nil
}

// Pipe returns a connection from inside this process. Log in over it as over any other, but it is
// trusted: no password or secret is checked, and a player's unknown name gets an account with none.
func (s *Proxy) Pipe() net.Conn {
	near, far := net.Pipe()
	s.accept(far, entrance{trusted: true})
	return near
}

// closingTime is how long connections have to take their last packets when the proxy closes.
const closingTime = time.Second

// Close ends every session, tells everyone why, and waits for all the proxy's goroutines.
func (s *Proxy) Close() error {
	s.mu.Lock()
	s.cancel()
	for _, l := range s.listeners {
		l.socket.Close()
	}
	for _, u := range s.links {
		s.dropUniverse(u, closing)
	}
	for _, p := range s.players {
		s.end(&p.peer, closing) // all at once, so that none is told of each other's going
	}
	s.unlock()
	late := time.AfterFunc(closingTime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for c := range s.conns {
			c.Close()
		}
	})
	defer late.Stop()
	s.running.Wait()
	return nil
}

// fault counts an error, and logs it unless there are too many.
func (s *Proxy) fault(cause, who string, why error) {
	s.Fault(cause, who+": "+why.Error())
	if s.noise.Allow() {
		s.note(slog.LevelWarn, "refused", "who", who, "why", why.Error())
	}
}
