package web

import (
	"net/http"

	"github.com/gantry-sim/gantry/internal/door"
	"github.com/gantry-sim/gantry/internal/jsonapi"
)

// guard counts requests, and passes on only those that the user could have meant.
func (s *server) guard(next http.Handler) http.Handler {
	guarded := s.traceRequests(s.door.Guard(next, s.turnAway))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.counters.requests.Add(1)
		s.running.Add(1) // net/http forgets a connection once a socket's handler has hijacked it
		defer s.running.Done()
		guarded.ServeHTTP(w, r)
	})
}

func (s *server) turnAway(w http.ResponseWriter, status int, message string) {
	s.refuse(w, jsonapi.Errorf(status, "%s", message))
}

func (s *server) page(w http.ResponseWriter, r *http.Request) {
	door.Pages("index.html", "/api/v1/vessels", s.turnAway)(w, r)
}
