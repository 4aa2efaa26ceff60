package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/gamedata"
	_ "github.com/gantry-sim/gantry/internal/seeded"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/part"
	"github.com/gantry-sim/gantry/internal/sim/rail"
)

const (
	bar = 1e5
	kmh = 1 / 3.6
)

// level is a straight line on Earth, whose gravity the published figures assume.
const level = "system = earth; RAILWAY { TRACK { id = line; straight = 200000 } }"

// onLine makes up trains on level. A vessel with a position leads one.
func onLine(tb testing.TB, vessels string, more ...string) rig {
	tb.Helper()
	return launch(tb, level+strings.ReplaceAll(vessels, "position =", "track = line; position ="), more...)
}

// hauling is a locomotive with loaded hoppers.
func hauling(tb testing.TB, wagons int, start string) rig {
	tb.Helper()
	return onLine(tb, fmt.Sprintf("VESSEL { id = loco; craft = stork; position = 5000; %s } VESSEL { id = w; craft = hopper; count = %d }", start, wagons))
}

// wagonOf defines a craft, with a body of some modules. With its bogies and couplers it weighs 10 t more.
func wagonOf(name string, tonnes float64, modules string) string {
	return fmt.Sprintf(`PART { name = %s-body; mass = %g; SHAPE { length = 17.8; width = 3; depth = 3 } %s }
		CRAFT { name = %[1]s; PART { id = b; part = %[1]s-body; position = 0, 0, 0 }
			PART { part = gantry-bogie; parent = b; position = 0, 6, 2 } PART { part = gantry-bogie; parent = b; position = 0, -6, 2 }
			PART { part = gantry-coupler; parent = b; position = 0, 9.21, 1 } PART { part = gantry-coupler; parent = b; position = 0, -9.21, 1 } }`, name, tonnes, modules)
}

const frictionless = "MODULE { name = ModuleRailWagon; resistanceA = 0; resistanceC = 0; rotatingMass = 0 }"

// open is launch over a catalogue that has been loaded already.
func open(tb testing.TB, c *gamedata.Catalog, scenario string) (*sim.World, error) {
	tb.Helper()
	root, _, err := cfg.Parse("test.cfg", []byte(strings.ReplaceAll("SCENARIO { name = test;"+scenario+"}", ";", "\n")))
	if err != nil {
		tb.Fatal(err)
	}
	c.Add(gamedata.File{Root: root})
	return c.Open("test")
}

func reopen(tb testing.TB, c *gamedata.Catalog, scenario string) rig {
	tb.Helper()
	w, err := open(tb, c, scenario)
	if err != nil {
		tb.Fatal(err)
	}
	return rig{w, tb}
}

func (r rig) car(id string) *rail.Car { return r.Find(id).Car() }

// on applies settings to a vessel, and returns the first refusal.
func (r rig) on(id string, settings ...string) error {
	for _, s := range settings {
		c := command(s)
		c.Vessel = id
		if err := r.Apply(c); err != nil {
			return err
		}
	}
	return nil
}

func (r rig) must(id string, settings ...string) {
	r.tb.Helper()
	if err := r.on(id, settings...); err != nil {
		r.tb.Fatal(err)
	}
}

func (r rig) refuses(id, setting, why string) {
	r.tb.Helper()
	if err := r.on(id, setting); err == nil || !strings.Contains(err.Error(), why) {
		r.tb.Errorf("%s: got %v; want a refusal with %q", setting, err, why)
	}
}

// timed returns how long a condition took to come.
func (r rig) timed(limit float64, done func() bool) float64 {
	r.tb.Helper()
	start := r.Time()
	r.until(limit, done)
	return r.Time() - start
}

func (r rig) logged(text string) bool {
	return strings.Contains(fmt.Sprint(r.Log(0)), text)
}

func between(tb testing.TB, what string, got, least, most float64) {
	tb.Helper()
	if tb.Logf("%s = %.4g", what, got); !(got >= least && got <= most) {
		tb.Errorf("%s = %.6g; want %g to %g", what, got, least, most)
	}
}

