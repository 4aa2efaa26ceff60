package sim_test

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

const cruising = `latitude = 0; longitude = -74; altitude = 1500; speed = 80; heading = 90; pilot = hold
	CONTROLS { gear = false; throttle = 0.3; stage = true } PILOT { speed = 75 }`

// steady is the aeroplane in level flight, with its gear up and its autopilot settled.
func steady(tb testing.TB, world string) rig {
	r := place(tb, world, cruising, "gull")
	r.run(150)
	return r
}

// onRunway returns the distance down Kerbin's runway and to the right of its centre line, in m.
func (r rig) onRunway() (along, across float64) {
	const metres = 600000 * geom.Degree
	north, east := (r.num("flight.latitude")+0.0485981)*metres, (r.num("flight.longitude")+74.724)*metres
	sin, cos := math.Sincos(90.39 * geom.Degree)
	return north*cos + east*sin, east*cos - north*sin
}

func TestCircuitLandsOnTheRunway(t *testing.T) {
	for name, wind := range map[string]string{
		"calm": "", "headwind": "speed = 10; direction = 90", "tailwind": "speed = 5; direction = 270",
		"gusty crosswind": "speed = 7; direction = 0; turbulence = 1.5; seed = 1", "other gusts": "speed = 8; direction = 140; turbulence = 2; seed = 2",
	} {
		t.Run(name, func(t *testing.T) {
			atRates(t, func(t *testing.T, rate string) {
				r := place(t, rate+"; WIND {"+wind+"}", "pilot = circuit", "gull")
				r.until(100, func() bool { return r.num("flight.radarAltitude") > 200 })
				r.is("vessel.gearPosition", "0")
				r.until(600, func() bool {
					if _, across := r.onRunway(); r.v().Landed && math.Abs(across) > 15 {
						t.Fatalf("%.1f m off the centre line", across)
					}
					return r.v().PilotName == ""
				})
				r.is("pilot.phase", "done")
				r.is("vessel.parts", "15")
				if along, _ := r.onRunway(); along < 100 || along > 1500 {
					t.Errorf("it stopped %.0f m down the runway", along)
				}
				sinks := regexp.MustCompile(`Touchdown at (\S+)`).FindAllStringSubmatch(fmt.Sprint(r.Log(0)), -1)
				if sink, _ := strconv.ParseFloat(sinks[0][1], 64); sink > 2.5 || wind == "" && (sink > 1 || len(sinks) > 1) {
					t.Errorf("touchdowns: %v", sinks)
				}
			})
		})
	}
}

func TestHoldsFollowTheirTargets(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := steady(t, rate)
		r.set("pilot.heading=300", "pilot.altitude=2100", "pilot.speed=100")
		r.run(15)
		r.near("flight.roll", -25, 0.04) // the short way round is to the left
		r.near("flight.slip", 0, 0.01)
		r.near("flight.turnRate", -9.76*math.Tan(25*geom.Degree)/r.num("flight.surfaceSpeed")/geom.Degree, 0.05)
		r.run(240)
		r.near("flight.heading", 300, 1e-3)
		r.near("flight.altitude", 2100, 1e-3)
		r.near("flight.ias", 100, 1e-3)
	})
}

func TestAirStartIsReady(t *testing.T) {
	r := place(t, "", cruising, "gull")
	r.is("vessel.gearPosition", "0")
	r.is("warning.engine", "false")
	r.near("pilot.altitude", 1500, 1e-9)
}

func TestTrimmedFlightHolds(t *testing.T) {
	r := steady(t, "")
	r.set("control.pilot=none") // it leaves the aeroplane in trim
	r.is("control.pitch", "0")
	for range 120 {
		r.run(1)
		// Burning fuel lightens it by a thousandth in this time, and it climbs slowly to match.
		if miss := r.num("flight.altitude") - 1500; math.Abs(miss) > 15 || math.Abs(r.num("flight.verticalSpeed")) > 0.2 {
			t.Fatalf("%.1f m off, at %.2f m/s, after %.0f s", miss, r.num("flight.verticalSpeed"), r.Time()-150)
		}
	}
	r.near("flight.ias", 75, 5e-3)
	r.near("flight.roll", 0, 0.1)
}

func TestPhugoidFollowsLanchester(t *testing.T) {
	r := steady(t, "")
	speed := r.num("flight.surfaceSpeed")
	r.set("control.pilot=none", "control.pitch=0.02")
	r.run(2)
	r.set("control.pitch=0")
	var tops []float64
	for range 4 {
		r.until(60, func() bool { return r.num("flight.verticalSpeed") > 0 })
		r.until(60, func() bool { return r.num("flight.verticalSpeed") < 0 })
		tops = append(tops, r.Time())
	}
	near(t, "period", (tops[3]-tops[1])/2, math.Pi*math.Sqrt2*speed/9.76, 0.15)
}

