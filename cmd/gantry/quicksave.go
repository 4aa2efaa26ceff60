package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/save"
)

// quicksaves keeps a scenario's quicksaves in a file, and offers the one that is there already.
func quicksaves(path string, scenario save.Scenario) (q host.Quicksaves) {
	if path == "" || strings.EqualFold(path, "off") {
		return q
	}
	q.Write = func(world *cfg.Node) error { return (&save.Save{Scenario: scenario, World: world}).Write(path) }
	switch earlier, err := save.Read(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		q.Earlier.Err = err
	case earlier.Scenario.Name != scenario.Name:
		q.Earlier.Err = fmt.Errorf("there is no quicksave of %q yet; %s is one of %q, which \"gantry serve\" opens by its file name",
			scenario.Name, path, earlier.Scenario.Name)
	default:
		q.Earlier.World = earlier.World
	}
	return q
}
