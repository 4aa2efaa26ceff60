// Gauge is a small client of the gauge protocol (docs/gauge.md). It shows the sixteen values
// live, and takes the controls from flags and typed lines:
//
//	go run ./examples/gauge
//	go run ./examples/gauge -throttle 100 -sas on -stage
//	go run ./examples/gauge -listen :37868     (to find a server on another machine)
//
// It uses the standard library alone, so that you can copy this folder and make it your own.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "gauge:", err)
		os.Exit(2)
	}
}

type options struct {
	server, listen string
	count          int
	timeout        time.Duration
	inputs         [][]byte // to send once the server is found
}

func parseFlags(args []string, stderr io.Writer) (options, error) {
	var o options
	flags := flag.NewFlagSet("gauge", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.server, "server", "", "the server's `address` (default: this machine, or one that announces itself)")
	flags.StringVar(&o.listen, "listen", "", "listen for announces on this `address`; :37868 finds a server on another machine")
	flags.IntVar(&o.count, "count", 0, "stop after this many states")
	flags.DurationVar(&o.timeout, "timeout", 0, "fail after this long without a state, such as 5s")
	add := func(line string) error {
		messages, err := parseCommand(line)
		o.inputs = append(o.inputs, messages...)
		return err
	}
	for _, c := range controls {
		if c.name != "stage" {
			flags.Func(c.name, c.takes(), func(v string) error { return add(c.name + " " + v) })
		}
	}
	stage := flags.Bool("stage", false, "fire the next stage")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() > 0 {
		return o, fmt.Errorf("unexpected %q; name the server with -server", flags.Arg(0))
	}
	var err error
	if *stage {
		err = add("stage")
	}
	return o, err
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	o, err := parseFlags(args, stderr)
	if err != nil {
		return err
	}
	screen := newDisplay(stdout, stderr)
	defer screen.close()
	c, err := dial(o, screen.say)
	if err != nil {
		return err
	}
	defer func() { _ = c.conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = c.conn.Close() })()

	for n := 0; o.count <= 0 || n < o.count; n++ {
		values, err := c.nextState(o.timeout)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		if n == 0 {
			c.send(o.inputs...)
			go c.obey(stdin) // a read of the keyboard cannot be interrupted, so nothing waits for it
		}
		if err := screen.show(values); err != nil {
			return err
		}
	}
	return nil
}
