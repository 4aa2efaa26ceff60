package sandbox_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
)

// bristling is a pod in orbit with so many parts that each have the module.
func bristling(tb testing.TB, module string, parts int) rig {
	text := `PART { name = stud; mass = 0.001; node_attach = 0, 0, 0, 1, 0, 0; ` + module + ` }
		SCENARIO { name = test; VESSEL { craft = burr; ORBIT { semiMajorAxis = 900000 } } }
		CRAFT { name = burr; PART { id = pod; part = gantry-pod } PART { id = tank; part = gantry-tank-4 }` +
		strings.Repeat("PART { part = stud; parent = tank; stage = 0 }", parts) + "}"
	r := open(tb, install(tb, text), "test")
	r.set("control.throttle=1", "control.stage")
	r.ticks(2)
	return r
}

func rocket(name string) string {
	return "MODULE { name = " + name + "; thrustMax = 1e-9; PROPELLANT { name = LiquidFuel; requirementMax = 1e-9 } PROPELLANT { name = Oxidizer; requirementMax = 1e-9 } }"
}

func TestTickAllocatesNothing(t *testing.T) {
	r := open(t, install(t, ""), "sampler")
	r.set("control.pilot=ascent")
	r.ticks(500)
	if n := testing.AllocsPerRun(200, func() { r.ticks(1) }); n != 0 || r.Find(sim.Active).Flight.Thrust == 0 {
		t.Errorf("%g allocations a tick", n)
	}
}

// BenchmarkTick times whole ticks. What a plug-in costs is Idle less None, or Rocket less BuiltInRocket.
func BenchmarkTick(b *testing.B) {
	for _, parts := range []int{1, 100} {
		for _, m := range [][2]string{
			{"None", ""}, {"Idle", "MODULE { name = Idle }"}, {"BuiltInRocket", rocket("ModuleEngineRocketLiquid")}, {"Rocket", rocket("ExampleRocket")},
		} {
			b.Run(fmt.Sprint(m[0], "/", parts), func(b *testing.B) {
				r := bristling(b, m[1], parts)
				for b.Loop() {
					r.ticks(1)
				}
				check(b, r.PluginFailure())
			})
		}
	}
}
