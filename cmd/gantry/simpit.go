package main

import "github.com/gantry-sim/gantry/internal/link/simpit"

func openSimpit(w *wiring) error {
	panels, err := simpit.New(w.settings, tellText)
	if panels == nil {
		return err
	}
	return w.addSerial(panels, "Panels", "Kerbal Simpit")
}
