// Package web is the HTTP link: the pages, the JSON API, the frames socket and the metrics.
// docs/http.md describes what it serves.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/monitor"
	"golang.org/x/time/rate"
)

// DefaultAddr is where the link listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8370"

const setting = "http.listen"

// Options says where to listen, and what to serve besides the world.
type Options struct {
	Addr string // host and port; DefaultAddr if empty
	LAN  bool   // widens a loopback Addr to every interface, on the same port

	Editor *editor.Editor // the catalogue and the drafts; without it their routes are not served
	// Routes are other links' own, by method and path, as in "GET /a/{b}". They get the same guard and rate limit.
	Routes map[string]http.Handler
}

// Link serves one host over HTTP.
type Link struct {
	monitor.Monitor
	listener net.Listener
	door     door.Door
	counters counters
	editor   *editor.Editor
	mounted  map[string]http.Handler
}

// Listen binds the link's port. Run serves it, and closes it at the end.
func Listen(o Options) (*Link, error) {
	addr, err := bindAddress(o)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, host.ListenError(setting, addr, err)
	}
	return &Link{listener: listener, door: door.New(listener), editor: o.Editor, mounted: o.Routes}, nil
}

func bindAddress(o Options) (string, error) {
	addr, err := door.BindAddress(cmp.Or(o.Addr, DefaultAddr), o.LAN)
	if err != nil {
		return "", fmt.Errorf("%s: %w, such as %s", setting, err, DefaultAddr)
	}
	return addr, nil
}

// URLs returns the addresses to show the user. The first works on this machine.
func (l *Link) URLs() []string { return l.door.URLs() }

// Close frees the port of a link that will not be run.
func (l *Link) Close() error { return l.listener.Close() }

// server is a Link at work for one host.
type server struct {
	*Link
	host     *host.Host
	requests *rate.Limiter
	edits    *rate.Limiter

	uploading   sync.Mutex
	connections atomic.Int64
	running     sync.WaitGroup // connections and sockets
}

// Run implements host.Link. It returns once every connection has ended.
func (l *Link) Run(ctx context.Context, h *host.Host) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{Link: l, host: h, requests: rate.NewLimiter(requestRate, requestRate), edits: rate.NewLimiter(editRate, editRate)}
	srv := &http.Server{
		Handler:        s.guard(s.routes()),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		ConnState:      s.track,
		MaxHeaderBytes: maxHeader,
		ReadTimeout:    readTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	var err error
	var serving sync.WaitGroup
	serving.Go(func() {
		err = srv.Serve(countingListener{l.listener, &l.counters})
		cancel()
	})
	<-ctx.Done()

	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer stop()
	if srv.Shutdown(grace) != nil {
		_ = srv.Close() // the listener is closed already, and nothing else can fail
	}
	serving.Wait()
	s.running.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("http: %w", err)
}

// track counts HTTP connections, and hangs up on one too many.
func (s *server) track(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		s.running.Add(1)
		if s.connections.Add(1) > maxConnections {
			s.fail(overLimit, "too many connections")
			_ = conn.Close() // its goroutine sees this and reports StateClosed
		}
	case http.StateHijacked, http.StateClosed:
		s.connections.Add(-1)
		s.running.Done()
	}
}
