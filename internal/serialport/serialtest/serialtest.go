// Package serialtest is a serial port in memory, for the tests of links. It works under testing/synctest.
package serialtest

import (
	"io"
	"sync"

	"github.com/gantry-sim/gantry/internal/serialport"
)

// Port is the device's end of a line. Its Open is a serialport.Opener.
type Port struct {
	mu                 sync.Mutex
	changed            *sync.Cond
	open               *end
	unplugged, stalled bool
	sent, received     []byte
}

// New returns a port that is plugged in.
func New() *Port {
	p := new(Port)
	p.changed = sync.NewCond(&p.mu)
	return p
}

func (p *Port) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	p.changed.Broadcast()
}

// Open gives the link's end.
func (p *Port) Open(string, int) (port io.ReadWriteCloser, err error) {
	p.change(func() {
		switch {
		case p.unplugged:
			err = serialport.ErrMissing
		case p.open != nil:
			err = serialport.ErrBusy
		default:
			p.open, p.sent = &end{p}, nil
			port = p.open
		}
	})
	return port, err
}

// IsOpen reports whether the link has the port.
func (p *Port) IsOpen() (open bool) {
	p.change(func() { open = p.open != nil })
	return open
}

// Send sends from the device.
func (p *Port) Send(b []byte) { p.change(func() { p.sent = append(p.sent, b...) }) }

// Take returns what the device has received since it was last asked.
func (p *Port) Take() (b []byte) {
	p.change(func() { b, p.received = p.received, nil })
	return b
}

// Unplug pulls the cable.
func (p *Port) Unplug() { p.change(func() { p.unplugged, p.open = true, nil }) }

// Plug puts it back, with a device that reads.
func (p *Port) Plug() { p.change(func() { p.unplugged, p.stalled = false, false }) }

// Stall stops the device reading.
func (p *Port) Stall() { p.change(func() { p.stalled = true }) }

type end struct{ port *Port }

// when waits until it is ready or closed.
func (e *end) when(ready func() bool, do func()) error {
	p := e.port
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.open == e && !ready() {
		p.changed.Wait()
	}
	if p.open != e {
		return io.EOF
	}
	do()
	return nil
}

func (e *end) Read(b []byte) (n int, err error) {
	p := e.port
	err = e.when(func() bool { return len(p.sent) > 0 }, func() { n = copy(b, p.sent); p.sent = p.sent[n:] })
	return n, err
}

func (e *end) Write(b []byte) (n int, err error) {
	p := e.port
	err = e.when(func() bool { return !p.stalled }, func() { p.received, n = append(p.received, b...), len(b) })
	return n, err
}

func (e *end) Close() error {
	e.port.change(func() {
		if e.port.open == e {
			e.port.open = nil
		}
	})
	return nil
}
