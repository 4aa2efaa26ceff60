package web

import (
	"context"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/jsonapi"
	"github.com/gantry-sim/gantry/internal/sim"
)

// editorRoutes serves the catalogue and the drafts.
func (s *server) editorRoutes(route router) {
	const draft = "/api/v1/drafts/{id}"
	serve := func(method, path string, status int, work func(*http.Request) (any, error)) {
		route(method, path, costlyWork, func(w http.ResponseWriter, r *http.Request) {
			if method == http.MethodPost && !s.edits.AllowN(time.Now(), 1) {
				s.refuse(w, jsonapi.Errorf(http.StatusTooManyRequests, "over %d edits a second", editRate))
				return
			}
			ctx, cancel := context.WithTimeout(r.Context(), editorTimeout)
			defer cancel()
			body, err := work(r.WithContext(ctx))
			if err != nil {
				s.refuse(w, err)
			} else if file, ok := body.(editor.File); ok {
				download(w, file)
			} else {
				s.answer(w, status, body)
			}
		})
	}
	e := s.editor
	serve("GET", "/api/v1/parts", http.StatusOK, func(r *http.Request) (any, error) { return e.Parts(r.Context()) })
	serve("GET", "/api/v1/crafts", http.StatusOK, func(r *http.Request) (any, error) { return e.Crafts(r.Context()) })
	serve("GET", "/api/v1/drafts", http.StatusOK, func(r *http.Request) (any, error) { return e.Drafts(r.Context()) })
	serve("POST", "/api/v1/drafts", http.StatusCreated, s.openDraft)
	serve("POST", "/api/v1/drafts/upload", http.StatusCreated, s.uploadDraft)
	serve("GET", draft, http.StatusOK, func(r *http.Request) (any, error) { return e.Sheet(r.Context(), r.PathValue("id")) })
	serve("DELETE", draft, http.StatusOK, func(r *http.Request) (any, error) { return struct{}{}, e.Discard(r.Context(), r.PathValue("id")) })
	serve("POST", draft+"/edits", http.StatusOK, s.editDraft)
	serve("GET", draft+"/craft", http.StatusOK, func(r *http.Request) (any, error) { return e.Save(r.Context(), r.PathValue("id")) })
	serve("GET", draft+"/parts/{part}", http.StatusOK, func(r *http.Request) (any, error) {
		return e.Menu(r.Context(), r.PathValue("id"), r.PathValue("part"))
	})
}

func (s *server) openDraft(r *http.Request) (any, error) {
	body, err := readBody(r, maxBody)
	if err != nil {
		return nil, err
	}
	from, err := decodeOrigin(body)
	if err != nil {
		return nil, err
	}
	source := editor.Source{Part: from.Part, Craft: from.Craft}
	if from.Vessel != "" {
		if s.host.View(func(v sim.View) { source.Vessel, err = v.Copy(from.Vessel) }); err != nil {
			return nil, err
		}
	}
	return s.editor.Open(r.Context(), source)
}

func (s *server) uploadDraft(r *http.Request) (any, error) {
	// One at a time, so that uploads that wait for the editor do not pile up in memory.
	if !s.uploading.TryLock() {
		return nil, jsonapi.Errorf(http.StatusServiceUnavailable, "another craft is being uploaded")
	}
	defer s.uploading.Unlock()
	body, err := readBody(r, editor.MaxFile)
	if err != nil {
		return nil, err
	}
	return s.editor.Open(r.Context(), editor.Source{File: body})
}

func (s *server) editDraft(r *http.Request) (any, error) {
	body, err := readBody(r, maxBody)
	if err != nil {
		return nil, err
	}
	edit, err := decodeEdit(body)
	if err != nil {
		return nil, err
	}
	return s.editor.Apply(r.Context(), r.PathValue("id"), edit)
}

// download sends a craft under a name that every file system takes.
func download(w http.ResponseWriter, file editor.File) {
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -+()[]", r) {
			return r
		}
		return '_'
	}, file.Name))
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": string(name[:min(len(name), 60)]) + ".craft"}))
	_, _ = w.Write(file.Text) // fails only if the client has gone
}
