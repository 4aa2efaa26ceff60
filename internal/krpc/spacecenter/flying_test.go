package spacecenter_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gantry-sim/gantry/internal/host"
	"github.com/gantry-sim/gantry/internal/krpc/krpctest"
	"github.com/gantry-sim/gantry/internal/krpc/spacecenter"
	"github.com/gantry-sim/gantry/internal/link/krpc"
	"github.com/gantry-sim/gantry/internal/sim"
)

// Figures of Kerbin.
const (
	kerbinMu   = 3.5316e12
	kerbinSpin = 2 * math.Pi / 21549.425
)

// pilot is a client of a world in lock-step.
type pilot struct {
	*krpctest.Client
	t      *testing.T
	server *krpctest.Server
	vessel any
}

// board starts a world from the bodies of VESSEL nodes, in which a semicolon ends a line.
func board(t *testing.T, vessels ...string) *pilot {
	file := filepath.Join(t.TempDir(), "test.cfg")
	text := "SCENARIO { VESSEL { " + strings.Join(vessels, " } VESSEL { ") + " } }"
	if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, ";", "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	server := krpctest.Serve(t, krpctest.World(t, file), host.Options{Lockstep: true}, krpc.Options{Register: spacecenter.Register})
	p := &pilot{Client: server.Dial(t, "test"), t: t, server: server}
	p.vessel = p.do("get_ActiveVessel")
	return p
}

func (p *pilot) do(name string, arguments ...any) any {
	p.t.Helper()
	return p.Call("SpaceCenter."+name, arguments...)
}

func (p *pilot) own(property string) any { p.t.Helper(); return p.do("Vessel_get_"+property, p.vessel) }
func (p *pilot) kerbin(property string) any {
	return p.do("CelestialBody_get_"+property, p.do("Orbit_get_Body", p.own("Orbit")))
}

// about checks a number, or each of a collection, to within an absolute margin.
func (p *pilot) about(want []float64, margin float64, name string, arguments ...any) {
	p.t.Helper()
	got := make([]float64, 1)
	if len(want) == 1 {
		got[0] = p.Number("SpaceCenter."+name, arguments...)
	} else {
		got = p.Numbers("SpaceCenter."+name, arguments...)
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= margin) {
			p.t.Errorf("%s = %.9g; want %.9g", name, got, want)
			return
		}
	}
}

func (p *pilot) refused(want, name string, arguments ...any) {
	p.t.Helper()
	if _, err := p.Try("SpaceCenter."+name, arguments...); err == nil || !strings.Contains(err.Error(), want) {
		p.t.Errorf("%s: %v; want %q", name, err, want)
	}
}

func (p *pilot) signal(name string) (value float64) {
	p.server.Host.View(func(v sim.View) {
		read, err := v.Read(sim.Active, name)
		if value = read.Num; err != nil {
			p.t.Error(err)
		}
	})
	return value
}

func xs(values ...float64) []float64 { return values }

const inOrbit = "craft = heron; ORBIT { semiMajorAxis = 7e5 }"

