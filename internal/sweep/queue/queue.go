// Package queue shares a sweep's runs among workers, through NATS JetStream.
//
// A sweep that is on offer is one work-queue stream, GANTRY_<key>, whose metadata says what it needs:
//
//	gantry.<key>.inputs   the inputs as JSON, in pieces: the stream's first messages, which no one consumes
//	gantry.<key>.runs     a run's number, for the consumer "workers"; acknowledged once its row is stored
//	gantry.<key>.rows     a row as JSON, for the consumer "sweep"
//	gantry.notes.<key>    what a worker has to say, outside the stream
//
// The stream is in memory and may be lost at any time: only the sweep knows what is done. Whatever goes
// wrong, it offers the runs that it lacks again, in a new stream. A run flown twice gives the same row.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// DefaultAddr is where the embedded server listens, and where a worker looks for it.
const DefaultAddr = "127.0.0.1:8372"

const (
	pieceSize = 512 << 10
	// window is how many runs are in the queue or being flown by workers.
	window = 4096

	// A worker says every beat that it is still flying a run. After silence, the run goes to another.
	beat    = time.Second
	silence = 5 * time.Second
	// abandoned is how long a stream outlives its sweep's process, if a worker is there to remove it.
	abandoned = time.Minute
	retry     = 250 * time.Millisecond
	patience  = 10 * time.Second // for one answer from the server
)

// The names in a stream.
const (
	workersConsumer = "workers"
	sweepConsumer   = "sweep"

	metaBuild  = "build"
	metaDigest = "inputs" // SHA-256 of them
	metaPieces = "pieces"
	metaName   = "name"
	metaScript = "script" // its command, if it has one
)

const streamPrefix = "GANTRY_"

func subject(key, kind string) string { return "gantry." + key + "." + kind }
func notesSubject(key string) string  { return "gantry.notes." + key }

// Conn is a connection to a server, which mends itself.
type Conn struct {
	nats *nats.Conn
	js   jetstream.JetStream
}

// ErrUnreachable is the error for a server that does not answer, and may yet.
var ErrUnreachable = errors.New("no NATS server answers")

// Connect connects to a URL, which may hold a token, or a user and password. notify hears of the connection's
// loss and return, from another goroutine.
func Connect(address string, notify func(string)) (*Conn, error) {
	for one := range strings.SplitSeq(address, ",") {
		if u, err := parseURL(one); err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" {
			return nil, errors.New("a server's address is nats://[TOKEN@]HOST:PORT, or tls://…")
		}
	}
	c, err := connect(address, notify)
	var refusal *net.OpError
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return nil, fmt.Errorf("%s refused the token or password; give the whole address that the sweep printed, nats://TOKEN@HOST:PORT", Redact(address))
	case errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF) || errors.As(err, &refusal):
		return nil, fmt.Errorf("%w at %s", ErrUnreachable, Redact(address))
	case err != nil:
		return nil, fmt.Errorf("%s: %w", Redact(address), err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if _, err := c.js.AccountInfo(ctx); errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		c.Close()
		return nil, fmt.Errorf("%s has no JetStream; start it with -js", Redact(address))
	}
	return c, nil
}

func connect(address string, notify func(string), more ...nats.Option) (*Conn, error) {
	nc, err := nats.Connect(address, append(more,
		nats.Name("gantry"), nats.MaxReconnects(-1), nats.ReconnectWait(retry), nats.PingInterval(silence), nats.NoCallbacksAfterClientClose(),
		nats.ReconnectBufSize(-1), // what was meant for a lost stream is of no use later
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { notify("lost the server; waiting for it") }),
		nats.ReconnectHandler(func(*nats.Conn) { notify("the server is back") }),
	)...)
	if err != nil {
		return nil, err
	}
	js, err := jetstream.New(nc, jetstream.WithDefaultTimeout(patience), jetstream.WithPublishAsyncTimeout(patience), jetstream.WithPublishAsyncMaxPending(2*window))
	if err != nil {
		nc.Close()
		return nil, err
	}
	return &Conn{nc, js}, nil
}

// Close ends the connection.
func (c *Conn) Close() { c.nats.Close() }

// closed is the error of a connection that has given up, as it does if its token is no longer good.
func (c *Conn) closed() error {
	if c.nats.IsClosed() {
		return fmt.Errorf("the server has ended the connection: %w", cmp.Or(c.nats.LastError(), nats.ErrConnectionClosed))
	}
	return nil
}

// connected returns a context that ends when the connection is lost, so that no one waits for an answer that cannot come.
func (c *Conn) connected(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	changes := c.nats.StatusChanged(nats.RECONNECTING, nats.CLOSED)
	if !c.nats.IsConnected() {
		cancel()
	}
	var group sync.WaitGroup
	group.Go(func() {
		select {
		case <-changes:
			cancel()
		case <-ctx.Done():
		}
	})
	return ctx, func() {
		cancel()
		group.Wait()
		c.nats.RemoveStatusListener(changes)
	}
}

func parseURL(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
		address = "nats://" + address
	}
	return url.Parse(address)
}

// Redact leaves out an address's token or password.
func Redact(address string) string {
	var hosts []string
	for one := range strings.SplitSeq(address, ",") {
		if u, err := parseURL(one); err == nil {
			hosts = append(hosts, u.Scheme+"://"+u.Host)
		}
	}
	return strings.Join(hosts, ",")
}

// pause waits a moment before another try, and reports whether to go on.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retry):
		return true
	}
}
