// Package host runs a world in real time and connects it to links. It owns the clock; links own
// their sockets, and reach the world only through commands, frames and views.
package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// queueSize bounds the batches of commands that wait for a tick's edge.
const queueSize = 1024

// maxNotices bounds the messages that wait for Notify.
const maxNotices = 64

// Errors of Do and Post.
var (
	ErrBusy    = errors.New("too many commands are waiting; send fewer")
	ErrStopped = errors.New("the world has stopped")
)

// Options are what a host may do besides running its world. The zero value does none of it.
type Options struct {
	Quicksaves Quicksaves
	// Start gives the world as it began, for a revert. If it is nil, the host keeps a snapshot.
	Start func() (*cfg.Node, error)
	// Observe is called at the start and whenever the world has advanced. The world waits meanwhile.
	Observe func()
	// Tape makes it a replay: the tape moves the world, and links may only pause and warp it.
	Tape Tape
	// OwnWarp keeps the world's present warp through a replay, in place of the recording's.
	OwnWarp bool
	// Lockstep advances the world only while a link waits on it, and then flat out. See Host.Until.
	Lockstep bool
	// Limit is asked, with the world locked, how many ticks may pass before it is asked again. At 0 the world stands.
	Limit func() int64
	// Notify is told what the user should know and no link may have heard. It has a goroutine of its own.
	Notify func(message string)
}

// Host runs one world. Its methods are safe for use from any goroutine.
type Host struct {
	mu    sync.Mutex // guards the world, the subscriptions and the links
	world *sim.World
	loads uint64 // times that it has been replaced
	subs  []*Subscription
	links []*meter
	pins  pinBoard
	beats beats

	sharer  Sharer
	waiters []*waiter
	holds   atomic.Int32
	wanted  chan struct{} // wakes a world in lock-step

	options Options
	queue   chan batch
	notices chan string
	stopped chan struct{}

	// Only the goroutine that paces the world uses these.
	began        time.Time
	start, quick Moment
	quickLimit   *rate.Limiter
	unwritten    chan unwritten
	playback     playback
	restore      Restorer // nil until a reload

	ticks, late, refused, dropped atomic.Uint64
}

// batch is commands that apply together. done, if set, has room for their result.
type batch struct {
	commands []sim.Command
	done     chan error
	reload   Restorer // in place of commands
}

func (b batch) answer(err error) {
	if b.done != nil {
		b.done <- err
	}
}

// Stats counts what the host has done.
type Stats struct {
	Ticks           uint64 `json:"ticks"`
	LateTicks       uint64 `json:"lateTicks"`       // times that the world fell behind the clock and gave up the lost time
	CommandsRefused uint64 `json:"commandsRefused"` // batches that the world refused
	CommandsDropped uint64 `json:"commandsDropped"` // batches that found the queue full
}

// New returns a host for a world, which nothing else may use from now on.
func New(w *sim.World) *Host { return NewWith(w, Options{}) }

// NewWith is New with options.
func NewWith(w *sim.World, options Options) *Host {
	h := &Host{
		world: w, options: options, queue: make(chan batch, queueSize), notices: make(chan string, maxNotices), stopped: make(chan struct{}),
		quick: options.Quicksaves.Earlier, quickLimit: rate.NewLimiter(quickRate, quickBurst), unwritten: make(chan unwritten, maxUnwritten),
		playback: playback{ownWarp: options.OwnWarp}, sharer: alone{w}, wanted: make(chan struct{}, 1),
	}
	if options.Tape != nil {
		w.Paused = false
	} else if options.Start == nil {
		h.start.World, h.start.Err = w.Snapshot()
	}
	h.observe()
	return h
}

