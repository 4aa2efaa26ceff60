package sim_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/outside"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

const stack = `PART { id = pod; part = gantry-pod } PART { id = tank; part = gantry-tank-2 }
	PART { id = engine; part = gantry-engine-upper; stage = 0 }`

func TestBurnMatchesRocketEquation(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := place(t, "system = void;"+rate, adrift, stack)
		r.set("control.throttle=1", "control.stage")
		r.run(1)
		r.near("vessel.thrust", 62000, 1e-12)
		r.near("vessel.mass", 3590-62000/(342*g0), 1e-12)
		r.until(200, func() bool { return r.num("vessel.thrust") == 0 })
		r.near("orbit.speed", 342*g0*math.Log(3590.0/1590), 1e-6)
		near(t, "burn time", r.Time(), 2000*342*g0/62000, 1e-3)
		r.is("part.engine.ModuleEngines.flameout", "true")
		r.near("resource.LiquidFuel.amount", 0, 1e-9)
		r.near("resource.Oxidizer.amount", 0, 1e-9)
	})
}

func TestAirLowersThrustNotFlow(t *testing.T) {
	r := launch(t, "VESSEL { craft = rig; latitude = 40; longitude = 100 }", "CRAFT { name = rig;"+stack+"}")
	r.set("control.throttle=0.5", "control.stage")
	r.run(1)
	r.near("part.engine.ModuleEngines.massFlow", 31000/(342*g0), 1e-12)
	r.near("vessel.thrust", 31000*110.0/342, 2e-3) // its centre of mass is 2 m above sea level
	r.is("vessel.situation", "landed")
}

func TestShortPropellantScalesTheBurn(t *testing.T) {
	const perTick = 62000 / (342 * g0) * 0.02 / 10 * 1.1 // units of oxidizer
	r := inVoid(t, `PART { part = gantry-pod } PART { part = gantry-tank-2; RESOURCE { name = Oxidizer; amount = 0.01 } }
		PART { part = gantry-engine-upper; stage = 0 }`)
	r.set("control.stage")
	r.run(1)
	r.is("vessel.thrust", "0") // zero throttle is not 0/0
	r.set("control.throttle=1")
	r.run(0.02)
	r.near("vessel.thrust", 62000*0.01/perTick, 1e-9)
	r.run(5)
	r.near("resource.LiquidFuel.amount", 180-0.01*0.9/1.1, 1e-12)
}

func TestSolidIgnoresTheThrottle(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-pod } PART { id = b; part = gantry-booster; stage = 0; MODULE { name = ModuleEngines; thrustPercentage = 50 } }`)
	r.set("control.stage")
	r.run(1)
	r.near("vessel.thrust", 95000, 1e-12)
	if err := r.Apply(command("part.b.ModuleEngines.Shutdown")); err == nil || !strings.Contains(err.Error(), "not active") {
		t.Errorf("shutting down a solid: %v", err)
	}
}

func TestEngineLagsAndFlowCurves(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-pod } PART { part = gantry-tank-2 } PART { id = e; part = gantry-engine-upper; stage = 0
		MODULE { name = ModuleEngines; useEngineResponseTime = True; engineAccelerationSpeed = 0.5; minThrust = 6.2 } }`)
	r.set("control.stage")
	r.run(1)
	r.near("vessel.thrust", 6200, 1e-12)
	r.set("control.throttle=1")
	r.run(2)
	r.near("part.e.ModuleEngines.currentThrottle", 1-math.Exp(-1), 1e-12)
}

// The oldest form of part file, with resources of its own and the first engine module.
const firstRocket = `RESOURCE_DEFINITION { name = Hydrazine; density = 1.5 }
PART { name = first; mass = 1; MODULE { name = ModuleCommand }
	RESOURCE { name = Hydrazine; amount = 2; maxAmount = 2 }
	MODULE { name = ModuleEngineRocketLiquid; thrustMax = 30; thrustVectorTransformName = nozzle
		PROPELLANT { name = Hydrazine; requirementMax = 0.01 } }
	TRANSFORM { name = nozzle; position = 1, 0, 0; forward = 1, -1, 0 }
	TRANSFORM { name = nozzle; position = -1, 0, 0; forward = -1, -1, 0 } }`

func TestLiquidRocketRunsOnlyWhenActive(t *testing.T) {
	r := inVoid(t, "PART { part = first; stage = 0 }", firstRocket)
	r.set("control.throttle=1")
	r.run(1)
	r.is("resource.Hydrazine.amount", "2")
	r.set("control.stage")
	r.run(250)
	r.near("orbit.speed", 30000/15.0*math.Sqrt(0.5)*math.Log(4), 1e-6) // its nozzles are canted by 45°
}

const dropTanks = `PART { part = gantry-pod } PART { id = core; part = gantry-tank-2 } PART { part = gantry-engine-upper; stage = 1 }
	PART { part = gantry-decoupler-radial; parent = core; symmetry = 2; stage = 0; MODULE { name = ModuleToggleCrossfeed; crossfeedStatus = True } }
	PART { part = gantry-tank-1; at = surface }`

const taperedSolids = `PART { part = gantry-pod } PART { id = core; part = gantry-tank-4 } PART { part = gantry-engine-upper; stage = 1 }
	PART { part = gantry-decoupler-radial; parent = core; symmetry = 3; stage = 0 }
	PART { part = gantry-booster; at = surface; stage = 1
		MODULE { name = ModuleEngines; useThrustCurve = True; thrustCurve { key = 0 0.2; key = 1 1 } } }`

