package main

import "github.com/gantry-sim/gantry/internal/link/simpit"

var simpitKeys = simpit.Keys

func openSimpit(w *wiring, taken *serialPorts) error {
	panels, err := simpit.New(w.settings, tellText)
	if panels == nil {
		return err
	}
	return taken.add(w, panels, "Panels", "Kerbal Simpit")
}
