package sandbox_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/cfg"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/body"
	"github.com/gantry-sim/gantry/internal/sim/inspect"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// twoStages has gimballed engines of one module, and flies itself.
func twoStages(module string) string {
	engine := func(name string, thrust, flow float64) string {
		return fmt.Sprintf(`PART { name = %s; mass = 0.6; rescaleFactor = 1; node_stack_top = 0, 0.5, 0, 0, 1, 0, 1; node_stack_bottom = 0, -0.5, 0, 0, -1, 0, 1
			TRANSFORM { name = jet; position = 0.2, -0.5, 0; forward = 0, -1, 0 } TRANSFORM { name = jet; position = -0.2, -0.5, 0; forward = 0, -1, 0 }
			MODULE { name = %s; thrustMax = %g; thrustVectorTransformName = jet
				PROPELLANT { name = LiquidFuel; requirementMax = %g } PROPELLANT { name = Oxidizer; requirementMax = %g } }
			MODULE { name = ModuleGimbal; gimbalRange = 4 } };`, name, module, thrust, 0.45*flow, 0.55*flow)
	}
	return engine("lower", 220, 13) + engine("upper", 60, 3.2) + `CRAFT { name = twin
		PART { id = pod; part = gantry-pod } PART { part = gantry-tank-2 } PART { part = upper; stage = 1 } PART { part = gantry-decoupler; stage = 1 }
		PART { id = aft; part = gantry-tank-4 } PART { id = engine; part = lower; stage = 2 } PART { part = gantry-fin; parent = aft; height = -1.4; symmetry = 4 } }
		SCENARIO { name = test; VESSEL { craft = twin; site = launchpad; pilot = ascent } }`
}

func TestEngineFliesAsItsTwin(t *testing.T) {
	builtIn, plugged := open(t, install(t, twoStages("ModuleEngineRocketLiquid")), "test"), open(t, install(t, twoStages("ExampleRocket")), "test")
	a, b := builtIn.Find(sim.Active), plugged.Find(sim.Active)
	for a.PilotName != "" && builtIn.Time() < 900 {
		if builtIn.Tick%2000 == 0 {
			want, err := a.DeltaV(body.Vacuum())
			check(t, err)
			if got, err := b.DeltaV(body.Vacuum()); err != nil || !slices.Equal(got, want) || len(want) == 0 {
				t.Fatalf("at %g s, delta-v is %v, %v; want %v", builtIn.Time(), got, err, want)
			}
		}
		builtIn.ticks(1)
		plugged.ticks(1)
		if a.Kinematics != b.Kinematics || a.Mass != b.Mass {
			t.Fatalf("they part at tick %d:\n%+v\n%+v", builtIn.Tick, a.Kinematics, b.Kinematics)
		}
	}
	if !plugged.Plugged() || b.Situation() != "orbiting" || b.Stage != 1 {
		t.Errorf("after %g s it is %s at stage %d\n%s", plugged.Time(), b.Situation(), b.Stage, plugged.log())
	}
	t.Logf("equal for %d ticks", plugged.Tick)
}

func TestEngineFails(t *testing.T) {
	r := open(t, install(t, twoStages("ExampleRocket")), "test")
	r.ticks(50)
	r.want("part.engine.ExampleRocket.thrust", "220000")
	r.set("fault.engine", "control.pilot=none")
	fuel := r.get("resource.LiquidFuel.amount").String()
	r.ticks(2)
	r.want("vessel.thrust", "0")
	r.want("warning.engine", "true")
	r.want("resource.LiquidFuel.amount", fuel)
}

func menu(r rig, id string) (labels []string) {
	for _, p := range r.Find(sim.Active).Parts {
		if p.ID != id {
			continue
		}
		for _, g := range inspect.Open(p).Groups {
			for _, f := range g.Fields {
				labels = append(labels, f.GUIName+" "+f.Text)
			}
			for _, e := range g.Events {
				labels = append(labels, e.GUIName)
			}
		}
	}
	return labels
}

