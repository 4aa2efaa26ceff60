package main

import (
	"fmt"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/link/peer"
	"github.com/gantry-sim/gantry/internal/settings"
)

func startHost(t *testing.T, args ...string) (s *server, address string) {
	t.Helper()
	s = startServer(t, "gantry", append(args, "--set", "multiplayer.listen=127.0.0.1:0")...)
	return s, s.await(t, "gantry join ")
}

// until waits for a signal of a vessel to pass a test.
func (s *server) until(t *testing.T, vessel, name string, test func(float64) bool) float64 {
	t.Helper()
	for end := time.Now().Add(2 * time.Minute); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		var signals map[string]any
		s.get(t, "api/v1/vessels/"+vessel+"/signals", &signals)
		if value, ok := signals[name].(float64); ok && test(value) {
			return value
		}
	}
	t.Fatalf("%s of %s never got there", name, vessel)
	return 0
}

func TestAPeerDrivesATrainOverLoopback(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another a Ctrl-C here")
	}
	const password = "multiplayer.password=open sesame"
	hosts, peers := filepath.Join(t.TempDir(), "host.mcap"), filepath.Join(t.TempDir(), "peer.mcap")
	host, address := startHost(t, "shunting", "--warp", "4", "--set", password, "--record", hosts)
	if _, said := run(t, exitUsage, "join", address, "--set", "multiplayer.password=open barley"); !strings.Contains(said, "the password is wrong") {
		t.Errorf("with the wrong password it said %q", said)
	}
	first := startCommand(t, "gantry", "join", address, "--name", "Ann", "--drive", "stork3", "--set", password)
	token, _, _ := strings.Cut(first.await(t, "--token "), " ")
	host.await(t, "Ann joined, and drives stork3")
	first.kill()

	ann := startCommand(t, "gantry", "join", address, "--token", token, "--set", password, "--record", peers)
	ann.await(t, "Ann drives stork3")
	ann.post(t, `{"sim.paused": true}`, "only the host")
	start := host.until(t, "stork3", "train.position", func(float64) bool { return true })
	ann.post(t, `{"cab.localBrake": 0, "cab.reverser": 1, "cab.controller": 4}`, "applied")
	host.until(t, "stork3", "train.position", func(at float64) bool { return at > start+1 })
	response, err := http.Post(ann.url+"api/v1/seats", "application/json", strings.NewReader(`{"vehicle": "none"}`))
	check(t, err)
	check(t, response.Body.Close())
	host.await(t, "Ann watches")
	ann.await(t, "Ann watches")
	host.until(t, "stork3", "train.speed", func(speed float64) bool { return speed == 0 })
	end := host.until(t, "stork3", "train.position", func(float64) bool { return true })
	ann.until(t, "stork3", "train.position", func(at float64) bool { return math.Abs(at-end) <= 0.2 })
	var seats any
	if ann.get(t, "api/v1/seats", &seats); fmt.Sprint(seats) != "map[seats:[map[away:false name:host vehicle:stork] map[away:false name:Ann vehicle:]] you:1]" {
		t.Errorf("the seats are %v", seats)
	}

	check(t, host.Process.Signal(os.Interrupt))
	ann.await(t, "The host has stopped.")
	check(t, ann.Wait())
	check(t, host.Wait())
	for _, path := range []string{hosts, peers} {
		if _, said := run(t, 0, "replay", path); strings.Contains(said, "stored") || !strings.Contains(said, "Ann watches") {
			t.Errorf("replaying %s: %s", path, said)
		}
	}
}

func TestAHostCannotNameAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "own.cfg")
	check(t, os.WriteFile(path, []byte("SCENARIO\n{\nname = "+path+"\nVESSEL\n{\ncraft = heron\n}\n}\n"), 0o600))
	_, address := startHost(t, path)
	if _, said := run(t, exitUsage, "join", address); !strings.Contains(said, "is not built in") {
		t.Errorf("it said %q", said)
	}
	if _, said := run(t, exitUsage, "join", address, "freight", "--http", "off", "--set", "gauge.listen=off"); !strings.Contains(said, "no railway") {
		t.Errorf("with another world it said %q", said)
	}
	startCommand(t, "gantry", "join", address, path).await(t, "peer watches")
}

func TestAPeerMovesOffPortsThatAreInUse(t *testing.T) {
	busy, err := net.ListenPacket("udp", "127.0.0.1:0")
	check(t, err)
	defer busy.Close()
	defer func(usual []settings.Key) { keys = usual }(keys)
	keys = slices.Clone(keys)
	keys[slices.IndexFunc(keys, func(k settings.Key) bool { return k.Name == "gauge.listen" })].Default = busy.LocalAddr().String()

	s := &serving{inputs: new(inputs), client: new(peer.Client)}
	check(t, s.load())
	world, err := s.catalog.Open("probe")
	check(t, err)
	wired, err := s.openWhereFree(world)
	check(t, err)
	defer wired.close()
	if banner := strings.Join(wired.banner, "\n"); !strings.Contains(banner, "Gauges:  udp") || strings.Contains(banner, busy.LocalAddr().String()) {
		t.Errorf("the banner is %s", banner)
	}
}
