// Package module has the part modules that Gantry simulates. To add one, write its type and name it in Types.
package module

import "github.com/gantry-sim/gantry/internal/sim/part"

// Types lists the modules by the names that part files use.
func Types() part.Types {
	return part.Types{
		"ModuleCommand":              newCommand,
		"ModuleSAS":                  newSAS,
		"ModuleEngineRocketLiquid":   newRocket,
		"ModuleEngines":              newEngine,
		"ModuleEnginesFX":            newEngine,
		"ModuleGimbal":               newGimbal,
		"ModuleReactionWheel":        newReactionWheel,
		"ModuleRCS":                  newRCS,
		"ModuleRCSFX":                newRCS,
		"ModuleDecouple":             newDecoupler("top"),
		"ModuleAnchoredDecoupler":    newDecoupler("srf"),
		"ModuleToggleCrossfeed":      newCrossfeedSwitch,
		"LaunchClamp":                newClamp,
		"CModuleFuelLine":            newFuelLine,
		"CModuleStrut":               newStrut,
		"ModuleParachute":            newParachute,
		"ModuleDragModifier":         newDragModifier,
		"ModuleLiftingSurface":       newLiftingSurface,
		"ModuleDeployableSolarPanel": newSolarPanel,
		"ModuleGenerator":            newGenerator,
		"ModuleAlternator":           newAlternator,
	}
}
