package peer

import (
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"time"
)

// network carries UDP in memory, late and with losses, and counts it.
type network struct {
	delay time.Duration

	mu      sync.Mutex
	random  *rand.Rand
	loss    float64
	sockets []*socket // by port, from 1
	bytes   int       // with the headers of UDP and IPv4
}

func newNetwork(delay time.Duration) *network {
	return &network{delay: delay, random: rand.New(rand.NewPCG(1, 0))}
}

func (n *network) lose(share float64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.loss = share
}

func (n *network) carried() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.bytes
}

func (n *network) socket() *socket {
	n.mu.Lock()
	defer n.mu.Unlock()
	s := &socket{network: n, inbox: make(chan datagram, 4096), closed: make(chan struct{}), expired: make(chan struct{}, 1)}
	n.sockets = append(n.sockets, s)
	s.address = &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: len(n.sockets)}
	return s
}

type datagram struct {
	due   time.Time
	from  net.Addr
	bytes []byte
}

type socket struct {
	network *network
	address *net.UDPAddr
	inbox   chan datagram
	closed  chan struct{}
	expired chan struct{}
	once    sync.Once
}

func (s *socket) WriteTo(b []byte, to net.Addr) (int, error) {
	n := s.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if port := to.(*net.UDPAddr).Port; port <= len(n.sockets) && n.random.Float64() >= n.loss {
		select {
		case n.sockets[port-1].inbox <- datagram{time.Now().Add(n.delay), s.address, slices.Clone(b)}:
		default:
		}
	}
	n.bytes += len(b) + 28
	return len(b), nil
}

func (s *socket) ReadFrom(b []byte) (int, net.Addr, error) {
	select {
	case d := <-s.inbox:
		select {
		case <-time.After(time.Until(d.due)):
			return copy(b, d.bytes), d.from, nil
		case <-s.expired:
		}
	case <-s.expired:
	case <-s.closed:
		return 0, nil, net.ErrClosed
	}
	return 0, nil, os.ErrDeadlineExceeded
}

// SetReadDeadline knows only the one that quic-go sets, to end a read at once.
func (s *socket) SetReadDeadline(t time.Time) error {
	if !t.IsZero() && len(s.expired) == 0 {
		s.expired <- struct{}{}
	}
	return nil
}

func (s *socket) Close() error                   { s.once.Do(func() { close(s.closed) }); return nil }
func (s *socket) LocalAddr() net.Addr            { return s.address }
func (*socket) SetDeadline(time.Time) error      { return nil }
func (*socket) SetWriteDeadline(time.Time) error { return nil }
func (*socket) SetReadBuffer(int) error          { return nil }
func (*socket) SetWriteBuffer(int) error         { return nil }