// Each expected vector is worked out by hand from the axes that kRPC documents.
func TestFramesHaveKRPCsAxes(t *testing.T) {
	p := board(t, "craft = heron; latitude = 0; longitude = 90; altitude = 100000; heading = 90; pitch = 30; speed = 1000")
	ground, stars, own, surface := p.kerbin("ReferenceFrame"), p.kerbin("NonRotatingReferenceFrame"), p.own("ReferenceFrame"), p.own("SurfaceReferenceFrame")
	sin, cos := 0.5, math.Sqrt(0.75)
	p.about(xs(0, 0, 7e5), 1e-6, "Vessel_Position", p.vessel, ground)
	p.about(xs(-1000*cos, 0, 1000*sin), 1e-6, "Vessel_Velocity", p.vessel, ground) // east, at 90° E, is −x
	p.about(xs(sin, 0, cos), 1e-9, "Vessel_Direction", p.vessel, surface)
	p.about(xs(0, 1, 0), 1e-9, "Vessel_Direction", p.vessel, own)
	p.about(xs(0, -1, 0), 1e-9, "TransformDirection", xs(1, 0, 0), own, surface)     // flying east, the right wing is south
	p.about(xs(-cos, 0, sin), 1e-9, "TransformDirection", xs(0, 0, 1), own, surface) // and the belly is down
	p.about(xs(0, 1, 0), 1e-9, "TransformDirection", xs(0, 0, 1), p.own("OrbitalReferenceFrame"), ground)
	p.about(xs(sin, 0, cos), 1e-9, "TransformDirection", xs(0, 1, 0), p.own("SurfaceVelocityReferenceFrame"), surface)
	p.about(xs(0, -1, 0), 1e-9, "TransformDirection", xs(0, 0, 1), p.own("SurfaceVelocityReferenceFrame"), surface)
	p.about(xs(0, 1000, 0), 1e-6, "Vessel_Velocity", p.vessel, p.own("SurfaceSpeedReferenceFrame"))
	kerbin := p.do("Orbit_get_Body", p.own("Orbit"))
	p.about(xs(-7e5, 0, 0), 1e-6, "CelestialBody_Position", kerbin, surface)
	p.about(xs(0, -kerbinSpin, 0), 1e-10, "CelestialBody_AngularVelocity", kerbin, stars) // left-handed
	p.about(xs(0, 6e5, 0), 1e-6, "CelestialBody_MSLPosition", kerbin, 90, 0, ground)
	p.about(xs(90), 1e-9, "CelestialBody_LongitudeAtPosition", kerbin, xs(0, 0, 0), own)

	flight, moving := p.do("Vessel_Flight", p.vessel), p.do("Vessel_Flight", p.vessel, ground)
	for name, want := range map[string]float64{"Pitch": 30, "Heading": 90, "Roll": 0, "Speed": 0, "MeanAltitude": 1e5} {
		p.about(xs(want), 1e-4, "Flight_get_"+name, flight)
	}
	p.about(xs(500), 1e-6, "Flight_get_VerticalSpeed", moving)
	p.about(xs(1000*cos), 1e-6, "Flight_get_HorizontalSpeed", moving)

	// A quarter turn about y takes z onto x, in left-handed axes as in right-handed ones.
	quarter := xs(0, math.Sqrt2/2, 0, math.Sqrt2/2)
	turned := p.do("ReferenceFrame_static_CreateRelative", ground, xs(0, 0, 6e5), quarter, xs(0, 5, 0))
	p.about(xs(1, 0, 0), 1e-9, "TransformDirection", xs(0, 0, 1), turned, ground)
	p.about(xs(-1e5, 0, 0), 1e-6, "Vessel_Position", p.vessel, turned)
	p.about(xs(-500, -5, -1000*cos), 1e-6, "Vessel_Velocity", p.vessel, turned)
	p.about(quarter, 1e-9, "TransformRotation", xs(0, 0, 0, 1), turned, ground)
	p.about(xs(500, 0, 1000*cos), 1e-6, "Vessel_Velocity", p.vessel, p.do("ReferenceFrame_static_CreateHybrid", ground, surface))
	if p.own("SurfaceReferenceFrame") != surface || p.do("ReferenceFrame_static_CreateRelative", ground, xs(0, 0, 6e5), quarter, xs(0, 5, 0)) != turned {
		t.Error("one frame has two ids")
	}
}

// A velocity in any frame is the rate of the position in it.
func TestVelocitiesAreRatesOfPositions(t *testing.T) {
	p := board(t, "craft = wren; yawRate = 2; rollRate = 1; ORBIT { semiMajorAxis = 9e5; eccentricity = 0.1; inclination = 60; meanAnomalyAtEpoch = 1 }",
		"craft = wren; ORBIT { semiMajorAxis = 9.01e5; eccentricity = 0.1; inclination = 60; meanAnomalyAtEpoch = 1.001 }")
	other := p.List("SpaceCenter.get_Vessels")[1]
	for _, from := range []any{
		p.kerbin("ReferenceFrame"), p.kerbin("OrbitalReferenceFrame"), p.own("ReferenceFrame"), p.own("SurfaceReferenceFrame"),
		p.do("ReferenceFrame_static_CreateRelative", p.own("ReferenceFrame"), xs(10, 20, 30), xs(0.5, 0.5, 0.5, 0.5)),
	} {
		before := p.Numbers("SpaceCenter.Vessel_Position", other, from)
		p.server.Step(1)
		velocity := p.Numbers("SpaceCenter.Vessel_Velocity", other, from)
		p.server.Step(1)
		p.about(xs(before[0]+0.04*velocity[0], before[1]+0.04*velocity[1], before[2]+0.04*velocity[2]), 1e-4, "Vessel_Position", other, from)
	}
}

