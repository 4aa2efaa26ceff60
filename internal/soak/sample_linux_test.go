package soak

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// metrics is one scrape, by name and labels as they are written.
type metrics map[string]float64

func (r *rig) scrape() metrics {
	m := metrics{}
	for line := range strings.Lines(string(r.ask("metrics", ""))) {
		if at := strings.LastIndexByte(line, ' '); line[0] != '#' {
			value, err := strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
			check(r.tb, err)
			m[line[:at]] = value
		}
	}
	return m
}

// sample is what the server holds at one moment.
type sample [4]float64

const (
	goroutines = iota
	handles
	heap
	resident
)

// gains names the parts of a sample, and how much each may gain over a soak and still be flat.
var gains = [len(sample{})]struct {
	name    string
	allowed float64
}{{"goroutines", 5}, {"file handles", 3}, {"heap goal, MB", 4}, {"resident, MB", 8}}

func (r *rig) sample() sample {
	m := r.scrape()
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", r.server.Process.Pid))
	check(r.tb, err)
	// The collector's goal is twice the live heap, with none of the sawtooth of the heap in use.
	return sample{m["gantry_goroutines"], float64(len(open)), m["go_memstats_next_gc_bytes"] / 1e6, m["process_resident_memory_bytes"] / 1e6}
}

// quarters returns the median of one part of the samples in each quarter of the run.
func quarters(samples []sample, part int) (medians [4]float64) {
	for q := range medians {
		var values []float64
		for _, s := range samples[q*len(samples)/4 : (q+1)*len(samples)/4] {
			values = append(values, s[part])
		}
		slices.Sort(values)
		medians[q] = values[len(values)/2]
	}
	return medians
}

// growing names the parts whose last quarter is too far above their second. The first is warm-up.
func growing(samples []sample) (names []string) {
	for part, gain := range gains {
		if q := quarters(samples, part); q[3]-q[1] > gain.allowed {
			names = append(names, gain.name)
		}
	}
	return names
}

func TestALeakIsToldFromWarmUpAndSpikes(t *testing.T) {
	var samples []sample
	for second := range 1200 {
		s := sample{goroutines: 90, handles: 30 + float64(second/60), heap: 20, resident: min(60, float64(second)/4)}
		if second%10 == 0 {
			s[goroutines] += float64(second)
		}
		samples = append(samples, s)
	}
	if got := growing(samples); !slices.Equal(got, []string{"file handles"}) {
		t.Errorf("with one handle lost a minute, %q are growing", got)
	}
}
