//go:build nouart2

package main

import "github.com/gantry-sim/gantry/internal/settings"

// uart2Keys stay known, so that one settings file serves both builds.
var uart2Keys = func() (keys []settings.Key) {
	for _, end := range []string{"", "framesize", "heartbeat", "timeout", "ratelimit", "pollinterval", "reconnect", "debug", "debugframes"} {
		keys = append(keys, settings.Key{Name: "uart2" + end, List: true, Help: "left out of this build"})
	}
	return keys
}()

func openUART2(w *wiring) error {
	if port := w.settings.Get("uart2"); port != "" && port != "off" {
		tell("warning: %s: uart2 is not served: this Gantry was built without Hardware Protocol v2 (-tags nouart2)", w.settings.Where("uart2"))
	}
	return nil
}
