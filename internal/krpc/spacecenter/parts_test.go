package spacecenter_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/krpc/spacecenter"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/geom"
	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

const (
	g0        = 9.80665
	aloft     = "; ORBIT { semiMajorAxis = 7e5 }"
	menagerie = `PART { id = pod; part = mk1-3pod } PART { id = port; part = dockingPort2; at = top }
		PART { id = passenger; part = gantry-core; at = top; by = bottom }
		PART { id = upper; part = Rockomax64_BW; parent = pod; RESOURCE { name = LiquidFuel; amount = 0 } }
		PART { id = ring; part = Decoupler_2; stage = 1 } PART { id = lower; part = Rockomax64_BW }
		PART { id = rapier; part = RAPIER; stage = 2 }
		PART { id = line; part = fuelLine; parent = lower; angle = 10; target = upper }
		PART { id = chute; part = parachuteRadial; parent = upper; angle = 30; stage = 0 }
		PART { id = lamp; part = spotLight1; parent = upper; angle = 60; MODULE { name = ModuleLight; ACTIONS { LightOnAction { actionGroup = Custom10 } } } }
		PART { id = wing; part = gantry-solar-wing; parent = upper; angle = 90 }
		PART { id = cell; part = gantry-fuel-cell; parent = upper; angle = 120 }
		PART { id = block; part = gantry-rcs; parent = upper; angle = 150 }
		PART { id = leg; part = gantry-leg; parent = upper; angle = 180 }
		PART { id = wheel; part = gantry-gear-nose; parent = upper; angle = 210 }
		PART { id = scoop; part = gantry-intake; parent = upper; angle = 240 }
		PART { id = fin; part = gantry-rudder; parent = upper; angle = 270 }
		PART { id = breaker; part = gantry-breaker; parent = upper; angle = 300 }`
)

