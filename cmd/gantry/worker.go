package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/gantry-sim/gantry/internal/record"
	"github.com/gantry-sim/gantry/internal/sweep/queue"
)

// natsVariable names a worker's server, so that its token need not be on a command line.
const natsVariable = "GANTRY_NATS"

type worker struct {
	url     string
	jobs    int
	idle    float64
	scripts bool
}

func workerCommand() *cobra.Command {
	w := new(worker)
	c := &cobra.Command{
		Use:   "worker",
		Short: "Fly the runs of sweeps from other machines",
		Long: `Fly the runs of sweeps from other machines.

Start a sweep with --lan or --nats URL, and give each worker the address that it prints. A worker needs no
files: only the same program as the sweep, on the same kind of machine. It waits for a server that is not
there yet, and serves one sweep after another until Ctrl-C.

Anyone who can use the server can give it work. It flies their scenarios and runs their plug-ins in the
sandbox, where they reach none of this machine's files. It starts no command unless you --allow-scripts.`,
		Example: "  gantry worker --nats nats://TOKEN@192.168.1.20:8372",
		Args:    arguments(0, 0),
		RunE:    func(c *cobra.Command, _ []string) error { return w.run(c.Context()) },
	}
	flags := c.Flags()
	flags.StringVar(&w.url, "nats", "", "take runs from the server at `URL` (default $"+natsVariable+", or else nats://"+queue.DefaultAddr+")")
	flags.IntVar(&w.jobs, "jobs", runtime.GOMAXPROCS(0), "fly `N` runs at once")
	flags.Float64Var(&w.idle, "idle", 0, "stop after `SECONDS` with nothing to fly (default: never)")
	flags.BoolVar(&w.scripts, "allow-scripts", false, "let anyone who can use the server run any command here, as you")
	return c
}

func (w *worker) run(ctx context.Context) error {
	switch {
	case w.jobs < 1 || w.jobs > maxJobs:
		return fmt.Errorf("--jobs takes 1 to %d", maxJobs)
	case !(w.idle >= 0 && w.idle <= 1e9):
		return errors.New("--idle takes 0 to 1e9 seconds")
	}
	build, err := sharedBuild()
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	host, _ := os.Hostname() // it is only for people
	flyer := &queue.Worker{
		Name: fmt.Sprintf("%s/%d", host, os.Getpid()), Build: build, Jobs: w.jobs, Idle: time.Duration(w.idle * float64(time.Second)),
		Notify: tellLine,
	}
	if w.scripts {
		flyer.Script = receiveScript
	}
	w.url = cmp.Or(w.url, os.Getenv(natsVariable), "nats://"+queue.DefaultAddr)
	conn, err := w.connect(ctx, flyer)
	if err == nil {
		defer conn.Close()
		tell("connected to %s; waiting for runs", queue.Redact(w.url))
		err = flyer.Work(ctx, conn)
		tell("flew %d runs", flyer.Flown.Load())
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case err == nil && flyer.Refused && flyer.Flown.Load() == 0:
		return errFailed
	}
	return err
}

// connect waits for the server, since workers are often started first.
func (w *worker) connect(ctx context.Context, flyer *queue.Worker) (*queue.Conn, error) {
	for began, told := time.Now(), false; ; told = true {
		conn, err := queue.Connect(w.url, flyer.Notify)
		if !errors.Is(err, queue.ErrUnreachable) || flyer.Idle > 0 && time.Since(began) > flyer.Idle {
			return conn, err
		}
		if !told {
			tell("%v; waiting for one", err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Second / 2):
		}
	}
}

// sharedBuild is what a sweep and its workers must have in common.
func sharedBuild() (string, error) {
	build := record.ThisBuild()
	if build.Binary == "" {
		return "", errors.New("this program cannot read its own file, so it cannot show that a sweep and a worker are the same build")
	}
	return build.String(), nil
}
