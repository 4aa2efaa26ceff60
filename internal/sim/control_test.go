package sim_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

const lowOrbit = "ORBIT { semiMajorAxis = 700000 }"

func TestAscentReachesOrbit(t *testing.T) {
	for name, c := range map[string]struct {
		craft, start string
		altitude     float64
	}{
		"heron": {"heron", "", 80000}, "asparagus": {"albatross", "", 80000}, "from the Mun": {"plover", "body = Mun", 20000},
		"from Gilly": {"plover", "body = Gilly", 20000},
		"from Duna":  {"plover", "body = Duna", 57143}, "high and polar": {"heron", "PILOT { altitude = 150000; heading = 0 }", 150000},
	} {
		t.Run(name, func(t *testing.T) {
			atRates(t, func(t *testing.T, rate string) {
				r := place(t, rate, "pilot = ascent;"+c.start, c.craft)
				r.until(4000, func() bool { return r.v().PilotName == "" })
				r.is("pilot.phase", "done")
				r.run(6000)
				r.is("vessel.situation", "orbiting")
				r.near("orbit.periapsis", c.altitude, 0.05)
				r.near("orbit.eccentricity", 0, 1e-3)
				if r.v().Stage < 2 {
					t.Error("the autopilot fired the capsule's stages")
				}
				if inclination := r.num("orbit.inclination"); strings.Contains(name, "polar") != (inclination > 80) {
					t.Errorf("inclination %g", inclination)
				}
			})
		})
	}
}

func TestAscentGivesUpWhenSpent(t *testing.T) {
	r := place(t, "", "pilot = ascent", `PART { part = gantry-pod } PART { part = gantry-booster; stage = 0 }`)
	r.until(600, func() bool { return r.v().PilotName == "" })
	r.is("pilot.phase", "out of propellant")
}

func TestAnAxisTakesOverFromTheAutopilot(t *testing.T) {
	r := place(t, "", "pilot = ascent", "heron")
	r.run(20)
	r.set("control.gear")
	r.is("control.pilot", "ascent")
	r.set("control.yaw=0.25")
	r.run(1)
	for name, want := range map[string]string{"control.pilot": "none", "control.yaw": "0.25", "control.pitch": "0", "control.throttle": "1"} {
		r.is(name, want)
	}
	r.set("control.pilot=ascent")
	r.until(600, func() bool { return r.v().PilotName == "" })
	r.is("vessel.situation", "orbiting")
}

// Each actuator alone must turn the vessel the way that the stick says, and only that way.
func TestStickDirections(t *testing.T) {
	const dumb = `PART { name = dumb; mass = 0.5; node_stack_bottom = 0, -0.4, 0, 0, -1, 0; MODULE { name = ModuleCommand } }`
	for name, c := range map[string]struct{ craft, setup string }{
		"wheel": {"PART { part = gantry-pod }", "control.lights"},
		"gimbals": {`PART { part = dumb } PART { id = t; part = gantry-tank-4 }
			PART { part = gantry-engine-upper; at = surface; height = -1.9; symmetry = 4; stage = 0 }`, "control.stage"},
		"thrusters": {`PART { part = dumb } PART { part = gantry-tank-mono } PART { id = t; part = gantry-tank-4 }
			PART { part = gantry-rcs; height = -1.8; symmetry = 4 } PART { part = gantry-rcs; parent = t; height = 1.8; symmetry = 4 }`, "control.rcs"},
	} {
		for axis, stick := range []string{"roll", "pitch", "yaw"} {
			r := inVoid(t, c.craft, dumb)
			r.set("control.throttle=1", c.setup, "control."+stick+"=1")
			r.run(0.3)
			if spin := r.v().Spin; spin.Array()[axis] < 0.99*spin.Len() || spin.Len() < 1e-3 {
				t.Errorf("%s, %s: spin %v", name, stick, spin)
			}
		}
	}
}

func TestWheelTorqueAndCharge(t *testing.T) {
	r := inVoid(t, "PART { part = gantry-core }")
	inertia := r.v().Mass.Inertia.XX
	near(t, "inertia", inertia, 60*0.3125*0.3125/2, 1e-12)
	r.set("control.roll=0.01")
	r.run(1)
	r.near("flight.rollRate", 4/inertia/geom.Degree, 1e-9)
	r.near("resource.ElectricCharge.amount", 30-0.02-0.0003, 1e-12)
}

func TestThrustersTranslate(t *testing.T) {
	r := inVoid(t, "plover")
	r.set("control.rcs", "control.forward=1")
	r.run(1)
	r.near("orbit.speed", 4*800/4220.0, 1e-3)
	r.near("resource.MonoPropellant.amount", 50-4*800/(235*g0)/4, 1e-9)
	if r.v().Attitude.Unrotate(r.v().Vel).X < 0 {
		t.Error("it went backwards")
	}
}

