package main

import "github.com/gantry-sim/gantry/plugin"

// draperPoint is where solids begin to glow, in K.
const draperPoint = 798

// AnimateHeat says how brightly its part glows, and has a heater to try that with.
type AnimateHeat struct {
	plugin.Base
	Animation string  `cfg:"ThermalAnim"`
	Heater    float64 `cfg:"heater" field:",persist,control" unit:"W" range:"0,1e9" gui:"Heater" format:"N0"`
	Glow      float64 `field:"glow,persist" range:"0,1" gui:"Glow" format:"P0"`
}

// Update runs whether or not the part is active. Gantry holds Glow to its range.
func (h *AnimateHeat) Update(dt float64) {
	h.AddHeat(h.Heater * dt)
	h.Glow = (h.Temperature() - draperPoint) / max(1, h.MaxTemperature()-draperPoint)
}
