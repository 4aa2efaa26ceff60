package universe

import (
	"fmt"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/arena/game"
)

// Store is where a universe outlasts its process. What Save was given is safe when it returns.
type Store interface {
	Save(tick int64, changes []game.Change) error
}

// maxUnstored bounds the batches that wait for the disk. Past it, the game waits too.
const maxUnstored = 4096

// keeper stores changes on a goroutine of its own. All that arrive during one commit share the next.
type keeper struct {
	queue  chan update
	serial uint64 // counts the batches that had changes

	stored   atomic.Uint64
	advanced chan struct{} // tells the link's writer that stored has risen
	done     chan struct{} // closed when nothing more will be stored
	err      error
}

type update struct {
	serial  uint64
	tick    int64
	changes []game.Change
}

// newKeeper calls failed if the store does, and stores nothing after that.
func newKeeper(store Store, failed func(error)) *keeper {
	k := &keeper{queue: make(chan update, maxUnstored), advanced: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(k.done)
		if err := k.run(store); err != nil {
			k.err = fmt.Errorf("the universe stops, since it cannot store its changes: %w", err)
			failed(k.err)
		}
	}()
	return k
}

func (k *keeper) run(store Store) error {
	for all := range k.queue {
		for range len(k.queue) {
			next := <-k.queue
			all = update{next.serial, next.tick, append(all.changes, next.changes...)}
		}
		if err := store.Save(all.tick, all.changes); err != nil {
			return err
		}
		k.stored.Store(all.serial)
		select {
		case k.advanced <- struct{}{}:
		default:
		}
	}
	return nil
}

// add takes over some changes, which may be none, and returns the serial that stored will reach with them.
func (k *keeper) add(tick int64, changes []game.Change) uint64 {
	if len(changes) > 0 {
		k.serial++
	}
	select {
	case k.queue <- update{k.serial, tick, changes}:
	case <-k.done:
	}
	return k.serial
}

// has reports whether the changes up to a serial are safe.
func (k *keeper) has(serial uint64) bool { return k == nil || k.stored.Load() >= serial }

// close waits for all to be stored.
func (k *keeper) close() error {
	close(k.queue)
	<-k.done
	return k.err
}
