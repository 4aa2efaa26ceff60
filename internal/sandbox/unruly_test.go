package sandbox_test

import (
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/gamedata"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
)

func TestAFaultStopsThePluginAndNotTheFlight(t *testing.T) {
	dir := install(t, probe("MODULE { name = Idle } MODULE { name = Unruly }", 1))
	calm := open(t, dir, "test")
	calm.ticks(40)
	for act, why := range map[string]string{
		"panic": "it panicked at unruly.go:", "loop": "it did more work than", "recurse": "it did more work than", "grow": "it needed more than the 64 MB",
		"force": "it gave a force of NaN", "heat": "it gave a heat of +Inf", "field": "it set value to NaN", "request": "it asked for NaN units",
		"text": "its text act is over 4096 bytes", "echo": "it sent over 256 events", "sleep": "it waited",
	} {
		r := open(t, dir, "test")
		r.ticks(5)
		r.set("part.box.Unruly.act=" + act)
		r.ticks(30)
		if want := "box: The plug-in modules has stopped: in Unruly, " + why; strings.Count(r.log(), want) != 1 {
			t.Errorf("%s: the log is %q; want %q", act, r.log(), want)
		}
		w, err := r.save().Restore()
		check(t, err)
		r.World = w
		r.set("part.box.Unruly.Echo", "part.box.Unruly.act=dice")
		r.ticks(5)
		r.want("part.box.Unruly.value", "0")
		if got, want := r.Find(sim.Active).Kinematics, calm.Find(sim.Active).Kinematics; got != want || strings.Count(r.log(), "stopped") != 1 {
			t.Errorf("%s: the flight went on to %+v; want %+v\n%s", act, got, want, r.log())
		}
	}
}

func TestFaultsAtLoadNameThePlace(t *testing.T) {
	for module, want := range map[string]string{
		"name = Unruly; act = early":                              "the plug-in modules has stopped: in Unruly, it tried to use a resource in OnLoad",
		"name = ExampleIntake; resourceName = IntakeAyr":          `ExampleIntake: unknown resource "IntakeAyr" (did you mean "IntakeAir"`,
		"name = ExampleRocket; thrustMax = lots":                  "thrustMax",
		"name = ExampleRocket; PROPELLANT { requirementMax = x }": `requirementMax: expected a number, not "x"`,
	} {
		c, err := gamedata.Load(install(t, probe("MODULE { "+module+" }", 1)))
		check(t, err)
		_, err = c.Open("test")
		wantError(t, err, "test.cfg:", want)
	}
}

func TestAFaultOnACopyLeavesTheFlightAlone(t *testing.T) {
	r := open(t, install(t, twoStages("Stuck")), "test")
	_, err := r.Find(sim.Active).DeltaV(body.Vacuum())
	wantError(t, err, "the plug-in modules has stopped: in Stuck, it panicked at unruly.go:", "not now")
	r.ticks(10)
	r.want("vessel.thrust", "220000")

	r = aloft(t, "MODULE { name = Unruly; act = unsaveable }")
	var warnings []string
	r.catalog.Plugins[0].Warn = func(message string) { warnings = append(warnings, message) }
	for range 2 {
		r.ticks(1)
		r.reopen().want("part.box.Unruly.act", "unsaveable")
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "could not save Unruly: it panicked") || r.PluginFailure() != nil {
		t.Errorf("warnings %q; %v", warnings, r.PluginFailure())
	}
}

func TestTheClockIsTheWorlds(t *testing.T) {
	r := aloft(t, "MODULE { name = Unruly }")
	r.ticks(75)
	r.set("part.box.Unruly.act=print")
	if r.ticks(1); r.log() != "box: now 1500\n" {
		t.Errorf("the log is %q", r.log())
	}
}

func TestRandomNumbersSurviveASave(t *testing.T) {
	r := aloft(t, "MODULE { name = Unruly; act = dice } MODULE { name = Unruly; act = dice }")
	r.ticks(500)
	again := r.reopen()
	r.ticks(500)
	again.ticks(500)
	sum := r.get("part.box.Unruly.value")
	if again.want("part.box.Unruly.value", sum.String()); !near(sum.Num, 500, 0.06) || sum == r.get("part.box.Unruly_2.value") {
		t.Errorf("a thousand add up to %v, and another module's to %v", sum, r.get("part.box.Unruly_2.value"))
	}
}
