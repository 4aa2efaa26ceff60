package main

import "github.com/gantry-sim/gantry/internal/settings"

// keyModels is read by `gantry channel` too.
const keyModels = "channel.models"

var windowKeys = []settings.Key{
	{Name: keyModels, Help: "a folder with ModelMap.ini, ClientMap.ini and the glTF models that they name"},
}

func openWindow(*wiring) error { return nil }
