package spacecenter

import (
	"github.com/gantry-sim/gantry/internal/krpc/service"
	"github.com/gantry-sim/gantry/internal/sim/part"
)

// The kinds of part that Gantry has no module for.
type (
	noAntenna    struct{}
	noCargoBay   struct{}
	noExperiment struct{}
	noRadiator   struct{}
	noDrain      struct{}
	noHarvester  struct{}
	noSensor     struct{}
	noController struct{}
	noHinge      struct{}
	noPiston     struct{}
	noServo      struct{}
	noRotor      struct{}
)

func addAbsent[T any](t *partTables, name string) {
	service.NewValueClass[*T](t.Service, name, "A kind of part that Gantry does not simulate.")
	t.part.Get(name+"?", "Null: Gantry does not simulate this kind of part.", func(*part.Part) *T { return nil })
	t.parts.Get(name+"s", "Empty: Gantry does not simulate this kind of part.", func(partList) []*T { return nil })
}

func (t *partTables) addAbsentKinds() {
	addAbsent[noAntenna](t, "Antenna")
	addAbsent[noCargoBay](t, "CargoBay")
	addAbsent[noExperiment](t, "Experiment")
	addAbsent[noRadiator](t, "Radiator")
	addAbsent[noDrain](t, "ResourceDrain")
	addAbsent[noHarvester](t, "ResourceHarvester")
	addAbsent[noSensor](t, "Sensor")
	addAbsent[noController](t, "RoboticController")
	addAbsent[noHinge](t, "RoboticHinge")
	addAbsent[noPiston](t, "RoboticPiston")
	addAbsent[noServo](t, "RoboticRotation")
	addAbsent[noRotor](t, "RoboticRotor")
	t.part.Get("Experiments?", "Empty: Gantry does not simulate experiments.", func(*part.Part) []*noExperiment { return []*noExperiment{} })

	// With no such parts, "all are on" is true and "any is on" is false.
	for _, s := range []struct {
		name string
		all  bool
	}{{"Antennas", true}, {"CargoBays", false}, {"Radiators", true}, {"ResourceHarvesters", true}, {"ResourceHarvestersActive", false}, {"ThrustReversers", true}} {
		t.control.Prop(s.name, "Gantry does not simulate these, so this acts as on a vessel that has none.",
			func(controls) bool { return s.all }, func(controls, bool) {})
	}
}
