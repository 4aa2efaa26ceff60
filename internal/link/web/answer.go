package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
)

func statusOf(err error) int {
	var p *jsonapi.Error
	switch {
	case errors.As(err, &p):
		return p.Status
	case errors.Is(err, sim.ErrNoVessel), errors.Is(err, sim.ErrNoPart), errors.Is(err, editor.ErrNotFound),
		errors.Is(err, host.ErrNoLink), errors.Is(err, sim.ErrNoRailway):
		return http.StatusNotFound
	case errors.Is(err, editor.ErrFull):
		return http.StatusConflict
	case errors.Is(err, host.ErrBusy), errors.Is(err, host.ErrStopped),
		errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return http.StatusServiceUnavailable
	default: // the world understood the request and refused it
		return http.StatusUnprocessableEntity
	}
}

func failureOf(err error) failure {
	switch statusOf(err) {
	case http.StatusUnauthorized, http.StatusForbidden:
		return forbidden
	case http.StatusRequestEntityTooLarge, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return overLimit
	default:
		return badRequest
	}
}

// refuse counts an error and answers with it.
func (s *server) refuse(w http.ResponseWriter, err error) {
	s.fail(failureOf(err), err.Error())
	status := statusOf(err)
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	s.answer(w, status, map[string]string{"error": err.Error()})
}

// json answers with what a function returns.
func (s *server) json(work func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if body, err := work(r); err != nil {
			s.refuse(w, err)
		} else {
			s.answer(w, http.StatusOK, body)
		}
	}
}

func (s *server) answer(w http.ResponseWriter, status int, body any) {
	data, err := json.Marshal(body)
	if err != nil {
		s.refuse(w, jsonapi.Errorf(http.StatusInternalServerError, "cannot write the answer: %v", err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // fails only if the client has gone
}
