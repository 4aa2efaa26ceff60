package host

import (
	"fmt"
	"time"

	"github.com/gantry-sim/gantry/internal/sim"
)

// Sharer keeps the world in step with others. Unlike any other link it works on the world itself, so
// the host calls it between ticks, on the goroutine that paces the world. It must never wait.
type Sharer interface {
	// Submit takes the place of World.Apply for the links' commands.
	Submit(commands []sim.Command) error
	// Beat is called before each run of ticks, even in a pause, with the time since the host began.
	// It returns the factor by which the world's clock should outrun the wall's, and whether it has
	// changed the world.
	Beat(now time.Duration) (gain float64, changed bool)
	// Ticked is called whenever the world has advanced.
	Ticked()
	// Replaced is called after a quickload or a revert.
	Replaced()
}

// SharingLink is a link that shares the world. A host takes one at most.
type SharingLink interface {
	Link
	Sharer() Sharer
}

// alone is the Sharer of a world that is not shared.
type alone struct{ world *sim.World }

func (a alone) Submit(commands []sim.Command) error { return a.world.Apply(commands...) }
func (alone) Beat(time.Duration) (float64, bool)    { return 1, false }
func (alone) Ticked()                               {}
func (alone) Replaced()                             {}

// submit applies a link's commands. The lock is held.
func (h *Host) submit(commands []sim.Command) error {
	for i := range commands {
		if commands[i].Name == sim.Correct {
			return fmt.Errorf("%s: only a shared world's host makes corrections", sim.Correct)
		}
	}
	return h.sharer.Submit(commands)
}