func TestParkedAeroplaneStaysPut(t *testing.T) {
	for name, setup := range map[string][]string{
		"asleep": nil, "engine running against the brakes": {"control.brakes", "control.throttle=0.2", "control.stage"},
	} {
		t.Run(name, func(t *testing.T) {
			r := place(t, "tickRate = 20; WIND { speed = 8; direction = 20 }", "latitude = 10; altitude = 1.9; heading = 45", "gull")
			r.set(setup...)
			r.run(30)
			fixed := func() geom.Vec {
				v := r.v() // a braked wheel, since the rest settles as fuel burns
				w := v.Wheels[1]
				hub := v.Pos.Add(v.Attitude.Rotate(w.Hub.Sub(v.Mass.Center)))
				return v.Body.Turn(r.Time()).Unrotate(hub)
			}
			start, heading, top, dip := fixed(), r.num("flight.heading"), 0.0, 0.0
			for range 3600 * 20 {
				r.Advance(1)
				top = max(top, r.v().Altitude) // it rises on its springs as it burns fuel, but must never sink back
				dip = max(dip, top-r.v().Altitude)
			}
			near(t, "creep, m", fixed().Sub(start).Across(start.Unit()).Len(), 0, 0.01)
			near(t, "jitter, m", dip, 0, 1e-4)
			r.near("flight.heading", heading, 1e-4)
			load := r.num("part.noseGear.ModuleWheelBase.load") + r.num("part.mainGear_1.ModuleWheelBase.load") + r.num("part.mainGear_2.ModuleWheelBase.load")
			near(t, "load on the wheels", load, r.num("vessel.mass")*r.num("flight.gForce")*g0, 0.02)
			r.near("part.mainGear_1.ModuleWheelBase.compression", r.num("part.mainGear_1.ModuleWheelBase.load")/78000, 1e-3)
		})
	}
}

func TestTaxiing(t *testing.T) {
	r := place(t, "", "", "gull")
	r.is("control.gear", "true")
	r.set("control.throttle=0.5", "control.stage")
	r.until(30, func() bool { return r.num("flight.surfaceSpeed") > 8 })
	r.set("control.throttle=0", "control.yaw=0.3")
	r.run(8)
	// A bicycle with the aeroplane's wheelbase turns at speed × tan(angle) ÷ wheelbase.
	r.near("flight.turnRate", r.num("flight.surfaceSpeed")*math.Tan(r.num("part.noseGear.ModuleWheelSteering.angle")*geom.Degree)/3.45/geom.Degree, 0.03)
	r.set("control.yaw=0", "control.brakes")
	r.run(1)
	speed := r.num("flight.surfaceSpeed")
	r.run(0.5)
	near(t, "braking", (speed-r.num("flight.surfaceSpeed"))/0.5, 2*1000/0.24/r.num("vessel.mass")+0.02*9.81, 0.03)

	r.run(10)
	height := r.num("flight.radarAltitude")
	r.set("control.gear=false")
	r.run(1)
	r.is("warning.gear", "true")
	if r.run(10); r.num("flight.radarAltitude") > height-0.7 {
		t.Error("it did not settle on its belly")
	}
}

func TestStall(t *testing.T) {
	slowest := func(flaps string) (warned float64) {
		r := steady(t, "")
		r.set("control.pilot=none", "control.throttle=0.12", "control.flaps="+flaps)
		for !r.read("warning.stall").True() {
			r.set(fmt.Sprint("control.trim=", min(1, r.num("control.trim")+0.002)))
			if r.run(0.5); r.Time() > 500 {
				t.Fatal("no warning")
			}
		}
		return r.num("flight.ias")
	}
	clean, flapped := slowest("0"), slowest("1")
	if clean < 33 || clean > 38 || flapped < 28 || flapped > clean-3 {
		t.Errorf("the warning comes at %.1f m/s, and %.1f m/s with flaps", clean, flapped)
	}
}

func TestFaultsLightTheirLamps(t *testing.T) {
	r := steady(t, "")
	for _, lamp := range []string{"engine", "leak", "surface", "stall", "heat", "fuel", "gear"} {
		r.is("warning."+lamp, "false")
	}
	r.set("fault.engine")
	r.run(120)
	r.is("warning.engine", "true")
	r.is("vessel.thrust", "0")
	if r.read("warning.stall").True() || r.num("flight.verticalSpeed") > -1 {
		t.Errorf("the autopilot should glide: %.1f m/s at %.1f m/s", r.num("flight.verticalSpeed"), r.num("flight.ias"))
	}
	fuel := r.num("resource.LiquidFuel.amount")
	r.set("fault.leak")
	r.run(30)
	r.is("warning.leak", "true")
	r.near("resource.LiquidFuel.amount", fuel-8, 1e-9)

	r.set("fault.engine=false", "fault.leak=false", "fault.surface", "pilot.heading=180")
	stuck := r.num("part.aileron_1.ModuleControlSurface.deflection")
	r.run(1)
	r.is("warning.surface", "true")
	r.near("part.aileron_1.ModuleControlSurface.deflection", stuck, 0)
	r.run(200)
	r.is("warning.engine", "false")
	r.near("flight.heading", 180, 1e-2) // one aileron is enough
}

