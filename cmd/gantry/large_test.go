package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/gamedata"
)

func TestLargeWorldsStartIsMadeAgainExactly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pods.cfg")
	check(t, os.WriteFile(path, fmt.Appendf(nil, "SCENARIO { VESSEL {\nid = p\ncraft = pod\naltitude = 900\ncount = %d\n} }\n"+
		"CRAFT {\nname = pod\nPART { part = gantry-pod } }", largeWorld), 0o600))
	catalog, err := gamedata.Load()
	check(t, err)
	scenario, err := catalog.Scenario(path)
	check(t, err)
	world, err := catalog.World(scenario)
	check(t, err)
	want, err := world.Snapshot()
	check(t, err)
	again := rebuilder(catalog, scenario, world)
	world.Advance(5)
	got, err := again()
	if check(t, err); !reflect.DeepEqual(got, want) {
		t.Error("the start differs the second time")
	}
}

// BenchmarkServeSwarm serves 10,000 powered rockets in real time for 20 s. The targets are 50 ticks
// a second and 250 MB.
func BenchmarkServeSwarm(b *testing.B) {
	if runtime.GOOS != "linux" || testing.Short() {
		b.Skip("it takes half a minute, and reads Linux's accounts")
	}
	program := built(b)
	swarm, err := filepath.Abs("../../examples/swarm.cfg")
	check(b, err)
	for b.Loop() {
		began := time.Now()
		s := startServer(b, program, swarm)
		b.ReportMetric(time.Since(began).Seconds(), "s-to-load")
		go func() {
			for s.messages.Scan() {
			}
		}()
		time.Sleep(5 * time.Second) // every rocket stages at once
		began, ticks, busy := time.Now(), s.metric(b, "gantry_ticks_total"), s.metric(b, "process_cpu_seconds_total")
		time.Sleep(20 * time.Second)
		seconds := time.Since(began).Seconds()
		b.ReportMetric((s.metric(b, "gantry_ticks_total")-ticks)/seconds, "ticks/s")
		b.ReportMetric((s.metric(b, "process_cpu_seconds_total")-busy)/seconds, "cores")
		b.ReportMetric(s.megabytes(b, "VmRSS"), "MB")
		b.ReportMetric(s.megabytes(b, "RssFile"), "MB-of-that-code")
		b.ReportMetric(s.megabytes(b, "VmHWM"), "peak-MB")
		var signals map[string]any
		if s.get(b, "api/v1/vessels/rocket10000/signals", &signals); signals["vessel.thrust"] == 0.0 || signals["vessel.parts"] != 10.0 {
			b.Fatalf("the last has %v parts and %v N of thrust", signals["vessel.parts"], signals["vessel.thrust"])
		}
		s.kill()
	}
	b.ReportMetric(0, "ns/op")
}

func (s *server) metric(tb testing.TB, name string) (value float64) {
	response, err := http.Get(s.url + "metrics")
	check(tb, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(tb, err)
	_, rest, _ := strings.Cut(string(text), "\n"+name+" ")
	_, err = fmt.Sscan(rest, &value)
	check(tb, err)
	return value
}
