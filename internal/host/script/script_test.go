package script

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

const (
	actFlag  = "-act"
	hangTime = time.Minute
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// TestMain lets the test binary play a script, so that these tests need no shell.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == actFlag {
		os.Exit(act(os.Args[2:]))
	}
	os.Exit(m.Run())
}

func actor(steps ...string) []string {
	return append([]string{must(os.Executable()), actFlag}, steps...)
}

func act(steps []string) (status int) {
	for _, step := range steps {
		switch verb, object, _ := strings.Cut(step, "="); verb {
		case "fail":
			return 3
		case "die":
			_ = must(os.FindProcess(os.Getpid())).Kill()
		case "hang":
			time.Sleep(2 * hangTime)
		case "deaf":
			signal.Ignore(syscall.SIGTERM)
		case "sleep": // for ten of the world's seconds
			sleep := wire.Call{Service: []byte("Gantry"), Procedure: []byte("Sleep"), Arguments: []wire.Argument{{Value: wire.AppendDouble(nil, 10)}}}
			conn := must(net.Dial("tcp", net.JoinHostPort(os.Getenv("KRPC_ADDRESS"), os.Getenv("KRPC_RPC_PORT"))))
			for _, message := range [][]byte{wire.Hello{}.Append(nil), wire.Request{Calls: []wire.Call{sleep}}.Append(nil)} {
				must(conn.Write(wire.AppendString(nil, message)))
				var size [1]byte // both answers are short
				must(io.ReadFull(conn, size[:]))
				must(io.CopyN(io.Discard, conn, int64(size[0])))
			}
		case "spawn": // a child that holds a connection for as long as it lives
			child := exec.Command(must(os.Executable()), actFlag, "deaf", "hold="+object)
			ready := must(child.StdoutPipe())
			must(0, child.Start())
			must(ready.Read(make([]byte, 1)))
		case "hold":
			conn := must(net.Dial("tcp", object))
			fmt.Println()
			_, _ = conn.Read(make([]byte, 1))
		}
	}
	return 0
}

func newRun(tb testing.TB, scenario string) *flatout.Run {
	world := krpctest.World(tb, scenario)
	world.Warp = 1
	return &flatout.Run{World: world, Length: -1}
}

// transcript holds what a script printed, and Gantry's notes.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(b)
}

func fly(ctx context.Context, run *flatout.Run, o Options) (Result, string, error) {
	said := new(transcript)
	o.FreePorts, o.Stdout, o.Stderr = true, said, said
	o.Notify = func(message string) { _, _ = fmt.Fprintln(said, "note:", message) }
	if o.Timeout == 0 {
		o.Timeout = hangTime
	}
	result, err := Fly(ctx, run, o)
	return result, said.text.String(), err
}

func TestVerdicts(t *testing.T) {
	for _, tc := range []struct {
		name, steps, until string
		length             float64
		timeout            time.Duration
		ending             flatout.Ending
		flown              float64
		failure, note      string
	}{
		{name: "ends", steps: "sleep", length: -1, ending: flatout.Finished, flown: 10.02, note: "must take them from KRPC_RPC_PORT"},
		{name: "fails", steps: "sleep fail", length: -1, ending: flatout.Finished, flown: 10.02, failure: "exited with status 3"},
		{name: "crashes", steps: "die hang", length: -1, ending: flatout.Finished, failure: "the script ", note: "never connected"},
		{name: "hangs", steps: "hang", length: -1, ending: flatout.Finished, timeout: 50 * time.Millisecond, failure: "still running after 50ms"},
		{name: "time is up", steps: "sleep fail", length: 4, ending: flatout.TimeUp, flown: 4},
		{name: "condition", steps: "sleep sleep fail", length: -1, until: "time >= 12", ending: flatout.Reached, flown: 12},
	} {
		t.Run(tc.name, func(t *testing.T) {
			run := newRun(t, "krpc-hop")
			if run.Length = tc.length; tc.until != "" {
				run.Until = must(flatout.Condition(run.World, tc.until))
			}
			got, said, err := fly(t.Context(), run, Options{Command: actor(strings.Fields(tc.steps)...), Timeout: tc.timeout})
			if err != nil || got.Ending != tc.ending || got.Flown != tc.flown || (got.Failure == nil) != (tc.failure == "") ||
				!strings.Contains(fmt.Sprint(got.Failure), tc.failure) || !strings.Contains(said, tc.note) {
				t.Errorf("got %+v, %v; want %+v\n%s", got, err, tc, said)
			}
		})
	}
}

func TestNoChildOutlivesTheRun(t *testing.T) {
	for _, ending := range []string{"exit", "interrupt"} {
		t.Run(ending, func(t *testing.T) {
			listener := must(net.Listen("tcp", "127.0.0.1:0"))
			defer func() { _ = listener.Close() }()
			steps, want := []string{"spawn=" + listener.Addr().String()}, error(nil)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			interrupt := func() {}
			if ending == "interrupt" {
				steps, want, interrupt = append(steps, "hang"), context.Canceled, cancel
			}
			gone := make(chan error, 1)
			go func() {
				conn, err := listener.Accept()
				if err == nil {
					interrupt()
					_ = conn.SetDeadline(time.Now().Add(hangTime))
					_, err = conn.Read(make([]byte, 1))
					_ = conn.Close()
				}
				gone <- err
			}()
			if got, said, err := fly(ctx, newRun(t, "krpc-hop"), Options{Command: actor(steps...)}); !errors.Is(err, want) || got.Failure != nil {
				t.Fatalf("got %+v, %v; want the error %v\n%s", got, err, want, said)
			}
			if err := <-gone; errors.Is(err, os.ErrDeadlineExceeded) {
				t.Error("the script's child is still running")
			}
		})
	}
}

func TestCommandThatCannotRunIsExplained(t *testing.T) {
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "launch.py"), nil, 0o600))
	for command, want := range map[string]string{
		"":                  "no command",
		"no-such-program":   "no such program",
		"python3 launch.py": "separate words",
		"./launch.py":       "name its interpreter",
	} {
		if _, _, err := fly(t.Context(), newRun(t, "krpc-hop"), Options{Command: []string{command}, Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v; want %q", command, err, want)
		}
	}
}
