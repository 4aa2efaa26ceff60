package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/link/cigi"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

func openCIGI(w *wiring) error {
	link, err := cigi.OpenHost(w.settings, w.lan)
	if link == nil {
		return err
	}
	w.director.Drive("cigi", link)
	w.add(link, "CIGI", "udp %v, to %s", link.Addr(), strings.Trim(fmt.Sprint(link.Generators()), "[]"))
	w.risks = append(w.risks, "CIGI has no password, so anyone who can forge an image generator's address can answer for it.")
	return nil
}

// openCIGIChannel makes a screen an image generator, or returns nil if the settings leave CIGI off.
// bodies are those at hand, with their height maps.
func openCIGIChannel(set *settings.Settings, lan bool, screen ig.Screen, bodies []*body.Body) (*cigi.Channel, error) {
	if !set.IsSet("cigi.listen") && !set.IsSet("cigi.send") {
		return nil, nil
	}
	// A host that announces no shape means Earth, whichever system the channel has loaded.
	catalog, err := gamedata.Load()
	if err != nil {
		return nil, err
	}
	for _, name := range catalog.Names("SYSTEM") {
		system, err := catalog.System(name)
		if err != nil {
			return nil, err
		}
		bodies = slices.Concat(bodies, system.Bodies)
	}
	return cigi.OpenChannel(set, lan, screen, bodies)
}
