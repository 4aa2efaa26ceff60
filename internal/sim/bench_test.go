package sim_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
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
