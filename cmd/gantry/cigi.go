package main

import "github.com/gantry-sim/gantry/internal/settings"

var cigiKeys []settings.Key

func openCIGI(*wiring) error { return nil }
