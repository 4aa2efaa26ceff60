package krpc_test

import (
	"slices"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// flying connects to a world in real time, with a rocket on its way up.
func flying(b *testing.B) (c *krpctest.Client, vessel any) {
	c = krpctest.Serve(b, krpctest.World(b, "orbit"), host.Options{}, krpc.Options{Register: services.Register}).Dial(b, "bench")
	return c, c.Call("get_ActiveVessel")
}

// BenchmarkCalls waits for each answer before it asks again.
func BenchmarkCalls(b *testing.B) {
	c, vessel := flying(b)
	request := wire.Request{Calls: []wire.Call{c.Build("Flight_get_MeanAltitude", c.Call("Vessel_Flight", vessel))}}.Append(nil)
	b.ReportAllocs()
	for b.Loop() {
		if answer, err := c.Calls.Exchange(request); err != nil || len(answer) != 12 {
			b.Fatalf("%q, %v", answer, err)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
}

// BenchmarkControlToState times a throttle from the call that sets it to the stream that shows it.
func BenchmarkControlToState(b *testing.B) {
	c, vessel := flying(b)
	control := c.Call("Vessel_get_Control", vessel)
	throttle := c.Stream("Control_get_Throttle", control)
	var times []time.Duration
	for b.Loop() {
		want, began := float32(len(times)%100+1)/128, time.Now()
		c.Call("Control_set_Throttle", control, want)
		for either(c.Next(throttle)) != want {
			continue
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2].Microseconds()), "µs-median")
	b.ReportMetric(float64(times[len(times)*99/100].Microseconds()), "µs-p99")
}

// BenchmarkStreams reads a hundred streams of vectors, as for one frame.
func BenchmarkStreams(b *testing.B) {
	c, vessel := flying(b)
	s, frame := c.Link.Sessions()[0], c.Call("Vessel_get_SurfaceReferenceFrame", vessel)
	c.Host.View(func(sim.View) { s.Pull() })
	for i := range 100 {
		c.Stream("Vessel_Position", vessel, c.Call("ReferenceFrame_static_CreateRelative", frame, []int{i, 0, 0}))
	}
	var update []byte
	for b.Loop() {
		c.Host.View(func(v sim.View) { update = s.Collect(v, update[:0]) })
	}
}
