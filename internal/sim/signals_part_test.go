package sim_test

import (
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// cans is two tanks with a wall between them: 100 units in the upper, and room for 50 in the lower.
func cans(tb testing.TB) rig {
	return inVoid(tb, `PART { id = core; part = pod; MODULE { name = KOSNameTag; nameTag = brain } }
		PART { id = a; part = gantry-tank-small; RESOURCE { name = LiquidFuel; amount = 100; maxAmount = 100 } }
		PART { id = wall; part = gantry-decoupler; stage = 0 }
		PART { id = b; part = gantry-tank-small; RESOURCE { name = LiquidFuel; amount = 0; maxAmount = 50 } }
		PART { id = side; part = gantry-battery; parent = a; angle = 90 }`,
		`PART { name = pod; mass = 0.1; node_stack_bottom = 0, -0.2, 0, 0, -1, 0; MODULE { name = ModuleCommand } MODULE { name = KOSNameTag } }`)
}

func TestTransferFillsATenthOfTheTankEachSecond(t *testing.T) {
	r := cans(t)
	mass, center := r.num("vessel.mass"), r.v().Mass.Center
	r.set("part.b.transfer=30 LiquidFuel from a")
	if allocs := testing.AllocsPerRun(99, func() { r.Advance(1) }); allocs > 0 {
		t.Errorf("a tick of pumping allocates %g times", allocs)
	}
	r.near("part.b.LiquidFuel.amount", 10, 1e-12)
	r.is("part.b.transfer", "20 LiquidFuel from a")
	r = r.reloaded()
	r.run(60)
	r.near("part.a.LiquidFuel.amount", 70, 1e-12)
	r.near("part.b.LiquidFuel.amount", 30, 1e-12)
	r.near("vessel.mass", mass, 1e-12)
	drop := r.piece("a").Pos.X - r.piece("b").Pos.X
	near(t, "the centre's shift", center.X-r.v().Mass.Center.X, 30*5*drop/mass, 1e-9)

	r.set("part.b.transfer=1000 LiquidFuel from a")
	r.run(60)
	r.near("part.b.LiquidFuel.amount", 50, 0)
	r.is("part.b.transfer", "")
}

func TestTransferEnds(t *testing.T) {
	for _, cause := range []string{"part.b.stopTransfer=1", "part.b.stopTransfer=0", "part.a.LiquidFuel.locked", "control.stage"} {
		r := cans(t)
		r.set("part.b.transfer=30 LiquidFuel from a")
		r.run(1)
		r.set(cause)
		r.run(1)
		r.near("part.b.LiquidFuel.amount", 5, 1e-12)
		r.is("part.b.transfer", "")
	}
}

func TestBadPartOrdersAreRefused(t *testing.T) {
	r := cans(t)
	for order, want := range map[string]string{
		"part.b.transfer=lots":                   "expected units",
		"part.b.transfer=NaN LiquidFuel from a":  "expected units",
		"part.b.transfer=-1 LiquidFuel from a":   "expected units",
		"part.b.transfer=1 LiquidFuel from z":    "no part has",
		"part.b.transfer=1 LiquidFuel from b":    "both the source",
		"part.b.transfer=1 LiquidFuel from core": "has no tank",
		"part.b.tag=a // b":                      "one line",
		"part.b.tag=a\nb":                        "one line",
	} {
		if err := r.Apply(command(order)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", order, err, want)
		}
	}
}

func TestTagsComeFromCraftsAndLast(t *testing.T) {
	r := cans(t)
	r.is("part.core.tag", "brain")
	r.set("part.core.tag=", "part.a.tag=x = 1, é")
	r = r.reloaded()
	r.is("part.core.tag", "")
	r.is("part.a.tag", "x = 1, é")
}

func TestTakingControlMovesNothing(t *testing.T) {
	r := cans(t)
	r.v().Spin = geom.V(0.1, 0.2, 0.3)
	where := func() geom.Vec { v := r.v(); return v.Attitude.Rotate(r.piece("b").Pos.Sub(v.Mass.Center)) }
	at, axes := where(), r.v().Attitude.Mul(r.piece("side").Rot)
	_, spin := r.momenta(r.v().Pos)
	r.set("part.side.takeControl")
	r = r.reloaded()
	_, after := r.momenta(r.v().Pos)
	near(t, "a part's move", where().Sub(at).Len(), 0, 1e-12)
	near(t, "the change of angular momentum", after.Sub(spin).Len(), 0, 1e-9)
	near(t, "the axes' error", r.v().Attitude.Inverse().Mul(axes).RotationVector().Len(), 0, 1e-12)
}

func TestTakingControlLeavesTheWheelsOnTheRunway(t *testing.T) {
	r := place(t, "", "site = runway; CONTROLS { brakes = true }", "gull")
	r.run(5)
	height := r.num("flight.altitude")
	r.set("part.rudder.takeControl")
	r = r.reloaded()
	r.run(5)
	near(t, "its change of height", r.num("flight.altitude")-height, 0, 1e-3)
	near(t, "its speed", r.num("flight.surfaceSpeed"), 0, 1e-2)
}

func TestEngineFollowsItsOwnThrottle(t *testing.T) {
	r := inVoid(t, "wren")
	r.set("control.stage", "control.throttle=1")
	r.run(1)
	full := r.num("vessel.thrust")
	r.set("control.throttle=0", "part.engine.ModuleEngines.independentThrottle", "part.engine.ModuleEngines.independentThrottlePercentage=25")
	r = r.reloaded()
	r.run(1)
	r.near("vessel.thrust", full/4, 1e-12)
}

func TestLightDrawsAndFairingSheds(t *testing.T) {
	r := inVoid(t, "PART { id = p; part = p; stage = 0 }", `PART { name = p; mass = 1; MODULE { name = ModuleCommand }
		MODULE { name = ModuleLight; useResources = true; resourceAmount = 0.5 } MODULE { name = ModuleProceduralFairing }
		RESOURCE { name = ElectricCharge; amount = 10; maxAmount = 10 } }`)
	r.piece("p").ExtraMass = 200
	r = r.reloaded()
	r.near("vessel.mass", 1200, 0)
	r.set("part.p.ModuleLight.LightsOn", "control.stage")
	r.near("vessel.mass", 1000, 0)
	r.run(4)
	r.near("resource.ElectricCharge.amount", 8, 1e-12)
}

func (r rig) piece(id string) *part.Part {
	p, _ := r.Part(id)
	return p
}
