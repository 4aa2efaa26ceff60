package web

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
)

// router adds a route. cost is what a request counts for against the rate limit.
type router func(method, path string, cost int, handler http.HandlerFunc)

// router returns a router whose paths refuse other methods, and say which they take.
func (s *server) router(mux *http.ServeMux) router {
	type endpoint struct {
		cost    int
		handler http.HandlerFunc
	}
	paths := map[string]map[string]endpoint{}
	return func(method, path string, cost int, handler http.HandlerFunc) {
		if methods := paths[path]; methods != nil {
			methods[method] = endpoint{cost, handler}
			return
		}
		methods := map[string]endpoint{method: {cost, handler}}
		paths[path] = methods
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			e, ok := methods[r.Method]
			if r.Method == http.MethodHead {
				e, ok = methods[http.MethodGet]
			}
			switch {
			case !ok:
				allowed := slices.Sorted(maps.Keys(methods))
				w.Header().Set("Allow", strings.Join(allowed, ", "))
				s.refuse(w, jsonapi.Errorf(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, strings.Join(allowed, " or "), r.Method))
			case e.cost > 0 && !s.requests.AllowN(time.Now(), e.cost):
				s.refuse(w, jsonapi.Errorf(http.StatusTooManyRequests,
					"over %d requests a second: poll less often, or use /api/v1/frames", requestRate))
			default:
				e.handler(w, r)
			}
		})
	}
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	route := s.router(mux)
	const vessel = "/api/v1/vessels/{id}"
	route("GET", "/api/v1/vessels", 1, s.view(func(v sim.View, _ string) (any, error) { return v.Vessels(), nil }))
	route("GET", vessel+"/signals", 1, s.signals)
	route("GET", vessel+"/catalog", costlyWork, s.view(catalog))
	route("GET", vessel+"/stages", costlyWork, s.view(func(v sim.View, id string) (any, error) { return v.Stages(id) }))
	route("GET", vessel+"/map", costlyWork, s.view(func(v sim.View, id string) (any, error) { return v.Map(id) }))
	route("GET", vessel+"/parts", costlyWork, s.parts)
	route("GET", vessel+"/parts/{part}", 1, s.menu)
	route("POST", vessel+"/controls", 1, s.controls)
	route("GET", "/api/v1/railway", costlyWork, s.railway)
	s.panelRoutes(route)
	route("GET", "/api/v1/frames", 1, s.frames)
	route("GET", "/metrics", costlyWork, metrics(s.host).ServeHTTP)
	route("GET", "/healthz", 0, func(w http.ResponseWriter, _ *http.Request) {
		s.answer(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	if s.editor != nil {
		s.editorRoutes(route)
	}
	for pattern, handler := range s.mounted {
		method, path, _ := strings.Cut(pattern, " ")
		route(method, path, 1, handler.ServeHTTP)
	}
	mux.HandleFunc("/", s.page)
	return mux
}

// view answers with what read takes from the world, once the world is free to go on.
func (s *server) view(read func(v sim.View, id string) (any, error)) http.HandlerFunc {
	return s.json(func(r *http.Request) (body any, err error) {
		s.host.View(func(v sim.View) { body, err = read(v, r.PathValue("id")) })
		return body, err
	})
}

func (s *server) railway(w http.ResponseWriter, r *http.Request) {
	s.view(func(v sim.View, _ string) (any, error) { return v.Diagram(r.URL.Query().Get("tracks") != "false") })(w, r)
}
