//go:build unix

package sandbox_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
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

// BenchmarkTick times whole ticks. What a plug-in costs is Idle less None, or Rocket less BuiltInRocket.
func BenchmarkTick(b *testing.B) {
	for _, parts := range []int{1, 100} {
		for _, m := range [][2]string{
			{"None", ""}, {"Idle", "MODULE { name = Idle }"}, {"BuiltInRocket", rocket("ModuleEngineRocketLiquid")}, {"Rocket", rocket("ExampleRocket")},
		} {
			b.Run(fmt.Sprint(m[0], "/", parts), func(b *testing.B) {
				r := bristling(b, m[1], parts)
				began := processorTime()
				for b.Loop() {
					r.ticks(1)
				}
				b.ReportMetric(float64(processorTime()-began)/float64(b.N), "cpu-ns/op")
				check(b, r.PluginFailure())
			})
		}
	}
}

// processorTime is in ns. Unlike the clock, it is fair on a busy machine.
func processorTime() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail
	return usage.Utime.Nano() + usage.Stime.Nano()
}
