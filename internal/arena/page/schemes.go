package page

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"sync"
	"time"
)

// handshakeRecord is the first byte of TLS, and of no HTTP request.
const handshakeRecord = 0x16

// schemes takes HTTP and HTTPS on one port. Spectators are spared the browser's warning about a
// certificate that the proxy made itself, and admins still have a safe way for their passwords.
type schemes struct {
	net.Listener
	config  *tls.Config
	sorted  chan accepted
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

type accepted struct {
	conn net.Conn
	err  error
}

func eitherScheme(l net.Listener, config *tls.Config) net.Listener {
	s := &schemes{Listener: l, config: config.Clone(), sorted: make(chan accepted)}
	s.config.NextProtos = []string{"http/1.1"} // WebSockets need it
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.running.Go(func() {
		for s.ctx.Err() == nil {
			if c, err := l.Accept(); err != nil {
				s.offer(accepted{err: err})
			} else {
				s.running.Go(func() { s.sort(c) })
			}
		}
	})
	return s
}

func (s *schemes) offer(a accepted) {
	select {
	case s.sorted <- a:
	case <-s.ctx.Done():
	}
}

// sort waits for a connection's first byte, while others are accepted.
func (s *schemes) sort(c net.Conn) {
	in := bufio.NewReaderSize(c, 16)
	keep := context.AfterFunc(s.ctx, func() { c.Close() })
	_ = c.SetReadDeadline(time.Now().Add(patience)) // if it is closed, Peek says so
	first, err := in.Peek(1)
	if err != nil {
		keep()
		c.Close()
		return
	}
	var sorted net.Conn = &peeked{c, in}
	if first[0] == handshakeRecord {
		sorted = tls.Server(sorted, s.config)
	}
	if s.offer(accepted{conn: sorted}); s.ctx.Err() == nil {
		keep()
	}
}

func (s *schemes) Accept() (net.Conn, error) {
	select {
	case a := <-s.sorted:
		return a.conn, a.err
	case <-s.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (s *schemes) Close() error {
	s.stop()
	defer s.running.Wait()
	return s.Listener.Close()
}

type peeked struct {
	net.Conn
	in *bufio.Reader
}

func (p *peeked) Read(b []byte) (int, error) { return p.in.Read(b) }
