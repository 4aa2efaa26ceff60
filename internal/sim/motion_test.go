package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const (
	kerbinMu = 3.5316e12
	oneBrick = "PART { part = brick }"
)

var xAxis = geom.V(1, 0, 0)

// An atmosphere too thin to drag, and so deep that the orbit is integrated instead of solved.
const haze = `SYSTEM { name = haze; home = Kerbin; BODY { name = Kerbin; gravParameter = 3.5316e12; radius = 600000
	ATMOSPHERE { depth = 5e6; gasConstant = 287; adiabaticIndex = 1.4; level = 0, 1e-20, 300; level = 5e6, 1e-21, 300 } } }`

func TestPeriodMatchesKepler(t *testing.T) {
	for _, system := range []string{"kerbol", "haze"} {
		t.Run(system, func(t *testing.T) {
			atRates(t, func(t *testing.T, rate string) {
				r := place(t, "system = "+system+";"+rate, "ORBIT { semiMajorAxis = 1e6; eccentricity = 0.3; inclination = 40 }", oneBrick, brick, haze)
				v := r.v()
				across := v.Vel.Unit() // it starts at periapsis, so a lap ends on crossing this plane again
				r.run(10)
				r.until(4000, func() bool { return v.Pos.Dot(across) < 0 })
				r.until(4000, func() bool { return v.Pos.Dot(across) >= 0 })
				period := r.Time() - v.Pos.Dot(across)/v.Vel.Dot(across)
				near(t, "period", period, 2*math.Pi*math.Sqrt(1e18/kerbinMu), 1e-6)
				r.near("orbit.apoapsis", 700000, 1e-6)
				r.near("orbit.inclination", 40, 1e-9)
			})
		})
	}
}

func TestTumblingKeepsMomentumAndEnergy(t *testing.T) {
	for _, system := range []string{"kerbol", "haze"} {
		t.Run(system, func(t *testing.T) {
			atRates(t, func(t *testing.T, rate string) {
				// Nearly about the middle axis, so that it flips over and over.
				r := place(t, "system = "+system+";"+rate, "rollRate = 3; pitchRate = 60; yawRate = 5; ORBIT { semiMajorAxis = 1e6 }", oneBrick, brick, haze)
				v := r.v()
				inertia := geom.V(5, 10, 13).Scale(1000.0 / 12)
				measure := func() (geom.Vec, float64) {
					return v.Attitude.Rotate(inertia.Mul(v.Spin)), inertia.Mul(v.Spin).Dot(v.Spin) / 2
				}
				momentum, energy := measure()
				r.until(60, func() bool { return v.Spin.Y < -1 })
				r.run(600)
				momentumAfter, energyAfter := measure()
				near(t, "change of angular momentum", momentumAfter.Sub(momentum).Len()/momentum.Len(), 0, 1e-6)
				near(t, "energy", energyAfter, energy, 1e-5)
			})
		})
	}
}

// A symmetric top's spin circles its axis at (Ix − Iy) ÷ Iy times the roll rate.
func TestSymmetricTopPrecesses(t *testing.T) {
	r := place(t, "system = void", adrift+"; rollRate = 600; pitchRate = 10", "PART { part = top }",
		`PART { name = top; mass = 1; SHAPE { length = 1; diameter = 1; inertia = 4, 1, 4 } }`)
	r.run(10)
	turned := -0.75 * 600 * geom.Degree * 10
	near(t, "pitch rate", r.num("flight.pitchRate")-10*math.Cos(turned), 0, 1e-3)
	near(t, "yaw rate", r.num("flight.yawRate")-10*math.Sin(turned), 0, 1e-3)
}

// The error must fall as the square of the step, with thrust, drag, fins and turning all at work. The
// rates lie far apart, since corners in the tables make the error of any one rate uneven.
func TestStepIsSecondOrder(t *testing.T) {
	end := func(rate int) geom.Vec {
		r := place(t, fmt.Sprint("tickRate = ", rate), "altitude = 2000; speed = 120; pitch = 60; yawRate = 4", `PART { part = gantry-pod }
			PART { id = t; part = gantry-tank-4 } PART { part = gantry-engine-main; stage = 0 }
			PART { part = gantry-fin; parent = t; height = -1.8; symmetry = 4 }`)
		r.set("control.throttle=0.3", "control.stage")
		r.run(8)
		return r.v().Pos
	}
	exact := end(3200)
	coarse, fine := end(25).Sub(exact).Len(), end(400).Sub(exact).Len()
	if order := math.Log2(coarse/fine) / 4; order < 1.9 {
		t.Errorf("errors %g m and %g m: order %.2f", coarse, fine, order)
	}
}

