// Modules is a plug-in with one small module for each thing that a plug-in can do. Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o examples/plugins/modules/modules.wasm ./examples/plugins/modules
package main

import "github.com/gantry-sim/gantry/plugin"

func init() {
	plugin.Register("ExampleTest", func() plugin.Module { return new(Test) })
	plugin.Register("ExampleCommand", func() plugin.Module { return new(Command) })
	plugin.Register("ExampleLandingGear", func() plugin.Module { return new(LandingGear) })
	plugin.Register("ExampleLift", func() plugin.Module { return &Lift{Area: 10, LiftFactor: 1, DragFactor: 1} })
	plugin.Register("ExampleAnimateHeat", func() plugin.Module { return new(AnimateHeat) })
	plugin.Register("ExampleRocket", func() plugin.Module { return new(Rocket) })
	plugin.Register("ExampleIntake", func() plugin.Module {
		return &Intake{Resource: "AtmosphereKerbin", Transform: "Intake", Power: 75, Open: true}
	})
	plugin.Register("ExampleLogbook", func() plugin.Module { return new(Logbook) })
}

func main() {}
