package door

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"

	pages "github.com/gantry-sim/gantry/web"
)

// pageTypes is fixed here because Windows' registry often calls a script text/plain, and then browsers refuse it.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// pageNames are the pages that have short addresses.
var pageNames = map[string]string{"/": "index.html", "/workshop": "workshop.html", "/channel": "channel.html", "/links": "links.html"}

// Pages serves the pages and all that they load. home is the page at the root, and api is where
// a lost client is sent.
func Pages(home, api string, refuse Refuser) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(pageNames[r.URL.Path], strings.TrimPrefix(r.URL.Path, "/"))
		if r.URL.Path == "/" {
			name = home
		}
		data, err := fs.ReadFile(pages.Files, name)
		switch {
		case err != nil:
			refuse(w, http.StatusNotFound, fmt.Sprintf("nothing is at %s; the API starts at %s", r.URL.Path, api))
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", http.MethodGet)
			refuse(w, http.StatusMethodNotAllowed, fmt.Sprintf("%s takes GET, not %s", r.URL.Path, r.Method))
		default:
			w.Header().Set("Content-Type", pageTypes[path.Ext(name)])
			_, _ = w.Write(data) // fails only if the client has gone
		}
	}
}
