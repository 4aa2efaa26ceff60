package sim_test

import (
	"testing"
)

// Warp and slow ticks must not change what a vessel can do.

const ionProbe = `PART { name = ion; mass = 0.1; node_stack_top = 0, 0.2, 0, 0, 1, 0; RESOURCE { name = XenonGas; amount = 500 }
	MODULE { name = ModuleEngines; maxThrust = 0.002; atmosphereCurve { key = 0 400 }
		PROPELLANT { name = XenonGas; ratio = 1 } PROPELLANT { name = ElectricCharge; ratio = 200 } } }`

func TestWarpLeavesAnIonEngineRunningThroughShadows(t *testing.T) {
	used := func(warp string) float64 {
		r := place(t, "tickRate = 10", lowOrbit, `PART { id = core; part = gantry-pod } PART { part = ion; stage = 0 }
			PART { part = gantry-solar-wing; parent = core; symmetry = 2; MODULE { name = ModuleDeployableSolarPanel; deployState = EXTENDED } }`, ionProbe)
		r.set("control.throttle=1", "control.stage", "sim.warp="+warp)
		r.run(4000)
		return 500 - r.num("resource.XenonGas.amount")
	}
	plain := used("1")
	if near(t, "xenon used", used("1000"), plain, 0); plain < 10 || plain > 18 {
		t.Errorf("%g units: it should burn in sunlight only", plain)
	}
}

func TestSmallBatteryDoesNotLimitALeap(t *testing.T) {
	r := inVoid(t, "PART { part = refinery }", `PART { name = refinery; mass = 1
		RESOURCE { name = ElectricCharge; amount = 5 } RESOURCE { name = Ore; amount = 0; maxAmount = 1000 }
		MODULE { name = ModuleCommand; RESOURCE { name = ElectricCharge; rate = 0.5 } }
		MODULE { name = ModuleResourceConverter; AlwaysActive = True
			INPUT_RESOURCE { ResourceName = ElectricCharge; Ratio = 30 } OUTPUT_RESOURCE { ResourceName = Ore; Ratio = 0.5 } }
		MODULE { name = ModuleGenerator; isAlwaysActive = True; OUTPUT_RESOURCE { name = ElectricCharge; rate = 31 } } }`)
	r.set("sim.warp=1000")
	r.run(1000)
	r.near("resource.Ore.amount", 500, 1e-9)
	r.is("resource.ElectricCharge.amount", "5")
	r.is("vessel.controllable", "true")
}

func TestJetThrustDoesNotDependOnTheTick(t *testing.T) {
	thrust := func(rate string) float64 {
		r := place(t, "tickRate = "+rate, "altitude = 3000; pitch = 90; speed = 100", `PART { part = gantry-pod } PART { id = t; part = gantry-fuselage }
			PART { part = gantry-jet; stage = 0 } PART { part = gantry-intake; parent = t; RESOURCE { name = IntakeAir; maxAmount = 0.01 }; height = 0 }`)
		r.set("control.throttle=1", "control.stage")
		r.run(4)
		r.is("warning.engine", "false")
		return r.num("vessel.thrust")
	}
	near(t, "thrust at 5 Hz", thrust("5"), thrust("50"), 0.01)
}

func TestPortsDockUnderWarp(t *testing.T) {
	r := approach(t, 0.3)
	r.set("sim.warp=1000")
	if r.run(60); len(r.Vessels) != 1 {
		t.Error("they passed through each other")
	}
}
