package flatout

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
)

// must is for steps that are not under test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(scenario string) *sim.World { return must(must(gamedata.Load()).Open(scenario)) }

func newRun(scenario string, length float64, until string, cues ...string) *Run {
	r := &Run{World: open(scenario), Length: length}
	if until != "" {
		r.Until = must(Condition(r.World, until))
	}
	for _, text := range cues {
		r.Cues = append(r.Cues, must(ParseCue(text)))
	}
	return r
}

func TestParseCue(t *testing.T) {
	type parsed struct {
		time        float64
		name, value string
	}
	for text, want := range map[string]parsed{
		"10:control.throttle=0.5":  {10, "control.throttle", "0.5"},
		"'1.5:control.stage'":      {1.5, "control.stage", "true"},
		`0 : a = "b:c=d"`:          {0, "a", "b:c=d"},
		"1e3:control.pilot='none'": {1000, "control.pilot", "none"},
	} {
		if c, err := ParseCue(text); err != nil || (parsed{c.Time, c.Name, c.Value.Text}) != want {
			t.Errorf("%s: %+v, %v", text, c, err)
		}
	}
	for _, text := range []string{"", "control.stage", ":a", "-1:a", "NaN:a", "Inf:a", "1e11:a", "1,5:a", "5s:a"} {
		if c, err := ParseCue(text); err == nil {
			t.Errorf("%q was read as %+v", text, c)
		}
	}
}

func FuzzParseCue(f *testing.F) {
	f.Add("10:control.throttle=0.5")
	f.Add(`'0:part.engine.ModuleEngines.Activate'`)
	w := open("probe")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := ParseCue(text); err == nil {
			if !(c.Time >= 0 && c.Time <= MaxLength) {
				t.Fatalf("a cue at %g s", c.Time)
			}
			_ = (&Run{World: w, Cues: []Cue{c}}).Check()
		}
	})
}

func TestCheckRefusesWhatCouldNeverBeDone(t *testing.T) {
	for _, cue := range []string{"1:control.throtle=1", "1:control.throttle=full", "1:flight.mach=2", "1:sim.paused"} {
		if newRun("pad", 1, "", cue).Check() == nil {
			t.Errorf("%s was accepted", cue)
		}
	}
}

func TestEndings(t *testing.T) {
	const warp = "0:sim.warp=1000"
	for name, tc := range map[string]struct {
		run    *Run
		ending Ending
		tick   int64
	}{
		"length":               {newRun("probe", 2, ""), TimeUp, 100},
		"no length at all":     {newRun("probe", 0, ""), TimeUp, 0},
		"between ticks":        {newRun("probe", 0.03, ""), TimeUp, 2},
		"default":              {newRun("probe", -1, ""), TimeUp, 600 * 50},
		"up to a late cue":     {newRun("probe", -1, "", warp, "700:control.gear"), TimeUp, 700 * 50},
		"condition":            {newRun("probe", 9, "time >= 1"), Reached, 50},
		"true from the start":  {newRun("probe", -1, "time < 1"), Reached, 0},
		"length comes first":   {newRun("probe", 1, "time > 5"), TimeUp, 50},
		"never true":           {newRun("probe", -1, "time < 0", warp), GaveUp, Patience * 50},
		"cues out of order":    {newRun("probe", 9, "control.gear and control.sas", "3:control.gear", "1:control.sas"), Reached, 150},
		"a leap stops at cues": {newRun("probe", 99, "control.gear", warp, "33.3:control.gear"), Reached, 1665},
		"ties keep order":      {newRun("probe", 2, "control.gear", "1:control.gear=true", "1:control.gear=false"), TimeUp, 100},
	} {
		if ending, err := tc.run.Fly(t.Context()); err != nil || ending != tc.ending || tc.run.World.Tick != tc.tick {
			t.Errorf("%s: ending %d at tick %d, %v; want %d at %d", name, ending, tc.run.World.Tick, err, tc.ending, tc.tick)
		}
	}
}

