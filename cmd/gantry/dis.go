package main

import "github.com/gantry-sim/gantry/internal/settings"

var disKeys []settings.Key

func openDIS(*wiring) error { return nil }
