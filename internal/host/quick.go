package host

import (
	"errors"
	"fmt"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Limits on quicksaves, quickloads and reverts together, each of which copies the whole world.
const (
	quickRate    = 5 // a second
	quickBurst   = 10
	maxUnwritten = 16 // quicksaves that wait for the disk
)

var errNoQuicksave = errors.New("there is no quicksave yet")

// Quicksaves connects a host's quicksaves to a file. With its zero value they stay in memory.
type Quicksaves struct {
	// Write stores a snapshot. It is called off the tick's path, one call at a time.
	Write func(*cfg.Node) error
	// Earlier is what a quickload goes back to before the first quicksave, or why there is none.
	Earlier Moment
}

// Moment is a snapshot to go back to, or why there is none.
type Moment struct {
	World *cfg.Node
	Err   error
}

// unwritten is a quicksave on its way to the file, and whoever waits to hear.
type unwritten struct {
	world *cfg.Node
	batch batch
}

// hostEvent returns the name of the event in a batch that is the host's to carry out, if any.
func hostEvent(commands []sim.Command) (name string, err error) {
	for i := range commands {
		if c := &commands[i]; c.ForHost() {
			if name != "" {
				return "", fmt.Errorf("%s and %s cannot be sent together", name, c.Name)
			}
			name = c.Name
		}
	}
	return name, nil
}

// quicksave applies a batch and takes a snapshot. Unless it fails, the batch will be answered.
func (h *Host) quicksave(b batch) (err error) {
	if len(h.unwritten) == maxUnwritten {
		return fmt.Errorf("%s: %w", sim.Quicksave, ErrBusy)
	}
	var snapshot *cfg.Node
	err = h.change(b.commands, func() (err error) {
		snapshot, err = h.world.Snapshot()
		return err
	})
	if err == nil {
		h.quick = Moment{World: snapshot}
		h.unwritten <- unwritten{snapshot, b}
	}
	return err
}

// writeQuicksaves ends once the queue has been closed and emptied, so that stopping loses none.
func (h *Host) writeQuicksaves() {
	for u := range h.unwritten {
		var err error
		if write := h.options.Quicksaves.Write; write != nil {
			err = write(u.world)
		}
		if err != nil {
			err = fmt.Errorf("the quicksave is kept only in memory: %w", err)
			h.notify(err.Error())
		}
		u.batch.answer(err)
	}
}

func (h *Host) beginning() (m Moment) {
	if h.options.Start == nil {
		return h.start
	}
	m.World, m.Err = h.options.Start()
	return m
}

// goBack applies a batch, and then replaces the world.
func (h *Host) goBack(commands []sim.Command, to Moment) error {
	if to.Err != nil {
		return to.Err
	}
	if to.World == nil {
		return errNoQuicksave
	}
	// Only this goroutine changes the world, so it needs no lock to read it.
	restore := h.restore
	if restore == nil {
		restore = func(n *cfg.Node) (*sim.World, error) { return sim.RestoreWith(n, h.world.Library) }
	}
	restored, err := restore(to.World)
	if err != nil {
		return err
	}
	return h.change(commands, func() error {
		h.become(restored)
		return nil
	})
}
