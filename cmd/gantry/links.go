package main

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/director"
	"github.com/gantry-sim/gantry/internal/link/cigi"
	"github.com/gantry-sim/gantry/internal/link/dis"
	"github.com/gantry-sim/gantry/internal/link/gauge"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/link/peer"
	"github.com/gantry-sim/gantry/internal/link/simpit"
	"github.com/gantry-sim/gantry/internal/link/uart"
	"github.com/gantry-sim/gantry/internal/link/viewpoint"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
)

// linkKind is one protocol of a served world.
type linkKind struct {
	title, page string // its section of docs/settings.md, and the page that explains it
	keys        []settings.Key
	open        func(*wiring) error // adds the link, unless the settings leave it off
}

// linkKinds are opened in this order. The director comes before the links that it shows the scene
// to, DIS before the viewpoint link that forwards it, and the page last, since the others add
// routes to it.
var linkKinds = []linkKind{
	{"Gauges", "gauge.md", gauge.Keys, openGauges},
	{"kRPC", "krpc.md", krpc.Keys, openKRPC},
	{"UART v1", "desks.md#uart-v1", uart.Keys, openUART},
	{"Hardware Protocol v2", "hardware-protocol.md", uart2Keys, openUART2},
	{"Kerbal Simpit", "simpit.md", simpit.Keys, openSimpit},
	{"Shared worlds", "multiplayer.md", peer.Keys, openMultiplayer},
	{"Screens", "visual.md", director.Keys, openDirector},
	{"DIS", "dis.md", dis.Keys, openDIS},
	{"Screens", "viewpoint.md", slices.Concat(viewpoint.Keys, channelKeys), openViewpoint},
	{"CIGI", "cigi.md", cigi.Keys, openCIGI},
	{"Screens", "models.md", windowKeys, openWindow},
	{"Cockpit and HTTP API", "http.md", pageKeys, openPage},
}

func linkKeys() (all []settings.Key) {
	for _, kind := range linkKinds {
		all = append(all, kind.keys...)
	}
	return all
}

// wiring is the links of one served world, while they are being opened.
type wiring struct {
	*serving
	world    *sim.World
	director *director.Director
	links    []host.Link
	ports    []string                // the serial ports that they have taken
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
	for _, kind := range linkKinds {
		if err := kind.open(w); err != nil {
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
