package sim_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/part"
)

// board is a part that needs no charge to be commanded, with the given modules and resources.
func board(body string) string {
	return "PART { name = board; mass = 1; MODULE { name = ModuleCommand };" + body + "}"
}

func onBoard(tb testing.TB, body string) rig {
	tb.Helper()
	return inVoid(tb, "PART { id = b; part = board }", board(body))
}

// tickedAndWarped runs a test tick by tick, and again in leaps of 10 s.
func tickedAndWarped(t *testing.T, test func(t *testing.T, warp float64)) {
	t.Run("ticked", func(t *testing.T) { test(t, 1) })
	t.Run("warped", func(t *testing.T) { test(t, 1e4) })
}

const (
	cell   = "RESOURCE { name = ElectricCharge; amount = 100; maxAmount = 100 } MODULE { name = ModuleCircuitBattery; line = bus; fullVoltage = 24; emptyVoltage = 20; resistance = 1 }"
	mains  = "MODULE { name = ModuleCircuitSupply; line = bus; ratedVoltage = 24; resistance = 1e-6; maxCurrent = 1e4 }"
	heater = "MODULE { name = ModuleCircuitLoad; line = bus; resistance = 5 }"
)

// 4,000 C over 4 V is 1,000 F, which discharges through 6 Ω until 20 V is left: after 1,094 s.
func TestBatteryRunsDown(t *testing.T) {
	tickedAndWarped(t, func(t *testing.T, warp float64) {
		r := onBoard(t, cell+heater)
		r.Warp = warp
		r.run(600)
		emf := 24 * math.Exp(-600.0/6000)
		r.near("part.b.ModuleCircuitLoad.current", emf/6, 1e-4)
		r.near("part.b.ModuleCircuitBattery.voltage", emf*5/6, 1e-4)
		r.near("part.b.ElectricCharge.amount", 100*(emf-20)/4, 2e-3)
		r.run(600)
		r.near("part.b.ElectricCharge.amount", 0, 1e-12)
		r.near("part.b.ModuleCircuitLoad.voltage", 0, 1e-9)
	})
}

func TestBatteriesShareTheirChargeAndLoseNone(t *testing.T) {
	tickedAndWarped(t, func(t *testing.T, warp float64) {
		r := inVoid(t, `PART { id = a; part = board } PART { id = b; part = board; RESOURCE { name = ElectricCharge; amount = 0 } }`,
			board("node_attach = 0, 0, 0, -1, 0, 0;"+strings.ReplaceAll(cell, "resistance = 1", "resistance = 0.001")))
		r.Warp = warp
		for range 5 {
			r.run(20)
			r.near("resource.ElectricCharge.amount", 100, 1e-13)
		}
		r.near("part.b.ElectricCharge.amount", 50, 1e-6)
	})
}

func TestSupplyChargesAtItsLimitAndStopsWhenFull(t *testing.T) {
	r := onBoard(t, strings.Replace(cell, "amount = 100", "amount = 0", 1)+"MODULE { name = ModuleCircuitSupply; line = bus; ratedVoltage = 40; maxCurrent = 10 }")
	r.run(200)
	r.near("part.b.ElectricCharge.amount", 10*200/40, 1e-3)
	r.run(300)
	r.near("part.b.ElectricCharge.amount", 100, 1e-12)
	r.near("part.b.ModuleCircuitSupply.current", 0, 1e-9)
	r.set("part.b.ModuleCircuitSupply.TurnOff")
	r.run(1)
	r.near("part.b.ModuleCircuitBattery.voltage", 24, 1e-9)
}

// A steady system steps only now and then; the time in between must be billed to the old settings.
func TestRestingLosesNoTime(t *testing.T) {
	r := onBoard(t, strings.Replace(cell, "emptyVoltage = 20", "emptyVoltage = 24", 1)+heater)
	for range 50 {
		r.set("part.b.ModuleCircuitLoad.on=true")
		r.run(0.3)
		r.set("part.b.ModuleCircuitLoad.on=false")
		r.run(0.14)
	}
	r.near("part.b.ElectricCharge.amount", 100-4*15.0/40, 1e-12)
}

