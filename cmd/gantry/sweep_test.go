package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// ownCache keeps journals, tokens and what a killed process leaves out of the user's folders.
func ownCache(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "TMPDIR"} {
		t.Setenv(name, dir)
	}
	return dir
}

// awaitRows waits until a journal under a folder has so many rows, or its sweep has ended.
func awaitRows(t *testing.T, sweep *daemon, dir string, rows int) {
	t.Helper()
	for late := time.After(hangTime); ; {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.sweep"))
		for _, path := range paths {
			if text, _ := os.ReadFile(path); bytes.Count(text, []byte("\n")) > rows {
				return
			}
		}
		select {
		case <-time.After(2 * time.Millisecond): // a file has no event to wait on
		case <-sweep.ended:
			return
		case <-late:
			t.Fatalf("there are not yet %d rows:\n%s", rows, sweep.text())
		}
	}
}

func (d *daemon) status(t *testing.T) int {
	t.Helper()
	select {
	case <-d.ended:
	case <-time.After(hangTime):
		t.Fatalf("%v has not ended:\n%s", d.Args, d.text())
	}
	return d.ProcessState.ExitCode()
}

func TestSweepHasTheSameBytesWhateverIsKilled(t *testing.T) {
	dir := ownCache(t)
	sweep := []string{"sweep", "orbit", "--vary", "wind.speed=uniform(0,20)", "--vary", "part.pod.mass*=normal(1,0.1)", "--for", "20", "--runs", "120", "--csv", "-"}
	want, _ := run(t, 0, sweep...)
	finish := func(t *testing.T, d *daemon) {
		if d.status(t) != 0 || d.data.String() != want || strings.Count(want, "\n") != 121 {
			t.Errorf("its rows differ from those of a sweep left in peace:\n%s", d.text())
		}
	}

	t.Run("the sweep", func(t *testing.T) {
		cache, err := sweepCache()
		check(t, err)
		for i, stop := range []os.Signal{os.Interrupt, os.Kill} {
			d := startDaemon(t, dir, append(sweep, "--jobs", "1")...)
			if awaitRows(t, d, cache, 10*(i+1)); d.Process.Signal(stop) != nil { // Windows can only kill
				d.kill()
			}
			if status := d.status(t); status == 0 {
				t.Skip("it was done before it could be stopped")
			} else if i == 0 && runtime.GOOS != "windows" && (status != exitInterrupted || d.data.Len() > 0) {
				t.Errorf("status %d after Ctrl-C:\n%s", status, d.text())
			}
		}
		if _, said := run(t, 0, append(sweep, "--seed", "2", "--runs", "1")...); strings.Contains(said, "already") {
			t.Errorf("another sweep said %q", said)
		}
		d := startDaemon(t, dir, sweep...)
		d.await(t, "runs are done already")
		finish(t, d)
		if left, err := os.ReadDir(cache); err != nil || len(left) > 0 {
			t.Errorf("the cache still has %v: %v", left, err)
		}
	})

	t.Run("the server and a worker", func(t *testing.T) {
		// The server is that of another sweep, which stays since the workers refuse its script.
		other := []string{"sweep", "pad", "--jobs", "0", "--listen", "127.0.0.1:0", "--", "script"}
		server := startDaemon(t, dir, other...)
		address := server.await(t, "--nats nats://")
		worker := startDaemon(t, t.TempDir(), "worker", "--nats", address, "--jobs", "2")
		server.await(t, "--allow-scripts")
		d := startDaemon(t, dir, append(sweep, "--nats", address, "--jobs", "0", "--journal", "shared.sweep")...)
		awaitRows(t, d, dir, 10)
		worker.kill()
		startDaemon(t, t.TempDir(), "worker", "--nats", address)
		awaitRows(t, d, dir, 50)
		server.kill()
		other[5] = address
		startDaemon(t, dir, other...)
		finish(t, d)
	})
}

const drop = `SCENARIO { BODY { name = Kerbin
		TERRAIN { file = N00E010.hgt } }
	VESSEL { craft = dropper
		latitude = 0.5
		longitude = 10.5
		altitude = 3000
		CONTROLS { stage = true } } }`

