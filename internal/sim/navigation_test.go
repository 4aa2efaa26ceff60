package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/control"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/nav"
	"github.com/gantry-sim/gantry/internal/sim/orbit"
)

const parking = "ORBIT { semiMajorAxis = 7e5 }"

func TestAnomaliesGiveBackTheElements(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		e := orbit.Elements{
			SemiMajorAxis: 1e6, Eccentricity: 0.01 + 0.95*random.Float64(), Inclination: 0.01 + 3*random.Float64(),
			Node: 6 * random.Float64(), Argument: 6 * random.Float64(), MeanAnomaly: 6*random.Float64() - 3,
		}
		if random.IntN(3) == 0 {
			e.SemiMajorAxis, e.Eccentricity = -1e6, 1+4*e.Eccentricity
		}
		c := orbit.Through(e.At(kerbinMu, 0), kerbinMu)
		goal := random.Float64()*2 - 1
		then := orbit.Through(c.After(kerbinMu, c.TimeTo(goal)), kerbinMu)
		for i, pair := range [][2]float64{
			{c.Node(), e.Node}, {c.Argument(), e.Argument}, {c.MeanAnomaly(), e.MeanAnomaly}, {then.TrueAnomaly(), goal},
			{c.RadiusAt(goal) / then.Pos.Len(), 1}, {c.AnomalyAt(then.Pos.Len()), math.Abs(goal)},
		} {
			if math.Abs(pair[0]-pair[1]) > 1e-7 {
				t.Fatalf("%+v: figure %d is %v; want %v", e, i, pair[0], pair[1])
			}
		}
	}
}

// Flying there is the independent answer to a prediction.
func TestPredictedTransitionsAreFlown(t *testing.T) {
	r := place(t, "", parking, "wren")
	var found bool
	for wait := 0.0; !found && wait < 2000; wait += 20 {
		r.set("node.clear", fmt.Sprint("node.add=", wait, " 850"))
		_, found = r.v().PathAfter(0).Next()
	}
	if !found {
		t.Fatal("no burn in a whole orbit meets the Mun")
	}
	v, after := r.v(), r.v().PathAfter(0)
	r.run(after.Epoch)
	v.State = after.State
	v.Sense()
	v.Wake()
	r.set("sim.warp=100000")
	for _, want := range []string{"Mun", "Kerbin"} {
		next, _ := v.Path().Next()
		r.near("orbit.timeToTransition", next.Epoch-r.Time(), 1e-12)
		r.until(1e5, func() bool { return v.Body.Name == want })
		near(t, "the time of reaching "+want, r.Time()-next.Epoch, 0, 0.021)
		near(t, "the miss there", next.At(r.Time()).Pos.Sub(v.Pos).Len(), 0, 0.01)
	}
}

func TestClosestApproachOfTwoCircles(t *testing.T) {
	kerbin := place(t, "", parking, "wren").v().Body
	circle := func(radius, ahead float64) nav.Path {
		return nav.Path{Body: kerbin, State: orbit.Elements{SemiMajorAxis: radius, MeanAnomaly: ahead}.At(kerbinMu, 0)}
	}
	gain := math.Sqrt(kerbinMu/(7e5*7e5*7e5)) - math.Sqrt(kerbinMu/(8e5*8e5*8e5))
	when, distance := circle(7e5, 0).Closest(circle(8e5, 0.5), 0)
	near(t, "time", when, 0.5/gain, 1e-6)
	near(t, "distance", distance, 1e5, 1e-9)
}

func TestFlyingANodeGivesItsOrbit(t *testing.T) {
	atRates(t, func(t *testing.T, world string) {
		r := place(t, world, parking, "plover")
		// Hohmann's first burn, from 700 km to 900 km.
		burn := math.Sqrt(kerbinMu/7e5) * (math.Sqrt(2*9e5/16e5) - 1)
		r.set("control.stage", fmt.Sprint("node.add=120 ", burn), "attitude.frame=node", "attitude.hold")
		r.near("node.deltaV", burn, 1e-9)
		seconds := r.num("node.burnTime")
		r.run(120 - seconds/2)
		near(t, "the aim", r.num("attitude.error"), 0, 0.01)
		r.set("control.throttle=1")
		r.until(2*seconds, func() bool { return r.num("node.deltaV") < 1 })
		near(t, "the burn's length", r.Time()-120, seconds/2, 0.03)
		r.set("control.throttle=0.05")
		r.until(10, func() bool { return r.v().BurnLeft(0).Dot(r.v().Aim(control.Maneuver)) < 0 })
		r.near("orbit.apoapsis", 3e5, 0.003)
		r.set("node.remove=1")
		r.run(0.1)
		r.is("attitude.hold", "false")
	})
}

func TestLaterNodesFollowEarlierOnes(t *testing.T) {
	r := place(t, "", parking, "wren")
	first, second := math.Sqrt(kerbinMu/7e5)*(math.Sqrt(2*9e5/16e5)-1), math.Sqrt(kerbinMu/9e5)*(1-math.Sqrt(2*7e5/16e5))
	r.set(fmt.Sprint("node.add=", 100+math.Pi*math.Sqrt(8e5*8e5*8e5/kerbinMu), " ", second), "node.add=100 0 5", fmt.Sprint("node.set=2 100 ", first))
	r.is("node.id", "2")
	r.near("node.totalDeltaV", first+second, 1e-9)
	final := r.v().PathAfter(1).Conic()
	near(t, "eccentricity", final.Eccentricity, 0, 1e-9)
	near(t, "radius", final.Periapsis(), 9e5, 1e-9)

	r.set("node.clear", "node.add=0 0 30 40")
	burn := r.v().BurnLeft(0)
	near(t, "northwards", burn.Z, 30, 1e-9)
	near(t, "outwards", burn.Dot(r.v().Up), 40, 1e-9)
}