func TestTrainRollsAsGradeAndResistanceSay(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		r := launch(t, rate+`; system = earth; RAILWAY { TRACK { id = hill; straight = 5000, -10 } } VESSEL { craft = free; position = 100 }`, wagonOf("free", 30, frictionless))
		r.run(100)
		g := r.Railway().Gravity
		near(t, "gravity", g, 9.792, 1e-3)
		r.near("train.speed", 0.01*g*100, 1e-9)
		r.near("train.distance", 0.01*g*100*100/2, 3e-4)
		r.near("flight.surfaceSpeed", r.num("train.speed"), 1e-9)
		r.near("flight.pitch", -math.Atan(0.01)*180/math.Pi, 1e-3)
		r.near("flight.gForce", g/g0, 1e-3)
	})
	// 1.4 ‰ + 3.9 ‰ at 100 km/h, and 500 × 1.435 ÷ 300 ‰ more in the curve; 84 t and 2.5 t that rotate.
	r := launch(t, fmt.Sprintf(`system = earth; RAILWAY { TRACK { id = bend; right = 300, 180 } } VESSEL { craft = hopper; speed = %v }`, 100*kmh))
	r.run(0.02)
	r.near("train.acceleration", -(1.4+3.9+500*1.435/300)/1000*r.Railway().Gravity*84/86.5, 1e-9)
	r.near("flight.turnRate", 100*kmh/300*180/math.Pi, 1e-3)
}

// The figures are those published for the PKP class EU07.
func TestLocomotiveHaulsItsRatedLoads(t *testing.T) {
	r := hauling(t, 1, "")
	r.near("vessel.mass", 80e3, 1e-9)
	near(t, "length", r.car("loco").Length(), 15.915, 1e-9)
	for _, load := range []struct {
		craft  string
		wagons int
		speed  float64
	}{{"coach", 16, 125}, {"hopper", 24, 70}} { // 672 t and 2,016 t
		r := onLine(t, fmt.Sprintf("VESSEL { craft = stork; position = 5000; pilot = driver; PILOT { speed = 60 } } VESSEL { id = w; craft = %s; count = %d }", load.craft, load.wagons))
		r.until(1000, func() bool { return r.num("train.speed") >= load.speed*kmh })
		if r.logged("overload") || r.logged("broke") {
			t.Errorf("%d wagons: %v", load.wagons, r.Log(0))
		}
	}
	r = hauling(t, 12, fmt.Sprint("speed = ", 45*kmh, "; CONTROLS { cab.reverser = 1; cab.controller = 43 }"))
	r.run(2)
	power, current := r.num("train.tractiveEffort")*r.num("train.speed"), r.num("train.current1")
	between(t, "power at the rims", power, 2000e3, 3000e3)
	near(t, "the same by the line's, less losses", power, 0.97*(2*current*r.num("train.voltage")-4*0.22*current*current), 0.005)
}

func TestColdLocomotiveStartsInOrder(t *testing.T) {
	r := hauling(t, 2, "cold = true")
	r.set("cab.pantographFront", "cab.lineBreaker", "cab.converter", "cab.compressor", "cab.trainBrake=0.25")
	r.run(30)
	r.is("train.voltage", "0")
	r.set("cab.battery")
	between(t, "time to raise", r.timed(60, r.lit("train.lineBreaker")), 10, 20)
	r.set("cab.reverser=1", "cab.controller=3")
	r.run(1)
	r.is("train.lineContactors", "false") // there is no air for the brakes yet
	r.until(400, func() bool { return r.num("train.speed") > 1 })
	r.until(400, func() bool { return r.num("train.mainReservoir") >= 10*bar })
	r.run(1)
	r.is("train.compressor", "false")
}

func (r rig) lit(name string) func() bool { return func() bool { return r.read(name).True() } }

func TestWheelsSlipAndTheRelayTrips(t *testing.T) {
	r := hauling(t, 30, "")
	r.set("cab.reverser=1", "cab.controller=28")
	r.run(2)
	r.is("train.motorOverload", "true")
	r.set("cab.resetOverload")
	r.is("train.motorOverload", "true")
	r.set("cab.controller=0", "cab.resetOverload", "cab.trainBrake=0.375")
	r.run(20)
	r.set("cab.bailOff", "cab.highCurrent", "cab.sander", "cab.controller=11")
	r.run(10)
	between(t, "effort on sand", r.num("train.tractiveEffort"), 0.3*80e3*9.8, 0.375*80e3*9.8)
	r.is("train.wheelSlip", "false")
	r.set("cab.sander=false")
	r.run(5)
	between(t, "slip", r.num("train.wheelSpeed")-r.num("train.speed"), 1, 20)
	r.set("cab.controller=0")
	r.run(5)
	r.is("train.wheelSlip", "false")
}

