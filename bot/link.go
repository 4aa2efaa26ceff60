package bot

import (
	"context"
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
	loginTime = 30 * time.Second
	// A proxy that sends nothing for this many periods in a row is taken for dead. They are counted,
	// not timed, so that a pause in a debugger is only one.
	silentPeriods = 3
	period        = 5 * time.Second
	// maxUnread is how many bytes are read ahead of the bot. Past it, the proxy keeps only the newest state.
	maxUnread = 1 << 20
)

var errClosed = errors.New("the bot has been closed")

// link reads packets in the background, and hands them to the bot's goroutine in order.
type link struct {
	conn    *stream.Conn
	unwatch func() bool
	reading sync.WaitGroup

	mu          sync.Mutex
	changed     sync.Cond
	unread      []byte
	unreadBeats int
	err         error // why reading has ended

	// The bot's goroutine's own:
	taken []byte
	at    int // in taken
	beats int // heartbeats after that
}

func newLink(ctx context.Context, conn *stream.Conn) *link {
	l := &link{conn: conn}
	l.changed.L = &l.mu
	l.unwatch = context.AfterFunc(ctx, func() { l.fail(ctx.Err()) })
	l.reading.Go(func() { l.fail(ended(l.read())) })
	return l
}

// ended says why a connection has. Only what is worth another try is ErrDisconnected.
func ended(err error) error {
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok && !refusal.Passing() {
		return fmt.Errorf("the arena turned the bot away: %w", err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it hung up")
	}
	return fmt.Errorf("%w: %w", ErrDisconnected, err)
}

// fail ends the connection, and keeps the first cause.
func (l *link) fail(err error) {
	l.mu.Lock()
	if l.err == nil {
		l.err = err
	}
	l.mu.Unlock()
	l.changed.Broadcast()
	l.conn.Close()
}

func (l *link) close() {
	l.unwatch()
	_ = l.conn.SetWriteDeadline(time.Now().Add(time.Second)) // a closed connection fails at its next use
	l.flush()
	l.fail(errClosed)
	l.reading.Wait()
}

// flush leaves a failure to the reader, which may yet get the proxy's reason.
func (l *link) flush() { _ = l.conn.Flush() }

func (l *link) read() error {
	_ = l.conn.SetReadDeadline(time.Now().Add(period)) // a closed connection fails at its next use
	for silent := 0; ; {
		var p wire.Packet
		switch err := l.conn.Receive(&p); {
		case errors.Is(err, os.ErrDeadlineExceeded):
			if silent++; silent > silentPeriods {
				return fmt.Errorf("it has been silent for %v", silentPeriods*period)
			}
			_ = l.conn.SetReadDeadline(time.Now().Add(period)) // a closed connection fails at its next use
		case err != nil:
			return err
		default:
			silent = 0
			if err := l.keep(&p); err != nil {
				return err
			}
		}
	}
}

// keep stores a packet and all that have arrived with it, and waits while there is too much.
func (l *link) keep(p *wire.Packet) error {
	var echo wire.Packet
	l.mu.Lock()
	for more := true; more && l.err == nil; more = l.conn.Next(p) {
		switch refusal := p.Refusal(); {
		case refusal != nil:
			l.mu.Unlock()
			return refusal
		case p.Command == wire.Echo && !p.HasSession:
			echo = wire.Packet{Command: wire.Echo, ID: p.ID}
			continue
		case p.Command == wire.Heartbeat:
			l.unreadBeats++
		}
		l.unread = append(l.unread, l.conn.Frame()...)
	}
	l.changed.Broadcast()
	for len(l.unread) > maxUnread && l.err == nil {
		l.changed.Wait()
	}
	err := l.err
	l.mu.Unlock()
	if echo.Command != 0 && err == nil {
		l.conn.Queue(echo)
		l.flush()
	}
	return err
}

// take fetches what has been read, without waiting.
func (l *link) take() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.taken)-l.at > maxUnread {
		return
	}
	l.taken, l.at = append(append(l.taken[:0], l.taken[l.at:]...), l.unread...), 0
	l.beats += l.unreadBeats
	l.unread, l.unreadBeats = l.unread[:0], 0
	l.changed.Broadcast()
}

// next waits for a packet, whose payload holds until the next call. A failure comes after all that was read before it.
func (l *link) next(p *wire.Packet) error {
	if l.at == len(l.taken) {
		l.mu.Lock()
		for len(l.unread) == 0 && l.err == nil {
			l.changed.Wait()
		}
		empty, err := len(l.unread) == 0, l.err
		l.mu.Unlock()
		if empty {
			return err
		}
		l.take()
	}
	n, _, err := p.Next(l.taken[l.at:]) // only whole packets were kept
	if l.at += n; p.Command == wire.Heartbeat {
		l.beats--
	}
	return err
}
