package main

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// run runs gantry to its end, and wants a status.
func run(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages strings.Builder
	c := exec.CommandContext(t.Context(), "gantry", args...)
	c.Dir, c.Stdout, c.Stderr = t.TempDir(), &out, &messages
	if err := c.Run(); c.ProcessState.ExitCode() != status {
		t.Fatalf("gantry %q: %v; want status %d\n%s", args, err, status, &messages)
	}
	return out.String(), messages.String()
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

// post sends controls, and wants an answer that has the text.
func (s *server) post(t *testing.T, controls, want string) {
	t.Helper()
	response, err := http.Post(s.url+"api/v1/vessels/active/controls", "application/json", strings.NewReader(controls))
	check(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || !strings.Contains(string(answer), want) {
		t.Fatalf("%s: %s, %v; want %q", controls, answer, err, want)
	}
}

func (s *server) signals(t *testing.T) (signals map[string]any) {
	t.Helper()
	s.get(t, "api/v1/vessels/active/signals", &signals)
	return signals
}

func (s *server) time(t *testing.T) float64 {
	t.Helper()
	return s.signals(t)["time"].(float64)
}

// fly returns once some more simulated seconds have passed.
func (s *server) fly(t *testing.T, seconds float64) {
	t.Helper()
	for until := s.time(t) + seconds; s.time(t) < until; {
		time.Sleep(10 * time.Millisecond) // within the API's rate limit
	}
}

func TestServedSessionReplaysToTheSameBytes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another a Ctrl-C")
	}
	recording, replayed := filepath.Join(t.TempDir(), "r.mcap"), filepath.Join(t.TempDir(), "replayed.cfg")
	s := startServer(t, "gantry", "probe", "--record", recording)
	for _, step := range []struct {
		controls string
		seconds  float64
	}{
		{`{"control.throttle": 0.3, "control.stage": true, "control.pitch": 0.1, "sim.warp": 20}`, 2},
		{`{"control.throttle": 0, "control.pitch": 0, "sim.quicksave": true}`, 1},
		{`{"sim.warp": 20000}`, 2000},
		{`{"sim.warp": 10, "sim.revert": true}`, 1},
		{`{"sim.quickload": true}`, 1},
		{`{"control.roll": -1, "control.sas": true}`, 1},
		{`{"sim.paused": true, "sim.quicksave": true}`, 0},
	} {
		s.post(t, step.controls, "applied")
		s.fly(t, step.seconds)
	}
	last := s.signals(t)
	check(t, s.Process.Signal(os.Interrupt))
	check(t, s.Wait())

	_, messages := run(t, 0, "replay", recording, "--save", replayed, "--plot", replayed+".svg")
	if !bytes.Equal(read(t, replayed), read(t, filepath.Join(s.Dir, "quicksave.cfg"))) || strings.Contains(messages, "note:") {
		t.Errorf("the replay did not end as the session did:\n%s", messages)
	}
	for _, want := range []string{`"ticks":500,"count":`, `{"source":"web","vessel":"wren","name":"control.throttle","number":0.3}`} {
		if !bytes.Contains(read(t, recording), []byte(want)) {
			t.Errorf("the recording lacks %s", want)
		}
	}

	live := startCommand(t, "gantry", "replay", recording, "--serve", "--warp", "100000")
	live.post(t, `{"control.throttle": 1}`, "this is a replay")
	live.await(t, "The replay has ended")
	live.post(t, `{"sim.warp": 10}`, "applied")
	for name, got := range live.signals(t) {
		if got != last[name] {
			t.Errorf("played live, %s ends as %v; want %v", name, got, last[name])
		}
	}
}

func TestKilledRecordingOpensUpToItsLastSecond(t *testing.T) {
	recording := filepath.Join(t.TempDir(), "r.mcap")
	s := startServer(t, "gantry", "orbit", "--record", recording)
	s.post(t, `{"control.lights": true}`, "applied")
	s.fly(t, 2)
	seen := s.time(t)
	s.kill()
	out, messages := run(t, 0, "replay", recording, "--json", "--expect", "control.lights")
	var end struct{ Time float64 }
	check(t, json.Unmarshal([]byte(out), &end))
	if end.Time < seen-1 || !strings.Contains(messages, "was cut short") || strings.Contains(messages, "stored signals") {
		t.Errorf("killed at %g s, it replays to %g s:\n%s", seen, end.Time, messages)
	}
}

func TestQuicksaveFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "quick.cfg")
	start := func(scenario string) *server { return startServer(t, "gantry", scenario, "--set", "save.quick="+path) }
	s := start("probe")
	s.post(t, `{"sim.quickload": true}`, "there is no quicksave yet")
	s.post(t, `{"control.lights": true, "sim.paused": true, "sim.quicksave": true}`, "applied")

	start("pad").post(t, `{"sim.quickload": true}`, `is one of \"probe\"`)
	later := start("probe")
	if later.post(t, `{"sim.quickload": true}`, "applied"); later.signals(t)["control.lights"] != true {
		t.Error("a later run did not get the file's quicksave")
	}
	if resumed := start(path).signals(t); resumed["control.lights"] != true || resumed["sim.paused"] != false {
		t.Error("the quicksave was not served, or not running")
	}

	check(t, os.WriteFile(path, []byte("my notes"), 0o666))
	s.post(t, `{"sim.quicksave": true}`, "this is not a Gantry save")
	s.await(t, "the quicksave is kept only in memory")
	if string(read(t, path)) != "my notes" {
		t.Error("a file that was not a save has been replaced")
	}
}
