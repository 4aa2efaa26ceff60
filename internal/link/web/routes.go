package web

import (
	"net/http"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
)

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	route := func(method, path string, cost int, handler http.HandlerFunc) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Method != method && (r.Method != http.MethodHead || method != http.MethodGet):
				w.Header().Set("Allow", method)
				s.refuse(w, problemf(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, method, r.Method))
			case cost > 0 && !s.requests.AllowN(time.Now(), cost):
				s.refuse(w, problemf(http.StatusTooManyRequests,
					"over %d requests a second: poll less often, or use /api/v1/frames", requestRate))
			default:
				handler(w, r)
			}
		})
	}
	const vessel = "/api/v1/vessels/{id}"
	route("GET", "/api/v1/vessels", 1, s.view(func(v sim.View, _ string) (any, error) { return v.Vessels(), nil }))
	route("GET", vessel+"/signals", 1, s.signals)
	route("GET", vessel+"/catalog", costlyWork, s.view(catalog))
	route("GET", vessel+"/stages", costlyWork, s.view(func(v sim.View, id string) (any, error) { return v.Stages(id) }))
	route("GET", vessel+"/map", costlyWork, s.view(func(v sim.View, id string) (any, error) { return v.Map(id) }))
	route("POST", vessel+"/controls", 1, s.controls)
	route("GET", "/api/v1/links", 1, func(w http.ResponseWriter, _ *http.Request) {
		s.answer(w, http.StatusOK, s.host.Links())
	})
	route("GET", "/api/v1/frames", 1, s.frames)
	route("GET", "/metrics", costlyWork, metrics(s.host).ServeHTTP)
	route("GET", "/healthz", 0, func(w http.ResponseWriter, _ *http.Request) {
		s.answer(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	mux.HandleFunc("/", s.page)
	return mux
}

// view answers with what read takes from the world, once the world is free to go on.
func (s *server) view(read func(v sim.View, id string) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body any
		var err error
		s.host.View(func(v sim.View) { body, err = read(v, r.PathValue("id")) })
		if err != nil {
			s.refuse(w, err)
			return
		}
		s.answer(w, http.StatusOK, body)
	}
}
