package host

import (
	"context"
	"errors"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Restorer makes a world from a snapshot, which it must not change.
type Restorer func(snapshot *cfg.Node) (*sim.World, error)

// Reload replaces the world, between two ticks, with what restore makes of its snapshot. Later
// quickloads and reverts go through restore too. After an error the world flies on as it was.
func (h *Host) Reload(ctx context.Context, restore Restorer) error {
	if h.options.Tape != nil {
		return errors.New("a replay cannot be reloaded")
	}
	return h.await(ctx, batch{reload: restore, done: make(chan error, 1)})
}

func (h *Host) reload(restore Restorer) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	snapshot, err := h.world.Snapshot()
	if err != nil {
		return err
	}
	restored, err := restore(snapshot)
	if err != nil {
		return err
	}
	h.restore = restore
	h.become(restored)
	h.publish()
	return nil
}

// become replaces the world. The lock is held.
func (h *Host) become(restored *sim.World) {
	h.world.Become(restored)
	h.loads++
	h.sharer.Replaced()
}
