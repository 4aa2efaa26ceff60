package web

import (
	"net"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
)

// A failure is a kind of error that the link counts.
type failure int

const (
	badRequest failure = iota
	forbidden
	overLimit
	droppedFrames
	timedOut
	failures
)

var failureNames = [failures]string{"badRequest", "forbidden", "overLimit", "droppedFrames", "timedOut"}

type counters struct {
	packetsIn, packetsOut atomic.Uint64
	bytesIn, bytesOut     atomic.Uint64
	sockets               atomic.Int64
	roundTrip             atomic.Int64 // of the last ping on any socket, ns
	errors                [failures]atomic.Uint64
}

func (c *counters) fail(kind failure, times uint64) { c.errors[kind].Add(times) }

func (c *counters) status(address string) host.LinkStatus {
	s := host.LinkStatus{
		Name: "http", State: "listening", Address: address,
		Clients:   int(c.sockets.Load()),
		PacketsIn: c.packetsIn.Load(), PacketsOut: c.packetsOut.Load(),
		BytesIn: c.bytesIn.Load(), BytesOut: c.bytesOut.Load(),
		Errors: make(map[string]uint64, failures),
	}
	if s.Clients > 0 {
		s.State = "connected"
		s.RoundTrip = time.Duration(c.roundTrip.Load()).Seconds()
	}
	for kind, name := range failureNames {
		s.Errors[name] = c.errors[kind].Load()
	}
	return s
}

// countingListener counts the bytes on its connections, and keeps their send buffers small.
type countingListener struct {
	net.Listener
	counters *counters
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	tcp := conn.(*net.TCPConn)
	_ = tcp.SetWriteBuffer(sendBuffer) // if this fails, a slow reader only lags further
	return countingConn{tcp, l.counters}, nil
}

// halfCloser lets net/http finish an error's answer before it hangs up on an unread body.
type halfCloser interface {
	net.Conn
	CloseWrite() error
}

type countingConn struct {
	halfCloser
	counters *counters
}

func (c countingConn) Read(p []byte) (int, error) {
	n, err := c.halfCloser.Read(p)
	c.counters.bytesIn.Add(uint64(n))
	return n, err
}

func (c countingConn) Write(p []byte) (int, error) {
	n, err := c.halfCloser.Write(p)
	c.counters.bytesOut.Add(uint64(n))
	return n, err
}
