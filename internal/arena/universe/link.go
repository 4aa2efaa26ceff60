package universe

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

const (
	// silence is how long a proxy may neither send nor read. A live one sends an echo every 2 s.
	silence = 15 * time.Second
	// farewell is how long a link that closes waits for the proxy to have read all.
	farewell = 2 * time.Second
	// maxBatches bounds the queue each way. A full one holds up its source.
	maxBatches = 32
)

// link is one connection to the proxy.
type link struct {
	conn *stream.Conn
	// in has batches of whole packets. It is closed when the connection has ended, for the reason in err.
	in  chan []byte
	err error

	out      chan batch
	spare    chan []byte // buffers that have been sent
	readDone chan struct{}
	writer   sync.WaitGroup
}

func newLink(conn *stream.Conn, k *keeper) *link {
	l := &link{conn: conn, in: make(chan []byte, maxBatches), out: make(chan batch, maxBatches), spare: make(chan []byte, 2), readDone: make(chan struct{})}
	go l.read()
	l.writer.Go(func() { (&outbox{link: l, keeper: k}).run() })
	return l
}

func (l *link) read() {
	defer close(l.in)
	defer close(l.readDone)
	var p wire.Packet
	for l.err == nil {
		_ = l.conn.SetReadDeadline(time.Now().Add(silence)) // a closed connection fails below
		l.err = l.conn.Receive(&p)
		var packets []byte
		for more := l.err == nil; more; more = l.conn.Next(&p) {
			if refusal := p.Refusal(); refusal != nil {
				l.err = refusal
				break
			}
			packets = p.Append(packets)
		}
		if packets != nil {
			l.in <- packets
		}
	}
	switch {
	case errors.Is(l.err, io.EOF):
		l.err = errors.New("it closed the connection")
	case errors.Is(l.err, os.ErrDeadlineExceeded):
		l.err = fmt.Errorf("it has said nothing for %v", silence)
	}
}

// send takes over packets that may acknowledge the changes up to a serial, and returns a buffer for the next.
func (l *link) send(packets []byte, needs uint64) []byte {
	l.out <- batch{packets, needs, time.Now()}
	select {
	case spare := <-l.spare:
		return spare
	default:
		return nil
	}
}

// close sends what waits. It lets the proxy hang up first, since a reset could cost it the last packets.
func (l *link) close() {
	var drain sync.WaitGroup
	drain.Go(func() {
		for range l.in { //nolint:revive // the proxy may be unable to read until it has written
		}
	})
	close(l.out)
	l.writer.Wait()
	if half, ok := l.conn.Conn.(interface{ CloseWrite() error }); ok && half.CloseWrite() == nil {
		select {
		case <-l.readDone:
		case <-time.After(farewell):
		}
	}
	l.conn.Close()
	drain.Wait()
}
