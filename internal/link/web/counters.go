package web

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// A failure is a kind of error that the link counts.
type failure string

const (
	badRequest    failure = "badRequest"
	forbidden     failure = "forbidden"
	overLimit     failure = "overLimit"
	droppedFrames failure = "droppedFrames"
	timedOut      failure = "timedOut"
)

// counters are what the monitor cannot count, since it sees only the sockets' messages.
type counters struct {
	requests          atomic.Uint64 // each has one answer
	bytesIn, bytesOut atomic.Uint64 // on the wire
	sockets           atomic.Int64
	roundTrip         atomic.Int64 // of the last ping on any socket, ns
	open              sync.Map     // its keys are the sockets
}

func (l *Link) fail(kind failure, detail string) {
	l.Fault(string(kind), string(l.hide([]byte(detail))))
}

// Status implements host.Link. Packets are HTTP requests and answers, and socket messages; clients are sockets.
func (l *Link) Status() host.LinkStatus {
	c, s := &l.counters, l.Report("http", "listening", l.door.Addr.String())
	s.PacketsIn += c.requests.Load()
	s.PacketsOut += c.requests.Load()
	s.BytesIn, s.BytesOut = c.bytesIn.Load(), c.bytesOut.Load()
	if s.Clients = int(c.sockets.Load()); s.Clients > 0 {
		s.State = "connected"
		s.RoundTrip = time.Duration(c.roundTrip.Load()).Seconds()
	}
	for _, kind := range []failure{badRequest, forbidden, overLimit, droppedFrames, timedOut} {
		s.Errors[string(kind)] += 0 // listed even at zero
	}
	for key := range c.open.Range {
		k := key.(*socket)
		s.Sessions = append(s.Sessions, monitor.Session{
			ID: string(k.peer), Name: "socket", State: "connected", RoundTrip: time.Duration(k.roundTrip.Load()).Seconds(),
			Details: []monitor.Detail{
				{Name: "Open for", Value: time.Since(k.opened).Round(time.Second).String()},
				{Name: "Frames dropped", Value: strconv.FormatUint(k.dropped.Load(), 10)},
			},
		})
	}
	slices.SortFunc(s.Sessions, func(a, b monitor.Session) int { return cmp.Compare(a.ID, b.ID) })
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
