package game

import (
	"errors"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/planar"
	"github.com/gantry-sim/gantry/internal/sim/resource"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// energyName is the resource that a sun's corona gives.
const energyName = "ElectricCharge"

// hull is one life of a ship: its assembly, and the modules that the rules work.
type hull struct {
	planar.Body
	armour    *module.ArenaHull
	scanner   *module.ArenaScanner
	engines   []*module.ArenaEngine
	thrusters []*module.ArenaThrusters
	launchers [2]*module.ArenaLauncher // ahead and astern; either may be nil
	battery   *resource.Tank
	collector *resource.Tap

	levels [wire.Systems]uint8
	cargo  [wire.NoResource]uint16
}

func buildHull(craft *part.Blueprint) (*hull, error) {
	a, err := part.Build(craft, part.Orbital)
	if err != nil {
		return nil, err
	}
	if a.Plugged { // each life of each ship would start the plug-in anew, and a recording does not carry it
		return nil, errors.New("it has a plug-in's module, and an arena runs no plug-ins")
	}
	h := &hull{Body: planar.Body{Assembly: a}}
	for _, p := range a.Parts {
		if t := p.Tank(energyName); t != nil && h.battery == nil {
			h.battery, h.collector = t, p.Tap(t.Def, resource.Usual)
		}
		for _, m := range p.Modules {
			switch m := m.(type) {
			case *module.ArenaHull:
				h.armour = m
			case *module.ArenaScanner:
				h.scanner = m
			case *module.ArenaEngine:
				h.engines = append(h.engines, m)
			case *module.ArenaThrusters:
				h.thrusters = append(h.thrusters, m)
			case *module.ArenaLauncher:
				if m.Astern {
					h.launchers[1] = m
				} else {
					h.launchers[0] = m
				}
			}
		}
	}
	a.Refresh()
	if h.armour == nil || h.scanner == nil || h.battery == nil || !(h.engineMax() > 0 && h.thrusterMax() > 0) {
		return nil, errors.New("it needs a ModuleArenaHull, a ModuleArenaScanner, a ModuleArenaEngine, ModuleArenaThrusters and " + energyName)
	}
	return h, nil
}

// engineMax is in the wire's units: what full throttle adds to the movement in each tick.
func (h *hull) engineMax() (most float64) {
	for _, e := range h.engines {
		most += e.MaxThrust
	}
	return most / h.Mass.Total * dt * dt
}

// thrusterMax is likewise what full stick adds to the rotation, in degrees.
func (h *hull) thrusterMax() (most float64) {
	for _, t := range h.thrusters {
		most += t.MaxTorque
	}
	return most / h.Mass.Inertia.ZZ * dt * dt / geom.Degree
}

// Upgrades.
const (
	upgradeCost = 20 // units of a resource
	topLevel    = 3
	upgradeGain = 1.2 // of each level over the last
)

// upgrade is what a resource improves.
type upgrade struct {
	system wire.System
	name   string
	apply  func(*hull)
}

var upgrades = map[wire.Resource]upgrade{
	wire.Iron: {wire.ArmourSystem, "armour", func(h *hull) { h.armour.Strength *= upgradeGain }},
	wire.Copper: {wire.EngineSystem, "engine", func(h *hull) {
		for _, e := range h.engines {
			e.MaxThrust *= upgradeGain
		}
		h.Flight.Input.Throttle /= upgradeGain // the setting holds
	}},
	wire.Gold: {wire.ThrusterSystem, "thrusters", func(h *hull) {
		for _, t := range h.thrusters {
			t.MaxTorque *= upgradeGain
		}
		h.Flight.Input.Turn.Z /= upgradeGain
	}},
	wire.Platinum: {wire.FrontLauncherSystem, "front launcher", func(h *hull) {
		if l := h.launchers[0]; l != nil {
			l.Damage *= upgradeGain
		}
	}},
	wire.Lithium: {wire.EnergySystem, "battery", func(h *hull) {
		h.Settle(dt)
		h.battery.Max *= upgradeGain
		h.Replumb()
		h.Refresh()
	}},
	wire.Silicon: {wire.LongScannerSystem, "scanner", func(h *hull) { h.scanner.Far *= upgradeGain }},
}
