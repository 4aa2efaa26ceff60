//go:build !nouart2

package main

import "github.com/gantry-sim/gantry/internal/link/uart2"

var uart2Keys = uart2.Keys

func openUART2(w *wiring) error {
	devices, err := uart2.New(w.settings, tellText)
	if devices == nil {
		return err
	}
	return w.addSerial(devices, "Devices", "Hardware Protocol v2")
}