// boardMenagerie flies a craft with a part of almost every kind.
func boardMenagerie(t *testing.T) *pilot {
	file := filepath.Join(t.TempDir(), "menagerie.craft")
	if err := os.WriteFile(file, []byte(strings.ReplaceAll("CRAFT { name = m;"+menagerie+"}", ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return board(t, "craft = "+filepath.ToSlash(file)+aloft)
}

// part finds a part by its id.
func (p *pilot) part(id string) any {
	p.t.Helper()
	at := -1
	p.Host.View(func(v sim.View) {
		found, on := v.Borrow().Part(id)
		at = slices.Index(on.Parts, found)
	})
	return p.List("Parts_get_All", p.own("Parts"))[at]
}

func (p *pilot) as(class, id string) any { p.t.Helper(); return p.do("Part_get_"+class, p.part(id)) }

func (p *pilot) module(name string) any {
	p.t.Helper()
	return p.List("Parts_ModulesWithName", p.own("Parts"), name)[0]
}

// is compares a result, as it prints.
func (p *pilot) is(want any, name string, arguments ...any) {
	p.t.Helper()
	if got := p.do(name, arguments...); fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Errorf("%s%v = %v; want %v", name, arguments, got, want)
	}
}

func (p *pilot) state(want, class string, object any) {
	p.t.Helper()
	if got := p.Enum(class+"_get_State", object); got != want {
		p.t.Errorf("the %s is %s; want %s", class, got, want)
	}
}

func TestResourcesGoByDecoupleStage(t *testing.T) {
	p := board(t, "craft = osprey")
	for id, want := range map[string][2]int{
		"pod": {-1, -1}, "chute": {0, -1}, "separator": {1, 1}, "tank": {-1, 1}, "engine": {3, 1},
		"mount_1": {2, 2}, "booster_1": {3, 2}, "nose_1": {-1, 2}, "clamp_1": {3, 3},
	} {
		p.is(want[0], "Part_get_Stage", p.part(id))
		p.is(want[1], "Part_get_DecoupleStage", p.part(id))
	}
	clamps := 100 * float64(len(p.List("Parts_get_LaunchClamps", p.own("Parts")))) // kg
	p.about(xs(p.signal("vessel.mass")-clamps), 0.01, "Vessel_get_Mass", p.vessel)
	boosters := p.do("Vessel_ResourcesInDecoupleStage", p.vessel, 2, false)
	p.is(boosters, "Stage_Resources", p.do("Vessel_DecoupleStageAt", p.vessel, 2), false)
	p.is("[SolidFuel]", "Resources_get_Names", boosters)
	p.is(4*375, "Resources_Amount", boosters, "SolidFuel")
	p.is("[LiquidFuel Oxidizer]", "Resources_get_Names", p.do("Vessel_ResourcesInDecoupleStage", p.vessel, 1, false))
	p.is("[LiquidFuel Oxidizer SolidFuel]", "Resources_get_Names", p.do("Vessel_ResourcesInDecoupleStage", p.vessel, 1, true))
	p.is("[LiquidFuel Oxidizer]", "Resources_get_Names", p.do("Stage_Resources", p.do("Vessel_StageAt", p.vessel, 2), false))
	p.is(0, "Resources_Amount", p.own("Resources"), "Unobtainium")
	p.is(7.5, "Resources_static_Density", "SolidFuel")
	p.refused("not found", "Resources_static_Density", "Unobtainium")
	p.refused("not found", "Vessel_StageAt", p.vessel, 4)

	// A booster burns thrust ÷ (g × Isp) kilograms a second, less a tenth of a second to spool up.
	p.do("Control_ActivateNextStage", p.own("Control"))
	p.Step(500)
	p.about(xs(4*(375-0.35*227e3/(g0*195)/7.5*(p.signal("time")-0.1))), 0.01, "Resources_Amount", boosters, "SolidFuel")
	p.do("Control_ActivateNextStage", p.own("Control"))
	p.is(false, "Resources_HasResource", boosters, "SolidFuel")

	p.do("Resources_set_Enabled", p.as("Resources", "tank"), false)
	p.is(false, "Resources_get_Enabled", p.own("Resources"))
	p.is(false, "Engine_get_HasFuel", p.as("Engine", "engine"))
}

func TestThrustAndDeltaV(t *testing.T) {
	p := board(t, "craft = osprey"+aloft)
	p.is(0, "Vessel_get_MaxThrust", p.vessel)
	p.is(0, "Vessel_get_SpecificImpulse", p.vessel)
	p.do("Control_ActivateNextStage", p.own("Control"))
	p.about(xs(650e3+4*227e3), 1, "Vessel_get_MaxVacuumThrust", p.vessel)
	p.about(xs(650e3+4*227e3*0.35), 1, "Vessel_get_AvailableThrust", p.vessel)
	p.about(xs(650e3*280/320+4*227e3*170/195), 1, "Vessel_MaxThrustAt", p.vessel, 1)
	p.about(xs((650e3+4*227e3)/(650e3/320+4*227e3/195)), 1e-3, "Vessel_get_SpecificImpulse", p.vessel)

	p.do("Control_ActivateNextStage", p.own("Control"))
	engine, stage, mass := p.as("Engine", "engine"), p.do("Vessel_StageAt", p.vessel, 2), p.signal("vessel.mass")
	p.about(xs(320*g0*math.Log(mass/(mass-32000))), 0.01, "Vessel_get_VacuumDeltaV", p.vessel)
	p.about(xs(280*g0*math.Log(mass/(mass-32000))), 0.01, "Stage_get_SeaLevelDeltaV", stage)
	p.about(xs(32000*320*g0/650e3), 0.01, "Stage_get_BurnTime", stage)
	p.about(xs(650e3/mass/9.81), 1e-4, "Stage_get_VacuumTWR", stage)
	p.about(xs(320), 1e-3, "Stage_get_SpecificImpulse", stage)
	p.is(0, "Stage_get_DeltaV", p.do("Vessel_StageAt", p.vessel, 0))
	p.refused("decouple stage", "Stage_get_DeltaV", p.do("Vessel_DecoupleStageAt", p.vessel, 1))

	p.do("Engine_set_ThrustLimit", engine, 7)
	p.is(1, "Engine_get_ThrustLimit", engine)
	p.refused("finite", "Engine_set_ThrustLimit", engine, math.NaN())
	p.do("Engine_set_ThrustLimit", engine, 0.5)
	p.do("Engine_set_IndependentThrottle", engine, true)
	p.do("Engine_set_Throttle", engine, 0.5)
	p.Step(2)
	p.about(xs(650e3/4), 0.1, "Vessel_get_Thrust", p.vessel)
	fuel := p.List("Engine_get_Propellants", engine)[0]
	for _, figure := range []string{"CurrentAmount", "CurrentRequirement"} {
		p.about(xs(650e3/4/(320*g0)/5*0.45/50), 1e-9, "Propellant_get_"+figure, fuel)
	}
}

// Full stick must give the angular acceleration that was said to be available.
func TestAvailableTorqueIsThatFlown(t *testing.T) {
	for _, tc := range []struct {
		kind, craft, control string
		value                any
	}{{"ReactionWheel", "wren", "ReactionWheels", true}, {"Engine", "plover", "Throttle", 0.1}, {"RCS", "osprey", "RCS", true}} {
		p := board(t, "craft = "+tc.craft+aloft)
		control := p.own("Control")
		if tc.kind == "Engine" {
			p.do("Control_ActivateNextStage", control)
		}
		p.do("Control_set_ReactionWheels", control, false)
		p.do("Control_set_"+tc.control, control, tc.value)
		p.do("Control_set_Pitch", control, 1)
		p.Step(50) // for the gimbal to swing
		before := p.signal("flight.pitchRate")
		p.Step(1)
		flown := (p.signal("flight.pitchRate") - before) * 50 * geom.Degree
		for _, name := range []string{tc.kind, ""} {
			reach := p.List("Vessel_get_Available"+name+"AngularAcceleration", p.vessel)
			most, least := reach[0].([]any)[0].(float64), reach[1].([]any)[0].(float64)
			if math.Abs(most+least) > 1e-9 || !(math.Abs(flown/most-1) < 0.01) {
				t.Errorf("%s: %g to %g rad/s² available, and %g flown", tc.kind, least, most, flown)
			}
		}
	}
}

func TestPartsAndNozzlesHaveKRPCsAxes(t *testing.T) {
	p := board(t, "craft = osprey"+aloft)
	pod, engine := p.as("ReferenceFrame", "pod"), p.as("Engine", "engine")
	p.about(xs(0, 1, 0), 1e-12, "Part_Direction", p.part("tank"), p.own("ReferenceFrame"))
	p.about(xs(0, 0, 0, 1), 1e-12, "Part_Rotation", p.part("pod"), p.own("ReferenceFrame"))
	p.about(xs(0, -3.73-1.013, 0), 1e-6, "Part_Position", p.part("engine"), p.as("ReferenceFrame", "tank"))
	p.about(xs(0, 0, 0), 1e-9, "Part_Velocity", p.part("engine"), pod)
	r2 := 1.25 * 1.25
	p.about(xs(36000*(r2/4+7.46*7.46/12), 36000*r2/2, 36000*(r2/4+7.46*7.46/12)), 1e-6, "Part_get_MomentOfInertia", p.part("tank"))

	// To raise the nose the tail is pushed towards the belly, which is +z; to turn right, towards −x.
	nozzle, sin, cos := p.List("Engine_get_Thrusters", engine)[0], math.Sin(2*geom.Degree), math.Cos(2*geom.Degree)
	p.do("Engine_set_Active", engine, true)
	p.do("Control_set_Pitch", p.own("Control"), 1)
	p.Step(1)
	p.about(xs(0, cos, sin), 1e-9, "Thruster_ThrustDirection", nozzle, pod)
	p.about(xs(2, 0, 0), 1e-9, "Thruster_get_GimbalAngle", nozzle)
	p.do("Control_set_Pitch", p.own("Control"), 0)
	p.do("Control_set_Yaw", p.own("Control"), 1)
	p.Step(1)
	p.about(xs(-sin, cos, 0), 1e-9, "Thruster_ThrustDirection", nozzle, pod)
	p.about(xs(0, 0, 2), 1e-9, "Thruster_get_GimbalAngle", nozzle) // about z, y turns towards −x
	p.about(xs(0, 1, 0), 1e-9, "Thruster_InitialThrustDirection", nozzle, pod)
	p.about(xs(0, -1.362, 0), 1e-3, "Thruster_ThrustPosition", nozzle, p.as("ReferenceFrame", "engine"))
}

func TestTransfers(t *testing.T) {
	p := boardMenagerie(t)
	from, to := p.part("lower"), p.part("upper")
	p.is([]any{from}, "Part_get_FuelLinesFrom", to)
	p.is([]any{to}, "Part_get_FuelLinesTo", from)
	p.refused("are the same", "ResourceTransfer_static_Start", to, to, "LiquidFuel", 1)
	p.refused("does not contain", "ResourceTransfer_static_Start", from, to, "MonoPropellant", 1)
	p.refused("0 or more", "ResourceTransfer_static_Start", from, to, "LiquidFuel", math.NaN())
	first := p.do("ResourceTransfer_static_Start", from, to, "LiquidFuel", 400)
	p.Step(50)
	p.about(xs(288), 1e-3, "ResourceTransfer_get_Amount", first)
	p.is(false, "ResourceTransfer_get_Complete", first)
	p.Step(50)
	p.is(400, "ResourceTransfer_get_Amount", first)
	p.is(true, "ResourceTransfer_get_Complete", first)

	cancelled := p.do("ResourceTransfer_static_Start", from, to, "LiquidFuel", math.Inf(1))
	p.do("ResourceTransfer_Cancel", cancelled)
	other := p.server.Dial(t, "leaves")
	other.Call("ResourceTransfer_static_Start", from, to, "LiquidFuel", math.Inf(1))
	p.Step(50)
	other.Close()
	p.Step(50)
	p.about(xs(688), 1e-3, "Resources_Amount", p.as("Resources", "upper"), "LiquidFuel")
}

func TestSeparating(t *testing.T) {
	p := boardMenagerie(t)
	ring, port, lower, passenger := p.as("Decoupler", "ring"), p.as("DockingPort", "port"), p.part("lower"), p.part("passenger")
	p.is(p.part("upper"), "Decoupler_get_AttachedPart", ring)
	p.is(p.do("Decoupler_Decouple", ring), "Part_get_Vessel", lower)
	p.refused("already fired", "Decoupler_Decouple", ring)
	p.refused("same vessel", "ResourceTransfer_static_Start", lower, p.part("upper"), "LiquidFuel", 1)

	p.state("Docked", "DockingPort", port)
	p.is(passenger, "DockingPort_get_DockedPart", port)
	p.about(xs(0, 0.2829, 0), 1e-6, "DockingPort_Position", port, p.as("ReferenceFrame", "port"))
	left := p.do("DockingPort_Undock", port)
	p.is(passenger, "Parts_get_Root", p.do("Vessel_get_Parts", left))
	p.refused("not docked", "DockingPort_Undock", port)

	wheel := p.part("wheel")
	p.do("Parts_set_Controlling", p.own("Parts"), wheel)
	p.is(wheel, "Parts_get_Controlling", p.own("Parts"))
	p.about(xs(1, 0, 0), 1e-9, "TransformDirection", xs(1, 0, 0), p.do("Part_get_ReferenceFrame", wheel), p.own("ReferenceFrame"))
}

func TestDevices(t *testing.T) {
	p := boardMenagerie(t)
	control, chute, leg, cell, rapier := p.own("Control"), p.as("Parachute", "chute"), p.as("Leg", "leg"), p.as("ResourceConverter", "cell"), p.as("Engine", "rapier")
	p.is(nil, "Part_get_Wheel", p.part("leg"))
	p.is("[]", "Parts_get_Antennas", p.own("Parts"))
	p.do("Control_set_Parachutes", control, true)
	p.state("Armed", "Parachute", chute)
	p.do("Control_set_SolarPanels", control, true)
	p.state("Deployed", "SolarPanel", p.as("SolarPanel", "wing"))

	p.do("Control_set_Legs", control, false)
	p.Step(500)
	p.state("Retracted", "Leg", leg)
	p.do("Leg_set_Deployed", leg, true)
	p.do("Leg_set_Deployed", leg, true)
	p.Step(1)
	p.state("Deploying", "Leg", leg)
	p.Step(500)
	p.is(true, "Control_get_Legs", control)

	p.do("Engine_set_Mode", rapier, "ClosedCycle")
	p.is("[LiquidFuel Oxidizer]", "Engine_get_PropellantNames", rapier)
	p.refused("has the modes", "Engine_set_Mode", rapier, "Warp")

	p.is("Inactive", "ResourceConverter_StatusInfo", cell, 0)
	p.do("Resources_set_Enabled", p.as("Resources", "lower"), false)
	p.do("ResourceConverter_Start", cell, 0)
	p.Step(2)
	p.is("Missing LiquidFuel", "ResourceConverter_StatusInfo", cell, 0)
	p.refused("no 1", "ResourceConverter_Start", cell, 1)

	p.do("Part_set_Tag", p.part("lamp"), "beacon")
	p.is([]any{p.part("lamp")}, "Parts_WithTag", p.own("Parts"), "beacon")
	p.is("Turn Light On", "ActionGroupAction_get_Name", p.List("Control_GetActionGroupActions", control, 0)[0])
}

func TestModulesGoByTheGamesNames(t *testing.T) {
	p := boardMenagerie(t)
	lamp, engine := p.module("ModuleLight"), p.module("ModuleEnginesFX")
	p.is("[Lights On]", "Module_get_Events", lamp)
	p.do("Module_TriggerEvent", lamp, "Lights On")
	p.is(true, "Light_get_Active", p.as("Light", "lamp"))
	p.refused(`it has "Lights Off"`, "Module_TriggerEvent", lamp, "Lights On")
	p.do("Module_SetAction", lamp, "Toggle Light", false)
	p.is("False", "Module_GetFieldById", lamp, "isOn")

	p.is("105", "Module_GetFieldById", engine, "maxThrust")
	p.do("Module_SetFieldFloat", engine, "Thrust Limiter", 40.1)
	p.do("Module_SetFieldIntById", engine, "thrustPercentage", 25)
	p.is(0.25, "Engine_get_ThrustLimit", p.as("Engine", "rapier"))
	p.do("Module_ResetField", engine, "Thrust Limiter")
	p.is("100", "Module_GetField", engine, "Thrust Limiter")
	p.refused("0 to 100", "Module_SetFieldFloat", engine, "Thrust Limiter", 101)
	p.refused("does not let it be set", "Module_SetFieldFloat", engine, "Thrust", 1)
	p.is("105", "ConfigNode_GetValue", p.do("Module_get_Config", engine), "maxThrust")
}

// crawl reads every property of every object that the vessel's parts lead to.
func (p *pilot) crawl() map[string][]any {
	r := service.New()
	spacecenter.Register(r)
	if err := r.Build(); err != nil {
		p.t.Fatal(err)
	}
	found := map[string][]any{}
	var visit func(t wire.Type, value any)
	visit = func(t wire.Type, value any) {
		switch {
		case value == nil || slices.Contains([]string{"Vessel", "ReferenceFrame", "ConfigNode"}, t.Name) || slices.Contains(found[t.Name], value):
		case t.Code == wire.TypeList:
			for _, item := range value.([]any) {
				visit(t.Types[0], item)
			}
		case t.Code == wire.TypeClass:
			found[t.Name] = append(found[t.Name], value)
			for _, get := range r.Services[0].Procedures {
				if !strings.HasPrefix(get.Name, t.Name+"_get_") {
					continue
				}
				result, err := p.Try(get.Name, value)
				if text := fmt.Sprint(result, err); strings.Contains(text, "inside Gantry") || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
					p.t.Errorf("%s: %s", get.Name, text)
				}
				visit(get.Result, result)
			}
		}
	}
	visit(p.Procedure("Vessel_get_Parts").Result, p.own("Parts"))
	return found
}

func (p *pilot) snapshot() (text string) {
	p.Host.View(func(v sim.View) {
		n, err := v.Borrow().Snapshot()
		if text = string(n.Append(nil)); err != nil {
			p.t.Error(err)
		}
	})
	return text
}

func TestReadingChangesNothingAndSwitchesReadBack(t *testing.T) {
	p := boardMenagerie(t)
	before := p.snapshot()
	found := p.crawl()
	if p.snapshot() != before {
		t.Error("reading changed the world")
	}
	for class, names := range map[string]string{
		"Engine": "Active IndependentThrottle AutoModeSwitch GimbalLocked", "ReactionWheel": "Active", "Intake": "Open", "Light": "Active",
		"RCS": "Enabled PitchEnabled YawEnabled RollEnabled ForwardEnabled UpEnabled RightEnabled", "SolarPanel": "Deployed",
		"ControlSurface": "PitchEnabled YawEnabled RollEnabled", "Wheel": "SteeringEnabled", "Resource": "Enabled", "Part": "Highlighted",
		"Control": "ReactionWheels EngineGimbals AeroSurfaces Intakes SolarPanels",
	} {
		object := append(found[class], p.own("Control"))[0]
		for name := range strings.FieldsSeq(names) {
			for _, on := range []bool{true, false, true} {
				p.do(class+"_set_"+name, object, on)
				p.is(on, class+"_get_"+name, object)
			}
		}
	}
}

// These are what the orbit tutorial streams, and what a lander sets in every tick.
func BenchmarkPartCalls(b *testing.B) {
	c := krpctest.Start(b, "krpc-orbit", spacecenter.Register)
	vessel := c.Call("get_ActiveVessel")
	c.Call("Control_ActivateNextStage", c.Call("Vessel_get_Control", vessel))
	engine := c.List("Parts_get_Engines", c.Call("Vessel_get_Parts", vessel))[0]
	for _, call := range []wire.Call{
		c.Build("get_UT"),
		c.Build("Resources_Amount", c.Call("Vessel_ResourcesInDecoupleStage", vessel, 2, false), "SolidFuel"),
		c.Build("Vessel_get_AvailableThrust", vessel),
		c.Build("Vessel_get_DeltaV", vessel),
		c.Build("Engine_set_ThrustLimit", engine, 0.5),
	} {
		b.Run(string(call.Procedure), func(b *testing.B) {
			for b.Loop() {
				if r := c.Request(call); r.Results[0].Error != nil {
					b.Fatal(r.Results[0].Error)
				}
			}
		})
	}
}
