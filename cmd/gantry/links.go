package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/gantry-sim/gantry/internal/editor"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/director"
	"github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/link/web"
	"github.com/gantry-sim/gantry/internal/sim"
)

// openers each open the links of one kind that the settings ask for. The page comes last, since
// the others add routes to it.
var openers = []func(*wiring) error{
	openGauges, openKRPC, openSerial, openMultiplayer, openDirector, openDIS, openViewpoint, openCIGI, openWindow, openPage,
}

// wiring is the links of one served world, while they are being opened.
type wiring struct {
	*serving
	world    *sim.World
	director *director.Director
	links    []host.Link
	banner   []string                // tells the user where they are
	risks    []string                // and what --lan exposes
	routes   map[string]http.Handler // by method and path, as in "GET /a/{b}"; the page's server guards them
}

// add takes a link, which must be an io.Closer too, and its line of the banner.
func (w *wiring) add(l host.Link, label, format string, args ...any) {
	if w.links = append(w.links, l); label != "" {
		w.banner = append(w.banner, fmt.Sprintf("%-9s", label+":")+fmt.Sprintf(format, args...))
	}
}

// openLinks opens every link, or none.
func (s *serving) openLinks(world *sim.World) (*wiring, error) {
	w := &wiring{serving: s, world: world, routes: map[string]http.Handler{}}
	for _, open := range openers {
		if err := open(w); err != nil {
			w.close()
			return nil, err
		}
	}
	if s.lan {
		w.banner = append(w.banner, "--lan: "+strings.Join(w.risks, "\n       "))
	} else {
		w.banner = append(w.banner, "To reach these from a tablet or another machine, add --lan.")
	}
	return w, nil
}

// close frees the ports of links that will not be run.
func (w *wiring) close() {
	for _, l := range w.links {
		_ = l.(io.Closer).Close() // the error that matters is the one that led here
	}
}

func openGauges(w *wiring) error {
	gauges, err := gauge.Listen(w.settings, w.lan)
	if gauges != nil {
		w.add(gauges, "Gauges", "udp %v", gauges.Addr())
		w.risks = append(w.risks, "anyone on your network can read and fly the vessel over the gauge link, which has no password.")
	}
	return err
}

func openPage(w *wiring) error {
	addr := w.settings.Get(keyHTTP)
	if strings.EqualFold(addr, "off") {
		return nil
	}
	page, err := web.Listen(web.Options{Addr: addr, LAN: w.lan, Editor: editor.New(w.catalog), Routes: w.routes})
	if err != nil {
		return err
	}
	// It heads the lists, as the first thing that a user wants.
	w.links = append([]host.Link{page}, w.links...)
	w.banner = append([]string{"Cockpit: " + strings.Join(page.URLs(), "\n         ")}, w.banner...)
	w.risks = append(w.risks, "The page and the API want the token in the address above, and are not encrypted.")
	return nil
}