// At k times its rating a breaker trips after tripTime × 3/(k² − 1).
func TestBreakerTripsOnTime(t *testing.T) {
	tickedAndWarped(t, func(t *testing.T, warp float64) {
		for _, k := range []float64{0.99, 1.2, 2, 5} {
			r := onBoard(t, fmt.Sprintf(`RESOURCE { name = ElectricCharge; amount = 100; maxAmount = 100 }
				MODULE { name = ModuleCircuitBattery; line = bus; fullVoltage = 24; emptyVoltage = 24; resistance = 0.5 }
				MODULE { name = ModuleCircuitBreaker; label = Oven; from = bus; to = oven; ratedCurrent = %g; tripTime = 4; resistance = 0.5 }
				MODULE { name = ModuleCircuitLoad; line = oven; resistance = 3 }`, 6/k))
			r.Warp = warp
			r.run(60)
			if r.is("part.b.ModuleCircuitBreaker.tripped", fmt.Sprint(k > 1)); k < 1 {
				continue
			}
			closed := (100 - r.num("part.b.ElectricCharge.amount")) * 40 / 6
			near(t, "time closed, less the formula's", closed-12/(k*k-1), 0, 0.0015)
			if log := fmt.Sprint(r.Log(0)); strings.Count(log, "Oven: the breaker tripped at 6 A") != 1 {
				t.Errorf("the log is %s", log)
			}
			r.set("part.b.ModuleCircuitBreaker.Reset")
			r.run(0.1)
			r.near("part.b.ModuleCircuitLoad.current", 6, 1e-12)
		}
	})
}

func TestMotorCurrentRisesAndDiodeBlocks(t *testing.T) {
	r := onBoard(t, mains+`MODULE { name = ModuleCircuitLoad; line = BUS; resistance = 4; inductance = 8 }
		MODULE { name = ModuleCircuitSwitch; from = spare; to = bus; oneWay = True } MODULE { name = ModuleCircuitLoad; line = spare }`)
	r.run(2)
	r.near("part.b.ModuleCircuitLoad.current", 6*(1-1/math.E), 0.003)
	r.near("part.b.ModuleCircuitLoad_2.voltage", 0, 0)
}

// The pump fills the accumulator as a battery does a capacitor: τ = 2 kg ÷ 0.1 kg/s.
func TestPumpMovesItsReservoirIntoAnAccumulator(t *testing.T) {
	tickedAndWarped(t, func(t *testing.T, warp float64) {
		r := onBoard(t, `RESOURCE { name = LiquidFuel; amount = 1; maxAmount = 1 }
			MODULE { name = ModulePipeReservoir; line = sump; resourceName = LiquidFuel }
			MODULE { name = ModulePipePump; from = sump; to = main; maxPressure = 1000; maxFlow = 0.1 }
			MODULE { name = ModulePipeAccumulator; line = main; ratedPressure = 1000; capacity = 2 }
			MODULE { name = ModulePipeValve; from = main; to = sump; opening = 0 }
			MODULE { name = ModulePipeOutlet; line = main; opening = 0 }`)
		r.Warp = warp
		kg := func() float64 {
			return 5*r.num("part.b.LiquidFuel.amount") + 2e-6*r.num("part.b.ModulePipeAccumulator.pressure")
		}
		r.run(20)
		r.near("part.b.ModulePipeAccumulator.pressure", 1e6*(1-1/math.E), 0.004)
		near(t, "fuel, pumped", kg(), 5, 1e-13)
		r.set("part.b.ModulePipePump.TurnOff", "part.b.ModulePipeValve.Open")
		r.run(60)
		r.near("part.b.LiquidFuel.amount", 1, 1e-9)
		r.set("part.b.ModulePipePump.TurnOn", "part.b.ModulePipeValve.Close", "part.b.ModulePipeOutlet.Open")
		r.run(600)
		near(t, "fuel, spilt", kg(), 0, 1e-9)
	})
}

func TestSafetyValveHoldsItsCrackingPressure(t *testing.T) {
	r := onBoard(t, `MODULE { name = ModulePipeAccumulator; line = air; pressure = 900 }
		MODULE { name = ModulePipeOutlet; line = air; crackingPressure = 600 }`)
	r.run(30)
	r.near("part.b.ModulePipeAccumulator.pressure", 6e5, 1e-6)
}

const withSystems = "PART { id = pod; part = gantry-pod } PART { id = s; part = gantry-systems }"

// The pump and the seepage balance where x² + 0.12x = 1, x being the root of the pressure over
// 10 MPa. Without the pump, x falls by 0.01 a second.
func TestPullingThePumpsBreakerDropsThePressure(t *testing.T) {
	tickedAndWarped(t, func(t *testing.T, warp float64) {
		r, x := inVoid(t, withSystems), math.Sqrt(1.0036)-0.06
		r.Warp = warp
		r.run(100)
		r.near("part.s.ModulePipeAccumulator.pressure", 1e7*x*x, 1e-6)
		r.set("part.s.ModuleCircuitBreaker_2.Pull")
		r.run(40)
		r.near("part.s.ModulePipeAccumulator.pressure", 1e7*(x-0.4)*(x-0.4), 0.005)
		r.near("part.s.ModulePipePump.current", 0, 0)
		r.near("part.s.ModuleCircuitLoad.current", 2.1, 0.01)
		r.set("part.s.ModuleCircuitLoad.shorted")
		r.run(10)
		r.is("part.s.ModuleCircuitBreaker.tripped", "true")
	})
}