func TestOrbitsAndNodes(t *testing.T) {
	p := board(t, "craft = heron; ORBIT { semiMajorAxis = 1e6; eccentricity = 0.2; inclination = 30; longitudeOfAscendingNode = 40; argumentOfPeriapsis = 50 }")
	o, period := p.own("Orbit"), 2*math.Pi*math.Sqrt(1e18/kerbinMu)
	for name, want := range map[string]float64{
		"Apoapsis": 1.2e6, "PeriapsisAltitude": 2e5, "Period": period, "TimeToApoapsis": period / 2, "Inclination": math.Pi / 6,
		"LongitudeOfAscendingNode": 40 * math.Pi / 180, "ArgumentOfPeriapsis": 50 * math.Pi / 180, "SemiMinorAxis": 1e6 * math.Sqrt(0.96),
	} {
		p.about(xs(want), want*1e-8, "Orbit_get_"+name, o)
	}
	p.about(xs(1.2e6), 1e-3, "Orbit_RadiusAt", o, period/2)
	p.about(xs(9.6e5), 1e-3, "Orbit_RadiusAtTrueAnomaly", o, math.Pi/2)
	mun := p.do("CelestialBody_get_Orbit", p.kerbin("Satellites").([]any)[0])
	p.about(xs(math.Pi/6), 1e-9, "Orbit_RelativeInclination", o, mun)
	p.about(xs(-50*math.Pi/180), 1e-9, "Orbit_TrueAnomalyAtAN", o, mun)

	burn := math.Sqrt(kerbinMu/1.2e6) * (1 - math.Sqrt(0.8))
	node := p.do("Control_AddNode", p.own("Control"), period/2, burn)
	p.about(xs(0), 1e-6, "Orbit_get_Eccentricity", p.do("Node_get_Orbit", node))
	p.about(xs(0, burn, 0), 1e-4, "Node_RemainingBurnVector", node, p.do("Node_get_ReferenceFrame", node))
	p.do("Node_set_Normal", node, 3)
	p.do("Node_set_Radial", node, 4)
	p.about(xs(-4, burn, 3), 1e-4, "Node_BurnVector", node, p.do("Node_get_OrbitalReferenceFrame", node))
	p.do("Node_set_Prograde", node, 2000)
	after := p.do("Orbit_get_NextOrbit", p.do("Node_get_Orbit", node))
	if name := p.do("CelestialBody_get_Name", p.do("Orbit_get_Body", after)); name != "Sun" {
		t.Errorf("an escape leads to %v", name)
	}
	p.do("Node_Remove", node)
	p.refused("removed", "Node_get_UT", node)
}

func TestAutopilotPointsInAnyFrame(t *testing.T) {
	p := board(t, "craft = wren; ORBIT { semiMajorAxis = 7e5; inclination = 20 }", "craft = wren; pitch = 40; ORBIT { semiMajorAxis = 8e5 }")
	ap, flight := p.own("AutoPilot"), p.do("Vessel_Flight", p.vessel)
	p.refused("not engaged", "AutoPilot_Wait", ap)
	p.refused("turn with the vessel", "AutoPilot_set_ReferenceFrame", ap, p.own("ReferenceFrame"))
	p.do("AutoPilot_TargetPitchAndHeading", ap, 25, 200)
	p.do("AutoPilot_set_TargetRoll", ap, -70)
	p.do("AutoPilot_Engage", ap)
	p.do("AutoPilot_Wait", ap)
	for name, want := range map[string]float64{"Pitch": 25, "Heading": 200, "Roll": -70} {
		p.about(xs(want), 1, "Flight_get_"+name, flight)
		p.about(xs(p.signal("flight."+strings.ToLower(name))), 1e-4, "Flight_get_"+name, flight)
	}
	other := p.List("SpaceCenter.get_Vessels")[1]
	for i, from := range []any{
		p.own("OrbitalReferenceFrame"), p.kerbin("ReferenceFrame"), p.do("Vessel_get_ReferenceFrame", other),
		p.do("ReferenceFrame_static_CreateRelative", p.own("SurfaceVelocityReferenceFrame"), xs(1, 2, 3), xs(0.1, 0.7, 0.1, 0.7)),
	} {
		t.Run(fmt.Sprint(i), func(*testing.T) {
			p.do("AutoPilot_set_ReferenceFrame", ap, from)
			p.do("AutoPilot_set_TargetDirection", ap, xs(3, 0, -4))
			p.do("AutoPilot_Wait", ap)
			p.about(xs(0.6, 0, -0.8), 0.014, "Vessel_Direction", p.vessel, from)
			p.do("AutoPilot_set_TargetRotation", ap, xs(0.5, -0.5, 0.5, 0.5))
			p.do("AutoPilot_Wait", ap)
			p.about(xs(0.5, -0.5, 0.5, 0.5), 0.007, "Vessel_Rotation", p.vessel, from)
		})
	}
}