func TestSASHoldModes(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := place(t, rate, "rollRate = 20; yawRate = -15;"+lowOrbit, "plover")
		v := r.v()
		r.set("control.sas")
		r.run(20)
		held := v.Attitude
		r.run(100)
		near(t, "drift", held.Inverse().Mul(v.Attitude).RotationVector().Len(), 0, 1e-4)
		north := geom.V(0, 0, 1)
		for mode, want := range map[control.Hold]func() geom.Vec{
			control.Prograde: func() geom.Vec { return v.Vel }, control.Retrograde: func() geom.Vec { return v.Vel.Neg() },
			control.Normal: func() geom.Vec { return north }, control.Antinormal: north.Neg,
			control.RadialOut: func() geom.Vec { return v.Pos }, control.RadialIn: func() geom.Vec { return v.Pos.Neg() },
		} {
			r.set("control.sasMode=" + mode.String())
			r.run(30)
			near(t, mode.String(), v.Attitude.Rotate(xAxis).Angle(want()), 0, 0.3*geom.Degree)
		}
	})
}

func TestFlatBatteryEndsControl(t *testing.T) {
	r := inVoid(t, `PART { part = gantry-core; RESOURCE { name = ElectricCharge; amount = 0.1 } } PART { part = gantry-tank-small }
		PART { part = gantry-engine-small; stage = 1 } PART { part = gantry-decoupler-small; stage = 0 }`)
	r.set("control.throttle=0.5", "control.stage")
	r.run(6)
	r.is("vessel.controllable", "false")
	r.set("control.throttle=0", "control.pitch=1")
	r.run(1)
	r.near("vessel.thrust", 2000, 1e-12) // the throttle stays where it was
	r.near("flight.pitchRate", 0, 1e-9)
	if err := r.Apply(command("control.stage")); err == nil || !strings.Contains(err.Error(), "no power") {
		t.Errorf("staging: %v", err)
	}
}

func TestChargeSources(t *testing.T) {
	const empty = "PART { part = gantry-pod; RESOURCE { name = ElectricCharge; amount = 0 } } PART { id = t; part = gantry-tank-4 }"
	r := inVoid(t, empty+"PART { part = gantry-engine-main; stage = 0 } PART { part = gantry-isotope; parent = t; symmetry = 2 }")
	r.run(5)
	r.near("resource.ElectricCharge.amount", 6, 1e-9)
	r.set("control.throttle=0.4", "control.stage")
	r.run(5)
	r.near("resource.ElectricCharge.amount", 6+6+10, 1e-9)
	r.run(60)
	r.is("resource.ElectricCharge.amount", "60")
}

func TestSolarWingsFollowTheSunAndTheShadow(t *testing.T) {
	r := place(t, "", lowOrbit, "wren")
	const flow = "part.wing_1.ModuleDeployableSolarPanel.flowRate"
	r.run(1)
	r.is(flow, "0")
	r.set("control.lights") // its action group unfolds them
	dark, period := 0.0, r.num("orbit.period")
	for range int(period) {
		if r.run(1); r.num(flow) == 0 {
			dark++
		} else if math.Abs(r.num(flow)-1.5) > 1e-3 {
			t.Fatalf("flow %g", r.num(flow))
		}
	}
	near(t, "share of the lap in shadow", dark/period, math.Asin(6.0/7)/math.Pi, 5e-3)

	windy := place(t, "", "altitude = 1000; speed = 150", "wren")
	windy.set("control.lights")
	windy.run(1)
	windy.is("part.wing_1.ModuleDeployableSolarPanel.deployState", "BROKEN")
}

type onlyFrom string

func (o onlyFrom) Admit(_ *sim.Vessel, c *sim.Command) error {
	if c.Source != string(o) {
		return errors.New("not yours")
	}
	return nil
}

func TestRefusedCommandsChangeNothing(t *testing.T) {
	r := place(t, "", "", "heron")
	before := r.text()
	for want, bad := range map[string]sim.Command{
		`did you mean "control.throttle"`: command("control.throtle=1"),
		`did you mean "flight.altitude"`:  command("altitude=1"),
		"read but not set":                command("flight.altitude=1"),
		"takes 0 to 1":                    command("control.throttle=50"),
		"finite":                          {Name: "control.pitch", Value: signal.Num(math.NaN())},
		"true or false":                   command("control.sas=maybe"),
		"one of stability":                command("control.sasMode=up"),
		"no such vessel":                  {Vessel: "ghost", Name: "control.stage", Value: signal.Flag(true)},
		"no part has the id":              command("part.nope.ModuleEngines.Activate"),
		"no resource is called":           command("resource.Fuel.amount=1"),
	} {
		if err := r.Apply(command("control.stage"), bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v; want %q", bad, err, want)
		}
	}
	r.Arbiter = onlyFrom("captain")
	if err := r.Apply(command("control.stage")); err == nil {
		t.Error("the arbiter was not asked")
	}
	if r.text() != before {
		t.Error("a refused batch changed the world")
	}
}

