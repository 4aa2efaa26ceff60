package web

import (
	"net/http"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
)

// parts leaves the list out for a client that names the layout it already has. Only the copying is
// done while the world waits.
func (s *server) parts(w http.ResponseWriter, r *http.Request) {
	var answer struct {
		*inspect.Drawing
		Layout string `json:"layout"`
	}
	var err error
	s.host.View(func(v sim.View) { answer.Drawing, err = v.Drawing(r.PathValue("id")) })
	if err != nil {
		s.refuse(w, err)
		return
	}
	if answer.Layout = answer.Drawing.Layout(); answer.Layout == r.URL.Query().Get("layout") {
		answer.Parts = nil
	}
	s.answer(w, http.StatusOK, answer)
}

func (s *server) menu(w http.ResponseWriter, r *http.Request) {
	s.view(func(v sim.View, id string) (any, error) { return v.Menu(id, r.PathValue("part")) })(w, r)
}
