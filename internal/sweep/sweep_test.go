package sweep_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/flatout"
	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/sweeptest"
)

func TestRowsDoNotDependOnJobsOrOnOtherRuns(t *testing.T) {
	_, s := sweeptest.Open(t, "orbit", sweep.Plan{
		Vary:   []string{"wind.speed=normal(5,5)", "wind.turbulence=2", "wind.seed=integer(1,99)", "part.pod.mass*=normal(1,0.1)"},
		Length: 8, Signals: []string{"flight.altitude", "max(flight.gForce)"}, Expect: []string{"wind.speed < 8"},
	})
	table := sweeptest.Fly(t, s, 40, 1)
	alone, together := sweeptest.CSV(t, table), sweeptest.CSV(t, sweeptest.Fly(t, s, 60, 8))
	if !strings.HasPrefix(together, alone) {
		t.Errorf("one at a time:\n%s\neight at a time:\n%s", alone, together)
	}
	for _, r := range table.Rows { // a run that fails is a row
		wind, _ := strconv.ParseFloat(s.Values(r.Run)[0], 64)
		if want := map[[2]bool]string{{true}: sweep.Error, {false, true}: sweep.Failed, {}: sweep.OK}[[2]bool{wind < 0, wind >= 8}]; r.Result != want {
			t.Errorf("in a wind of %g, %+v", wind, r)
		}
	}
	if sum := table.Summary(); sum.OK*sum.Failed*sum.Errors == 0 || sum.OK+sum.Failed+sum.Errors != 40 {
		t.Errorf("%+v", sum)
	}
}

// A probe is thrown up over a flat, still and airless world, and sideways by a random amount.
const thrown = `SCENARIO { system = ball
	VESSEL { craft = wren
		altitude = 1000
		latitude = 60
		longitude = 180
		velocity = 0, 0, -10
	}
}
SYSTEM { name = ball
	home = Ball
	BODY { name = Ball
		gravParameter = 1e16
		radius = 1e8
	}
}`

func TestDispersionAndExtremesOfAThrow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "thrown.cfg")
	sweeptest.Must(t, os.WriteFile(path, []byte(thrown), 0o666))
	_, s := sweeptest.Open(t, path, sweep.Plan{
		Vary:   []string{"vessel.velocity.x=-1,1", "vessel.velocity.y=-3,3", "tickRate=5"},
		Length: 20, Signals: []string{"max(flight.altitude)", "min(flight.verticalSpeed)"},
	})
	sum := sweeptest.Fly(t, s, 4, 2).Summary()
	// Four corners, on both sides of the date line, 20 m north or south and 60 m east or west.
	d, reach := sum.Dispersion, math.Sqrt(5.99146*4/3)
	for what, pair := range map[string][2]float64{
		"major": {d.Major, 60 * reach}, "minor": {d.Minor, 20 * reach}, "bearing": {d.Bearing, 90}, "CEP": {d.CEP, math.Hypot(20, 60)},
		"latitude": {d.Latitude, 60}, "longitude": {math.Abs(d.Longitude), 180},
		"top": {sum.Columns[4].Mean, 1050}, "fastest fall": {sum.Columns[5].P50, -10}, // v²/2g, at 1 m/s²
	} {
		if math.Abs(pair[0]/pair[1]-1) > 1e-4 {
			t.Errorf("%s: got %g; want %g", what, pair[0], pair[1])
		}
	}
}

func TestTheTimeOfACueCanBeVaried(t *testing.T) {
	_, s := sweeptest.Open(t, "pad", sweep.Plan{Vary: []string{"at.2=0.5,2,-1"}, At: []string{"1:control.sas", "0:control.lights"}, Length: 9, Until: "control.lights"})
	rows := sweeptest.Fly(t, s, 3, 1).Rows
	if rows[0].Cells[0] != "0.5" || rows[1].Cells[0] != "2" || rows[2].Result != sweep.Error {
		t.Errorf("%+v", rows)
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	_, s := sweeptest.Open(t, "pad", sweep.Plan{Vary: []string{"part.pod.tag==1+1,@x,-2,-x"}, Signals: []string{"part.pod.tag"}})
	table := sweeptest.Fly(t, s, 4, 1)
	table.Rows[3].Cells[0], table.Rows[3].Note = "+Inf", "+a,\"b\""
	want := "run,part.pod.tag,result,time,part.pod.tag at end,note\n1,'=1+1,ok,0,'=1+1,\n2,'@x,ok,0,'@x,\n3,-2,ok,0,-2,\n4,'-x,ok,Inf,'-x,\"'+a,\"\"b\"\"\"\n"
	if got := sweeptest.CSV(t, table); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOnlyAFaultOfTheSweepsOwnStopsIt(t *testing.T) {
	_, s := sweeptest.Open(t, "pad", sweep.Plan{Command: []string{"script"}})
	full := errors.New("no more processes")
	s.Script = func(_ context.Context, _ *flatout.Run, env []string) (_ flatout.Ending, failure, err error) {
		run, _ := strconv.Atoi(strings.TrimPrefix(env[0], "GANTRY_RUN="))
		if run == 2 {
			panic("out of range")
		}
		return flatout.Finished, map[int]error{1: errors.New("exit status 3")}[run], map[int]error{4: full}[run]
	}
	table := s.NewTable(9)
	err := table.FlyAll(t.Context(), table.Missing(), 1)
	if r := table.Rows; !errors.Is(err, full) || table.Done != 3 || r[0].Note != "exit status 3" || !strings.HasSuffix(r[1].Note, "out of range") || r[2].Result != sweep.OK {
		t.Errorf("%v, after %+v", err, r)
	}
}

var ascent = sweep.Plan{
	Seed: 1, Vary: []string{"wind.speed=uniform(0,20)", "wind.direction=uniform(0,360)", "part.mainEngine.ModuleEngines.maxThrust*=normal(1,0.02)"},
	Length: -1, Until: `control.pilot == "none"`, Expect: []string{"orbit.periapsis > 70000"},
	Signals: []string{"orbit.apoapsis", "orbit.periapsis", "vessel.mass", "max(flight.dynamicPressure)"},
}

// BenchmarkAscents flies from the pad to orbit on every core, in this process, so that it can be profiled.
func BenchmarkAscents(b *testing.B) {
	_, s := sweeptest.Open(b, "orbit", ascent)
	b.ReportAllocs()
	b.ResetTimer()
	if table := sweeptest.Fly(b, s, b.N, runtime.GOMAXPROCS(0)); table.NotOK > 0 {
		b.Fatalf("%+v", table.Summary().Failures[0])
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "s/1000-ascents")
}

// BenchmarkOverhead is all of such a run but its ticks.
func BenchmarkOverhead(b *testing.B) {
	plan := ascent
	plan.Length, plan.Expect = 0, []string{"orbit.periapsis < 70000"}
	_, s := sweeptest.Open(b, "orbit", plan)
	b.ReportAllocs()
	b.ResetTimer()
	sweeptest.Fly(b, s, b.N, 1)
}