func TestCrashEndsOnlyARunWithNoLength(t *testing.T) {
	hop := []string{"0:control.throttle=1", "0:control.stage", "20:control.throttle=0", "500:control.throttle=1"}
	for length, want := range map[float64]Ending{-1: Destroyed, 501: TimeUp} {
		r := newRun("pad", length, "", hop...)
		var log []sim.LogLine
		r.Log = func(line sim.LogLine) { log = append(log, line) }
		if ending, err := r.Fly(t.Context()); err != nil || ending != want || !r.World.Find(sim.Active).Destroyed() {
			t.Errorf("length %g: ending %d, %v", length, ending, err)
		}
		if len(log) == 0 || !slices.Equal(log, r.World.Log(log[0].Seq-1)) {
			t.Errorf("the log was relayed as %v", log)
		}
	}
}

func TestSampleTimes(t *testing.T) {
	for every, want := range map[float64][]int64{
		0:     {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
		0.001: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
		0.05:  {0, 3, 5, 8, 10},
		0.06:  {0, 3, 6, 9, 10},
		0.1:   {0, 5, 10},
		1e10:  {0, 10},
	} {
		for _, warp := range []string{"1", "1000"} {
			r := newRun("probe", 0.2, "", "0:sim.warp="+warp)
			var got []int64
			r.Every, r.Sample = every, func() error { got = append(got, r.World.Tick); return nil }
			if must(r.Fly(t.Context())); !slices.Equal(got, want) {
				t.Errorf("every %g s at warp %s: ticks %v; want %v", every, warp, got, want)
			}
		}
	}
}

func TestRunStopsOnAnErrorOrAnInterrupt(t *testing.T) {
	r, full := newRun("probe", MaxLength, ""), errors.New("disk full")
	r.Sample = func() error { return full }
	if _, err := r.Fly(t.Context()); !errors.Is(err, full) {
		t.Error(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r.Sample, r.Progress = nil, func(float64) { cancel() }
	if _, err := r.Fly(ctx); !errors.Is(err, context.Canceled) || r.World.Tick != checkEvery {
		t.Errorf("%v, at tick %d", err, r.World.Tick)
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	w := open("probe")
	w.Find(sim.Active).Name = `=SUM(1,"2")`
	trace, out := must((&Run{World: w}).Trace([]string{" vessel.name", "time", "control.sas", "vessel.name"})), new(strings.Builder)
	if err := errors.Join(trace.WriteCSV(out), trace.Sample(), trace.Flush()); err != nil {
		t.Fatal(err)
	}
	if want := "time,vessel.name,control.sas\n0,\"'=SUM(1,\"\"2\"\")\",false\n"; out.String() != want {
		t.Errorf("wrote %q; want %q", out, want)
	}
}

func TestTraceRefusals(t *testing.T) {
	w := open("probe")
	for _, names := range [][]string{{"flight.altitud"}, {"control.stage"}, slices.Repeat([]string{"time"}, maxColumns+1)} {
		if _, err := (&Run{World: w}).Trace(names); err == nil {
			t.Errorf("%d signals, starting with %s, were accepted", len(names), names[0])
		}
	}
	if must((&Run{World: w}).Trace([]string{"vessel.name"})).KeepForPlot() == nil {
		t.Error("a plot of text was accepted")
	}
}

func TestLongPlotIsThinnedEvenly(t *testing.T) {
	w := open("probe")
	trace := must((&Run{World: w}).Trace([]string{"vessel.mass"}))
	if err := trace.KeepForPlot(); err != nil {
		t.Fatal(err)
	}
	for ; w.Tick < 3*maxPoints; w.Tick++ {
		if err := trace.Sample(); err != nil {
			t.Fatal(err)
		}
	}
	if n := len(trace.times); n != 3*maxPoints/4 || len(trace.series[0].Values) != n {
		t.Fatalf("%d points", n)
	}
	for i, at := range trace.times {
		if at != float64(4*i)/w.Rate {
			t.Fatalf("point %d is at %g s", i, at)
		}
	}
}