func TestWorkersNeedNoFiles(t *testing.T) {
	dir := ownCache(t)
	check(t, os.CopyFS(dir, os.DirFS("../../examples/plugins/drogue")))
	check(t, os.WriteFile(filepath.Join(dir, "drogue.wasm"), read(t, "../../internal/sandbox/testdata/drogue-abi1.wasm"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "N00E010.hgt"), bytes.Repeat([]byte{0x03, 0xe8}, 1201*1201), 0o666)) // level, at 1000 m
	check(t, os.WriteFile(filepath.Join(dir, "drop.txt"), []byte(drop), 0o666))
	sweep := []string{
		"sweep", filepath.Join(dir, "drop.txt"), "--gamedata", dir, "--vary", "part.drogue.ExampleDrogue.area=1,8", "--for", "10", "--csv", "-",
		"--signals", "flight.verticalSpeed", "--expect", "abs(flight.altitude - flight.radarAltitude - 1000) < 5",
	}
	want, _ := run(t, 0, sweep...)
	if lines := strings.Split(want, "\n"); strings.Split(lines[1], ",")[4] == strings.Split(lines[2], ",")[4] {
		t.Errorf("the plug-in's field makes no difference:\n%s", want)
	}
	d := startDaemon(t, dir, append(sweep, "--jobs", "0", "--listen", "127.0.0.1:0")...)
	address := d.await(t, "--nats ")
	for _, name := range []string{"drogue.wasm", "parts.cfg", "N00E010.hgt", "drop.txt"} {
		check(t, os.Remove(filepath.Join(dir, name)))
	}
	startDaemon(t, t.TempDir(), "worker", "--nats", address)
	if d.status(t) != 0 || d.data.String() != want {
		t.Errorf("a worker gave\n%s%s\nwant\n%s", &d.data, d.text(), want)
	}
}

// pythonsFigures prints, for each column of numbers in a CSV, what Python's own module makes of it.
const pythonsFigures = `
import csv, json, statistics as s, sys
rows, out = list(csv.DictReader(open(sys.argv[1]))), {}
for name in sys.argv[2:]:
    x = [float(r[name]) for r in rows if r[name]]
    cuts = s.quantiles(x, n=100, method="inclusive")
    out[name] = {"count": len(x), "mean": s.fmean(x), "deviation": s.stdev(x), "min": min(x), "max": max(x)}
    out[name].update({"p%d" % p: cuts[p - 1] for p in (1, 5, 25, 50, 75, 95, 99)})
json.dump(out, sys.stdout)`

func sweepsPython(t *testing.T) string {
	python, err := exec.LookPath("python3")
	if err != nil && os.Getenv("GANTRY_REQUIRE_DATA") == "" {
		t.Skip("python3 is not installed")
	}
	check(t, err)
	return python
}

// setsThrottle names no port, so it must be led to its own run's world.
const setsThrottle = `
import krpc, os, time
krpc.connect().space_center.active_vessel.control.throttle = float(os.environ["LEVER"])
time.sleep(1)`

func TestSweepsScriptsEachReachTheirOwnWorld(t *testing.T) {
	python := sweepsPython(t)
	client, err := filepath.Abs("../../internal/host/script/testdata/client")
	check(t, err)
	t.Setenv("PYTHONPATH", client)
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	rows, _ := run(t, 0, "sweep", "pad", "--vary", "env.LEVER=0.25,0.75", "--jobs", "2", "--journal", "j", "--csv", "-",
		"--expect", "time >= 1", "--signals", "control.throttle", "--", python, "-c", setsThrottle)
	if !regexp.MustCompile(`\n1,0.25,ok,[\d.]+,0.25,\n2,0.75,ok,[\d.]+,0.75,\n$`).MatchString(rows) {
		t.Error(rows)
	}
}

func TestSweepsFiguresArePythons(t *testing.T) {
	python := sweepsPython(t)
	path, names := filepath.Join(t.TempDir(), "runs.csv"), []string{"wind.speed", "flight.longitude", "max(flight.dynamicPressure)"}
	text, _ := run(t, exitFailed, "sweep", "orbit", "--vary", "wind.speed=normal(10,8)", "--for", "6", "--runs", "83", "--csv", path, "--json", "--journal", "j")
	out, err := exec.Command(python, append([]string{"-c", pythonsFigures, path}, names...)...).Output()
	check(t, err)
	var ours struct{ Columns []map[string]any }
	var theirs map[string]map[string]float64
	check(t, json.Unmarshal([]byte(text), &ours))
	check(t, json.Unmarshal(out, &theirs))
	for _, name := range names {
		column := ours.Columns[slices.IndexFunc(ours.Columns, func(c map[string]any) bool { return c["name"] == name })]
		for figure, want := range theirs[name] {
			if got := column[figure].(float64); len(theirs[name]) != 12 || math.Abs(got-want) > 1e-12*math.Abs(want) {
				t.Errorf("the %s of %s is %v; Python has %v", figure, name, got, want)
			}
		}
	}
}