func TestLinesWithADotStayInTheirPart(t *testing.T) {
	r := inVoid(t, withSystems+"PART { id = u; part = gantry-systems; parent = pod; angle = 180 }")
	r.set("part.u.ModuleCircuitSwitch.TurnOff", "part.u.ModuleCircuitBreaker.Pull")
	r.run(1)
	r.near("part.u.ModuleCircuitBattery.current", 0, 1e-12)
	r.near("part.u.ModuleCircuitLoad.voltage", 0, 1e-12)
	r.near("part.u.ModuleCircuitSwitch.voltage", r.num("part.s.ModuleCircuitSwitch.voltage"), 0)
}

func TestLinesPartWithTheVessel(t *testing.T) {
	r := inVoid(t, "testbench")
	r.run(120)
	r.near("part.lamp.ModuleCircuitLoad.current", 2.1, 0.01)
	held := r.num("part.receiver.ModulePipeAccumulator.pressure")
	r.set("control.stage")
	r.run(10)
	r.near("part.lamp.ModuleCircuitLoad.current", 0, 0)
	root := math.Sqrt(held/8e5) - 10*0.0003/(2*0.0048)
	r.near("part.receiver.ModulePipeAccumulator.pressure", 8e5*root*root, 0.002)
	r.run(60)
	r.near("part.bottle.ModulePipeAccumulator.pressure", 8e5, 1e-4)
}

func TestNetworksGoOnBitForBit(t *testing.T) {
	atRates(t, func(t *testing.T, rate string) {
		for seed := range uint64(2) {
			start := func() rig {
				r := launch(t, "system = void;"+rate+"; VESSEL { craft = testbench;"+adrift+"} VESSEL { craft = boxed; altitude = 2e7 }", "CRAFT { name = boxed;"+withSystems+"}")
				r.Warp = float64(1 + seed%2*1000)
				return r
			}
			kept, restored, random := start(), start(), rand.New(rand.NewPCG(seed, 3))
			for leg := range 60 {
				v := kept.Vessels[random.IntN(2)]
				var controls []string
				for _, s := range kept.Catalog(v) {
					if s.Control && (strings.Contains(s.Name, "ModuleCircuit") || strings.Contains(s.Name, "ModulePipe")) {
						controls = append(controls, fmt.Sprint(s.Name, "=", min(1, random.IntN(4))))
					}
				}
				if c := command(controls[random.IntN(len(controls))]); leg%3 > 0 {
					if c.Vessel = v.ID; leg == 40 {
						c = command("control.stage")
					}
					if a, b := kept.Apply(c), restored.Apply(c); a != nil || b != nil {
						t.Fatal(a, b)
					}
				}
				restored = restored.reloaded()
				seconds := 0.1 + 30*math.Pow(random.Float64(), 3)
				kept.run(seconds)
				restored.run(seconds)
				sameText(t, fmt.Sprintf("seed %d, leg %d", seed, leg), restored.text(), kept.text())
			}
			if len(kept.Vessels) != 3 {
				t.Errorf("%d vessels: the testbench did not split", len(kept.Vessels))
			}
		}
	})
}

