// Package script has a user's program fly a run, over kRPC. Many may run at once in one process.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/lockstep"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
)

// usualAddr is where scripts look for kRPC.
var usualAddr = netip.MustParseAddrPort("127.0.0.1:50000")

// Options say what to run, and how. Only Command is needed.
type Options struct {
	Command        []string
	Dir            string
	Env            []string // added to this process's
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Timeout time.Duration // of wall time; 0 is none
	Paced   bool          // the world runs by the clock, at its warp, and not in lock-step
	NoShim  bool          // Python is left as it is, and not even redirected

	Quicksaves host.Quicksaves

	// Link may give an address, origins and services. With no address, the usual ports are taken if
	// they are free and FreePorts is not set, and otherwise any.
	Link      krpc.Options
	FreePorts bool
	// Links run beside the kRPC link. Fly closes them, however it ends.
	Links []host.Link
	// Notify is told what the user should know. It may be called from any goroutine.
	Notify func(message string)
}

// Result says how a run ended. The world is left as it then stood.
type Result struct {
	Ending  flatout.Ending // Finished, unless a limit of the run's came first
	Failure error          // the script failed or ran out of wall time
	Flown   float64        // s
}

// Fly serves a run's world until the script ends or the run does, and then ends the script and its
// children. A run with no length has no limit of time. An error is Gantry's, not the script's.
// Whether a destroyed vessel fails the run is for the caller to ask of Run.Wreck.
func Fly(ctx context.Context, run *flatout.Run, o Options) (Result, error) {
	if o.Notify == nil {
		o.Notify = func(string) {}
	}
	if run.Length < 0 { // with a length, it is left to the flight to end a run at a crash
		defer func(none float64) { run.Length = none }(run.Length)
		run.Length = flatout.MaxLength
	}
	f := &flight{run: run, over: make(chan struct{}), left: make(chan struct{}, 1)}
	env, shimDir, err := o.prepare(f)
	if err != nil {
		for _, l := range o.Links {
			_ = l.(io.Closer).Close() // the error that matters is the one that led here
		}
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(shimDir) }()

	h := f.begin(ctx, host.Options{Lockstep: !o.Paced, Notify: o.Notify, Quicksaves: o.Quicksaves})
	// The host outlives the script, which would otherwise complain of a lost connection.
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	var group sync.WaitGroup
	var hostErr error
	group.Go(func() {
		defer stop()
		hostErr = h.Run(serving, append(slices.Clip(o.Links), f.link)...)
	})
	failure, err := o.attend(ctx, serving, f, env, shimDir)
	stop()
	group.Wait()
	result, flightErr := f.result()
	result.Failure = cmp.Or(failure, result.Failure)
	return result, cmp.Or(err, flightErr, hostErr)
}

// prepare opens the link, and returns the script's environment and the shim's folder, if it has one.
func (o *Options) prepare(f *flight) (env []string, shimDir string, err error) {
	if err := Check(o.Command, o.Dir); err != nil {
		return nil, "", err
	}
	options := o.Link
	if options.Before, options.Left = f.gate, f.leaving; options.Register == nil {
		options.Register = services.Register
	}
	if f.link, err = o.listen(options); err != nil {
		return nil, "", err
	}
	addr := f.link.Addr()
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(usualAddr.Addr(), addr.Port())
	}
	env = slices.Concat(os.Environ(), o.Env, []string{
		fmt.Sprint("KRPC_ADDRESS=", addr.Addr()), fmt.Sprint("KRPC_RPC_PORT=", addr.Port()), fmt.Sprint("KRPC_STREAM_PORT=", addr.Port()+1),
	})
	if o.NoShim {
		return env, "", nil
	}
	dir, err := unpackShim()
	if err != nil {
		return nil, "", errors.Join(err, f.link.Close())
	}
	worldClock := !o.Paced || f.run.World.Warp != 1
	return withShim(env, dir, worldClock), dir, nil
}

func (o *Options) listen(options krpc.Options) (*lockstep.Link, error) {
	if options.Addr.IsValid() {
		return lockstep.Listen(options, o.Notify)
	}
	if options.Addr = usualAddr; !o.FreePorts {
		if link, err := lockstep.Listen(options, o.Notify); err == nil {
			return link, nil
		}
	}
	options.Addr = netip.AddrPortFrom(usualAddr.Addr(), 0)
	link, err := lockstep.Listen(options, o.Notify)
	if err == nil && (o.NoShim || !looksLikePython(o.Command)) {
		why := "each run has ports of its own"
		if !o.FreePorts {
			why = fmt.Sprintf("port 50000 or 50001 is in use, so Gantry is on %d and %d", link.Addr().Port(), link.Addr().Port()+1)
		}
		o.Notify(why + ". The script must take them from KRPC_RPC_PORT and KRPC_STREAM_PORT, or it will reach whatever has the usual ones.")
	}
	return link, err
}

// attend runs the script until something ends the flight, and returns the script's failure.
func (o *Options) attend(ctx, serving context.Context, f *flight, env []string, shimDir string) (failure, err error) {
	defer f.stop()
	if f.isOver() {
		return nil, nil
	}
	p, err := start(o, env)
	if err != nil {
		return nil, err
	}
	var timeout <-chan time.Time
	if o.Timeout > 0 {
		timeout = time.After(o.Timeout)
	}
	defer func() { o.remark(f.link) }()
	select {
	case <-p.exited:
		over := f.isOver()
		if p.end(0); over { // the shim ended it
			return nil, nil
		}
		if f.link.Joined() {
			f.seeOff(serving, 0)
			f.lastTick(serving)
		}
		return p.err, nil
	case <-timeout:
		failure = fmt.Errorf("the script was still running after %v of wall time", o.Timeout)
		askForStacks(shimDir)
	case <-ctx.Done():
		err = ctx.Err()
	case <-f.over:
	case <-serving.Done():
	}
	f.stop()
	var notice time.Duration
	if f.link.Synced() {
		notice = shimNotice
		_ = f.host.Do(serving) // it wakes those that wait on the world
	}
	p.end(notice)
	return failure, err
}

// remark tells what the verdict would not show.
func (o *Options) remark(link *lockstep.Link) {
	switch {
	case !link.Joined():
		o.Notify(fmt.Sprintf("the script never connected to kRPC at %v", link.Addr()))
	case !o.Paced && !o.NoShim && !link.Synced() && looksLikePython(o.Command):
		o.Notify("the shim did not take hold, so the script's sleeps and streams went by the wall's clock and not the world's. " +
			"It needs Python 3.9 or later without -I, -E or -S, PYTHONPATH left as it is given, and the package krpc. Or use --warp 1.")
	}
}