func TestEverySignalResolvesAndIsSound(t *testing.T) {
	r := launch(t, "VESSEL { craft = albatross; pilot = ascent } VESSEL { id = twin; craft = albatross; "+lowOrbit+" }")
	r.run(30)
	r.is("part.twin_pod.vessel", "twin")
	for _, v := range r.Vessels {
		seen := map[string]bool{}
		for _, s := range r.Catalog(v) {
			resolved, err := r.Resolve(s.Name)
			if err != nil || seen[s.Name] {
				t.Fatalf("%s: %v; seen before: %v", s.Name, err, seen[s.Name])
			}
			seen[s.Name] = true
			value := resolved.Read(v)
			if s.Kind != signal.Event && value.Kind != s.Kind || math.IsNaN(value.Num) || s.Min < s.Max && (value.Num < s.Min || value.Num > s.Max) {
				t.Errorf("%s = %v, which does not fit %+v", s.Name, value, s.Info)
			}
		}
	}
}

func TestFlightSignals(t *testing.T) {
	r := place(t, "system = earth", "latitude = 47; longitude = -122; altitude = 3048; speed = 150; heading = 250; pitch = 10; roll = -35", "wren")
	for name, want := range map[string]float64{
		"flight.latitude": 47, "flight.longitude": -122, "flight.altitude": 3048, "flight.heading": 250, "flight.pitch": 10, "flight.roll": -35,
		"flight.surfaceSpeed": 150, "flight.verticalSpeed": 150 * math.Sin(10*geom.Degree),
	} {
		r.near(name, want, 1e-9)
	}
	// From the standard atmosphere's table at 10,000 ft.
	r.near("air.pressure", 69694.6, 1e-5)
	r.near("flight.mach", 150/328.393, 1e-5)
	r.near("flight.ias", 129.93, 1e-3)
}

func TestViewsOfAFlight(t *testing.T) {
	r := place(t, "", "pilot = ascent", "heron")
	r.run(50)
	stages, err := r.View().Stages(sim.Active)
	if err != nil || len(stages) != 4 || !stages[0].Current || stages[0].Parts[0].Kind != "engine" || stages[3].Parts[0].Kind != "parachute" {
		t.Fatalf("stages: %+v, %v", stages, err)
	}
	near(t, "burn time left", stages[0].BurnTime, 100.68-50, 1e-3)
	near(t, "fuel left", stages[0].Parts[0].Fuel, 1-50/100.68, 1e-3)

	m, err := r.View().Map(sim.Active)
	if err != nil || m.Apoapsis == nil || m.Periapsis != nil || len(m.Moons) != 2 {
		t.Fatalf("map: %+v, %v", m, err)
	}
	end := m.Path[len(m.Path)-1]
	near(t, "the path's end", math.Hypot(end[0], end[1]), 600000, 1e-9)
	near(t, "the apoapsis", math.Hypot(m.Apoapsis[0], m.Apoapsis[1])-600000, r.num("orbit.apoapsis"), 1e-9)

	markers, err := r.View().Markers(sim.Active)
	if err != nil || markers[0].Name != "prograde" {
		t.Fatalf("markers: %v, %v", markers, err)
	}
	near(t, "prograde", markers[0].Pitch, math.Asin(r.num("flight.verticalSpeed")/r.num("flight.surfaceSpeed"))/geom.Degree, 1e-9)
}

// A stage that burns out just after the turn must not be taken for a weak engine that has to start at once.
func TestAscentStagesWhileItCoasts(t *testing.T) {
	r := place(t, "", "pilot = ascent; PILOT { altitude = 71000 }", "heron")
	r.until(300, func() bool { return r.v().Phase == "coast" })
	stage := r.v().Stage
	for _, p := range r.v().Parts {
		for i := range p.Tanks {
			if p.Leaves() == stage-1 {
				p.Tanks[i].Amount = 0
			}
		}
	}
	r.v().Replumb()
	r.run(5)
	if r.is("pilot.phase", "coast"); r.v().Stage != stage-1 {
		t.Errorf("it went from stage %d to %d", stage, r.v().Stage)
	}
}