// flyStages burns everything, staging by the rule, and checks each stage against the estimate.
func flyStages(t *testing.T, r rig, stages int) {
	t.Helper()
	burns, err := r.v().DeltaV(body.Vacuum())
	if err != nil || len(burns) != stages {
		t.Fatalf("estimate: %v, %v; want %d stages", burns, err, stages)
	}
	r.set("control.throttle=1", "control.sas")
	v := r.v()
	for _, b := range burns {
		for v.Stage > b.Stage {
			if !v.StageIsDue() {
				t.Fatalf("stage %d is not due", v.NextStage())
			}
			r.set("control.stage")
		}
		near(t, "start mass", v.Mass.Total, b.StartMass, 1e-3)
		start, vel := r.Time(), v.Vel
		r.until(1000, func() bool { return v.StageIsDue() || !v.Burning() })
		near(t, "delta-v", v.Vel.Sub(vel).Len(), b.DeltaV, 5e-3)
		near(t, "burn time", r.Time()-start, b.BurnTime, 5e-3)
	}
}

func TestEstimateMatchesFlight(t *testing.T) {
	for name, c := range map[string]struct {
		craft  string
		stages int
	}{"two stages": {"heron", 2}, "asparagus": {"albatross", 4}, "drop tanks": {dropTanks, 2}, "tapered solids": {taperedSolids, 2}} {
		t.Run(name, func(t *testing.T) { flyStages(t, inVoid(t, c.craft), c.stages) })
	}
}

func TestEstimateMatchesFlightOfOutsideCrafts(t *testing.T) {
	dir := outside.Path(t, "ksp")
	c, err := gamedata.Load(filepath.Join(dir, "GameData"))
	if err != nil {
		t.Fatal(err)
	}
	system, err := catalog(t, "").System("void")
	if err != nil {
		t.Fatal(err)
	}
	for file, stages := range map[string]int{"TundraExploration/Mothra One.craft": 2, "TantaresSP/[Luna Sample Return] KSP 1_11_X.craft": 3} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			craft, err := c.Craft(filepath.Join(dir, "crafts", file))
			if err != nil {
				t.Fatal(err)
			}
			w := sim.NewWorld(system, c.Library, 50)
			if _, err := w.Spawn(craft, &sim.Start{Altitude: new(1e7)}); err != nil {
				t.Fatal(err)
			}
			flyStages(t, rig{w, t}, stages)
		})
	}
}

// By hand: five engines drain the outer pair, three the inner pair, and one the core.
func TestAsparagusByHand(t *testing.T) {
	burns, err := inVoid(t, "albatross").v().DeltaV(body.Vacuum())
	if err != nil {
		t.Fatal(err)
	}
	const booster = 30 + 480 + 1300 + 40 + 50 // kg, dry
	mass, flow := 14532.0+4*(booster+4000), 240000/(308*g0)
	for i, engines := range []float64{5, 3, 1} {
		near(t, "delta-v", burns[i].DeltaV, 308*g0*math.Log(mass/(mass-8000)), 1e-6)
		near(t, "burn time", burns[i].BurnTime, 8000/(engines*flow), 1e-6)
		mass -= 8000 + 2*booster
	}
}

func TestCrossfeedSwitchAndLockedTank(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-pod } PART { id = far; part = gantry-tank-1 } PART { id = d; part = gantry-decoupler; stage = -1 }
		PART { id = near; part = gantry-tank-1 } PART { part = gantry-engine-upper; stage = 0 }`)
	r.set("control.throttle=1", "control.stage")
	r.run(1)
	r.is("part.far.LiquidFuel.amount", "90")
	r.set("part.near.LiquidFuel.locked")
	r.run(1)
	r.is("vessel.thrust", "0")
	left := r.num("part.near.LiquidFuel.amount")
	r.set("part.d.ModuleToggleCrossfeed.Toggle")
	r.run(1)
	r.near("vessel.thrust", 62000, 1e-12)
	r.near("part.far.LiquidFuel.amount", left, 1e-12) // one second's burn, as the near tank gave
	r.near("part.near.LiquidFuel.amount", left, 0)
}

func TestStagingConservesMomentum(t *testing.T) {
	r := place(t, "system = void", adrift+"; speed = 40; pitch = 20; rollRate = 30; pitchRate = -12; yawRate = 7", "albatross")
	for r.v().NextStage() >= 0 {
		about := r.v().Pos
		linear, angular := r.momenta(about)
		r.set("control.stage")
		linearAfter, angularAfter := r.momenta(about)
		near(t, "change of momentum", linearAfter.Sub(linear).Len()/linear.Len(), 0, 1e-12)
		near(t, "change of angular momentum", angularAfter.Sub(angular).Len()/angular.Len(), 0, 1e-8)
	}
	if len(r.Vessels) != 1+2+4+2 {
		t.Errorf("%d vessels; want the capsule, 2 clamps, 4 boosters and 2 stages", len(r.Vessels))
	}
	r.is("vessel.parts", "2")
	r.is("part.outerEngine_2.vessel", "v~4") // a part keeps its id
}

func TestDecouplerImpulse(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-pod } PART { part = gantry-decoupler; stage = 0 } PART { part = gantry-tank-1 }`)
	r.set("control.stage")
	nose := r.v().Attitude.Rotate(xAxis)
	near(t, "capsule", r.v().Vel.Dot(nose), 120000*0.02/900, 1e-9)
	near(t, "stage", r.Vessels[1].Vel.Dot(nose), -120000*0.02/1160, 1e-9)
	if v := r.Vessels[1]; !v.Debris || v.Name != "rig debris" || v.Controllable() {
		t.Errorf("the stage is %q, debris %v", v.Name, v.Debris)
	}
}