func TestTurbulenceIsSeededAndAsStrongAsAsked(t *testing.T) {
	gusts := func(seed string) (rms float64, last geom.Vec) {
		r := place(t, "tickRate = 20; WIND { speed = 12; direction = 180; turbulence = 3; seed = "+seed+"}", cruising, "gull")
		const samples = 4000
		var mean geom.Vec
		for range samples {
			r.run(0.5)
			v := r.v()
			rms, mean = rms+v.Gust.Dot(v.Gust)/3/samples, mean.Along(v.GroundSpeed().Sub(v.Airspeed), 1.0/samples)
		}
		near(t, "mean wind towards the north", mean.Z, 12, 0.05)
		return math.Sqrt(rms), r.v().Gust
	}
	rms, first := gusts("7")
	near(t, "strength", rms, 3, 0.06)
	if _, again := gusts("7"); again != first {
		t.Error("the same seed gave other gusts")
	}
	if _, other := gusts("8"); other == first {
		t.Error("another seed gave the same gusts")
	}
}

func TestControlSurfacesFollowTheStick(t *testing.T) {
	for axis, stick := range []string{"roll", "pitch", "yaw"} {
		r := steady(t, "")
		r.set("control.pilot=none", "control."+stick+"=0.5")
		r.run(0.25)
		if spin := r.v().Spin; spin.Array()[axis] < 0.8*spin.Len() {
			t.Errorf("%s: spin %v", stick, spin)
		}
	}
}

// The game's formula, in kN: q × 0.036 × deflectionLiftCoeff × L(sin α) × LM(Mach), along the normal.
func TestWingFollowsTheGamesCurves(t *testing.T) {
	r := place(t, "tickRate = 1000", "altitude = 500; pitch = 10; velocity = 0, 60, 0", "PART { part = plank }",
		"PART { name = plank; mass = 100; dragModelType = none; MODULE { name = ModuleLiftingSurface; deflectionLiftCoeff = 2; useInternalDragModel = False } }")
	want := r.num("flight.dynamicPressure") * 36 * 2 * (0.511 * math.Sin(10*geom.Degree) / 0.259) * (1 - r.num("flight.mach")/0.6)
	r.run(0.001)
	near(t, "lift", -r.v().Felt.Z*1e5, want, 2e-3)
}

// These modules are written in their first forms, with the slips that such files have.
const firstPlane = `RESOURCE_DEFINITION { name = AtmosphereKerbin; density = 0.1 }
PART { name = delta; mass = 50; dragModelType = none; MODULE { name = ModuleCommand }
	MODULE { name = ModuleAerodynamicLift; liftFactor = 0.001; dragFactor = 0.002; liftTransformName = CenterOfLift
		liftAoA { key = 0.0 1; key = 1.0 0.5 } dragAoA { key = 0.0 1; key = 1.0 0.25 } }
	TRANSFORM { name = CenterOfLift; up = 0, 0, -1 }
	MODULE { name = ModuleAnimatorLandingGear }
	MODULE { name = ModuleAnimateHeat; ThermalAnim = HeatAnimationEmissive§ }
	MODULE { name = ModuleResourceIntake; resourceName = AtmosphereKerbin; area = 2; intakeTransformName = Intake; intakeEnabled = True; intakePower = 75 }
	RESOURCE { name = AtmosphereKerbin; maxAmount = 2 } }`

func TestFirstFormsOfTheModules(t *testing.T) {
	r := place(t, "tickRate = 1000", "altitude = 500; speed = 50", "PART { id = d; part = delta }", firstPlane)
	r.is("resource.AtmosphereKerbin.amount", "0")
	r.is("part.d.ModuleAnimateHeat.ThermalAnim", "HeatAnimationEmissive")
	q, density := r.num("flight.dynamicPressure"), r.num("air.density")
	r.set("control.throttle=0.4")
	r.run(0.001)
	near(t, "lift", -r.v().Felt.Z*5e4, q*10*0.5, 1e-3)
	near(t, "drag", -r.v().Felt.X*5e4, q*10*2*0.25, 1e-3)
	r.near("resource.AtmosphereKerbin.amount", density*2*(50+30)*0.001, 1e-6)

	r.set("part.d.ModuleResourceIntake.Deactivate")
	r.run(0.001)
	r.is("part.d.ModuleResourceIntake.airFlow", "0")
	if err := r.Apply(command("part.d.ModuleResourceIntake.Deactivate")); err == nil {
		t.Error("an inactive event fired")
	}

	gear := r.v().Parts[0].Module("ModuleAnimatorLandingGear").Common().Event("InputGearToggle")
	before := gear.GUIName
	r.set("control.gear")
	r.is("part.d.ModuleAnimatorLandingGear.gearExtension", "1")
	if before != "Extend gear" || gear.GUIName != "Retract gear" {
		t.Errorf("the event was %q and is %q", before, gear.GUIName)
	}
}