func TestClosingTheThrottleResetsTheRelay(t *testing.T) {
	r := hauling(t, 1, "")
	r.set("control.throttle=1")
	r.run(1)
	r.set("control.throttle=0.1")
	r.is("train.motorOverload", "true")
	r.set("control.throttle=0", "control.throttle=0.1")
	r.until(20, func() bool { return r.num("train.speed") > 2 })
}

func TestDriverSaysThatItHasNoPower(t *testing.T) {
	r := hauling(t, 1, "cold = true; pilot = driver; PILOT { speed = 5 }")
	if r.run(1); !r.logged("waiting for power") {
		t.Error(r.Log(0))
	}
}

func TestFirstLocomotiveHasTheBrakeThoughWagonsLead(t *testing.T) {
	r := onLine(t, `VESSEL { craft = coach; position = 5000 } VESSEL { id = a; craft = stork } VESSEL { craft = coach } VESSEL { id = b; craft = stork }
		VESSEL { id = c; craft = stork; position = 6000 }`)
	for id, want := range map[string]float64{"a": rail.Running, "b": rail.CutOff, "c": rail.Running} {
		if got := r.car(id).Cab.TrainBrake; got != want {
			t.Errorf("the train brake of %s is at %g, want %g", id, got, want)
		}
	}
}

// Only the buffers' stroke is given back: undamped, that is 2.2 m/s between two hoppers, on top of
// the 0.5 m/s at which they may come out of the crush.
func TestACrashDoesNotBounce(t *testing.T) {
	for _, speed := range []float64{5, 10, 30, 100} {
		r := launch(t, fork+fmt.Sprintf("VESSEL { id = a; craft = stork; track = main; position = 280; speed = %g }", speed))
		r.run(8)
		between(t, fmt.Sprint("rebound from a buffer stop at ", speed), -r.num("train.speed"), 0, 2)

		r = onLine(t, fmt.Sprintf("VESSEL { id = a; craft = hopper; position = 1000; speed = %g } VESSEL { id = b; craft = hopper; position = 1025 }", speed))
		r.run(8)
		between(t, fmt.Sprint("parting after a blow at ", speed), r.car("b").Speed-r.car("a").Speed, 0, 2.7)
	}
}

func TestCableDrivesAnotherLocomotive(t *testing.T) {
	r := onLine(t, "VESSEL { id = a; craft = stork; position = 5000 } VESSEL { craft = coach } VESSEL { id = b; craft = stork; reversed = true }")
	r.set("cab.reverser=1", "cab.controller=5")
	r.run(3)
	near(t, "the other's effort", r.car("b").Drive.Effort, -r.car("a").Drive.Effort, 1e-2)
	r.is("train.coupledPower", "true")
	r.must("a", "coupler.rear.cable=false")
	r.run(1)
	if a, b := r.car("a").Drive.Effort, r.car("b").Drive.Effort; a <= 0 || b != 0 {
		t.Errorf("with no cable, the efforts are %g and %g", a, b)
	}
}

func TestAlerterStopsTheTrain(t *testing.T) {
	r := hauling(t, 1, "speed = 20; CONTROLS { cab.alerter = true }")
	near(t, "lamp", r.timed(100, r.lit("train.alerterLamp")), 60, 1e-3)
	r.set("cab.acknowledge")
	between(t, "stop", r.timed(200, func() bool { return r.num("train.speed") == 0 }), 66, 100)
	r.is("train.emergencyBrake", "true")
}

