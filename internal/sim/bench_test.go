package sim_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
)

// rocket30 has three gimballed engines alight, fins, thrusters, solar panels and two stages.
const rocket30 = `PART { id = pod; part = gantry-pod } PART { part = gantry-parachute; at = top; stage = 0 }
	PART { part = gantry-decoupler; parent = pod; stage = 1 } PART { part = gantry-tank-mono } PART { id = upper; part = gantry-tank-2 }
	PART { part = gantry-engine-upper; stage = 2 } PART { part = gantry-decoupler; stage = 2 }
	PART { part = gantry-tank-4 } PART { id = aft; part = gantry-tank-4 } PART { part = gantry-engine-main; stage = 4 }
	PART { part = gantry-decoupler-radial; parent = aft; symmetry = 2; stage = 3 } PART { id = side; part = gantry-tank-4; at = surface }
	PART { part = gantry-engine-main; stage = 4 } PART { part = gantry-nose; parent = side; at = top }
	PART { part = gantry-fin; parent = aft; height = -1.4; angle = 45; symmetry = 4 }
	PART { part = gantry-rcs; parent = upper; angle = 45; symmetry = 4 }
	PART { part = gantry-solar; parent = upper; symmetry = 2 } PART { part = gantry-battery; parent = upper; angle = 90; symmetry = 2 }`

// rocket1000 adds 97 boosters of ten parts, all alight, and all drawing on one crossfed supply.
func rocket1000() string {
	var b strings.Builder
	for i, count := range []int{49, 48} {
		fmt.Fprintf(&b, `PART { part = gantry-decoupler-radial; parent = aft; height = %d; symmetry = %d; stage = 3
				MODULE { name = ModuleToggleCrossfeed; crossfeedStatus = True } }
			PART { id = fore%[1]d; part = gantry-tank-4; at = surface } PART { id = aft%[1]d; part = gantry-tank-4 } PART { part = gantry-engine-main; stage = 4 }
			PART { part = gantry-nose; parent = fore%[1]d; at = top } PART { part = gantry-fin; parent = aft%[1]d; height = -1.4 }
			PART { part = gantry-rcs; parent = fore%[1]d; height = 1 } PART { part = gantry-solar; parent = fore%[1]d; height = 0 }
			PART { part = gantry-battery; parent = fore%[1]d; height = -1 } PART { part = strutConnector; parent = fore%[1]d; height = -1.5 }`, i, count)
	}
	return rocket30 + b.String()
}

// climbing is a rocket in its gravity turn, under the autopilot.
func climbing(tb testing.TB, craft string, parts int) rig {
	r := place(tb, "", "pilot = ascent", craft)
	r.run(10)
	if v := r.v(); len(v.Parts) != parts || v.Flight.Thrust == 0 || v.Air.Density == 0 || v.Phase != "gravity turn" {
		tb.Fatalf("%d parts, thrust %g, in phase %q", len(v.Parts), v.Flight.Thrust, v.Phase)
	}
	return r
}

func TestTickAllocatesNothing(t *testing.T) {
	for name, r := range map[string]rig{
		"climbing": climbing(t, rocket30, 30), "coasting": place(t, "", "yawRate = 5;"+lowOrbit, "wren"), "parked": place(t, "", "", "heron"),
		"cruising in gusts": steady(t, "WIND { speed = 5; turbulence = 1 }"),
	} {
		if n := testing.AllocsPerRun(500, func() { r.Advance(1) }); n != 0 {
			t.Errorf("%s: %g allocations a tick", name, n)
		}
	}
}

// benchTicks times ticks of a world, and goes back to its start every so many.
func benchTicks(b *testing.B, r rig, lap int) {
	start, err := r.Snapshot()
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%lap == lap-1 {
			b.StopTimer()
			if r.World, err = sim.Restore(start, module.Types()); err != nil {
				b.Fatal(err)
			}
			r.Advance(1) // the first tick tabulates the atmosphere
			runtime.GC() // so that its garbage is not collected on the clock
			b.StartTimer()
		}
		r.Advance(1)
	}
}

func BenchmarkRocket30(b *testing.B)   { benchTicks(b, climbing(b, rocket30, 30), 1500) }
func BenchmarkRocket1000(b *testing.B) { benchTicks(b, climbing(b, rocket1000(), 1000), 1500) }
func BenchmarkAeroplane(b *testing.B)  { benchTicks(b, steady(b, ""), 100000) }
func BenchmarkCoasting(b *testing.B)   { benchTicks(b, place(b, "", lowOrbit, "wren"), 100000) }

// rocket10 has one gimballed engine, fins and a second stage.
const rocket10 = `CRAFT { name = ten; PART { id = pod; part = gantry-pod } PART { part = gantry-parachute; at = top; stage = 0 }
	PART { part = gantry-decoupler; parent = pod; stage = 1 } PART { part = gantry-tank-4 } PART { id = aft; part = gantry-tank-4 }
	PART { part = gantry-engine-main; stage = 2 } PART { part = gantry-fin; parent = aft; height = -1.4; symmetry = 4 } }`

// swarm is a world of ten-part rockets, spread over the planet, all climbing through the air under their autopilots.
func swarm(tb testing.TB, vessels int) rig {
	c := catalog(tb, rocket10+"SCENARIO { name = test; VESSEL { craft = ten; altitude = 8000; speed = 100; pitch = 80; pilot = ascent } }")
	w, err := c.Open("test")
	if err != nil {
		tb.Fatal(err)
	}
	craft, err := c.Craft("ten")
	for i := 1; err == nil && i < vessels; i++ {
		_, err = w.Spawn(craft, &sim.Start{
			Latitude: new(float64(i%101-50) * geom.Degree), Longitude: new(float64(i%359) * geom.Degree), Altitude: new(8000.0 + float64(i%1000)),
			Speed: 100, Pitch: new(80 * geom.Degree), Pilot: "ascent",
		})
	}
	if err != nil {
		tb.Fatal(err)
	}
	return rig{w, tb}
}

func BenchmarkSwarm(b *testing.B) {
	for _, vessels := range []int{100, 1000, 10000, 100000} {
		b.Run(fmt.Sprint(vessels), func(b *testing.B) {
			if testing.Short() && vessels > 1000 {
				b.Skip("it needs seconds to set up")
			}
			var r rig
			var memory runtime.MemStats
			for i := 0; b.Loop(); i++ {
				if i%1000 == 0 { // 20 s of flight, which is less than the first stage burns for
					b.StopTimer()
					r = swarm(b, vessels)
					r.Workers = runtime.GOMAXPROCS(0)
					r.run(0.6)
					runtime.GC()
					runtime.ReadMemStats(&memory)
					b.StartTimer()
				}
				r.Advance(1)
			}
			for _, v := range r.Vessels {
				if len(v.Parts) != 10 || v.Flight.Thrust == 0 || v.Air.Density == 0 {
					b.Fatalf("%s has %d parts and %g N of thrust", v.ID, len(v.Parts), v.Flight.Thrust)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*vessels), "ns/vessel")
			b.ReportMetric(float64(memory.HeapAlloc)/float64(vessels), "B/vessel")
		})
	}
}
