package web

import (
	"net/http"
	"strconv"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const (
	linksPath = "/api/v1/links"
	pinsPath  = "/api/v1/pins"
)

// panelRoutes serves the link panel: the links, their traces and actions, and the pins.
func (s *server) panelRoutes(route router) {
	route("GET", linksPath, 1, s.json(s.links))
	route("GET", linksPath+"/{link}/trace", costlyWork, s.json(s.trace))
	route("POST", linksPath+"/{link}/trace", 1, s.json(s.switchTrace))
	route("POST", linksPath+"/{link}/actions", costlyWork, s.json(s.act))
	route("GET", pinsPath, 1, s.json(func(*http.Request) (any, error) { return s.host.Pins(), nil }))
	route("POST", pinsPath, 1, s.json(s.pin))
	route("DELETE", pinsPath, 1, s.json(func(*http.Request) (any, error) {
		s.host.UnpinAll()
		return s.host.Pins(), nil
	}))
	route("DELETE", pinsPath+"/{signal...}", 1, s.json(func(r *http.Request) (any, error) {
		if name := r.PathValue("signal"); !s.host.Unpin(name) {
			return nil, jsonapi.Errorf(http.StatusNotFound, "%.64q is not pinned", name)
		}
		return s.host.Pins(), nil
	}))
}

// logging is how a trace's switches stand.
type logging struct {
	Messages bool `json:"messages"`
	Frames   bool `json:"frames"`
}

func loggingOf(t *monitor.Trace) *logging { return &logging{t.Messages.Load(), t.Frames.Load()} }

func (s *server) links(*http.Request) (any, error) {
	type report struct {
		host.LinkStatus
		Trace *logging `json:"trace,omitempty"`
	}
	list := []report{}
	for _, status := range s.host.Links() {
		r := report{LinkStatus: status}
		if t, err := s.host.Trace(status.Name); err == nil {
			r.Trace = loggingOf(t)
		}
		list = append(list, r)
	}
	return list, nil
}

func (s *server) trace(r *http.Request) (any, error) {
	t, err := s.host.Trace(r.PathValue("link"))
	if err != nil {
		return nil, err
	}
	var after uint64
	if text := r.URL.Query().Get("after"); text != "" {
		if after, err = strconv.ParseUint(text, 10, 64); err != nil {
			return nil, jsonapi.Malformed("after is the seq of the last line that you have, not %.32q", text)
		}
	}
	return t.Lines(after), nil
}

func (s *server) switchTrace(r *http.Request) (any, error) {
	var asked struct{ Messages, Frames *bool }
	if err := readObject(r, &asked, `{"messages": true, "frames": false}`); err != nil {
		return nil, err
	}
	t, err := s.host.Trace(r.PathValue("link"))
	if err != nil {
		return nil, err
	}
	if asked.Messages != nil {
		t.Messages.Store(*asked.Messages)
	}
	if asked.Frames != nil {
		t.Frames.Store(*asked.Frames)
	}
	return loggingOf(t), nil
}

func (s *server) act(r *http.Request) (any, error) {
	var asked struct{ Session, Action string }
	if err := readObject(r, &asked, `{"session": "COM3", "action": "release"}`); err != nil {
		return nil, err
	}
	return struct{}{}, s.host.Act(r.PathValue("link"), asked.Session, asked.Action)
}

func (s *server) pin(r *http.Request) (any, error) {
	const example = `{"signal": "flight.ias", "value": 0, "sweep": {"to": 100, "period": 10}}`
	var asked struct {
		Signal string
		Value  any
		Sweep  *host.Sweep
	}
	if err := readObject(r, &asked, example); err != nil {
		return nil, err
	}
	p := host.Pin{Signal: asked.Signal, Value: signal.Of(asked.Value), Sweep: asked.Sweep}
	if p.Signal == "" || p.Value.Kind == signal.None {
		return nil, jsonapi.Malformed("a pin needs a signal and a value, as in %s", example)
	}
	if err := s.host.Pin(p); err != nil {
		return nil, err
	}
	return s.host.Pins(), nil
}

func readObject(r *http.Request, v any, example string) error {
	body, err := readBody(r, maxBody)
	if err != nil {
		return err
	}
	return jsonapi.Decode(body, v, example)
}
