package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// BenchmarkSweepAscents times the whole command, with its journal and CSV, on one core and then on two.
// Every run must reach orbit. The targets are 30 s for 1,000 on two cores, and a speed-up of 1.8.
func BenchmarkSweepAscents(b *testing.B) {
	if runtime.NumCPU() < 2 {
		b.Skip("it needs two cores")
	}
	runs := 1000
	if testing.Short() {
		runs = 40
	}
	var wall, processor [2]time.Duration
	for b.Loop() {
		var rows [2][]byte
		for i := range rows {
			c := exec.CommandContext(b.Context(), "gantry", "sweep", "orbit", "--runs", fmt.Sprint(runs), "--expect", "orbit.periapsis > 70000",
				"--vary", "wind.speed=uniform(0,20)", "--vary", "wind.direction=uniform(0,360)",
				"--vary", "part.mainEngine.ModuleEngines.maxThrust*=normal(1,0.02)",
				"--csv", "-", "--journal", filepath.Join(b.TempDir(), "journal"))
			var said bytes.Buffer
			c.Env, c.Stderr = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", i+1)), &said
			began := time.Now()
			var err error
			if rows[i], err = c.Output(); err != nil {
				b.Fatalf("%v\n%s", err, &said)
			}
			wall[i] += time.Since(began)
			processor[i] += c.ProcessState.UserTime() + c.ProcessState.SystemTime()
		}
		if !bytes.Equal(rows[0], rows[1]) || bytes.Count(rows[0], []byte(",ok,")) != runs {
			b.Fatal("one core and two did not give the same rows, all ok")
		}
	}
	n := float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(runs), "ascents")
	b.ReportMetric(wall[0].Seconds()/n, "s-on-1-core")
	b.ReportMetric(wall[1].Seconds()/n, "s-on-2-cores")
	b.ReportMetric(processor[1].Seconds()/n, "cpu-s-on-2-cores")
	b.ReportMetric(wall[0].Seconds()/wall[1].Seconds(), "speed-up")
}
