package web

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// controls ignores the content type, which curl sets to a form's. The guard is what keeps other sites' forms out.
func (s *server) controls(w http.ResponseWriter, r *http.Request) {
	body, err := readBody(r, maxBody)
	var cmds []sim.Command
	if err == nil {
		cmds, err = decodeControls(body)
	}
	if err == nil {
		err = s.address(cmds, r.PathValue("id"))
	}
	if err == nil {
		err = s.apply(r.Context(), cmds)
	}
	if err != nil {
		s.refuse(w, err)
		return
	}
	s.answer(w, http.StatusOK, map[string]int{"applied": len(cmds)})
}

// readBody refuses a body of over limit bytes, at once if the request declares its length.
func readBody(r *http.Request, limit int64) (body []byte, err error) {
	if r.ContentLength <= limit {
		if body, err = io.ReadAll(io.LimitReader(r.Body, limit+1)); err != nil {
			return nil, jsonapi.Malformed("cannot read the body: %v", err)
		}
	}
	if max(r.ContentLength, int64(len(body))) > limit {
		return nil, jsonapi.Errorf(http.StatusRequestEntityTooLarge, "the body is over %d bytes", limit)
	}
	return body, nil
}

// address aims commands at a vessel and moves the events last, so that a stage fires with the throttle already set.
// "active" becomes an id, so that all the commands reach the same vessel.
func (s *server) address(cmds []sim.Command, vessel string) error {
	var err error
	events := map[string]int{}
	s.host.View(func(v sim.View) {
		var id signal.Value
		id, err = v.Read(vessel, "vessel.id")
		vessel = id.Text
		for i := 0; i < len(cmds) && err == nil; i++ {
			var now signal.Value
			if now, err = v.Read(vessel, cmds[i].Name); now.Kind == signal.None { // an event has no value to read
				events[cmds[i].Name] = 1
			}
		}
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(cmds, func(a, b sim.Command) int { return events[a.Name] - events[b.Name] })
	for i := range cmds {
		cmds[i].Vessel, cmds[i].Source = vessel, "web"
	}
	return nil
}

func (s *server) apply(ctx context.Context, cmds []sim.Command) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	return s.host.Do(ctx, cmds...)
}