func TestCouplingConservesMomentum(t *testing.T) {
	c := catalog(t, wagonOf("light", 12, frictionless)+wagonOf("heavy", 80, frictionless))
	rapid.Check(t, func(rt *rapid.T) {
		speed, count := rapid.Float64Range(0.2, 1.9).Draw(rt, "speed"), rapid.IntRange(1, 6).Draw(rt, "count")
		kinds := rapid.Permutation([]string{"light", "heavy"}).Draw(rt, "kinds")
		r := reopen(t, c, fmt.Sprintf(`tickRate = %d; %s VESSEL { id = a; craft = %s; track = line; position = 1000; speed = %v } VESSEL { id = t; craft = light; count = 2 }
			VESSEL { id = b; craft = %s; track = line; position = 1022; reversed = true; count = %d }`,
			rapid.SampledFrom([]int{5, 50, 200}).Draw(rt, "rate"), level, kinds[0], speed, kinds[1], count))
		totals := func() (momentum, energy, mass float64) {
			for _, car := range r.Railway().Cars {
				v := car.Speed
				if car.Reversed {
					v = -v
				}
				momentum, energy, mass = momentum+car.Mass()*v, energy+car.Mass()*v*v/2, mass+car.Mass()
			}
			return momentum, energy, mass
		}
		before, energy, mass := totals()
		r.until(60, func() bool { return r.num("coupler.front.gap") < 0.25 })
		r.must("a", "coupler.front.couple")
		r.run(40)
		after, left, _ := totals()
		if math.Abs(after-before) > 1e-9*before || left > energy || math.Abs(r.car("a").Speed-before/mass) > 0.05 || r.num("train.vehicles") != float64(3+count) {
			rt.Fatalf("momentum %v became %v, energy %v became %v; speed %v of %v; %v", before, after, energy, left, r.car("a").Speed, before/mass, r.Log(0))
		}
	})
}

func TestUncouplingNeedsTheBuffersPressed(t *testing.T) {
	r := hauling(t, 2, "")
	r.must("w2", "train.handBrake")
	r.set("cab.reverser=1", "cab.controller=1")
	r.run(5)
	r.refuses("loco", "coupler.rear.uncouple", "press the buffers")
	r.refuses("loco", "coupler.rear.hook=false", "press the buffers")
	r.refuses("loco", "coupler.rear.cable=true", "do not both have a cable")
	r.refuses("loco", "coupler.front.couple", "no vehicle")
	r.refuses("w1", "cab.controller=1", "w1 has no traction motors")
	r.set("cab.reverser=-1")
	r.until(30, func() bool { return r.num("coupler.rear.gap") < 0 })
	r.set("coupler.rear.uncouple", "cab.reverser=1")
	r.run(20)
	r.is("train.vehicles", "1")
	r.refuses("loco", "coupler.rear.hook=true", "bring their buffers within")
	near(t, "air left in the wagons", r.car("w1").Air.Pipe, 5*bar, 1e-6)
}

func TestSnatchBreaksACoupling(t *testing.T) {
	r := onLine(t, "VESSEL { id = a; craft = hopper; position = 1000; speed = 1.9 } VESSEL { id = b; craft = hopper; position = 980.9 }")
	r.must("a", "coupler.rear.couple")
	r.run(30)
	r.is("train.vehicles", "2") // a gentle one holds
	r = onLine(t, "VESSEL { id = a; craft = hopper; position = 1000 } VESSEL { id = b; craft = hopper }")
	r.car("a").Speed = 5
	r.run(60)
	r.is("train.vehicles", "1")
	if !r.logged("broke") || !r.logged("Torn apart") || r.car("a").Speed != 0 || r.car("b").Speed != 0 {
		t.Errorf("speeds %g and %g; log %v", r.car("a").Speed, r.car("b").Speed, r.Log(0))
	}
}

const fork = `system = earth; RAILWAY { TRACK { id = stem; to = s; straight = 200 } TRACK { id = main; from = s; straight = 300 } TRACK { id = side; from = s; left = 200, 10; straight = 300 } }`

