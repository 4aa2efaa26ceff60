package soak

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
)

// BenchmarkTickLateness has every link work at its usual rate, with no faults, for a minute. The
// median and the percentile are the upper ends of their buckets.
func BenchmarkTickLateness(b *testing.B) {
	span := time.Minute
	if testing.Short() {
		span = time.Second
	}
	r := newRig(b)
	clients, _ := r.connect(*seed)
	before := r.scrape()
	for b.Loop() {
		for range span / time.Second {
			pause(r.server.alive, time.Second)
			r.scrape() // as Prometheus would, but more often
		}
	}
	after := r.scrape()
	r.prove(clients)

	gained := func(name string) float64 { return after[name] - before[name] }
	ticks := gained("gantry_tick_lateness_seconds_count")
	within := func(bound float64) float64 {
		return gained(fmt.Sprintf(`gantry_tick_lateness_seconds_bucket{le="%v"}`, bound)) / ticks
	}
	percentile := func(share float64) (ms float64) {
		worst := after["gantry_tick_lateness_worst_seconds"] // since the start, so perhaps while the clients connected
		for _, bound := range host.LatenessBounds {
			if within(bound) >= share {
				return 1000 * math.Min(bound, worst)
			}
		}
		return 1000 * worst
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ticks, "ticks")
	b.ReportMetric(percentile(0.5), "median-ms")
	b.ReportMetric(percentile(0.99), "p99-ms")
	b.ReportMetric(percentile(1), "worst-ms")
	b.ReportMetric(100*(1-within(0.002)), "%-over-2ms")
	b.ReportMetric(gained("process_cpu_seconds_total")/b.Elapsed().Seconds(), "cores")
}
