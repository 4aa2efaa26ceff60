package channel

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/monitor"
)

// The limits of a channel's own server. docs/channel.md lists them: change both together.
const (
	maxConnections = 256
	maxHeader      = 16 << 10 // bytes
	requestRate    = 1000     // a second, from all clients together, and the most in one burst

	readTimeout     = 10 * time.Second
	writeTimeout    = 15 * time.Second
	idleTimeout     = time.Minute
	shutdownTimeout = time.Second
)

// ServerOptions say where a channel's page is served, and what its dashboard lists.
type ServerOptions struct {
	Addr string // host and port
	LAN  bool   // widens a loopback Addr to every interface; the page then wants a token
	// Links reports on the channel's receivers. The server works out their rates, and adds the picture's own.
	Links func() []monitor.Status
}

// Server serves one channel's page and routes.
type Server struct {
	channel  *Channel
	listener net.Listener
	door     door.Door
	links    func() []monitor.Status

	mu     sync.Mutex
	latest map[string]monitor.Status // by name, with rates, as of the last second
}

// Listen binds the server's port. Run serves it, and closes it at the end.
func Listen(c *Channel, o ServerOptions) (*Server, error) {
	addr, err := door.BindAddress(o.Addr, o.LAN)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	return &Server{channel: c, listener: listener, door: door.New(listener), links: o.Links}, nil
}

// URLs returns the addresses to show the user. The first works on this machine.
func (s *Server) URLs() []string { return s.door.URLs() }

// Run serves until ctx ends, and returns once every stream has.
func (s *Server) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var running sync.WaitGroup // net/http forgets a connection once a stream has hijacked it
	handler := s.handler()
	srv := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			running.Add(1)
			defer running.Done()
			handler.ServeHTTP(w, r)
		}),
		BaseContext:    func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: maxHeader,
		ReadTimeout:    readTimeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	var err error
	running.Go(func() {
		err = srv.Serve(netutil.LimitListener(s.listener, maxConnections))
		cancel()
	})
	s.measure(ctx)

	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer stop()
	if srv.Shutdown(grace) != nil {
		_ = srv.Close() // the listener is closed already, and nothing else can fail
	}
	running.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("http: %w", err)
}

func (s *Server) handler() http.Handler {
	c, mux := s.channel, http.NewServeMux()
	allowance := rate.NewLimiter(requestRate, requestRate)
	routes := c.Routes()
	routes["GET /api/v1/links"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, s.statuses())
	})
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if allowance.Allow() {
				handler.ServeHTTP(w, r)
			} else {
				c.refuse(w, http.StatusTooManyRequests, fmt.Sprintf("over %d requests a second: poll less often", requestRate))
			}
		})
	}
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	mux.Handle("GET /", door.Pages("channel.html", api, c.refuse))
	return s.door.Guard(mux, c.refuse)
}

func (s *Server) statuses() []monitor.Status {
	var list []monitor.Status
	if s.links != nil {
		list = append(list, s.links()...)
	}
	own := s.channel.Status()
	own.Address = s.door.Addr.String()
	list = append(list, own)
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range list {
		l := &list[i]
		if l.RateIn, l.RateOut = s.latest[l.Name].RateIn, s.latest[l.Name].RateOut; l.Errors == nil {
			l.Errors = map[string]uint64{}
		}
	}
	return list
}

// measure works out the links' rates until ctx ends.
func (s *Server) measure(ctx context.Context) {
	second := time.NewTicker(time.Second)
	defer second.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-second.C:
		}
		next := map[string]monitor.Status{}
		for _, l := range s.statuses() {
			before := s.latest[l.Name] // only this goroutine writes it
			l.RateIn, l.RateOut = float64(l.PacketsIn-before.PacketsIn), float64(l.PacketsOut-before.PacketsOut)
			next[l.Name] = l
		}
		s.mu.Lock()
		s.latest = next
		s.mu.Unlock()
	}
}
