package main

import (
	"os"
	"runtime/debug"
	"time"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
)

// largeWorld is the number of vessels from which a world's memory outweighs all else.
const largeWorld = 1000

// spareMemory has a large world's heap grow by a twentieth between collections, where Go would let
// it double. Ticks make no garbage, so that costs time only while the world loads. GOGC overrides it.
func spareMemory(vessels int) {
	if vessels >= largeWorld && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(5)
	}
}

// settling is how long a large world takes to make the garbage of its start, such as by staging.
const settling = 2 * time.Second

// shrink gives that garbage's memory back to the system, unless the result is called first.
func shrink(world *sim.World) (cancel func() bool) {
	if len(world.Vessels) < largeWorld {
		return func() bool { return false }
	}
	return time.AfterFunc(settling, debug.FreeOSMemory).Stop
}

// rebuilder returns what makes a large world's start again, since a snapshot to revert to would
// take several times the world's own memory. It returns nil where a snapshot is best.
func rebuilder(catalog *gamedata.Catalog, scenario *gamedata.Scenario, world *sim.World) func() (*cfg.Node, error) {
	if len(world.Vessels) < largeWorld || scenario.Saved != nil || world.Plugged() { // a plug-in may read other files by then
		return nil
	}
	return func() (*cfg.Node, error) {
		start, err := catalog.World(scenario)
		if err != nil {
			return nil, err
		}
		return start.Snapshot()
	}
}