func TestHooksAndTheirState(t *testing.T) {
	r := open(t, install(t, ""), "sampler")
	r.ticks(25)
	r.set("part.bay.ExampleTest.Mark", "part.bay.ExampleTest.label=a {b} // c", "control.pilot=ascent")
	r.ticks(100)
	r.want("part.bay.ExampleTest.updates", "125")
	if got := menu(r, "bay"); !slices.Contains(got, "Active for 2.5") || !slices.Contains(got, "Mark the time") {
		t.Errorf("the menu has %q", got)
	}
	again := r.reopen()
	for _, r := range []rig{r, again} {
		r.set("part.bay.ExampleTest.Mark")
		r.ticks(200)
	}
	again.want("part.bay.ExampleTest.label", "a {b} // c")
	if r.digest() != again.digest() {
		t.Error("the restored world went another way")
	}
	for _, line := range []string{"bay: Ready for launch", "bay: Mark 1", "bay: label is now a {b} // c", "bay: Mark 2"} {
		if !strings.Contains(again.log(), line) {
			t.Errorf("the log lacks %q:\n%s", line, again.log())
		}
	}
	r = aloft(t, "MODULE { name = ExampleTest } MODULE { name = Unruly; act = vanish }")
	if r.ticks(3); !strings.Contains(r.log(), "Lost after 1 updates") || len(r.Find(sim.Active).Parts) != 2 {
		t.Errorf("the log is %s", r.log())
	}
}

func TestEventsReachGear(t *testing.T) {
	r := aloft(t, `MODULE { name = ExampleLandingGear; ACTIONS { ToggleGear { actionGroup = Light } } } MODULE { name = ExampleCommand }`)
	for _, step := range []struct{ command, extension, label string }{
		{"control.gear=true", "1", "Retract gear"}, {"control.gear=false", "0", "Extend gear"},
		{"control.lights=true", "1", "Retract gear"}, {"part.box.ExampleLandingGear.ToggleGear", "0", "Extend gear"},
	} {
		r.set(step.command)
		r.ticks(1)
		if r.want("part.box.ExampleLandingGear.gearExtension", step.extension); !slices.Contains(menu(r, "box"), step.label) {
			t.Errorf("after %s the menu has %q", step.command, menu(r, "box"))
		}
	}
}

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }

func TestLiftHeatAndIntake(t *testing.T) {
	r := aloft(t, `maxTemp = 1798; MODULE { name = ExampleAnimateHeat }
		MODULE { name = ExampleLift; planformArea = 2; liftFactor = 0.001; dragFactor = 0; liftAoA { key = 0 0.5 } }
		MODULE { name = ExampleIntake; resourceName = IntakeAir; area = 0.1; intakePower = 500 } RESOURCE { name = IntakeAir; amount = 0; maxAmount = 1000 }`)
	r.ticks(50)
	r.set("control.throttle=1")
	v := r.Find(sim.Active)
	r.ticks(1)
	f := &v.Flight
	if lift := r.get("part.box.ExampleLift.lift").Num; !near(lift, f.DynamicPressure, 0.05) || !near(-f.Force.Z, lift, 1e-12) || lift < 1 {
		t.Errorf("it lifts %g N and pushes %v, at %g Pa", lift, f.Force, f.DynamicPressure)
	}
	air := r.get("resource.IntakeAir.amount").Num
	r.ticks(1)
	if got, want := r.get("resource.IntakeAir.amount").Num-air, f.Air.Density*0.1*(500+f.Airspeed.X)*0.02; !near(got, want, 1e-9) {
		t.Errorf("it took in %g units; want %g", got, want)
	}
	r.set("part.box.ExampleIntake.Deactivate", "part.box.ExampleAnimateHeat.heater=8e7")
	r.want("part.box.ExampleAnimateHeat.glow", "0")
	r.ticks(50)
	r.want("part.box.ExampleIntake.airFlow", "0")
	r.set("part.box.ExampleAnimateHeat.heater=0")
	r.ticks(20)
	if glow, kelvin := r.get("part.box.ExampleAnimateHeat.glow").Num, r.get("part.box.temperature").Num; kelvin < 900 || !near(glow, (kelvin-798)/1000, 0.02) {
		t.Errorf("it glows %g at %g K", glow, kelvin)
	}
}

func TestFieldsOfEveryType(t *testing.T) {
	r := aloft(t, "MODULE { name = Clerk; aim = 1, 2, 3; turn = 4, 5, 6, 7 }")
	r.want("part.box.Clerk.count", "3")
	r.set("part.box.Clerk.angle=180")
	r.want("part.box.Clerk.answer", "3 3.141592653589793 {1 2 3} [4 5 6 7]")
	r = r.reopen()
	r.want("part.box.Clerk.from", "2")
	r.set("part.box.Clerk.angle=0")
	r.want("part.box.Clerk.answer", "6 0 {1 2 7} [4 5 6 7]")
	if r.want("part.box.Clerk.count", "9"); slices.Contains(menu(r, "box"), "Count 9") {
		t.Error("the field is still shown")
	}
	s := r.save()
	for _, m := range s.World.Child("VESSEL").Child("ASSEMBLY").Children("PART")[2].Children("MODULE") {
		m.Set("pluginVersion", "3")
	}
	_, err := s.Restore()
	wantError(t, err, "saved by version 3 of Clerk", "has version 2")
}