func TestAttitudeHoldReachesAnyAttitude(t *testing.T) {
	r, random := place(t, "", "ORBIT { semiMajorAxis = 7e5; inclination = 50 }", "wren"), rand.New(rand.NewPCG(5, 6))
	r.set("control.sas", "attitude.holdRoll", "attitude.hold")
	r.is("control.sas", "false")
	for range 8 {
		want := map[string]float64{"heading": 5 + 350*random.Float64(), "pitch": 160*random.Float64() - 80, "roll": 350*random.Float64() - 175}
		for name, angle := range want {
			r.set(fmt.Sprint("attitude.", name, "=", angle))
		}
		r.run(60)
		for name, angle := range want {
			near(t, name, r.num("flight."+name)-angle, 0, 0.02)
		}
	}
	r.set("control.sas")
	r.is("attitude.hold", "false")
}

func TestTargets(t *testing.T) {
	r := launch(t, `VESSEL { id = v; craft = heron; ORBIT { semiMajorAxis = 7e5 } } VESSEL { id = other; craft = wren; ORBIT { semiMajorAxis = 7e5; meanAnomalyAtEpoch = 0.1 } }`)
	r.is("target.distance", "")
	r.set("control.target=other", "control.sas", "control.sasMode=target")
	r.run(200)
	r.near("target.distance", 2*7e5*math.Sin(0.05), 1e-6)
	r.near("target.speed", 2*math.Sqrt(kerbinMu/7e5)*math.Sin(0.05), 1e-6)
	r.near("target.pitch", -0.05/geom.Degree, 1e-6)
	r.near("target.heading", 90, 1e-9)
	near(t, "the nose's pitch", r.num("flight.pitch")-r.num("target.pitch"), 0, 0.3)
	r.set("control.target=mun")
	r.near("target.distance", r.System.Find("Mun").StateAt(r.Time()).Pos.Sub(r.v().Pos).Len(), 1e-9)
}

func TestNavigationRefusals(t *testing.T) {
	r := place(t, "", parking, "wren")
	r.set("control.stageLock")
	for setting, want := range map[string]string{
		"control.target=Mum": `did you mean "Mun"`, "control.target=v": "its own target", "node.add=soon": "TIME PROGRADE", "node.add=1 NaN": "at most",
		"node.set=4 1 1": "no such", "attitude.frame=node": "no such", "attitude.frame=surface Mun": "has no surface", "attitude.frame=up": "one of",
		"control.stage": "locked", "vessel.name=a{": "no braces",
	} {
		if err := r.Apply(command(setting)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", setting, err, want)
		}
	}
}

func TestWarpToStopsOnItsTick(t *testing.T) {
	r := place(t, "", parking, "wren")
	r.set("sim.warp=3", "sim.warpTo=54321.5")
	steps := 0
	for ; r.WarpEnd != 0; steps++ {
		r.Advance(math.MaxInt64)
	}
	r.is("time", "54321.5")
	r.is("sim.warp", "3")
	if steps > 20000 {
		t.Errorf("it took %d steps, and so did not leap", steps)
	}
}

// Vessels that steer by each other must not depend on which moves first, nor on a save between.
func TestNavigationIsExactAcrossWorkersAndSaves(t *testing.T) {
	var scenario strings.Builder
	for i := range 40 {
		fmt.Fprintf(&scenario, "VESSEL { id = v%d; craft = heron; yawRate = %d; ORBIT { semiMajorAxis = 7e5; meanAnomalyAtEpoch = 0.%02[1]d } }", i, i%7)
	}
	fly := func(workers int, restore bool) string {
		r := launch(t, scenario.String())
		for i, v := range r.Vessels {
			other := fmt.Sprint("v", (i+21)%40)
			for _, setting := range [][]string{
				{"control.target=" + other, "control.sas", "control.sasMode=target"}, {"attitude.frame=vessel " + other, "attitude.holdRoll", "attitude.hold"},
				{"node.add=50 10 20", "control.sas", "control.sasMode=maneuver"},
			}[i%3] {
				c := command(setting)
				if c.Vessel = v.ID; r.Apply(c) != nil {
					t.Fatal(r.Apply(c))
				}
			}
		}
		r.Workers = workers
		if r.run(2); restore {
			root, _, err := cfg.Parse("", []byte(r.text()))
			if err == nil {
				r.World, err = sim.Restore(root, module.Types())
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		r.run(2)
		return r.text()
	}
	sameText(t, "two workers and a save", fly(2, true), fly(1, false))
}

func FuzzNavigationText(f *testing.F) {
	for _, seed := range []string{"100 5 -2 1e3", "1 60 2", "node 1 v", "orbit Mun", "-1e12 1e7"} {
		f.Add(seed)
	}
	c := catalog(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		w, err := c.Open("probe")
		if err != nil {
			t.Fatal(err)
		}
		r := rig{w, t}
		r.set("node.add=60 1", "attitude.hold")
		for _, name := range []string{"node.add", "node.set", "attitude.frame", "control.target"} {
			_ = r.Apply(command(name + "=" + text))
		}
		if r.run(0.1); r.v().Destroyed() {
			t.Errorf("%q wrecked the vessel: %v", text, r.Log(0))
		}
	})
}
