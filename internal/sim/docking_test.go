package sim_test

import (
	"fmt"
	"testing"

	"github.com/gantry-sim/gantry/internal/sim/geom"
)

// The tug's port is on a boom at its side, so that docking turns both kinds of joint round.
const dockers = `CRAFT { name = station; PART { id = hub; part = gantry-pod } PART { id = store; part = gantry-tank-2; RESOURCE { name = LiquidFuel; amount = 0 } }
		PART { id = berth; part = gantry-port; parent = hub; at = top } }
	CRAFT { name = tug; PART { id = core; part = gantry-core } PART { id = tank; part = gantry-tank-small }
		PART { id = motor; part = gantry-engine-small; stage = 1 }
		PART { id = arm; part = gantry-decoupler-radial; parent = tank; stage = 0 } PART { id = pod; part = gantry-tank-small; at = surface }
		PART { id = probe; part = gantry-port; at = top } }`

// approach has the tug come at the station's port, a little off line and turning.
func approach(tb testing.TB, speed float64) rig {
	r := launch(tb, `system = void; VESSEL { id = station; craft = station; altitude = 1e5; pitch = 90 }
		VESSEL { id = tug; craft = tug; altitude = 1e5; pitch = -90; rollRate = 2 }`, dockers)
	station, tug := r.Find("station"), r.Find("tug")
	out := station.Attitude.Rotate(xAxis)
	port := func(i int) geom.Vec {
		v := r.Vessels[i]
		return v.Pos.Add(v.Attitude.Rotate(v.Ports[0].Dock().At.Sub(v.Mass.Center)))
	}
	tug.Pos = tug.Pos.Add(port(0).Along(out, 1.5).Along(out.Perpendicular(), 0.1).Sub(port(1)))
	tug.Vel = out.Scale(-speed)
	tug.Sense()
	return r
}

func TestDockingJoinsAndParts(t *testing.T) {
	r := approach(t, 0.3)
	about := r.v().Pos
	linear, angular := r.momenta(about)
	mass := r.Vessels[0].Mass.Total + r.Vessels[1].Mass.Total
	r.until(10, func() bool { return len(r.Vessels) == 1 })
	linearAfter, angularAfter := r.momenta(about)
	near(t, "change of momentum", linearAfter.Sub(linear).Len()/linear.Len(), 0, 1e-4) // the speck pulls a little
	near(t, "change of angular momentum", angularAfter.Sub(angular).Len()/angular.Len(), 0, 1e-4)
	r.near("vessel.mass", mass, 1e-12)
	r.is("part.probe.vessel", "station")
	r.is("part.berth.ModuleDockingNode.docked", "true")

	// The tug's engine can now draw on the station's oxidizer.
	r.set("part.tank.Oxidizer.locked", "part.pod.Oxidizer.locked", "control.throttle=0.01", "control.stage")
	r.run(1)
	r.is("vessel.thrust", "0") // its side decoupler blocks the flow
	r.set("part.arm.ModuleToggleCrossfeed.Toggle")
	r.run(1)
	r.near("vessel.thrust", 40, 1e-9)
	r.set("control.throttle=0")

	twin := r.reloaded()
	for _, world := range []rig{r, twin} {
		world.run(1)
		world.set("part.probe.ModuleDockingNode.Undock")
		world.run(20)
	}
	sameText(t, "restored", twin.text(), r.text())
	if tug := r.Find("tug"); tug == nil || tug.Name != "tug" || len(tug.Parts) != 6 || tug.Reference.ID != "core" {
		t.Fatalf("vessels: %v", r.View().Vessels())
	}
	r.is("part.berth.ModuleDockingNode.docked", "false")

	// Its side decoupler still breaks the joint that it did before.
	r.set("part.arm.ModuleAnchoredDecoupler.Decouple")
	if got := fmt.Sprint(r.read("part.tank.vessel"), r.read("part.arm.vessel") == r.read("part.pod.vessel"), len(r.Find("tug").Parts)); got != "tug true 3" {
		t.Errorf("after decoupling: %s", got)
	}
}

func TestPortsMissWhenTooFast(t *testing.T) {
	r := approach(t, 5)
	if r.run(3); len(r.Vessels) != 2 {
		t.Error("they docked at 5 m/s")
	}
}

func TestPortsDockAgainOnlyAfterLeavingRange(t *testing.T) {
	r := approach(t, 0.3)
	r.until(10, func() bool { return len(r.Vessels) == 1 })
	r.set("part.probe.ModuleDockingNode.Undock")
	station, tug := r.Find("station"), r.Find("tug")
	out := station.Attitude.Rotate(xAxis)
	drift := func(speed, seconds float64) {
		station.Spin, tug.Spin, tug.Vel = geom.Vec{}, geom.Vec{}, station.Vel.Along(out, speed)
		tug.Wake()
		r.run(seconds)
	}
	if drift(-0.05, 1); len(r.Vessels) != 2 {
		t.Fatal("they caught again at once")
	}
	drift(0.5, 2)
	if drift(-0.5, 2); len(r.Vessels) != 1 {
		t.Error("they did not dock again")
	}
}