// fall checks the drogue against the closed form of its drag.
func fall(t *testing.T, r rig) {
	t.Helper()
	r.ticks(500)
	f := &r.Find(sim.Active).Flight
	if drag := r.get("part.drogue.ExampleDrogue.drag").Num; drag < 1000 || drag != 4*f.DynamicPressure || !near(f.Force.Dot(f.Airspeed), -drag*f.Speed, 1e-9) {
		t.Errorf("the drag is %g N at %g Pa, and the force %v", drag, f.DynamicPressure, f.Force)
	}
}

const drop = "SCENARIO\n{\nname = test\nVESSEL\n{\ncraft = dropper\nlatitude = 0\nlongitude = 0\naltitude = 3000\n}\n}\n"

func installDrogue(tb testing.TB, code string) string {
	dir := tb.TempDir()
	write(tb, dir+"/drogue.wasm", code)
	write(tb, dir+"/parts.cfg", read(tb, examples+"drogue/parts.cfg")+drop)
	return dir
}

func TestExampleInC(t *testing.T) {
	names := []string{"clang", "clang-14"}
	i := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if i < 0 && os.Getenv("GANTRY_REQUIRE_DATA") == "" {
		t.Skip("SKIPPED: there is no clang")
	}
	dir := installDrogue(t, "")
	build := exec.Command(names[max(0, i)], "--target=wasm32", "-O2", "-nostdlib", "-Wl,--no-entry", "-Wall", "-Werror", "-o", dir+"/drogue.wasm", examples+"drogue/drogue.c")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r := open(t, dir, "test")
	r.set("control.stage")
	fall(t, r)
}

// The samples are that example as it was built for version 1 of the ABI, and a save that carries it.
func TestFrozenSamples(t *testing.T) {
	r := open(t, installDrogue(t, read(t, "testdata/drogue-abi1.wasm")), "test")
	r.set("control.stage")
	fall(t, r)
	root, _, err := cfg.ReadFile("testdata/drogue-v1.cfg")
	check(t, err)
	if code := root.Child("WORLD").Child("PLUGIN").Child("CODE"); code.Get("digest") != r.catalog.Plugins[0].Digest() {
		t.Errorf("the save carries %s", code.Get("digest"))
	}
	r = open(t, t.TempDir(), "testdata/drogue-v1.cfg")
	r.want("part.drogue.ExampleDrogue.open", "true")
	fall(t, r)
}

func TestTickAllocatesNothing(t *testing.T) {
	r := open(t, install(t, ""), "sampler")
	r.set("control.pilot=ascent")
	r.ticks(500)
	if n := testing.AllocsPerRun(200, func() { r.ticks(1) }); n != 0 || r.Find(sim.Active).Flight.Thrust == 0 {
		t.Errorf("%g allocations a tick", n)
	}
}

func TestMoreModulesThanTheFrameHolds(t *testing.T) {
	text := "PART { name = stud; mass = 0.001; node_attach = 0, 0, 0, 1, 0, 0;" + strings.Repeat("MODULE { name = ExampleTest }", 250) + `}
		CRAFT { name = burr; PART { id = pod; part = gantry-pod } PART { id = stud; part = stud; parent = pod; symmetry = 17 } }`
	r := open(t, install(t, text), "burr")
	r.ticks(2)
	for _, name := range []string{"part.stud_1.ExampleTest.", "part.stud_17.ExampleTest_250."} {
		r.want(name+"updates", "2")
		r.want(name+"seconds", "0.04")
	}
}

func TestAnEditorSeesItsFields(t *testing.T) {
	r := open(t, install(t, ""), "sampler")
	engine := r.Find(sim.Active).Parts[3]
	var n cfg.Node
	check(t, part.Marshal(&n, engine.Modules[0]))
	unknown := part.UnknownKeys(&cfg.Node{Values: []cfg.Value{{Key: "failed"}, {Key: "thrustMax"}, {Key: "thrustMix"}}}, engine.Modules[0])
	if kind := inspect.Kind(engine.Def); kind != "engine" || n.Get("thrustMax") != "90" || len(unknown) != 1 || !strings.Contains(unknown[0].Msg, "thrustMax") {
		t.Errorf("it is drawn as %q, has %v, and does not know %v", kind, n.Values, unknown)
	}
}
