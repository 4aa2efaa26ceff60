package spacecenter

import "github.com/gantry-sim/gantry/internal/krpc/service"

// setting adds a property that each autopilot keeps, and returns its getter.
func setting[T any](s *center, class *service.Members, name, doc string, usual T) func(autopilot) T {
	get := func(v autopilot) T {
		if value, ok := s.steering(v).tuning[name].(T); ok {
			return value
		}
		return usual
	}
	class.Prop(name, doc, get, func(v autopilot, value T) { s.steering(v).tuning[name] = value })
	return get
}

// addTuning adds the knobs of kRPC's own controller, with its usual values.
func (s *center) addTuning(class *service.Members) {
	const inert = "It reads back, and changes nothing: Gantry's controller tunes itself from the vessel's inertia and torque."
	all := func(x float64) vector { return vector{x, x, x} }
	setting(s, class, "AutoTune", inert, true)
	setting(s, class, "ShowInfoUI", inert, false)
	for _, knob := range []struct {
		name  string
		usual any
	}{
		{"StoppingTime", all(0.5)}, {"DecelerationTime", all(5)}, {"AttenuationAngle", all(1)}, {"TimeToPeak", all(3)}, {"Overshoot", all(0.01)},
		{"PitchPIDGains", all(0)}, {"RollPIDGains", all(0)}, {"YawPIDGains", all(0)}, {"MaxAngularVelocity", all(1)},
		{"RollThreshold", 5.0}, {"RollStartAngle", 20.0}, {"RollEngageAngle", 15.0}, {"PitchYawAttenuationAngle", 1.0}, {"RollAttenuationAngle", 1.0},
		{"SoftStartTime", 0.0}, {"TargetSmoothingTime", 0.0},
	} {
		if usual, ok := knob.usual.(vector); ok {
			setting(s, class, knob.name, inert, usual)
		} else {
			setting(s, class, knob.name, inert, knob.usual.(float64))
		}
	}
}
