package web

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/gantry-sim/gantry/internal/monitor"
)

// tracedBytes is how much of a body is kept for the trace: more than a line shows, so that a token
// which the cut would halve is not shown either.
const tracedBytes = 2048

// hide blanks the token. The trace and the latest errors are shown on screens and pasted into reports.
func (l *Link) hide(data []byte) []byte {
	if token := l.door.Token; token != "" && bytes.Contains(data, []byte(token)) {
		return bytes.ReplaceAll(data, []byte(token), bytes.Repeat([]byte("*"), len(token)))
	}
	return data
}

// traceMessage counts and traces a message on a socket.
func (l *Link) traceMessage(way monitor.Direction, peer *monitor.Name, data []byte) {
	if data = l.hide(data); way == monitor.In {
		l.Received(peer, data)
	} else {
		l.Sent(peer, data)
	}
	if l.Decoding() {
		l.Message(way, peer, "%s", data)
	}
}

// traceRequests traces requests and their answers, but never their headers. It leaves out the link
// panel's own polls, or the trace would fill with itself.
func (l *Link) traceRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.Decoding() || r.Method == http.MethodGet && (strings.HasPrefix(r.URL.Path, linksPath) || r.URL.Path == pinsPath) {
			next.ServeHTTP(w, r)
			return
		}
		peer, query := monitor.Name(r.RemoteAddr), r.URL.Query()
		query.Del("token")
		target := url.URL{Path: r.URL.Path, RawQuery: query.Encode()}
		asked := &head{[]byte(r.Method + " " + target.String() + " ")}
		if r.Header.Get("Upgrade") != "" { // its answer is the socket
			l.Message(monitor.In, peer, "%s", l.hide(asked.data))
			next.ServeHTTP(w, r)
			return
		}
		tapped := *r // net/http looks at the body of its own request
		tapped.Body = io.NopCloser(io.TeeReader(r.Body, asked))
		answer := &tracedAnswer{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(answer, &tapped)
		l.Message(monitor.In, peer, "%s", bytes.TrimSpace(l.hide(asked.data)))
		l.Message(monitor.Out, peer, "%d %s", answer.status, bytes.TrimSpace(l.hide(answer.body.data)))
	})
}

// head keeps the start of what is written to it.
type head struct{ data []byte }

func (h *head) Write(p []byte) (int, error) {
	h.data = append(h.data, p[:min(len(p), max(0, tracedBytes-len(h.data)))]...)
	return len(p), nil
}

type tracedAnswer struct {
	http.ResponseWriter
	status int
	body   head // if it is JSON
}

func (a *tracedAnswer) WriteHeader(status int) {
	a.status = status
	a.ResponseWriter.WriteHeader(status)
}

func (a *tracedAnswer) Write(p []byte) (int, error) {
	if a.Header().Get("Content-Type") == "application/json" {
		_, _ = a.body.Write(p) // it cannot fail
	}
	return a.ResponseWriter.Write(p)
}

// Unwrap lets http.ResponseController through.
func (a *tracedAnswer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
