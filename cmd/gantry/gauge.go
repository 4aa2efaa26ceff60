package main

import "github.com/gantry-sim/gantry/internal/link/gauge"

func openGauges(w *wiring) error {
	gauges, err := gauge.Listen(w.settings, w.lan)
	if gauges != nil {
		w.add(gauges, "Gauges", "udp %v", gauges.Addr())
		w.risks = append(w.risks, "anyone on your network can read and fly the vessel over the gauge link, which has no password.")
	}
	return err
}
