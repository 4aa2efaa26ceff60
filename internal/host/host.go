// Package host runs a world in real time and connects it to links. It owns the clock; links own
// their sockets, and reach the world only through commands, frames and views.
package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gantry-sim/gantry/internal/sim"
)

// queueSize bounds the batches of commands that wait for a tick's edge.
const queueSize = 1024

// Errors of Do and Post.
var (
	ErrBusy    = errors.New("too many commands are waiting; send fewer")
	ErrStopped = errors.New("the world has stopped")
)

// Host runs one world. Its methods are safe for use from any goroutine.
type Host struct {
	mu    sync.Mutex // guards the world, the subscriptions and the links
	world *sim.World
	subs  []*Subscription
	links []*meter

	queue   chan batch
	stopped chan struct{}

	ticks, late, refused, dropped atomic.Uint64
}

// batch is commands that apply together. done, if set, has room for their result.
type batch struct {
	commands []sim.Command
	done     chan error
}

// Stats counts what the host has done.
type Stats struct {
	Ticks           uint64 `json:"ticks"`
	LateTicks       uint64 `json:"lateTicks"`       // times that the world fell behind the clock and gave up the lost time
	CommandsRefused uint64 `json:"commandsRefused"` // batches that the world refused
	CommandsDropped uint64 `json:"commandsDropped"` // batches that found the queue full
}

// New returns a host for a world, which nothing else may use from now on.
func New(w *sim.World) *Host {
	return &Host{world: w, queue: make(chan batch, queueSize), stopped: make(chan struct{})}
}

// Run paces the world and runs the links until ctx ends or a link fails, and waits for them all.
// It may be called once.
func (h *Host) Run(ctx context.Context, links ...Link) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h.mu.Lock()
	for _, l := range links {
		h.links = append(h.links, &meter{link: l})
	}
	h.mu.Unlock()

	var group sync.WaitGroup
	errs := make([]error, len(links))
	for i, l := range links {
		group.Go(func() {
			if err := l.Run(ctx, h); err != nil && !errors.Is(err, context.Canceled) {
				errs[i] = fmt.Errorf("%s link: %w", l.Status().Name, err)
				stop()
			}
		})
	}
	group.Go(func() { h.measure(ctx) })
	h.pace(ctx)
	close(h.stopped)
	group.Wait()
	return errors.Join(errs...)
}

// Post queues commands to apply together, and does not wait. It keeps no reference to the slice.
func (h *Host) Post(commands ...sim.Command) error { return h.enqueue(commands, nil) }

// Do applies commands together, or none of them, and returns once frames and views show the result.
// If ctx ends first, they may still be applied.
func (h *Host) Do(ctx context.Context, commands ...sim.Command) error {
	done := make(chan error, 1)
	if err := h.enqueue(commands, done); err != nil {
		return err
	}
	select {
	case err := <-done:
		return err
	case <-h.stopped:
		if len(done) > 0 { // it was among the last to be applied
			return <-done
		}
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (h *Host) enqueue(commands []sim.Command, done chan error) error {
	select {
	case <-h.stopped:
		return ErrStopped
	default:
	}
	select {
	case h.queue <- batch{append([]sim.Command(nil), commands...), done}:
		return nil
	default:
		h.dropped.Add(1)
		return ErrBusy
	}
}

// apply runs a batch between two ticks.
func (h *Host) apply(b batch) {
	h.mu.Lock()
	err := h.world.Apply(b.commands...)
	if err == nil {
		h.publish()
	}
	h.mu.Unlock()
	if err != nil {
		h.refused.Add(1)
	}
	if b.done != nil {
		b.done <- err
	}
}

// View calls read between two ticks. The world waits meanwhile, so read must be brief and do no I/O.
func (h *Host) View(read func(sim.View)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	read(h.world.View())
}

// Stats returns the counters.
func (h *Host) Stats() Stats {
	return Stats{h.ticks.Load(), h.late.Load(), h.refused.Load(), h.dropped.Load()}
}