// Whatever a part file may say, the numbers stay finite, the tanks within bounds, and the save whole.
func TestNetworksAtTheirLimits(t *testing.T) {
	kinds := []string{
		"CircuitBattery; line = @; emptyVoltage = 0; fullVoltage = 0|24|1e6; resistance = 1e-6|1|1e12",
		"CircuitSupply; line = @; ratedVoltage = 0|28|1e6; maxCurrent = 0|1|1e9; resistance = 1e-6|1e12",
		"CircuitLoad; line = @; resistance = 1e-4|1|1e12; inductance = 0|1e6; shorted = True|False",
		"CircuitSwitch; from = a|b; to = c|d; resistance = 1e-6|1e12; oneWay = True|False",
		"CircuitBreaker; from = a|c; to = b|d; ratedCurrent = 1e-6|1|1e9; tripTime = 1e-3|1e6",
		"PipeReservoir; line = @; resourceName = LiquidFuel; ratedPressure = 0|1e7; resistance = 1e-6|1e12",
		"PipeAccumulator; line = @; ratedPressure = 1e-3|1e7; capacity = 1e-9|1e9; pressure = 0|1e7",
		"PipePump; from = a|b; to = c|d; maxPressure = 1e-3|1e7; maxFlow = 1e-9|1e6; powerLine = @; ratedVoltage = 1e-3|1e6",
		"PipeValve; from = a|c; to = b|d; ratedFlow = 1e-9|1e6; ratedDrop = 1e-6|1e7; opening = 1e-6|1; inertance = 0|1e12",
		"PipeOutlet; line = @; ratedFlow = 1e-9|1e6; ratedDrop = 1e-6|1e7; crackingPressure = 0|1e7",
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 4))
		body := "RESOURCE { name = ElectricCharge; amount = 5; maxAmount = 9 } RESOURCE { name = LiquidFuel; amount = 5; maxAmount = 9 }"
		for range 16 {
			keys := strings.Split("name = Module"+strings.ReplaceAll(kinds[random.IntN(len(kinds))], "@", "a|b|c|d"), ";")
			for i, key := range keys {
				name, values, _ := strings.Cut(key, "=")
				choices := strings.Split(values, "|")
				keys[i] = name + "=" + choices[random.IntN(len(choices))]
			}
			body += "MODULE {" + strings.Join(keys, ";") + "}"
		}
		r := onBoard(t, body)
		r.run(0.5)
		r.Warp = 1e4
		r.run(30)
		sameText(t, fmt.Sprint("seed ", seed), r.reloaded().text(), r.text())
		for _, name := range []string{"ElectricCharge", "LiquidFuel"} {
			if amount := r.num("part.b." + name + ".amount"); !(amount >= 0 && amount <= 9) {
				t.Errorf("seed %d: %g units of %s", seed, amount, name)
			}
		}
	}
}

func TestBadNetworkModulesAreRefused(t *testing.T) {
	for _, tc := range []struct{ body, want string }{
		{"name = ModuleCircuitLoad", `needs the name of a line, as in "line = main"`},
		{"name = ModuleCircuitLoad; line = a, b", "the name of one line"},
		{"name = ModuleCircuitLoad; line = a; resistance = 0", "resistance"},
		{"name = ModuleCircuitSwitch; from = a; to = A", "to itself"},
		{"name = ModulePipeValve; to = a", `"from = main"`},
		{"name = ModuleCircuitBattery; line = a", `needs a RESOURCE named "ElectricCharge"`},
		{"name = ModuleCircuitBattery; line = a; fullVoltage = 12", "emptyVoltage (22) must not be above"},
		{"name = ModulePipeReservoir; line = a; resourceName = ElectricCharge } RESOURCE { name = ElectricCharge; amount = 1", "has no mass"},
	} {
		c := catalog(t, board("MODULE {"+tc.body+"}")+"CRAFT { name = rig; PART { part = board } } SCENARIO { name = test; VESSEL { craft = rig } }")
		if _, err := c.Open("test"); err == nil || !strings.Contains(err.Error(), tc.want) || !strings.Contains(err.Error(), "test.cfg:") {
			t.Errorf("%s: got %v; want a place and %q", tc.body, err, tc.want)
		}
	}
}

func systemsBox(tb testing.TB) *part.Assembly {
	r := inVoid(tb, "PART { id = s; part = gantry-systems }")
	r.run(1)
	return r.v().Assembly
}

func TestNetworksAllocateNothing(t *testing.T) {
	a := systemsBox(t)
	if allocs := testing.AllocsPerRun(20, func() { a.Update(10); a.Settle(10) }); allocs != 0 {
		t.Errorf("%g allocations a tick", allocs)
	}
}

// A tick of an assembly that is the box alone. "bare" is the same for a part with no modules.
func BenchmarkSystemsBox(b *testing.B) {
	for _, name := range []string{"bare", "steady", "changing"} {
		b.Run(name, func(b *testing.B) {
			a := systemsBox(b)
			box, pump := a.Parts[0], a.Parts[0].Module("ModulePipePump").Common()
			if name == "bare" {
				a = inVoid(b, "PART { part = brick }", brick).v().Assembly
			}
			for i := 0; b.Loop(); i++ {
				if i%100000 == 0 {
					box.Tanks[0].Amount = box.Tanks[0].Max
					box.Assembly.Replumb()
				}
				if name == "changing" && i%250 == 0 {
					pump.Fire(pump.Event("Toggle"))
				}
				a.Update(0.02)
				a.Settle(0.02)
			}
		})
	}
}
