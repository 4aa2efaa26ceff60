package sim_test

import (
	"fmt"
	"math"
	"testing"
)

// The worked example of EN 14531: 90 t, 3.6 t rotating, 478 kN on blocks of friction 0.12, no resistance.
var workedWagon = wagonOf("worked", 80, `MODULE { name = ModuleRailWagon; resistanceA = 0; resistanceC = 0; rotatingMass = 3.6 }
	MODULE { name = ModuleAirBrake; blockForce = 478; blockFriction = 0.12 } MODULE { name = ModuleDriverBrake }`)

func (r rig) stoppingDistance() float64 {
	r.tb.Helper()
	r.set("cab.trainBrake=1")
	r.until(200, func() bool { return r.num("train.speed") == 0 })
	return r.num("train.distance")
}

func TestStoppingDistances(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		for speed, want := range map[float64]float64{80: 451, 100: 690, 120: 979} {
			r := launch(t, fmt.Sprintf("%s; %s VESSEL { craft = worked; speed = %v }", rate, level, speed*kmh), workedWagon)
			// The example has 0.2 s of dead time, which this distributor lacks: up to 1 % of the distance.
			between(t, fmt.Sprintf("m from %g km/h", speed), r.stoppingDistance(), 0.99*want, 1.01*want)
		}
	})
	// EN 16834's curves give a brake percentage from either speed, and a sound model gives the same from both.
	percentage := func(speed, k, offset float64) float64 {
		return k/hauling(t, 20, fmt.Sprint("speed = ", speed*kmh)).stoppingDistance() - offset
	}
	from100, from120 := percentage(100, 52840, 10), percentage(120, 83634, 19)
	between(t, "brake percentage of loaded hoppers", from100, 65, 100)
	between(t, "the same from 120 km/h", from120, 0.95*from100, 1.05*from100)
}

func TestCylinderTimes(t *testing.T) {
	for mode, want := range map[string][4]float64{"passenger": {3, 5, 15, 20}, "goods": {18, 30, 45, 60}, "rapid": {3, 5, 15, 20}} {
		r := hauling(t, 1, "")
		r.must("w1", "cab.brakeMode="+mode)
		air := &r.car("w1").Air
		r.set("cab.trainBrake=1")
		between(t, mode+" fill", r.timed(60, func() bool { return air.Cylinder >= 0.95*3.8*bar }), want[0], want[1])
		r.run(30)
		near(t, "full cylinder", air.Cylinder, 3.8*bar, 1e-9)

		r.set("cab.trainBrake=0.25")
		r.run(200)
		r.set("cab.trainBrake=0.71875") // 3.5 bar
		r.run(60)
		near(t, "pipe at full service", air.Pipe, 3.5*bar, 1e-3)
		near(t, "cylinder at full service", air.Cylinder, 3.8*bar, 0.01)
		r.set("cab.trainBrake=0.25")
		between(t, mode+" release", r.timed(90, func() bool { return air.Cylinder <= 0.4*bar }), want[2], want[3])
	}
}

func TestDistributorSensitivity(t *testing.T) {
	applies := func(fall, seconds float64) float64 {
		r := onLine(t, "VESSEL { id = w; craft = hopper }")
		for c := r.car("w"); r.Time() < seconds; r.run(0.02) {
			if c.Air.Cylinder > 0 {
				return r.Time()
			}
			c.Air.Pipe = 5*bar - fall*r.Time()/seconds
			r.Railway().Wake(c)
		}
		return math.Inf(1)
	}
	between(t, "time to apply on 0.6 bar in 6 s", applies(0.6*bar, 6), 0.1, 1.2)
	if at := applies(0.3*bar, 60); !math.IsInf(at, 1) {
		t.Errorf("it applied after %g s on a fall of 0.3 bar in 60 s", at)
	}
}

func TestBrakeWave(t *testing.T) {
	for _, rate := range []string{"20", "50", "500"} {
		for _, wagons := range []int{39, 100} {
			for handle, least := range map[string]float64{"1": 250, "0.75": 200} {
				r := launch(t, fmt.Sprintf("tickRate = %s; %s VESSEL { craft = stork } VESSEL { id = w; craft = hopper; count = %d }", rate, level, wagons))
				last := r.car(fmt.Sprint("w", wagons))
				r.set("cab.trainBrake=" + handle)
				took := r.timed(60, func() bool { return last.Air.Cylinder > 0 })
				between(t, fmt.Sprintf("at %s Hz, %d wagons, handle %s: m/s", rate, wagons, handle), r.num("train.length")/took, least, 340)
			}
		}
	}
}

func TestServiceBrakeGraduatesAndReleases(t *testing.T) {
	for _, wagons := range []int{3, 40} {
		r := hauling(t, wagons, "")
		last := &r.car(fmt.Sprint("w", wagons)).Air
		for _, step := range []struct{ handle, pipe float64 }{{0.375, 4.6}, {0.625, 3.8}, {0.5, 4.2}, {0.875, 2.8}, {0.25, 5}} {
			r.set(fmt.Sprint("cab.trainBrake=", step.handle))
			for range 600 {
				if r.run(0.5); last.Dumping > 0 || r.read("train.emergencyBrake").True() {
					t.Fatalf("%d wagons: the handle at %g set off the emergency vents", wagons, step.handle)
				}
			}
			near(t, "tail's pipe", last.Pipe, step.pipe*bar, 0.01)
			near(t, "tail's cylinder, less its share of full", last.Cylinder/bar-min(3.8, max(0, 5-step.pipe-0.05)*3.8/1.45), 0, 0.1)
		}
	}
}

func TestPartedHoseStopsBothHalves(t *testing.T) {
	for _, at := range []string{"w1", "w20", "w38"} {
		r := hauling(t, 40, "speed = 15; CONTROLS { cab.reverser = 1; cab.controller = 40 }")
		r.until(30, func() bool { return r.on(at, "coupler.rear.hook=false") == nil })
		r.until(200, func() bool { return r.car("loco").Speed == 0 && r.car("w40").Speed == 0 })
		r.run(120)
		if r.car("loco").Speed != 0 || r.car("w40").Air.Cylinder < 3.7*bar || r.num("train.brakeCylinder") < 3.7*bar || r.read("train.lineContactors").True() {
			t.Errorf("parted behind %s: the brakes did not stay on, or the power did; %v", at, r.Log(0))
		}
		r.set("cab.controller=6")
		r.must(at, "coupler.rear.venting=false")
		r.until(400, func() bool { return r.car("loco").Speed > 1 })
		if r.car("w40").Speed != 0 {
			t.Errorf("parted behind %s: the rear half rolled", at)
		}
	}
}

func TestWagonsCanBeBledAndRecharged(t *testing.T) {
	r := hauling(t, 2, "")
	r.set("cab.trainBrake=1")
	r.run(20)
	r.must("w2", "train.releaseBrake")
	r.run(30)
	if one, two := r.car("w1").Air.Cylinder, r.car("w2").Air.Cylinder; one != 3.8*bar || two != 0 {
		t.Fatalf("cylinders at %g and %g", one, two)
	}
	r.set("cab.trainBrake=0.125")
	r.run(200)
	r.set("cab.trainBrake=0.75")
	r.run(20)
	near(t, "the bled wagon brakes again", r.car("w2").Air.Cylinder, 3.8*bar, 1e-3)
}
