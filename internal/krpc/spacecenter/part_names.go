package spacecenter

import (
	"reflect"

	"github.com/gantry-sim/gantry/internal/sim/module"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// gameMenu is a stock module as the game's action menu names it, in English. Scripts go by these names.
type gameMenu struct {
	fields  []gameField // the visible ones
	events  []gameEvent
	actions []gameAction
}

// gameField is the module's own field, or else what read works out.
type gameField struct {
	id, label, own string
	read           func(part.Module) any // a string or a float64
}

// gameEvent is one of the module's own, or controlHere. With no label it has its own, which may change.
type gameEvent struct{ id, label, own string }

// gameAction fires the module's own event on, or off if it has one and is set to false.
type gameAction struct{ id, label, on, off string }

// The events that are not a module's own.
const (
	controlHere = "takeControl"
	gearDown    = "lower"
	gearUp      = "raise"
)

func shown(id, label string) gameField { return gameField{id: id, label: label, own: id} }

func worked[M any, T string | float64](id, label string, read func(M) T) gameField {
	return gameField{id: id, label: label, read: func(m part.Module) any { return read(m.(M)) }}
}

func either(is bool, yes, no string) string {
	if is {
		return yes
	}
	return no
}

// menuOf returns nil for a module that is not one of the game's. It goes by type, since a module may have an alias.
func menuOf(m part.Module) *gameMenu { return gameMenus[reflect.TypeOf(m)] }

var gameMenus = map[reflect.Type]*gameMenu{
	reflect.TypeFor[*module.Command](): {
		fields: []gameField{worked("controlSrcStatusText", "Command State", func(c *module.Command) string {
			return either(c.Working, "Operational", "Not Enough Resources")
		})},
		events:  []gameEvent{{"MakeReference", "Control From Here", controlHere}},
		actions: []gameAction{{"MakeReferenceToggle", "Control From Here", controlHere, ""}},
	},
	reflect.TypeFor[*module.Engine](): {
		fields: []gameField{
			shown("thrustPercentage", "Thrust Limiter"), shown("independentThrottle", "Throttle"),
			{id: "finalThrust", label: "Thrust", own: "thrust"}, {id: "realIsp", label: "Specific Impulse", own: "isp"},
			worked("status", "Status", func(e *module.Engine) string {
				return either(e.Flameout, "Flame-Out!", either(e.Lit, "Nominal", "Off"))
			}),
		},
		events: []gameEvent{{"Activate", "Activate Engine", "Activate"}, {"Shutdown", "Shutdown Engine", "Shutdown"}},
		actions: []gameAction{
			{"OnAction", "Toggle Engine", "Toggle", ""}, {"ShutdownAction", "Shutdown Engine", "Shutdown", ""}, {"ActivateAction", "Activate Engine", "Activate", ""},
		},
	},
	reflect.TypeFor[*module.ModeSwitch](): {
		fields:  []gameField{shown("mode", "Mode")},
		events:  []gameEvent{{"ModeEvent", "Toggle Mode", "ModeEvent"}},
		actions: []gameAction{{"ModeAction", "Switch Mode", "ModeEvent", ""}},
	},
	reflect.TypeFor[*module.Gimbal](): {
		fields:  []gameField{shown("gimbalLock", "Gimbal"), shown("gimbalLimiter", "Gimbal Limit")},
		actions: []gameAction{{"ToggleAction", "Toggle Gimbal", "Toggle", ""}, {"LockAction", "Lock Gimbal", "Lock", ""}, {"FreeAction", "Free Gimbal", "Free", ""}},
	},
	reflect.TypeFor[*module.ReactionWheel](): {
		fields: []gameField{
			shown("authorityLimiter", "Wheel Authority"),
			worked("stateString", "Reaction Wheels", func(w *module.ReactionWheel) string { return either(wheelIsOn(w), "Running", w.State) }),
		},
		events:  []gameEvent{{"OnToggle", "Toggle Torque", "Toggle"}},
		actions: []gameAction{{"Activate", "Activate Wheel", "Activate", ""}, {"Deactivate", "Deactivate Wheel", "Deactivate", ""}, {"Toggle", "Toggle Wheel", "Toggle", ""}},
	},
	reflect.TypeFor[*module.RCS](): {
		fields:  []gameField{shown("rcsEnabled", "RCS"), shown("thrustPercentage", "Thrust Limiter")},
		actions: []gameAction{{"ToggleAction", "Toggle RCS Thrust", "Toggle", ""}},
	},
	reflect.TypeFor[*module.ControlSurface](): {
		fields: []gameField{shown("ignorePitch", "Pitch"), shown("ignoreYaw", "Yaw"), shown("ignoreRoll", "Roll"), shown("authorityLimiter", "Authority Limiter")},
	},
	reflect.TypeFor[*module.Decoupler](): {
		events:  []gameEvent{{"Decouple", "Decouple", "Decouple"}},
		actions: []gameAction{{"DecoupleAction", "Decouple", "Decouple", ""}},
	},
	reflect.TypeFor[*module.Clamp](): {
		events:  []gameEvent{{"Release", "Release Clamp", "Release"}},
		actions: []gameAction{{"ReleaseClamp", "Release Clamp", "Release", ""}},
	},
	reflect.TypeFor[*module.CrossfeedSwitch](): {
		events: []gameEvent{{"ToggleEvent", "", "Toggle"}},
		actions: []gameAction{
			{"ToggleAction", "Toggle Crossfeed", "Toggle", ""}, {"EnableAction", "Enable Crossfeed", "Enable", ""}, {"DisableAction", "Disable Crossfeed", "Disable", ""},
		},
	},
	reflect.TypeFor[*module.DockingPort](): {
		events: []gameEvent{{"Undock", "Undock", "Undock"}, {"Decouple", "Decouple Node", "Undock"}, {"MakeReferenceTransform", "Control from Here", controlHere}},
		actions: []gameAction{
			{"UndockAction", "Undock Node", "Undock", ""}, {"DecoupleAction", "Decouple Node", "Undock", ""}, {"MakeReferenceToggle", "Control from Here", controlHere, ""},
		},
	},
	reflect.TypeFor[*module.Fairing](): {
		events:  []gameEvent{{"DeployFairing", "Deploy", "DeployFairing"}},
		actions: []gameAction{{"DeployFairingAction", "Deploy", "DeployFairing", ""}},
	},
	reflect.TypeFor[*module.Parachute](): {
		fields:  []gameField{shown("minAirPressureToOpen", "Min Pressure"), shown("deployAltitude", "Altitude")},
		events:  []gameEvent{{"Deploy", "Deploy Chute", "Deploy"}, {"Disarm", "Disarm", "Disarm"}, {"CutParachute", "Cut Parachute", "CutParachute"}},
		actions: []gameAction{{"DeployAction", "Deploy Chute", "Deploy", ""}, {"CutAction", "Cut Chute", "CutParachute", ""}},
	},
	reflect.TypeFor[*module.SolarPanel](): {
		fields: []gameField{
			worked("sunAOA", "Sun Exposure", (*module.SolarPanel).Exposure), shown("flowRate", "Energy Flow"),
			worked("status", "Status", func(s *module.SolarPanel) string {
				return either(s.Extended(), either(s.Flow > 0, "Direct Sunlight", "Extended"), either(panelState(s) == stateBroken, "Broken!", "Retracted"))
			}),
		},
		events: []gameEvent{{"Extend", "Extend Solar Panel", "Extend"}, {"Retract", "Retract Solar Panel", "Retract"}},
		actions: []gameAction{
			{"ExtendPanelsAction", "Toggle Solar Panel", "Toggle", ""}, {"ExtendAction", "Extend Solar Panel", "Extend", ""}, {"RetractAction", "Retract Solar Panel", "Retract", ""},
		},
	},
	reflect.TypeFor[*module.Intake](): {
		fields:  []gameField{shown("airFlow", "Flow"), worked("airSpeedGui", "Effective Air Speed", (*module.Intake).Speed)},
		events:  []gameEvent{{"Activate", "Open Intake", "Activate"}, {"Deactivate", "Close Intake", "Deactivate"}},
		actions: []gameAction{{"ToggleAction", "Toggle Intake", "Toggle", ""}},
	},
	reflect.TypeFor[*module.Light](): {
		events: []gameEvent{{"LightsOn", "Lights On", "LightsOn"}, {"LightsOff", "Lights Off", "LightsOff"}},
		actions: []gameAction{
			{"ToggleLightAction", "Toggle Light", "LightsOn", "LightsOff"}, {"LightOnAction", "Turn Light On", "LightsOn", ""}, {"LightOffAction", "Turn Light Off", "LightsOff", ""},
		},
	},
	reflect.TypeFor[*module.Deployment](): {
		fields:  []gameField{shown("stateString", "State")},
		events:  []gameEvent{{"EventToggle", "", "Toggle"}},
		actions: []gameAction{{"ActionToggle", "Extend/Retract", gearDown, gearUp}},
	},
	reflect.TypeFor[*module.Brakes]():   {fields: []gameField{shown("brakeTweakable", "Brakes")}},
	reflect.TypeFor[*module.Steering](): {fields: []gameField{shown("steeringEnabled", "Steering")}},
	reflect.TypeFor[*module.Generator](): {
		fields: []gameField{shown("efficiency", "Efficiency")},
		events: []gameEvent{{"Activate", "Activate Generator", "Activate"}, {"Shutdown", "Shutdown Generator", "Shutdown"}},
		actions: []gameAction{
			{"ToggleAction", "Toggle Generator", "Toggle", ""}, {"ActivateAction", "Activate Generator", "Activate", ""}, {"ShutdownAction", "Shutdown Generator", "Shutdown", ""},
		},
	},
}