func TestALeavingClientLetsGoOfAllButTheThrottle(t *testing.T) {
	p := board(t, inOrbit)
	control := p.own("Control")
	p.do("Control_set_Throttle", control, 7)
	p.do("Control_set_Yaw", control, -0.25)
	p.about(xs(-0.25), 0, "Control_get_Yaw", control)
	p.do("AutoPilot_set_Engaged", p.own("AutoPilot"), true)
	frames, err := p.server.Host.Subscribe(sim.Active, "control.yaw", "attitude.hold")
	if err != nil {
		t.Fatal(err)
	}
	p.Close()
	for f := new(host.Frame); f.Values == nil || f.Values[0].True() || f.Values[1].True(); frames.Latest(f) {
		<-frames.Ready()
	}
	if got := p.signal("control.throttle"); got != 1 {
		t.Errorf("the throttle is at %v", got)
	}
}

func TestStagingWarpAndQuickload(t *testing.T) {
	p := board(t, inOrbit)
	control := p.own("Control")
	p.do("Quicksave")
	var freed []any
	for range 4 {
		if freed = p.List("SpaceCenter.Control_ActivateNextStage", control); len(freed) > 0 {
			break
		}
	}
	if len(freed) == 0 || p.Enum("SpaceCenter.Vessel_get_Type", freed[0]) != "Debris" {
		t.Fatalf("staging freed %v", freed)
	}
	p.do("set_TargetVessel", freed[0])
	p.do("set_RailsWarpFactor", 5)
	p.about(xs(1000), 0, "get_WarpRate")
	p.do("WarpTo", 5000.0)
	p.about(xs(5000), 0, "get_UT")
	if mode := p.Enum("SpaceCenter.get_WarpMode"); mode != "None" || p.do("get_TargetVessel") != freed[0] || p.do("get_TargetBody") != nil {
		t.Errorf("after the warp: mode %s, target %v", mode, p.do("get_TargetVessel"))
	}
	p.do("Quickload")
	p.about(xs(0), 0, "get_UT")
	p.about(xs(p.signal("vessel.mass")), 0.01, "Vessel_get_Mass", p.vessel)
	p.refused("gone", "Vessel_get_Mass", freed[0])
	p.refused("finite", "Control_set_Throttle", control, math.NaN())
	p.refused("0 to 9", "Control_SetActionGroup", control, 10, true)
	p.do("Control_ToggleActionGroup", control, 0)
	if p.signal("control.custom10") != 1 {
		t.Error("group 0 is not the tenth")
	}
}

// With no engine, what the accelerometer feels is the air.
func TestAirLoadsAreThoseFlown(t *testing.T) {
	p := board(t, "craft = heron; altitude = 8000; speed = 200; pitch = 80")
	p.server.Step(25)
	ground := p.kerbin("ReferenceFrame")
	flight := p.do("Vessel_Flight", p.vessel, ground)
	force := p.Numbers("SpaceCenter.Flight_get_AerodynamicForce", flight)
	if size, felt := math.Hypot(force[0], math.Hypot(force[1], force[2])), p.signal("flight.gForce")*9.80665*p.signal("vessel.mass"); math.Abs(size/felt-1) > 0.005 {
		t.Errorf("the air's force is %g N, and %g N are felt", size, felt)
	}
	state := []any{flight, p.do("Orbit_get_Body", p.own("Orbit"))}
	for _, name := range []string{"Position", "Velocity", "Rotation", "AngularVelocity"} {
		state = append(state, p.do("Vessel_"+name, p.vessel, ground))
	}
	p.about(p.Numbers("SpaceCenter.Flight_get_AerodynamicTorque", flight), 1e-3, "Flight_SimulateAerodynamicTorqueAt", state...)
	p.about(force, 1, "Flight_SimulateAerodynamicForceAt", state[:5]...) // this one leaves out the spin
}
