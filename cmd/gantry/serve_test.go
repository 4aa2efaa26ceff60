package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// server is a running `gantry serve`.
type server struct {
	*exec.Cmd
	url      string
	messages *bufio.Scanner
}

func startServer(tb testing.TB, program string, args ...string) *server {
	tb.Helper()
	return startCommand(tb, program, "serve", args...)
}

func startCommand(tb testing.TB, program, command string, args ...string) *server {
	tb.Helper()
	args = append([]string{command, "--http", "127.0.0.1:0", "--set", "gauge.listen=127.0.0.1:0"}, args...)
	s := &server{Cmd: exec.CommandContext(tb.Context(), program, args...)}
	s.Dir = tb.TempDir() // away from any gantry.ini
	stderr, err := s.StderrPipe()
	check(tb, err)
	check(tb, s.Start())
	tb.Cleanup(s.kill)
	s.messages = bufio.NewScanner(stderr)
	s.url = s.await(tb, "Cockpit: ")
	return s
}

func (s *server) kill() {
	_ = s.Process.Kill() // it may have ended already
	_ = s.Wait()
}

// await reads messages until one has the text, and returns the rest of its line.
func (s *server) await(tb testing.TB, text string) string {
	tb.Helper()
	var seen []string
	for s.messages.Scan() {
		if _, rest, found := strings.Cut(s.messages.Text(), text); found {
			return rest
		}
		seen = append(seen, s.messages.Text())
	}
	tb.Fatalf("gantry ended without saying %q: %q", text, seen)
	return ""
}

func (s *server) get(tb testing.TB, path string, answer any) {
	tb.Helper()
	response, err := http.Get(s.url + path)
	check(tb, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		tb.Fatalf("%s: %s", path, response.Status)
	}
	check(tb, json.NewDecoder(response.Body).Decode(answer))
}

func TestServeFliesToOrbitAndStopsCleanly(t *testing.T) {
	s := startServer(t, "gantry", "--warp", "1000")
	s.await(t, "Gauges:  udp 127.0.0.1:")
	s.await(t, "Autopilot: done")
	var signals map[string]any
	s.get(t, "api/v1/vessels/active/signals", &signals)
	if periapsis, _ := signals["orbit.periapsis"].(float64); periapsis < 70000 || signals["sim.warp"] != 1000.0 {
		t.Errorf("periapsis %g m, at warp %v", periapsis, signals["sim.warp"])
	}
	if runtime.GOOS != "windows" { // where one process cannot send another a Ctrl-C
		check(t, s.Process.Signal(os.Interrupt))
		check(t, s.Wait())
	}
}

func TestHangUpEndsARecordingCleanly(t *testing.T) {
	if runtime.GOOS == "windows" || signal.Ignored(syscall.SIGHUP) {
		t.Skip("SIGHUP cannot be sent here")
	}
	path := filepath.Join(t.TempDir(), "r.mcap")
	s := startServer(t, "gantry", "pad", "--record", path)
	s.fly(t, 0.1)
	if _, said := run(t, exitUsage, "fly", "pad", "--for", "1", "--record", path); !strings.Contains(said, "another run is recording") {
		t.Errorf("a second run said %q", said)
	}
	check(t, s.Process.Signal(syscall.SIGHUP))
	check(t, s.Wait())
	if !strings.HasSuffix(string(read(t, path)), "\x89MCAP0\r\n") {
		t.Error("the recording has no end")
	}
}

func TestQuickloadTellsBodiesApart(t *testing.T) {
	for _, tc := range []struct{ saved, served, want string }{
		{"", "Mun", "there is no quicksave"}, {"Mun", "", "there is no quicksave"}, {"Mun", "mun", "applied"},
	} {
		path := filepath.Join(t.TempDir(), "quick.cfg")
		run(t, 0, "fly", "orbit", "--body", tc.saved, "--for", "0", "--save", path)
		s := startServer(t, "gantry", "orbit", "--body", tc.served, "--set", "save.quick="+path)
		s.post(t, `{"sim.quickload": true}`, tc.want)
		s.kill()
	}
}

func TestInterruptedFlightKeepsItsRows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another a Ctrl-C")
	}
	c := exec.CommandContext(t.Context(), "gantry", "fly", "probe", "--for", "1e9", "--signals", "orbit.body", "--csv", "-")
	stdout, err := c.StdoutPipe()
	check(t, err)
	check(t, c.Start())
	_, err = stdout.Read(make([]byte, 1))
	check(t, err)
	check(t, c.Process.Signal(os.Interrupt))
	rows, err := io.ReadAll(stdout)
	check(t, err)
	if err := c.Wait(); c.ProcessState.ExitCode() != exitInterrupted || !strings.HasSuffix(string(rows), ",Kerbin\n") {
		t.Errorf("%v; the rows end in %q", err, rows[max(0, len(rows)-20):])
	}
}

// built returns the program itself, without the tests' code: $GANTRY, or a fresh build.
func built(tb testing.TB) string {
	if program := os.Getenv("GANTRY"); program != "" {
		return program
	}
	program := filepath.Join(tb.TempDir(), "gantry.exe")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
	return program
}

// BenchmarkServeStart reports the time from the start of the process to its first answer and, on
// Linux, its peak resident memory after a second of frames. The targets are 100 ms and 50 MB.
func BenchmarkServeStart(b *testing.B) {
	program := built(b)
	var waited time.Duration
	var peak float64
	for b.Loop() {
		start := time.Now()
		s := startServer(b, program)
		s.get(b, "healthz", new(any))
		waited += time.Since(start)
		s.watchForASecond(b)
		if runtime.GOOS == "linux" {
			peak = max(peak, s.megabytes(b, "VmHWM"))
		}
		s.kill()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(waited.Seconds()*1000/float64(b.N), "ms-to-answer")
	if peak > 0 {
		b.ReportMetric(peak, "peak-MB")
	}
}

// watchForASecond asks for what a cockpit shows: the vessel's signals and the extras.
func (s *server) watchForASecond(tb testing.TB) {
	var signals map[string]any
	s.get(tb, "api/v1/vessels/active/signals", &signals)
	var names []string
	for name := range signals {
		if !strings.HasPrefix(name, "part.") {
			names = append(names, name)
		}
	}
	socket, _, err := websocket.Dial(tb.Context(), s.url+"api/v1/frames", nil)
	check(tb, err)
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(-1)
	request, err := json.Marshal(map[string]any{"type": "subscribe", "signals": names, "rate": 50, "extras": []string{"markers", "stages", "map", "log"}})
	check(tb, err)
	check(tb, socket.Write(tb.Context(), websocket.MessageText, request))
	for clock := 0.0; clock < 1; {
		_, data, err := socket.Read(tb.Context())
		check(tb, err)
		var message struct {
			Clock float64
			Error string
		}
		check(tb, json.Unmarshal(data, &message))
		if clock = message.Clock; message.Error != "" {
			tb.Fatal(message.Error)
		}
	}
}

// megabytes reads one line of what Linux says of the process.
func (s *server) megabytes(tb testing.TB, line string) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	check(tb, err)
	_, rest, _ := strings.Cut(string(text), line+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	check(tb, err)
	return kibibytes * 1024 / 1e6
}
