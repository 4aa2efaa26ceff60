package soak

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// relay stands between the server and another gantry, and puts the client's faults on their datagrams.
type relay struct {
	front, back *net.UDPConn // towards the server, and towards the other program
	server      netip.AddrPort
	far         atomic.Pointer[netip.AddrPort] // the other program, once it is known
	learns      bool                           // that is whoever speaks
}

func (s *session) relay(front *net.UDPConn, server netip.AddrPort) (*relay, error) {
	back, err := s.listenUDP()
	return &relay{front: front, back: back, server: server}, err
}

func (r *relay) deadline(t time.Time) error {
	return errors.Join(r.front.SetReadDeadline(t), r.back.SetReadDeadline(t))
}

func (r *relay) toServer(s *session) error {
	out, b := sender{session: s, send: sendTo(r.front, r.server)}, make([]byte, 64<<10)
	for {
		n, from, err := r.back.ReadFromUDPAddrPort(b)
		if err != nil {
			return err
		}
		if r.learns {
			r.far.Store(&from)
		}
		if err := out.say(func() []byte { return b[:n] }); err != nil {
			return err
		}
	}
}

func (r *relay) fromServer(s *session) error {
	for receive := readFrom(r.front); ; {
		b, err := receive()
		if far := r.far.Load(); err == nil && far != nil && !s.is(deaf) && !s.loses() {
			err = sendTo(r.back, *far)(b)
		}
		if err != nil {
			return err
		}
	}
}

// through runs another gantry behind a relay. It calls ready once and then step again and again.
// The program is stopped in a freeze, killed when it vanishes, and otherwise ends by Ctrl-C.
func (s *session) through(r *relay, args []string, ready func(*program) error, step func()) error {
	p, err := s.start(args...)
	if err != nil {
		return err
	}
	var group sync.WaitGroup
	defer group.Wait()
	defer func() { _ = r.deadline(time.Now()) }() // after the goodbye has passed
	if err := r.deadline(time.Time{}); err != nil {
		s.end(err)
	}
	group.Go(func() { s.end(r.toServer(s)) })
	group.Go(func() { s.end(r.fromServer(s)) })
	defer func() {
		if said := p.String(); strings.Contains(said, "\ngoroutine ") {
			s.tb.Errorf("gantry %s crashed or hung:\n%s", args[0], said)
		}
	}()
	if err := ready(p); err != nil {
		s.end(err)
	}
	for frozen := false; pause(s.ctx, 100*time.Millisecond); {
		if p.alive.Err() != nil {
			return fmt.Errorf("gantry %s ended: %s", args[0], p)
		}
		if frozen != s.is(mute) {
			frozen = !frozen
			_ = p.Process.Signal(map[bool]os.Signal{true: syscall.SIGSTOP, false: syscall.SIGCONT}[frozen])
		}
		if !frozen {
			step()
		}
	}
	if errors.Is(context.Cause(s.ctx), errVanished) {
		p.end(os.Kill)
	} else {
		p.end(os.Interrupt)
	}
	return nil
}
