package main

import "github.com/gantry-sim/gantry/internal/settings"

var windowKeys []settings.Key

func openWindow(*wiring) error { return nil }
