package script

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/flatout"
)

const example = "../../../examples/krpc/orbit.py"

// withoutSleeps runs the example so that it spins on its streams, as kRPC's own tutorial does.
const withoutSleeps = "import runpy, time; time.sleep = lambda _: None; runpy.run_path('" + example + "')"

// python runs against a stand-in for kRPC's client, or the real one if $GANTRY_KRPC_CLIENT names its folder.
func python(tb testing.TB, args ...string) Options {
	tb.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("GANTRY_PYTHON"), "python3"))
	if err != nil && os.Getenv("GANTRY_REQUIRE_DATA") == "" {
		tb.Skip("SKIPPED: python3 is not installed")
	} else if err != nil {
		tb.Fatal(err)
	}
	client := must(filepath.Abs(cmp.Or(os.Getenv("GANTRY_KRPC_CLIENT"), "testdata/client")))
	return Options{Command: append([]string{path}, args...), Env: []string{"PYTHONPATH=" + client, "PYTHONDONTWRITEBYTECODE=1"}}
}

func mustFly(tb testing.TB, run *flatout.Run, o Options) (Result, string) {
	tb.Helper()
	result, said, err := fly(tb.Context(), run, o)
	if err != nil || result.Failure != nil {
		tb.Fatalf("got %+v, %v\n%s", result, err, said)
	}
	return result, said
}

func TestEveryWaitGoesByTheWorldsClock(t *testing.T) {
	if _, said := mustFly(t, newRun(t, "krpc-hop"), python(t, "testdata/waits.py")); !strings.HasSuffix(strings.TrimSpace(said), "a thread outlived the script") {
		t.Errorf("the script did not get to its end:\n%s", said)
	}
}

func TestExampleReachesOrbit(t *testing.T) {
	if testing.Short() {
		t.Skip("a whole ascent is slow under the race detector")
	}
	run := newRun(t, "krpc-orbit")
	_, said := mustFly(t, run, python(t, example))
	if low, high := run.Source().Read("orbit.periapsis").Num, run.Source().Read("orbit.apoapsis").Num; low < 90e3 || high > 110e3 {
		t.Errorf("the orbit is %.0f by %.0f m; want 100 km, within 10\n%s", low, high, said)
	}
}

// Two threads fight over the throttle, so any change in their order changes the flight.
const rivals = `
import krpc, threading, time
conn = krpc.connect()
control = conn.space_center.active_vessel.control
speed = conn.add_stream(conn.gantry.read, "flight.surfaceSpeed")
def meddle():
    while True:
        time.sleep(0.03)
        control.throttle = time.time() % 1
threading.Thread(target=meddle, daemon=True).start()
control.activate_next_stage()
while True:
    control.throttle = speed() % 1
`

func TestSameScriptGetsTheSameFlight(t *testing.T) {
	var flights [2]string
	for i := range flights {
		run, sum := newRun(t, "krpc-orbit"), sha256.New()
		throttles := map[float64]bool{}
		run.Length, run.Sample = 5, func() error {
			throttles[run.Source().Read("control.throttle").Num] = true
			_, err := fmt.Fprintln(sum, run.Source().Read("flight.altitude").Num, run.Source().Read("vessel.mass").Num)
			return err
		}
		if result, _ := mustFly(t, run, python(t, "-c", rivals)); result.Ending != flatout.TimeUp || len(throttles) < 100 {
			t.Fatalf("got %+v, with %d settings of the throttle", result, len(throttles))
		}
		flights[i] = string(sum.Sum(nil))
	}
	if flights[0] != flights[1] {
		t.Error("the flights differ")
	}
}

// BenchmarkOrbitScript is a whole run of the example, with Python's start. The target is 30 times real time.
func BenchmarkOrbitScript(b *testing.B) {
	for _, tc := range [][]string{{"sleeping", example}, {"spinning", "-c", withoutSleeps}} {
		b.Run(tc[0], func(b *testing.B) {
			if testing.Short() && tc[0] == "spinning" {
				b.Skip("it takes several seconds")
			}
			var flown float64
			for b.Loop() {
				result, _ := mustFly(b, newRun(b, "krpc-orbit"), python(b, tc[1:]...))
				flown += result.Flown
			}
			b.ReportMetric(flown/b.Elapsed().Seconds(), "x-real-time")
		})
	}
}
