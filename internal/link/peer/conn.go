// Package peer carries shared worlds over QUIC: what must arrive goes on one stream, and state in
// datagrams. Package share decides what is said.
package peer

import (
	"context"
	"encoding/binary"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/share"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// The codes with which a connection is closed, beside a reason in words.
const (
	codeGoodbye quic.ApplicationErrorCode = iota
	codeFinal                             // a refusal: trying again would not help
	codeRetry
)

// Limits on one connection.
const (
	inboxSize    = 256     // messages that wait for the world; the reader waits for room
	maxDatagrams = 64      // that wait to be sent; the oldest are lost
	maxBacklog   = 4 << 20 // bytes that wait for the stream, besides one message of any size
	chunk        = 64 << 10
	// What a peer may send in a second, and twice that in a burst.
	messageRate = 1000
	byteRate    = 1 << 20
)

func quicConfig() *quic.Config {
	return &quic.Config{
		EnableDatagrams: true, MaxIncomingStreams: 1, MaxIncomingUniStreams: -1,
		HandshakeIdleTimeout: share.Silence, MaxIdleTimeout: 2 * share.Silence, KeepAlivePeriod: share.Silence / 2,
		DisablePathMTUDiscovery: true, // its probes would outweigh a standing world
	}
}

// conn is a share.Conn. The world's goroutine only ever touches its queues.
type conn struct {
	quic    *quic.Conn
	stream  *quic.Stream
	address string
	monitor *monitor.Monitor
	codec   wire.Codec // for the handshake

	messages, bytes *rate.Limiter // nil on a peer, which has chosen its host
	inbox           chan []byte
	datagrams       chan []byte

	mu      sync.Mutex
	backlog [][]byte
	queued  int
	wake    chan struct{}

	ctx context.Context // its cause is the ending
	end context.CancelCauseFunc
}

func newConn(q *quic.Conn, m *monitor.Monitor) *conn {
	c := &conn{
		quic: q, address: q.RemoteAddr().String(), monitor: m,
		inbox: make(chan []byte, inboxSize), datagrams: make(chan []byte, maxDatagrams), wake: make(chan struct{}, 1),
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	return c
}

func (c *conn) String() string { return c.address }

// Send implements share.Conn.
func (c *conn) Send(message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.backlog) > 0 && c.queued > maxBacklog {
		c.end(&ending{"stall", "it does not read what it is sent", codeRetry})
		return
	}
	c.backlog, c.queued = append(c.backlog, slices.Clone(message)), c.queued+len(message)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// SendDatagram implements share.Conn.
func (c *conn) SendDatagram(message []byte) {
	if len(c.datagrams) == cap(c.datagrams) {
		select {
		case <-c.datagrams:
			c.monitor.Fault("overrun", c.address)
		default:
		}
	}
	c.datagrams <- slices.Clone(message) // this is its only sender, so there is room
}

// Close implements share.Conn.
func (c *conn) Close(reason string, final bool) {
	if final {
		c.end(&ending{"closed", reason, codeFinal})
	} else {
		c.end(&ending{"lost", reason, codeRetry})
	}
}

// ended returns nil while the connection lasts.
func (c *conn) ended() *ending {
	if c.ctx.Err() == nil {
		return nil
	}
	return explain(context.Cause(c.ctx))
}

// hangUp tells the other side why.
func (c *conn) hangUp(e *ending) {
	c.end(e)
	_ = c.quic.CloseWithError(e.code, e.reason) // it has no error of its own
}

// run moves messages until the connection ends, or ctx does, when it says goodbye.
func (c *conn) run(ctx context.Context, most int, goodbye string) {
	defer context.AfterFunc(ctx, func() { c.end(&ending{"", goodbye, codeGoodbye}) })()
	var group sync.WaitGroup
	for _, work := range []func() error{
		func() error { return c.take(c.read(most)) },
		func() error { return c.take(c.receiveDatagram()) },
		c.flush, c.sendDatagram,
	} {
		group.Go(func() {
			for c.ctx.Err() == nil {
				if err := work(); err != nil {
					c.end(err)
				}
			}
		})
	}
	<-c.ctx.Done()
	c.hangUp(c.ended())
	group.Wait()
}

func (c *conn) take(message []byte, err error) error {
	if err != nil {
		return err
	}
	if c.messages != nil && (!c.messages.Allow() || !c.bytes.AllowN(time.Now(), len(message))) {
		return refusal("flood", "it sent over %d messages or %d kB a second", messageRate, byteRate>>10)
	}
	select {
	case c.inbox <- message:
	case <-c.ctx.Done():
	}
	return nil
}

// shown is a message as the frame trace may show it.
func shown(message []byte) []byte {
	if !wire.Secret(message) {
		return message
	}
	return append(message[:1:1], make([]byte, len(message)-1)...)
}

func (c *conn) read(most int) ([]byte, error) {
	var head [4]byte
	if _, err := io.ReadFull(c.stream, head[:]); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(head[:]))
	if size > int64(most) {
		return nil, refusal("rubbish", "it sent a message of %d bytes, and the limit is %d", size, most)
	}
	message := make([]byte, size)
	if _, err := io.ReadFull(c.stream, message); err != nil {
		return nil, err
	}
	c.monitor.Received(c, shown(message))
	return message, nil
}

func (c *conn) receiveDatagram() ([]byte, error) {
	message, err := c.quic.ReceiveDatagram(c.ctx)
	if err == nil {
		c.monitor.Received(c, shown(message))
	}
	return message, err
}

func (c *conn) write(message []byte) error {
	c.monitor.Sent(c, shown(message))
	framed := append(binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(message)), uint32(len(message))), message...)
	for piece := range slices.Chunk(framed, chunk) {
		_ = c.stream.SetWriteDeadline(time.Now().Add(2 * share.Silence)) // it cannot fail
		if _, err := c.stream.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) flush() error {
	c.mu.Lock()
	if len(c.backlog) == 0 {
		c.mu.Unlock()
		select {
		case <-c.wake:
		case <-c.ctx.Done():
		}
		return nil
	}
	message := c.backlog[0]
	c.backlog[0] = nil
	c.backlog, c.queued = c.backlog[1:], c.queued-len(message)
	c.mu.Unlock()
	return c.write(message)
}

func (c *conn) sendDatagram() error {
	select {
	case message := <-c.datagrams:
		c.monitor.Sent(c, message)
		return c.quic.SendDatagram(message)
	case <-c.ctx.Done():
		return nil
	}
}

// drain hands over the messages that have come, and no more, however fast others follow.
func (c *conn) drain(receive func(share.Conn, []byte)) {
	for range len(c.inbox) {
		if message := <-c.inbox; c.ctx.Err() == nil {
			receive(c, message)
		}
	}
}
