package soak

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/monitor"
)

var (
	length = flag.Duration("soak", 2*time.Second, "how long the clients suffer faults")
	seed   = flag.Uint64("seed", 1, "chooses the faults")
)

const (
	// settled is the shortest run in which memory has levelled off by the second quarter.
	settled = 10 * time.Minute
	// tracedSamples is for how many seconds the links decode all that passes for the link panel.
	tracedSamples = 120
)

func TestSoak(t *testing.T) {
	t.Logf("-soak %v -seed %d", *length, *seed)
	r := newRig(t)
	base := r.idle()
	r.trace(true)
	clients, leave := r.connect(*seed)

	ctx, stop := context.WithTimeout(r.server.alive, *length)
	var faults sync.WaitGroup
	defer faults.Wait()
	defer stop()
	dealt := make([]int, len(clients))
	for i, c := range clients {
		faults.Go(func() {
			var err error
			if dealt[i], err = c.afflict(ctx, rand.New(rand.NewPCG(*seed, ^uint64(i))), *length/20); err != nil {
				t.Error(err)
				stop()
			}
		})
	}
	var samples []sample
	for len(samples) < 4 || ctx.Err() == nil {
		samples = append(samples, r.sample())
		if len(samples) == tracedSamples {
			r.trace(false)
		}
		if pause(ctx, time.Second); len(samples)%60 == 0 {
			t.Logf("minute %d: %.1f", len(samples)/60, samples[len(samples)-1])
		}
	}
	faults.Wait()

	r.prove(clients)
	r.report(clients, dealt)
	leaving := time.Now()
	leave()
	var end sample
	if err := await(r.server.alive, func() error {
		if end = r.sample(); end[goroutines] > base[goroutines] || end[handles] > base[handles] {
			return fmt.Errorf("with every client gone, it has %v goroutines and %v handles; it began with %v and %v",
				end[goroutines], end[handles], base[goroutines], base[handles])
		}
		return nil
	}); err != nil {
		t.Error(err)
	}
	t.Logf("the clients were gone in %.1f s", time.Since(leaving).Seconds())
	for part, gain := range gains {
		peak := slices.MaxFunc(samples, func(a, b sample) int { return cmp.Compare(a[part], b[part]) })
		t.Logf("%-14s before %5.1f, by quarters %5.1f, peak %5.1f, after %5.1f", gain.name, base[part], quarters(samples, part), peak[part], end[part])
	}
	if names := growing(samples); *length >= settled && names != nil {
		t.Errorf("these are not flat: %q", names)
	}
	r.replay()
}

// idle samples the server once all its links have started, before any client comes.
func (r *rig) idle() (base sample) {
	check(r.tb, await(r.server.alive, func() error {
		if ticks := r.scrape()["gantry_ticks_total"]; ticks < 10 {
			return fmt.Errorf("it has run only %v ticks", ticks)
		}
		return nil
	}))
	base = r.sample()
	for range 4 { // one may catch a goroutine that is about to end
		base[goroutines] = min(base[goroutines], r.sample()[goroutines])
	}
	if slices.Contains(base[:], 0) {
		r.tb.Fatalf("a metric is missing from %v", base)
	}
	return base
}

func (r *rig) statuses() (all []monitor.Status) {
	check(r.tb, json.Unmarshal(r.ask("api/v1/links", ""), &all))
	return all
}

func (r *rig) trace(on bool) {
	for _, l := range r.statuses() {
		r.ask("api/v1/links/"+l.Name+"/trace", fmt.Sprintf(`{"messages": %v, "frames": %[1]v}`, on))
	}
}

// report tells what each client did and each link counted.
func (r *rig) report(clients []*client, dealt []int) {
	for i, c := range clients {
		r.tb.Logf("%-14s %3d faults, %3d sessions, %5d trips; it worked again within %.1f s",
			c.name, dealt[i], c.starts.Load(), c.trips.Load(), c.slowest.Seconds())
	}
	for _, l := range r.statuses() {
		r.tb.Logf("%-14s %d in, %d out, errors %v", l.Name, l.PacketsIn, l.PacketsOut, l.Errors)
	}
}

// replay stops the server, and flies its recording again against the digests in it.
func (r *rig) replay() {
	flown := r.scrape()["gantry_time_seconds"]
	if r.server.end(os.Interrupt); !r.server.ProcessState.Success() {
		r.tb.Fatalf("the server ended with %v", r.server.ProcessState)
	}
	r.tb.Logf("the server used %v of processor time for %.0f s", r.server.ProcessState.UserTime()+r.server.ProcessState.SystemTime(), flown)
	// Status 0 from the build that made it means that every digest matched.
	replay := exec.Command(r.binary, "replay", "soak.mcap", "--expect", fmt.Sprintf("time >= %v", flown))
	replay.Dir = r.dir
	if said, err := replay.CombinedOutput(); err != nil || strings.Contains(string(said), "note:") {
		r.tb.Errorf("the replay ended with %v:\n%s", err, said)
	}
}