func TestFreeFallOnATurningPlanet(t *testing.T) {
	r := place(t, "", "latitude = 0; longitude = 10; altitude = 10000", oneBrick, brick)
	r.run(10)
	spin, radius := 2*math.Pi/21549.42518, 610000.0
	g := kerbinMu/(radius*radius) - spin*spin*radius
	near(t, "drop", 10000-r.num("flight.altitude"), g*50, 5e-4)
	near(t, "drift to the east", (r.num("flight.longitude")-10)*geom.Degree*radius, spin*g*1000/3, 2e-3)
	r.is("flight.gForce", "0")
}

func TestDragFollowsTheCube(t *testing.T) {
	const cube = `PART { name = crate; mass = 1; DRAG_CUBE { cube = A, 3,0.8,1, 3,0.8,1, 2,1,1, 2,0.7,1, 3,0.8,1, 3,0.8,1, 0,0,0, 1,1,1 } }`
	r := place(t, "tickRate = 1000", "altitude = 5000; speed = 40", "PART { part = crate }", cube)
	q, mach := r.num("flight.dynamicPressure"), r.num("flight.mach")
	r.run(0.001)
	x := mach / 0.85
	power := 1 + 0.25*x
	area := 2*(1+0.19*x) + 2*math.Pow(0.35, power) + 4*3*math.Pow(0.66, power)*0.02
	r.near("flight.gForce", q*0.8*0.5*area/1000/g0, 2e-3)
}

func TestStackJointsHideArea(t *testing.T) {
	drag := func(parts string) float64 {
		r := place(t, "", "altitude = 5000; speed = 100", parts)
		r.run(0.02)
		return r.num("flight.gForce") * r.num("vessel.mass")
	}
	const tank = "PART { part = gantry-tank-1 }"
	one, two, nosed := drag(tank), drag(tank+tank), drag("PART { part = gantry-nose }"+tank)
	if two > 1.05*one || nosed > 0.7*one {
		t.Errorf("drag of one tank %g, of two %g, with a nose %g", one, two, nosed)
	}
}

func TestFinsWeathercock(t *testing.T) {
	r := place(t, "", "altitude = 8000; speed = 200; yawRate = 20", `PART { part = gantry-nose } PART { id = t; part = gantry-tank-4 }
		PART { part = gantry-fin; height = -1.8; symmetry = 4 }`)
	swing := func() (widest float64) {
		for range 500 {
			r.run(0.02)
			widest = max(widest, math.Abs(r.num("flight.sideslip")))
		}
		return widest
	}
	if first, second, third := swing(), swing(), swing(); first < 3 || first > 20 || second > first*0.7 || third > second*0.7 {
		t.Errorf("the swings of %.1f°, %.1f° and %.1f° do not die away", first, second, third)
	}
}

func TestCapsuleComesHome(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := place(t, rate, "heading = 270; ORBIT { semiMajorAxis = 650000; eccentricity = 0.05; meanAnomalyAtEpoch = 3.14 }",
			`PART { part = gantry-pod } PART { id = c; part = gantry-parachute; at = top; stage = 0 }`)
		r.set("control.stage")
		r.until(2000, func() bool { return r.num("flight.radarAltitude") < 30 })
		r.is("part.c.ModuleParachute.deploymentState", "DEPLOYED")
		r.near("flight.verticalSpeed", -math.Sqrt(2*1000*9.76/(r.num("air.density")*0.008*100*550)), 0.01)
		r.run(30)
		r.is("vessel.situation", "landed")
		r.is("vessel.parts", "2")
		r.is("part.c.ModuleParachute.deploymentState", "CUT")
		r.near("flight.surfaceSpeed", 0, 1e-9)
	})
}

func TestLandingAndCrashing(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		drop := func(height string) rig {
			r := place(t, rate, "body = Mun; pitch = 84; altitude = "+height, "plover")
			r.run(60)
			return r
		}
		soft := drop("5")
		soft.is("vessel.situation", "landed")
		soft.is("vessel.parts", "18")
		soft.near("flight.pitch", 90, 1e-3)
		soft.near("flight.gForce", 1.628/g0, 1e-3)
		soft.near("flight.surfaceSpeed", 0, 1e-9)

		hard := drop("2500")
		hard.is("vessel.situation", "destroyed")
		hard.is("vessel.mass", "0")
		if log := fmt.Sprint(hard.Log(0)); !strings.Contains(log, "hit the ground at") || len(hard.Vessels) != 1 {
			t.Errorf("%d vessels are left; log: %s", len(hard.Vessels), log)
		}
		if err := hard.Apply(command("control.stage")); err == nil {
			t.Error("a wreck was staged")
		}
	})
}

func TestFrictionStopsASlide(t *testing.T) {
	r := place(t, "", "latitude = 90; altitude = 0.5; speed = 8", oneBrick, brick)
	from := r.v().Pos
	r.run(5)
	near(t, "distance", r.v().Pos.Sub(from).Len(), 64/(2*0.8*9.81), 5e-3)
}