func TestSwitchesAndBufferStops(t *testing.T) {
	r := launch(t, fork+"VESSEL { id = a; craft = hopper; track = stem; position = 150; speed = 4 } VESSEL { id = b; craft = van; reversed = true }")
	r.set("switch.s.diverging")
	r.until(100, r.lit("switch.s.occupied"))
	r.refuses("a", "switch.s.diverging=false", "stands on that switch")
	r.until(400, func() bool { return r.num("coupler.front.gap") < 0 })
	r.run(200)
	r.is("train.track", "side")
	r.is("train.speed", "0")
	r.is("train.vehicles", "2")
	r.near("flight.heading", 350, 1e-4)
	between(t, "gap to the stop", r.num("coupler.front.gap"), -0.01, 100)

	r = launch(t, fork+"VESSEL { id = a; craft = hopper; track = side; position = 50; reversed = true; speed = 2 }")
	r.until(100, func() bool { return r.read("train.track").Text == "stem" })
	if r.is("switch.s.diverging", "true"); !r.logged("ran through") {
		t.Error("a switch that was run through is not in the log")
	}

	// A switch that another train stands on cannot be pushed over.
	r = launch(t, fork+"VESSEL { id = a; craft = hopper; track = side; position = 50; reversed = true; speed = 2 } VESSEL { id = b; craft = van; track = main; position = 2 }")
	r.run(200)
	r.is("train.track", "side")
	r.is("switch.s.diverging", "false")
}

func TestStandingTrainsSleepAndCanBeLeapt(t *testing.T) {
	r := hauling(t, 5, "speed = 5")
	r.set("cab.trainBrake=0.5")
	r.until(600, r.Railway().Idle)
	at := r.car("w5").Offset
	if r.Leap(500) != 500 || r.car("w5").Offset != at {
		t.Error("a standing train cannot be leapt, or it moved")
	}
	r.near("flight.surfaceSpeed", 0, 1e-12)
	if r.set("cab.trainBrake=0.25"); r.Leap(500) != 0 {
		t.Error("it leapt over a command")
	}
}

func TestVehicleThatLosesABogieLeavesItsTrain(t *testing.T) {
	r := hauling(t, 3, "speed = 10")
	part := func(vessel, id string) *part.Part {
		return r.Find(vessel).Parts[slices.IndexFunc(r.Find(vessel).Parts, func(p *part.Part) bool { return strings.HasSuffix(p.ID, id) })]
	}
	part("loco", "rearPantograph").Destroy()
	part("w2", "frontBogie").Destroy()
	part("w2", "rearBogie").Destroy()
	r.run(1)
	if r.car("w2") != nil || len(r.car("loco").Bows) != 1 || r.num("train.vehicles") != 2 {
		t.Fatalf("log: %v", r.Log(0))
	}
	restored := r.reloaded()
	r.run(60)
	restored.run(60)
	sameText(t, "a restored world", restored.text(), r.text())
	if r.car("loco").Speed != 0 || r.car("w3").Speed != 0 {
		t.Error("the halves did not stop")
	}
}

func yard(tb testing.TB, rate string) rig {
	return launch(tb, rate+`; diverging = junction, y1; VESSEL { id = a; craft = stork; track = lead; position = 500; speed = 6; pilot = driver } VESSEL { id = h; craft = hopper; count = 4 }
		VESSEL { id = b; craft = stork; track = siding2; position = 30; reversed = true; speed = 2 } VESSEL { craft = coach } VESSEL { craft = stork; coupling = hook, cable }
		VESSEL { id = f; craft = flat; track = siding3; position = 80; count = 2; cold = true } VESSEL { id = g; craft = gull; pilot = circuit }`)
}

func TestRestoredRailwayGoesOnBitForBit(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		for seed := range uint64(2) {
			kept, restored := yard(t, rate), yard(t, rate)
			a, b := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 0))
			for i := range 25 {
				for range seed * 12 {
					meddle(kept.World, a)
					meddle(restored.World, b)
				}
				restored = restored.reloaded()
				for range 20 { // looking must change nothing
					kept.run(0.3)
					kept.Locate()
					restored.run(0.3)
				}
				sameText(t, fmt.Sprintf("seed %d, leg %d", seed, i), restored.text(), kept.text())
			}
		}
	})
}

