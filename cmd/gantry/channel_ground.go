package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gantry-sim/gantry/internal/ig"
	"github.com/gantry-sim/gantry/internal/sim"
)

// ground is the world that a channel draws until a host sends one.
func (s *screen) ground() (*ig.World, error) {
	scenarioName, systemName, bodyName := s.settings.Get(keyChannelScenario), s.settings.Get(keyChannelSystem), s.settings.Get(keyChannelBody)
	if bodyName != "" && systemName == "" {
		systemName = s.catalog.SystemOf(bodyName, "")
	}
	system, err := s.catalog.System(systemName)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.origin(keyChannelSystem), err)
	}
	b := system.Home
	var world *sim.World
	if scenarioName != "" {
		if s.settings.IsSet(keyChannelSystem) {
			return nil, fmt.Errorf("%s: the scenario %s names its own system", s.origin(keyChannelSystem), scenarioName)
		}
		if filepath.Ext(scenarioName) != "" { // a file, not a built-in name
			scenarioName = s.settings.Path(keyChannelScenario)
		}
		if world, err = s.catalog.Open(scenarioName); err != nil {
			return nil, err
		}
		if system, b = world.System, world.System.Home; len(world.Vessels) > 0 {
			b = cmp.Or(world.Vessels[0].Body, b)
		}
	}
	s.report()
	if bodyName != "" {
		if b, err = system.Body(bodyName); err != nil {
			return nil, fmt.Errorf("%s: %w", s.origin(keyChannelBody), err)
		}
	}
	s.bodies = system.Bodies
	w := &ig.World{Body: b}
	w.Corner.Latitude, w.Corner.Longitude = b.Corner()
	if world != nil {
		w.Tracks = world.View().Tracks(b)()
	}
	return w, nil
}

// models is the folder of maps and models, or "".
func (s *screen) models() (string, error) {
	if s.settings.Get(keyModels) == "" {
		return "", nil
	}
	dir := s.settings.Path(keyModels)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s: %q is not a folder; name the one that holds ModelMap.ini", s.origin(keyModels), dir)
	}
	return dir, nil
}