// Run paces the world and runs the links until ctx ends or a link fails, and waits for them all.
// It may be called once.
func (h *Host) Run(ctx context.Context, links ...Link) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h.mu.Lock()
	for _, l := range links {
		h.links = append(h.links, &meter{link: l})
		if s, ok := l.(SharingLink); ok {
			h.sharer = s.Sharer()
		}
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
	group.Go(func() {
		h.writeQuicksaves()
		close(h.notices) // its writers have both ended
	})
	group.Go(func() {
		for message := range h.notices {
			h.options.Notify(message)
		}
	})
	if h.began = time.Now(); h.options.Lockstep {
		h.lockstep(ctx)
	} else {
		h.pace(ctx)
	}
	close(h.stopped)
	close(h.unwritten)
	group.Wait()
	return errors.Join(errs...)
}

// Post queues commands to apply together, and does not wait. It keeps no reference to the slice.
func (h *Host) Post(commands ...sim.Command) error {
	return h.enqueue(batch{commands: commands})
}

// Centre undoes a command that set an axis, unless the autopilot has the vessel by now: setting
// an axis would take it away again.
func (h *Host) Centre(c sim.Command) {
	h.mu.Lock()
	v := h.world.Find(c.Vessel)
	free := v != nil && v.PilotName == ""
	h.mu.Unlock()
	if free {
		c.Value = signal.Num(0)
		_ = h.Post(c) // there is no one left to tell
	}
}

// Do applies commands together, or none of them, and returns once frames and views show the result.
// If ctx ends first, they may still be applied.
func (h *Host) Do(ctx context.Context, commands ...sim.Command) error {
	return h.await(ctx, batch{commands: commands, done: make(chan error, 1)})
}

func (h *Host) await(ctx context.Context, b batch) error {
	done := b.done
	if err := h.enqueue(b); err != nil {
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

func (h *Host) enqueue(b batch) error {
	b.commands = append([]sim.Command(nil), b.commands...)
	select {
	case <-h.stopped:
		return ErrStopped
	default:
	}
	select {
	case h.queue <- b:
		return nil
	default:
		h.dropped.Add(1)
		return ErrBusy
	}
}

// apply runs a batch between two ticks.
func (h *Host) apply(b batch) {
	event, err := hostEvent(b.commands)
	switch {
	case b.reload != nil:
		b.answer(h.reload(b.reload))
		return
	case h.options.Tape != nil:
		err = h.steerTape(b.commands)
	case err != nil:
	case event == "":
		err = h.change(b.commands, nil)
	case !h.options.Lockstep && !h.quickLimit.Allow(): // in lock-step, the wall's clock must decide nothing
		err = fmt.Errorf("%s: %w", event, ErrBusy)
	case event == sim.Quickload:
		err = h.goBack(b.commands, h.quick)
	case event == sim.Revert:
		err = h.goBack(b.commands, h.beginning())
	default:
		if err = h.quicksave(b); err == nil {
			return // it is answered once it has been written
		}
	}
	if err != nil {
		h.refused.Add(1)
		if event != "" && b.done == nil && !errors.Is(err, ErrBusy) {
			h.notify(err.Error())
		}
	}
	b.answer(err)
}

// change applies commands and, if they are accepted, calls then before anyone sees the world.
func (h *Host) change(commands []sim.Command, then func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	err := h.submit(commands)
	if err != nil {
		return err
	}
	if then != nil {
		err = then()
	}
	if !h.wake() {
		h.publish()
	}
	return err
}

func (h *Host) observe() {
	if h.options.Observe != nil {
		h.options.Observe()
	}
}

// notify never waits: a terminal that has stalled loses messages.
func (h *Host) notify(message string) {
	if h.options.Notify != nil {
		select {
		case h.notices <- message:
		default:
		}
	}
}

// View calls read between two ticks. The world waits meanwhile, so read must be brief and do no I/O.
func (h *Host) View(read func(sim.View)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	read(h.world.View())
}

// Look is View for a reader that cannot be a function. It must call Release soon.
func (h *Host) Look() sim.View {
	h.mu.Lock()
	return h.world.View()
}

// Release ends a Look.
func (h *Host) Release() { h.mu.Unlock() }

// Stats returns the counters.
func (h *Host) Stats() Stats {
	return Stats{h.ticks.Load(), h.late.Load(), h.refused.Load(), h.dropped.Load()}
}
