// Gantry simulates vehicles built from parts, in real time or flat out, and lets anything plug into them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gantry-sim/gantry/internal/report"
)

// Exit statuses.
const (
	exitFailed      = 1 // an expectation was not met
	exitUsage       = 2 // bad usage or unreadable input
	exitInterrupted = 130
)

// errFailed ends a command whose failures have been told already.
var errFailed = errors.New("failed")

func main() {
	args, fromExplorer := os.Args[1:], mousetrap.StartedByExplorer()
	if runtime.GOOS == "windows" {
		mendFolders(args)
	}
	if cobra.MousetrapHelpText = ""; fromExplorer { // cobra would refuse to run
		args = clicked(args)
	}
	root := newRoot()
	root.SetArgs(args)
	status := exitStatus(root.Execute())
	if fromExplorer && (status != 0 || args[0] != "serve") {
		holdWindow()
	}
	os.Exit(status)
}

// exitStatus tells the error, unless that has been done.
func exitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, context.Canceled):
		tell("gantry: interrupted")
		return exitInterrupted
	}
	tell("gantry: %v", err)
	return exitUsage
}

// interruptible turns the first Ctrl-C into the end of a context, for work that has something to
// finish. Anywhere else, and the second time, Ctrl-C ends the program at once.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
		// A terminal that closes may send two, and the second must not cut the ending short.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// tell prints a message for the user. Data goes to standard output instead.
func tell(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(os.Stderr, report.Plain(line))
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "gantry",
		Short: "Simulate vehicles built from parts, and plug anything into them",
		Example: `  gantry serve
  gantry fly orbit --expect "orbit.periapsis > 70000" --plot ascent.png
  gantry craft "My Rocket.craft" --gamedata GameData`,
		SilenceUsage: true, SilenceErrors: true,
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		root.Version = info.Main.Version
	}
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if bad := (*pflag.InvalidValueError)(nil); errors.As(err, &bad) && bad.GetFlag().Value.Type() == "float64" {
			return fmt.Errorf("--%s takes a number such as 1.5, with no unit, not %q", bad.GetFlag().Name, bad.GetValue())
		}
		return fmt.Errorf("%w; see \"%s --help\"", err, c.CommandPath())
	})
	in := new(inputs)
	in.register(root.PersistentFlags())
	root.AddCommand(serveCommand(in), flyCommand(in), runCommand(in), replayCommand(in), craftCommand(in), partsCommand(in), signalsCommand(in), cfgCommand(in), checkCommand(in))
	root.AddCommand(slices.Concat(channelCommands(in), multiplayerCommands(in), serialCommands(in))...)
	root.AddCommand(sweepCommand(in), workerCommand())
	root.AddCommand(pluginCommand(), proxyCommand(), universeCommand(in), arenaCommand(in))
	return root
}

// arguments checks their number, and explains in the command's own terms.
func arguments(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("usage: %s", c.UseLine())
		case len(args) > most && slices.Contains(args, "#"):
			return errors.New(`this shell has no comments; leave out the "#" and what follows it`)
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; put double quotes round a name or expression that has spaces\nusage: %s", args[most], c.UseLine())
		}
		return nil
	}
}