func TestWeakThrustNeitherLiftsNorCreeps(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := place(t, rate, "", stack)
		latitude, longitude := r.num("flight.latitude"), r.num("flight.longitude")
		r.set("control.throttle=0.5", "control.stage")
		r.run(60)
		r.is("vessel.situation", "prelaunch")
		near(t, "creep, m", math.Hypot(r.num("flight.latitude")-latitude, r.num("flight.longitude")-longitude)*geom.Degree*6e5, 0, 1e-3)
	})
}

func TestClampsHoldUntilStaged(t *testing.T) {
	r := launch(t, "VESSEL { craft = heron }")
	r.set("control.throttle=1", "part.mainEngine.ModuleEngines.Activate")
	r.run(5)
	r.near("flight.surfaceSpeed", 0, 1e-9)
	r.near("flight.heading", 90, 1e-6)
	r.set("control.stage")
	r.run(5)
	r.is("vessel.situation", "flying")
	r.near("flight.heading", 90, 1e-3)
	if clamp := r.Find("vessel1~1"); !clamp.Landed || clamp.GroundSpeed().Len() > 1e-9 {
		t.Errorf("the clamp moves at %g m/s", clamp.GroundSpeed().Len())
	}
}

// This orbit's apoapsis meets the Mun.
const toTheMun = "ORBIT { semiMajorAxis = 6100000; eccentricity = 0.885; argumentOfPeriapsis = -31 }"

func TestSphereOfInfluence(t *testing.T) {
	for _, warp := range []string{"1", "10000"} {
		r := place(t, "tickRate = 5", toTheMun, oneBrick, brick)
		r.set("sim.warp=" + warp)
		v, steps := r.v(), 0
		pos, vel := v.Pos, v.Vel
		r.until(30000, func() bool {
			if steps++; v.Body.Name == "Kerbin" {
				pos, vel = v.Pos, v.Vel
			}
			return v.Body.Name == "Mun"
		})
		mun := v.Body.StateAt(r.Time())
		near(t, "distance on entry", v.Pos.Len(), 2429559, 1e-4)
		near(t, "jump in position, m", v.Pos.Add(mun.Pos).Sub(pos.Along(vel, 0.2)).Len(), 0, 0.01)
		near(t, "jump in velocity, m/s", v.Vel.Add(mun.Vel).Sub(vel).Len(), 0, 0.01)
		r.is("vessel.situation", "escaping")
		if warp != "1" && steps > int(r.Tick)/20 {
			t.Errorf("warp took %d steps for %d ticks", steps, r.Tick)
		}
		r.until(30000, func() bool { return v.Body.Name == "Kerbin" })
	}
}

func TestWarpChangesNoOrbitAndMissesNoAir(t *testing.T) {
	const start = "ORBIT { semiMajorAxis = 900000; eccentricity = 0.28; meanAnomalyAtEpoch = 1 }"
	plain, warped := place(t, "", start, oneBrick, brick), place(t, "", start, oneBrick, brick)
	warped.set("sim.warp=100000")
	for _, r := range []rig{plain, warped} {
		r.until(3000, func() bool { return r.num("air.density") > 0 })
	}
	if plain.Tick != warped.Tick {
		t.Errorf("entry at tick %d, and %d under warp", plain.Tick, warped.Tick)
	}
	near(t, "gap, m", plain.v().Pos.Sub(warped.v().Pos).Len(), 0, 1e-6)
}

func TestRunawayVesselIsTakenOut(t *testing.T) {
	r := launch(t, "VESSEL { id = bad; craft = rig; altitude = 1e6 } VESSEL { id = good; craft = wren; altitude = 1e6 }",
		"CRAFT { name = rig; PART { part = mad; stage = 0 } }",
		"PART { name = mad; mass = 0; MODULE { name = ModuleCommand } MODULE { name = ModuleEngineRocketLiquid; thrustMax = 1e9; PROPELLANT { name = ElectricCharge; requirementMax = 1 } } RESOURCE { name = ElectricCharge; amount = 9 } }")
	r.set("control.throttle=1", "control.stage")
	r.run(1)
	r.is("vessel.situation", "destroyed")
	if log := fmt.Sprint(r.Log(0)); !strings.Contains(log, "no longer finite") || r.Find("good").Destroyed() {
		t.Errorf("log: %s", log)
	}
	r.text() // it can still be saved
}

func TestGrazingAtSpeedIsACrash(t *testing.T) {
	r := place(t, "", "body = Mun; altitude = 3; speed = 500", "PART { part = gantry-pod }")
	r.until(30, r.v().Destroyed)
	longitude := r.num("flight.longitude")
	r.run(100)
	r.near("flight.longitude", longitude, 1e-9) // the wreck's signals stay at the place
	r.near("flight.surfaceSpeed", 0, 1e-9)
}