func TestJetNeedsOxygen(t *testing.T) {
	r := steady(t, "")
	r.near("vessel.thrust", 7000*r.num("control.throttle")*r.num("air.density")/1.225*0.93, 0.01)
	r.set("part.intake.ModuleResourceIntake.Deactivate")
	r.run(30)
	r.is("part.engine.ModuleEngines.flameout", "true")
	r.is("warning.engine", "true")

	eve := place(t, "", "body = Eve;"+cruising, "gull")
	eve.run(5)
	eve.is("vessel.thrust", "0")
}

func TestMultiModeEngineSwitchesWhenTheAirEnds(t *testing.T) {
	const hybrid = `PART { name = hybrid; mass = 1; node_stack_top = 0, 0.5, 0, 0, 1, 0
		MODULE { name = MultiModeEngine; primaryEngineID = Air; secondaryEngineID = Closed }
		MODULE { name = ModuleEnginesFX; engineID = Air; maxThrust = 200; atmChangeFlow = True; atmosphereCurve { key = 0 3000 }
			PROPELLANT { name = LiquidFuel; ratio = 1 } PROPELLANT { name = IntakeAir; ratio = 1; ignoreForIsp = True } }
		MODULE { name = ModuleEnginesFX; engineID = Closed; maxThrust = 150; atmosphereCurve { key = 0 300 }
			PROPELLANT { name = LiquidFuel; ratio = 0.9 } PROPELLANT { name = Oxidizer; ratio = 1.1 } }
		MODULE { name = ModuleGimbal; gimbalRange = 3 } }`
	r := place(t, "", "altitude = 12000; pitch = 90; speed = 500", `PART { part = gantry-pod } PART { id = t; part = gantry-tank-4 }
		PART { id = e; part = hybrid; stage = 0 } PART { part = gantry-intake; parent = t; symmetry = 4 }`, hybrid)
	r.set("control.throttle=1", "control.sas", "control.stage")
	r.run(1)
	r.is("part.e.MultiModeEngine.mode", "Air")
	r.is("resource.Oxidizer.amount", "440")
	r.until(60, func() bool { return r.read("part.e.MultiModeEngine.mode").Text == "Closed" })
	r.near("air.density", 0.07*1.225, 0.01)
	twin := r.reloaded()
	r.run(1)
	twin.run(1)
	r.near("vessel.thrust", 150000, 1e-12)
	sameText(t, "restored", twin.text(), r.text())
	if !strings.Contains(fmt.Sprint(r.Log(0)), "switched to Closed") {
		t.Error("the switch was not logged")
	}
}

// A fin on top rolls the aeroplane a little, so by default it follows the roll stick as well.
func TestAutopilotCopesWithARudderThatServesRoll(t *testing.T) {
	r := steady(t, "")
	r.set("part.rudder.ModuleControlSurface.ignoreRoll=false", "pilot.speed=110", "pilot.heading=120")
	r.run(120)
	r.near("flight.heading", 120, 1e-3)
	r.near("flight.altitude", 1500, 1e-3)
}

func TestWingCurveBulgesBetweenEqualKeys(t *testing.T) {
	r := place(t, "tickRate = 1000", "altitude = 500; pitch = 30; velocity = 0, 60, 0", "PART { part = plank }", `PART { name = plank; mass = 100; dragModelType = none
		MODULE { name = ModuleLiftingSurface; deflectionLiftCoeff = 1; useInternalDragModel = False
			liftCurve { key = 0 0 4 4; key = 1 0 -4 -4 } liftMachCurve { key = 0 1 } }
		MODULE { name = ModuleLiftingSurface; deflectionLiftCoeff = 9; liftingSurfaceCurve = CapsuleBottom } }`)
	want := r.num("flight.dynamicPressure") * 36 // 4x(1 − x) at a sine of ½, and nothing from the blunt body's curves
	r.run(0.001)
	near(t, "lift", -r.v().Felt.Z*1e5, want, 2e-3)
}

func TestFailedTakeOffIsAborted(t *testing.T) {
	r := place(t, "", "pilot = circuit", "gull")
	r.run(8)
	r.set("fault.engine")
	r.until(60, func() bool { return r.v().PilotName == "" })
	r.is("pilot.phase", "take-off aborted")
	r.near("flight.surfaceSpeed", 0, 0.02)
}
