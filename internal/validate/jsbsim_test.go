package validate

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/gantry-sim/gantry/internal/outside"
)

const (
	flightTime = 2000 // s
	steps      = (flightTime - 1) * 50
)

// stepCost runs a program for the whole flight and for one second, and returns the processor time of
// a step in µs, with what the long run printed.
func stepCost(b *testing.B, program string, args func(seconds string) []string) (float64, string) {
	run := func(seconds int) (float64, string) {
		c := exec.Command(program, args(strconv.Itoa(seconds))...)
		c.Env = append(os.Environ(), "JSBSIM_DEBUG=0", "GOMAXPROCS=1")
		out, err := c.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %v\n%s", c, err, out)
		}
		return float64((c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Microseconds()), string(out)
	}
	long, out := run(flightTime)
	short, _ := run(1)
	return (long - short) / steps, out
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkBesideJSBSim flies JSBSim's Cessna and Gantry's Gull in turn, each in cruise at 50 Hz.
func BenchmarkBesideJSBSim(b *testing.B) {
	root := outside.Path(b, "jsbsim")
	jsbsim, err := exec.LookPath(cmp.Or(os.Getenv("JSBSIM"), "JSBSim"))
	if err != nil {
		b.Skip("SKIPPED: JSBSim is not on the path; set JSBSIM to its program")
	}
	gantry := filepath.Join(b.TempDir(), "gantry.exe")
	if out, err := exec.Command("go", "build", "-o", gantry, "../../cmd/gantry").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var theirs, ours []float64
	for b.Loop() {
		cost, out := stepCost(b, jsbsim, func(seconds string) []string {
			return []string{"--root=" + root, "--script=scripts/cruise.xml", "--end=" + seconds}
		})
		if theirs = append(theirs, cost); !regexp.MustCompile(`= 41\d\d\.`).MatchString(out) {
			b.Fatalf("the Cessna did not end near 4,120 ft:\n%s", out)
		}
		cost, _ = stepCost(b, gantry, func(seconds string) []string {
			return []string{"fly", "cruise", "--for", seconds, "--expect", "abs(flight.altitude - 1500) < 10 && vessel.thrust > 500"}
		})
		ours = append(ours, cost)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(theirs), "µs/JSBSim-step")
	b.ReportMetric(median(ours), "µs/Gantry-step")
	b.ReportMetric(median(theirs)/median(ours), "times-faster")
}
