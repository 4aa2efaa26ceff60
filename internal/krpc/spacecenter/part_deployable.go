package spacecenter

import (
	"slices"

	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim"
	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/signal"
)

// deployState is DeployableState. kRPC 0.5 has an enumeration for each kind of part, with the same numbers.
type deployState int32

const (
	stateDeployed deployState = iota
	stateRetracted
	stateDeploying
	stateRetracting
	stateBroken
)

type (
	oldPanelState int32
	oldLegState   int32
	oldWheelState int32
	chuteState    int32
	chuteSafety   int32
)

// chuteStates are the module's, in kRPC's order.
var chuteStates = []string{"STOWED", "ACTIVE", "SEMIDEPLOYED", "DEPLOYED", "CUT"}

func (t *partTables) addDeployables() {
	const old = "kRPC 0.5's name for DeployableState."
	states := []string{"Deployed", "Retracted", "Deploying", "Retracting", "Broken"}
	service.NewEnum[deployState](t.Service, "DeployableState", "How far a panel, leg or wheel is out.", states...)
	service.NewEnum[oldLegState](t.Service, "LegState", old, states...)
	service.NewEnum[oldWheelState](t.Service, "WheelState", old, states...)
	service.NewEnum[oldPanelState](t.Service, "SolarPanelState", old, "Extended", "Retracted", "Extending", "Retracting", "Broken")
	t.addParachutes()
	t.addSolarPanels()
	t.addIntakes()
	t.addLights()
}

func (t *partTables) addParachutes() {
	type chute = *module.Parachute
	service.NewEnum[chuteState](t.Service, "ParachuteState", "How far a parachute is out.", "Stowed", "Armed", "SemiDeployed", "Deployed", "Cut")
	m := addKind(t, "Parachute", "Parachutes", "A parachute.", firstModule[chute])
	released := func(p chute) bool { return p.State != chuteStates[0] }
	m.Method("Deploy()", "Arms it: it opens when the air is thick enough.", firing[chute]("Deploy"))
	m.Method("Arm()", "The same as Deploy.", firing[chute]("Deploy"))
	m.Method("Cut()", "Cuts it away, if it is out.", firing[chute]("CutParachute"))
	m.Get("Deployed", "Whether it is no longer stowed.", released)
	m.Get("Armed", "Whether it is waiting for thicker air.", func(p chute) bool { return p.State == chuteStates[1] })
	m.Get("State", "How far it is out.", func(p chute) chuteState { return chuteState(slices.Index(chuteStates, p.State)) })
	service.NewEnum[chuteSafety](t.Service, "ParachuteSafeState", "Whether a parachute would survive opening.", "Safe", "Risky", "Unsafe", "None")
	m.Get("SafeState", "Safe in any air, since Gantry's canopies do not tear; None in vacuum, or once it is out.", func(p chute) chuteSafety {
		const safe, none = 0, 3
		if ambient(p) == 0 || slices.Index(chuteStates, p.State) > 1 { // past armed
			return none
		}
		return safe
	})
	m.Prop("DeployAltitude", "The height above the ground at which it opens fully, in m.",
		func(p chute) float32 { return float32(p.Altitude) }, settingNumber[chute]("deployAltitude", 1))
	m.Prop("DeployMinPressure", "The least pressure at which it comes out, in atmospheres.",
		func(p chute) float32 { return float32(p.MinPressure) }, settingNumber[chute]("minAirPressureToOpen", 1))
	t.control.Prop("Parachutes", "Whether no parachute is stowed. It can only be set to true.",
		func(v controls) bool {
			return !slices.ContainsFunc(devices(v.Vessel, firstModule[chute]), func(p chute) bool { return !released(p) })
		},
		func(c *service.Call, v controls, on bool) error {
			if !on {
				return service.Argument("parachutes cannot be packed again")
			}
			var commands []sim.Command
			for _, p := range devices(v.Vessel, firstModule[chute]) {
				commands = append(commands, fireEvent(p, "Deploy")...)
			}
			return carryOut(c, commands)
		})
}

func panelState(s *module.SolarPanel) deployState {
	switch {
	case s.Extended():
		return stateDeployed
	case s.State == "BROKEN":
		return stateBroken
	}
	return stateRetracted
}

func (t *partTables) addSolarPanels() {
	type panel = *module.SolarPanel
	m := addKind(t, "SolarPanel", "SolarPanels", "A solar panel.", firstModule[panel])
	out := eventToggle("Extend", "Retract", panel.Extended)
	moves := func(s panel) bool { return s.Event("Extend").Active || s.Event("Retract").Active }
	m.Get("Deployable", "Whether it can be folded or unfolded now.", moves)
	m.Prop("Deployed", "Whether it is out. It moves at once.", out.on, func(c *service.Call, s panel, on bool) error {
		if !moves(s) {
			return service.InvalidOperation("Solar panel is not deployable")
		}
		return carryOut(c, out.order(s, on))
	})
	out.addToControl(t, "SolarPanels", "Whether every solar panel is out.", firstModule)
	m.Get("State", "Whether it is out, in or broken.", panelState)
	m.Get("EnergyFlow", "The charge that it makes, in units a second.", func(s panel) float32 { return float32(s.Flow) })
	m.Get("SunExposure", "How squarely it faces the star, from 0 to 1; 0 in shadow.", func(s panel) float32 { return float32(s.Exposure()) })
}

func (t *partTables) addIntakes() {
	type intake = *module.Intake
	m := addKind(t, "Intake", "Intakes", "An air intake.", firstModule[intake])
	open := eventToggle("Activate", "Deactivate", func(in intake) bool { return in.Open })
	open.add(m, "Open", "Whether it takes in air.")
	open.addToControl(t, "Intakes", "Whether every intake is open.", firstModule)
	m.Get("Speed", "Of the air going in, suction included, in m/s.", func(in intake) float32 {
		if !in.Open {
			return 0
		}
		return float32(in.Speed())
	})
	m.Get("Flow", "In units a second.", func(in intake) float32 { return float32(in.Rate()) })
	m.Get("Area", "Of its mouth, as its part file gives it.", func(in intake) float32 { return float32(in.Area) })
}

func (t *partTables) addLights() {
	type light = *module.Light
	m := addKind(t, "Light", "Lights", "A lamp. It draws power, but pictures do not show its beam.", firstModule[light])
	eventToggle("LightsOn", "LightsOff", func(l light) bool { return l.On }).add(m, "Active", "Whether it is on.")
	m.Prop("Color", "Red, green and blue, from 0 to 1.",
		func(l light) [3]float32 { return [3]float32{float32(l.Red), float32(l.Green), float32(l.Blue)} },
		func(c *service.Call, l light, colour [3]float32) error {
			var commands []sim.Command
			for i, field := range []string{"lightR", "lightG", "lightB"} {
				commands = append(commands, setField(l, field, signal.Num(float64(colour[i])))...)
			}
			return c.Do(commands...)
		})
	m.Get("PowerUsage", "In units of charge a second.", func(l light) float32 {
		if !l.On || !l.Uses {
			return 0
		}
		return float32(l.Rate)
	})
}