// Whatever is done to a yard, no vehicle passes through another or leaves the track.
func TestYardStaysSound(t *testing.T) {
	for seed := range uint64(6) {
		r, random := yard(t, ""), rand.New(rand.NewPCG(seed, 1))
		for range 400 {
			meddle(r.World, random)
			_ = r.on("b", "cab.controller="+fmt.Sprint(random.IntN(12)))
			r.run(0.5)
			for _, c := range r.Railway().Cars {
				for end := range 2 {
					if _, _, gap := r.Railway().Gap(c, end); !(gap > -1.5) || r.Railway().CheckPlace(c.Place) != nil || !(c.Air.Pipe < 7*bar) {
						t.Fatalf("seed %d at %g s: %s has a gap of %g, at %+v, pipe %g; %v", seed, r.Time(), c.ID, gap, c.Place, c.Air.Pipe, r.Log(0))
					}
				}
			}
		}
	}
}

func TestAnotherWorldCanTakeOnATrainsState(t *testing.T) {
	from, to := hauling(t, 6, "speed = 10"), hauling(t, 6, "")
	from.set("cab.trainBrake=0.5")
	from.run(3)
	var lists rail.Lists
	for i, c := range from.Railway().Cars {
		c.Give(&lists)
		if err := to.Railway().Impose(to.Railway().Cars[i], c.Place, c.Speed, lists); err != nil {
			t.Fatal(err)
		}
	}
	if err := to.Railway().Impose(to.car("loco"), to.car("loco").Place, 0, lists); err == nil {
		t.Error("a locomotive took a wagon's state")
	}
	from.run(60)
	to.run(60)
	near(t, "where it stops", to.car("w6").Offset-from.car("w6").Offset, 0, 1e-6)
}

func TestRailScenarioFaults(t *testing.T) {
	c := catalog(t, "")
	for scenario, want := range map[string]string{
		level + "VESSEL { craft = van; position = 50 } VESSEL { craft = van; track = line; position = 55 }": "overlaps",
		level + "VESSEL { craft = van; position = 3 }":                                                      "beyond the end",
		level + "VESSEL { id = v; craft = van; position = 30; count = 3 }":                                  "too long",
		level + "VESSEL { craft = van; track = lime }":                                                      `did you mean "line"`,
		level + "VESSEL { craft = van; altitude = 5 }":                                                      "placed by track",
		level + "VESSEL { craft = gull; track = line }":                                                     "for a rail vehicle",
		level + "VESSEL { craft = stork; pilot = ascent }":                                                  `use "driver"`,
		level + "VESSEL { craft = gull; pilot = driver }":                                                   "needs a locomotive",
		level + "VESSEL { craft = van } VESSEL { craft = van; coupling = cable }":                           "do not both have a cable",
		"railway = nowhere; VESSEL { craft = van }":                                                         "there are: coast",
		"diverging = y9; VESSEL { craft = van }":                                                            "no switch",
	} {
		if _, err := open(t, c, scenario); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "test.cfg:") {
			t.Errorf("%s: got %v; want a line and %q", scenario, err, want)
		}
	}
}

func FuzzRestoreRailway(f *testing.F) {
	f.Add(launch(f, fork+"VESSEL { craft = stork; track = stem; position = 190; speed = 9; pilot = driver } VESSEL { craft = van }").text())
	f.Fuzz(goOnFrom)
}

func TestTrainTickAllocatesNothing(t *testing.T) {
	r := hauling(t, 20, "pilot = driver; PILOT { speed = 20 }")
	r.run(5)
	if n := testing.AllocsPerRun(100, func() { _ = r.Step() }); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

// BenchmarkTrain100 keeps a wave in the brake pipe: the brakes go on for 20 s, then off for 20 s.
func BenchmarkTrain100(b *testing.B) {
	var r rig
	for i := 0; b.Loop(); i++ {
		if i%2000 == 0 {
			b.StopTimer()
			r = hauling(b, 100, "speed = 40")
			b.StartTimer()
		}
		if i%1000 == 0 {
			r.set([]string{"cab.trainBrake=0.375", "cab.trainBrake=0.25"}[i/1000%2])
		}
		_ = r.Step()
	}
	if r.num("train.speed") == 0 || r.num("train.vehicles") != 101 {
		b.Fatal("the train stopped or parted: ", r.Log(0))
	}
	b.ReportMetric(float64(b.N)/sim.DefaultRate/b.Elapsed().Seconds(), "×realtime")
}
