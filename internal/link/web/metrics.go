package web

import (
	"net/http"
	"runtime"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func metrics(h *host.Host) http.Handler {
	// go_goroutines counts those that gather the metrics, whose number varies enough to hide a leak.
	goroutines := prometheus.NewGauge(prometheus.GaugeOpts{Name: "gantry_goroutines", Help: "Goroutines as the scrape began."})
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		goroutines,
		hostCollector{h},
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	gather := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		goroutines.Set(float64(runtime.NumGoroutine()))
		gather.ServeHTTP(w, r)
	})
}

// hostCollector reads the host's counters at each scrape.
type hostCollector struct{ host *host.Host }

// Describe describes nothing, which lets links and their kinds of error come and go.
func (hostCollector) Describe(chan<- *prometheus.Desc) {}

func (c hostCollector) Collect(out chan<- prometheus.Metric) {
	emit := func(kind prometheus.ValueType, name, help string, value float64, labels prometheus.Labels) {
		desc := prometheus.NewDesc("gantry_"+name, help, nil, labels)
		metric, err := prometheus.NewConstMetric(desc, kind, value)
		if err != nil {
			metric = prometheus.NewInvalidMetric(desc, err)
		}
		out <- metric
	}
	counter := func(name, help string, value uint64, labels prometheus.Labels) {
		emit(prometheus.CounterValue, name, help, float64(value), labels)
	}
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		emit(prometheus.GaugeValue, name, help, value, labels)
	}

	stats := c.host.Stats()
	counter("ticks_total", "Ticks simulated.", stats.Ticks, nil)
	counter("late_ticks_total", "Times that the world fell behind the clock and gave up the lost time.", stats.LateTicks, nil)
	counter("commands_refused_total", "Batches of commands that the world refused.", stats.CommandsRefused, nil)
	counter("commands_dropped_total", "Batches of commands that found the queue full.", stats.CommandsDropped, nil)

	late := c.host.Lateness()
	out <- histogram(late)
	gauge("tick_lateness_worst_seconds", "The latest that a tick has started.", late.Worst.Seconds(), nil)

	var seconds float64
	var vessels int
	c.host.View(func(v sim.View) { seconds, vessels = v.Time(), len(v.Vessels()) })
	gauge("time_seconds", "Simulated time since the scenario's start.", seconds, nil)
	gauge("vessels", "Vessels in the world.", float64(vessels), nil)

	for _, l := range c.host.Links() {
		link := prometheus.Labels{"link": l.Name}
		with := func(name, value string) prometheus.Labels { return prometheus.Labels{"link": l.Name, name: value} }
		gauge("link_state", "1 for the state that the link is in.", 1, with("state", l.State))
		gauge("link_clients", "Clients of the link.", float64(l.Clients), link)
		gauge("link_round_trip_seconds", "The last round trip; 0 if unknown.", l.RoundTrip, link)
		counter("link_packets_total", "Packets or messages.", l.PacketsIn, with("direction", "in"))
		counter("link_packets_total", "Packets or messages.", l.PacketsOut, with("direction", "out"))
		counter("link_bytes_total", "Bytes.", l.BytesIn, with("direction", "in"))
		counter("link_bytes_total", "Bytes.", l.BytesOut, with("direction", "out"))
		for kind, n := range l.Errors {
			counter("link_errors_total", "Errors, by kind.", n, with("kind", kind))
		}
	}
}

func histogram(late host.Lateness) prometheus.Metric {
	count, within := uint64(0), map[float64]uint64{}
	for i, n := range late.Counts {
		if count += n; i < len(host.LatenessBounds) {
			within[host.LatenessBounds[i]] = count
		}
	}
	desc := prometheus.NewDesc("gantry_tick_lateness_seconds", "How long after its time each beat of the clock started its ticks.", nil, nil)
	return prometheus.MustNewConstHistogram(desc, count, late.Sum.Seconds(), within)
}
