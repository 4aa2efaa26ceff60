package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/host/script"
	"github.com/gantry-sim/gantry/internal/report"
	"github.com/gantry-sim/gantry/internal/sweep"
)

// scriptFlyer has a plan's command fly each run, from a folder. What the script prints goes to out; if that is
// nil, only the last line of its errors is kept, for a row that fails.
func scriptFlyer(plan sweep.Plan, dir string, out io.Writer, notify func(string)) sweep.Script {
	var told sync.Map
	return func(ctx context.Context, run *flatout.Run, env []string) (ending flatout.Ending, failure, err error) {
		var last lastLine
		o := script.Options{
			Command: plan.Command, Dir: dir, Env: env, Stdout: out, Stderr: cmp.Or(out, io.Writer(&last)), FreePorts: true,
			Timeout: time.Duration(plan.Timeout * float64(time.Second)),
			Notify: func(message string) {
				const kind = 24 // bytes that tell notes apart, before any port or time
				if _, again := told.LoadOrStore(message[:min(len(message), kind)], nil); !again {
					notify("note: " + message)
				}
			},
		}
		run.World.Warp = 1
		result, err := script.Fly(ctx, run, o)
		if ctx.Err() != nil || errors.As(err, new(*net.OpError)) || errors.As(err, new(*fs.PathError)) || errors.As(err, new(*exec.Error)) {
			return 0, nil, cmp.Or(ctx.Err(), err) // of this machine, not of the run
		}
		if failure = cmp.Or(err, result.Failure); failure != nil && result.Ending == flatout.Finished && last.String() != "" {
			failure = fmt.Errorf("%w: %s", failure, &last)
		}
		return flatout.Finished, failure, nil // the failure covers every ending that is one
	}
}

// lastLine keeps the end of what is written to it, which is where Python puts its exception.
type lastLine struct{ tail []byte }

func (l *lastLine) Write(b []byte) (int, error) {
	const most = 500
	l.tail = append(l.tail, b[max(0, len(b)-most):]...)
	l.tail = l.tail[max(0, len(l.tail)-most):]
	return len(b), nil
}

func (l *lastLine) String() string {
	text := bytes.TrimSpace(l.tail)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}

// receiveScript lays out a sweep's script on a worker, in a new folder.
func receiveScript(in *sweep.Inputs) (_ sweep.Script, done func(), _ error) {
	dir, err := os.MkdirTemp("", "gantry-worker-")
	if err != nil {
		return nil, nil, err
	}
	done = func() { _ = os.RemoveAll(dir) }
	if err := cmp.Or(sweep.WriteFiles(dir, in.Files), script.Check(in.Plan.Command, dir)); err != nil {
		done()
		return nil, nil, err
	}
	tellLine(fmt.Sprintf("running %q in %s", in.Plan.Command, dir))
	return scriptFlyer(in.Plan, dir, nil, tellLine), done, nil
}

// tellLine is tell for text from elsewhere, which must not pass for more than one message.
func tellLine(text string) { tell("%s", report.Plain(text)) }
