package lockstep

import (
	"hash/maphash"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/services"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
)

// start serves by the rules, but with no watcher: it goes by the wall's clock.
func start(t *testing.T, scenario string) *krpctest.Client {
	l := &Link{seed: maphash.MakeSeed()}
	register := func(r *service.Registry) {
		services.Register(r)
		l.register(r)
	}
	s := krpctest.Serve(t, krpctest.World(t, scenario), host.Options{Lockstep: true}, krpc.Options{Register: register, Before: l.before})
	s.Host.View(func(v sim.View) {
		l.Link, l.host = s.Link, s.Host
		l.clock.start(v)
	})
	return s.Dial(t, "test")
}

func tick(c *krpctest.Client) (n int64) {
	c.Host.View(func(v sim.View) { n = v.Tick() })
	return n
}

func TestPollingLoopGetsOneTickALap(t *testing.T) {
	c := start(t, "krpc-hop")
	lap := func() {
		for _, name := range []string{"time", "flight.altitude", "vessel.mass"} {
			c.Call("Gantry.Read", name)
			c.Call("get_ActiveVessel")
		}
		c.Call("Gantry.Write", "control.throttle", 0.5)
	}
	if lap(); tick(c) != 0 {
		t.Fatal("reads of different things moved the world")
	}
	lap()
	lap()
	before := tick(c)
	for range 20 {
		lap()
	}
	if got := tick(c) - before; got != 20 {
		t.Errorf("20 laps took %d ticks", got)
	}
	before = tick(c)
	for range 3 {
		c.Call("Gantry.Sleep", 1)
		lap()
	}
	if got := tick(c) - before; got != 150 {
		t.Errorf("3 laps that slept for a second took %d ticks", got)
	}
}

func TestLoopThatOnlyWritesStillMovesTheWorld(t *testing.T) {
	c := start(t, "krpc-hop")
	for range callsPerTick + 1 {
		c.Call("Gantry.Write", "control.throttle", 0.5)
	}
	if got := tick(c); got != 1 {
		t.Errorf("the world is at tick %d; want 1", got)
	}
}

func TestHeldTickStandsUntilTheNextIsAskedFor(t *testing.T) {
	c := start(t, "krpc-hop")
	c.Call("KRPC.HoldTick")
	before := tick(c)
	for range 2 * callsPerTick {
		c.Call("get_UT")
	}
	if c.Call("KRPC.NextTick"); tick(c) != before+1 {
		t.Errorf("%d ticks passed; want 1", tick(c)-before)
	}
}

// A hop, as a script with no shim flies it: by polling and by Gantry.Sleep.
func TestHopByCalls(t *testing.T) {
	c := start(t, "krpc-hop")
	ship := c.Call("get_ActiveVessel")
	control, pilot := c.Call("Vessel_get_Control", ship), c.Call("Vessel_get_AutoPilot", ship)
	await := func(what string, pause float64, done func() bool) {
		for !done() {
			if c.Call("Gantry.Sleep", pause); tick(c) > 100000 {
				t.Fatalf("%s never came", what)
			}
		}
	}
	c.Call("AutoPilot_TargetPitchAndHeading", pilot, 90, 90)
	c.Call("AutoPilot_Engage", pilot)
	c.Call("Control_set_Throttle", control, 1)
	c.Call("Control_ActivateNextStage", control)
	resources := c.Call("Vessel_get_Resources", ship)
	await("burn-out", 0.5, func() bool { return c.Number("Resources_Amount", resources, "SolidFuel") < 0.1 })
	c.Call("Control_ActivateNextStage", control)
	await("the apoapsis", 0.5, func() bool { return c.Number("Gantry.Read", "orbit.apoapsis") > 30e3 })
	c.Call("Control_set_Throttle", control, 0)
	await("the top", 1, func() bool { return c.Number("Gantry.Read", "flight.verticalSpeed") < 0 })
	c.Call("Control_ActivateNextStage", control)
	await("the ground", 0.5, func() bool { return c.Number("Gantry.Read", "flight.radarAltitude") < 2000 })
	c.Call("Control_ActivateNextStage", control)
	await("a landing", 5, func() bool { return c.Enum("Vessel_get_Situation", ship) != "Flying" })
	if got := c.Call("Gantry.ReadText", "vessel.situation"); got != "landed" && got != "splashed" {
		t.Errorf("the pod is %v", got)
	}
}

func TestGantryService(t *testing.T) {
	c := start(t, "krpc-hop")
	if c.Call("Gantry.Sleep", 2.5); tick(c) != 125 || c.Number("Gantry.Read", "time") != 2.5 {
		t.Errorf("a sleep of 2.5 s took %d ticks", tick(c))
	}
	if c.Call("Gantry.WriteText", "control.throttle", "0.25"); c.Number("Gantry.Read", "control.throttle") != 0.25 {
		t.Error("the throttle was not set")
	}
	for want, call := range map[string][]any{
		"flight.altitud": {"Gantry.Read", "flight.altitud"},
		"use ReadText":   {"Gantry.Read", "orbit.body"},
		"control.nope":   {"Gantry.Write", "control.nope", 1},
		"not -1":         {"Gantry.Sleep", -1},
		"not NaN":        {"Gantry.Sleep", math.NaN()},
	} {
		if _, err := c.Try(call[0].(string), call[1:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v; want %q", call, err, want)
		}
	}
}

func TestSilenceMovesTheWorldOnlyForAClientWithStreams(t *testing.T) {
	c := start(t, "krpc-hop")
	c.Call("get_UT")
	began := time.Now()
	w := watcher{since: began}
	expect := func(after time.Duration, want bool, advises string) {
		t.Helper()
		v := c.Host.Look()
		step, advice := w.look(v, c.Link.Sessions(), began.Add(after))
		if c.Host.Release(); step != want || (advice == "") != (advises == "") || !strings.Contains(advice, advises) {
			t.Errorf("after %v: got %v, %q; want %v, %q", after, step, advice, want, advises)
		}
	}
	expect(patience/2, false, "")
	expect(patience, false, "silent for a second")
	c.Stream("get_UT")
	expect(patience, true, "waiting on its streams")
	expect(patience, true, "")
	c.Call("Gantry.Sleep", 0)
	expect(patience, false, "")
	c.Call("Gantry.Sync")
	expect(shimPatience, false, "")
	expect(patience+shimPatience, false, "has not waited")
}
