package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// fromTheMun meets the air tail first at over 3 km/s.
const fromTheMun = `heading = 270; pitch = 13.6; ORBIT { semiMajorAxis = 6310000; eccentricity = 0.9; meanAnomalyAtEpoch = -0.0155 }`

func TestShieldSavesACapsule(t *testing.T) {
	const pod = `PART { name = frail; mass = 1; maxTemp = 1200; rescaleFactor = 1; CoMOffset = 0, -0.5, 0; node_stack_bottom = 0, -0.6, 0, 0, -1, 0
		SHAPE { length = 1.2; diameter = 1.25; topDiameter = 0.5 } MODULE { name = ModuleCommand } MODULE { name = ModuleAnimateHeat } }`
	atRates(t, func(t *testing.T, rate string) {
		bare := place(t, rate, fromTheMun, "PART { id = pod; part = frail }", pod)
		bare.until(400, func() bool { return bare.read("warning.heat").True() })
		bare.near("part.pod.ModuleAnimateHeat.glow", (bare.num("part.pod.skinTemperature")-798)/(1200-798), 0.01)
		bare.until(60, bare.v().Destroyed)
		if log := fmt.Sprint(bare.Log(0)); !strings.Contains(log, "burned up") {
			t.Errorf("log: %s", log)
		}

		r := place(t, rate, fromTheMun, "PART { id = pod; part = frail } PART { id = shield; part = gantry-shield }", pod)
		hottest := 0.0
		r.until(900, func() bool {
			hottest = max(hottest, r.num("part.shield.skinTemperature"))
			return r.num("flight.surfaceSpeed") < 400
		})
		r.is("vessel.parts", "2")
		if used := 120 - r.num("resource.Ablator.amount"); used < 3 || used > 100 || hottest < 798 {
			t.Errorf("it used %.1f kg of ablator, and reached %.0f K", used, hottest)
		}
	})
}

// At a steady speed a skin settles where what it radiates matches Sutton and Graves' heating, at night.
func TestSkinReachesRadiativeEquilibrium(t *testing.T) {
	r := place(t, "", "altitude = 45000; speed = 2150; longitude = 90", "PART { id = p; part = slab }",
		`PART { name = slab; mass = 1000; maxTemp = 9000; emissiveConstant = 1; heatConductivity = 0; SHAPE { length = 0.02; width = 2; depth = 2 } }`)
	r.run(60)
	speed, skin := r.num("flight.surfaceSpeed"), r.num("part.p.skinTemperature")
	surface := (8 + 4*0.04) * math.Pi / 4
	facing := 4*math.Cos(r.num("flight.angleOfAttack")*math.Pi/180) + 0.03*surface
	recovery := r.num("air.temperature") + speed*speed/2010
	heating := (1.7415e-4*speed*2010 + 8) * math.Sqrt(r.num("air.density")) * (recovery - skin) * facing
	near(t, "radiated power", 5.670374e-8*math.Pow(skin, 4)*facing, heating, 0.01)
}

func TestEngineHeatSpreadsAndIsConserved(t *testing.T) {
	const dark = `emissiveConstant = 0; rescaleFactor = 1; node_stack_top = 0, 0.5, 0, 0, 1, 0; node_stack_bottom = 0, -0.5, 0, 0, -1, 0`
	r := inVoid(t, "PART { id = a; part = block } PART { id = b; part = stove; stage = 0 }",
		"PART { name = block; mass = 0.3; MODULE { name = ModuleCommand }"+dark+"}",
		`PART { name = stove; mass = 0.1; RESOURCE { name = Ore; amount = 1e-3 } MODULE { name = ModuleEngines; maxThrust = 1e-6; heatProduction = 500
			PROPELLANT { name = Ore; ratio = 1 } atmosphereCurve { key = 0 300 } }`+dark+"}")
	energy := func() (joules float64) {
		for _, p := range r.v().Parts {
			joules += p.Temperature*p.HeatCapacity() + p.Skin*p.SkinHeatCapacity() + p.Heat
		}
		return joules
	}
	start := energy()
	r.set("control.throttle=1", "control.stage")
	r.run(100)
	near(t, "heat made", energy()-start, 500*100*100, 1e-5)
	if r.num("part.b.temperature") < r.num("part.a.temperature")+20 {
		t.Error("the engine is no hotter than its neighbour")
	}
	r.set("control.throttle=0", "sim.warp=1000")
	r.run(3000)
	near(t, "heat kept", energy()-start, 500*100*100, 1e-5)
	r.near("part.a.temperature", r.num("part.b.temperature"), 1e-6)
}

func TestConverterWastesNothing(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-pod; RESOURCE { name = ElectricCharge; amount = 0 } } PART { part = gantry-tank-1 }
		PART { id = cell; part = gantry-fuel-cell; symmetry = 1 }`)
	r.run(1)
	r.is("resource.ElectricCharge.amount", "0")
	r.set("part.cell.ModuleResourceConverter.StartResourceConverter")
	r.run(10)
	r.near("resource.ElectricCharge.amount", 16, 1e-9)
	r.run(100)
	r.near("resource.ElectricCharge.amount", 57, 1e-9)
	r.near("resource.LiquidFuel.amount", 90-57/1.6*0.0018, 1e-12)
	r.near("part.cell.ModuleResourceConverter.load", 0, 1e-9)
}
