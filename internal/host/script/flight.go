package script

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/lockstep"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

var (
	errOver      = errors.New("the run is over")
	errDestroyed = errors.New("the vessel was destroyed before the script ended")
)

// flight keeps a hosted world to a run's course, and freezes it when the run is over.
type flight struct {
	run  *flatout.Run
	host *host.Host
	over chan struct{}
	left chan struct{} // a client has gone

	// The world's lock guards these.
	course  *flatout.Course
	arbiter sim.Arbiter // the world's own, while it is frozen
	ending  flatout.Ending
	err     error
}

func (f *flight) begin(ctx context.Context, o host.Options) *host.Host {
	f.run.World.Paused = false
	f.course = f.run.Begin()
	o.Limit = f.course.Room
	o.Observe = func() {
		if ending, over, err := f.course.Visit(ctx); over {
			f.freeze(ending, err)
		}
	}
	f.host = host.NewWith(f.run.World, o)
	return f.host
}

// freeze keeps the verdict clear of whatever the script, or its leaving, does next. The world is locked.
func (f *flight) freeze(ending flatout.Ending, err error) {
	w := f.run.World
	f.ending, f.err, f.arbiter, w.Arbiter = ending, err, w.Arbiter, f
	close(f.over)
}

// Admit implements sim.Arbiter.
func (*flight) Admit(*sim.Vessel, *sim.Command) error { return errOver }

func (f *flight) isOver() bool {
	select {
	case <-f.over:
		return true
	default:
		return false
	}
}

// stop ends the run, unless it is over.
func (f *flight) stop() {
	f.host.View(func(sim.View) {
		if !f.isOver() {
			f.freeze(flatout.Finished, f.course.Stop())
		}
	})
}

// gate leaves unanswered the calls that come after the end, since an error would only have the
// script print a traceback as it is ended.
func (f *flight) gate(ctx context.Context, _ *krpc.Session, _ *service.Procedure, _ []wire.Argument) error {
	if !f.isOver() {
		return nil
	}
	<-ctx.Done()
	return ctx.Err()
}

func (f *flight) leaving(*krpc.Session) {
	select {
	case f.left <- struct{}{}:
	default:
	}
}

// seeOff waits until an ended script's connections have let go of the controls, so that every run
// is judged after that, and none before.
func (f *flight) seeOff(ctx context.Context, link *lockstep.Link) {
	for patience := time.After(grace); len(link.Sessions()) > 0; {
		select {
		case <-f.left:
		case <-patience: // they are someone else's
			return
		}
	}
	_ = f.host.Do(ctx) // it queues behind their last commands
}

// result may be called once the host has stopped.
func (f *flight) result() (Result, error) {
	f.run.World.Arbiter = cmp.Or(f.arbiter, f.run.World.Arbiter)
	r := Result{Ending: f.ending, Flown: f.course.Flown()}
	if r.Ending == flatout.Destroyed {
		r.Failure = errDestroyed
	}
	return r, f.err
}
