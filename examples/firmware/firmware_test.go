//go:build linux

package firmware_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/host/hosttest"
	"github.com/gantry-sim/gantry/internal/link/uart2"
	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/settings"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// The sketch's pins.
const (
	horn, reverserUp, lights    = 4, 8, 10
	speedMeter, pipeMeter       = 5, 6
	breakerLamp, linkLamp       = 11, 13
	controller, trainBrake, end = 14, 15, 16
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compile(t *testing.T) string {
	if _, err := exec.LookPath("cc"); err != nil && os.Getenv("GANTRY_REQUIRE_DATA") == "" {
		t.Skip("SKIPPED: there is no C compiler")
	}
	program := filepath.Join(t.TempDir(), "board")
	out, err := exec.Command("cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error",
		"-o", program, "-Itestdata", "testdata/board.c", "desk/hp2.c", "testdata/sketch.c").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// board is the sketch, running at the far end of a pty.
type board struct {
	inputs  io.Writer
	outputs [end]atomic.Int32
	unplug  func()
}

// plug starts a board, and makes port lead to it.
func plug(t *testing.T, program, port string) *board {
	line, tty, err := pty.Open()
	must(t, err)
	_, err = term.MakeRaw(int(tty.Fd())) // or the pty would echo, which no wire does
	must(t, err)
	must(t, os.Symlink(tty.Name(), port))
	cmd, b := exec.Command(program), new(board)
	cmd.ExtraFiles, cmd.Stderr = []*os.File{line}, os.Stderr
	b.inputs, err = cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	must(t, line.Close())
	read := make(chan struct{})
	go func() {
		defer close(read)
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			var pin, level int32
			if _, err := fmt.Sscan(lines.Text(), &pin, &level); err == nil {
				b.outputs[pin].Store(level)
			}
		}
	}()
	b.unplug = func() {
		_, _, _ = cmd.Process.Kill(), os.Remove(port), tty.Close() // the second time, they are gone
		<-read
		_ = cmd.Wait()
	}
	t.Cleanup(b.unplug)
	return b
}

func (b *board) set(pin, level int) { fmt.Fprintln(b.inputs, pin, level) }

type bench struct {
	t    *testing.T
	host *host.Host
	link *uart2.Link
}

func (b bench) until(what string, done func() bool) {
	b.t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			b.t.Fatalf("no %s: %+v", what, b.link.Status())
		}
	}
}

func (b bench) reads(name, want string) {
	b.t.Helper()
	b.until(name+" of "+want, func() bool {
		var got signal.Value
		b.host.View(func(v sim.View) { got, _ = v.Read("", name) })
		return got.String() == want
	})
}

func (b bench) shows(desk *board, pin int, lo, hi int32) {
	b.t.Helper()
	b.until(fmt.Sprint("level on pin ", pin), func() bool { level := desk.outputs[pin].Load(); return lo <= level && level <= hi })
}

func (b bench) set(name, value string) {
	must(b.t, b.host.Do(b.t.Context(), sim.Command{Name: name, Value: signal.Str(value)}))
}

func TestSketchDrivesATrain(t *testing.T) {
	program, port := compile(t), filepath.Join(t.TempDir(), "port")
	s, err := settings.Load(uart2.Keys, "", []string{`uart2="` + port + `"`, "uart2reconnect=0.1", "uart2timeout=100"})
	must(t, err)
	link, err := uart2.New(s, nil)
	must(t, err)
	b := bench{t, hosttest.Start(t, "shunting", link), link}

	desk := plug(t, program, port)
	b.shows(desk, linkLamp, 1, 1)
	b.shows(desk, breakerLamp, 1, 1)
	desk.set(trainBrake, 256)
	desk.set(reverserUp, 0)
	desk.set(lights, 0)
	desk.set(horn, 0)
	b.reads("cab.reverser", "1")
	b.reads("control.lights", "true")
	b.reads("cab.hornLow", "true")
	desk.set(horn, 1)
	b.reads("cab.hornLow", "false")
	b.shows(desk, pipeMeter, 127, 128) // 5 bar of 10
	b.set("cab.localBrake", "0")
	b.set("sim.warp", "5")
	desk.set(controller, 60)
	b.reads("cab.controller", "3")
	b.shows(desk, speedMeter, 5, 255)
	b.set("sim.warp", "1")
	b.until("diagnostics or round trip", func() bool {
		s := link.Status().Sessions[0]
		return s.Name == "reference desk" && s.RoundTrip > 0 && slices.Contains(s.Details, monitor.Detail{Name: "Watchdog resets", Value: "0"})
	})

	// The board outlives its session, and starts another.
	must(t, link.Act(port, "release"))
	b.reads("cab.controller", "0")
	b.reads("cab.trainBrake", "0.875")
	must(t, link.Act(port, "reconnect"))
	b.reads("cab.controller", "3")

	desk.unplug()
	b.reads("cab.controller", "0")
	desk = plug(t, program, port)
	desk.set(controller, 1023)
	b.reads("cab.controller", "43")
	for _, cause := range []string{"crc", "field", "symbol", "handle", "range", "access"} {
		if s := link.Status(); s.Errors[cause] > 0 {
			t.Errorf("%s: %s", cause, s.Latest[cause])
		}
	}
}
