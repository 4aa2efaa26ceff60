// Package page serves the arena's page: the live map, the score table and the map editor.
//
// It is a client of the proxy like any other. It watches as a spectator, only while a page is open,
// and edits in the name of the admin who signed in, so that the proxy decides what each may do.
package page

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Limits of the server.
const (
	maxPages       = 256
	maxConnections = 4 * maxPages
	maxWatches     = 64 // universes on show at once
	maxHeader      = 16 << 10
	patience       = 10 * time.Second // for a request, a write, or the proxy's answer
	// MaxDelay bounds the frames that are kept for spectators.
	MaxDelay = time.Minute
)

// Proxy is what the page needs of one in its own process.
type Proxy interface {
	// Pipe opens a trusted connection, whose login needs no password.
	Pipe() net.Conn
	// Authenticate checks a password, and slows whoever guesses. holds reports whether it is still the password.
	Authenticate(ctx context.Context, from netip.Addr, name, password string) (_ wire.Account, holds func() bool, _ error)
}

// Audience says what those who have not signed in see of the map. Its zero value shows it live.
type Audience struct {
	AdminsOnly bool
	Delay      time.Duration
}

// ParseAudience reads "live", "admins", or a delay such as "10s".
func ParseAudience(text string) (Audience, error) {
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "live":
		return Audience{}, nil
	case "admins":
		return Audience{AdminsOnly: true}, nil
	}
	delay, err := time.ParseDuration(text)
	if err != nil || delay < 0 || delay > MaxDelay {
		return Audience{}, fmt.Errorf("%.40q is not live, admins, or a delay of up to %gs, such as 10s", text, MaxDelay.Seconds())
	}
	return Audience{Delay: delay}, nil
}

// Options configure a Server.
type Options struct {
	Proxy    Proxy
	Audience Audience
	Replay   bool        // the game is a recording, whose players the proxy does not list
	Join     []string    // the addresses for bots
	TLS      *tls.Config // unless it is nil, the same port takes HTTPS too
}

// Server serves the page until it is closed.
type Server struct {
	door.Door
	options Options
	http    *http.Server
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	signIns signIns

	mu      sync.Mutex
	pages   int
	watches map[uint16]*watch
}

// Serve starts to serve on a TCP listener, which Close closes.
func Serve(l net.Listener, o Options) *Server {
	s := &Server{Door: door.New(l), options: o, watches: map[uint16]*watch{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.http = &http.Server{
		Handler: s.counted(s.Guard(s.routes(), refuse)), BaseContext: func(net.Listener) context.Context { return s.ctx },
		MaxHeaderBytes: maxHeader, ReadTimeout: patience, WriteTimeout: 3 * patience, IdleTimeout: time.Minute,
		ErrorLog: log.New(io.Discard, "", 0), // a browser that doubts the certificate is no news
	}
	if l = netutil.LimitListener(l, maxConnections); o.TLS != nil {
		l = eitherScheme(l, o.TLS)
	}
	s.running.Go(func() { _ = s.http.Serve(l) }) // it ends when it is closed
	return s
}

// Close ends every page's connection, and waits for all that the server started.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	_ = s.http.Close() // only the listener can fail to close, and nothing could be done about it
	s.running.Wait()
}

// counted lets Close wait for handlers, which net/http does not.
func (s *Server) counted(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		open := s.ctx.Err() == nil
		if open {
			s.running.Add(1)
			defer s.running.Done()
		}
		s.mu.Unlock()
		if !open {
			refuse(w, http.StatusServiceUnavailable, "the arena is shutting down")
			return
		}
		next.ServeHTTP(w, r)
	})
}

const api = "/api/v1/arena"

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", door.Pages("arena.html", api, refuse))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.Handle("GET "+api, jsonapi.Get(s.overview))
	mux.HandleFunc("GET "+api+"/live", s.live)
	mux.HandleFunc("POST "+api+"/sign-in", s.signIn)
	mux.HandleFunc("POST "+api+"/sign-out", s.signOut)

	const universe = api + "/universes/{universe}"
	mux.Handle("GET "+universe+"/scores", jsonapi.Get(s.scores))
	mux.Handle("POST "+universe+"/scores/reset", asAdmin(s, "{}", resetScores))
	mux.HandleFunc("GET "+universe+"/map", s.download)
	mux.Handle("POST "+universe+"/units", asAdmin(s, `{"galaxy": 0, "xml": "<Sun Name=\"Sol\"/>", "replaces": "Sol"}`, editUnit))
	mux.Handle("POST "+universe+"/regions", asAdmin(s, `{"galaxy": 0, "xml": "", "replaces": 3}`, editRegion))
	return mux
}

func refuse(w http.ResponseWriter, status int, message string) {
	fail(w, jsonapi.Errorf(status, "%s", message))
}

func fail(w http.ResponseWriter, err error) {
	jsonapi.Get(func(*http.Request) (any, error) { return nil, err }).ServeHTTP(w, nil)
}
