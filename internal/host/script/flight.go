package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/lockstep"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// secondChance is how long a script that has a quicksave may leave its vessel destroyed, in s of the world's time.
const secondChance = 60

// keeperName is that of the connection by which the shim keeps time while the script has none.
const keeperName = "Gantry's clock"

// errOver's text is known to the shim.
var errOver = errors.New("the run is over")

// flight keeps a hosted world to a run's course, and freezes it when the run is over.
type flight struct {
	run  *flatout.Run
	host *host.Host
	over chan struct{}
	left chan struct{} // a client has gone
	link *lockstep.Link

	saved atomic.Bool // there is a quicksave to go back to

	// The world's lock guards these.
	course  *flatout.Course
	arbiter sim.Arbiter // the world's own, while it is frozen
	paused  bool        // likewise
	giveUp  float64     // s flown at which a destroyed vessel ends the run; 0 while it is whole
	ending  flatout.Ending
	err     error
}

func (f *flight) begin(ctx context.Context, o host.Options) *host.Host {
	f.run.World.Paused = false
	f.course = f.run.Begin()
	f.saved.Store(o.Quicksaves.Earlier.World != nil)
	o.Quicksaves.Write = noting(&f.saved, o.Quicksaves.Write)
	o.Limit = f.room
	o.Observe = func() {
		if ending, over, err := f.course.Visit(ctx); over {
			f.freeze(ending, err)
		} else if f.lost() {
			f.freeze(flatout.Destroyed, f.course.Stop())
		}
	}
	f.host = host.NewWith(f.run.World, o)
	return f.host
}

// noting has write, which may be nil, set a flag too. What is written is no business of this package.
func noting[T any](called *atomic.Bool, write func(T) error) func(T) error {
	return func(what T) error {
		if called.Store(true); write == nil {
			return nil
		}
		return write(what)
	}
}

func (f *flight) destroyed() bool { return f.run.World.Find(sim.Active).Destroyed() }

// lost reports whether the vessel is destroyed, and the script cannot or will not go back.
func (f *flight) lost() bool {
	if !f.destroyed() {
		f.giveUp = 0
		return false
	}
	f.giveUp = cmp.Or(f.giveUp, f.course.Flown()+secondChance)
	return !f.saved.Load() || f.chanceLeft() <= 0
}

// chanceLeft is in ticks.
func (f *flight) chanceLeft() int64 {
	return int64(math.Round((f.giveUp - f.course.Flown()) * f.run.World.Rate))
}

func (f *flight) room() int64 {
	if f.giveUp > 0 {
		return min(f.course.Room(), f.chanceLeft())
	}
	return f.course.Room()
}

// freeze keeps the verdict clear of whatever the script, or its leaving, does next. The pause ends
// the script's sleep, so that it can hear of the end. The world is locked.
func (f *flight) freeze(ending flatout.Ending, err error) {
	w := f.run.World
	f.ending, f.err = ending, err
	f.arbiter, w.Arbiter = w.Arbiter, f
	f.paused, w.Paused = w.Paused, true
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

// caller is what the gate knows of a client. Only its session's goroutine uses it.
type caller struct{ shimmed bool }

// gate tells the shim of the end, and lets its script read the frozen world as it tidies up. Other
// clients are left unanswered, since an error would only have them print a traceback as they are ended.
func (f *flight) gate(ctx context.Context, s *krpc.Session, p *service.Procedure, _ []wire.Argument) error {
	f.host.Look()
	c := service.State[caller](&s.Client)
	f.host.Release()
	syncing := p.Name == "Sync" && p.Service.Name == "Gantry"
	if syncing && !c.shimmed {
		if c.shimmed = true; s.Name == keeperName {
			f.seeOff(ctx, 1)
		}
	}
	switch {
	case !f.isOver():
		return nil
	case syncing:
		return service.Argument("%v", errOver)
	case c.shimmed:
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

// seeOff waits until all but so many connections have gone and let go of the controls, so that
// every run goes on after that, and none before.
func (f *flight) seeOff(ctx context.Context, staying int) {
	for patience := time.After(grace); len(f.link.Sessions()) > staying; {
		select {
		case <-f.left:
		case <-patience: // they are someone else's
			return
		}
	}
	_ = f.host.Do(ctx) // it queues behind their last commands
}

// lastTick lets a script's last commands take effect.
func (f *flight) lastTick(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, grace) // another client may hold the tick
	defer cancel()
	var tick int64
	f.host.View(func(v sim.View) { tick = v.Tick() })
	_ = f.host.UntilTick(ctx, tick+1, func(v sim.View) bool { return v.Borrow().Paused })
	f.host.View(func(sim.View) {
		if f.isOver() && f.ending == flatout.TimeUp { // the script ended first
			f.ending = flatout.Finished
		}
	})
}

// result may be called once the host has stopped.
func (f *flight) result() (Result, error) {
	w, until := f.run.World, f.run.Until
	w.Arbiter, w.Paused = f.arbiter, f.paused
	r := Result{Ending: f.ending, Flown: f.course.Flown()}
	// To wait for a landing is not to allow a crash.
	if f.destroyed() && r.Ending != flatout.Reached && until.Reads("vessel.situation") {
		r.Failure = fmt.Errorf("the vessel was destroyed before %v", until)
	}
	return r, f.err
}
